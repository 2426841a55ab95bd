//! `swap-negated-branches`: branches on a condition itself, and not on its negation, as DXC does.
//!
//! One of AMD's drivers is reported to apply a negated equality to the wrong side of the branch.
//!
//! ```text
//! %not = xor i1 %c, true
//! br i1 %not, label %a, label %b         br i1 %c, label %b, label %a
//! ```

use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, Census, FunctionExt, Opcode, Value};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass = Pass {
    name: "swap-negated-branches",
    has_work: |unit| unit.survey.census.contains(Census::BRANCHES),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let blocks = unit.module.definitions().flat_map(|function| function.blocks());
    let mut changed = false;
    for branch in blocks.filter_map(|block| block.terminator()) {
        while branch.opcode() == Some(Opcode::Br)
            && let Some(negation) = branch.condition()
            && let Some(condition) = negated(negation)
        {
            // A branch's operands are its condition and its two targets.
            let [second, first] = [1, 2].map(|at| branch.operand(at));
            for (at, operand) in [condition, first, second].into_iter().enumerate() {
                branch.set_operand(at, operand);
            }
            if !negation.is_used() {
                negation.erase();
            }
            changed = true;
        }
    }
    Ok(changed)
}

fn negated(value: Value<'_>) -> Option<Value<'_>> {
    let is_xor = value.opcode() == Some(Opcode::Xor);
    let at = (0..2).find(|&at| is_xor && value.operand(at).as_int() == Some(1))?;
    Some(value.operand(1 - at))
}
