//! Types. A pointer has none of its own: its type follows from where it comes from.

use dxilc_bitcode::{Type, TypeId};
use dxilc_llvm_glue::{self as llvm, TypeKind};

use crate::{Downgrade, Refusal, refuse};

impl<'c> Downgrade<'c> {
    #[inline]
    pub(crate) fn ty(&mut self, ty: llvm::Type<'c>) -> Result<TypeId, Refusal> {
        Ok(match ty.kind() {
            TypeKind::Void => TypeId::VOID,
            TypeKind::Int(1) => TypeId::I1,
            TypeKind::Int(8) => TypeId::I8,
            TypeKind::Int(16) => TypeId::I16,
            TypeKind::Int(32) => TypeId::I32,
            TypeKind::Int(64) => TypeId::I64,
            TypeKind::Float(16) => TypeId::HALF,
            TypeKind::Float(32) => TypeId::FLOAT,
            TypeKind::Float(64) => TypeId::DOUBLE,
            _ => match self.types.get(&ty) {
                Some(&id) => id,
                None => self.aggregate_type(ty)?,
            },
        })
    }

    fn aggregate_type(&mut self, ty: llvm::Type<'c>) -> Result<TypeId, Refusal> {
        let made = match (ty.kind(), ty.element()) {
            (TypeKind::Array(length), Some(element)) => {
                Type::Array { element: self.ty(element)?, length }
            }
            (TypeKind::Vector(length), Some(element)) => {
                Type::Vector { element: self.ty(element)?, length }
            }
            (TypeKind::Struct, _) => Type::Struct {
                name: ty.name().map(Into::into),
                fields: ty
                    .fields()
                    .map(|field| self.field_type(field))
                    .collect::<Result<_, _>>()?,
                packed: ty.is_packed(),
            },
            (TypeKind::Pointer(_), _) => return refuse("a pointer whose target is not known"),
            _ => return refuse(format!("the type {ty:?}")),
        };
        let id = self.out.intern_type(made);
        self.types.insert(ty, id);
        Ok(id)
    }

    /// The pointer inside a handle is an `i8*`.
    fn field_type(&mut self, field: llvm::Type<'c>) -> Result<TypeId, Refusal> {
        match field.kind() {
            TypeKind::Pointer(space) => Ok(self.out.pointer_type(TypeId::I8, space)),
            _ => self.ty(field),
        }
    }

    /// The bits of all the numbers that a type holds.
    pub(crate) fn packed_bits(&self, ty: TypeId) -> Option<u64> {
        match self.out[ty] {
            Type::Array { element, length } => self.packed_bits(element)?.checked_mul(length),
            Type::Vector { element, length } => {
                self.packed_bits(element)?.checked_mul(length.into())
            }
            Type::Struct { ref fields, .. } => fields
                .iter()
                .try_fold(0u64, |sum, &field| sum.checked_add(self.packed_bits(field)?)),
            _ => self.flat_shape(ty).map(|(_, bits)| bits.into()),
        }
    }

    /// How many numbers of which width a type holds, if it is one or an array of them.
    pub(crate) fn flat_shape(&self, ty: TypeId) -> Option<(u64, u32)> {
        match self.out[ty] {
            Type::Int(bits) => Some((1, bits)),
            Type::Half => Some((1, 16)),
            Type::Float => Some((1, 32)),
            Type::Double => Some((1, 64)),
            Type::Array { element, length } => {
                let (count, bits) = self.flat_shape(element)?;
                Some((count.checked_mul(length)?, bits))
            }
            _ => None,
        }
    }
}
