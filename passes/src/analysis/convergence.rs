//! Where lanes must have met again for wave operations, derivatives and barriers to run with the right ones.
//!
//! A block matters if it has a convergent call, heads a loop that holds one, or decides which of the blocks
//! that matter comes next. Branches that meet again before the next of these do not, and may take any shape.

use crate::analysis::cfg::Cfg;
use crate::analysis::loops::{Loop, Loops};
use dxilc_llvm_glue::{Attributes, BasicBlock, BlockExt, FunctionExt, FunctionValue, Module};
use rustc_hash::FxHashMap;

/// Stands for the end of the function among ranks.
const END: usize = usize::MAX;

/// The blocks with convergent calls, by function. Entry blocks are left out, since nothing comes before them.
pub(crate) fn convergent_blocks<'c>(
    module: &Module<'c>,
) -> FxHashMap<FunctionValue<'c>, Vec<BasicBlock<'c>>> {
    let callees =
        module.functions().filter(|it| it.known_attributes().contains(Attributes::CONVERGENT));
    let calls = callees.flat_map(|it| it.as_value().users()).filter(|it| it.is_instruction());
    let mut blocks = FxHashMap::<_, Vec<_>>::default();
    for block in calls.map(|call| call.block()).filter(|it| it.predecessors().next().is_some()) {
        blocks.entry(block.function()).or_default().push(block);
    }
    blocks
}

pub(crate) struct Convergence<'a, 'c> {
    cfg: &'a Cfg<'c>,
    loops: Loops<'a, 'c>,
    /// By rank: the first block that matters on each way from a block, itself included.
    next: Vec<Option<usize>>,
}

impl<'a, 'c> Convergence<'a, 'c> {
    pub fn of(cfg: &'a Cfg<'c>, convergent: &[BasicBlock<'c>]) -> Self {
        let loops = Loops::of(cfg);
        let mut next = vec![None; cfg.order.len()];
        for &block in convergent.iter().filter(|&&block| cfg.reaches(block)) {
            for rank in std::iter::once(cfg.rank(block)).chain(loops.outward(block)) {
                next[rank] = Some(rank);
            }
        }
        // The way back in any other loop adds nothing: its header sees all of its exits.
        for (rank, block) in cfg.order.iter().enumerate().rev() {
            let ahead = block.successors().filter_map(|to| next[cfg.rank(to)]);
            let ahead = ahead.reduce(|one, other| if one == other { one } else { rank });
            let end = block.successors().next().is_none().then_some(END);
            next[rank] = next[rank].or(ahead).or(end);
        }
        Self { cfg, loops, next }
    }

    fn matters(&self, block: BasicBlock<'c>) -> bool {
        self.cfg.reaches(block) && self.next[self.cfg.rank(block)] == Some(self.cfg.rank(block))
    }

    /// The blocks that no path may bypass or copy.
    pub fn meeting_places(&self) -> impl Iterator<Item = BasicBlock<'c>> {
        let is_join = |block: BasicBlock<'c>| block.predecessors().nth(1).is_some();
        // Copies of a loop with several exits would cross on their way to where the lanes meet.
        let mut exit_counts = vec![0; self.next.len()];
        self.exits().filter(|exit| exit.1 != END).for_each(|exit| exit_counts[exit.0] += 1);
        self.cfg.order.iter().copied().filter(move |&block| {
            let is_held =
                |from| self.matters(from) && self.loops.around(from) == self.loops.around(block);
            // An empty latch would go, and leave its loop with several ways back.
            let repeats = |to| self.matters(to) && self.cfg.dominates(to, block);
            match is_join(block) {
                true if exit_counts[self.cfg.rank(block)] > 1 => true,
                true => self.matters(block) || block.successors().any(repeats),
                false => self.matters(block) && !block.predecessors().all(is_held),
            }
        })
    }

    /// Whether the exits of some loop reach different blocks that matter. A driver would have to guess
    /// at which of them the lanes wait for each other.
    pub fn has_loop_with_several_ends(&self) -> bool {
        let mut ends = vec![None; self.next.len()];
        self.exits().any(|(left, end)| *ends[left].get_or_insert(end) != end)
    }

    /// For each way out of each loop: the loop, and the first block after it that matters.
    fn exits(&self) -> impl Iterator<Item = (Loop, usize)> {
        let edges =
            self.cfg.order.iter().flat_map(|&from| from.successors().map(move |to| (from, to)));
        edges.flat_map(move |(from, to)| {
            let left = self.loops.outward(from).take_while(move |&it| !self.loops.contains(it, to));
            left.filter_map(move |left| Some((left, self.next[self.cfg.rank(to)]?)))
        })
    }
}
