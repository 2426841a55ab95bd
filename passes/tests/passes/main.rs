//! Tests of the passes. Most are files: see `files.rs`.

mod files;
mod shader;
