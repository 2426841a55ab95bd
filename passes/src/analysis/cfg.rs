//! A function's blocks in reverse postorder, with their dominators.

use dxilc_llvm_glue::{Block, Function, Opcode, Value};

const UNREACHED: usize = usize::MAX;

pub(crate) struct Cfg<'c> {
    /// The blocks that can be reached. Each comes after all that dominate it.
    pub order: Vec<Block<'c>>,
    /// Where each block stands in `order`, by its number.
    ranks: Vec<usize>,
    /// By rank: the rank of a block's nearest dominator.
    parents: Vec<usize>,
    /// By rank: where a block's subtree of the dominator tree starts and ends in a walk of that tree.
    subtrees: Vec<(usize, usize)>,
}

/// The blocks that can be reached, each after all that dominate it.
pub(crate) fn reverse_postorder(function: Function<'_>) -> Vec<Block<'_>> {
    let mut seen = vec![false; number_limit(function)];
    let mut order = Vec::new();
    let mut stack: Vec<_> = function.blocks().take(1).map(|entry| (entry, false)).collect();
    while let Some((block, is_finished)) = stack.pop() {
        if is_finished {
            order.push(block);
        } else if !std::mem::replace(&mut seen[block.number()], true) {
            stack.push((block, true));
            stack.extend(block.successors().filter(|it| !seen[it.number()]).map(|it| (it, false)));
        }
    }
    order.reverse();
    order
}

/// The instructions of a function, each after those that it uses, but for the operands of phis.
pub(crate) fn in_dominance_order(function: Function<'_>) -> Vec<Value<'_>> {
    reverse_postorder(function).into_iter().flat_map(Block::instructions).collect()
}

pub(crate) fn phis(block: Block<'_>) -> impl Iterator<Item = Value<'_>> {
    block.instructions().take_while(|it| it.opcode() == Some(Opcode::Phi))
}

/// The length of a table that blocks index by their numbers.
pub(crate) fn number_limit(function: Function<'_>) -> usize {
    function.blocks().map(|block| block.number() + 1).max().unwrap_or(0)
}

impl<'c> Cfg<'c> {
    pub fn of(function: Function<'c>) -> Self {
        let order = reverse_postorder(function);
        let mut ranks = vec![UNREACHED; number_limit(function)];
        for (rank, block) in order.iter().enumerate() {
            ranks[block.number()] = rank;
        }

        // Cooper, Harvey and Kennedy's iteration. A reducible graph settles in its first round.
        let mut parents = vec![UNREACHED; order.len()];
        parents[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (rank, block) in order.iter().enumerate().skip(1) {
                let sources = block.predecessors().map(|it| ranks[it.number()]);
                let known = sources.filter(|&it| it != UNREACHED && parents[it] != UNREACHED);
                let parent = known.reduce(|mut a, mut b| {
                    while a != b {
                        if a > b { a = parents[a] } else { b = parents[b] }
                    }
                    a
                });
                let parent = parent.expect("the block that led here comes earlier");
                changed |= std::mem::replace(&mut parents[rank], parent) != parent;
            }
        }

        let mut sizes = vec![1; order.len()];
        for rank in (1..order.len()).rev() {
            sizes[parents[rank]] += sizes[rank];
        }
        let mut subtrees = vec![(0, sizes[0]); order.len()];
        let mut next_child = vec![1; order.len()];
        for rank in 1..order.len() {
            let start = next_child[parents[rank]];
            next_child[parents[rank]] += sizes[rank];
            (subtrees[rank], next_child[rank]) = ((start, start + sizes[rank]), start + 1);
        }
        Self { order, ranks, parents, subtrees }
    }

    pub fn reaches(&self, block: Block<'c>) -> bool {
        self.rank(block) != UNREACHED
    }

    /// Where a block stands in `order`.
    pub fn rank(&self, block: Block<'c>) -> usize {
        self.ranks[block.number()]
    }

    /// The nearest other block that dominates one that can be reached; for the entry, the entry.
    pub fn dominator(&self, block: Block<'c>) -> Block<'c> {
        self.order[self.parents[self.rank(block)]]
    }

    /// The blocks, each followed at once by all that it dominates.
    pub fn down_the_dominator_tree(&self) -> Vec<Block<'c>> {
        let mut blocks = self.order.clone();
        for (&block, &(position, _)) in self.order.iter().zip(&self.subtrees) {
            blocks[position] = block;
        }
        blocks
    }

    /// The predecessors of `block` that are wanted, once each and in order.
    pub fn sources(&self, block: Block<'c>, wanted: impl Fn(Block<'c>) -> bool) -> Vec<Block<'c>> {
        let mut sources: Vec<_> = block.predecessors().filter(|&from| wanted(from)).collect();
        sources.sort_unstable_by_key(|&from| self.rank(from));
        sources.dedup();
        sources
    }

    pub fn dominates(&self, a: Block<'c>, b: Block<'c>) -> bool {
        match (self.subtrees.get(self.rank(a)), self.subtrees.get(self.rank(b))) {
            (Some(&(start, end)), Some((position, _))) => (start..end).contains(position),
            _ => false,
        }
    }
}
