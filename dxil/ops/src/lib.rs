//! The table of DXIL operations, and a reader for op files.
//!
//! [`OpTable::standard`] is the table of `dxil-ops.td`, [`OpTable::extended`] adds an op file to a
//! table, and [`OpTable::grammar`] writes one as JSON. Nothing here needs LLVM.
//!
//! ```
//! use dxilc_ops::{OpTable, Overload, Scalar, ShaderModel, Stage};
//!
//! let op = OpTable::standard().op_named("DerivFineX").unwrap();
//! assert_eq!(op.function_name(Overload::Scalar(Scalar::F32)), "dx.op.unary.f32");
//! assert_eq!(op.least_model(Stage::Compute), Some(ShaderModel::new(6, 6)));
//! assert_eq!(op.least_model(Stage::Vertex), None);
//! ```

mod error;
mod generate;
mod grammar;
mod op;
mod read;
mod rule;
#[doc(hidden)]
pub mod semantics;
mod table;
mod tablegen;
mod types;

pub use dxilc_core::{Scalar, ShaderKind as Stage, Version as ShaderModel};
pub use error::Error;
pub use grammar::{GRAMMAR_SCHEMA, GRAMMAR_VERSION};
pub use op::{Attribute, Memory, Op, Since, StructOverload, Trait};
pub use rule::{Argument, Call, Rule, SpirvBinding};
pub use table::{OpFile, OpTable, ShaderFlag};
pub use types::{Declaration, Operand, Overload, OverloadSet, Struct, Type, ValueType};
pub use types::{MATRIX_TYPE, matrix_shape};

/// A string that is constant data in a generated table, and owned in one read at run time.
pub type Text = std::borrow::Cow<'static, str>;

/// A list that is constant data in a generated table, and owned in one read at run time.
pub type List<T> = std::borrow::Cow<'static, [T]>;
