//! Tests of whole shaders, the library and the command, in one program, since each that links LLVM
//! is slow to build.

mod bindings;
#[cfg(all(feature = "glslang", feature = "wgsl"))]
mod command;
mod corners;
mod damage;
mod drivers;
mod dxil_input;
mod engines;
mod folder;
#[cfg(all(feature = "glslang", feature = "wgsl"))]
mod host;
mod imports;
mod lean_code;
mod library;
mod limits;
mod linking;
mod model_6_9;
mod op_files;
mod op_twins;
mod patching;
#[cfg(all(feature = "glslang", feature = "wgsl"))]
mod pipelines;
mod preview;
mod printf;
mod rays;
mod root_signatures;
mod run_files;
mod saved_text;
mod shader_ir;
mod stages;
mod stored;
pub mod support;
mod support_table;

#[cfg(feature = "extension")]
#[path = "../../examples/custom_pass.rs"]
pub mod custom_pass;
#[cfg(feature = "extension")]
#[path = "../../examples/inkwell_shader.rs"]
pub mod inkwell_shader;
#[path = "../../examples/librashader.rs"]
pub mod librashader;
#[cfg(feature = "extension")]
#[path = "../../examples/report_nans.rs"]
pub mod report_nans;
#[path = "../../examples/sdl_gpu.rs"]
pub mod sdl_gpu;
