//! `separate-loop-exits`: gives a loop exits of its own, where dxil-spirv could not structure it.
//!
//! dxil-spirv fails where a loop ends in a block that other code leads to, if that code is a loop or the
//! loop has another end. Such a loop gets a block of its own on the way there. It also fails where an inner
//! loop holds the only way out of an outer one. Then each loop is left through one block, with a flag.

use crate::analysis::cfg::Cfg;
use crate::analysis::loops::Loops;
use crate::edges::merge_edges;
use crate::legalize::repair_loops::unify_exits;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BasicBlock, BlockExt, Census};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass = Pass {
    name: "separate-loop-exits",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let mut changed = false;
    for function in unit.module.definitions() {
        let mut cfg = Cfg::of(function);
        if is_left_only_from_an_inner_loop(&cfg) {
            unify_exits(unit, function);
            (cfg, changed) = (Cfg::of(function), true);
        }
        changed |= separate_exits(unit, &cfg);
    }
    Ok(changed)
}

/// Whether some loop has exits, and all of them start in the loops inside it.
fn is_left_only_from_an_inner_loop(cfg: &Cfg<'_>) -> bool {
    let loops = Loops::of(cfg);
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
    left_from_inside.into_iter().any(|outer| !has_own_exit[outer])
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
