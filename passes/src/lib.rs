//! The passes that turn dxilc's shader IR into DXIL.
//!
//! A [`Job`] holds one shader. A [`Pipeline`] takes it through three steps: `optimize`, `legalize` and
//! `emit`. `pipeline.rs` has the order of all passes.

mod cfg;
mod convergence;
mod editor;
mod emit;
mod import;
mod job;
mod legalize;
pub mod link;
mod loops;
mod optimize;
mod options;
mod pass;
mod pipeline;
mod survey;
mod workarounds;

pub use emit::FIRST_SYSTEM_ROW;
pub use job::{Emitted, Job, Observer};
pub use options::*;
pub use pipeline::{Level, Pipeline};
