//! Choosing the entry point.

use super::{Binary, Needs};
use crate::Options;
use dxilc_shader_ir::{Error, Result, Stage};
use rspirv::spirv::ExecutionModel;

pub struct EntryPoint<'a> {
    pub name: String,
    pub stage: Stage,
    pub function: u32,
    pub interface: &'a [u32],
    /// Where its `OpEntryPoint` starts.
    pub at: usize,
    /// `None` stands for all of the module.
    pub needs: Option<Needs<'a>>,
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

/// One entry point, or all of a library's.
pub fn entry_points<'a>(binary: &Binary<'a>, options: &Options<'_>) -> Result<Vec<EntryPoint<'a>>> {
    let (mut chosen, mut others) = (Vec::new(), Vec::new());
    for inst in &binary.entry_points {
        let (name, stage) = (super::string(inst.rest(3)), stage_of(inst.word(1)?));
        if options.entry.is_none_or(|wanted| wanted == name)
            && options.stage.is_none_or(|wanted| stage == Ok(wanted))
        {
            chosen.push(EntryPoint {
                name,
                stage: stage?,
                function: inst.word(2)?,
                interface: super::after_string(inst.rest(3)),
                at: inst.at,
                needs: None,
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
        all if options.library || all.iter().all(|entry| entry.stage.is_ray_tracing()) => {
            Ok(chosen)
        }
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
