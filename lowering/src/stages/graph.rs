//! Walking and rearranging the blocks of a function that has been lowered.

use crate::state::Code;
use dxilc_llvm_glue::{
    BasicBlock, BlockExt, FunctionExt, FunctionValue, Opcode, Type, TypeKind, Value,
};
use rustc_hash::FxHashSet;

pub type Blocks<'c> = FxHashSet<BasicBlock<'c>>;

/// `starts`, and all that repeated steps to `neighbours` lead to.
pub fn closure<'c, I: IntoIterator<Item = BasicBlock<'c>>>(
    starts: impl IntoIterator<Item = BasicBlock<'c>>,
    mut neighbours: impl FnMut(BasicBlock<'c>) -> I,
) -> Blocks<'c> {
    let (mut found, mut pending) = (Blocks::default(), Vec::from_iter(starts));
    while let Some(block) = pending.pop() {
        if found.insert(block) {
            pending.extend(neighbours(block));
        }
    }
    found
}

pub fn first_instruction(function: FunctionValue<'_>) -> Value<'_> {
    function.instructions().next().expect("a block ends in a terminator")
}

/// A variable at the top of a finished function, which starts as zero. Moves the builder.
pub fn variable<'c>(code: &Code<'_, 'c>, function: FunctionValue<'c>, ty: Type<'c>) -> Value<'c> {
    code.raw.position_before(first_instruction(function));
    let variable = code.count(code.raw.alloca(ty));
    code.raw.store(ty.zero(), variable);
    variable
}

/// Sends each number that passes between blocks through a variable, so that any edge may be redirected.
/// The optimizer makes phis of them again. Pointers stay: none outlives its SPIR-V instruction.
pub fn keep_values_in_memory<'c>(code: &Code<'_, 'c>, function: FunctionValue<'c>) {
    let raw = &code.raw;
    let instructions =
        || function.blocks().skip(1).flat_map(BasicBlock::instructions).collect::<Vec<_>>();
    for phi in instructions().into_iter().filter(|it| it.opcode() == Some(Opcode::Phi)) {
        let variable = variable(code, function, phi.ty());
        for (value, from) in phi.incoming() {
            raw.position_before(from.terminator().expect("it leads to the phi"));
            code.count(raw.store(value, variable));
        }
        raw.position_before(phi);
        phi.replace(raw.load(phi.ty(), variable));
    }
    for results in instructions().into_iter().filter(|it| it.ty().kind() == TypeKind::Struct) {
        for field in results.users().collect::<Vec<_>>() {
            if let Some(next) = results.next().filter(|_| field.block() != results.block()) {
                field.move_before(next);
            }
        }
    }
    for value in instructions().into_iter().filter(|it| it.ty().bits() > 0) {
        let users: Vec<_> = value.users().filter(|user| user.block() != value.block()).collect();
        if users.is_empty() {
            continue;
        }
        let variable = variable(code, function, value.ty());
        raw.position_before(value.next().expect("a terminator has no value"));
        raw.store(value, variable);
        for user in users {
            raw.position_before(user);
            let copy = code.count(raw.load(value.ty(), variable));
            for position in (0..user.operand_count()).filter(|&at| user.operand(at) == value) {
                user.set_operand(position, copy);
            }
        }
    }
}
