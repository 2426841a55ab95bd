//! Checks, lists and compares DXIL containers. Needs no LLVM, and is safe on any bytes.
//!
//! - [`check`] finds faults, among them some that DXC's validator lets through.
//! - [`listing`] gives the disassembly, and [`assemble_listing`] the container again.
//! - [`reflect`] tells a shader's resources, signatures and properties.
//! - [`compare`] tells how two containers differ.
//! - [`link_mismatches`] tells whether two stages fit together, and [`pipeline_mismatches`] whether
//!   all of a pipeline does.

mod check;
mod compare;
mod link;
mod listing;
mod reflect;
mod shader;
mod text;

pub use check::{CheckOptions, Fault, Rule, check};
pub use compare::{
    COMPARISON_VERSION, CompareOptions, Comparison, Difference, Execution, Pair, Thresholds, Topic,
};
pub use compare::{Memory, compare, mean_operations_ratio, memory, op_counts, operations};
pub use link::{Mismatch, link_mismatches, pipeline_mismatches};
pub use listing::{Assembly, ListingError, assemble_listing, listing};
pub use reflect::{ElementReflection, EntryReflection, PartReflection, ResourceReflection};
pub use reflect::{REFLECTION_VERSION, Reflection, reflect};
pub use shader::{Error, Shader};
pub use text::steers_terminal;
