//! The table of DXIL operations, and a reader for op files.
//!
//! `OpTable::standard()` is the table of `dxil-ops.td`; `extended` adds an op file to a table.

mod error;
mod generate;
mod op;
mod read;
mod rule;
mod table;
mod tablegen;
mod types;

pub use error::Error;
pub use op::{Attribute, Memory, Op, ShaderModel, Since, Stage, StructOverload, Trait};
pub use rule::{Argument, Call, Rule, SpirvBinding};
pub use table::{OpFile, OpTable, ShaderFlag};
pub use types::{Declaration, Operand, Overload, Scalar, Struct, Type, ValueType};

/// A string that is constant data in a generated table, and owned in one read at run time.
pub type Text = std::borrow::Cow<'static, str>;

/// A list that is constant data in a generated table, and owned in one read at run time.
pub type List<T> = std::borrow::Cow<'static, [T]>;
