//! SPIR-V's types, and how each is flattened into scalars.
//!
//! A value is its leaves in order. What has no bits of its own becomes `i32`s, so that variables, phis
//! and selects treat it as they treat numbers:
//!
//! | Type | Scalars |
//! |---|---|
//! | image, sampler, acceleration structure | variable, index in its array |
//! | sampled image | the image's, then the sampler's |
//! | pointer | variable, index in its array, offset |
//! | buffer device address | byte offset, heap index |
//! | ray query | one that means nothing: its address tells which it is |

use dxilc_llvm_glue::Type;
use rspirv::spirv::{Dim, ImageFormat, StorageClass};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Void,
    Bool,
    Int {
        bits: u32,
        signed: bool,
    },
    Float {
        bits: u32,
    },
    Vector {
        element: TypeId,
        count: u32,
    },
    Matrix {
        column: TypeId,
        count: u32,
    },
    /// A runtime array has no length.
    Array {
        element: TypeId,
        length: Option<u32>,
        stride: Option<u32>,
    },
    Struct {
        first_member: u32,
        count: u32,
    },
    /// An untyped pointer has no pointee.
    Pointer {
        class: StorageClass,
        pointee: Option<TypeId>,
        stride: Option<u32>,
    },
    Image(ImageType),
    Sampler,
    SampledImage(ImageType),
    AccelerationStructure,
    RayQuery,
    /// A token, which only intrinsics give a meaning.
    HitObject,
    /// What lies in a descriptor heap for a buffer.
    BufferDescriptor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageType {
    pub texel: TypeId,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    pub storage: bool,
    pub format: ImageFormat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MatrixLayout {
    pub stride: u32,
    pub row_major: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Member {
    pub ty: TypeId,
    pub scalars_before: u32,
    pub words_before: u32,
    pub byte_offset: Option<u32>,
    pub matrix: MatrixLayout,
    pub coherent: bool,
    pub read_only: bool,
    pub restrict: bool,
}

#[derive(Clone, Copy)]
pub struct TypeInfo<'c> {
    pub id: u32,
    pub kind: Kind,
    /// Saturates, and is `u32::MAX` with a runtime array inside.
    pub scalars: u32,
    /// As `scalars`, with those of 64 bits counted twice.
    pub words: u32,
    /// The type of every scalar, where they are all alike.
    pub leaf: Option<Type<'c>>,
    pub depth: u8,
}

pub struct Types<'c> {
    types: Vec<TypeInfo<'c>>,
    members: Vec<Member>,
}

impl<'c> std::ops::Index<TypeId> for Types<'c> {
    type Output = TypeInfo<'c>;

    #[inline]
    fn index(&self, ty: TypeId) -> &TypeInfo<'c> {
        &self.types[ty.0 as usize]
    }
}

impl<'c> Types<'c> {
    /// The default [`TypeId`] is `void`.
    pub fn new() -> Self {
        let mut types = Vec::with_capacity(64);
        types.push(TypeInfo {
            id: 0,
            kind: Kind::Void,
            scalars: 0,
            words: 0,
            leaf: None,
            depth: 0,
        });
        Self { types, members: Vec::new() }
    }

    pub fn add(&mut self, info: TypeInfo<'c>) -> TypeId {
        self.types.push(info);
        TypeId(self.types.len() as u32 - 1)
    }

    pub fn complete_forward_pointer(&mut self, ty: TypeId, kind: Kind) {
        self.types[ty.0 as usize].kind = kind;
    }

    pub fn add_members(&mut self, members: &[Member]) -> Kind {
        let first_member = self.members.len() as u32;
        self.members.extend_from_slice(members);
        Kind::Struct { first_member, count: members.len() as u32 }
    }

    /// Empty for what is no struct.
    pub fn members(&self, ty: TypeId) -> &[Member] {
        self.members_of(self[ty].kind)
    }

    pub fn members_of(&self, kind: Kind) -> &[Member] {
        match kind {
            Kind::Struct { first_member, count } => {
                &self.members[first_member as usize..][..count as usize]
            }
            _ => &[],
        }
    }

    /// The element and length of a vector, matrix or array.
    #[inline]
    pub fn sequence(&self, ty: TypeId) -> Option<(TypeId, Option<u32>)> {
        match self[ty].kind {
            Kind::Vector { element, count } | Kind::Matrix { column: element, count } => {
                Some((element, Some(count)))
            }
            Kind::Array { element, length, .. } => Some((element, length)),
            _ => None,
        }
    }

    /// The type of a composite's part, and how many scalars come before it.
    #[inline]
    pub fn part(&self, ty: TypeId, index: u32) -> Option<(TypeId, u32)> {
        match self.sequence(ty) {
            Some((element, length)) => {
                (index < length?).then(|| (element, self[element].scalars.saturating_mul(index)))
            }
            None => self
                .members(ty)
                .get(index as usize)
                .map(|member| (member.ty, member.scalars_before)),
        }
    }

    pub fn pointee(&self, pointer: TypeId) -> Option<TypeId> {
        match self[pointer].kind {
            Kind::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// What is left when every level of array is taken off.
    pub fn without_arrays(&self, mut ty: TypeId) -> TypeId {
        while let Kind::Array { element, .. } = self[ty].kind {
            ty = element;
        }
        ty
    }

    /// The members of a variable's block, which may be in an array.
    pub fn block_members(&self, ty: TypeId) -> &[Member] {
        self.members(self.without_arrays(ty))
    }

    /// The kind of a scalar, or of the scalars in a vector, matrix or array.
    pub fn scalar_kind(&self, mut ty: TypeId) -> Kind {
        while let Some((element, _)) = self.sequence(ty) {
            ty = element;
        }
        self[ty].kind
    }

    /// Whether it is a scalar, or a vector or matrix of numbers or booleans.
    #[inline]
    pub fn holds_numbers(&self, ty: TypeId) -> bool {
        use Kind::*;
        matches!(self[ty].kind, Bool | Int { .. } | Float { .. } | Vector { .. } | Matrix { .. })
    }

    pub fn is_signed(&self, ty: TypeId) -> bool {
        matches!(self.scalar_kind(ty), Kind::Int { signed: true, .. })
    }

    /// Calls `visit` with the type of each scalar. The caller has checked that they are not too many.
    pub fn for_each_leaf(&self, ty: TypeId, visit: &mut impl FnMut(Type<'c>)) {
        match (self[ty].leaf, self.sequence(ty)) {
            _ if self[ty].scalars == 0 => {}
            (Some(leaf), _) => (0..self[ty].scalars).for_each(|_| visit(leaf)),
            (None, Some((element, length))) => {
                (0..length.unwrap_or(0)).for_each(|_| self.for_each_leaf(element, visit))
            }
            (None, None) => {
                self.members(ty).iter().for_each(|member| self.for_each_leaf(member.ty, visit))
            }
        }
    }
}
