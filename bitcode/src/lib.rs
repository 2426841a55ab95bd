//! The LLVM 3.7 module that DXIL is, with a writer, a reader and a printer. Needs no LLVM.

mod model;

pub use model::*;
