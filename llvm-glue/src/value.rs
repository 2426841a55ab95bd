//! What all values have, and what constants and globals add.

use crate::{FunctionValue, Linkage, Module, Type, shim, text};
use inkwell::values::{AnyValue, AsValueRef, BasicMetadataValueEnum, BasicValue, GlobalValue};
use llvm_sys::{LLVMValue, LLVMValueKind as Raw, core::*, prelude::LLVMValueRef};
use std::{fmt, marker::PhantomData, ptr::NonNull};

/// Any of inkwell's values, in one word. Equal constants are the same handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'c>(NonNull<LLVMValue>, PhantomData<&'c ()>);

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

// SAFETY: the pointer is that of an `llvm::Value`, as `Value::of` and `Value::new` demand.
unsafe impl AsValueRef for Value<'_> {
    #[inline]
    fn as_value_ref(&self) -> LLVMValueRef {
        self.raw()
    }
}

// SAFETY: this trait's methods hold for any `llvm::Value`.
unsafe impl<'c> AnyValue<'c> for Value<'c> {}

// SAFETY: inkwell asks LLVM for the type before it makes a typed value, and panics if there is none.
unsafe impl<'c> BasicValue<'c> for Value<'c> {}

impl<'c> From<Value<'c>> for BasicMetadataValueEnum<'c> {
    fn from(value: Value<'c>) -> Self {
        value.as_basic_value_enum().into()
    }
}

impl<'c> Value<'c> {
    #[inline]
    pub fn of(typed: impl AnyValue<'c>) -> Self {
        // SAFETY: inkwell's values are never null, and `typed` has the lifetime of its context.
        Self(unsafe { NonNull::new_unchecked(typed.as_value_ref()) }, PhantomData)
    }

    /// # Safety
    /// `raw` is null, which panics, or a value of a context that lives for `'c`.
    #[inline]
    pub(crate) unsafe fn new(raw: LLVMValueRef) -> Self {
        Self(NonNull::new(raw).expect("LLVM gives a value"), PhantomData)
    }

    #[inline]
    pub(crate) fn raw(self) -> LLVMValueRef {
        self.0.as_ptr()
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        // SAFETY: every value has a kind, and llvm-sys lists all those of this LLVM.
        match unsafe { LLVMGetValueKind(self.raw()) } {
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
        // SAFETY: every value has a type, which its context owns.
        unsafe { Type::new(LLVMTypeOf(self.raw())) }
    }

    /// The text is the value's own: it dangles once that is renamed or freed.
    #[inline]
    pub fn name(self) -> &'c str {
        let mut length = 0;
        // SAFETY: LLVM reports the length of what it points to, which for no name is an empty literal.
        text(unsafe {
            let start = LLVMGetValueName2(self.raw(), &mut length);
            std::slice::from_raw_parts(start.cast(), length)
        })
    }

    /// **Frees** the old name.
    pub fn set_name(self, name: &str) {
        BasicValue::set_name(&self, name);
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.is_const()
    }

    /// Whether this is `undef` or `poison`.
    #[inline]
    pub fn is_undefined(self) -> bool {
        matches!(self.kind(), ValueKind::Undef | ValueKind::Poison)
    }

    /// An integer constant, zero-extended. Hot: 0.4%.
    #[inline]
    pub fn as_int(self) -> Option<u64> {
        let mut bits = 0;
        shim::dxilc_get_int(self, &mut bits).then_some(bits)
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
        shim::dxilc_get_float_bits(self, &mut bits).then_some(bits)
    }

    #[inline]
    pub fn as_float(self) -> Option<f64> {
        let bits = self.as_float_bits()?;
        match self.ty().bits() {
            32 => Some(f32::from_bits(bits as u32).into()),
            _ => Some(self.as_basic_value_enum().into_float_value().get_constant()?.0),
        }
    }

    /// The lanes are constant numbers of one type, and there is at least one.
    pub fn constant_vector(lanes: &[Self]) -> Self {
        assert!(!lanes.is_empty() && lanes.iter().all(|it| it.is_constant()));
        Self::of(inkwell::types::VectorType::const_vector(lanes))
    }

