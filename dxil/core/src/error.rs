//! Errors and warnings, with their place in the input.

use std::fmt;

use crate::ShaderModel;

/// The result of everything in dxilc that can fail.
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
pub struct Error(Box<Details>);

/// Boxed, so that a `Result` of a value stays in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    diagnostic: Diagnostic,
    stage_index: Option<usize>,
    cause: Option<String>,
}

impl Error {
    /// Which of the inputs of `Compiler::link` or `Compiler::library` is at fault, if one is.
    pub fn stage_index(&self) -> Option<usize> {
        self.0.stage_index
    }

    /// Whose problem it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// At least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        std::slice::from_ref(&self.0.diagnostic)
    }
}

#[doc(hidden)]
impl Error {
    #[cold]
    fn new(kind: ErrorKind, message: &dyn fmt::Display) -> Self {
        let diagnostic = Diagnostic::new(message);
        Self(Box::new(Details { kind, diagnostic, stage_index: None, cause: None }))
    }

    pub fn invalid(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidInput, &message)
    }

    pub fn options(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidOptions, &message)
    }

    pub fn unsupported(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, &message)
    }

    pub fn limit(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Limit, &message)
    }

    pub fn internal(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, &format_args!("this is a bug in dxilc: {message}"))
    }

    pub fn needs_model(what: impl fmt::Display, model: ShaderModel) -> Self {
        let message = format!("{what} needs shader model {model}: pass --shader-model {model}");
        Self::new(ErrorKind::NeedsShaderModel(model), &message)
    }

    pub fn is_located(&self) -> bool {
        self.0.diagnostic.location != Location::default()
    }

    /// Sets the location, unless one is set: the innermost is the most exact.
    pub fn at(mut self, location: impl FnOnce() -> Location) -> Self {
        if !self.is_located() {
            self.0.diagnostic.location = location();
        }
        self
    }

    pub fn in_stage(mut self, index: usize) -> Self {
        self.0.stage_index = Some(index);
        self
    }

    /// Blames an intrinsic, by its name without overload. A pass knows no locations, but the front
    /// end can tell where that intrinsic was first called.
    pub fn caused_by(mut self, intrinsic: &str) -> Self {
        self.0.cause = Some(intrinsic.to_owned());
        self
    }

    pub fn blamed_intrinsic(&self) -> Option<&str> {
        self.0.cause.as_deref()
    }
}

#[doc(hidden)]
impl Diagnostic {
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), location: Location::default() }
    }

    pub fn at(self, location: Location) -> Self {
        Self { location, ..self }
    }
}

#[doc(hidden)]
impl Location {
    /// An empty name and 0 stand for what is not known.
    pub fn in_file(file: &str, line: u32, column: u32) -> Self {
        let [line, column] = [line, column].map(|number| (number != 0).then_some(number));
        Self { file: (!file.is_empty()).then(|| file.to_owned()), line, column, instruction: None }
    }

    pub fn of_instruction(self, instruction: impl Into<Option<String>>) -> Self {
        Self { instruction: instruction.into(), ..self }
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
        self.0.diagnostic.fmt(f)
    }
}

impl std::error::Error for Error {}
