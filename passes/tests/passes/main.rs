//! Tests of the passes. Most are files: see `files.rs`.

mod arithmetic;
mod files;
mod layout;
mod op_files;
mod shader;
