//! Passes that make the code better, and may be left out.

pub(crate) mod bound_ids;
pub(crate) mod combine;
pub(crate) mod drop_uniform_marks;
pub(crate) mod flatten_discards;
pub(crate) mod fold_branches;
pub(crate) mod forward_copies;
pub(crate) mod hoist_constant_arrays;
pub(crate) mod hoist_invariants;
pub(crate) mod inform_llvm;
pub(crate) mod llvm;
pub(crate) mod mark_invariant;
pub(crate) mod merge_buffer_accesses;
#[cfg(feature = "pipelines")]
pub(crate) mod pin_calls;
pub(crate) mod pin_joins;
pub(crate) mod remove_dead_code;
pub(crate) mod remove_repeats;
#[cfg(feature = "pipelines")]
pub(crate) mod tame_pipeline;
