//! A function's blocks in reverse postorder, with their dominators.

use dxilc_core::dominators::{self, Dominators};
use dxilc_llvm_glue::{Block, Function, Opcode, Value};

pub(crate) struct Cfg<'c>(Dominators<Block<'c>>);

impl<'c> std::ops::Deref for Cfg<'c> {
    type Target = Dominators<Block<'c>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'c> Cfg<'c> {
    pub fn of(function: Function<'c>) -> Self {
        let count = number_limit(function);
        Self(Dominators::of(entry(function), count, Block::number, Block::successors))
    }

    /// The predecessors of `block` that are wanted, once each and in order.
    pub fn sources(&self, block: Block<'c>, wanted: impl Fn(Block<'c>) -> bool) -> Vec<Block<'c>> {
        let mut sources: Vec<_> = block.predecessors().filter(|&from| wanted(from)).collect();
        sources.sort_unstable_by_key(|&from| self.rank(from));
        sources.dedup();
        sources
    }
}

fn entry(function: Function<'_>) -> Block<'_> {
    function.blocks().next().expect("a definition has a block")
}

/// The blocks that can be reached, each after all that dominate it.
pub(crate) fn reverse_postorder(function: Function<'_>) -> Vec<Block<'_>> {
    let count = number_limit(function);
    dominators::reverse_postorder(entry(function), count, Block::number, Block::successors)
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
