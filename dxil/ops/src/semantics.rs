//! What optimizers and checkers need of an op beyond its signature: the roles of its operands, and
//! its intrinsics. `dxil-ops.td` explains each word. This serves dxilc's crates, and may change.

use crate::op::named_enum;
use crate::{List, Text, Type};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Semantics {
    /// One for each of the table's `ops`.
    pub ops: List<OpSemantics>,
    /// Those with a variant come first, in the order of the file.
    pub intrinsics: List<IntrinsicInfo>,
    /// For each of the table's `flags`, the minor number of its first shader model.
    pub flag_models: List<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpSemantics {
    /// One for each operand.
    pub roles: List<Role>,
    pub operations: u8,
}

/// What an operand is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Optional,
    /// From 0 to this.
    Range(u32),
    /// As `Range`, but the validator never looks.
    Index(u32),
    Finite,
    FiniteLogarithm,
    CounterStep,
    HeapChoice,
    BarrierMode,
    BarrierMemory,
    BarrierSemantics,
    /// Of the inputs (0), the outputs (1) or the third signature.
    Element(u8),
    /// With a bit for each of DXIL's resource kinds that it may have.
    Resource(Use, u32),
    PlainSampler,
    ComparingSampler,
    LevelSampler,
    Coordinate(u8),
    Dimension(u8),
    MipLevel,
    ConstantRow,
    TexelOffset,
    OverlookedOffset,
    GatherOffset,
    LevelBias,
    LevelClamp,
    Channel(u8),
    ChannelMask,
    ChannelCount,
}

impl Role {
    pub fn is_sampler(self) -> bool {
        matches!(self, Self::PlainSampler | Self::ComparingSampler | Self::LevelSampler)
    }

    /// An offset from -8 to 7.
    pub fn is_small_offset(self) -> bool {
        matches!(self, Self::TexelOffset | Self::OverlookedOffset)
    }

    pub fn is_offset(self) -> bool {
        self.is_small_offset() || self == Self::GatherOffset
    }

    /// Whether the caller may leave the operand undefined, whatever the resource is.
    pub fn is_optional(self) -> bool {
        self.is_offset() || matches!(self, Self::Optional | Self::LevelClamp)
    }
}

named_enum! {
    /// What an op does with a resource.
    Use { ReadOnly, Size, Load, Store, Atomic, }
}

named_enum! {
    /// What LLVM may do with a call, from the most freedom to the least.
    Effects {
        /// One of LLVM's own intrinsics, which is as `Math`.
        Llvm,
        Math,
        Constant,
        Derivative,
        ReadsHidden,
        Wave,
        WritesHidden,
        Barrier,
        Once,
        Exit,
    }
}

impl Effects {
    pub fn is_convergent(self) -> bool {
        matches!(self, Self::Derivative | Self::Wave | Self::Barrier | Self::Once)
    }

    /// The effects of a call that may have either.
    pub(crate) fn join(self, other: Self) -> Self {
        match self.max(other) {
            Self::ReadsHidden if self.min(other).is_convergent() => Self::Wave,
            Self::WritesHidden if self.min(other).is_convergent() => Self::Barrier,
            Self::Exit if self != other => Self::Once,
            effects => effects,
        }
    }
}

/// A function that shader IR calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IntrinsicInfo {
    /// Without the overload.
    pub name: Text,
    /// Its name in the compiler's source, if it has one.
    pub variant: Option<Text>,
    pub doc: Text,
    pub parameters: List<Parameter>,
    /// A struct stands for a literal one with the same fields.
    pub result: Type,
    pub effects: Effects,
    pub exact: bool,
    /// It depends on lanes outside its quad.
    pub across_wave: bool,
    pub own_state: bool,
}

/// An operand of an intrinsic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: Text,
    pub ty: Type,
    pub constant: bool,
    pub role: Role,
    /// Where it stands among a call's arguments.
    pub position: usize,
}

impl Parameter {
    /// A resource is three arguments: its number (a constant `i32`), the index in its array (`i32`),
    /// and whether that index may differ between lanes (a constant `i1`).
    pub fn is_resource(&self) -> bool {
        self.ty.is_handle()
    }

    /// Where the next operand starts.
    pub fn end(&self) -> usize {
        self.position + if self.is_resource() { 3 } else { 1 }
    }
}

impl Type {
    #[doc(hidden)]
    pub fn is_handle(&self) -> bool {
        matches!(self, Self::Struct(name) if name == "Handle")
    }
}

impl IntrinsicInfo {
    pub fn roles(&self) -> impl Iterator<Item = Role> {
        self.parameters.iter().map(|parameter| parameter.role)
    }

    /// Where the first operand with this role stands among a call's arguments.
    pub fn position_of(&self, role: Role) -> Option<usize> {
        self.parameters.iter().find(|it| it.role == role).map(|it| it.position)
    }

    pub fn has(&self, role: Role) -> bool {
        self.position_of(role).is_some()
    }
}
