//! Which intrinsics a resource is fit for.

use super::calls::wrong_operand;
use crate::*;
use dxilc_llvm_glue::{Opcode, Value};

/// The resource operands of `call` are known to be constants.
pub(super) fn check(call: Value<'_>, intrinsic: Intrinsic, interface: &Interface) -> Result<()> {
    for &(name, _) in intrinsic.operands().iter().filter(|it| it.1 == Operand::Resource) {
        let wrong = |problem: &str| wrong_operand(intrinsic, name, problem);
        let number = intrinsic.position_of(name).and_then(|at| call.operand(at).as_int());
        let resource = number.and_then(|number| interface.resources.get(number as usize));
        let resource = resource.ok_or_else(|| wrong("names no resource of the interface"))?;
        if !suits(call, intrinsic, name, resource.kind) {
            return Err(wrong(&format!("cannot be a resource of the kind {:?}", resource.kind)));
        }
        let writes =
            intrinsic.effects() == Effects::WritesHidden && intrinsic.returns() != Returns::Texel;
        match (name, resource.access == Access::ReadOnly) {
            ("buffer" | "image" | "resource", true) if writes => return Err(wrong("is read-only")),
            ("image", false) if samples(intrinsic) => {
                return Err(wrong("is a storage image, which cannot be sampled"));
            }
            _ if intrinsic == Intrinsic::Dimensions
                && !call.users().all(|user| has_dimension(resource.kind, user)) =>
            {
                return Err(wrong("lacks a dimension that is read of it"));
            }
            _ => check_offsets(call, intrinsic, resource)?,
        }
    }
    Ok(())
}

fn samples(intrinsic: Intrinsic) -> bool {
    intrinsic.position_of("sampler").is_some()
}

fn suits(call: Value<'_>, intrinsic: Intrinsic, operand: &str, kind: ResourceKind) -> bool {
    use {ImageShape::*, Intrinsic::*, ResourceKind as Kind};
    let compares = intrinsic.position_of("reference").is_some();
    match (operand, kind) {
        ("image" | "resource", Kind::Image { shape, texel, channels, .. }) => {
            let (is_cube, has_samples) = (
                matches!(shape, Cube | CubeArray),
                matches!(shape, D2Multisampled | D2MultisampledArray),
            );
            let is_wide = matches!(texel, Component::I64 | Component::U64);
            match intrinsic {
                Dimensions => true,
                _ if operand == "resource" => {
                    !has_samples && channels == 1 && is_wide == (call.ty().bits() == 64)
                }
                _ if intrinsic.name().starts_with("shader.texel.") => shape == Buffer,
                _ if shape == Buffer || compares && (shape == D3 || texel != Component::F32) => {
                    false
                }
                Gather | GatherCompare => !is_wide && (is_cube || matches!(shape, D2 | D2Array)),
                _ if samples(intrinsic) => !is_wide && !has_samples,
                ImageStore | ImageStoreSample => has_samples == (intrinsic == ImageStoreSample),
                _ => !is_cube,
            }
        }
        ("sampler", Kind::Sampler { compare }) => compare == compares,
        ("buffer" | "resource", Kind::Buffer) => intrinsic != UpdateCounter,
        ("buffer" | "resource", Kind::StructuredBuffer { .. })
        | ("uniforms", Kind::Uniforms { .. })
        | ("scene", Kind::AccelerationStructure) => true,
        _ => false,
    }
}

/// Whether the field of `shader.dimensions` that `user` reads means anything.
fn has_dimension(kind: ResourceKind, user: Value<'_>) -> bool {
    use ImageShape::*;
    let fields: &[u32] = match kind {
        ResourceKind::Image { shape: D1, .. } => &[0, 3],
        ResourceKind::Image { shape: D1Array | D2 | D2Multisampled | Cube, .. } => &[0, 1, 3],
        ResourceKind::Image { shape, .. } if shape != Buffer => &[0, 1, 2, 3],
        _ => &[0],
    };
    user.opcode() == Some(Opcode::ExtractValue) && fields.contains(&user.aggregate_indices()[0])
}

/// A call has no offset at all, or one for each dimension.
fn check_offsets(call: Value<'_>, intrinsic: Intrinsic, resource: &Resource) -> Result<()> {
    use ImageShape::*;
    let (ResourceKind::Image { shape, .. }, Some(first)) =
        (resource.kind, intrinsic.position_of("dx"))
    else {
        return Ok(());
    };
    let count = match shape {
        _ if resource.access != Access::ReadOnly || call.operand(first).is_undefined() => 0,
        Buffer | Cube | CubeArray => 0,
        D1 | D1Array => 1,
        D3 => 3,
        _ => 2,
    };
    for (axis, name) in ["dx", "dy", "dz"].into_iter().enumerate() {
        match intrinsic.position_of(name).map(|at| call.operand(at).is_undefined()) {
            Some(true) if axis < count => {
                return Err(wrong_operand(intrinsic, name, "is `undef`, and `dx` is not"));
            }
            Some(false) if axis >= count => {
                return Err(wrong_operand(intrinsic, name, "must be `undef` here"));
            }
            _ => {}
        }
    }
    Ok(())
}
