//! `join-fall-throughs`: a case that falls into another does so by one edge.
//!
//! `simplifycfg` removes the empty block where the branches at the end of a case meet. The validator
//! takes that, but dxil-spirv then makes invalid SPIR-V, and lanes are lost.
//!
//! It also fails on a switch whose cases meet before they fall into another, or are reached from other
//! code; on one that heads a loop or leaves one; on several that are left early for one place; and on one of
//! 64 bits, or with a single case that continues a loop. Those become trees of branches.

use crate::analysis::cfg::Cfg;
use crate::analysis::loops::Loops;
use crate::edges::merge_edges;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{
    BasicBlock, BlockExt, Census, FunctionExt, FunctionValue, Opcode, Pass as Llvm, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) const PASS: Pass = Pass {
    name: "join-fall-throughs",
    has_work: |unit| {
        unit.survey.census.contains(Census::BRANCHES) && unit.module.definitions().any(has_switch)
    },
    run: |unit| Ok(lower_tangled(unit) | join(unit)),
};

fn ends_in_switch(block: &BasicBlock<'_>) -> bool {
    block.terminator().is_some_and(|it| it.opcode() == Some(Opcode::Switch))
}

fn has_switch(function: FunctionValue<'_>) -> bool {
    function.blocks().any(|block| ends_in_switch(&block))
}

/// Whether some cases meet, and then go on to another case or meet the rest in two more steps.
fn has_tangle(cfg: &Cfg<'_>) -> bool {
    let mut met_again = FxHashSet::default();
    cfg.order.iter().skip(1).any(|&block| {
        let switch = cfg.dominator(block);
        if !ends_in_switch(&switch) {
            return false;
        }
        let is_case = |block: BasicBlock<'_>| block.predecessors().any(|from| from == switch);
        let part_of = |mut inner| {
            while cfg.dominator(inner) != switch {
                inner = cfg.dominator(inner);
            }
            inner
        };
        let is_inside =
            |from| from != switch && cfg.dominates(switch, from) && !cfg.dominates(block, from);
        // Where cases meet for the first time, none of them may have fallen into another.
        let is_first = |part: BasicBlock<'_>| {
            is_case(part) && (is_case(block) || part.predecessors().all(|from| from == switch))
        };
        if cfg.sources(block, is_inside).into_iter().map(part_of).all(is_first) {
            return false;
        }
        // The last case may be where the switch ends.
        let is_last = || {
            switch
                .successors()
                .all(|case| cfg.rank(case) <= cfg.rank(block) || !cfg.dominates(switch, case))
        };
        !met_again.insert(switch) || (is_case(block) && !is_last())
    })
}

/// Whether other code jumps into a switch. One case may be where both end.
fn is_entered<'c>(switch: BasicBlock<'c>, cfg: &Cfg<'c>) -> bool {
    let mut shared = switch.successors().filter(|&case| !cfg.dominates(switch, case));
    shared.next().is_some_and(|first| shared.any(|case| case != first))
}

fn is_unfit<'c>(switch: BasicBlock<'c>, cfg: &Cfg<'c>) -> bool {
    let selector = switch.terminator().and_then(Value::condition);
    selector.is_some_and(|it| it.ty().bits() > 32)
        || switch.successors().count() == 2
        || switch.predecessors().any(|from| cfg.dominates(switch, from))
        || is_entered(switch, cfg)
}

/// Whether a loop is left from a case of a switch in it.
fn leaves_loop(cfg: &Cfg<'_>) -> bool {
    let loops = Loops::of(cfg);
    // By rank: the loop around the switch whose cases have not met again by this block.
    let mut open = vec![None; cfg.order.len()];
    cfg.order.iter().enumerate().any(|(rank, &block)| {
        let goes_on = |&header: &usize| {
            let mut sources = cfg.order[header].predecessors();
            loops.contains(header, block) && !sources.any(|latch| cfg.dominates(block, latch))
        };
        let outer = open[cfg.rank(cfg.dominator(block))].filter(goes_on);
        open[rank] = if ends_in_switch(&block) { loops.around(block) } else { outer };
        open[rank].is_some_and(|it| !block.successors().all(|to| loops.contains(it, to)))
    })
}

/// Whether the cases of two switches may branch out to one block, as the copies of a loop with a `return` do.
fn share_a_way_out(cfg: &Cfg<'_>) -> bool {
    // By rank: the switch in one of whose cases a block lies.
    let mut switches = vec![None; cfg.order.len()];
    let mut left_for = FxHashMap::default();
    cfg.order.iter().enumerate().skip(1).any(|(rank, &block)| {
        let above = cfg.dominator(block);
        let is_case = ends_in_switch(&above) && block.predecessors().all(|from| from == above);
        switches[rank] = if is_case { Some(above) } else { switches[cfg.rank(above)] };
        let Some(switch) = switches[rank].filter(|_| block.successors().count() == 2) else {
            return false;
        };
        let is_outside = |&to: &_| {
            cfg.dominates(cfg.dominator(to), switch) && switch.successors().all(|case| case != to)
        };
        block
            .successors()
            .filter(is_outside)
            .any(|to| *left_for.entry(to).or_insert(switch) != switch)
    })
}

fn lower_tangled(unit: &mut Unit<'_, '_>) -> bool {
    let mut changed = false;
    for function in unit.module.definitions() {
        let cfg = Cfg::of(function);
        let mut switches = cfg.order.iter().copied().filter(ends_in_switch);
        if switches.any(|switch| is_unfit(switch, &cfg))
            || has_tangle(&cfg)
            || leaves_loop(&cfg)
            || share_a_way_out(&cfg)
        {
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
            let mut cases: Vec<_> = switch.successors().collect();
            cases.sort_unstable_by_key(|&case| cfg.rank(case));
            cases.dedup();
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
