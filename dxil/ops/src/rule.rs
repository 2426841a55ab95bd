//! How intrinsics become ops, and how SPIR-V instructions become intrinsics.

use crate::{List, Text};

/// Rewrites a call to an intrinsic into a call to an op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Without an overload suffix: `llvm.sin`, `shader.sample`.
    pub intrinsic: Text,
    /// Names of the intrinsic's operands, in order.
    pub operands: List<Text>,
    pub call: Call,
}

/// A call to an op, with one argument for each of its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub opcode: u32,
    pub arguments: List<Argument>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The intrinsic's operand with this index.
    Operand(usize),
    /// A number, converted to the type of the op's operand.
    Const(i64),
    Undef,
    /// The result of another op.
    Call(Call),
}

/// Makes a SPIR-V instruction a call to an intrinsic, with the same operands and result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpirvBinding {
    /// The extended instruction set, or `None` for a core opcode.
    pub set: Option<Text>,
    pub number: u32,
    pub intrinsic: Text,
}

/// Sets that stand for no extended instructions.
impl SpirvBinding {
    /// The number is that of a ray-tracing shader's built-in.
    pub const BUILT_IN: &str = "(built-in)";
    /// It is the opcode of a question to a ray query, about its candidate and its committed hit.
    pub const HITS: [&str; 2] = ["(candidate)", "(committed)"];
}
