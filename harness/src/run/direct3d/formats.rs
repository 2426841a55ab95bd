//! A plan's formats and topologies as Direct3D numbers them.

use super::Failure;
use crate::run::format::{Format, Numbers};
use crate::run::plan::{Draw, PATCH_LIST};
use crate::run::values::Scalar::{Float, Signed, Unsigned};

pub(super) const UNKNOWN: u32 = 0;
pub(super) const R32_TYPELESS: u32 = 39;
const D32_FLOAT: u32 = 40;
const D32_FLOAT_S8X24_UINT: u32 = 20;

/// A `DXGI_FORMAT`. DXIL reads a 64-bit channel as two unsigned ones of 32 bits.
pub(super) fn dxgi_format(format: Format) -> Result<u32, Failure> {
    let Format { scalar, channels, numbers } = format;
    // The UINT format of each size. The other kinds of number lie around it.
    let unsigned = match (scalar.bits(), channels) {
        (8, 1) => 62,
        (8, 2) => 50,
        (8, 4) => 30,
        (16, 1) => 57,
        (16, 2) => 36,
        (16, 4) => 12,
        (32, 1) => 42,
        (32, 2) | (64, 1) => 17,
        (32, 3) => 7,
        (32, 4) | (64, 2) => 3,
        (bits, _) => {
            return Err(Failure::Lacks(format!("formats of {channels} {bits}-bit channels")));
        }
    };
    Ok(match (numbers, scalar) {
        (Numbers::Depth, _) => D32_FLOAT,
        (Numbers::Stencil, _) => D32_FLOAT_S8X24_UINT,
        (Numbers::Normalized, Signed(_)) => unsigned + 1,
        (Numbers::Normalized, _) | (_, Float(32)) => unsigned - 1,
        (_, Unsigned(_) | Signed(64) | Float(64)) => unsigned,
        (_, Signed(32)) => unsigned + 1,
        (_, Signed(_)) => unsigned + 2,
        // The depth format D16_UNORM stands among those of one channel.
        (_, Float(_)) => unsigned - if channels == 1 { 3 } else { 2 },
    })
}

/// A `D3D12_PRIMITIVE_TOPOLOGY_TYPE` and a `D3D_PRIMITIVE_TOPOLOGY`.
pub(super) fn topology(draw: &Draw) -> Result<(u32, u32), Failure> {
    let [point, line, triangle, patch] = [1, 2, 3, 4];
    let number = draw.topology as u32;
    Ok(match draw.topology {
        0 => (point, 1),
        1 | 2 => (line, number + 1),
        3 | 4 => (triangle, number + 1),
        6 | 7 => (line, number + 4),
        8 | 9 => (triangle, number + 4),
        PATCH_LIST => (patch, 32 + draw.patch_points),
        _ => return Err(Failure::Lacks("triangle fans".into())),
    })
}
