//! Making instructions. Constant operands are folded, so a result need not be an instruction.

use crate::{
    AtomicOp, Block, Context, FloatPredicate, Function, IntPredicate, Opcode, Type, UNNAMED, Value,
    llvm, shim,
};
use llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingSequentiallyConsistent as SEQ_CST;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMBuilderRef;
use std::marker::PhantomData;

pub struct Builder<'c>(LLVMBuilderRef, PhantomData<&'c Context>);

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        llvm!(LLVMDisposeBuilder(self.0));
    }
}

impl<'c> Builder<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self(llvm!(LLVMCreateBuilderInContext(context.raw())), PhantomData)
    }

    #[inline]
    pub fn position_at_end(&self, block: Block<'c>) {
        llvm!(LLVMPositionBuilderAtEnd(self.0, block.raw()));
    }

    #[inline]
    pub fn position_before(&self, instruction: Value<'c>) {
        llvm!(LLVMPositionBuilderBefore(self.0, instruction.instruction()));
    }

    /// The block that instructions go into.
    #[inline]
    pub fn block(&self) -> Block<'c> {
        Block::new(llvm!(LLVMGetInsertBlock(self.0)))
    }

    /// `opcode` is one of `Add` to `Xor`.
    #[inline]
    pub fn binary(&self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        debug_assert!(left.ty() == right.ty(), "{opcode:?} of {left:?} and {right:?}");
        Value::new(llvm!(shim::dxilc_build_binary(self.0, opcode.raw(), left.raw(), right.raw())))
    }

    pub fn negate_float(&self, value: Value<'c>) -> Value<'c> {
        Value::new(llvm!(LLVMBuildFNeg(self.0, value.raw(), UNNAMED)))
    }

    /// `opcode` is one of `Trunc` to `AddrSpaceCast`. A value that has the type already is returned as it is.
    #[inline]
    pub fn cast(&self, opcode: Opcode, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        Value::new(llvm!(LLVMBuildCast(self.0, opcode.raw(), value.raw(), to.raw(), UNNAMED)))
    }

    /// Truncates or extends an integer to the type `to`.
    pub fn resize_int(&self, value: Value<'c>, to: Type<'c>, signed: bool) -> Value<'c> {
        Value::new(llvm!(LLVMBuildIntCast2(self.0, value.raw(), to.raw(), signed.into(), UNNAMED)))
    }

    #[inline]
    pub fn compare_ints(
        &self,
        predicate: IntPredicate,
        left: Value<'c>,
        right: Value<'c>,
    ) -> Value<'c> {
        debug_assert!(left.ty() == right.ty(), "comparing {left:?} and {right:?}");
        Value::new(llvm!(LLVMBuildICmp(self.0, predicate.raw(), left.raw(), right.raw(), UNNAMED)))
    }

    #[inline]
    pub fn compare_floats(
        &self,
        predicate: FloatPredicate,
        left: Value<'c>,
        right: Value<'c>,
    ) -> Value<'c> {
        debug_assert!(left.ty() == right.ty(), "comparing {left:?} and {right:?}");
        Value::new(llvm!(LLVMBuildFCmp(self.0, predicate.raw(), left.raw(), right.raw(), UNNAMED)))
    }

    #[inline]
    pub fn select(&self, condition: Value<'c>, yes: Value<'c>, no: Value<'c>) -> Value<'c> {
        debug_assert!(yes.ty() == no.ty(), "selecting {yes:?} or {no:?}");
        Value::new(llvm!(LLVMBuildSelect(self.0, condition.raw(), yes.raw(), no.raw(), UNNAMED)))
    }

    #[inline]
    pub fn call(&self, function: Function<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        debug_assert!(
            function
                .signature()
                .parameters()
                .iter()
                .copied()
                .eq(arguments.iter().map(|argument| argument.ty())),
            "{function:?} called with {arguments:?}"
        );
        let (first, count) = (arguments.as_ptr().cast(), arguments.len());
        Value::new(llvm!(shim::dxilc_build_call(self.0, function.raw(), first, count)))
    }

    #[inline]
    pub fn extract(&self, aggregate: Value<'c>, index: u32) -> Value<'c> {
        Value::new(llvm!(shim::dxilc_build_extract(self.0, aggregate.raw(), index)))
    }

    pub fn insert(&self, aggregate: Value<'c>, element: Value<'c>, index: u32) -> Value<'c> {
        Value::new(llvm!(LLVMBuildInsertValue(
            self.0,
            aggregate.raw(),
            element.raw(),
            index,
            UNNAMED
        )))
    }

    pub fn freeze(&self, value: Value<'c>) -> Value<'c> {
        Value::new(llvm!(LLVMBuildFreeze(self.0, value.raw(), UNNAMED)))
    }

    pub fn alloca(&self, ty: Type<'c>) -> Value<'c> {
        Value::new(llvm!(LLVMBuildAlloca(self.0, ty.raw(), UNNAMED)))
    }

    /// Never `inbounds`: an index out of range must not license LLVM to delete code.
    pub fn gep(&self, source: Type<'c>, pointer: Value<'c>, indices: &[Value<'c>]) -> Value<'c> {
        let (first, count) = (indices.as_ptr() as _, indices.len() as u32);
        Value::new(llvm!(LLVMBuildGEP2(self.0, source.raw(), pointer.raw(), first, count, UNNAMED)))
    }

    pub fn load(&self, ty: Type<'c>, pointer: Value<'c>) -> Value<'c> {
        Value::new(llvm!(LLVMBuildLoad2(self.0, ty.raw(), pointer.raw(), UNNAMED)))
    }

    pub fn store(&self, value: Value<'c>, pointer: Value<'c>) -> Value<'c> {
        Value::new(llvm!(LLVMBuildStore(self.0, value.raw(), pointer.raw())))
    }

    pub fn atomic(&self, op: AtomicOp, pointer: Value<'c>, value: Value<'c>) -> Value<'c> {
        Value::new(llvm!(LLVMBuildAtomicRMW(
            self.0,
            op.raw(),
            pointer.raw(),
            value.raw(),
            SEQ_CST,
            0
        )))
    }

    /// Gives a struct: the old value, and whether it equalled `expected`.
    pub fn compare_exchange(
        &self,
        pointer: Value<'c>,
        expected: Value<'c>,
        new: Value<'c>,
    ) -> Value<'c> {
        Value::new(llvm!(LLVMBuildAtomicCmpXchg(
            self.0,
            pointer.raw(),
            expected.raw(),
            new.raw(),
            SEQ_CST,
            SEQ_CST,
            0
        )))
    }

    /// An instruction like the given one, with the same operands.
    pub fn copy(&self, instruction: Value<'c>) -> Value<'c> {
        let copy = llvm!(LLVMInstructionClone(instruction.instruction()));
        llvm!(LLVMInsertIntoBuilder(self.0, copy));
        Value::new(copy)
    }

    pub fn jump(&self, target: Block<'c>) -> Value<'c> {
        Value::new(llvm!(LLVMBuildBr(self.0, target.raw())))
    }

    pub fn branch(&self, condition: Value<'c>, yes: Block<'c>, no: Block<'c>) -> Value<'c> {
        Value::new(llvm!(LLVMBuildCondBr(self.0, condition.raw(), yes.raw(), no.raw())))
    }

    /// Cases are added with [`Value::add_case`].
    pub fn switch(&self, selector: Value<'c>, default: Block<'c>, cases: usize) -> Value<'c> {
        Value::new(llvm!(LLVMBuildSwitch(self.0, selector.raw(), default.raw(), cases as u32)))
    }

    pub fn ret(&self, value: Option<Value<'c>>) -> Value<'c> {
        Value::new(match value {
            Some(value) => llvm!(LLVMBuildRet(self.0, value.raw())),
            None => llvm!(LLVMBuildRetVoid(self.0)),
        })
    }

    pub fn unreachable(&self) -> Value<'c> {
        Value::new(llvm!(LLVMBuildUnreachable(self.0)))
    }
}
