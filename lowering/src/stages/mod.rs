//! Lowers an entry point from start to end, in the shape that DXIL gives its stage.
//!
//! The invocations of control, mesh and task shaders share their outputs. Their functions are lowered,
//! rearranged, and where a first try shows the need, lowered again in another way.

mod control;
mod effects;
mod graph;
mod library;
mod mesh;
mod modes;
mod outputs;
mod payload;
mod phases;
mod ray;
mod reordering;
mod shared_outputs;
mod slice;
mod task;

pub use library::{LibraryModule, Lowered, lower, lower_library};

use crate::read::{Binary, EntryPoint, Function, Instruction};
use crate::state::{
    Code, HEAP_UNIFORMS, Home, Lanes, Lowerer, Pointer, Result, Shared, Stages, Stop, Variable,
    wrong_types,
};
use crate::{Options, limits};
use dxilc_llvm_glue::{self as llvm, Attributes, BlockExt, FunctionExt, Module, Value};
use dxilc_shader_ir::{Entry, Modes, Stage, Varying};
use rspirv::spirv::{Op, StorageClass};
use std::rc::Rc;

/// What the stages add to the state of a [`Lowerer`].
#[derive(Default)]
pub struct Staged<'c> {
    outputs: Vec<shared_outputs::Output<'c>>,
    control: control::State<'c>,
    mesh: mesh::State<'c>,
    task: task::State<'c>,
    ray: ray::State<'c>,
}

impl<'c> Stages<'c> for Lowerer<'_, 'c> {
    type State = Staged<'c>;

    fn stage_instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        use Op::*;
        match inst.op {
            EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => {
                self.geometry_output(inst)
            }
            ControlBarrier => self.control_barrier(inst),
            SetMeshOutputsEXT => self.set_mesh_outputs(inst),
            EmitMeshTasksEXT => self.emit_mesh_tasks(inst),
            _ => self.pipeline_instruction(inst),
        }
    }

    fn load_shared_output(
        &mut self,
        index: u32,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
    ) -> Result<Lanes<'c>> {
        let output = self.staged.outputs[index as usize];
        match self.stage() {
            Stage::Mesh => self.load_mesh_output(index as usize, pointer),
            _ => self.load_control_output(&output, pointer, variable),
        }
    }

    fn store_shared_output(
        &mut self,
        index: u32,
        pointer: &Pointer<'c>,
        lanes: &[Value<'c>],
    ) -> Result<()> {
        if self.stage() == Stage::Mesh {
            return self.store_mesh_output(index as usize, pointer, lanes);
        }
        let output = self.staged.outputs[index as usize];
        self.store_control_output(&output, pointer, lanes);
        Ok(())
    }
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

/// Adds the entry point's functions to `module`, and its description to `shared`.
fn lower_entry<'c>(
    binary: &Binary<'_>,
    options: &Options<'_>,
    module: &Module<'c>,
    entry: &EntryPoint<'_>,
    shared: &mut Shared,
) -> Result<()> {
    // A dot would let the name pass for an intrinsic's.
    let mut name =
        if entry.name.is_empty() { "main".to_owned() } else { entry.name.replace('.', "_") };
    let (varyings, modes) = Default::default();
    let mut source = Source { binary, options, module, entry, shared, varyings, modes };
    match entry.stage {
        Stage::TessellationControl => control::lower(&mut source, &name)?,
        Stage::Mesh => mesh::lower(&mut source, &name)?,
        Stage::Task => source.function(&name, |it, body| it.task_shader(body))?,
        stage if stage.is_ray_tracing() => {
            name = source.function(&name, |it, body| it.ray_shader(body))?
        }
        _ => source.function(&name, |it, body| it.plain_shader(body))?,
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
        if !self.entry.stage.is_ray_tracing()
            && let Some(earlier) = self.module.function(name)
        {
            earlier.erase();
        }
        let words = self.entry.needs.as_ref().map_or(self.binary.words.len(), |it| it.words_read);
        let code = Code::new(self.module, (words / 8).min(1 << 12));
        let mut lowerer = Lowerer::new(self.binary, self.options, self.entry, &code, self.shared);
        lowerer.export(name)?;
        lowerer.io.varyings = std::mem::take(&mut self.varyings);
        let result = lowerer
            .begin_entry()
            .and_then(|body| fill(&mut lowerer, &body))
            .and_then(|result| if code.is_ill_typed() { Err(wrong_types()) } else { Ok(result) })
            .map_err(|stop| lowerer.locate(stop, self.entry.at));
        if self.options.follow_variables {
            self.module.drop_loose_assignments();
        }
        let result = result?;
        lowerer.hand_on_tables();
        (self.varyings, self.modes) = (lowerer.io.varyings, lowerer.io.modes);
        self.shared.origins.0.append(&mut code.first_calls.borrow_mut());
        Ok(result)
    }
}

