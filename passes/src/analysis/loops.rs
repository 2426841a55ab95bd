//! The loops of a reducible function, and how they nest.

use crate::analysis::cfg::Cfg;
use dxilc_llvm_glue::{BasicBlock, BlockExt};

/// A loop, by the rank of its header.
pub(crate) type Loop = usize;

pub(crate) struct Loops<'a, 'c> {
    cfg: &'a Cfg<'c>,
    /// By rank: the innermost loop that holds a block.
    innermost: Vec<Option<Loop>>,
    /// By loop: the loop around it.
    parents: Vec<Option<Loop>>,
}

impl<'a, 'c> Loops<'a, 'c> {
    pub fn of(cfg: &'a Cfg<'c>) -> Self {
        let none = vec![None; cfg.order.len()];
        let mut loops = Self { cfg, innermost: none.clone(), parents: none };
        // Inner loops come first, so the walk back from a latch steps over each as a whole.
        for (this, &header) in cfg.order.iter().enumerate().rev() {
            let inside = |block: &BasicBlock<'c>| cfg.dominates(header, *block);
            let mut pending: Vec<_> = header.predecessors().filter(inside).collect();
            while let Some(block) = pending.pop() {
                let mut rank = cfg.rank(block);
                match loops.outward(block).last() {
                    Some(outermost) if outermost == this => continue,
                    Some(inner) => (loops.parents[inner], rank) = (Some(this), inner),
                    None => loops.innermost[rank] = Some(this),
                }
                pending.extend(cfg.order[rank].predecessors().filter(inside));
            }
        }
        loops
    }

    /// The innermost loop that holds a block.
    pub fn around(&self, block: BasicBlock<'c>) -> Option<Loop> {
        self.innermost.get(self.cfg.rank(block)).copied().flatten()
    }

    pub fn contains(&self, outer: Loop, block: BasicBlock<'c>) -> bool {
        self.outward(block).any(|it| it == outer)
    }

    /// The loops that hold a block, innermost first.
    pub fn outward(&self, block: BasicBlock<'c>) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.around(block), |&inner| self.parents[inner])
    }
}
