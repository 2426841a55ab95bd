//! The first line of an op file, `// dxilc-ops 1`. A file without it has version 1.
//!
//! It is a comment so that it can be read before any syntax that a later version may add.

use crate::error::{Position, Result, fault};

const VERSION: u32 = 1;

pub(super) fn check(file: usize, text: &str) -> Result<()> {
    let line = text.lines().next().unwrap_or_default().trim_end();
    let Some(comment) = line.trim_start_matches('\u{feff}').strip_prefix("//") else {
        return Ok(());
    };
    let ["dxilc-ops", number] = comment.split_whitespace().collect::<Vec<_>>()[..] else {
        return Ok(());
    };
    let at = Position { file, offset: line.len() - number.len() };
    match number.parse::<u32>() {
        Ok(VERSION) => Ok(()),
        Ok(version) => {
            fault(at, format!("this op file has version {version}, and this dxilc reads {VERSION}"))
        }
        Err(_) => fault(at, "expected the version of the op file"),
    }
}
