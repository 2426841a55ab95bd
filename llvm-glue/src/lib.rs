//! inkwell, and what it lacks.
//!
//! Blocks, functions, globals, opcodes and predicates are inkwell's own types, and its builder makes the
//! instructions. [`Value`] and [`Type`] stand for any of its typed values and types: a shader's types are
//! known only at run time, and inkwell's enums panic on the labels, tokens and target types that IR from
//! outside may hold. So what reads such IR calls LLVM directly, as does what inkwell has no call for.
//! A few more direct calls are marked "Hot", with what inkwell's way adds to a compile's instructions.
//!
//! # Dangling handles
//!
//! As in inkwell, a handle borrows only its context, so the compiler cannot tell when its object is freed.
//! Any use of it after that is undefined behaviour, though no function here is marked `unsafe` for it.
//! Dropping a [`Module`] frees all that is in it, and every other function that frees says so under
//! **Frees**. This is why the crate is not part of dxilc's public API.

mod block;
mod builder;
mod context;
mod foreign;
mod function;
mod instruction;
mod metadata;
mod mirrored;
mod module;
mod optimizer;
mod places;
mod remarks;
mod shim;
mod types;
mod uniformity;
mod value;

pub use block::BlockExt;
pub use builder::Builder;
pub use context::Context;
pub use foreign::ReadError;
pub use function::FunctionExt;
pub use inkwell::values::{FunctionValue, InstructionOpcode as Opcode, MetadataValue};
pub use inkwell::{self, AtomicRMWBinOp, FloatPredicate, IntPredicate};
pub use inkwell::{basic_block::BasicBlock, module::Linkage};
pub use mirrored::{Attributes, Census, Pass};
pub use module::Module;
pub use optimizer::{Optimizer, run_pipeline};
pub use places::{assign, assign_phi};
pub use remarks::Remark;
pub use types::{TargetType, Type, TypeKind};
pub use uniformity::Uniformity;
pub use value::{Value, ValueKind};

/// Bytes that are not UTF-8 read as a replacement character.
fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or("\u{fffd}")
}
