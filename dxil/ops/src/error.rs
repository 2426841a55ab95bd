//! A mistake in an op file, and how it is shown.

use std::fmt;

/// A place in one of the files being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub file: usize,
    pub offset: usize,
}

/// A mistake whose place has not been turned into a line and column yet.
#[derive(Debug)]
pub(crate) struct Fault {
    pub at: Position,
    pub message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Fault>;

pub(crate) fn fault<T>(at: Position, message: impl Into<String>) -> Result<T> {
    Err(Fault { at, message: message.into() })
}

/// A mistake in an op file. `Display` shows the line with a caret under the place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    pub message: String,
    pub source_line: String,
}

impl Fault {
    /// `files` holds the name and text of each file that was being read.
    pub fn locate(self, files: &[(&str, &str)]) -> Error {
        let (name, text) = files[self.at.file];
        let (before, after) = text.split_at(text.floor_char_boundary(self.at.offset));
        let start = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        let end = after.lines().next().unwrap_or_default();
        Error {
            file: name.to_owned(),
            line: before.matches('\n').count() + 1,
            column: start.chars().count() + 1,
            message: self.message,
            source_line: format!("{start}{end}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Characters shown on each side of the caret.
        const REACH: usize = 120;
        let before = self.column.saturating_sub(1);
        let skipped = before.saturating_sub(REACH);
        let shown = self.source_line.chars().skip(skipped).take(2 * REACH);
        let shown: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        writeln!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)?;
        write!(f, "{shown}\n{:indent$}^", "", indent = before - skipped)
    }
}

impl std::error::Error for Error {}
