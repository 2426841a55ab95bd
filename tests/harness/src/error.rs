//! What can go wrong when a judge is asked.

use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The judge is not installed. Tests should fail on this, not skip.
    #[error("{judge} is missing (looked for {looked_for}); scripts/install-judges installs it")]
    Missing { judge: String, looked_for: String },
    /// The judge read the input and found fault with it.
    #[error("{judge} rejects this:\n{message}")]
    Rejected { judge: String, message: String },
    /// The judge crashed or ran out of time.
    #[error("{judge} crashed: {message}")]
    Crashed { judge: String, message: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Shows the message itself, so that `unwrap` in a test prints a judge's lines as lines.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
