//! Types, and the constants made from them.

use crate::{Value, shim};
use inkwell::types::{AnyType, AsTypeRef, BasicType, IntType, StructType};
use inkwell::values::{ArrayValue, BasicValue};
use llvm_sys::{LLVMType, LLVMTypeKind as Raw, core::*, prelude::LLVMTypeRef};
use smallvec::SmallVec;
use std::{fmt, marker::PhantomData, ptr::NonNull};

/// Any of inkwell's types, in one word that can be hashed. Equal types are the same handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'c>(NonNull<LLVMType>, PhantomData<&'c ()>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    /// With its width in bits.
    Int(u32),
    /// With its width: 16, 32 or 64 bits.
    Float(u32),
    /// With its address space.
    Pointer(u32),
    /// With its length.
    Array(u64),
    /// With its length.
    Vector(u32),
    Struct,
    Function,
    Other,
}

pub struct TargetType<'c> {
    pub name: String,
    pub types: &'c [Type<'c>],
    pub numbers: Vec<u32>,
}

// SAFETY: the pointer is that of an `llvm::Type`, as `Type::of` and `Type::new` demand.
unsafe impl AsTypeRef for Type<'_> {
    #[inline]
    fn as_type_ref(&self) -> LLVMTypeRef {
        self.0.as_ptr()
    }
}

// SAFETY: this trait's methods hold for any `llvm::Type`.
unsafe impl<'c> AnyType<'c> for Type<'c> {}

// SAFETY: inkwell asks LLVM for the kind before it makes a typed handle, and panics if there is none.
unsafe impl<'c> BasicType<'c> for Type<'c> {}

impl<'c> Type<'c> {
    #[inline]
    pub fn of(typed: impl AnyType<'c>) -> Self {
        // SAFETY: `typed` has the lifetime of its context.
        unsafe { Self::new(typed.as_type_ref()) }
    }

    /// # Safety
    /// `raw` is null, which panics, or a type of a context that lives for `'c`.
    #[inline]
    pub(crate) unsafe fn new(raw: LLVMTypeRef) -> Self {
        Self(NonNull::new(raw).expect("LLVM gives a type"), PhantomData)
    }

    /// Hot: a switch over all kinds at each use is slow to fetch and predict. With the other short cuts
    /// here and in [`Value::operands`], 2% of a compile's time.
    #[inline]
    pub fn kind(self) -> TypeKind {
        match shim::dxilc_scalar_width(self) {
            0 => self.other_kind(),
            bits @ 1.. => TypeKind::Int(bits as u32),
            bits => TypeKind::Float(bits.unsigned_abs()),
        }
    }

    fn other_kind(self) -> TypeKind {
        let raw = self.as_type_ref();
        // SAFETY: every type has a kind, and each arm asks only for what that kind has.
        unsafe {
            match LLVMGetTypeKind(raw) {
                Raw::LLVMVoidTypeKind => TypeKind::Void,
                Raw::LLVMPointerTypeKind => TypeKind::Pointer(LLVMGetPointerAddressSpace(raw)),
                Raw::LLVMArrayTypeKind => TypeKind::Array(LLVMGetArrayLength2(raw)),
                Raw::LLVMVectorTypeKind => TypeKind::Vector(LLVMGetVectorSize(raw)),
                Raw::LLVMStructTypeKind => TypeKind::Struct,
                Raw::LLVMFunctionTypeKind => TypeKind::Function,
                _ => TypeKind::Other,
            }
        }
    }

    /// The width of an integer or float type, else 0.
    #[inline]
    pub fn bits(self) -> u32 {
        shim::dxilc_scalar_width(self).unsigned_abs()
    }

    #[inline]
    pub fn is_int(self) -> bool {
        shim::dxilc_scalar_width(self) > 0
    }

    #[inline]
    pub fn is_float(self) -> bool {
        shim::dxilc_scalar_width(self) < 0
    }

    pub fn is_sized(self) -> bool {
        BasicType::is_sized(&self)
    }

    pub fn array(self, length: u32) -> Self {
        Self::of(self.array_type(length))
    }

    /// `self` is a number's type, and `length` is not 0.
    pub fn vector(self, length: u32) -> Self {
        match self.is_int() {
            true => Self::of(self.as_basic_type_enum().into_int_type().vec_type(length)),
            false => Self::of(self.as_basic_type_enum().into_float_type().vec_type(length)),
        }
    }

    /// The type of a function that returns `self`. Hot: 0.4%.
    pub fn function(self, parameters: &[Self]) -> Self {
        let (first, count) = (parameters.as_ptr() as _, parameters.len() as u32);
        // SAFETY: `Type` is one pointer, and LLVM only reads the slice.
        unsafe { Self::new(LLVMFunctionType(self.as_type_ref(), first, count, 0)) }
    }

