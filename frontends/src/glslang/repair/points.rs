//! Mends the control points that have an array among their members.
//!
//! glslang makes a variable of each element of such an array, which should have a value for each point.
//! It gives that variable the length of the member instead, and stores an output at the element's own
//! index, and not at the point's.

use crate::Stage;
use crate::module::{Module, Variable};
use spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};
use std::collections::{BTreeMap, HashMap};

pub(super) fn mend(module: &mut Module, stage: Stage) {
    if !matches!(stage, Stage::Hull | Stage::Domain) {
        return;
    }
    let inputs = elements(module, StorageClass::Input);
    let constants = module.globals.iter().filter_map(|it| match it.view() {
        (Op::Constant, &[_, id, value]) => Some((id, value)),
        _ => None,
    });
    let constants: HashMap<u32, u32> = constants.collect();
    // Every point is copied into the entry point's parameter, each by its number.
    let points = module.code.iter().filter_map(|it| match it.view() {
        (Op::AccessChain, [_, _, base, index, ..]) if inputs.contains_key(base) => {
            constants.get(index)?.checked_add(1)
        }
        _ => None,
    });
    if let Some(points) = points.max() {
        resize(module, &inputs, points);
    }

    let written = module.preamble.iter().find_map(|it| match it.view() {
        (Op::ExecutionMode, &[_, mode, count]) if mode == ExecutionMode::OutputVertices as u32 => {
            Some(count)
        }
        _ => None,
    });
    let invocation = module
        .variables()
        .into_iter()
        .find(|it| module.number(it.id, Decoration::BuiltIn) == Some(BuiltIn::InvocationId as u32));
    let (Stage::Hull, Some(written), Some(invocation)) = (stage, written, invocation) else {
        return;
    };
    let outputs = elements(module, StorageClass::Output);
    resize(module, &outputs, written);
    for mut instruction in std::mem::take(&mut module.code) {
        if matches!(instruction.view(), (Op::AccessChain, [_, _, base, _, ..]) if outputs.contains_key(base))
        {
            instruction.operands[3] = module.emit(Op::Load, invocation.ty, &[invocation.id]);
        }
        module.code.push(instruction);
    }
}

/// The variables that stand for an element of a control point's array, by their ids.
fn elements(module: &Module, class: StorageClass) -> BTreeMap<u32, Variable> {
    let names = module.names();
    let all = module.variables().into_iter().filter(|it| {
        it.class == Some(class)
            && names.get(&it.id).is_some_and(|name| name.contains('['))
            && module.decoration(it.id, Decoration::Location).is_some()
            && module.decoration(it.id, Decoration::Patch).is_none()
    });
    all.map(|it| (it.id, it)).collect()
}

fn resize(module: &mut Module, variables: &BTreeMap<u32, Variable>, points: u32) {
    for variable in variables.values() {
        let (Op::TypeArray, &[element, _]) = module.type_of(variable.ty) else { continue };
        let word = module.declare_type(Op::TypeInt, &[32, 0]);
        let length = module.constant(word, points);
        let array = module.declare_type(Op::TypeArray, &[element, length]);
        let class = variable.class.map_or(0, |class| class as u32);
        let pointer = module.declare_type(Op::TypePointer, &[class, array]);
        if let Some(declaration) = module.move_last(variable.id) {
            declaration.operands[0] = pointer;
        }
    }
}
