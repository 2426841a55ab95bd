//! Keeps the front ends, which recurse over their input, within the stack.

use crate::{Error, ErrorKind, Result};
use std::{panic, thread};

/// Only the pages that get used are ever backed by memory.
const STACK_BYTES: usize = if cfg!(target_pointer_width = "64") { 256 << 20 } else { 32 << 20 };
const MAX_BRACKETS: usize = 256;
const MAX_OPERATORS: usize = 10_000;

pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    // A new thread inherits the modes of its parent.
    let work = || dxilc_core::with_default_floats(work);
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
            Ok(worker) => worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
            Err(error) => {
                Err(Error::new(ErrorKind::Unavailable, format!("cannot start a thread: {error}")))
            }
        }
    })
}

/// Refuses preprocessed text whose syntax tree would be too deep even for that stack.
pub(crate) fn check(text: &str) -> Result<()> {
    let (mut brackets, mut operators) = (0usize, 0usize);
    let mut previous = b' ';
    for byte in text.bytes().filter(|byte| !byte.is_ascii_whitespace()) {
        match byte {
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
            b';' | b',' => operators = 0,
            _ => {}
        }
        // A cast or a subscript nests as an operator does.
        let chained = matches!((previous, byte), (b')', b'(') | (b']', b'['));
        operators += usize::from(chained || b"+-*/%&|^!~<>=?.".contains(&byte));
        if brackets > MAX_BRACKETS {
            return Err(Error::invalid(format!("brackets nest more than {MAX_BRACKETS} deep")));
        }
        if operators > MAX_OPERATORS {
            return Err(Error::invalid(format!(
                "an expression has more than {MAX_OPERATORS} operators"
            )));
        }
        previous = byte;
    }
    Ok(())
}