    /// An element of any constant array, vector or struct, zero and undefined ones included.
    pub fn constant_element(self, index: u32) -> Option<Self> {
        // SAFETY: it is a constant, and LLVM answers an index past its end with null.
        let raw = self.is_const().then(|| unsafe { LLVMGetAggregateElement(self.raw(), index) })?;
        Some(Self(NonNull::new(raw)?, PhantomData))
    }

    /// The instructions and constants that use this value, once for each use. Constant data has none.
    /// The user just yielded may be erased, unless it uses the value again; no other may.
    pub fn users(self) -> impl Iterator<Item = Self> {
        let uses = std::iter::successors(self.get_first_use(), |it| it.get_next_use());
        // SAFETY: a use lies inside its user, so that is alive while the use is in the list.
        uses.map(|it| unsafe { Self::new(LLVMGetUser(it.as_mut_ptr())) })
    }

    #[inline]
    pub fn is_used(self) -> bool {
        self.get_first_use().is_some()
    }

    pub fn has_one_use(self) -> bool {
        self.get_first_use().is_some_and(|first| first.get_next_use().is_none())
    }

    /// **Frees** the constant expressions over a global that this makes anew.
    #[inline]
    pub fn replace_uses(self, with: Self) {
        assert!(self.ty() == with.ty() && self != with, "{with:?} cannot replace {self:?}");
        // SAFETY: LLVM needs another value of the same type, as just asserted.
        unsafe { LLVMReplaceAllUsesWith(self.raw(), with.raw()) }
    }

    /// An upper bound of this integer, read as unsigned.
    pub fn unsigned_max(self, module: &Module<'c>) -> u64 {
        assert!(self.ty().is_int());
        // SAFETY: only integers have ranges, and this is one.
        unsafe { shim::dxilc_unsigned_max(self, module.raw()) }
    }

    /// The bits of this integer that are zero on every path.
    pub fn known_zero_bits(self, module: &Module<'c>) -> u64 {
        assert!(self.ty().is_int());
        // SAFETY: only integers and pointers have known bits, and this is an integer.
        unsafe { shim::dxilc_known_zero_bits(self, module.raw()) }
    }

    /// Panics unless this is a global or a function.
    pub fn as_global(self) -> GlobalValue<'c> {
        assert!(matches!(self.kind(), ValueKind::Global | ValueKind::Function));
        // SAFETY: both kinds are `llvm::GlobalValue`s.
        unsafe { GlobalValue::new(self.raw()) }
    }

    /// The type of what a global holds.
    pub fn global_type(self) -> Type<'c> {
        // SAFETY: `as_global` has checked the kind.
        unsafe { Type::new(LLVMGlobalGetValueType(self.as_global().as_value_ref())) }
    }

    /// `None` for all but a global that has one.
    pub fn initializer(self) -> Option<Self> {
        (self.kind() == ValueKind::Global)
            .then(|| self.as_global().get_initializer())?
            .map(Self::of)
    }

    /// The function that a parameter belongs to.
    pub fn owner_of_parameter(self) -> Option<FunctionValue<'c>> {
        // SAFETY: the value is a parameter, which always has a function.
        let owner = || unsafe { FunctionValue::new(LLVMGetParamParent(self.raw())) };
        (self.kind() == ValueKind::Argument).then(owner)?
    }

    /// Whether a global or function is private to the module.
    pub fn is_internal(self) -> bool {
        matches!(self.as_global().get_linkage(), Linkage::Internal | Linkage::Private)
    }

    /// **Frees** the constant expressions over a global that nothing uses, and the global itself if it
    /// is then unused. Returns whether it was.
    pub fn erase_global_if_unused(self) -> bool {
        assert_eq!(self.kind(), ValueKind::Global);
        shim::dxilc_drop_dead_constant_users(self.as_global());
        // SAFETY: it is a variable, and nothing in LLVM points to it any more.
        (!self.is_used()).then(|| unsafe { self.as_global().delete() }).is_some()
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.print_to_string().to_string().trim())
    }
}
