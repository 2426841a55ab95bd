//! Debug printf on the CPU's side: formats, the table that holds them, and the text of the buffer
//! that a shader fills. Nothing here needs LLVM. `docs/printf.md` has the layouts.
//!
//! Errors are plain messages: each is a fault of the text or the bytes that were given.

#![forbid(unsafe_code)]

mod format;
pub mod layout;
mod log;
mod render;
mod table;

pub use format::{Format, ValueKind, ValueType};
pub use log::{Log, Message};
pub use table::{TABLE_VERSION, Table};
