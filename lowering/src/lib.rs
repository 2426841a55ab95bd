//! Lowers SPIR-V to dxilc's shader IR.
//!
//! The entry point is interpreted once from start to end. Calls are inlined, variables become SSA values,
//! and every SPIR-V value becomes a list of scalars, so that LLVM starts from code that is nearly clean.
//! The module is checked on the way: what comes out is well-formed LLVM IR whatever went in.
//!
//! Each folder uses only those above it in this list, but for the one seam `state::Stages`.
//!
//! | Folder | Its job |
//! |---|---|
//! | `read` | The module's words, types and control flow. It emits nothing |
//! | `state` | The `Lowerer`: what each id stands for, the variables, and the builder `Code` |
//! | `memory` | Where each variable lives, and how it is loaded and stored |
//! | `instructions` | A file for each family of instructions, and `dispatch.rs`, which sends them there |
//! | `stages` | An entry point from start to end, in the shape that DXIL gives its stage |

mod instructions;
mod limits;
mod memory;
mod options;
mod read;
mod stages;
mod state;

pub use options::{DrawBase, Flip, Neighbours, Options, Printf, SpecValue, TessellationState};
pub use read::{Origins, Outline, outline};
pub use stages::{LibraryModule, Lowered, lower, lower_library};
pub use state::Described;
