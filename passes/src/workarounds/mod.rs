//! Passes that rewrite valid DXIL because some reader of it has a fault. Each names that reader.
//! None runs without [`Options::workarounds`](crate::Options::workarounds).

pub(crate) mod copy_wave_operands;
#[cfg(feature = "pipelines")]
pub(crate) mod crossings;
pub(crate) mod join_fall_throughs;
pub(crate) mod mark_uneven_copies;
pub(crate) mod protect_loop_phis;
pub(crate) mod remove_self_phis;
pub(crate) mod separate_loop_exits;
pub(crate) mod swap_negated_branches;
