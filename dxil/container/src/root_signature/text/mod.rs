//! The text that HLSL's `[RootSignature("...")]` holds. Case does not matter in its keywords.
//!
//! ```text
//! RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), CBV(b0, space = 1), DescriptorTable(SRV(t0)), StaticSampler(s0)
//! ```

mod parse;
mod print;
mod syntax;
mod words;

/// Text that is no root signature, or one that breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct TextError {
    /// In bytes from the start of the text.
    pub offset: usize,
    pub message: String,
}
