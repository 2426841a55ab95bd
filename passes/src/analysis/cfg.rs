//! A function's blocks in reverse postorder, with their dominators.

use dxilc_core::dominators::{self, Dominators};
use dxilc_llvm_glue::{BasicBlock, BlockExt, FunctionExt, FunctionValue, Opcode, Value};

pub(crate) struct Cfg<'c>(Dominators<BasicBlock<'c>>);

impl<'c> std::ops::Deref for Cfg<'c> {
    type Target = Dominators<BasicBlock<'c>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'c> Cfg<'c> {
    pub fn of(function: FunctionValue<'c>) -> Self {
        let count = number_limit(function);
        Self(Dominators::of(entry(function), count, BasicBlock::number, BasicBlock::successors))
    }

    /// The predecessors of `block` that are wanted, once each and in order.
    pub fn sources(
        &self,
        block: BasicBlock<'c>,
        wanted: impl Fn(BasicBlock<'c>) -> bool,
    ) -> Vec<BasicBlock<'c>> {
        let mut sources: Vec<_> = block.predecessors().filter(|&from| wanted(from)).collect();
        sources.sort_unstable_by_key(|&from| self.rank(from));
        sources.dedup();
        sources
    }
}

fn entry(function: FunctionValue<'_>) -> BasicBlock<'_> {
    function.blocks().next().expect("a definition has a block")
}

/// The blocks that can be reached, each after all that dominate it.
pub(crate) fn reverse_postorder(function: FunctionValue<'_>) -> Vec<BasicBlock<'_>> {
    let count = number_limit(function);
    dominators::reverse_postorder(
        entry(function),
        count,
        BasicBlock::number,
        BasicBlock::successors,
    )
}

/// The instructions of a function, each after those that it uses, but for the operands of phis.
pub(crate) fn in_dominance_order(function: FunctionValue<'_>) -> Vec<Value<'_>> {
    reverse_postorder(function).into_iter().flat_map(BasicBlock::instructions).collect()
}

pub(crate) fn phis(block: BasicBlock<'_>) -> impl Iterator<Item = Value<'_>> {
    block.instructions().take_while(|it| it.opcode() == Some(Opcode::Phi))
}

/// The length of a table that blocks index by their numbers.
pub(crate) fn number_limit(function: FunctionValue<'_>) -> usize {
    function.blocks().map(|block| block.number() + 1).max().unwrap_or(0)
}
