//! Errors and warnings, as the lowering and the passes report them.

use crate::ShaderModel;
use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Whose problem an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input breaks the rules of its own language.
    Invalid,
    /// The input is valid, but DXIL cannot say it, or not with the options given.
    Unsupported,
    /// The input needs this shader model, and an older one was asked for.
    NeedsModel(ShaderModel),
    /// The input is larger than dxilc allows.
    Limit,
    /// A bug in dxilc.
    Internal,
}

/// Where in the input something is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The SPIR-V instruction, such as `%12 = OpLoad`; or empty.
    pub instruction: String,
    /// The source file; or empty.
    pub file: String,
    /// From 1; 0 where it is not known.
    pub line: u32,
    /// From 1; 0 where it is not known.
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub place: Option<Place>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None }
    }
}

/// Boxed, so that a `Result` of a value stays in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, Diagnostic, Option<String>)>);

impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, Diagnostic::new(message), None)))
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub fn internal(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Internal, message)
    }

    pub fn needs_model(what: impl fmt::Display, model: ShaderModel) -> Self {
        Self::new(
            ErrorKind::NeedsModel(model),
            format!("{what} needs shader model {model}: pass --shader-model {model}"),
        )
    }

    /// Sets the place, unless one is set: the innermost is the most exact.
    pub fn at(mut self, place: impl FnOnce() -> Place) -> Self {
        self.0.1.place.get_or_insert_with(place);
        self
    }

    /// Blames an intrinsic, by its name without overload. A pass knows no places, but the front end can
    /// tell where that intrinsic was first called.
    pub fn caused_by(mut self, intrinsic: &str) -> Self {
        self.0.2 = Some(intrinsic.to_owned());
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0.1
    }

    pub fn cause(&self) -> Option<&str> {
        self.0.2.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match &self.place {
            Some(place) if !place.instruction.is_empty() => {
                write!(f, " (at {})", place.instruction)
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic().fmt(f)
    }
}

impl std::error::Error for Error {}
