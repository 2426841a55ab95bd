//! A reader for the subset of TableGen that op files use. It knows nothing of DXIL.
//!
//! Names are resolved while parsing, and a class is unknown until its definition ends, so no
//! definition can refer to itself. `records` bounds the work that nested classes can cause.

mod lexer;
mod parser;
mod records;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use records::Records;
pub(crate) use view::{Def, Node};

use crate::Error;

/// Reads files, given by name and text, as if each followed the one before.
pub(crate) fn read(files: &[(&str, &str)]) -> Result<Records, Error> {
    let mut records = Records::default();
    for (index, (_, text)) in files.iter().enumerate() {
        let earlier: Vec<&str> = files[..index].iter().map(|file| file.0).collect();
        parser::parse(&mut records, index, text, &earlier).map_err(|fault| fault.locate(files))?;
    }
    Ok(records)
}
