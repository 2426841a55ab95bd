//! Validates, runs and compares DXIL in test suites.
//!
//! - [`Dxc`] validates and disassembles containers, and compiles HLSL.
//! - [`Wine`] asks Microsoft's `dxil.dll`, which also checks the digest.
//! - [`Vkd3d`] converts containers with a second reader of DXIL.
//! - `run`, with the feature of that name, runs shaders on lavapipe or through Direct3D 12, and
//!   checks their results.
//! - [`tools`] finds the judges, and makes SPIR-V from GLSL or assembly.
//!
//! `scripts/install-judges` in dxilc's repository installs what these need. A judge that is
//! missing gives an error, so that no test passes unjudged.

#[cfg(all(feature = "run", not(unix)))]
compile_error!("the feature `run` needs Linux, where lavapipe and dxil-spirv run in a worker");

#[doc(hidden)]
pub mod corpus;
#[doc(hidden)]
pub mod debugger;
mod dxc;
mod error;
mod host;
#[doc(hidden)]
pub mod peers;
mod random;
#[cfg(all(feature = "run", unix))]
pub mod run;
#[doc(hidden)]
pub mod suite;
pub mod tools;
mod vkd3d;
mod wine;

pub use dxc::Dxc;
pub use error::{Error, Result};
pub use vkd3d::{Conversion, Vkd3d};
pub use wine::Wine;
