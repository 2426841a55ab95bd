//! What inkwell's basic blocks lack.

use crate::{BasicBlock, FunctionValue, Type, Value, shim};
use std::iter::successors;

pub trait BlockExt<'c>: Into<BasicBlock<'c>> {
    fn function(self) -> FunctionValue<'c> {
        self.into().get_parent().expect("no block is left outside a function")
    }

    /// A small number that no other block of the function has, for indexing tables.
    #[inline]
    fn number(self) -> usize {
        shim::dxilc_block_number(self.into()) as usize
    }

    #[inline]
    fn first(self) -> Option<Value<'c>> {
        self.into().get_first_instruction().map(Value::of)
    }

    #[inline]
    fn terminator(self) -> Option<Value<'c>> {
        self.into().get_terminator().map(Value::of)
    }

    /// The instruction just yielded may be erased, but not the one after it.
    #[inline]
    fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        self.into().get_instructions().map(Value::of)
    }

    /// As [`BlockExt::instructions`], from the last to the first.
    #[inline]
    fn instructions_backward(self) -> impl Iterator<Item = Value<'c>> {
        successors(self.into().get_last_instruction(), |it| it.get_previous_instruction())
            .map(Value::of)
    }

    /// The terminator must outlive the iterator.
    fn successors(self) -> impl Iterator<Item = BasicBlock<'c>> {
        self.terminator().into_iter().flat_map(Value::successors)
    }

    /// One for each edge into the block. Edges may change only as [`Value::users`] allows.
    fn predecessors(self) -> impl Iterator<Item = BasicBlock<'c>> {
        // SAFETY: a block is a value of the same context.
        let label =
            unsafe { Value::new(llvm_sys::core::LLVMBasicBlockAsValue(self.into().as_mut_ptr())) };
        label.users().filter(|user| user.is_instruction()).map(Value::block)
    }

    /// Puts an empty phi at the top of the block, with room for `edges` values.
    #[inline]
    fn prepend_phi(self, ty: Type<'c>, edges: usize) -> Value<'c> {
        shim::dxilc_prepend_phi(self.into(), ty, edges as u32)
    }

    /// Changes only the order in which the function lists its blocks.
    fn place_after(self, other: BasicBlock<'c>) {
        self.into().move_after(other).expect("no block is left outside a function");
    }
}

impl<'c> BlockExt<'c> for BasicBlock<'c> {}
