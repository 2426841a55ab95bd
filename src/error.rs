//! Errors and warnings, with their place in the input.

use std::any::Any;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use dxilc_shader_ir as ir;

use crate::ShaderModel;

/// The result of everything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose problem an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input breaks the rules of its own language or format.
    InvalidInput,
    /// The input is valid, but DXIL cannot say it, or not with the options given.
    Unsupported,
    /// The input needs this shader model, and an older one was asked for.
    NeedsShaderModel(ShaderModel),
    /// The input is larger than dxilc allows.
    Limit,
    /// The options are out of range or contradict each other.
    InvalidOptions,
    /// A bug in dxilc.
    Internal,
}

/// Where in the input something is. Source lines are known where the SPIR-V has debug information.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The source file.
    pub file: Option<String>,
    /// Counted from 1.
    pub line: Option<u32>,
    /// Counted from 1.
    pub column: Option<u32>,
    /// The SPIR-V instruction, such as `%12 = OpLoad`.
    pub instruction: Option<String>,
}

/// One message about the input: a warning, or a part of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong, and the option that would help.
    pub message: String,
    /// As much of the place as is known.
    pub location: Location,
}

/// Why nothing was produced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
    stage_index: Option<usize>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, diagnostics: vec![Diagnostic::new(message)], stage_index: None }
    }

    pub(crate) fn input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub(crate) fn options(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidOptions, message)
    }

    pub(crate) fn unsupported(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn internal(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, format_args!("this is a bug in dxilc: {message}"))
    }

    pub(crate) fn from_ir(error: ir::Error) -> Self {
        let mut diagnostic = Diagnostic::from_ir(error.diagnostic().clone());
        let kind = match error.kind() {
            ir::ErrorKind::Invalid => ErrorKind::InvalidInput,
            ir::ErrorKind::Unsupported => ErrorKind::Unsupported,
            ir::ErrorKind::NeedsModel(model) => ErrorKind::NeedsShaderModel(ShaderModel(model.0)),
            ir::ErrorKind::Limit => ErrorKind::Limit,
            ir::ErrorKind::Internal => {
                diagnostic.message.insert_str(0, "this is a bug in dxilc: ");
                ErrorKind::Internal
            }
        };
        Self { kind, diagnostics: vec![diagnostic], stage_index: None }
    }

    pub(crate) fn at(mut self, location: Location) -> Self {
        self.diagnostics[0].location = location;
        self
    }

    pub(crate) fn in_stage(self, index: usize) -> Self {
        Self { stage_index: Some(index), ..self }
    }

    /// Which of the inputs of [`Compiler::link`](crate::Compiler::link) or
    /// [`Compiler::library`](crate::Compiler::library) is at fault, if one is.
    pub fn stage_index(&self) -> Option<usize> {
        self.stage_index
    }

    /// Whose problem it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// At least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl Diagnostic {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), location: Location::default() }
    }

    pub(crate) fn from_ir(diagnostic: ir::Diagnostic) -> Self {
        let text = |text: String| (!text.is_empty()).then_some(text);
        let number = |number: u32| (number != 0).then_some(number);
        let place = diagnostic.place.unwrap_or_default();
        let location = Location {
            file: text(place.file),
            line: number(place.line),
            column: number(place.column),
            instruction: text(place.instruction),
        };
        Self { message: diagnostic.message, location }
    }
}

/// Prints `file:line:column: message (at instruction)`, less the parts that are not known.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location { file, line, column, instruction } = &self.location;
        if let Some(file) = file {
            write!(f, "{file}:")?;
            for number in [line, column].into_iter().map_while(Option::as_ref) {
                write!(f, "{number}:")?;
            }
            f.write_str(" ")?;
        }
        f.write_str(&self.message)?;
        instruction.iter().try_for_each(|instruction| write!(f, " (at {instruction})"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// Runs `work`, and reports a panic in it as our bug. The caller must drop what `work` changed.
pub(crate) fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|payload| Err(Error::internal(panic_message(&*payload))))
}

fn panic_message(payload: &dyn Any) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("a panic")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_our_bug() {
        let error = catching_panics::<()>(|| panic!("index {} is wrong", 3)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Internal);
        assert_eq!(error.to_string(), "this is a bug in dxilc: index 3 is wrong");
    }
}
