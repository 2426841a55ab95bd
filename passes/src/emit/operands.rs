//! Brings the operands of a resource operation into the form that the validator wants.
//!
//! It asks that exactly the operands that a resource's kind uses are defined. LLVM may have made one of
//! them `undef`, and whether there is a mip level depends on the class, which is chosen late.

use dxilc_container::{Resource, ResourceClass, ResourceKind as Kind};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::{Intrinsic, Operand};

/// The range of a constant bias.
const BIAS: (f64, f64) = (-16.0, 15.99);

pub(super) fn normalize<'c>(
    intrinsic: Intrinsic,
    resource: &Resource,
    arguments: &mut [Value<'c>],
) {
    let (dimensions, coordinates) = match resource.kind {
        Kind::Texture1DArray => (1, 2),
        Kind::Texture2D | Kind::Texture2DMS | Kind::StructuredBuffer => (2, 2),
        Kind::Texture2DArray | Kind::Texture2DMSArray => (2, 3),
        Kind::Texture3D | Kind::TextureCube => (3, 3),
        Kind::TextureCubeArray => (3, 4),
        _ => (1, 1),
    };
    let coordinates = if intrinsic == Intrinsic::CalculateLod { dimensions } else { coordinates };
    let is_multisampled = resource.kind.is_multisampled();
    let is_plain_texture =
        resource.kind.is_typed() && resource.kind != Kind::TypedBuffer && !is_multisampled;
    // The same four names are a buffer store's values, and elsewhere coordinates.
    let xyzw = match intrinsic {
        Intrinsic::BufferStore => arguments.last().and_then(|count| count.as_int()).unwrap_or(0),
        _ => coordinates,
    };

    let mut position = 0;
    for &(name, operand) in intrinsic.operands() {
        if operand == Operand::Resource {
            position += 3;
            continue;
        }
        let argument = &mut arguments[position];
        position += 1;
        let is_needed = match name {
            "y" => xyzw > 1,
            "z" => xyzw > 2,
            "w" => xyzw > 3,
            "t" | "within" => coordinates > 1,
            "u" => coordinates > 2,
            "v" => coordinates > 3,
            "dtdx" | "dtdy" => dimensions > 1,
            "dudx" | "dudy" => dimensions > 2,
            "level" if intrinsic == Intrinsic::Dimensions => is_plain_texture,
            "level" => {
                is_multisampled || (is_plain_texture && resource.class == ResourceClass::Srv)
            }
            "dx" | "dy" | "dz" | "min_lod" => continue,
            "bias" => {
                if let Some(bias) = argument.as_float() {
                    *argument = argument.ty().float(bias.max(BIAS.0).min(BIAS.1));
                }
                true
            }
            _ => true,
        };
        if is_needed == argument.is_undefined() {
            *argument = if is_needed { argument.ty().zero() } else { argument.ty().undef() };
        }
    }
}
