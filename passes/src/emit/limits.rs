//! Direct3D's limits, as errors that name the number. Unused globals go first, so as not to count.

use crate::analysis::survey::Survey;
use dxilc_container::{
    Element, EntryPoint, Interpolation, PrimitiveTopology, Program, ShaderKind, Stage, SystemValue,
};
use dxilc_llvm_glue::{Module, TypeKind};
use dxilc_shader_ir::{Error, GROUP_SHARED, Intrinsic, Result};

const KIB: u64 = 1024;

pub(super) fn check_shared_memory(module: &Module<'_>, program: &Program) -> Result<()> {
    let mut shared = 0u64;
    for global in module.globals() {
        if !global.erase_global_if_unused() && global.ty().kind() == TypeKind::Pointer(GROUP_SHARED)
        {
            shared = shared.saturating_add(module.size_of(global.global_type()));
        }
    }
    match program.entry_points.first().map(|entry| &entry.stage) {
        // Each of its shaders has memory of its own.
        _ if program.is_library() => Ok(()),
        Some(&Stage::Mesh { payload_size: size @ 1.., .. }) if u64::from(size) <= 16 * KIB => {
            at_most(
                "bytes of workgroup memory and task payload",
                shared.saturating_add(size.into()),
                28 * KIB,
            )
        }
        Some(Stage::Mesh { .. }) => at_most("bytes of workgroup memory", shared, 28 * KIB),
        _ => at_most("bytes of workgroup memory", shared, 32 * KIB),
    }
}

pub(super) fn check(survey: &Survey<'_>, program: &Program) -> Result<()> {
    for resource in &program.resources {
        let named = |what: &str| format!("bytes in {what} `{}`", resource.name);
        if u64::from(resource.cbuffer_size) > 64 * KIB {
            at_most(&named("the uniform buffer"), resource.cbuffer_size, 64 * KIB)?;
        }
        if resource.rasterizer_ordered && program.kind != ShaderKind::Pixel {
            let message =
                format!("`{}` is rasterizer-ordered, outside a fragment shader", resource.name);
            return Err(Error::invalid(message));
        }
        if u64::from(resource.stride) > 2 * KIB {
            at_most(&named("an element of"), resource.stride, 2 * KIB)?;
        }
    }
    program.entry_points.iter().try_for_each(check_entry)?;
    check_view_slot(survey, program)
}

/// The validator's rule `Sm.PSCoverageAndInnerCoverage`.
pub(super) fn check_coverage(survey: &Survey<'_>) -> Result<()> {
    let is_called = |intrinsic| !survey.calls(intrinsic).is_empty();
    if is_called(Intrinsic::InnerCoverage) && is_called(Intrinsic::Coverage) {
        return Err(Error::unsupported(
            "in Direct3D a shader that reads FullyCoveredEXT cannot read its sample mask, nor ask whether it is a helper without --shader-model 6.6",
        ));
    }
    Ok(())
}

/// The validator's rule `Sm.ViewIDNeedsSlot`: the view's index travels as one more flat input.
fn check_view_slot(survey: &Survey<'_>, program: &Program) -> Result<()> {
    if program.kind != ShaderKind::Pixel || !survey.has(Intrinsic::ViewId) {
        return Ok(());
    }
    let has_room = |it: &Element| {
        it.system_value == SystemValue::Arbitrary
            && it.interpolation == Interpolation::Constant
            && it.columns < 4
    };
    let inputs = program.entry_points[0].inputs.iter().filter(|it| !has_room(it));
    if inputs.filter_map(|it| it.row).fold(0u32, |full, row| full | 1 << row) == u32::MAX {
        return Err(Error::limit(
            "the inputs fill Direct3D's 32 registers, and leave no room for the view's index",
        ));
    }
    Ok(())
}

