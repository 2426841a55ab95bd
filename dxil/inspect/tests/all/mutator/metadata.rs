//! Damage to one field of a module's metadata.

use dxilc_bitcode::{MetadataId, Module, TypeId};
use dxilc_harness::suite::Random;

use super::number;

pub fn damage(random: &mut Random, module: &mut Module) {
    // The entry points come last, and hold most of what there is to read.
    let count = module.named_metadata.len();
    let list = random.below(2 * count).min(count - 1);
    let at = random.below(module.named_metadata[list].operands.len());
    if let Some(&node) = module.named_metadata[list].operands.get(at) {
        module.named_metadata[list].operands[at] = damaged_tuple(random, module, node);
    }
}

/// A copy of a tuple with one operand changed, added or removed, somewhere below it.
pub fn damaged_tuple(random: &mut Random, module: &mut Module, node: MetadataId) -> MetadataId {
    let mut operands = module.as_tuple(node).unwrap_or_default().to_vec();
    let is_tuple = |operand: Option<_>| operand.is_some_and(|it| module.as_tuple(it).is_some());
    // A second draw favours the tuples, below which most fields are.
    let [first, second] = [(); 2].map(|()| random.below(operands.len()));
    let at = if operands.get(first).is_some_and(|&it| is_tuple(it)) { first } else { second };
    match (random.below(40), operands.get(at).copied()) {
        (0, Some(_)) => _ = operands.remove(at),
        (1, Some(operand)) => operands.insert(at, operand),
        (2, Some(_)) => operands[at] = None,
        (3..5, Some(_)) => {
            operands[at] = Some(MetadataId(random.below(module.metadata().len()) as u32))
        }
        (_, Some(Some(inner))) if is_tuple(Some(inner)) => {
            operands[at] = Some(damaged_tuple(random, module, inner))
        }
        (_, Some(old)) => {
            let old = old.and_then(|it| module.as_constant(it));
            let int = old.and_then(|it| Some((module[it].ty, module.int_value(it)?)));
            let (ty, value) = int.unwrap_or((TypeId::I32, 0));
            let value = module.const_int(ty, number(random, value as u32).into());
            operands[at] = Some(module.md_constant(value));
        }
        (_, None) => operands.push(None),
    }
    module.md_tuple(&operands)
}
