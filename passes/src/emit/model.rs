//! The lowest shader model that suffices, or the reason why the one asked for does not.

use super::callees::{Callees, op_of};
use super::usage::Usage;
use crate::Job;
use dxilc_container::{Resource, ResourceClass};
use dxilc_llvm_glue::{Opcode, TypeKind, Value};
use dxilc_shader_ir::{
    Access, Binding, Denormals, Effects, Error, GROUP_SHARED, ImageShape, IntrinsicInfo, Meaning,
    ResourceKind, Result, ShaderModel, Stage,
};

/// The highest need so far, with what has it and the intrinsic to blame.
struct Need<'a>(ShaderModel, &'a str, Option<&'a str>);

impl<'a> Need<'a> {
    fn raise(&mut self, minor: u8, what: &'a str, cause: Option<&'a str>) {
        if minor > self.0.0 {
            *self = Self(ShaderModel(minor), what, cause);
        }
    }
}

pub(super) fn choose(
    job: &Job<'_, '_>,
    callees: &Callees<'_, '_>,
    usage: &Usage<'_>,
    resources: &[Resource],
    native_16_bit: bool,
) -> Result<ShaderModel> {
    let mut need = Need(ShaderModel::V6_0, "the shader", None);
    for entry in &job.interface.entries {
        match entry.stage {
            Stage::Task => need.raise(5, "a task shader", None),
            Stage::Mesh => need.raise(5, "a mesh shader", None),
            stage if stage.is_ray_tracing() => need.raise(3, "ray tracing", None),
            _ => {}
        }
        if entry.modes.wave_size.is_some() && entry.stage == Stage::Compute {
            need.raise(6, "a fixed wave size", None);
        }
        // Older models flush anyway, so a fixed one need not rise for that.
        match entry.modes.denormals {
            Some(Denormals::Flush) if job.options.model.is_some() => {}
            Some(_) => need.raise(2, "a denormal mode", None),
            None => {}
        }
    }
    if may_reach(job, 7) && helpers_join_waves(job, callees) {
        need.raise(7, "counting helper lanes in wave operations", None);
    }
    if usage.resources.iter().any(|it| it.joins_shadow_sampler) {
        need.raise(8, "a level query on a shadow sampler", None);
    }
    for (varying, &used) in job.interface.entries[0].varyings.iter().zip(&usage.varyings) {
        match varying.meaning {
            Meaning::Barycentrics if used != 0 => need.raise(1, "reading barycentrics", None),
            Meaning::ShadingRate if used != 0 => need.raise(4, "the shading rate", None),
            _ => {}
        }
    }
    if native_16_bit {
        need.raise(2, "a 16-bit type", None);
    }
    for (resource, found) in job.interface.resources.iter().zip(&usage.resources) {
        if found.used && resource.binding == Binding::Heap {
            need.raise(6, "indexing a descriptor heap", None);
            let has_samples = matches!(
                resource.kind,
                ResourceKind::Image {
                    shape: ImageShape::D2Multisampled | ImageShape::D2MultisampledArray,
                    ..
                }
            );
            if has_samples && resource.access != Access::ReadOnly {
                need.raise(7, "a multisampled storage image", None);
            }
        }
    }
    if resources.iter().any(|it| it.class == ResourceClass::Uav && it.kind.is_multisampled()) {
        need.raise(7, "a multisampled storage image", None);
    }
    if let Some((cause, what)) = usage.advanced_textures {
        need.raise(7, what, Some(cause));
    }
    let is_shared = |global: &Value<'_>| global.ty().kind() == TypeKind::Pointer(GROUP_SHARED);
    if job.module.globals().filter(is_shared).any(has_wide_atomic) {
        need.raise(6, "a 64-bit atomic on workgroup memory", None);
    }
    for callee in &callees.list {
        if let Some(oldest) = callee.candidates.iter().min_by_key(|candidate| candidate.model) {
            let op = op_of(job.table, &oldest.rule.call);
            need.raise(oldest.model.0, &op.name, Some(callee.name));
        }
    }

    let Need(least, what, cause) = need;
    let blame = |error: Error| match cause {
        Some(cause) => error.caused_by(cause),
        None => error,
    };
    let model = job.options.model.unwrap_or(least);
    if model < least {
        return Err(blame(Error::needs_model(what, least)));
    }
    let validator = job.options.validator;
    if model.0 > validator.minor {
        let what = if model == least { what } else { "the caller" };
        return Err(blame(Error::unsupported(format!(
            "{what} asks for shader model {model}, which validator version {validator} does not know"
        ))));
    }
    if job.interface.entries[0].stage.has_workgroups() {
        check_derivatives(job, callees)?;
    }
    Ok(model)
}

/// Whether the options allow this minor version, for what has a lesser form below it.
pub(super) fn may_reach(job: &Job<'_, '_>, minor: u8) -> bool {
    job.options.model.map_or(job.options.validator.minor, |model| model.0) >= minor
}

/// Whether the shader asks for helper lanes in wave operations, and has any. Quads always have them.
pub(super) fn helpers_join_waves(job: &Job<'_, '_>, callees: &Callees<'_, '_>) -> bool {
    let entry = &job.interface.entries[0];
    entry.stage == Stage::Fragment
        && entry.modes.helpers_join_waves
        && callees.list.iter().any(|callee| callee.info.is_some_and(|it| it.across_wave))
}

/// What derivatives need of a shader with workgroups, besides model 6.6.
fn check_derivatives(job: &Job<'_, '_>, callees: &Callees<'_, '_>) -> Result<()> {
    let is_derivative = |info: &IntrinsicInfo| info.effects == Effects::Derivative;
    let Some(callee) = callees.list.iter().find(|it| it.info.is_some_and(is_derivative)) else {
        return Ok(());
    };
    let entry = &job.interface.entries[0];
    let has_quads = match entry.modes.workgroup_size {
        Some([x, 1, 1]) => x.is_multiple_of(4),
        size => size.is_none_or(|[x, y, _]| x.is_multiple_of(2) && y.is_multiple_of(2)),
    };
    let need = if !has_quads {
        "a workgroup of whole quads: one row of a multiple of 4 threads, or an even width and height"
    } else if job.options.validator.minor < 8 {
        // Under an older version, today's validators take derivatives for a pixel shader's alone.
        "validator version 1.8: pass --validator-version 1.8"
    } else {
        return Ok(());
    };
    Err(Error::unsupported(format!("derivatives in {} need {need}", entry.stage.a_shader()))
        .caused_by(callee.name))
}

fn has_wide_atomic(pointer: Value<'_>) -> bool {
    pointer.users().any(|user| match user.opcode().or(user.expression_opcode()) {
        Some(Opcode::AtomicRMW | Opcode::AtomicCmpXchg) => user.operand(1).ty().bits() == 64,
        Some(Opcode::GetElementPtr) => has_wide_atomic(user),
        _ => false,
    })
}
