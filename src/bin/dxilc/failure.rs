//! Why the command fails, and the exit status that says whose problem it is.

use std::fmt::Display;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use dxilc::ErrorKind;
use dxilc_frontends as frontends;
use serde::{Deserialize, Serialize};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// In rising order of weight: a run with several failures exits with the heaviest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Status {
    Success = 0,
    Refused = 1,
    WrongCall = 2,
    Bug = 70,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    /// More about the message before it, or a remark of the optimizer's.
    Note,
    /// Summaries and timings.
    Info,
}

/// One error or warning.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Message {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub instruction: Option<String>,
    /// The text of `line`.
    pub source_line: Option<String>,
    /// Where it differs from that of the messages around it.
    pub severity: Option<Severity>,
}

impl Message {
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }

    /// Takes its line from the text that it is about.
    pub fn quoting(self, text: &str) -> Self {
        let line = self.line.and_then(|line| text.lines().nth(line.checked_sub(1)? as usize));
        Self { source_line: line.map(String::from), ..self }
    }

    /// Names the file, unless one is named.
    pub fn in_file(mut self, path: &Path) -> Self {
        self.file.get_or_insert_with(|| name_of(path));
        self
    }
}

impl From<&dxilc::Diagnostic> for Message {
    fn from(diagnostic: &dxilc::Diagnostic) -> Self {
        let location = &diagnostic.location;
        Self {
            message: diagnostic.message.clone(),
            file: location.file.clone(),
            line: location.line,
            column: location.column,
            instruction: location.instruction.clone(),
            ..Self::default()
        }
    }
}

impl From<&frontends::SourceDiagnostic> for Message {
    fn from(diagnostic: &frontends::SourceDiagnostic) -> Self {
        let known = |text: String| (!text.is_empty()).then_some(text);
        Self {
            message: diagnostic.message.clone(),
            file: known(diagnostic.file.display().to_string()),
            line: Some(diagnostic.line).filter(|&line| line != 0),
            column: Some(diagnostic.column).filter(|&column| column != 0),
            instruction: None,
            source_line: known(diagnostic.source_line.clone()),
            severity: Some(match diagnostic.severity {
                frontends::Severity::Error => Severity::Error,
                frontends::Severity::Warning => Severity::Warning,
                frontends::Severity::Note => Severity::Note,
            }),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Failure {
    pub status: Status,
    /// Empty where the command has already said all there is to say.
    pub messages: Vec<Message>,
}

impl Failure {
    pub fn new(status: Status, message: impl Display) -> Self {
        Self { status, messages: vec![Message::new(message)] }
    }

    pub fn silent(status: Status) -> Self {
        Self { status, messages: Vec::new() }
    }

    pub fn refused(message: impl Display) -> Self {
        Self::new(Status::Refused, message)
    }

    pub fn wrong_call(message: impl Display) -> Self {
        Self::new(Status::WrongCall, message)
    }

    /// Makes a panic in `work` a failure.
    pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let text = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            Err(Self::new(Status::Bug, format_args!("this is a bug in dxilc: {text}")))
        })
    }

    /// `action` is a verb: "read".
    pub fn io(action: &str, path: &Path, error: io::Error) -> Self {
        Self::refused(format_args!("cannot {action} this: {error}")).in_file(path)
    }

    /// Names the file in the messages that name none.
    pub fn in_file(self, path: &Path) -> Self {
        let messages = self.messages.into_iter().map(|message| message.in_file(path));
        Self { messages: messages.collect(), ..self }
    }
}

impl From<dxilc::Error> for Failure {
    fn from(error: dxilc::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::InvalidOptions => Status::WrongCall,
            ErrorKind::Internal => Status::Bug,
            _ => Status::Refused,
        };
        Self { status, messages: error.diagnostics().iter().map(Message::from).collect() }
    }
}

impl From<frontends::Error> for Failure {
    fn from(error: frontends::Error) -> Self {
        let status = if error.kind == frontends::ErrorKind::Usage {
            Status::WrongCall
        } else {
            Status::Refused
        };
        Self { status, messages: error.diagnostics.iter().map(Message::from).collect() }
    }
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path as messages show it.
pub fn name_of(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}
