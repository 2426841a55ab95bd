//! The passes that turn dxilc's shader IR into DXIL.
//!
//! A [`Job`] holds one shader. A [`Pipeline`] takes it through the passes, whose order is in `pipeline.rs`.
//! The folders `import`, `optimize`, `legalize`, `workarounds` and `emit` share `analysis`. Each may
//! import only those before it.

mod analysis;
mod edges;
mod editor;
mod emit;
mod import;
mod job;
mod legalize;
pub mod link;
mod optimize;
mod options;
mod pass;
mod pipeline;
mod workarounds;

pub use emit::FIRST_SYSTEM_ROW;
pub use import::{clang_interface, clang_warnings, expand_printf, raise};
pub use job::{Emitted, Job, Observer};
pub use options::*;
pub use pipeline::{Legal, Level, Pipeline};
