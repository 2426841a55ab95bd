//! The operands of an op on a resource, against that resource's kind.

use dxilc_container::{ComponentType, Resource, ResourceClass, ResourceKind as Kind, Version};
use dxilc_ops::semantics::{Role, Use};

use super::Rule;
use super::calls::{Call, Report};

/// How many dimensions a kind has, and how many coordinates with a layer or an element's offset.
fn axes(kind: Kind) -> (u8, u8) {
    match kind {
        Kind::Texture1DArray | Kind::StructuredBuffer => (1, 2),
        Kind::Texture2D | Kind::Texture2DMS => (2, 2),
        Kind::Texture2DArray | Kind::Texture2DMSArray => (2, 3),
        Kind::Texture3D | Kind::TextureCube => (3, 3),
        Kind::TextureCubeArray => (3, 4),
        _ => (1, 1),
    }
}

fn is_texture(kind: Kind) -> bool {
    kind.is_typed() && kind != Kind::TypedBuffer
}

fn is_cube(kind: Kind) -> bool {
    matches!(kind, Kind::TextureCube | Kind::TextureCubeArray)
}

/// Whether a resource has this field of what `GetDimensions` gives.
pub(super) fn has_size_field(kind: Kind, field: u32) -> bool {
    let sizes = axes(kind).1 - u8::from(is_cube(kind));
    field == 0 || is_texture(kind) && (field == 3 || field < sizes.into())
}

/// Takes the resource behind the operand with the role `Resource(usage, kinds)`.
pub(super) fn check(call: Call, resource: &Resource, usage: Use, kinds: u32, fault: Report) {
    let (name, class, kind) = (&*call.op.name, resource.class, resource.kind);
    let has_class = match usage {
        Use::ReadOnly => class != ResourceClass::Uav,
        Use::Size => !kind.is_feedback(),
        Use::Load => true,
        Use::Store | Use::Atomic => class == ResourceClass::Uav,
    };
    if !has_class || kinds >> kind as u32 & 1 == 0 {
        return fault(
            Rule::ResourceUse,
            format!("{name} cannot work on a {kind} of class {class}"),
        );
    }
    if let Some(problem) = contents_problem(call, resource) {
        fault(Rule::ResourceUse, format!("{name} {problem}"));
    }
    if let Some(problem) =
        coordinate_problem(call, resource, usage).or_else(|| offset_problem(call, resource))
    {
        fault(Rule::Coordinates, format!("{name} {problem} for a {kind} of class {class}"));
    }
    if call.operand(Role::ChannelMask).and_then(|at| call.int(at)).is_some_and(|mask| mask != 15)
        && kind.is_typed()
    {
        fault(
            Rule::StoreMask,
            format!("{name} must write all four components of a typed resource"),
        );
    }
}

fn contents_problem(call: Call, resource: &Resource) -> Option<&'static str> {
    use ComponentType::{I16, I32, U16, U32};
    let has = |role| call.operand(role).is_some();
    let element = resource.element_type;
    let is_filtered =
        (has(Role::PlainSampler) || has(Role::ComparingSampler)) && !has(Role::GatherOffset);
    let filters_integers =
        has(Role::PlainSampler) && call.code.program.shader_model >= Version::model(7);
    let can_be_filtered = (element.is_float() && !element.is_64_bit())
        || (filters_integers && matches!(element, I16 | U16 | I32 | U32));
    // The validator's arithmetic, in which a negative offset passes.
    let offset = match call.operand(Role::ConstantRow) {
        Some(row) => call.int(row).map(|row| (row as i32).wrapping_mul(16)),
        None => call.int(1).filter(|_| resource.kind == Kind::CBuffer).map(|offset| offset as i32),
    };
    let size = resource.cbuffer_size as i32;
    if is_filtered && !can_be_filtered {
        Some("cannot filter elements of this type")
    } else if size > 0 && offset >= Some(size) {
        Some("reads past the end of its constant buffer")
    } else {
        (has(Role::CounterStep) && !resource.has_counter).then_some("needs a buffer with a counter")
    }
}

/// The validator leaves the coordinates of texels, and of atomics, as they come.
fn coordinate_problem(call: Call, resource: &Resource, usage: Use) -> Option<&'static str> {
    let (kind, (dimensions, coordinates)) = (resource.kind, axes(resource.kind));
    let sampler = call.roles.iter().position(|role| role.is_sampler());
    let is_judged = sampler.is_some() || (!is_texture(kind) && usage != Use::Atomic);
    let is_level_query = call.operand(Role::LevelSampler).is_some();
    call.roles.iter().enumerate().find_map(|(at, &role)| {
        let is_needed = match role {
            _ if sampler.is_some_and(|sampler| at == sampler + 1) => true,
            Role::Coordinate(axis) if is_judged => axis < coordinates,
            Role::Dimension(axis) if is_level_query => axis < dimensions,
            Role::MipLevel if usage == Use::Size && !is_texture(kind) => false,
            Role::MipLevel if usage == Use::Load && kind.is_multisampled() => true,
            Role::MipLevel if usage == Use::Load && resource.class == ResourceClass::Uav => false,
            _ => return None,
        };
        match (is_needed, call.is_defined(at)) {
            (true, false) => Some("lacks a coordinate or sample"),
            (false, true) => Some("has a coordinate or level too many"),
            _ => None,
        }
    })
}

/// The first offset decides whether there are any.
fn offset_problem(call: Call, resource: &Resource) -> Option<&'static str> {
    let first = call.roles.iter().position(|role| role.is_offset())?;
    let count = match resource.kind {
        kind if is_cube(kind) || resource.class == ResourceClass::Uav => 0,
        kind => axes(kind).0.into(),
    };
    let offsets = (first..call.roles.len()).take_while(|&at| call.roles[at].is_offset());
    offsets.enumerate().find_map(|(axis, at)| match call.is_defined(at) {
        // The validator overlooks the first offset of a cube that is sampled.
        true if axis == 0 && is_cube(resource.kind) && call.roles[at].is_small_offset() => None,
        true if axis >= count => Some("has an offset too many"),
        false if axis < count && call.is_defined(first) => Some("lacks an offset"),
        _ => None,
    })
}
