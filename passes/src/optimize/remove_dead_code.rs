//! `remove-dead-code`: erases the instructions that nothing uses and that have no effect.
//!
//! One backward walk finds whole chains, since a value stands before its uses. Only a cycle of phis
//! outlives it.

use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{Census, Function};

pub(crate) const PASS: Pass =
    Pass { name: "remove-dead-code", has_work: |_| true, run: |unit| Ok(run(unit)) };

pub(crate) fn run(unit: &Unit<'_, '_>) -> bool {
    let has_branches = unit.survey.census.contains(Census::BRANCHES);
    unit.module
        .definitions()
        .fold(false, |changed, function| sweep(function, has_branches) | changed)
}

fn sweep(function: Function<'_>, has_branches: bool) -> bool {
    let mut changed = false;
    let mut sweep_block = |block: dxilc_llvm_glue::Block<'_>| {
        for instruction in block.instructions_backward() {
            if !instruction.is_used() && instruction.is_removable() {
                instruction.erase();
                changed = true;
            }
        }
    };
    if has_branches {
        crate::cfg::reverse_postorder(function).into_iter().rev().for_each(sweep_block);
    } else {
        function.blocks().for_each(&mut sweep_block);
    }
    changed
}
