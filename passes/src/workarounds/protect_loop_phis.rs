//! `protect-loop-phis`: gives a back edge a block of its own where vkd3d would lose a phi's value.
//!
//! vkd3d assigns a loop's phis one after another, and before the branch that may repeat the loop. So
//! one phi sees the next value of another, and so does the code after the loop.
//!
//! ```text
//! loop:  %a = phi [ 0, %entry ], [ %b, %loop ]      loop:  %a = phi [ 0, %entry ], [ %copy, %again ]
//!        %b = phi [ 1, %entry ], [ %c, %loop ]             %b = phi [ 1, %entry ], [ %c, %again ]
//!        br i1 %more, label %loop, label %exit             br i1 %more, label %again, label %exit
//!                                                   again: %copy = phi [ %b, %loop ]
//! ```

use crate::analysis::cfg::{Cfg, phis};
use crate::analysis::loops::Loops;
use crate::edges::merge_edges;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BasicBlock, BlockExt, Census, Opcode, Value};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass = Pass {
    name: "protect-loop-phis",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let mut edges = Vec::new();
    for function in unit.module.definitions() {
        let cfg = Cfg::of(function);
        let loops = std::cell::LazyCell::new(|| Loops::of(&cfg));
        for &header in cfg.order.iter().filter(|&&block| phis(block).next().is_some()) {
            let is_inside = |block| loops.contains(cfg.rank(header), block);
            let latches = cfg.sources(header, |from| cfg.dominates(header, from));
            let harmful = latches.into_iter().filter(|&latch| {
                is_passed_on(header, latch) || is_read_after(header, latch, is_inside)
            });
            edges.extend(harmful.map(|latch| (latch, header)));
        }
    }
    for &(latch, header) in &edges {
        let again = merge_edges(&unit.editor(), &[latch], header).block();
        for copy in phis(again).collect::<Vec<_>>() {
            if !is_phi_of(header, copy.operand(0)) {
                copy.replace(copy.operand(0));
            }
        }
    }
    Ok(!edges.is_empty())
}

fn is_phi_of<'c>(header: BasicBlock<'c>, value: Value<'c>) -> bool {
    value.opcode() == Some(Opcode::Phi) && value.block() == header
}

/// Whether one phi of the header becomes the next value of another.
fn is_passed_on<'c>(header: BasicBlock<'c>, latch: BasicBlock<'c>) -> bool {
    let mut incoming = phis(header).flat_map(|phi| phi.incoming());
    incoming.any(|(value, from)| from == latch && is_phi_of(header, value))
}

/// Whether a phi of the header may be read by the latch's branch, or where that does not repeat the loop.
fn is_read_after<'c>(
    header: BasicBlock<'c>,
    latch: BasicBlock<'c>,
    is_inside: impl Fn(BasicBlock<'c>) -> bool,
) -> bool {
    let mut others = latch.successors().filter(|&to| to != header).peekable();
    let is_late = |user: Value<'c>| Some(user) == latch.terminator() || !is_inside(user.block());
    others.peek().is_some()
        && (others.any(&is_inside) || phis(header).flat_map(|phi| phi.users()).any(is_late))
}
