//! A pipeline has one root signature, which serves all of its stages.

use dxilc_container::root_signature::RootFlags;
use dxilc_container::{Container, RootSignature, ShaderKind, SystemValue};

use super::{Member, Mismatch};
use crate::check::root_signature_faults;

/// `roots` are the containers that hold one. One that stands alone overrides those in the shaders.
pub(super) fn mismatches(members: &[Member], roots: &[(usize, Container)]) -> Vec<Mismatch> {
    let stands_alone = |(_, container): &&(usize, Container)| container.parts.len() == 1;
    let overrides = roots.iter().any(|root| stands_alone(&root));
    let mut roots = roots.iter().filter(|root| !overrides || stands_alone(root));
    let Some((index, container)) = roots.next() else { return Vec::new() };
    let signature = RootSignature::of_container(container);
    let mut mismatches: Vec<_> = roots
        .filter(|(_, other)| RootSignature::of_container(other) != signature)
        .map(|&(other, _)| {
            Mismatch::new(other, "its root signature is not that of the other containers")
        })
        .collect();
    let flags = signature.ok().flatten().map(|signature| signature.flags);
    if flags.is_some_and(|flags| flags.contains(RootFlags::LOCAL)) {
        mismatches.push(Mismatch::new(*index, "a local root signature serves only ray tracing"));
    }
    for member in members {
        let mut fault = |problem: &str| {
            let problem = format!("the root signature does not fit: {problem}");
            mismatches.push(Mismatch::new(member.index, problem))
        };
        let declared = &member.shader.declared;
        root_signature_faults(container, declared).iter().for_each(|it| fault(&it.message));
        let mut inputs = declared.program.entry_points.iter().flat_map(|entry| &entry.inputs);
        if member.kind() == ShaderKind::Vertex
            && flags.is_some_and(|flags| !flags.contains(RootFlags::ALLOW_INPUT_LAYOUT))
            && inputs.any(|input| input.system_value == SystemValue::Arbitrary)
        {
            fault("it does not allow an input layout");
        }
    }
    mismatches
}
