//! What a ray-tracing shader, or a ray query, can ask about its ray and its hit.

use crate::state::{Code, Lanes};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::BuiltIn;

/// One scalar of a built-in input; `None` for a built-in that is not about rays, or that DXIL lacks.
pub fn ray_input<'c>(code: &Code<'_, 'c>, builtin: BuiltIn, scalar: u32) -> Option<Value<'c>> {
    use {BuiltIn::*, Intrinsic as I};
    let (intrinsic, scalars) = match builtin {
        LaunchIdKHR => (I::LaunchId, 3),
        LaunchSizeKHR => (I::LaunchSize, 3),
        WorldRayOriginKHR => (I::RayOrigin, 3),
        WorldRayDirectionKHR => (I::RayDirection, 3),
        RayTminKHR => (I::RayNear, 1),
        RayTmaxKHR | HitTNV => (I::RayFar, 1),
        IncomingRayFlagsKHR => (I::RayFlags, 1),
        ObjectRayOriginKHR => (I::HitOrigin, 3),
        ObjectRayDirectionKHR => (I::HitDirection, 3),
        ObjectToWorldKHR => (I::HitToWorld, 12),
        WorldToObjectKHR => (I::HitToObject, 12),
        InstanceId => (I::HitInstance, 1),
        InstanceCustomIndexKHR => (I::HitCustomIndex, 1),
        RayGeometryIndexKHR => (I::HitGeometry, 1),
        PrimitiveId => (I::HitPrimitive, 1),
        HitKindKHR => (I::HitKind, 1),
        _ => return None,
    };
    (scalar < scalars).then(|| code.call(intrinsic, &selectors(code, scalars, scalar)))
}

/// The operands that select one of the scalars of a number, a vector, or a matrix of four columns.
pub fn selectors<'c>(code: &Code<'_, 'c>, scalars: u32, scalar: u32) -> Lanes<'c> {
    let byte = |value: u32| code.raw.i8.int(value.into());
    match scalars {
        1 => Lanes::new(),
        12 => smallvec::smallvec![code.word(scalar % 3), byte(scalar / 3)],
        _ => smallvec::smallvec![byte(scalar)],
    }
}
