//! `copy-wave-operands`: gives a wave operation a copy of its operand, where an equal one comes before it.
//!
//! vkd3d takes the first result for both, although other lanes run the second. It does not look through a phi.
//!
//! ```text
//!        %all = wave.sum %x                  %all = wave.sum %x
//! some:  %few = wave.sum %x           some:  %copy = phi [ %x, %entry ]
//!                                            %few = wave.sum %copy
//! ```

use crate::analysis::cfg::Cfg;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, Census, FunctionValue};
use dxilc_shader_ir::{Effects, IntrinsicInfo, Result};
use rustc_hash::FxHashMap;

pub(crate) const PASS: Pass = Pass {
    name: "copy-wave-operands",
    has_work: |unit| unit.survey.census.contains(Census::BRANCHES) && !operations(unit).is_empty(),
    run,
};

/// Those whose first operand may be any value.
fn operations<'c>(unit: &Unit<'_, 'c>) -> Vec<FunctionValue<'c>> {
    let fits = |info: &IntrinsicInfo| {
        info.effects == Effects::Wave
            && info.parameters.first().is_some_and(|it| !it.constant && !it.is_resource())
    };
    unit.survey.described(unit.table).filter(|it| it.1.is_some_and(fits)).map(|it| it.0).collect()
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let (operations, mut changed) = (operations(unit), false);
    for cfg in unit.module.definitions().map(Cfg::of) {
        let mut first_blocks = FxHashMap::default();
        // In this order, what fails to dominate one block dominates no later one.
        for block in cfg.preorder() {
            let calls = block
                .instructions()
                .filter(|it| it.callee().is_some_and(|it| operations.contains(&it)));
            for call in calls {
                let first = first_blocks.entry(Vec::from_iter(call.operands())).or_insert(block);
                if *first == block || !cfg.dominates(*first, block) {
                    *first = block;
                    continue;
                }
                let operand = call.operand(0);
                let copy = block.prepend_phi(operand.ty(), 2);
                block.predecessors().for_each(|from| copy.add_incoming(operand, from));
                call.set_operand(0, copy);
                changed = true;
            }
        }
    }
    Ok(changed)
}
