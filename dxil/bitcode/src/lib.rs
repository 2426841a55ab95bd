//! The LLVM 3.7 module that DXIL is, with a writer, a reader, a printer and a parser. Needs no LLVM.
//!
//! ```
//! use dxilc_bitcode::{Body, DataLayout, Function, Module, Op, TypeId};
//!
//! let mut module = Module::new(DataLayout::MinPrecision);
//! let mut main = Function::new("main", module.function_type(TypeId::VOID, &[]));
//! main.body.insert(Body::default()).push(Op::Return, TypeId::VOID, &[]);
//! module.add_function(main);
//!
//! let bytes = dxilc_bitcode::write(&module).bytes;
//! let text = dxilc_bitcode::read(&bytes)?.to_string();
//! assert!(text.contains("define void @main() {\n  ret void\n}"));
//! # Ok::<(), dxilc_bitcode::ReadError>(())
//! ```

mod codes;
mod debug_info;
mod model;
mod parse;
mod print;
mod read;
mod write;

pub use model::*;
pub use parse::{ParseError, Parsed, parse, parse_with_kinds};
pub use print::{Annotate, print_annotated};
pub use read::{ReadError, read, read_strictly};
pub use write::{Bitcode, PATCH_BITS, Patch, PatchError, patch, write};
