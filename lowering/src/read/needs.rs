//! Which declarations one entry point of a library can reach, so that it does not pay for the others'.
//!
//! Every word counts as an id. A literal may so bring in a declaration for nothing, which does no harm.

use super::{Binary, EntryPoint, Instruction, instructions};
use rspirv::spirv::{Decoration, Op};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Needs<'a> {
    /// In the module's order.
    pub declarations: Vec<Instruction<'a>>,
    /// Every id that the entry point could define or use.
    pub ids: FxHashSet<u32>,
    pub words_read: usize,
}

/// The declarations of a module, by their ids.
pub struct Directory {
    /// Each one's place in [`Binary::declarations`].
    places: FxHashMap<u32, usize>,
    /// The places of those that count without being named.
    implied: Vec<usize>,
}

impl Directory {
    pub fn of(binary: &Binary<'_>) -> Self {
        let (mut places, mut implied) = (FxHashMap::default(), Vec::new());
        for (place, inst) in binary.declarations.iter().enumerate() {
            let Some(id) = inst.result() else {
                implied.push(place);
                continue;
            };
            places.insert(id, place);
            let is_size = inst.op.is_constant() && binary.decorations.has(id, Decoration::BuiltIn);
            if is_size || matches!(inst.op, Op::ExtInstImport | Op::UntypedVariableKHR) {
                implied.push(place);
            }
        }
        Self { places, implied }
    }

    pub fn place(&self, id: u32) -> Option<usize> {
        self.places.get(&id).copied()
    }

    /// `None` if it may need any of them.
    pub fn needs<'a>(&self, binary: &Binary<'a>, entry: &EntryPoint<'a>) -> Option<Needs<'a>> {
        let mut pending = vec![0];
        pending.extend(entry.interface);
        let modes = binary.modes.iter().filter(|mode| mode.optional(1) == Some(entry.function));
        let implied = self.implied.iter().map(|&place| &binary.declarations[place]);
        modes.chain(implied).for_each(|inst| pending.extend(inst.rest(1)));

        let (mut functions, mut called) = (vec![entry.function], FxHashSet::default());
        while let Some(function) = functions.pop() {
            let body = binary.functions.get(&function).filter(|_| called.insert(function));
            for inst in body.into_iter().flat_map(|body| instructions(binary.words, body.clone())) {
                match inst.op {
                    // These find their payload by its location.
                    Op::TraceNV | Op::ExecuteCallableNV => return None,
                    Op::FunctionCall => functions.extend(inst.optional(3)),
                    Op::Line => continue,
                    _ => {}
                }
                pending.extend(inst.rest(1));
            }
        }

        let (mut ids, mut places, mut words_read) = (FxHashSet::default(), self.implied.clone(), 0);
        while let Some(id) = pending.pop() {
            words_read += 1;
            let Some(place) = ids.insert(id).then(|| self.place(id)).flatten() else { continue };
            places.push(place);
            let inst = binary.declarations[place];
            pending.extend(match inst.op {
                // Only literals follow the type, or debug information that is not read.
                Op::Constant | Op::SpecConstant | Op::ExtInst => inst.rest(1).get(..1)?,
                _ => inst.rest(1),
            });
            let notes = binary.decorations.on(id).filter(|note| {
                use Decoration::{ArrayStrideIdEXT, CounterBuffer, OffsetIdEXT};
                matches!(note.decoration, Some(ArrayStrideIdEXT | CounterBuffer | OffsetIdEXT))
            });
            pending.extend(notes.flat_map(|note| note.operands));
            pending.extend(binary.decorations.owner_of_counter(id));
        }
        places.sort_unstable();
        places.dedup();
        let declarations = places.into_iter().map(|place| binary.declarations[place]).collect();
        Some(Needs { declarations, ids, words_read })
    }
}