impl<'c> Lowerer<'_, 'c> {
    fn current_function(&self) -> llvm::FunctionValue<'c> {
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

    /// Reads the declarations and the modes, and returns the entry point's function.
    fn begin_entry(&mut self) -> Result<Rc<Function>> {
        self.declare_all()?;
        self.code.origin.set(self.entry.at);
        self.read_modes()?;
        let function = self.function(self.entry.function, 0)?;
        if !function.parameters.is_empty() {
            return Err(wrong_types());
        }
        if function.inlined_size > limits::INLINED_SIZE {
            return Err(Stop::limit(format!(
                "with its calls inlined, the shader has more than {} instructions of SPIR-V",
                limits::INLINED_SIZE
            )));
        }
        Ok(function)
    }

    /// A stage whose invocations each have outputs of their own, or none.
    fn plain_shader(&mut self, body: &Function) -> Result<()> {
        if self.stage() == Stage::TessellationEvaluation {
            self.declare_patch_inputs()?;
        }
        self.settle_globals()?;
        self.settle_outputs()?;
        if self.stage() == Stage::Fragment && self.options.force_sample_rate {
            self.sample_index()?;
        }
        if self.inline(body)?.is_some() {
            if self.stage() != Stage::Geometry {
                self.write_outputs(0)?;
            }
            self.code.raw.ret(None);
        }
        if self.stage() == Stage::Fragment {
            self.declare_unread_inputs()?;
        }
        Ok(())
    }

    /// Settles the variables that need slots or code at the top of the entry point.
    fn settle_globals(&mut self) -> Result<()> {
        let mut has_cleared_shared = false;
        for number in HEAP_UNIFORMS + 1..self.memory.variable_count() {
            let variable = self.memory.variables[number as usize];
            let usage = self.analysis.usage(variable.id);
            match variable.class {
                StorageClass::Private if usage.reached => self.give_private_home(number, usage)?,
                StorageClass::Workgroup if usage.reached && variable.initializer.is_some() => {
                    if let Home::Array(array) = self.settled(number)?.home {
                        self.clear_shared(array);
                        has_cleared_shared = true;
                    }
                }
                _ => {}
            }
        }
        if has_cleared_shared {
            self.shared_memory_barrier();
        }
        Ok(())
    }

    /// Starts the function. Direct3D tells shaders apart by name alone, and SPIR-V by stage too.
    fn export(&mut self, wanted: &str) -> Result<()> {
        let (raw, mut name) = (&self.code.raw, wanted.to_owned());
        let mut suffix = 1;
        while raw.module.function(&name).is_some() {
            self.spend(16)?;
            suffix += 1;
            name = format!("{wanted}_{suffix}");
        }
        if name != wanted {
            let stage = self.stage().name();
            self.warn(&format!("the name `{wanted}` is taken, so the {stage} shader is `{name}`"));
        }
        // An earlier shader's table must not make LLVM choose another name.
        if let Some(global) = raw.module.globals().find(|global| global.name() == name) {
            global.set_name(&format!("{name}.data"));
        }
        let pointers = vec![raw.context.pointer(0); ray::parameters(self.stage()).len()];
        let function = raw.module.add_function(&name, raw.context.void().function(&pointers));
        function.set_attributes(Attributes::NO_UNWIND | Attributes::CONVERGENT);
        raw.position_at_end(function.append_block());
        Ok(())
    }
}
