//! Notes what debuggers and Direct3D's reflection want to know, while the code is lowered. It only reads
//! the [`Lowerer`], so the code is the same without it.
//!
//! Each instruction gets the number of its place, and each store to a named variable leaves a record
//! between the instructions. LLVM carries both along, and neither counts as code.

mod places;
mod types;
mod variables;

use super::Lowerer;
use crate::read::{Binary, DebugIndex, Function, Instruction, TypeId};
use dxilc_container::debug::{DataId, DataTypes, Piece, Place, SourceMap};
use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

/// What the source says beyond the code.
#[derive(Debug, Default)]
pub struct Described {
    pub types: DataTypes,
    pub map: SourceMap,
    /// By the number of the resource: a struct of a uniform buffer's variables, or the element of a
    /// structured buffer.
    pub buffers: FxHashMap<u32, DataId>,
}

#[derive(Default)]
pub struct Describer {
    pub described: Described,
    /// Positions in the lists of the map.
    files: FxHashMap<String, u32>,
    places: FxHashMap<Place, u32>,
    pieces: FxHashMap<Piece, u32>,
    /// For each call, how many calls lead to it.
    call_depths: FxHashMap<u32, u32>,
    /// The place of the last store to each varying's component.
    outputs: FxHashMap<(u32, u32), u32>,
    module: PerModule,
    run: Run,
}

/// What the ids of the module at hand have become.
#[derive(Default)]
struct PerModule {
    index: DebugIndex,
    files: FxHashMap<u32, u32>,
    /// Each with its depth.
    scopes: FxHashMap<u32, Option<(u32, u32)>>,
    /// Also by the call that they lie in.
    calls: FxHashMap<(u32, Option<u32>), Option<u32>>,
    types: FxHashMap<(u32, Option<types::Stored>), Option<DataId>>,
    variables: FxHashMap<u32, Option<u32>>,
    /// How many variables of a scope have a name.
    names: FxHashMap<(u32, String), u32>,
    /// The variables whose line is that of their first store.
    undeclared: FxHashSet<u32>,
}

/// One walk through an entry point.
#[derive(Default)]
struct Run {
    frames: Vec<places::Frame>,
    /// Of the instruction at hand.
    place: u32,
    /// Where the one before it starts, whose effect on variables is still to be noted.
    previous: Option<usize>,
    /// By the number of the variable that holds them.
    watches: FxHashMap<u32, Vec<variables::Watch>>,
    /// Those numbers again, in the order of the watches.
    watched: Vec<u32>,
    /// Pieces, each with a promise whose phi it has been given.
    joined: FxHashSet<(u32, u32)>,
}

impl Describer {
    pub fn start_module(&mut self, binary: &Binary<'_>, wants_places: bool) {
        self.module = PerModule::default();
        if wants_places {
            self.module.index = DebugIndex::read(binary);
            for (name, text) in std::mem::take(&mut self.module.index.files) {
                let file = self.file(binary, name) as usize;
                let known = &mut self.described.map.files[file].text;
                *known = known.take().or(text);
            }
        }
    }
}

impl Lowerer<'_, '_> {
    #[cold]
    fn describe(&mut self, work: impl FnOnce(&mut Describer, &Self)) {
        if let Some(mut describer) = self.shared.describer.take() {
            work(&mut describer, self);
            self.shared.describer = Some(describer);
        }
    }

    /// Comes before an instruction is lowered.
    pub fn note_instruction(&mut self, inst: Instruction<'_>) {
        self.describe(|it, this| {
            let previous =
                it.run.previous.replace(inst.at).filter(|_| this.options.follow_variables);
            if let Some(previous) = previous.and_then(|at| Instruction::read(this.binary.words, at))
            {
                it.follow(this, previous);
            }
            it.run.place = it.place_of(this.binary, inst);
            if let (Op::Return | Op::ReturnValue, Some(frame)) = (inst.op, it.run.frames.last_mut())
            {
                frame.last_return = Some(it.run.place);
            }
            this.code.raw.set_place(this.code.raw.module, it.run.place + 1);
        });
    }

    /// Comes when the parameters of a function have their values.
    pub fn note_call(&mut self, function: &Function) {
        self.describe(|it, this| {
            if this.call_depth == 0 {
                it.run = Run::default();
            }
            it.enter(this.binary, function);
            if this.options.follow_variables {
                it.watch_entry(this, function);
            }
        });
    }

    pub fn note_return(&mut self) {
        self.describe(|it, _| it.leave());
    }

    /// Places the code that follows where the source wrote this varying's component, or with `None` at
    /// the instruction at hand again.
    pub fn note_output(&mut self, output: Option<(u32, u32)>) {
        self.describe(|it, this| {
            let place = output.and_then(|output| it.outputs.get(&output));
            this.code.raw.set_place(this.code.raw.module, place.unwrap_or(&it.run.place) + 1);
        });
    }

    /// The instruction at hand stores to these wires of an output that invocations share.
    pub fn note_shared_store(&mut self, wires: std::ops::Range<u32>) {
        self.describe(|it, this| it.note_wires(this, wires));
    }

    /// `block` is the struct that a uniform or a structured buffer holds.
    pub fn note_buffer(&mut self, resource: u32, block: TypeId) {
        self.describe(|it, this| {
            if !it.described.buffers.contains_key(&resource)
                && let Some(contents) = it.contents(this, resource, block)
            {
                it.described.buffers.insert(resource, contents);
            }
        });
    }
}

/// A name. It is cut at 4 KiB, since any number of things may have it.
fn string(binary: &Binary<'_>, id: u32) -> String {
    let words = binary.strings.get(&id).copied().unwrap_or_default();
    crate::read::string(&words[..words.len().min(1024)])
}
