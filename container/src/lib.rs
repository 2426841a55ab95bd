//! The DXIL container, its parts and its digest.
//!
//! A [`Program`] describes the DXIL side of a shader once; everything else derives from it.

mod enums;
mod program;
mod resource;

pub use enums::*;
pub use program::{Element, EntryPoint, Program, Stage, Version, WaveSize};
pub use resource::Resource;