    /// An element, the fields, or a result and then the parameters. inkwell would copy them.
    #[inline]
    fn parts(self) -> &'c [Self] {
        let mut count = 0;
        let Some(first) = shim::dxilc_subtypes(self, &mut count) else { return &[] };
        // SAFETY: the context keeps this many pointers to types there, and `Type` is such a pointer.
        unsafe { std::slice::from_raw_parts(first.as_ptr(), count) }
    }

    /// The element of an array or vector.
    pub fn element(self) -> Option<Self> {
        matches!(self.kind(), TypeKind::Array(_) | TypeKind::Vector(_)).then(|| self.parts()[0])
    }

    /// The fields of a struct; none for any other type.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Self> {
        if self.kind() == TypeKind::Struct { self.parts() } else { &[] }.iter().copied()
    }

    /// The result of a function type.
    pub fn result(self) -> Self {
        self.parts()[0]
    }

    /// The parameters of a function type.
    #[inline]
    pub fn parameters(self) -> &'c [Self] {
        &self.parts()[1..]
    }

    fn as_struct(self) -> Option<StructType<'c>> {
        (self.kind() == TypeKind::Struct).then(|| self.as_basic_type_enum().into_struct_type())
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == TypeKind::Function
            && self.as_any_type_enum().into_function_type().is_var_arg()
    }

    pub fn is_packed(self) -> bool {
        self.as_struct().is_some_and(StructType::is_packed)
    }

    /// The element and the length of a vector. Any other type is its own one lane.
    pub fn lanes(self) -> (Self, u32) {
        match self.kind() {
            TypeKind::Vector(length) => (self.parts()[0], length),
            _ => (self, 1),
        }
    }

    /// What a `target("name", types..., numbers...)` is made of.
    pub fn target(self) -> Option<TargetType<'c>> {
        let raw = self.as_type_ref();
        // SAFETY: only a target type is asked, each index is below its count, and the name ends in NUL.
        unsafe {
            (LLVMGetTypeKind(raw) == Raw::LLVMTargetExtTypeKind).then(|| TargetType {
                name: std::ffi::CStr::from_ptr(LLVMGetTargetExtTypeName(raw))
                    .to_string_lossy()
                    .into_owned(),
                types: self.parts(),
                numbers: (0..LLVMGetTargetExtTypeNumIntParams(raw))
                    .map(|at| LLVMGetTargetExtTypeIntParam(raw, at))
                    .collect(),
            })
        }
    }

    /// The name of a named struct.
    pub fn name(self) -> Option<String> {
        Some(crate::text(self.as_struct()?.get_name()?.to_bytes()).into())
    }

    /// The integer constant with these low bits.
    #[inline]
    pub fn int(self, value: u64) -> Value<'c> {
        let TypeKind::Int(bits) = self.kind() else { panic!("{self:?} is not an integer type") };
        // SAFETY: it is an integer type, as just matched.
        let ty = unsafe { IntType::new(self.as_type_ref()) };
        Value::of(ty.const_int(value & u64::MAX >> 64u32.saturating_sub(bits), false))
    }

    /// The float constant nearest to `value`.
    #[inline]
    pub fn float(self, value: f64) -> Value<'c> {
        Value::of(self.as_basic_type_enum().into_float_type().const_float(value))
    }

    /// The integer or float constant with this bit pattern.
    #[inline]
    pub fn with_bits(self, bits: u64) -> Value<'c> {
        match self.kind() {
            TypeKind::Float(_) => {
                shim::dxilc_const_float(self.as_basic_type_enum().into_float_type(), bits)
            }
            _ => self.int(bits),
        }
    }

    /// Hot: inkwell switches over all kinds twice.
    #[inline]
    pub fn zero(self) -> Value<'c> {
        assert!(self.is_sized());
        // SAFETY: a type with a size has a zero.
        unsafe { Value::new(LLVMConstNull(self.as_type_ref())) }
    }

    #[inline]
    pub fn undef(self) -> Value<'c> {
        // SAFETY: LLVM has an `undef` of any type. inkwell offers it for no enum of types.
        unsafe { Value::new(LLVMGetUndef(self.as_type_ref())) }
    }

    /// A constant array whose elements have the type `self`.
    pub fn constant_array(self, elements: &[Value<'c>]) -> Value<'c> {
        assert!(elements.iter().all(|it| it.is_constant()));
        // SAFETY: LLVM reads the elements as constants, which they are.
        Value::of(unsafe { ArrayValue::new_const_array(&self, elements) })
    }

    /// A constant of the struct type `self`.
    pub fn constant_struct(self, fields: &[Value<'c>]) -> Value<'c> {
        assert_eq!(self.fields().len(), fields.len());
        let fields: SmallVec<[_; 4]> = fields.iter().map(Value::as_basic_value_enum).collect();
        Value::of(self.as_basic_type_enum().into_struct_type().const_named_struct(&fields))
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.print_to_string().to_string())
    }
}
