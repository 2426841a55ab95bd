//! The functions that shader IR calls, each declared once with its operands and its effects.
//!
//! A declaration is named `NAME.OVERLOAD` (`shader.sample.f32`), or `NAME` where nothing is overloaded.

mod table;

use dxilc_llvm_glue::{Attributes, Function};
pub use table::Intrinsic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The overload.
    T,
    I1,
    I32,
    F32,
    F64,
    /// A constant `i1`.
    Imm1,
    /// A constant `i8`.
    Imm8,
    /// A constant `i32`.
    Imm32,
    /// Three operands: the resource's number (a constant `i32`), the index in its array (`i32`), and
    /// whether that index may differ between lanes (a constant `i1`).
    Resource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    Void,
    T,
    I1,
    I32,
    F32,
    F64,
    /// `{T, T, T, T, i32}`; the last is the residency status.
    Texel,
    /// `{T, T, T, T}`.
    FourT,
    FourI32,
    TwoI32,
    TwoF32,
}

/// What LLVM may do with a call. "Hidden" memory is what no pointer reaches: resources, outputs, and
/// the set of lanes that are active.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effects {
    /// One of LLVM's own intrinsics.
    Llvm,
    /// Arithmetic, which may run where it was not asked for.
    Math,
    /// Reads what does not change while the shader runs.
    Constant,
    /// As `Constant`, with the neighbours in its quad.
    Derivative,
    ReadsHidden,
    WritesHidden,
    /// Depends on which lanes run it together.
    Wave,
    /// Orders all memory, or runs other shaders that may touch what it is given.
    Barrier,
    /// As `Barrier`, and may stand only once in a shader.
    Once,
    /// Ends the shader.
    Exit,
}

impl Effects {
    /// `nomerge` keeps two calls from becoming one whose constant operands are selects.
    pub fn attributes(self) -> Attributes {
        use Attributes as A;
        let returning = A::NO_UNWIND | A::WILL_RETURN | A::NO_MERGE;
        match self {
            Self::Llvm | Self::Math => {
                A::NO_UNWIND | A::WILL_RETURN | A::NO_MEMORY | A::SPECULATABLE
            }
            Self::Constant => returning | A::NO_MEMORY,
            Self::Derivative => returning | A::NO_MEMORY | A::CONVERGENT,
            Self::ReadsHidden => returning | A::ONLY_HIDDEN_MEMORY | A::READS_MEMORY,
            Self::WritesHidden => returning | A::ONLY_HIDDEN_MEMORY,
            Self::Wave => returning | A::ONLY_HIDDEN_MEMORY | A::READS_MEMORY | A::CONVERGENT,
            Self::Barrier => returning | A::CONVERGENT,
            Self::Once => returning | A::CONVERGENT | A::NO_DUPLICATE,
            Self::Exit => A::NO_UNWIND | A::NO_MERGE | A::NO_RETURN,
        }
    }
}

bitflags::bitflags! {
    /// The operand of `shader.barrier`. It needs a memory bit, and takes one of the two resource bits.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Barrier: u32 {
        const WAIT_FOR_GROUP = 1;
        const RESOURCES_IN_DEVICE = 2;
        const RESOURCES_IN_GROUP = 4;
        const GROUP_SHARED = 8;
    }
}

impl Intrinsic {
    /// The intrinsic that a function declares.
    pub fn of(function: Function<'_>) -> Option<Self> {
        Self::named(Self::strip_overload(function.name()))
    }

    /// `llvm.fptosi.sat` for `llvm.fptosi.sat.i32.f32`.
    pub fn strip_overload(mut name: &str) -> &str {
        loop {
            let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
            match stem.as_bytes() {
                [.., b'.', b'i' | b'f'] if stem.len() < name.len() => {
                    name = &stem[..stem.len() - 2]
                }
                _ => break,
            }
        }
        name
    }

    pub fn is_overloaded(self) -> bool {
        matches!(self.returns(), Returns::T | Returns::Texel | Returns::FourT)
            || self.operands().iter().any(|&(_, operand)| operand == Operand::T)
    }

    /// Where the operand with this name stands among a call's arguments.
    pub fn position_of(self, name: &str) -> Option<usize> {
        let operands = self.operands();
        let index = operands.iter().position(|&(known, _)| known == name)?;
        Some(
            operands[..index]
                .iter()
                .map(|&(_, operand)| if operand == Operand::Resource { 3 } else { 1 })
                .sum(),
        )
    }
}
