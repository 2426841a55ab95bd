//! `repair-loops`: gives each loop one entry, as the validator's rule `Flow.Reducible` asks, and makes plain
//! where its lanes meet.
//!
//! A loop gets one back edge, as with DXC. Lanes meet there before they repeat, and a driver may take two
//! back edges for nested loops. Where a driver could not tell at which exit the lanes meet for a convergent
//! operation, each loop is left through one block, with a flag that says where to go on.

use crate::analysis::cfg::Cfg;
use crate::analysis::convergence::{Convergence, convergent_blocks};
use crate::edges::merge_edges;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BasicBlock, BlockExt, Census, FunctionValue, Opcode, Pass as Llvm};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass =
    Pass { name: "repair-loops", has_work: |unit| unit.survey.census.contains(Census::LOOPS), run };

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let (mut changed, convergent) = (false, convergent_blocks(unit.module));
    for function in unit.module.definitions() {
        let mut cfg = Cfg::of(function);
        if cfg.second_entry().is_some() {
            unit.optimizer.run(function, &[Llvm::LowerSwitch]);
            split_double_entries(unit, &Cfg::of(function));
            unit.optimizer.run(function, &[Llvm::FixIrreducible]);
            (cfg, changed) = (Cfg::of(function), true);
        }
        if merge_back_edges(unit, &cfg) {
            (cfg, changed) = (Cfg::of(function), true);
        }
        let is_unclear =
            |blocks: &Vec<_>| Convergence::of(&cfg, blocks).has_loop_with_several_ends();
        if convergent.get(&function).is_some_and(is_unclear) {
            unify_exits(unit, function);
            changed = true;
        }
    }
    Ok(changed)
}

/// Has each loop left through one block.
pub(crate) fn unify_exits<'c>(unit: &mut Unit<'_, 'c>, function: FunctionValue<'c>) {
    unit.optimizer.run(function, &[Llvm::LowerSwitch, Llvm::UnifyLoopExits]);
    merge_back_edges(unit, &Cfg::of(function));
}

/// LLVM's pass leaves broken phis where both ways of one branch lead to entries of a loop.
fn split_double_entries<'c>(unit: &Unit<'_, 'c>, cfg: &Cfg<'c>) {
    let editor = unit.editor();
    let is_join = |block: &BasicBlock<'c>| block.predecessors().nth(1).is_some();
    for &from in &cfg.order {
        if let [first, second] = from.successors().filter(is_join).collect::<Vec<_>>()[..] {
            merge_edges(&editor, &[from], first);
            if second != first {
                merge_edges(&editor, &[from], second);
            }
        }
    }
}

fn merge_back_edges<'c>(unit: &Unit<'_, 'c>, cfg: &Cfg<'c>) -> bool {
    // Back edges by their target. `cfg` knows nothing of the blocks that are added below.
    let mut loops = Vec::new();
    for &header in &cfg.order {
        let sources = cfg.sources(header, |from| cfg.dominates(header, from));
        // A switch that becomes branches may go back from several of them.
        let is_switch = |from: &BasicBlock<'c>| {
            from.terminator().and_then(|it| it.opcode()) == Some(Opcode::Switch)
        };
        if sources.len() > 1 || sources.iter().any(is_switch) {
            loops.push((header, sources));
        }
    }
    let editor = unit.editor();
    let loop_hints = unit.module.context().get_kind_id("llvm.loop");
    for (header, sources) in &loops {
        let repeat = merge_edges(&editor, sources, *header);
        for branch in sources.iter().filter_map(|source| source.terminator()) {
            if let Some(hints) = branch.metadata(loop_hints) {
                repeat.set_metadata(loop_hints, Some(hints));
                branch.set_metadata(loop_hints, None);
            }
        }
    }
    !loops.is_empty()
}
