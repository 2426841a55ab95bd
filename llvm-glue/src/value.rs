//! What all values have, and what constants and globals add.

use crate::{Function, Module, Type, borrow_text, handle, llvm, shim, take_message};
use llvm_sys::core::*;
use llvm_sys::{LLVMLinkage, LLVMValueKind as Raw};
use std::fmt;

handle!(
    /// A constant, global, argument or instruction. Equal constants are the same handle.
    Value(llvm_sys::LLVMValue)
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Instruction,
    Argument,
    Block,
    Function,
    Global,
    Int,
    Float,
    Undef,
    Poison,
    /// A null pointer or `zeroinitializer`.
    Zero,
    /// A constant array, vector or struct: see [`Value::constant_element`].
    Aggregate,
    Expression,
    Other,
}

impl<'c> Value<'c> {
    #[inline]
    pub fn kind(self) -> ValueKind {
        match llvm!(LLVMGetValueKind(self.raw())) {
            Raw::LLVMInstructionValueKind => ValueKind::Instruction,
            Raw::LLVMArgumentValueKind => ValueKind::Argument,
            Raw::LLVMBasicBlockValueKind => ValueKind::Block,
            Raw::LLVMFunctionValueKind => ValueKind::Function,
            Raw::LLVMGlobalVariableValueKind => ValueKind::Global,
            Raw::LLVMConstantIntValueKind => ValueKind::Int,
            Raw::LLVMConstantFPValueKind => ValueKind::Float,
            Raw::LLVMUndefValueValueKind => ValueKind::Undef,
            Raw::LLVMPoisonValueKind => ValueKind::Poison,
            Raw::LLVMConstantAggregateZeroValueKind | Raw::LLVMConstantPointerNullValueKind => {
                ValueKind::Zero
            }
            Raw::LLVMConstantArrayValueKind
            | Raw::LLVMConstantStructValueKind
            | Raw::LLVMConstantVectorValueKind
            | Raw::LLVMConstantDataArrayValueKind
            | Raw::LLVMConstantDataVectorValueKind => ValueKind::Aggregate,
            Raw::LLVMConstantExprValueKind => ValueKind::Expression,
            _ => ValueKind::Other,
        }
    }

