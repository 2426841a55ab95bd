//! Choosing the entry point, and lowering it from start to end.

mod modes;

use crate::Options;
use crate::analysis::Function;
use crate::binary::{self, Binary};
use crate::code::Code;
use crate::lowerer::{Lowerer, Shared, wrong_types};
use dxilc_llvm_glue::{Attributes, Module};
use dxilc_shader_ir::{Entry, Error, Result, Stage};
use rspirv::spirv::ExecutionModel;
use std::rc::Rc;

pub struct EntryPoint<'a> {
    pub name: String,
    pub stage: Stage,
    pub function: u32,
    pub interface: &'a [u32],
    /// Where its `OpEntryPoint` starts.
    pub at: usize,
}

fn stage_of(model: u32) -> Result<Stage> {
    use ExecutionModel::*;
    Ok(
        match ExecutionModel::from_u32(model)
            .ok_or_else(|| Error::unsupported(format!("execution model {model} is unknown")))?
        {
            Vertex => Stage::Vertex,
            TessellationControl => Stage::TessellationControl,
            TessellationEvaluation => Stage::TessellationEvaluation,
            Geometry => Stage::Geometry,
            Fragment => Stage::Fragment,
            GLCompute => Stage::Compute,
            TaskEXT => Stage::Task,
            MeshEXT => Stage::Mesh,
            RayGenerationKHR => Stage::RayGeneration,
            IntersectionKHR => Stage::Intersection,
            AnyHitKHR => Stage::AnyHit,
            ClosestHitKHR => Stage::ClosestHit,
            MissKHR => Stage::Miss,
            CallableKHR => Stage::Callable,
            Kernel => {
                return Err(Error::unsupported("OpenCL kernels need pointers that DXIL lacks"));
            }
            TaskNV | MeshNV => {
                return Err(Error::unsupported(
                    "NVIDIA's mesh shaders count their outputs last, and DXIL first: use SPV_EXT_mesh_shader",
                ));
            }
        },
    )
}

/// One entry point, or all of a ray-tracing library's.
pub fn choose<'a>(binary: &Binary<'a>, options: &Options<'_>) -> Result<Vec<EntryPoint<'a>>> {
    let (mut chosen, mut others) = (Vec::new(), Vec::new());
    for inst in &binary.entry_points {
        let (name, stage) = (binary::string(inst.rest(3)), stage_of(inst.word(1)?));
        if options.entry.is_none_or(|wanted| wanted == name)
            && options.stage.is_none_or(|wanted| stage == Ok(wanted))
        {
            chosen.push(EntryPoint {
                name,
                stage: stage?,
                function: inst.word(2)?,
                interface: binary::after_string(inst.rest(3)),
                at: inst.at,
            });
        } else {
            others.push(format!("{name:?} ({})", stage.map_or("unsupported", Stage::name)));
        }
    }
    match &chosen[..] {
        [] if others.is_empty() => Err(Error::invalid("the module has no entry point")),
        [] => Err(Error::invalid(format!(
            "the module has no such entry point; it has {}",
            others.join(", ")
        ))),
        [_] => Ok(chosen),
        all if all.iter().all(|entry| entry.stage.is_ray_tracing()) => Ok(chosen),
        all => {
            let names: Vec<_> = all
                .iter()
                .map(|entry| format!("{:?} ({})", entry.name, entry.stage.name()))
                .collect();
            Err(Error::invalid(format!(
                "the module has several entry points: choose with -E or --stage among {}",
                names.join(", ")
            )))
        }
    }
}

/// Adds the entry point's function to `module`, and its description to `shared`.
pub fn lower<'c>(
    binary: &Binary<'_>,
    options: &Options<'_>,
    module: &Module<'c>,
    entry: &EntryPoint<'_>,
    shared: &mut Shared,
) -> Result<()> {
    // A dot would let the name pass for an intrinsic's.
    let name = if entry.name.is_empty() { "main".to_owned() } else { entry.name.replace('.', "_") };
    if matches!(entry.stage, Stage::TessellationControl | Stage::Mesh | Stage::Task) {
        return crate::stages::lower(binary, options, module, entry, name, shared);
    }
    if entry.stage.is_ray_tracing() {
        return crate::ray::lower(binary, options, module, entry, &name, shared);
    }
    let code = Code::new(module, (binary.words.len() / 8).min(1 << 12));
    let function = module.add_function(&name, module.context().void().function(&[]));
    function.set_attributes(Attributes::NO_UNWIND | Attributes::CONVERGENT);
    code.raw.position_at_end(function.append_block());

    let mut lowerer = Lowerer::new(binary, options, entry, &code, shared);
    lowerer.lower_entry().map_err(|error| lowerer.locate(error, entry.at))?;
    let (varyings, modes) = (lowerer.io.varyings, lowerer.io.modes);
    shared.interface.entries.push(Entry {
        name: function.name().to_owned(),
        stage: entry.stage,
        varyings,
        modes,
    });
    shared.origins.0.append(&mut code.first_calls.borrow_mut());
    Ok(())
}

impl Lowerer<'_, '_> {
    /// Reads the declarations and the modes, and returns the entry point's function.
    pub(crate) fn begin_entry(&mut self) -> Result<Rc<Function>> {
        self.declare_all()?;
        self.code.origin.set(self.entry.at);
        self.read_modes()?;
        let function = self.function(self.entry.function, 0)?;
        if !function.parameters.is_empty() {
            return Err(wrong_types());
        }
        Ok(function)
    }

    fn lower_entry(&mut self) -> Result<()> {
        let function = self.begin_entry()?;
        if self.stage() == Stage::TessellationEvaluation {
            self.declare_patch_inputs()?;
        }
        self.settle_globals()?;
        self.settle_outputs()?;
        if self.stage() == Stage::Fragment && self.options.force_sample_rate {
            self.sample_index()?;
        }
        if self.inline(&function)?.is_some() {
            if self.stage() != Stage::Geometry {
                self.write_outputs(0)?;
            }
            self.code.raw.ret(None);
        }
        if self.stage() == Stage::Fragment {
            self.declare_unread_inputs()?;
        }
        if self.code.is_ill_typed() { Err(wrong_types()) } else { Ok(()) }
    }
}
