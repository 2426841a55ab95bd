//! Gives naga's `OpLine`s their places.
//!
//! naga counts the lines from the top of the file for each statement, which takes the square of its length.
//! So it gets a short text of one line, in which each statement's column is its number, modulo the width.

use crate::module::Module;
use naga::{Block, Span, Statement};
use spirv::Op;

/// Each number is looked for from the one before it, so naga may leave out this many statements in a row.
const WIDTH: usize = 1024;

/// Where each statement starts in the source, in the order in which naga writes them.
pub(super) struct Starts(Vec<usize>);

/// The text that naga takes for the source.
pub(super) fn stand_in() -> String {
    " ".repeat(WIDTH)
}

impl Starts {
    /// Takes the places out of a module that has only one entry point, and leaves numbers.
    pub fn take(module: &mut naga::Module) -> Self {
        let mut starts = Self(Vec::new());
        let functions = module.functions.iter_mut().map(|(_, function)| function);
        for function in functions.chain(module.entry_points.iter_mut().map(|it| &mut it.function)) {
            starts.take_from(&mut function.body, true);
        }
        starts
    }

    /// Returns whether naga goes on writing behind the block's last statement.
    fn take_from(&mut self, block: &mut Block, mut is_written: bool) -> bool {
        for (statement, span) in block.span_iter_mut() {
            if let Some(span) = span {
                let number = (self.0.len() % WIDTH) as u32;
                self.0.extend(is_written.then(|| span.to_range().map_or(0, |range| range.start)));
                *span = Span::new(number, number + 1);
            }
            match statement {
                Statement::Break | Statement::Continue | Statement::Return { .. } => {
                    is_written = false
                }
                Statement::Block(inner) => is_written = self.take_from(inner, is_written),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    self.take_from(first, is_written);
                    self.take_from(second, is_written);
                }
                Statement::Switch { cases, .. } => {
                    cases.iter_mut().for_each(|case| _ = self.take_from(&mut case.body, is_written))
                }
                _ => {}
            }
        }
        is_written
    }

    pub fn put_back(self, module: &mut Module, text: &str) {
        let (mut lines, mut number) = (Vec::new(), 0);
        for instruction in module.code.iter_mut().filter(|it| it.op() == Op::Line) {
            let column = instruction.operands[2] as usize - 1;
            number += (column + WIDTH - number % WIDTH) % WIDTH;
            lines.push((self.0.get(number).copied().unwrap_or(0), &mut instruction.operands[1..]));
        }
        lines.sort_by_key(|line| line.0);
        let (mut characters, mut place) = (text.char_indices().peekable(), [1, 1]);
        for (start, operands) in lines {
            while let Some((_, character)) = characters.next_if(|&(at, _)| at < start) {
                place =
                    if character == '\n' { [place[0] + 1, 1] } else { [place[0], place[1] + 1] };
            }
            operands.copy_from_slice(&place);
        }
    }
}
