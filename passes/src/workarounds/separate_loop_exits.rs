//! `separate-loop-exits`: gives a loop exits of its own, where dxil-spirv could not structure it.
//!
//! dxil-spirv fails where a loop ends in a block that other code leads to, if that code is a loop or the
//! loop has another end. Such a loop gets a block of its own on the way there. It also fails where an inner
//! loop leaves an outer one that starts with it or has no other way out, and it nests a later loop in one that
//! has another way out. Then each loop is left through one block, with a flag.

use crate::analysis::cfg::Cfg;
use crate::analysis::loops::Loops;
use crate::edges::merge_edges;
use crate::legalize::repair_loops::unify_exits;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BasicBlock, BlockExt, Census};
use dxilc_shader_ir::{Intrinsic, Result};

pub(crate) const PASS: Pass = Pass {
    name: "separate-loop-exits",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let mut changed = false;
    for function in unit.module.definitions() {
        let mut cfg = Cfg::of(function);
        let loops = Loops::of(&cfg);
        let wants_one_exit = depends_on_exit_from_an_inner_loop(&cfg, &loops)
            || has_loop_behind_one_exit(&cfg, &loops);
        // Behind a joined exit, the validator would not see that a mesh's counts come before its stores.
        let sets_counts_in_a_loop = || {
            let calls = unit.survey.calls(Intrinsic::MeshCounts);
            let is_in_a_loop =
                |block| calls.iter().any(|it| it.block() == block) && loops.around(block).is_some();
            cfg.order.iter().copied().any(is_in_a_loop)
        };
        if wants_one_exit && !sets_counts_in_a_loop() {
            unify_exits(unit, function);
            (cfg, changed) = (Cfg::of(function), true);
        }
        changed |= separate_exits(unit, &cfg);
    }
    Ok(changed)
}

/// Whether some loop is left from a loop inside it, and either starts with such a loop or has no other exit.
fn depends_on_exit_from_an_inner_loop<'c>(cfg: &Cfg<'c>, loops: &Loops<'_, 'c>) -> bool {
    let (mut has_own_exit, mut left_from_inside) = (vec![false; cfg.order.len()], Vec::new());
    for &from in &cfg.order {
        for to in from.successors() {
            let mut left = loops.outward(from).take_while(|&it| !loops.contains(it, to));
            if let Some(innermost) = left.next() {
                has_own_exit[innermost] = true;
                left_from_inside.extend(left);
            }
        }
    }
    let starts_with_a_loop = |outer: usize| {
        cfg.order[outer]
            .successors()
            .all(|to| to != cfg.order[outer] && loops.around(to) == Some(cfg.rank(to)))
    };
    left_from_inside.into_iter().any(|outer| !has_own_exit[outer] || starts_with_a_loop(outer))
}

/// Whether a loop has several exits, and the code that belongs to one of them holds another loop.
fn has_loop_behind_one_exit<'c>(cfg: &Cfg<'c>, loops: &Loops<'_, 'c>) -> bool {
    let count = cfg.order.len();
    let (mut leads_to_loop, mut exit_counts) = (vec![false; count], vec![0; count]);
    let mut followed = Vec::new();
    for (rank, &block) in cfg.order.iter().enumerate().skip(1).rev() {
        leads_to_loop[rank] |= loops.around(block) == Some(rank);
        leads_to_loop[cfg.rank(cfg.dominator(block))] |= leads_to_loop[rank];
        let left = |from| loops.around(from).filter(|&it| !loops.contains(it, block));
        let mut sources: Vec<_> = cfg.predecessors(block).map(left).collect();
        sources.sort_unstable();
        sources.dedup();
        sources.iter().flatten().for_each(|&left| exit_counts[left] += 1);
        if let [Some(only)] = sources[..]
            && leads_to_loop[rank]
        {
            followed.push(only);
        }
    }
    followed.into_iter().any(|left| exit_counts[left] > 1)
}

fn separate_exits<'c>(unit: &Unit<'_, 'c>, cfg: &Cfg<'c>) -> bool {
    let loops = Loops::of(cfg);
    let mut exit_counts = vec![0; cfg.order.len()];
    let mut shared = Vec::new();
    for &exit in &cfg.order {
        let left =
            |from: BasicBlock<'c>| loops.around(from).filter(|&it| !loops.contains(it, exit));
        let mut sources = cfg.sources(exit, |_| true);
        sources.sort_by_key(|&from| left(from));
        let by_loop = || sources.chunk_by(|&a, &b| left(a) == left(b));
        let of_loops = || by_loop().filter_map(|edges| Some((left(edges[0])?, edges)));
        let ends_several = of_loops().nth(1).is_some();
        for (left, edges) in of_loops() {
            exit_counts[left] += 1;
            if edges.len() < sources.len() {
                shared.push((left, edges.to_vec(), exit, ends_several));
            }
        }
    }
    shared.retain(|&(left, .., ends_several)| ends_several || exit_counts[left] > 1);
    let editor = unit.editor();
    for (_, sources, exit, _) in &shared {
        merge_edges(&editor, sources, *exit);
    }
    !shared.is_empty()
}