/// The validator's rule `Meta.NoSemanticOverlap`. In SPIR-V a matrix has an index for each of HLSL's rows,
/// where DXC may give it fewer.
fn check_semantics(elements: &[Element]) -> Result<()> {
    let key = |it: &Element| (it.system_value, it.stream, it.indices.first().copied());
    let repeated = elements.iter().enumerate().find(|&(at, own)| {
        let is_same =
            |it: &Element| key(it) == key(own) && it.name().eq_ignore_ascii_case(own.name());
        elements[..at].iter().any(is_same)
    });
    repeated.map_or(Ok(()), |(_, element)| {
        Err(Error::unsupported(format!(
            "two varyings have the semantic {}{}: if one is a row of a matrix, pass --pack-varyings dxc",
            element.name(),
            element.indices[0]
        )))
    })
}

fn check_entry(entry: &EntryPoint) -> Result<()> {
    entry.signatures().into_iter().try_for_each(check_semantics)?;
    if let Some(threads) = entry.stage.threads() {
        if threads.contains(&0) {
            return Err(Error::invalid("the workgroup size has a 0"));
        }
        let limit = if entry.stage.kind() == ShaderKind::Compute { 1024 } else { 128 };
        let total = threads.iter().fold(1u64, |total, &size| total.saturating_mul(size.into()));
        at_most("threads in a workgroup", total, limit)?;
        if limit == 1024 {
            at_most("threads along a workgroup's z", threads[2], 64)?;
        }
    }
    match entry.stage {
        Stage::Compute { wave_size: Some(size), .. }
            if !size.min.is_power_of_two() || !(4..=128).contains(&size.min) =>
        {
            Err(Error::unsupported(format!("Direct3D has no wave size of {}", size.min)))
        }
        Stage::Geometry { max_vertices, instances, stream_mask, topology, .. } => {
            if stream_mask.count_ones() > 1 && topology != PrimitiveTopology::PointList {
                return Err(Error::unsupported(
                    "with several streams, Direct3D's geometry shaders make only points",
                ));
            }
            at_most("geometry shader instances", instances, 32)?;
            at_most("geometry shader vertices", max_vertices, 1024)?;
            at_most(
                "scalars of geometry output",
                scalars(&entry.outputs) * u64::from(max_vertices),
                1024,
            )
        }
        Stage::Hull { input_control_points: 0, .. }
        | Stage::Hull { output_control_points: 0, .. }
        | Stage::Domain { input_control_points: 0, .. } => {
            Err(Error::invalid("a patch has no points"))
        }
        Stage::Hull { input_control_points, output_control_points, .. } => {
            at_most("points in a patch", input_control_points.max(output_control_points), 32)?;
            at_most(
                "scalars of control points",
                scalars(&entry.outputs) * u64::from(output_control_points),
                3968,
            )
        }
        Stage::Domain { input_control_points, .. } => {
            at_most("points in a patch", input_control_points, 32)
        }
        Stage::Mesh { max_vertices, max_primitives, payload_size, .. } => {
            at_most("vertices of a mesh", max_vertices, 256)?;
            at_most("primitives of a mesh", max_primitives, 256)?;
            at_most("bytes of task payload", payload_size, 16 * KIB)?;
            // Direct3D counts vertices and primitives in groups of 32.
            let bytes = |elements, count: u32| {
                4 * scalars(elements) * u64::from(count.next_multiple_of(32))
            };
            let output = bytes(&entry.outputs, max_vertices)
                + bytes(&entry.patch_or_primitive, max_primitives);
            at_most("bytes of mesh output", output, 32 * KIB)?;
            at_most("bytes of mesh output and payload", output + u64::from(payload_size), 47 * KIB)
        }
        Stage::Amplification { payload_size, .. } => {
            at_most("bytes of task payload", payload_size, 16 * KIB)
        }
        Stage::AnyHit { attribute_size, .. } | Stage::ClosestHit { attribute_size, .. } => {
            at_most("bytes of hit attributes", attribute_size, 32)
        }
        _ => Ok(()),
    }
}

fn scalars(elements: &[Element]) -> u64 {
    elements.iter().map(|it| u64::from(it.rows()) * u64::from(it.columns)).sum()
}

fn at_most(what: &str, count: impl Into<u64>, limit: u64) -> Result<()> {
    let count = count.into();
    if count > limit {
        return Err(Error::limit(format!(
            "the shader has {count} {what}, and Direct3D allows {limit}"
        )));
    }
    Ok(())
}
