//! `fold-branches`: removes the side that a branch on a constant never takes.
//!
//! `simplifycfg` would too. This is far quicker where there is no such branch, and so tells when that
//! is worth another run: after algebra has decided a test, as specialization constants often let it,
//! or has left a branch with nothing to decide.

use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BasicBlock, BlockExt, Census, FunctionExt, Opcode};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass = Pass {
    name: "fold-branches",
    has_work: |unit| unit.survey.census.contains(Census::BRANCHES),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let mut changed = false;
    for function in unit.module.definitions() {
        let mut conditions = function.blocks().filter_map(|block| block.terminator()?.condition());
        if conditions.any(|condition| condition.as_int().is_some()) {
            function.remove_unreachable_blocks();
            changed = true;
        }
        changed = changed || function.blocks().any(is_idle);
    }
    Ok(changed)
}

/// Whether a side of a branch does nothing, and gives no phi a value.
fn is_idle(block: BasicBlock<'_>) -> bool {
    let starts_with =
        |block: BasicBlock<'_>, opcode| block.first().and_then(|it| it.opcode()) == Some(opcode);
    starts_with(block, Opcode::Br)
        && block.predecessors().next().is_some()
        && matches!(Vec::from_iter(block.successors())[..], [next] if !starts_with(next, Opcode::Phi))
}
