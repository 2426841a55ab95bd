//! `remove-repeats`: gives each computation that touches no memory the result of an equal one that
//! dominates it.
//!
//! The lowering has done so already, but merging blocks and algebra make more. LLVM's `early-cse` takes
//! several times as long, and is kept for shaders that read memory which may change.

use crate::analysis::cfg::Cfg;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BasicBlock, BlockExt, Census, FunctionExt, Value};
use dxilc_shader_ir::Result;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) const PASS: Pass = Pass { name: "remove-repeats", has_work: |_| true, run };

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let mut changed = false;
    for function in unit.module.definitions() {
        let mut latest = FxHashMap::with_capacity_and_hasher(100, FxBuildHasher);
        if unit.survey.census.contains(Census::BRANCHES) {
            let cfg = Cfg::of(function);
            // In this order, what fails to dominate one block dominates no later one, and can be forgotten.
            for block in cfg.preorder() {
                changed |= visit(block, &mut latest, |earlier| cfg.dominates(earlier, block));
            }
        } else {
            changed |= function.blocks().any(|block| visit(block, &mut latest, |_| true));
        }
    }
    Ok(changed)
}

fn visit<'c>(
    block: BasicBlock<'c>,
    latest: &mut FxHashMap<u64, Value<'c>>,
    dominates: impl Fn(BasicBlock<'c>) -> bool,
) -> bool {
    let mut changed = false;
    for instruction in block.instructions() {
        let Some(hash) = instruction.expression_hash() else { continue };
        let earlier = latest.entry(hash).or_insert(instruction);
        if *earlier != instruction
            && dominates(earlier.block())
            && earlier.stand_in_for(instruction)
        {
            instruction.replace(*earlier);
            changed = true;
        } else {
            *earlier = instruction;
        }
    }
    changed
}
