//! Lowers SPIR-V to dxilc's shader IR.

mod options;

pub use options::{DrawBase, Flip, Options, SpecValue, TessellationState};