    #[inline]
    pub fn ty(self) -> Type<'c> {
        Type::new(llvm!(LLVMTypeOf(self.raw())))
    }

    /// Valid until the value is renamed or erased.
    #[inline]
    pub fn name(self) -> &'c str {
        let mut length = 0;
        let start = llvm!(LLVMGetValueName2(self.raw(), &mut length));
        borrow_text(start, length)
    }

    pub fn set_name(self, name: &str) {
        llvm!(LLVMSetValueName2(self.raw(), name.as_ptr().cast(), name.len()));
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        llvm!(LLVMIsConstant(self.raw())) != 0
    }

    /// Whether this is `undef` or `poison`.
    #[inline]
    pub fn is_undefined(self) -> bool {
        llvm!(LLVMIsUndef(self.raw())) != 0
    }

    /// An integer constant, zero-extended.
    #[inline]
    pub fn as_int(self) -> Option<u64> {
        let mut bits = 0;
        llvm!(shim::dxilc_get_int(self.raw(), &mut bits)).then_some(bits)
    }

    /// An integer constant, sign-extended.
    pub fn as_signed(self) -> Option<i64> {
        let value = self.as_int()?;
        let spare = 64u32.saturating_sub(self.ty().bits());
        Some((value << spare) as i64 >> spare)
    }

    /// The bit pattern of a float constant.
    #[inline]
    pub fn as_float_bits(self) -> Option<u64> {
        let mut bits = 0;
        llvm!(shim::dxilc_get_float_bits(self.raw(), &mut bits)).then_some(bits)
    }

    #[inline]
    pub fn as_float(self) -> Option<f64> {
        let bits = self.as_float_bits()?;
        Some(match self.ty().bits() {
            32 => f32::from_bits(bits as u32).into(),
            _ => llvm!(LLVMConstRealGetDouble(self.raw(), &mut 0)),
        })
    }

    pub fn as_function(self) -> Option<Function<'c>> {
        Function::maybe(llvm!(LLVMIsAFunction(self.raw())))
    }

    /// An element of any constant array, vector or struct, zero and undefined ones included.
    pub fn constant_element(self, index: u32) -> Option<Self> {
        self.is_constant()
            .then(|| Self::maybe(llvm!(LLVMGetAggregateElement(self.raw(), index))))?
    }

    /// The instructions and constants that use this value, once for each use. Constant data has none.
    pub fn users(self) -> impl Iterator<Item = Self> {
        let mut next = llvm!(LLVMGetFirstUse(self.raw()));
        std::iter::from_fn(move || {
            let current = (!next.is_null()).then_some(next)?;
            next = llvm!(LLVMGetNextUse(current));
            Some(Self::new(llvm!(LLVMGetUser(current))))
        })
    }

    #[inline]
    pub fn is_used(self) -> bool {
        !llvm!(LLVMGetFirstUse(self.raw())).is_null()
    }

    pub fn has_one_use(self) -> bool {
        self.users().take(2).count() == 1
    }

    #[inline]
    pub fn replace_uses(self, with: Self) {
        assert!(self.ty() == with.ty() && self != with, "{with:?} cannot replace {self:?}");
        llvm!(LLVMReplaceAllUsesWith(self.raw(), with.raw()));
    }

    /// An upper bound of this integer, read as unsigned.
    pub fn unsigned_max(self, module: &Module<'c>) -> u64 {
        assert!(self.ty().is_int());
        llvm!(shim::dxilc_unsigned_max(self.raw(), module.raw()))
    }

    /// The bits of this integer that are zero on every path.
    pub fn known_zero_bits(self, module: &Module<'c>) -> u64 {
        assert!(self.ty().is_int());
        llvm!(shim::dxilc_known_zero_bits(self.raw(), module.raw()))
    }

    fn global(self) -> llvm_sys::prelude::LLVMValueRef {
        assert_eq!(self.kind(), ValueKind::Global);
        self.raw()
    }

    /// The type of what a global holds.
    pub fn global_type(self) -> Type<'c> {
        Type::new(llvm!(LLVMGlobalGetValueType(self.global())))
    }

    pub fn initializer(self) -> Option<Self> {
        Self::maybe(llvm!(LLVMGetInitializer(self.global())))
    }

    pub fn set_initializer(self, value: Self) {
        llvm!(LLVMSetInitializer(self.global(), value.raw()));
    }

    pub fn is_read_only_global(self) -> bool {
        llvm!(LLVMIsGlobalConstant(self.global())) != 0
    }

    pub fn set_read_only_global(self) {
        llvm!(LLVMSetGlobalConstant(self.global(), 1));
    }

    /// Whether a global or function is private to the module.
    pub fn is_internal(self) -> bool {
        assert!(matches!(self.kind(), ValueKind::Global | ValueKind::Function));
        matches!(
            llvm!(LLVMGetLinkage(self.raw())),
            LLVMLinkage::LLVMInternalLinkage | LLVMLinkage::LLVMPrivateLinkage
        )
    }

    pub fn set_internal(self, internal: bool) {
        assert!(matches!(self.kind(), ValueKind::Global | ValueKind::Function));
        let linkage = if internal {
            LLVMLinkage::LLVMInternalLinkage
        } else {
            LLVMLinkage::LLVMExternalLinkage
        };
        llvm!(LLVMSetLinkage(self.raw(), linkage));
    }

    /// Drops the constant expressions over a global that nothing uses.
    pub fn drop_dead_constant_users(self) {
        llvm!(shim::dxilc_drop_dead_constant_users(self.global()));
    }

    /// Erases a global that no instruction uses.
    pub fn erase_global(self) {
        llvm!(LLVMDeleteGlobal(self.global()));
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(take_message(llvm!(LLVMPrintValueToString(self.raw()))).trim())
    }
}
