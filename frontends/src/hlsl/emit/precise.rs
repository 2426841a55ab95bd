//! `precise` holds for all that a value is computed from, in whatever function.
//!
//! The order of stores and the place of a call are not looked at, so more may become precise than must.

use super::builder::Id;
use crate::module::{Instruction, Module};
use spirv::{Decoration, Op};
use std::collections::{BTreeSet, HashMap};

/// `open` are the variables and the functions that are declared `precise`.
pub fn propagate(module: &mut Module, mut open: Vec<Id>) {
    if open.is_empty() {
        return;
    }
    let mut sources: HashMap<Id, Vec<Id>> = HashMap::new();
    let mut flows = |to: Id, from: &[Id]| sources.entry(to).or_default().extend(from);
    let types = module.value_types();
    let is_pointer = |id| types.get(&id).is_some_and(|&ty| module.type_of(ty).0 == Op::TypePointer);
    // The variable or the parameter that each pointer leads into.
    let mut roots = HashMap::new();
    let root = |roots: &HashMap<Id, Id>, id: Id| roots.get(&id).copied().unwrap_or(id);
    // A function's first label stands for all of its branches, any of which may choose a value.
    let (mut function, mut branches) = (0, None);
    let mut computed = BTreeSet::new();
    for instruction in &module.code {
        match instruction.view() {
            (Op::Function, &[_, id, ..]) => (function, branches) = (id, None),
            (Op::Label, &[label]) => flows(function, &[*branches.get_or_insert(label)]),
            (Op::BranchConditional | Op::Switch, &[test, ..]) => {
                flows(branches.unwrap_or(0), &[test])
            }
            (Op::ReturnValue, value) => flows(function, value),
            (Op::Store, &[pointer, value]) => {
                flows(root(&roots, pointer), &[value, branches.unwrap_or(0)])
            }
            (Op::Line, _) => {}
            (op, &[ty, id, ref operands @ ..]) if types.get(&id) == Some(&ty) => {
                match op {
                    Op::AccessChain => _ = roots.insert(id, root(&roots, operands[0])),
                    Op::ExtInst
                    | Op::FNegate
                    | Op::FAdd
                    | Op::FSub
                    | Op::FMul
                    | Op::FDiv
                    | Op::FRem
                    | Op::Dot => {
                        computed.insert(id);
                    }
                    _ if (Op::FOrdEqual..=Op::FUnordGreaterThanEqual).contains(&op) => {
                        _ = computed.insert(id)
                    }
                    _ => {}
                }
                flows(
                    id,
                    match op {
                        Op::CompositeExtract => &operands[..1],
                        Op::ExtInst => &operands[2..],
                        Op::FunctionCall => &operands[..1],
                        _ => operands,
                    },
                );
            }
            _ => {}
        }
    }
    for (parameter, argument) in module.parameters_and_arguments() {
        flows(parameter, &[argument]);
        if is_pointer(parameter) {
            flows(root(&roots, argument), &[parameter]);
        }
    }
    while let Some(id) = open.pop() {
        open.extend(sources.remove(&id).unwrap_or_default());
        if computed.remove(&id) {
            module
                .annotations
                .push(Instruction::new(Op::Decorate, [id, Decoration::NoContraction as u32]));
        }
    }
}
