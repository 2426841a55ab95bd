//! The types that a shader may hold.

use super::MAX_DEPTH;
use crate::natural::OUTPUT;
use crate::{Error, Result};
use dxilc_llvm_glue::{Type, TypeKind};
use rustc_hash::FxHashMap;

/// So that every size and offset fits a word, with any padding.
const MAX_STORED_SCALARS: u64 = 1 << 26;
const MAX_VALUE_SCALARS: u64 = 1 << 16;

#[derive(Clone, Copy)]
struct Shape {
    /// An empty member counts as one, so that this also bounds a walk over the type.
    scalars: u64,
    depth: u32,
    /// It has a vector whose lanes are packed closer than an array's.
    has_packed_lanes: bool,
}

#[derive(Default)]
pub(super) struct Types<'c>(FxHashMap<Type<'c>, Shape>);

impl<'c> Types<'c> {
    pub fn check_value(&mut self, ty: Type<'c>) -> Result<()> {
        if self.shape(ty, 0)?.scalars > MAX_VALUE_SCALARS {
            return Err(Error::limit(format!("a value has more than {MAX_VALUE_SCALARS} scalars")));
        }
        Ok(())
    }

    pub fn check_stored(&mut self, ty: Type<'c>) -> Result<()> {
        if self.shape(ty, 0)?.has_packed_lanes {
            return Err(Error::unsupported(format!(
                "`{ty:?}` cannot be in memory, where a vector's lanes have 8, 16, 32 or 64 bits"
            )));
        }
        Ok(())
    }

    fn shape(&mut self, ty: Type<'c>, depth: u32) -> Result<Shape> {
        let too_deep = || Error::limit(format!("a type nests more than {MAX_DEPTH} deep"));
        if let Some(&shape) = self.0.get(&ty) {
            return Ok(shape);
        } else if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let refuse = |why: &str| Err(Error::unsupported(format!("`{ty:?}` {why}")));
        let mut shape = Shape { scalars: 0, depth: 0, has_packed_lanes: false };
        let count = match ty.kind() {
            TypeKind::Int(..=64) | TypeKind::Float(_) | TypeKind::Pointer(..=OUTPUT) => 1,
            TypeKind::Int(_) => return refuse("is wider than DXIL's 64 bits"),
            TypeKind::Pointer(_) => return refuse("is in none of the address spaces 0 to 5"),
            TypeKind::Vector(length) => match ty.element().map_or(0, Type::bits) {
                0 => return refuse("is no vector of integers, `half`, `float` or `double`"),
                bits => {
                    shape.has_packed_lanes = bits < 8 || !bits.is_power_of_two();
                    length.into()
                }
            },
            TypeKind::Array(length) => length.max(1),
            TypeKind::Struct => 1,
            _ => return refuse("is a type that shaders lack"),
        };
        for member in ty.element().into_iter().chain(ty.fields()) {
            let inner = self.shape(member, depth + 1)?;
            shape.scalars += inner.scalars;
            shape.depth = shape.depth.max(inner.depth + 1);
            shape.has_packed_lanes |= inner.has_packed_lanes;
        }
        shape.scalars = shape.scalars.max(1).saturating_mul(count);
        if shape.depth > MAX_DEPTH {
            return Err(too_deep());
        } else if shape.scalars > MAX_STORED_SCALARS {
            return Err(Error::limit(format!(
                "a type has more than {MAX_STORED_SCALARS} scalars: give a buffer the length 0"
            )));
        } else if !ty.is_sized() {
            return refuse("has no size");
        }
        self.0.insert(ty, shape);
        Ok(shape)
    }
}

pub(super) fn holds_pointer(ty: Type<'_>) -> bool {
    matches!(ty.kind(), TypeKind::Pointer(_))
        || ty.element().into_iter().chain(ty.fields()).any(holds_pointer)
}

/// A struct that passes between shaders keeps its type, so nothing can widen its fields later.
pub(super) fn check_payload(ty: Type<'_>) -> Result<()> {
    fn is_of_words(ty: Type<'_>) -> bool {
        match ty.kind() {
            TypeKind::Struct | TypeKind::Array(1..) => {
                ty.element().into_iter().chain(ty.fields()).all(is_of_words)
            }
            _ => matches!(ty.bits(), 32 | 64),
        }
    }
    Types::default().check_stored(ty)?;
    if ty.fields().len() == 0 || !is_of_words(ty) {
        return Err(Error::unsupported(format!(
            "`{ty:?}` passes between shaders, so it must be a struct of 32- and 64-bit scalars, and arrays of them"
        )));
    }
    Ok(())
}
