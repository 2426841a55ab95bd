//! Types. A type names only types with lower ids, so none is recursive.

use super::{Module, TypeId, Value};

/// An LLVM 3.7 type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Label,
    Metadata,
    Half,
    Float,
    Double,
    /// An integer of 1 to 64 bits.
    Int(u32),
    Pointer {
        pointee: TypeId,
        address_space: u32,
    },
    Array {
        element: TypeId,
        length: u64,
    },
    Vector {
        element: TypeId,
        length: u32,
    },
    /// A literal struct when it has no name.
    Struct {
        name: Option<Box<str>>,
        fields: Box<[TypeId]>,
        packed: bool,
    },
    /// A named struct without a body.
    Opaque {
        name: Box<str>,
    },
    Function {
        result: TypeId,
        parameters: Box<[TypeId]>,
        variadic: bool,
    },
}

impl TypeId {
    pub const VOID: Self = Self(0);
    pub const LABEL: Self = Self(1);
    pub const METADATA: Self = Self(2);
    pub const HALF: Self = Self(3);
    pub const FLOAT: Self = Self(4);
    pub const DOUBLE: Self = Self(5);
    pub const I1: Self = Self(6);
    pub const I8: Self = Self(7);
    pub const I16: Self = Self(8);
    pub const I32: Self = Self(9);
    pub const I64: Self = Self(10);
}

/// What every module starts with, in the order of the constants above.
pub(super) const BUILT_IN: [Type; 11] = [
    Type::Void,
    Type::Label,
    Type::Metadata,
    Type::Half,
    Type::Float,
    Type::Double,
    Type::Int(1),
    Type::Int(8),
    Type::Int(16),
    Type::Int(32),
    Type::Int(64),
];

impl Type {
    /// The types that this one is made of.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        let (first, rest): (_, &[TypeId]) = match self {
            Type::Pointer { pointee: part, .. }
            | Type::Array { element: part, .. }
            | Type::Vector { element: part, .. } => (Some(*part), &[]),
            Type::Struct { fields, .. } => (None, fields),
            Type::Function { result, parameters, .. } => (Some(*result), parameters),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

impl Module {
    /// Every type, used or not, by id.
    pub fn types(&self) -> &[Type] {
        self.types.items()
    }

    pub fn intern_type(&mut self, ty: Type) -> TypeId {
        TypeId(self.types.intern(ty))
    }

    pub fn pointer_type(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        self.intern_type(Type::Pointer { pointee, address_space })
    }

    pub fn array_type(&mut self, element: TypeId, length: u64) -> TypeId {
        self.intern_type(Type::Array { element, length })
    }

    pub fn vector_type(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern_type(Type::Vector { element, length })
    }

    /// A named struct. One name should go with one list of fields.
    pub fn struct_type(&mut self, name: &str, fields: &[TypeId]) -> TypeId {
        let name = Some(name.into());
        self.intern_type(Type::Struct { name, fields: fields.into(), packed: false })
    }

    pub fn literal_struct_type(&mut self, fields: &[TypeId]) -> TypeId {
        self.intern_type(Type::Struct { name: None, fields: fields.into(), packed: false })
    }

    pub fn function_type(&mut self, result: TypeId, parameters: &[TypeId]) -> TypeId {
        self.intern_type(Type::Function { result, parameters: parameters.into(), variadic: false })
    }

    /// What a pointer type points to, and its address space.
    pub fn pointee(&self, pointer: TypeId) -> Option<(TypeId, u32)> {
        match self[pointer] {
            Type::Pointer { pointee, address_space } => Some((pointee, address_space)),
            _ => None,
        }
    }

    /// The type of a struct's field, or of any element of an array or vector.
    pub fn member_type(&self, aggregate: TypeId, index: u64) -> Option<TypeId> {
        match &self[aggregate] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(*element),
            Type::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// How many members a struct, array or vector has.
    pub(crate) fn member_count(&self, ty: TypeId) -> Option<u64> {
        match &self[ty] {
            Type::Array { length, .. } => Some(*length),
            Type::Vector { length, .. } => Some((*length).into()),
            Type::Struct { fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    /// The bits of an integer or a float.
    pub(crate) fn number_width(&self, ty: TypeId) -> Option<u32> {
        match self[ty] {
            Type::Int(bits) => Some(bits),
            Type::Half => Some(16),
            Type::Float => Some(32),
            Type::Double => Some(64),
            _ => None,
        }
    }

    /// Whether a value can have this type.
    pub(crate) fn holds_values(&self, ty: TypeId) -> bool {
        !matches!(self[ty], Type::Void | Type::Label | Type::Metadata | Type::Function { .. })
    }

    /// `element`, in a vector if `shape` is one.
    pub(crate) fn shaped_like(&mut self, element: TypeId, shape: TypeId) -> TypeId {
        match self[shape] {
            Type::Vector { length, .. } => self.vector_type(element, length),
            _ => element,
        }
    }

    /// The type of a `getelementptr`'s result.
    pub(crate) fn gep_type(&mut self, pointer: TypeId, indices: &[Value]) -> Option<TypeId> {
        let (mut ty, address_space) = self.pointee(pointer)?;
        for &index in indices.iter().skip(1) {
            ty = self.member_type(ty, self.operand_int(index).unwrap_or(u64::MAX))?;
        }
        Some(self.pointer_type(ty, address_space))
    }

    /// The result and the parameters of a function type.
    pub fn signature(&self, function_type: TypeId) -> Option<(TypeId, &[TypeId])> {
        match &self[function_type] {
            Type::Function { result, parameters, .. } => Some((*result, parameters)),
            _ => None,
        }
    }
}
