//! `remove-dead-code`: erases the instructions that nothing with an effect depends on.
//!
//! One backward walk finds whole chains, since a value stands before its uses. Only in a loop can dead
//! values use each other, so only then are the live ones marked.

use crate::editor::erase_all;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BasicBlock, BlockExt, Census, FunctionExt, FunctionValue, TypeKind, Value};
use rustc_hash::FxHashSet;

pub(crate) const PASS: Pass =
    Pass { name: "remove-dead-code", has_work: |_| true, run: |unit| Ok(run(unit)) };

pub(crate) fn run(unit: &Unit<'_, '_>) -> bool {
    let census = unit.survey.census;
    let mut changed = false;
    for function in unit.module.definitions() {
        if census.contains(Census::LOOPS) {
            changed |= keep_what_is_needed(function);
        } else if census.contains(Census::BRANCHES) {
            crate::analysis::cfg::reverse_postorder(function)
                .into_iter()
                .rev()
                .for_each(|block| changed |= sweep(block));
        } else {
            function.blocks().for_each(|block| changed |= sweep(block));
        }
    }
    changed
}

fn has_effect(instruction: Value<'_>) -> bool {
    instruction.ty().kind() == TypeKind::Void || !instruction.is_removable()
}

fn sweep(block: BasicBlock<'_>) -> bool {
    let dead = block.instructions_backward().filter(|&it| !it.is_used() && !has_effect(it));
    dead.map(Value::erase).count() > 0
}

fn keep_what_is_needed(function: FunctionValue<'_>) -> bool {
    let (mut pending, mut rest): (Vec<_>, Vec<_>) =
        function.instructions().partition(|&it| has_effect(it));
    let mut unneeded: FxHashSet<_> = rest.iter().copied().collect();
    while let Some(instruction) = pending.pop() {
        pending.extend(instruction.operands().filter(|operand| unneeded.remove(operand)));
    }
    rest.retain(|it| unneeded.contains(it));
    erase_all(&rest);
    !rest.is_empty()
}
