//! Errors and warnings as values.

use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    /// More about the diagnostic before it, or advice.
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceDiagnostic {
    pub severity: Severity,
    pub message: String,
    pub file: PathBuf,
    /// From 1; 0 where it is not known.
    pub line: u32,
    /// From 1, in characters; 0 where it is not known.
    pub column: u32,
    /// The text of that line, decoded; empty where it is not known.
    pub source_line: String,
    /// What stands at the column, until the column is corrected by it.
    pub(crate) token: String,
}

/// Whose problem an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The source is wrong, or the front end cannot take it.
    Invalid,
    /// An option is wrong or missing.
    Usage,
    /// The front end is not built in, not installed, or does not start.
    Unavailable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    pub kind: ErrorKind,
    /// At least one of them is an error.
    pub diagnostics: Vec<SourceDiagnostic>,
}

impl SourceDiagnostic {
    pub(crate) fn new(severity: Severity, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            severity,
            message,
            file: PathBuf::new(),
            line: 0,
            column: 0,
            source_line: String::new(),
            token: String::new(),
        }
    }

    pub(crate) fn at(self, file: impl Into<PathBuf>, line: u32, column: u32) -> Self {
        Self { file: file.into(), line, column, ..self }
    }

    pub(crate) fn on_token(self, token: &str) -> Self {
        Self { token: token.to_owned(), ..self }
    }
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, diagnostics: vec![SourceDiagnostic::new(Severity::Error, message)] }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// The failure of a front end that printed `log`, of which `diagnostics` could be read.
    pub(crate) fn from_log(mut diagnostics: Vec<SourceDiagnostic>, log: &str) -> Self {
        if !diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            let message = format!("the front end failed: {}", log.trim());
            diagnostics.push(SourceDiagnostic::new(Severity::Error, message));
        }
        Self { kind: ErrorKind::Invalid, diagnostics }
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.diagnostics.iter_mut().for_each(|diagnostic| path.clone_into(&mut diagnostic.file));
        self
    }
}

impl From<SourceDiagnostic> for Error {
    fn from(diagnostic: SourceDiagnostic) -> Self {
        Self { kind: ErrorKind::Invalid, diagnostics: vec![diagnostic] }
    }
}

/// Splits `file:line:column` or `file:line`. The file's name may hold colons of its own.
pub(crate) fn split_place(place: &str) -> Option<(&str, u32, u32)> {
    fn last_number(text: &str) -> Option<(&str, u32)> {
        let (before, number) = text.rsplit_once(':')?;
        Some((before, number.parse().ok()?))
    }
    let (before, last) = last_number(place)?;
    Some(last_number(before).map_or((before, last, 0), |(file, line)| (file, line, last)))
}

/// `file:line:column: error: message`, without the parts that are not known.
impl fmt::Display for SourceDiagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.as_os_str().is_empty() {
            write!(f, "{}:", self.file.display())?;
            for number in [self.line, self.column].into_iter().take_while(|&number| number != 0) {
                write!(f, "{number}:")?;
            }
            f.write_str(" ")?;
        }
        write!(f, "{}: {}", ["error", "warning", "note"][self.severity as usize], self.message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.diagnostics.iter().map(SourceDiagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}
