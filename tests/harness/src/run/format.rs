//! Formats of texels and vertex attributes, by the names that tests use.

use serde::{Deserialize, Serialize};

use super::values::Encoding::{self, Float, Signed, Unsigned};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format {
    /// The type of a channel in memory.
    pub scalar: Encoding,
    pub channels: usize,
    pub numbers: Numbers,
}

/// What a shader makes of the numbers in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Numbers {
    Plain,
    Normalized,
    Depth,
    Stencil,
}

impl Format {
    pub const DEPTH: Self = Self { scalar: Float(32), channels: 1, numbers: Numbers::Depth };
    pub const STENCIL: Self = Self { scalar: Unsigned(8), channels: 1, numbers: Numbers::Stencil };

    /// GLSL's image format names, with `rgb` as well, and `depth` and `stencil`.
    pub fn named(name: &str) -> Option<Self> {
        let (channels, rest) = match name {
            "depth" => return Some(Self::DEPTH),
            "stencil" => return Some(Self::STENCIL),
            _ => name.split_at(name.find(|c: char| c.is_ascii_digit())?),
        };
        let channels = ["r", "rg", "rgb", "rgba"].iter().position(|&own| own == channels)? + 1;
        let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let (scalar, numbers) = match (rest.strip_suffix(suffix)?.parse().ok()?, suffix) {
            (bits @ (8 | 16), "") => (Unsigned(bits), Numbers::Normalized),
            (bits @ (8 | 16), "_snorm") => (Signed(bits), Numbers::Normalized),
            (bits @ (8 | 16 | 32 | 64), "ui") => (Unsigned(bits), Numbers::Plain),
            (bits @ (8 | 16 | 32 | 64), "i") => (Signed(bits), Numbers::Plain),
            (bits @ (16 | 32 | 64), "f") => (Float(bits), Numbers::Plain),
            _ => return None,
        };
        Some(Self { scalar, channels, numbers })
    }

    pub fn plain(scalar: Encoding, channels: usize) -> Option<Self> {
        (1..=4).contains(&channels).then_some(Self { scalar, channels, numbers: Numbers::Plain })
    }

    pub fn size(self) -> usize {
        self.scalar.size() * self.channels
    }
}
