//! What the roles of an intrinsic's operands demand of a call.

use crate::*;
use dxilc_llvm_glue::{Opcode, Value};

/// Checks a call in a shader of this stage.
pub fn verify_operands(
    call: Value<'_>,
    info: &IntrinsicInfo,
    interface: &Interface,
    stage: Stage,
) -> Result<()> {
    for operand in info.parameters.iter() {
        let wrong = |problem: &str| wrong_operand(info, operand, problem);
        let is_constant = |at| call.operand(at).as_int().is_some();
        let is_integer = matches!(operand.ty, dxilc_ops::Type::Scalar(it) if !it.is_float());
        if operand.constant && is_integer && !is_constant(operand.position)
            || operand.is_resource()
                && !(is_constant(operand.position) && is_constant(operand.position + 2))
        {
            return Err(wrong("must be a constant"));
        }
        let Some(number) = call.operand(operand.position).as_int() else { continue };
        let problem = match operand.role {
            Role::Range(last) | Role::Index(last) if number > last.into() => {
                return Err(wrong(&format!("must be from 0 to {last}")));
            }
            Role::ChannelCount if !(1..=4).contains(&number) => "must be from 1 to 4",
            Role::CounterStep
                if !matches!(call.operand(operand.position).as_signed(), Some(1 | -1)) =>
            {
                "must be 1 or -1"
            }
            Role::BarrierMode if let Some(problem) = barrier_problem(number, stage) => problem,
            // An export of a DXIL library may be meant for any stage.
            role @ (Role::BarrierMemory | Role::BarrierSemantics)
                if interface.original.is_none()
                    && let Some(problem) = barrier_flags_problem(role, number, stage) =>
            {
                problem
            }
            _ if operand.is_resource() => {
                let resource = interface.resources.get(number as usize);
                let resource =
                    resource.ok_or_else(|| wrong("names no resource of the interface"))?;
                // DXIL has more kinds than shader IR describes, and the container that results is checked.
                if interface.original.is_none() {
                    check_resource(call, info, operand, resource)?;
                }
                continue;
            }
            _ => continue,
        };
        return Err(wrong(problem));
    }
    Ok(())
}

fn wrong_operand(info: &IntrinsicInfo, operand: &Parameter, problem: &str) -> Error {
    Error::invalid(format!("the operand `{}` of `{}` {problem}", operand.name, info.name))
}

fn barrier_problem(mode: u64, stage: Stage) -> Option<&'static str> {
    let bits = Barrier::from_bits_retain(mode as u32);
    if !(2..=15).contains(&mode) {
        return Some("must be from 2 to 15");
    } else if bits.contains(Barrier::RESOURCES_IN_DEVICE | Barrier::RESOURCES_IN_GROUP) {
        return Some("orders resources in the device or in the group, and not in both");
    }
    (!stage.has_workgroups() && bits != Barrier::RESOURCES_IN_DEVICE)
        .then_some("takes only the mode 2 in a stage without workgroups")
}

/// For the barriers of model 6.8, which name their memory and their scope apart.
fn barrier_flags_problem(role: Role, flags: u64, stage: Stage) -> Option<&'static str> {
    const ALL_MEMORY: u64 = 15;
    const REORDER: u64 = 8;
    let needs_group = match role {
        _ if flags > 15 => return Some("must be from 0 to 15"),
        Role::BarrierMemory if flags == ALL_MEMORY => false,
        Role::BarrierMemory if flags > 3 => return Some("names the records of a work graph"),
        Role::BarrierMemory => flags & 2 != 0,
        _ if flags & REORDER != 0 && stage != Stage::RayGeneration => {
            return Some("is for reordering, which only a ray generation shader does");
        }
        _ => flags & 3 != 0,
    };
    (needs_group && !stage.has_workgroups()).then_some("needs a stage with workgroups")
}

fn check_resource(
    call: Value<'_>,
    info: &IntrinsicInfo,
    operand: &Parameter,
    resource: &Resource,
) -> Result<()> {
    let wrong = |problem: &str| Err(wrong_operand(info, operand, problem));
    let (kind, is_read_only) = (resource.kind, resource.access == Access::ReadOnly);
    match operand.role {
        role if !suits(call, info, role, kind) => {
            wrong(&format!("cannot be a resource of the kind {kind:?}"))
        }
        Role::Resource(Use::Store | Use::Atomic, _) if is_read_only => wrong("is read-only"),
        Role::Resource(Use::ReadOnly, _)
            if !is_read_only && matches!(kind, ResourceKind::Image { .. }) =>
        {
            wrong("is a storage image, which cannot be sampled")
        }
        Role::Resource(Use::Size, _) if !call.users().all(|user| has_dimension(kind, user)) => {
            wrong("lacks a dimension that is read of it")
        }
        Role::Resource(..) => check_offsets(call, info, resource),
        _ => Ok(()),
    }
}

fn suits(call: Value<'_>, info: &IntrinsicInfo, role: Role, kind: ResourceKind) -> bool {
    match (role, kind) {
        (Role::Resource(_, kinds), _) if kinds >> kind.number() & 1 == 0 => false,
        (Role::Resource(usage, _), ResourceKind::Image { texel, channels, .. }) => {
            let is_wide = matches!(texel, Component::I64 | Component::U64);
            match usage {
                Use::Atomic => channels == 1 && is_wide == (call.ty().bits() == 64),
                Use::ReadOnly if info.has(Role::ComparingSampler) => texel == Component::F32,
                Use::ReadOnly => !is_wide,
                Use::Size | Use::Load | Use::Store => true,
            }
        }
        _ if role.is_sampler() => {
            kind == ResourceKind::Sampler { compare: role == Role::ComparingSampler }
        }
        _ => true,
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
fn check_offsets(call: Value<'_>, info: &IntrinsicInfo, resource: &Resource) -> Result<()> {
    use ImageShape::*;
    let offsets = || info.parameters.iter().filter(|it| it.role.is_offset());
    let (ResourceKind::Image { shape, .. }, Some(first)) = (resource.kind, offsets().next()) else {
        return Ok(());
    };
    let count = match shape {
        _ if resource.access != Access::ReadOnly || call.operand(first.position).is_undefined() => {
            0
        }
        Buffer | Cube | CubeArray => 0,
        D1 | D1Array => 1,
        D3 => 3,
        _ => 2,
    };
    for (axis, offset) in offsets().enumerate() {
        let problem = match call.operand(offset.position).is_undefined() {
            true if axis < count => "is `undef`, and the first offset is not",
            false if axis >= count => "must be `undef` here",
            _ => continue,
        };
        return Err(wrong_operand(info, offset, problem));
    }
    Ok(())
}
