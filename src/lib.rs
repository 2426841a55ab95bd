//! Compiles shaders to DXIL, the shader format of Direct3D 12.
//!
//! ```no_run
//! let spirv = dxilc::spirv_words(&std::fs::read("shader.spv")?)?;
//! let output = dxilc::Compiler::new().compile(&spirv, &dxilc::Options::default())?;
//! for resource in output.reflection().resources {
//!     println!("{}: register {} in space {}", resource.name, resource.register, resource.space);
//! }
//! std::fs::write("shader.dxil", output.bytes())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library has no global state, prints nothing and never ends the process. The same input and
//! options give the same bytes on any thread. `docs/library.md` is its manual.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod apart;
mod bindings;
mod companions;
mod compilation;
mod compiler;
mod description;
mod dxil_input;
mod hook;
mod ir_input;
mod library;
mod link;
mod ops;
mod options;
mod output;
mod panics;
mod patch;
#[cfg(feature = "pipelines")]
mod pipeline;
mod printf;
mod reflection;
mod root_signature;
mod stated;
mod timing;

pub use bindings::{Bindings, FlatLayout, Mapping, Register, RegisterClass, Shift};
pub use compiler::{Compiler, Form};
pub use dxilc_core::{Diagnostic, Error, ErrorKind, Location, Result};
pub use dxilc_core::{ScalarKind as Scalar, ShaderModel, Stage, ValidatorVersion};
/// The inkwell that [`Compiler::compile_module`] and [`Hook::before_optimizing`] speak.
#[cfg(feature = "extension")]
pub use dxilc_llvm_glue::inkwell;
pub use dxilc_lowering::{DrawBase, Flip, SpecValue};
pub use dxilc_shader_ir::{Domain, Spacing};
#[doc(inline)]
pub use dxilc_spirv::words as spirv_words;
pub use hook::Hook;
pub use ops::Ops;
pub use options::{DebugInfo, DebugLevel, DeviceAddress, Optimization, Options, Tessellation};
pub use output::Output;
pub use patch::PatchTable;
#[cfg(feature = "pipelines")]
pub use pipeline::Pipeline;
pub use printf::{Printf, PrintfLog, PrintfMessage, PrintfTable};
pub use reflection::{EntryPoint, Origin, Reflection, Resource, ResourceKind};
pub use reflection::{SignatureElement, SpecConstant};
pub use root_signature::{DescriptorRange, RootParameter, RootSignature};
pub use timing::Timing;
