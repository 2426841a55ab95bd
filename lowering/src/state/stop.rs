//! The ways in which lowering ends early.

use dxilc_shader_ir::Error;
use std::fmt::Display;

pub type Result<T, E = Stop> = std::result::Result<T, E>;

/// Only the first is an error. The others have no message, and each has one place that takes it up.
/// What they ask for is left in the state, so that a `Result` stays small.
pub enum Stop {
    Refused(Error),
    /// The instruction is to be lowered once for each variable in `Choices::open`.
    Undecided,
    /// Lowering is to start over, since `Shared::fixed_specs` has grown.
    Respecialize,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl Stop {
    pub fn needs_preview(what: impl std::fmt::Display) -> Self {
        Self::unsupported(format!(
            "{what} needs the preview of shader model 6.10: pass --ops dxil-preview-ops.td"
        ))
    }

    pub fn invalid(message: impl Display) -> Self {
        Error::invalid(message).into()
    }

    pub fn unsupported(message: impl Display) -> Self {
        Error::unsupported(message).into()
    }

    pub fn limit(message: impl Display) -> Self {
        Error::limit(message).into()
    }
}
