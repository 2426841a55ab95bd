//! What can go wrong in each direction.

use crate::PartName;

/// Bytes or metadata that do not follow the format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    #[error("not a DXIL container: it does not start with DXBC")]
    NotAContainer,
    #[error("{0} is cut short")]
    Truncated(&'static str),
    #[error("{place} is malformed: {problem}")]
    Malformed { place: &'static str, problem: String },
    #[error("the container has no {0} part")]
    MissingPart(PartName),
    #[error("{0} is not supported")]
    Unsupported(String),
}

impl ReadError {
    pub(crate) fn malformed(place: &'static str, problem: impl Into<String>) -> Self {
        Self::Malformed { place, problem: problem.into() }
    }
}

/// A description that cannot be stored, or that does not fit its module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    #[error("cannot describe the shader in DXIL: {0}")]
    Program(String),
    #[error("cannot make a root signature: {0}")]
    RootSignature(String),
    #[error("the container would be larger than 4 GiB")]
    TooLarge,
}
