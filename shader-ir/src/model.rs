//! Shader models.

use std::fmt;

/// Shader model 6.x, by its minor number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel(pub u8);

impl ShaderModel {
    pub const LOWEST: Self = Self(0);
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "6.{}", self.0)
    }
}
