//! `add-loop-exits`: gives an endless loop an exit that is never taken, for the validator's rule `Flow.DeadLoop`.

use crate::analysis::cfg::{number_limit, reverse_postorder};
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BasicBlock, BlockExt, Census, FunctionExt, FunctionValue, TypeKind};

pub(crate) const PASS: Pass = Pass {
    name: "add-loop-exits",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS),
    run: |unit| Ok(unit.module.definitions().filter(|&it| add_exits(unit, it)).count() > 0),
};

fn add_exits<'c>(unit: &Unit<'_, 'c>, function: FunctionValue<'c>) -> bool {
    let order = reverse_postorder(function);
    let mut can_leave = vec![false; number_limit(function)];
    let spread = |can_leave: &mut [bool], from: BasicBlock<'c>| {
        let mut pending = vec![from];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut can_leave[block.number()], true) {
                pending.extend(block.predecessors());
            }
        }
    };
    for &block in order.iter().filter(|block| block.successors().next().is_none()) {
        spread(&mut can_leave, block);
    }
    // The last block that cannot leave is a latch of a loop that leads nowhere else.
    let mut trapped = Vec::new();
    for &block in order.iter().rev() {
        if !can_leave[block.number()] {
            spread(&mut can_leave, block);
            trapped.push(block);
        }
    }
    if trapped.is_empty() {
        return false;
    }

    let editor = unit.editor();
    let (exit, result) = (function.append_block(), function.signature().result());
    editor.position_at_end(exit);
    editor.ret((result.kind() != TypeKind::Void).then(|| result.zero()));
    for block in trapped {
        let rest = block.terminator().expect("a block has one").split_block();
        block.terminator().expect("the split made one").erase();
        editor.position_at_end(block);
        editor.branch(editor.boolean(true), rest, exit);
    }
    true
}
