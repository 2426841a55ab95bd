//! Makes one variable of a texture that is read both with and without a comparison.
//!
//! glslang declares it twice, once with a depth type, and mixes the two types in calls.

use crate::module::{Instruction, Module};
use spirv::{Decoration, Op, StorageClass};
use std::collections::HashMap;

/// Where `OpTypeImage` has its `Depth`.
const DEPTH: usize = 3;

pub(super) fn merge_comparison_variants(module: &mut Module) {
    let mut merged = merge_types(module);
    let mut by_key = HashMap::new();
    for variable in module
        .variables()
        .into_iter()
        .filter(|variable| variable.class == Some(StorageClass::UniformConstant))
    {
        let Some(key) = module.number(variable.id, Decoration::Binding) else { continue };
        let first = *by_key.entry((key, variable.ty)).or_insert(variable.id);
        if first != variable.id {
            merged.insert(variable.id, first);
        }
    }
    if merged.is_empty() {
        return;
    }
    let is_merged = |instruction: &Instruction, at: usize| {
        instruction.operands.get(at).is_some_and(|id| merged.contains_key(id))
    };
    module.globals.retain(|global| global.op() != Op::Variable || !is_merged(global, 1));
    module.annotations.retain(|annotation| !is_merged(annotation, 0));
    module
        .preamble
        .retain(|name| !matches!(name.op(), Op::Name | Op::MemberName) || !is_merged(name, 0));
    for entry in module.preamble.iter_mut().filter(|instruction| instruction.op() == Op::EntryPoint)
    {
        // The interface follows the name, whose last word ends in a zero byte.
        let name_words =
            entry.operands.iter().skip(2).take_while(|&word| word >> 24 != 0).count() + 1;
        let mut interface = entry.operands.split_off((2 + name_words).min(entry.operands.len()));
        interface.iter_mut().for_each(|id| redirect(id, &merged));
        interface.sort_unstable();
        interface.dedup();
        entry.operands.append(&mut interface);
    }
    for instruction in &mut module.code {
        // The operands that can be one of these types or variables.
        let places: &[usize] = match instruction.op() {
            Op::Load | Op::AccessChain => &[0, 2],
            Op::Function => &[0, 3],
            Op::Variable
            | Op::FunctionParameter
            | Op::SampledImage
            | Op::Image
            | Op::Select
            | Op::Phi
            | Op::Undef => &[0],
            Op::CompositeConstruct
            | Op::CompositeExtract
            | Op::CompositeInsert
            | Op::CopyObject => &[0],
            Op::FunctionCall => {
                instruction.operands.iter_mut().for_each(|id| redirect(id, &merged));
                continue;
            }
            _ => continue,
        };
        places.iter().for_each(|&at| redirect(&mut instruction.operands[at], &merged));
    }
}

fn redirect(id: &mut u32, merged: &HashMap<u32, u32>) {
    *id = merged.get(id).copied().unwrap_or(*id);
}

/// Clears `Depth`, and drops the types that become equal to an earlier one. Returns which that is.
fn merge_types(module: &mut Module) -> HashMap<u32, u32> {
    let mut merged = HashMap::new();
    // Types that are images or are made of them, by their operands.
    let mut known: HashMap<(Op, Vec<u32>), u32> = HashMap::new();
    module.globals.retain_mut(|global| {
        let op = global.op();
        let ids = match op {
            Op::TypeImage => {
                global.operands[DEPTH] = 0;
                0..0
            }
            Op::TypeSampledImage | Op::TypeArray | Op::TypeRuntimeArray => 1..2,
            Op::TypePointer => 2..3,
            Op::TypeFunction | Op::TypeStruct => 1..global.operands.len(),
            Op::Variable | Op::Undef => 0..1,
            _ => return true,
        };
        let ids = &mut global.operands[ids];
        ids.iter_mut().for_each(|id| redirect(id, &merged));
        let of_images =
            op == Op::TypeImage || ids.iter().any(|id| known.values().any(|image| image == id));
        if !of_images || matches!(op, Op::Variable | Op::Undef) {
            return true;
        }
        let id = global.operands[0];
        let first = *known.entry((op, global.operands[1..].to_vec())).or_insert(id);
        if first != id {
            merged.insert(id, first);
        }
        first == id
    });
    merged
}
