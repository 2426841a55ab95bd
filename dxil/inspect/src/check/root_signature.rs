//! A root signature on its own, and against the resources of its shader.

use dxilc_container::{Container, Declared, RootSignature, ShaderFlags};

use super::{Faults, Rule};

pub(super) fn check(container: &Container, shader: Option<&Declared>, faults: &mut Faults) {
    let Some(Some(signature)) =
        faults.take(Rule::RootSignature, RootSignature::of_container(container))
    else {
        return;
    };
    let own = signature.faults().into_iter().map(|fault| fault.message);
    let misfits = shader.into_iter().flat_map(|shader| signature.misfits(&shader.program));
    let late = signature.runtime_faults(shader.map_or(ShaderFlags::empty(), |shader| shader.flags));
    own.chain(misfits).for_each(|message| faults.add(Rule::RootSignature, message));
    for message in late {
        faults.add(Rule::Runtime, format_args!("the root signature is refused: {message}"));
    }
}
