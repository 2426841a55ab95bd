//! Damage to the declaration of a global variable or a function.

use dxilc_bitcode::{Attribute, AttributeGroup, AttributesId, Linkage, Module};
use dxilc_harness::suite::Random;

use super::code::{any_constant, coded};
use super::one_of;

pub fn damage(random: &mut Random, module: &mut Module) {
    let linkage = coded(random, Linkage::from_code);
    let name = match random.below(4) {
        0 => one_of(random, ["", "dx.own", "llvm.used", "llvm.global_ctors"]).into(),
        1 => "other".into(),
        _ => module.functions.get(random.below(8)).map_or("main", |it| &it.name).to_owned(),
    };
    let at = random.below(2 * module.globals.len());
    if at < module.globals.len() {
        let initializer = any_constant(random, module, module.globals[at].ty);
        let global = &mut module.globals[at];
        match random.below(6) {
            0 => global.name = name,
            1 => global.linkage = linkage,
            2 => global.constant = !global.constant,
            3 => global.address_space = random.below(6) as u32,
            _ => global.initializer = Some(initializer).filter(|_| random.below(2) == 0),
        }
    } else if !module.functions.is_empty() {
        let at = random.below(module.functions.len());
        let attributes = with_attribute(random, module, module.functions[at].attributes);
        let function = &mut module.functions[at];
        match random.below(6) {
            0 => function.name = name,
            1 => function.linkage = linkage,
            2 => function.calling_convention = random.below(12) as u8,
            _ => function.attributes = Some(attributes),
        }
    }
}

/// A copy of a list with one more attribute.
pub fn with_attribute(
    random: &mut Random,
    module: &mut Module,
    list: Option<AttributesId>,
) -> AttributesId {
    let attribute = match random.below(8) {
        0 => Attribute::Int(one_of(random, [1, 25, 41]), random.below(9) as u64),
        1 => Attribute::String(
            one_of(random, ["fp32-denorm-mode", "waveops-include-helper-lanes", "own"]).into(),
            one_of(random, ["", "ftz", "own"]).into(),
        ),
        _ => Attribute::Flag(random.below(48) as u8),
    };
    let slot = one_of(random, [AttributeGroup::FUNCTION, AttributeGroup::FUNCTION, 0, 1, 2, 9]);
    let mut groups = list.map_or(Vec::new(), |list| module[list].to_vec());
    match groups.iter_mut().find(|group| group.slot == slot) {
        Some(group) => group.attributes.push(attribute),
        None => groups.push(AttributeGroup { slot, attributes: vec![attribute] }),
    }
    groups.sort_by_key(|group| group.slot);
    module.intern_attributes(groups)
}
