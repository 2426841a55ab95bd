//! A plan's formats and topologies as Direct3D numbers them.

use super::Failure;
use crate::run::format::{Format, Numbers};
use crate::run::plan::{Draw, PATCH_LIST};
use crate::run::values::Encoding::{Float, Signed, Unsigned};

pub(super) const UNKNOWN: u32 = 0;
pub(super) const R32_TYPELESS: u32 = 39;
const D32_FLOAT: u32 = 40;
const D32_FLOAT_S8X24_UINT: u32 = 20;

/// The `DXGI_FORMAT`s of each channel width and count: FLOAT, UNORM, UINT, SNORM and SINT.
const FORMATS: [(u32, usize, [u32; 5]); 10] = [
    (8, 1, [UNKNOWN, 61, 62, 63, 64]),
    (8, 2, [UNKNOWN, 49, 50, 51, 52]),
    (8, 4, [UNKNOWN, 28, 30, 31, 32]),
    (16, 1, [54, 56, 57, 58, 59]),
    (16, 2, [34, 35, 36, 37, 38]),
    (16, 4, [10, 11, 12, 13, 14]),
    (32, 1, [41, UNKNOWN, 42, UNKNOWN, 43]),
    (32, 2, [16, UNKNOWN, 17, UNKNOWN, 18]),
    (32, 3, [6, UNKNOWN, 7, UNKNOWN, 8]),
    (32, 4, [2, UNKNOWN, 3, UNKNOWN, 4]),
];

pub(super) fn dxgi_format(format: Format) -> Result<u32, Failure> {
    let Format { scalar, channels, numbers } = format;
    let bits = scalar.bits();
    let column = match (numbers, scalar) {
        (Numbers::Depth, _) => return Ok(D32_FLOAT),
        (Numbers::Stencil, _) => return Ok(D32_FLOAT_S8X24_UINT),
        // DXIL reads a 64-bit channel as two of 32 bits.
        _ if bits == 64 => {
            return dxgi_format(Format { scalar: Unsigned(32), channels: channels * 2, numbers });
        }
        (_, Float(_)) => 0,
        (Numbers::Normalized, Unsigned(_)) => 1,
        (Numbers::Plain, Unsigned(_)) => 2,
        (Numbers::Normalized, Signed(_)) => 3,
        (Numbers::Plain, Signed(_)) => 4,
    };
    let row = FORMATS.iter().find(|row| (row.0, row.1) == (bits, channels));
    let lack = || Failure::Lacks(format!("formats of {channels} {bits}-bit channels"));
    row.map(|row| row.2[column]).ok_or_else(lack)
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
