//! The words that all of dxilc's crates use, each defined once.
//!
//! Programs take them from `dxilc` or from the crate that they work with. What is hidden from the
//! documentation serves those crates, and may change.

#[doc(hidden)]
pub mod dominators;
mod enumerations;
mod error;
mod floats;
mod parse;
mod scalar;
mod stage;
mod version;

pub use error::{Diagnostic, Error, ErrorKind, Location, Result};
#[doc(hidden)]
pub use floats::with_default_floats;
pub use scalar::{Scalar, ScalarKind};
pub use stage::{ShaderKind, Stage};
pub use version::{ShaderModel, ValidatorVersion, Version};
