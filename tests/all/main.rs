//! Tests of whole shaders, the library and the command, in one program, since each that links LLVM
//! is slow to build.

pub mod support;
