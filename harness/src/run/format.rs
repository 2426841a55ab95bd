//! Formats of texels and vertex attributes, by the names that tests use.

use ash::vk::Format as F;
use serde::{Deserialize, Serialize};

use super::values::Scalar::{self, Float, Signed, Unsigned};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Format {
    vulkan: i32,
    /// The type of a channel in memory.
    pub scalar: Scalar,
    pub channels: usize,
}

/// The end of a name, its channel type, and the formats with one to four channels.
const FAMILIES: [(&str, Scalar, [F; 4]); 14] = [
    ("8", Unsigned(8), [F::R8_UNORM, F::R8G8_UNORM, F::R8G8B8_UNORM, F::R8G8B8A8_UNORM]),
    ("8_snorm", Signed(8), [F::R8_SNORM, F::R8G8_SNORM, F::R8G8B8_SNORM, F::R8G8B8A8_SNORM]),
    ("8ui", Unsigned(8), [F::R8_UINT, F::R8G8_UINT, F::R8G8B8_UINT, F::R8G8B8A8_UINT]),
    ("8i", Signed(8), [F::R8_SINT, F::R8G8_SINT, F::R8G8B8_SINT, F::R8G8B8A8_SINT]),
    (
        "16",
        Unsigned(16),
        [F::R16_UNORM, F::R16G16_UNORM, F::R16G16B16_UNORM, F::R16G16B16A16_UNORM],
    ),
    ("16ui", Unsigned(16), [F::R16_UINT, F::R16G16_UINT, F::R16G16B16_UINT, F::R16G16B16A16_UINT]),
    ("16i", Signed(16), [F::R16_SINT, F::R16G16_SINT, F::R16G16B16_SINT, F::R16G16B16A16_SINT]),
    (
        "16f",
        Float(16),
        [F::R16_SFLOAT, F::R16G16_SFLOAT, F::R16G16B16_SFLOAT, F::R16G16B16A16_SFLOAT],
    ),
    ("32ui", Unsigned(32), [F::R32_UINT, F::R32G32_UINT, F::R32G32B32_UINT, F::R32G32B32A32_UINT]),
    ("32i", Signed(32), [F::R32_SINT, F::R32G32_SINT, F::R32G32B32_SINT, F::R32G32B32A32_SINT]),
    (
        "32f",
        Float(32),
        [F::R32_SFLOAT, F::R32G32_SFLOAT, F::R32G32B32_SFLOAT, F::R32G32B32A32_SFLOAT],
    ),
    ("64ui", Unsigned(64), [F::R64_UINT, F::R64G64_UINT, F::R64G64B64_UINT, F::R64G64B64A64_UINT]),
    ("64i", Signed(64), [F::R64_SINT, F::R64G64_SINT, F::R64G64B64_SINT, F::R64G64B64A64_SINT]),
    (
        "64f",
        Float(64),
        [F::R64_SFLOAT, F::R64G64_SFLOAT, F::R64G64B64_SFLOAT, F::R64G64B64A64_SFLOAT],
    ),
];

impl Format {
    pub const DEPTH: Self = Self { vulkan: F::D32_SFLOAT.as_raw(), scalar: Float(32), channels: 1 };
    pub const STENCIL: Self =
        Self { vulkan: F::S8_UINT.as_raw(), scalar: Unsigned(8), channels: 1 };

    /// GLSL's image format names, with `rgb` as well, and `depth` and `stencil`.
    pub fn named(name: &str) -> Option<Self> {
        let (channels, family) = match name {
            "depth" => return Some(Self::DEPTH),
            "stencil" => return Some(Self::STENCIL),
            _ => name.split_at(name.find(|c: char| c.is_ascii_digit())?),
        };
        let index = ["r", "rg", "rgb", "rgba"].iter().position(|&prefix| prefix == channels)?;
        let (_, scalar, formats) = FAMILIES.iter().find(|(suffix, ..)| *suffix == family)?;
        Some(Self { vulkan: formats[index].as_raw(), scalar: *scalar, channels: index + 1 })
    }

    /// The format that hands shaders its numbers unscaled.
    pub fn plain(scalar: Scalar, channels: usize) -> Option<Self> {
        let (.., formats) = FAMILIES.iter().rfind(|(_, own, _)| *own == scalar)?;
        Some(Self { vulkan: formats.get(channels.checked_sub(1)?)?.as_raw(), scalar, channels })
    }

    pub fn vulkan(self) -> F {
        F::from_raw(self.vulkan)
    }

    pub fn size(self) -> usize {
        self.scalar.size() * self.channels
    }
}
