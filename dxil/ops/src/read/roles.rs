//! Reads the roles of operands.

use super::labelled;
use super::ops::named;
use crate::error::{Result, fault};
use crate::semantics::{Role, Use};
use crate::tablegen::Node;

/// The operands have passed `read_operands`.
pub(super) fn read_roles(operands: Node<'_>) -> Result<Vec<Role>> {
    labelled(operands)?.into_iter().map(|(node, _)| read_role(node)).collect()
}

/// The compiler gives roles their meaning, so files can make new ones only from its classes.
fn read_role(node: Node<'_>) -> Result<Role> {
    let def = node.def()?;
    if !def.is("Role") {
        return Ok(Role::Plain);
    }
    let below = |node: Node<'_>, limit: u8| match node.int()? {
        number if number < limit => Ok(number),
        _ => fault(node.at(), format!("expected a number below {limit}")),
    };
    let role = match def.name() {
        _ if def.is("HandleTo") => {
            let usage = named(def.get("use")?, |name| {
                let is_it = |it: &Use| name.eq_ignore_ascii_case(&[it.name(), "Use"].concat());
                Use::ALL.iter().copied().find(is_it)
            })?;
            let kinds = def.get("kinds")?.list(|kind| below(kind.def()?.get("number")?, 32))?;
            Role::Resource(usage, kinds.into_iter().fold(0, |mask, kind| mask | 1u32 << kind))
        }
        _ if def.is("Optional") => Role::Optional,
        _ if def.is("Range") => Role::Range(def.get("last")?.int()?),
        _ if def.is("Index") => Role::Index(def.get("last")?.int()?),
        _ if def.is("ElementOf") => Role::Element(below(def.get("signature")?, 3)?),
        _ if def.is("Coordinate") => Role::Coordinate(below(def.get("axis")?, 4)?),
        _ if def.is("Dimension") => Role::Dimension(below(def.get("axis")?, 3)?),
        _ if def.is("Channel") => Role::Channel(below(def.get("axis")?, 4)?),
        _ if def.is("ChannelMask") => Role::ChannelMask,
        "finite" => Role::Finite,
        "finiteLogarithm" => Role::FiniteLogarithm,
        "counterStep" => Role::CounterStep,
        "heapChoice" => Role::HeapChoice,
        "barrierMode" => Role::BarrierMode,
        "barrierMemory" => Role::BarrierMemory,
        "barrierSemantics" => Role::BarrierSemantics,
        "plainSampler" => Role::PlainSampler,
        "comparingSampler" => Role::ComparingSampler,
        "levelSampler" => Role::LevelSampler,
        "mipLevel" => Role::MipLevel,
        "constantRow" => Role::ConstantRow,
        "texelOffset" => Role::TexelOffset,
        "overlookedOffset" => Role::OverlookedOffset,
        "gatherOffset" => Role::GatherOffset,
        "levelBias" => Role::LevelBias,
        "levelClamp" => Role::LevelClamp,
        "channelCount" => Role::ChannelCount,
        _ => return fault(node.at(), "dxilc does not know this role"),
    };
    let takes_handle = role.is_sampler() || matches!(role, Role::Resource(..));
    if def.get("base")?.def()?.is("Struct") && !takes_handle {
        return fault(node.at(), "this role is for a number");
    }
    Ok(role)
}
