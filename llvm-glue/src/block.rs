//! Basic blocks.

use crate::{Function, Type, Value, handle, llvm, shim};
use llvm_sys::core::*;
use std::fmt;

handle!(Block(llvm_sys::LLVMBasicBlock));

impl<'c> Block<'c> {
    pub fn function(self) -> Function<'c> {
        Function::new(llvm!(LLVMGetBasicBlockParent(self.raw())))
    }

    pub fn as_value(self) -> Value<'c> {
        Value::new(llvm!(LLVMBasicBlockAsValue(self.raw())))
    }

    /// A small number that no other block of the function has, for indexing tables.
    #[inline]
    pub fn number(self) -> usize {
        llvm!(shim::dxilc_block_number(self.raw())) as usize
    }

    #[inline]
    pub fn first(self) -> Option<Value<'c>> {
        Value::maybe(llvm!(LLVMGetFirstInstruction(self.raw())))
    }

    #[inline]
    pub fn terminator(self) -> Option<Value<'c>> {
        Value::maybe(llvm!(LLVMGetBasicBlockTerminator(self.raw())))
    }

    /// The instruction just yielded may be erased, but not the one after it.
    #[inline]
    pub fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        std::iter::successors(self.first(), |current| {
            Value::maybe(llvm!(LLVMGetNextInstruction(current.raw())))
        })
    }

    /// As [`Block::instructions`], from the last to the first.
    #[inline]
    pub fn instructions_backward(self) -> impl Iterator<Item = Value<'c>> {
        let last = Value::maybe(llvm!(LLVMGetLastInstruction(self.raw())));
        std::iter::successors(last, |current| {
            Value::maybe(llvm!(LLVMGetPreviousInstruction(current.raw())))
        })
    }

    pub fn successors(self) -> impl Iterator<Item = Self> {
        self.terminator().into_iter().flat_map(Value::successors)
    }

    /// One for each edge into the block.
    pub fn predecessors(self) -> impl Iterator<Item = Self> {
        self.as_value().users().filter(|user| user.is_instruction()).map(Value::block)
    }

    /// Puts an empty phi at the top of the block, with room for `edges` values.
    #[inline]
    pub fn prepend_phi(self, ty: Type<'c>, edges: usize) -> Value<'c> {
        Value::new(llvm!(shim::dxilc_prepend_phi(self.raw(), ty.raw(), edges as u32)))
    }

    pub fn move_to_end(self) {
        let last = llvm!(LLVMGetLastBasicBlock(self.function().raw()));
        if last != self.raw() {
            llvm!(LLVMMoveBasicBlockAfter(self.raw(), last));
        }
    }

    pub fn move_after(self, other: Self) {
        llvm!(LLVMMoveBasicBlockAfter(self.raw(), other.raw()));
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "block {}", self.number())
    }
}
