//! What this library and `dxilc-run-worker` say to each other. It is no part of the public interface.
//!
//! The library sends a plan with its code and gets a [`Reply`].

use serde::{Deserialize, Serialize};

pub use super::compare::Contents;
pub use super::conventions::{Content, SHADER_RECORD_SPACE, runtime_data};
pub use super::format::{Format, Numbers};
pub use super::plan::*;
pub use super::reflect::{Image, Type, Variable, reflect};
use super::request::Compiled;
pub use super::values::Encoding;

/// The number after the `+` rises when a message changes.
pub const VERSION: &str = concat!("dxilc-harness ", env!("CARGO_PKG_VERSION"), "+3");

/// A plan's shaders, by pass.
#[derive(Serialize, Deserialize)]
pub enum Code {
    Spirv(Vec<Vec<Vec<u32>>>),
    Dxil(Vec<Vec<Compiled>>),
    /// Runs nothing; the reply is the SPIR-V that dxil-spirv makes of each shader.
    Translate(Vec<Vec<Compiled>>),
}

pub type Reply = Result<Contents, String>;
