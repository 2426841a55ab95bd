//! The lowest shader model that suffices, or the reason why the one asked for does not.

use super::callees::{Callee, Callees, op_of};
use super::usage::Usage;
use crate::Job;
use dxilc_container::{Program, Resource, ResourceClass, StageProperties, Version};
use dxilc_core::ValidatorVersion;
use dxilc_llvm_glue::{BlockExt, FunctionExt, Opcode, TypeKind, Value};
use dxilc_shader_ir::{
    Access, Binding, Denormals, Effects, Entry, Error, GROUP_SHARED, ImageShape, Meaning,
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
    let fixed = job.options.fixed_model(job.interface);
    let mut need = Need(ShaderModel::V6_0, "the shader", None);
    if let Some(original) = &job.interface.original {
        need_of_program(&mut need, &original.program);
    }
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
            Some(Denormals::Flush) if fixed.is_some() => {}
            Some(_) => need.raise(2, "a denormal mode", None),
            None => {}
        }
    }
    if job.interface.is_library() {
        need.raise(3, "a library", None);
    }
    if may_reach(job, 7) && job.interface.entries.iter().any(|it| helpers_join_waves(it, callees)) {
        need.raise(7, "counting helper lanes in wave operations", None);
    }
    if usage.resources.iter().any(|it| it.joins_shadow_sampler) {
        need.raise(8, "a level query on a shadow sampler", None);
    }
    let varyings = job.interface.entries.iter().flat_map(|entry| &entry.varyings);
    for (varying, &used) in varyings.zip(usage.varyings.iter().flatten()) {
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

    for callee in callees.list.iter().filter(|it| it.name == "shader.ray.trace") {
        let forces_micromap = |call: Value<'_>| call.operand(3).as_int().unwrap_or(0) & 0x400 != 0;
        if callee.function.as_value().users().any(forces_micromap) {
            need.raise(9, "the ray flag for opacity micromaps", Some(callee.name));
        }
    }

    let Need(least, what, cause) = need;
    let blame = |error: Error| match cause {
        Some(cause) => error.caused_by(cause),
        None => error,
    };
    let model = fixed.unwrap_or(least);
    if model < least {
        return Err(blame(Error::needs_model(what, least)));
    }
    let validator = validator(job, callees, model);
    if model.0 > validator.minor {
        let what = if model == least { what } else { "the caller" };
        return Err(blame(Error::unsupported(format!(
            "{what} asks for shader model {model}, which validator version {validator} does not know"
        ))));
    }
    if job.interface.original.is_none() {
        let mut with_groups = job.interface.entries.iter().filter(|it| it.stage.has_workgroups());
        with_groups.try_for_each(|entry| check_derivatives(job, entry, callees))?;
    }
    Ok(model)
}

/// What only a program that was DXIL can ask for.
fn need_of_program(need: &mut Need<'_>, program: &Program) {
    for entry in &program.entry_points {
        if matches!(entry.stage, StageProperties::Compute { wave_size: Some(size), .. } if size.max != 0)
        {
            need.raise(8, "a range of wave sizes", None);
        }
    }
}

/// A shader that was DXIL keeps its version, which older runtimes may need, unless another than the
/// default is asked for.
pub(super) fn validator(
    job: &Job<'_, '_>,
    callees: &Callees<'_, '_>,
    model: ShaderModel,
) -> Version {
    let asked = job.options.validator;
    match job.interface.original.as_ref().filter(|it| !it.is_from_source) {
        Some(it) if asked.minor == ValidatorVersion::default().0 => {
            // Inlining may bring a derivative into an entry point: see `check_derivatives`.
            let has_groups = job.interface.entries.iter().any(|entry| entry.stage.has_workgroups());
            let is_too_old =
                it.program.is_library() && has_groups && derivatives(callees).next().is_some();
            let least = Version::validator(if is_too_old { 8 } else { model.0 });
            it.program.validator.min(asked).max(least)
        }
        _ if asked.minor == ValidatorVersion::default().0 => asked.max(Version::validator(model.0)),
        _ => asked,
    }
}

/// Whether the options allow this minor version, for what has a lesser form below it.
pub(super) fn may_reach(job: &Job<'_, '_>, minor: u8) -> bool {
    job.options.fixed_model(job.interface).map_or(job.options.validator.minor, |model| model.0)
        >= minor
}

/// Whether the shader asks for helper lanes in wave operations, and has any. Quads always have them.
pub(super) fn helpers_join_waves(entry: &Entry, callees: &Callees<'_, '_>) -> bool {
    entry.stage == Stage::Fragment
        && entry.modes.helpers_join_waves
        && callees.list.iter().any(|callee| callee.info.is_some_and(|it| it.across_wave))
}

fn derivatives<'a, 't, 'c>(
    callees: &'a Callees<'t, 'c>,
) -> impl Iterator<Item = &'a Callee<'t, 'c>> {
    callees.list.iter().filter(|it| it.info.is_some_and(|info| info.effects == Effects::Derivative))
}

/// What derivatives need of a shader with workgroups, besides model 6.6.
fn check_derivatives(job: &Job<'_, '_>, entry: &Entry, callees: &Callees<'_, '_>) -> Result<()> {
    let is_own = |callee: &&Callee<'_, '_>| {
        callee.function.as_value().users().any(|call| call.block().function().name() == entry.name)
    };
    let Some(callee) = derivatives(callees).find(is_own) else { return Ok(()) };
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
