//! Mends the places where glslang's SPIR-V says less than the HLSL did, or something else.

mod dimensions;
mod operations;
mod points;
mod semantics;
mod textures;

pub(super) use dimensions::mend_buffer_dimensions;

use crate::hlsl::{Program, is_resource};
use crate::module::Module;
use crate::{Result, SourceDiagnostic, Stage};
use spirv::{Capability, Decoration, Op};
use std::collections::HashSet;

/// Returns a warning of what cannot be mended.
pub(super) fn repair(
    module: &mut Module,
    program: &Program,
    entry: &str,
    stage: Stage,
) -> Result<Option<SourceDiagnostic>> {
    operations::mend(module, program)?;
    textures::merge_comparison_variants(module);

    semantics::add(module, program, entry, stage)?;
    points::mend(module, stage);
    link_counters(module);
    unbind_arrays(module, program);

    if program.uses_non_uniform_index {
        mark_non_uniform(module);
    }
    Ok(operations::warn_of_narrowing(module))
}

/// The counter of `buffer` is a buffer of its own, named `buffer@count`.
fn link_counters(module: &mut Module) {
    let names = module.names();
    let mut buffers = module.variables();
    buffers.retain(is_resource);
    for counter in &buffers {
        let Some(owner) = names.get(&counter.id).and_then(|name| name.strip_suffix("@count"))
        else {
            continue;
        };
        if let Some(owner) =
            buffers.iter().find(|buffer| names.get(&buffer.id).is_some_and(|name| name == owner))
        {
            module.decorate(owner.id, Decoration::CounterBuffer, &[counter.id]);
        }
    }
}

/// glslang sizes `textures[]` by the constant indices that it sees, whatever other indices there are.
fn unbind_arrays(module: &mut Module, program: &Program) {
    for variable in module.variables().into_iter().filter(is_resource) {
        let key = module.number(variable.id, Decoration::Binding);
        let is_unbounded =
            key.and_then(|key| program.resource(key)).is_some_and(|found| found.1.is_unbounded);
        if let (true, Some(class), (Op::TypeArray, &[element, _])) =
            (is_unbounded, variable.class, module.type_of(variable.ty))
        {
            let array = module.declare_type(Op::TypeRuntimeArray, &[element]);
            let pointer = module.declare_type(Op::TypePointer, &[class as u32, array]);
            module.require(Op::Capability, &[Capability::RuntimeDescriptorArray as u32]);
            if let Some(declaration) = module.move_last(variable.id) {
                declaration.operands[0] = pointer;
            }
        }
    }
}

/// glslang lacks `NonUniformResourceIndex`, so the calls were dropped from the source. Any computed
/// index into an array of resources may have been one.
fn mark_non_uniform(module: &mut Module) {
    let is_array = |ty| matches!(module.type_of(ty).0, Op::TypeArray | Op::TypeRuntimeArray);
    let arrays = module
        .variables()
        .into_iter()
        .filter(|variable| is_resource(variable) && is_array(variable.ty));
    let arrays: HashSet<u32> = arrays.map(|variable| variable.id).collect();
    let constants = module.globals.iter().filter(|instruction| instruction.op() == Op::Constant);
    let constants: HashSet<u32> = constants.map(|constant| constant.operands[1]).collect();
    let mut marked = std::collections::BTreeSet::new();
    for instruction in &module.code {
        match instruction.view() {
            (Op::AccessChain, &[_, result, base, index, ..])
                if arrays.contains(&base) && !constants.contains(&index) =>
            {
                marked.extend([result, index]);
            }
            (Op::Load | Op::Image | Op::ImageTexelPointer, &[_, result, from, ..])
                if marked.contains(&from) =>
            {
                marked.insert(result);
            }
            (Op::SampledImage, &[_, result, image, sampler])
                if marked.contains(&image) || marked.contains(&sampler) =>
            {
                marked.insert(result);
            }
            _ => {}
        }
    }
    module.require(Op::Capability, &[Capability::ShaderNonUniform as u32]);
    marked.into_iter().for_each(|id| module.decorate(id, Decoration::NonUniform, &[]));
}
