//! The contents of each part: writers that follow the validator byte for byte, and readers.

mod pipeline_state;
mod pipeline_state_reader;
mod program_header;
mod runtime_data;
mod runtime_sections;
mod runtime_stages;
mod signature;
mod subobjects;

pub(crate) use pipeline_state::write_pipeline_state;
pub use pipeline_state_reader::{PipelineBinding, PipelineElement, PipelineState};
pub use program_header::ProgramHeader;
pub(crate) use runtime_data::{Library, write_runtime_data};
pub use runtime_data::{RuntimeData, RuntimeFunction, RuntimeResource};
pub(crate) use signature::write_signature;
pub use signature::{SignatureRow, read_signature};
pub(crate) use subobjects::read_subobjects;
