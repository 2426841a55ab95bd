//! Brings the operands of a resource operation into the form that the validator wants.
//!
//! It asks that exactly the operands that a resource's kind uses are defined. LLVM may have made one of
//! them `undef`, and whether there is a mip level depends on the class, which is chosen late.

use dxilc_container::{Resource, ResourceClass, ResourceKind as Kind};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::{IntrinsicInfo, Role, Use};

/// The range of a constant bias.
const BIAS: (f64, f64) = (-16.0, 15.99);

pub(super) fn normalize<'c>(
    info: &IntrinsicInfo,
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
    let is_multisampled = resource.kind.is_multisampled();
    let is_plain_texture =
        resource.kind.is_typed() && resource.kind != Kind::TypedBuffer && !is_multisampled;
    let channels = || {
        let number = |role| arguments[info.position_of(role)?].as_int();
        let of_count = number(Role::ChannelCount).map(|count| (1 << count.min(4)) - 1);
        of_count.or_else(|| number(Role::ChannelMask)).unwrap_or(15)
    };
    let channels = if info.result == dxilc_ops::Type::Void { channels() } else { 15 };

    for operand in info.parameters.iter().filter(|it| !it.is_resource()) {
        let argument = &mut arguments[operand.position];
        let is_needed = match operand.role {
            Role::Coordinate(axis) => axis < coordinates,
            Role::Dimension(axis) => axis < dimensions,
            Role::Channel(axis) => channels >> axis & 1 != 0,
            Role::MipLevel if info.roles().any(|it| matches!(it, Role::Resource(Use::Size, _))) => {
                is_plain_texture
            }
            Role::MipLevel => {
                is_multisampled || (is_plain_texture && resource.class == ResourceClass::Srv)
            }
            role if role.is_optional() => continue,
            Role::LevelBias => {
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
