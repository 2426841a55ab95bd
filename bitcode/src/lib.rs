//! The LLVM 3.7 module that DXIL is, with a writer, a reader and a printer. Needs no LLVM.
//!
//! ```
//! use dxilc_bitcode::{Body, DataLayout, Function, Module, Op, TypeId};
//!
//! let mut module = Module::new(DataLayout::MinPrecision);
//! let mut main = Function::new("main", module.function_type(TypeId::VOID, &[]));
//! main.body.insert(Body::default()).push(Op::Return, TypeId::VOID, &[]);
//! module.add_function(main);
//! assert_eq!(dxilc_bitcode::write(&module).bytes[..4], *b"BC\xC0\xDE");
//! ```

mod codes;
mod model;
mod write;

pub use model::*;
pub use write::{Bitcode, PATCH_BITS, Patch, PatchError, patch, write};
