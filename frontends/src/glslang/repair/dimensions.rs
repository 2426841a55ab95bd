//! `GetDimensions` of buffers: glslang gives a raw buffer's size in words, and `std430`'s stride.

use crate::module::{Instruction, Module, read_string};
use spirv::{Decoration, Op};
use std::collections::HashMap;

/// Expects a normalized module.
pub(in crate::glslang) fn mend_buffer_dimensions(module: &mut Module) {
    if !module.code.iter().any(|instruction| instruction.op() == Op::ArrayLength) {
        return;
    }
    // Every argument for a parameter is the same kind of buffer.
    let arguments: HashMap<u32, u32> = module.parameters_and_arguments().into_iter().collect();
    let (variables, types) = (module.variables(), module.value_types());
    // The stride that is to be stored, and after how many other stores.
    let mut pending = None;
    for mut instruction in std::mem::take(&mut module.code) {
        match (instruction.view(), pending) {
            ((Op::ArrayLength, &[ty, result, pointer, member]), _) => {
                let callers = std::iter::successors(Some(pointer), |id| arguments.get(id).copied());
                let mut callers = callers.take(arguments.len() + 1);
                let buffer = callers.find_map(|id| variables.iter().find(|buffer| buffer.id == id));
                let kind =
                    buffer.and_then(|it| module.decoration(it.id, Decoration::UserTypeGOOGLE));
                if kind.map(read_string).is_some_and(|kind| kind.ends_with("byteaddressbuffer")) {
                    let words = module.emit(Op::ArrayLength, ty, &[pointer, member]);
                    instruction =
                        Instruction::new(Op::IMul, [ty, result, words, module.constant(ty, 4)]);
                } else {
                    let array = buffer.and_then(|buffer| module.type_of(buffer.ty).1.first());
                    let stride =
                        array.and_then(|&array| module.number(array, Decoration::ArrayStride));
                    pending = stride.map(|stride| (stride, 1));
                }
            }
            ((Op::Store, _), Some((stride, 1))) => pending = Some((stride, 0)),
            ((Op::Store, &[_, value, ..]), Some((stride, _))) => {
                let is_constant = |global: &Instruction| matches!(global.view(), (Op::Constant, [_, id, _]) if *id == value);
                if module.globals.iter().any(is_constant) {
                    let ty = types[&value];
                    let is_float = module.scalar_of(ty).0 == Op::TypeFloat;
                    let bits = if is_float { (stride as f32).to_bits() } else { stride };
                    instruction.operands[1] = module.constant(ty, bits);
                }
                pending = None;
            }
            _ => {}
        }
        module.code.push(instruction);
    }
}
