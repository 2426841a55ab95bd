//! Constants. A constant names only constants with lower ids.

use super::{BinaryOp, CastOp, ConstantId, Flags, FunctionId, GlobalId, Module, Predicate};
use super::{Type, TypeId};

/// A typed constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: TypeId,
    pub kind: ConstantKind,
}

/// The value of a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    Undef,
    /// The null pointer or `zeroinitializer`. A zero scalar is an `Int` or a `Float`.
    Null,
    /// Zero-extended from the type's width.
    Int(u64),
    /// The bits of a half, float or double.
    Float(u64),
    /// An `i32` that is never merged with an equal one, and can be overwritten in the bitcode.
    Patchable {
        id: u32,
        value: u32,
    },
    /// The address of a global variable.
    Global(GlobalId),
    /// The address of a function.
    Function(FunctionId),
    /// The members of a struct, array or vector.
    Aggregate(Box<[ConstantId]>),
    /// The bits of each element of an array or vector of numbers.
    Data(Box<[u64]>),
    Cast(CastOp, ConstantId),
    Binary(BinaryOp, Flags, [ConstantId; 2]),
    Compare(Predicate, [ConstantId; 2]),
    /// The condition, then the two choices.
    Select([ConstantId; 3]),
    /// The pointer, then the indices.
    Gep {
        inbounds: bool,
        operands: Box<[ConstantId]>,
    },
}

impl ConstantKind {
    /// The constants that this one is made of.
    pub fn operands(&self) -> &[ConstantId] {
        match self {
            Self::Aggregate(operands) | Self::Gep { operands, .. } => operands,
            Self::Cast(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, _, operands) | Self::Compare(_, operands) => operands,
            Self::Select(operands) => operands,
            _ => &[],
        }
    }
}

impl Module {
    /// Every constant, used or not, by id.
    pub fn constants(&self) -> &[Constant] {
        self.constants.items()
    }

    #[inline]
    pub fn intern_constant(&mut self, ty: TypeId, kind: ConstantKind) -> ConstantId {
        ConstantId(self.constants.intern(Constant { ty, kind }))
    }

    /// An integer, cut to the width of `ty`.
    pub fn const_int(&mut self, ty: TypeId, value: u64) -> ConstantId {
        let value = match self[ty] {
            Type::Int(bits @ ..64) => value & ((1 << bits) - 1),
            _ => value,
        };
        self.intern_constant(ty, ConstantKind::Int(value))
    }

    pub fn const_bool(&mut self, value: bool) -> ConstantId {
        self.intern_constant(TypeId::I1, ConstantKind::Int(value.into()))
    }

    pub fn const_i8(&mut self, value: u8) -> ConstantId {
        self.intern_constant(TypeId::I8, ConstantKind::Int(value.into()))
    }

    pub fn const_i32(&mut self, value: u32) -> ConstantId {
        self.intern_constant(TypeId::I32, ConstantKind::Int(value.into()))
    }

    pub fn const_i64(&mut self, value: u64) -> ConstantId {
        self.intern_constant(TypeId::I64, ConstantKind::Int(value))
    }

    pub fn const_f32(&mut self, value: f32) -> ConstantId {
        self.intern_constant(TypeId::FLOAT, ConstantKind::Float(value.to_bits().into()))
    }

    pub fn const_undef(&mut self, ty: TypeId) -> ConstantId {
        self.intern_constant(ty, ConstantKind::Undef)
    }

    /// Zero of any type.
    pub fn const_zero(&mut self, ty: TypeId) -> ConstantId {
        let kind = match self[ty] {
            Type::Int(_) => ConstantKind::Int(0),
            Type::Half | Type::Float | Type::Double => ConstantKind::Float(0),
            _ => ConstantKind::Null,
        };
        self.intern_constant(ty, kind)
    }

    /// An `[N x i32]`.
    pub fn const_i32_array(&mut self, values: &[u32]) -> ConstantId {
        let ty = self.array_type(TypeId::I32, values.len() as u64);
        if values.iter().all(|&value| value == 0) {
            return self.const_zero(ty);
        }
        self.intern_constant(ty, ConstantKind::Data(values.iter().map(|&v| v.into()).collect()))
    }

    /// An `i32` whose place in the bitcode the writer reports under `id`.
    pub fn const_patchable(&mut self, id: u32, value: u32) -> ConstantId {
        self.intern_constant(TypeId::I32, ConstantKind::Patchable { id, value })
    }

    pub fn global_address(&mut self, id: GlobalId) -> ConstantId {
        let ty = self.pointer_type(self[id].ty, self[id].address_space);
        self.intern_constant(ty, ConstantKind::Global(id))
    }

    pub fn function_address(&mut self, id: FunctionId) -> ConstantId {
        let ty = self.pointer_type(self[id].ty, 0);
        self.intern_constant(ty, ConstantKind::Function(id))
    }

    /// The zero-extended value of an integer constant. A patchable one has none.
    pub fn int_value(&self, id: ConstantId) -> Option<u64> {
        match self[id].kind {
            ConstantKind::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The elements of an array of integers, in whichever form it is held.
    /// Gives nothing for a `zeroinitializer` of more than a million elements.
    pub fn int_array(&self, id: ConstantId) -> Option<Vec<u64>> {
        let Type::Array { element, length } = self[self[id].ty] else { return None };
        let Type::Int(_) = self[element] else { return None };
        match &self[id].kind {
            ConstantKind::Data(values) => Some(values.to_vec()),
            ConstantKind::Aggregate(values) => values.iter().map(|&v| self.int_value(v)).collect(),
            ConstantKind::Null if length <= 1 << 20 => Some(vec![0; length as usize]),
            _ => None,
        }
    }
}
