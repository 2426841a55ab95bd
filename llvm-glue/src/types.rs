//! Types, and the constants made from them.

use crate::{Value, handle, llvm, shim, take_message};
use llvm_sys::LLVMTypeKind as Raw;
use llvm_sys::core::*;
use std::fmt;

handle!(
    /// An LLVM type. Equal types are the same handle.
    Type(llvm_sys::LLVMType)
);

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

impl<'c> Type<'c> {
    #[inline]
    pub fn kind(self) -> TypeKind {
        match self.scalar_width() {
            0 => self.other_kind(),
            bits @ 1.. => TypeKind::Int(bits as u32),
            bits => TypeKind::Float(bits.unsigned_abs()),
        }
    }

    /// Negative for a float, and 0 for what is no number.
    #[inline]
    fn scalar_width(self) -> i32 {
        llvm!(shim::dxilc_scalar_width(self.raw()))
    }

    fn other_kind(self) -> TypeKind {
        match llvm!(LLVMGetTypeKind(self.raw())) {
            Raw::LLVMVoidTypeKind => TypeKind::Void,
            Raw::LLVMPointerTypeKind => {
                TypeKind::Pointer(llvm!(LLVMGetPointerAddressSpace(self.raw())))
            }
            Raw::LLVMArrayTypeKind => TypeKind::Array(llvm!(LLVMGetArrayLength2(self.raw()))),
            Raw::LLVMVectorTypeKind => TypeKind::Vector(llvm!(LLVMGetVectorSize(self.raw()))),
            Raw::LLVMStructTypeKind => TypeKind::Struct,
            Raw::LLVMFunctionTypeKind => TypeKind::Function,
            _ => TypeKind::Other,
        }
    }

    /// The width of an integer or float type, else 0.
    #[inline]
    pub fn bits(self) -> u32 {
        self.scalar_width().unsigned_abs()
    }

    #[inline]
    pub fn is_int(self) -> bool {
        self.scalar_width() > 0
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self.scalar_width() < 0
    }

    pub fn array(self, length: u64) -> Self {
        Self::new(llvm!(LLVMArrayType2(self.raw(), length)))
    }

    /// The type of a function that returns `self`.
    pub fn function(self, parameters: &[Self]) -> Self {
        Self::new(llvm!(LLVMFunctionType(
            self.raw(),
            parameters.as_ptr() as _,
            parameters.len() as u32,
            0
        )))
    }

    /// The element of an array or vector.
    pub fn element(self) -> Option<Self> {
        matches!(self.kind(), TypeKind::Array(_) | TypeKind::Vector(_))
            .then(|| Self::new(llvm!(LLVMGetElementType(self.raw()))))
    }

    /// The fields of a struct; none for any other type.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Self> {
        let count = if self.kind() == TypeKind::Struct {
            llvm!(LLVMCountStructElementTypes(self.raw()))
        } else {
            0
        };
        (0..count).map(move |index| Self::new(llvm!(LLVMStructGetTypeAtIndex(self.raw(), index))))
    }

    pub fn is_packed(self) -> bool {
        self.kind() == TypeKind::Struct && llvm!(LLVMIsPackedStruct(self.raw())) != 0
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == TypeKind::Function && llvm!(LLVMIsFunctionVarArg(self.raw())) != 0
    }

    /// The name of a named struct.
    pub fn name(self) -> Option<&'c str> {
        let name =
            (self.kind() == TypeKind::Struct).then(|| llvm!(LLVMGetStructName(self.raw())))?;
        // SAFETY: LLVM keeps a struct's name NUL-terminated for as long as the context lives.
        (!name.is_null())
            .then(|| unsafe { std::ffi::CStr::from_ptr(name) }.to_str().unwrap_or("\u{fffd}"))
    }

    /// The result of a function type.
    pub fn result(self) -> Self {
        assert_eq!(self.kind(), TypeKind::Function);
        Self::new(llvm!(LLVMGetReturnType(self.raw())))
    }

    /// The parameters of a function type.
    #[inline]
    pub fn parameters(self) -> &'c [Self] {
        let mut count = 0;
        let first = llvm!(shim::dxilc_parameters(self.raw(), &mut count));
        assert!(!first.is_null(), "{self:?} is no function type");
        // SAFETY: a type and its list of parts last as long as their context, and `Type` is one pointer.
        unsafe { std::slice::from_raw_parts(first.cast(), count) }
    }

    /// The integer constant with these low bits.
    #[inline]
    pub fn int(self, value: u64) -> Value<'c> {
        let TypeKind::Int(bits) = self.kind() else { panic!("{self:?} is not an integer type") };
        let low_bits = if bits < 64 { value & ((1 << bits) - 1) } else { value };
        Value::new(llvm!(LLVMConstInt(self.raw(), low_bits, 0)))
    }

    /// The float constant nearest to `value`.
    #[inline]
    pub fn float(self, value: f64) -> Value<'c> {
        match self.kind() {
            // Rust leaves the bits of a converted NaN open.
            TypeKind::Float(32) if !value.is_nan() => {
                self.with_bits((value as f32).to_bits().into())
            }
            TypeKind::Float(_) => Value::new(llvm!(LLVMConstReal(self.raw(), value))),
            _ => panic!("{self:?} is not a float type"),
        }
    }

    /// The integer or float constant with this bit pattern.
    #[inline]
    pub fn with_bits(self, bits: u64) -> Value<'c> {
        if self.is_float() {
            Value::new(llvm!(shim::dxilc_const_float(self.raw(), bits)))
        } else {
            self.int(bits)
        }
    }

    #[inline]
    pub fn zero(self) -> Value<'c> {
        Value::new(llvm!(LLVMConstNull(self.raw())))
    }

    #[inline]
    pub fn undef(self) -> Value<'c> {
        Value::new(llvm!(LLVMGetUndef(self.raw())))
    }

    /// A constant array whose elements have the type `self`.
    pub fn constant_array(self, elements: &[Value<'c>]) -> Value<'c> {
        Value::new(llvm!(LLVMConstArray2(
            self.raw(),
            elements.as_ptr() as _,
            elements.len() as u64
        )))
    }

    /// A constant of the struct type `self`.
    pub fn constant_struct(self, fields: &[Value<'c>]) -> Value<'c> {
        assert_eq!(self.fields().len(), fields.len());
        Value::new(llvm!(LLVMConstNamedStruct(
            self.raw(),
            fields.as_ptr() as _,
            fields.len() as u32
        )))
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&take_message(llvm!(LLVMPrintTypeToString(self.raw()))))
    }
}
