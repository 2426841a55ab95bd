//! The stages whose invocations share their outputs: tessellation control, mesh and task.
//!
//! DXIL gives each a shape that SPIR-V does not ask for, so their functions are lowered, rearranged, and
//! where a first try shows the need, lowered again in another way.

mod control;
mod effects;
mod graph;
mod mesh;
mod outputs;
mod phases;
mod slice;
mod task;

use crate::Options;
use crate::analysis::Function;
use crate::binary::Binary;
use crate::code::Code;
use crate::entry::EntryPoint;
use crate::lowerer::{Lowerer, Shared, wrong_types};
use dxilc_llvm_glue::{self as llvm, Attributes, Module};
use dxilc_shader_ir::{Entry, Modes, Result, Stage, Varying};

/// What these stages add to the state of a [`Lowerer`].
#[derive(Default)]
pub struct Staged<'c> {
    outputs: Vec<outputs::Output<'c>>,
    pub control: control::State<'c>,
    mesh: mesh::State<'c>,
    task: task::State<'c>,
}

/// An entry point on its way to one function or two.
struct Source<'a, 'c> {
    binary: &'a Binary<'a>,
    options: &'a Options<'a>,
    module: &'a Module<'c>,
    entry: &'a EntryPoint<'a>,
    shared: &'a mut Shared,
    /// Handed from each function to the next, so that all number them alike.
    varyings: Vec<Varying>,
    modes: Modes,
}

pub fn lower<'c>(
    binary: &Binary<'_>,
    options: &Options<'_>,
    module: &Module<'c>,
    entry: &EntryPoint<'_>,
    name: String,
    shared: &mut Shared,
) -> Result<()> {
    let (varyings, modes) = Default::default();
    let mut source = Source { binary, options, module, entry, shared, varyings, modes };
    match entry.stage {
        Stage::TessellationControl => control::lower(&mut source, &name)?,
        Stage::Mesh => mesh::lower(&mut source, &name)?,
        _ => source.function(&name, |lowerer, body| lowerer.task_shader(body))?,
    }
    let Source { varyings, modes, .. } = source;
    shared.interface.entries.push(Entry { name, stage: entry.stage, varyings, modes });
    Ok(())
}

impl<'c> Source<'_, 'c> {
    /// Makes the function `name`, in place of an earlier try, and has `fill` write its code.
    fn function<T>(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut Lowerer<'_, 'c>, &Function) -> Result<T>,
    ) -> Result<T> {
        if let Some(earlier) = self.module.function(name) {
            earlier.erase();
        }
        let code = Code::new(self.module, (self.binary.words.len() / 8).min(1 << 12));
        let function = self.module.add_function(name, self.module.context().void().function(&[]));
        function.set_attributes(Attributes::NO_UNWIND | Attributes::CONVERGENT);
        code.raw.position_at_end(function.append_block());

        let mut lowerer = Lowerer::new(self.binary, self.options, self.entry, &code, self.shared);
        lowerer.io.varyings = std::mem::take(&mut self.varyings);
        let result = lowerer
            .begin_entry()
            .and_then(|body| fill(&mut lowerer, &body))
            .and_then(|result| if code.is_ill_typed() { Err(wrong_types()) } else { Ok(result) })
            .map_err(|error| lowerer.locate(error, self.entry.at))?;
        (self.varyings, self.modes) = (lowerer.io.varyings, lowerer.io.modes);
        self.shared.origins.0.append(&mut code.first_calls.borrow_mut());
        Ok(result)
    }
}

impl<'c> Lowerer<'_, 'c> {
    fn current_function(&self) -> llvm::Function<'c> {
        self.code.raw.block().function()
    }

    /// Runs one invocation. What follows a shader that never returns stands in a block that nothing reaches.
    fn invoke(&mut self, body: &Function) -> Result<()> {
        self.settle_globals()?;
        if self.inline(body)?.is_none() {
            self.code.start_block(self.code.new_block());
        }
        Ok(())
    }
}
