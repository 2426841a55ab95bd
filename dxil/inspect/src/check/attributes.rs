//! The attributes of functions and calls. Numbers are those of LLVM 3.7's bitcode.

use std::collections::{BTreeMap, BTreeSet};

use dxilc_bitcode::{Attribute, AttributeGroup, Module, Op, Type, TypeId};

use super::{Faults, Rule};
use crate::shader::is_op_function;

const ALIGN: u8 = 1;
const ALWAYS_INLINE: u8 = 2;
const MIN_SIZE: u8 = 6;
const NO_ALIAS: u8 = 9;
const NO_CAPTURE: u8 = 11;
const NO_INLINE: u8 = 14;
const OPTIMIZE_FOR_SIZE: u8 = 19;
const READ_NONE: u8 = 20;
const READ_ONLY: u8 = 21;
const SIGN_EXTEND: u8 = 24;
const STRUCT_RETURN: u8 = 29;
const ZERO_EXTEND: u8 = 34;
const OPTIMIZE_NONE: u8 = 37;
const NON_NULL: u8 = 39;
const DEREFERENCEABLE: u8 = 41;
const LAST: u8 = 45;
/// Besides those above: `inlinehint`, `nobuiltin`, `noduplicate`, `noreturn`, `nounwind`, `cold`,
/// `convergent` and `argmemonly`.
const ON_FUNCTIONS: [u8; 15] = [
    ALWAYS_INLINE,
    MIN_SIZE,
    NO_INLINE,
    OPTIMIZE_FOR_SIZE,
    READ_NONE,
    READ_ONLY,
    OPTIMIZE_NONE,
    4,
    10,
    12,
    17,
    18,
    36,
    43,
    45,
];
const OPPOSITES: [[u8; 2]; 5] = [
    [READ_NONE, READ_ONLY],
    [ALWAYS_INLINE, NO_INLINE],
    [SIGN_EXTEND, ZERO_EXTEND],
    [OPTIMIZE_NONE, OPTIMIZE_FOR_SIZE],
    [OPTIMIZE_NONE, MIN_SIZE],
];
/// A list is matched with each type of function that has it, so its length is bounded.
const MOST_ATTRIBUTES: usize = 64;

pub(super) fn check(module: &Module, is_library: bool, faults: &mut Faults) {
    let is_unknown = |it: &Attribute| matches!(it, Attribute::Flag(kind) | Attribute::Int(kind, _) if !(1..=LAST).contains(kind));
    let mut groups = module.attribute_lists().iter().flatten().map(|group| &group.attributes);
    if groups.any(|all| all.len() > MOST_ATTRIBUTES || all.iter().any(is_unknown)) {
        return faults
            .add(Rule::Attributes, "there are too many, or one that LLVM 3.7 does not know");
    }
    // Each pairing of a list and a type, with a function that has it and whether strings are free.
    let mut uses = BTreeMap::new();
    for function in &module.functions {
        let is_free = is_library || is_op_function(&function.name);
        uses.extend(function.attributes.map(|list| ((list, function.ty, is_free), function)));
        for instruction in function.body.iter().flat_map(|body| body.instructions()) {
            if let Op::Call { callee, attributes: Some(list), .. } = instruction.op {
                uses.insert((list, module[callee].ty, true), &module[callee]);
            }
        }
    }
    for ((list, ty, is_free), function) in uses {
        let Some((result, parameters)) = module.signature(ty) else { continue };
        let mut slots = BTreeSet::new();
        let suits = |group: &AttributeGroup| {
            let has = |kind| group.attributes.contains(&Attribute::Flag(kind));
            let each_suits = |it: &Attribute| match group.slot {
                AttributeGroup::FUNCTION => suits_function(it, is_free),
                AttributeGroup::RESULT => suits_value(module, it, result, false),
                slot => parameters
                    .get(slot as usize - 1)
                    .is_some_and(|&ty| suits_value(module, it, ty, true)),
            };
            let returns_struct = |slot: &u32| {
                module.slot_attributes(Some(list), *slot).contains(&Attribute::Flag(STRUCT_RETURN))
            };
            slots.insert(group.slot)
                && group.attributes.iter().all(each_suits)
                && !OPPOSITES.iter().any(|&[one, other]| has(one) && has(other))
                && (!has(OPTIMIZE_NONE) || has(NO_INLINE))
                && (!has(STRUCT_RETURN)
                    || result == TypeId::VOID
                        && [1, 2].into_iter().find(returns_struct) == Some(group.slot))
        };
        if module[list].len() > parameters.len() + 2 || !module[list].iter().all(suits) {
            let name = &function.name;
            faults.add(
                Rule::Attributes,
                format_args!("those of {name}, or of a call to it, do not suit it"),
            );
        }
    }
}

fn suits_function(attribute: &Attribute, takes_any_string: bool) -> bool {
    match attribute {
        Attribute::Flag(kind) => ON_FUNCTIONS.contains(kind),
        Attribute::Int(..) => false,
        Attribute::String(key, value) => match &**key {
            "fp32-denorm-mode" => matches!(&**value, "any" | "preserve" | "ftz"),
            key => takes_any_string || key == "waveops-include-helper-lanes",
        },
    }
}

fn suits_value(module: &Module, attribute: &Attribute, ty: TypeId, is_parameter: bool) -> bool {
    let is_pointer = module.pointee(ty).is_some();
    match *attribute {
        Attribute::Flag(SIGN_EXTEND | ZERO_EXTEND) => matches!(module[ty], Type::Int(_)),
        Attribute::Flag(NO_ALIAS | NON_NULL) | Attribute::Int(DEREFERENCEABLE, _) => is_pointer,
        Attribute::Flag(NO_CAPTURE | READ_NONE | READ_ONLY | STRUCT_RETURN) => {
            is_pointer && is_parameter
        }
        Attribute::Int(ALIGN, bytes) => is_pointer && bytes.is_power_of_two() && bytes <= 1 << 29,
        _ => false,
    }
}
