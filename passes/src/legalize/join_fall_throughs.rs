//! `join-fall-throughs`: a case that falls into another does so by one edge.
//!
//! `simplifycfg` removes the empty block where the branches at the end of a case meet. The validator
//! takes that, but dxil-spirv then makes invalid SPIR-V, and lanes are lost. It does the same if several
//! cases meet before they fall into another, which no structured switch can say. Such a switch becomes
//! a tree of branches.

use crate::cfg::{Cfg, merge_edges};
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{Block, Census, Function, Opcode, Pass as Llvm};

pub(crate) const PASS: Pass = Pass {
    name: "join-fall-throughs",
    has_work: |unit| {
        unit.survey.census.contains(Census::BRANCHES) && unit.module.definitions().any(has_switch)
    },
    run: |unit| Ok(lower_tangled(unit) | join(unit)),
};

fn ends_in_switch(block: &Block<'_>) -> bool {
    block.terminator().is_some_and(|it| it.opcode() == Some(Opcode::Switch))
}

fn has_switch(function: Function<'_>) -> bool {
    function.blocks().any(|block| ends_in_switch(&block))
}

/// The blocks that a switch leads to, in order.
fn cases_of<'c>(switch: Block<'c>, cfg: &Cfg<'c>) -> Vec<Block<'c>> {
    let mut cases: Vec<_> = switch.successors().collect();
    cases.sort_unstable_by_key(|&case| cfg.rank(case));
    cases.dedup();
    cases
}

fn is_tangled<'c>(switch: Block<'c>, cfg: &Cfg<'c>) -> bool {
    let mut cases = cases_of(switch, cfg);
    cases.retain(|&case| case != switch && cfg.dominates(switch, case));
    let is_in_no_case =
        |from: Block<'c>| from != switch && !cases.iter().any(|&case| cfg.dominates(case, from));
    // The last may be where the switch ends.
    cases.iter().rev().skip(1).any(|case| case.predecessors().any(is_in_no_case))
}

fn lower_tangled(unit: &mut Unit<'_, '_>) -> bool {
    let mut changed = false;
    for function in unit.module.definitions() {
        let cfg = Cfg::of(function);
        if cfg.order.iter().any(|block| ends_in_switch(block) && is_tangled(*block, &cfg)) {
            changed |= unit.optimizer.run(function, &[Llvm::LowerSwitch]);
        }
    }
    changed
}

fn join(unit: &Unit<'_, '_>) -> bool {
    // All are found first, since a graph knows nothing of blocks that are added to it.
    let mut falls = Vec::new();
    for cfg in unit.module.definitions().map(Cfg::of) {
        for &switch in cfg.order.iter().filter(|block| ends_in_switch(block)) {
            let cases = cases_of(switch, &cfg);
            for &case in &cases {
                let sources =
                    cfg.sources(case, |from| from != switch && !cfg.dominates(case, from));
                let holds_all = |&above: &_| {
                    !cfg.dominates(above, switch)
                        && sources.iter().all(|&from| cfg.dominates(above, from))
                };
                if sources.len() > 1 && cases.iter().any(holds_all) {
                    falls.push((sources, case));
                }
            }
        }
    }
    let editor = unit.editor();
    for (sources, case) in &falls {
        merge_edges(&editor, sources, *case);
    }
    !falls.is_empty()
}
