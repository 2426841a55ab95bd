//! `repair-loops`: gives each loop one entry and at least one exit, as the validator's rules
//! `Flow.Reducible` and `Flow.DeadLoop` ask. An exit that is added is never taken.
//!
//! It also gives each loop one back edge, as DXC does. Lanes meet there before they repeat; a driver may
//! take two back edges for nested loops, and dxil-spirv fails on some. It also fails where a loop ends
//! in a block that other code leads to, if that code is a loop or the loop has another end. Such a loop
//! gets a block of its own on the way there. And where an inner loop holds the only way out of an outer
//! one, each loop is left through one block, with a flag that says where to go on. So it is where
//! a driver could not tell at which exit the lanes meet for a convergent operation.

use crate::analysis::cfg::{Cfg, number_limit};
use crate::analysis::convergence::{Convergence, convergent_blocks};
use crate::analysis::loops::Loops;
use crate::edges::merge_edges;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{Block, Census, Function, Opcode, Pass as Llvm, TypeKind};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass =
    Pass { name: "repair-loops", has_work: |unit| unit.survey.census.contains(Census::LOOPS), run };

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let (mut changed, convergent) = (false, convergent_blocks(unit.module));
    for function in unit.module.definitions() {
        let mut cfg = Cfg::of(function);
        if !is_reducible(&cfg) {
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
        if is_left_only_from_an_inner_loop(&cfg)
            || convergent.get(&function).is_some_and(is_unclear)
        {
            unit.optimizer.run(function, &[Llvm::LowerSwitch, Llvm::UnifyLoopExits]);
            (cfg, changed) = (Cfg::of(function), true);
            if merge_back_edges(unit, &cfg) {
                cfg = Cfg::of(function);
            }
        }
        if separate_exits(unit, &cfg) {
            (cfg, changed) = (Cfg::of(function), true);
        }
        changed |= add_exits(unit, function, &cfg);
    }
    Ok(changed)
}

fn is_reducible(cfg: &Cfg<'_>) -> bool {
    cfg.order.iter().all(|&from| {
        from.successors().all(|to| cfg.rank(to) > cfg.rank(from) || cfg.dominates(to, from))
    })
}

/// LLVM's pass leaves broken phis where both ways of one branch lead to entries of a loop.
fn split_double_entries<'c>(unit: &Unit<'_, 'c>, cfg: &Cfg<'c>) {
    let editor = unit.editor();
    let is_join = |block: &Block<'c>| block.predecessors().nth(1).is_some();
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
        let is_switch =
            |from: &Block<'c>| from.terminator().and_then(|it| it.opcode()) == Some(Opcode::Switch);
        if sources.len() > 1 || sources.iter().any(is_switch) {
            loops.push((header, sources));
        }
    }
    let editor = unit.editor();
    let loop_hints = unit.module.context().metadata_kind("llvm.loop");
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
        let left = |from: Block<'c>| loops.around(from).filter(|&it| !loops.contains(it, exit));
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

fn add_exits<'c>(unit: &Unit<'_, 'c>, function: Function<'c>, cfg: &Cfg<'c>) -> bool {
    let mut can_leave = vec![false; number_limit(function)];
    let spread = |can_leave: &mut [bool], from: Block<'c>| {
        let mut pending = vec![from];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut can_leave[block.number()], true) {
                pending.extend(block.predecessors());
            }
        }
    };
    for &block in cfg.order.iter().filter(|block| block.successors().next().is_none()) {
        spread(&mut can_leave, block);
    }
    // The last block that cannot leave is a latch of a loop that leads nowhere else.
    let mut trapped = Vec::new();
    for &block in cfg.order.iter().rev() {
        if !can_leave[block.number()] {
            spread(&mut can_leave, block);
            trapped.push(block);
        }
    }
    if trapped.is_empty() {
        return false;
    }

    let editor = unit.editor();
    let (exit, result) = (function.append_block(), function.signature().result());
    editor.position_at_end(exit);
    editor.ret((result.kind() != TypeKind::Void).then(|| result.zero()));
    for block in trapped {
        let rest = block.terminator().expect("a block has one").split_block();
        block.terminator().expect("the split made one").erase();
        editor.position_at_end(block);
        editor.branch(editor.boolean(true), rest, exit);
    }
    true
}
