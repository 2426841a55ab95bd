//! Constants that can be overwritten in finished bitcode.
//!
//! A patchable constant is an ordinary integer record whose VBR8 operand is padded to five chunks.
//! Their 35 bits hold any `i32` with its sign, and every reader takes the padding.

use crate::codes::encode_signed;

/// The width of a patchable field.
pub const PATCH_BITS: u32 = 40;

const CHUNKS: u32 = PATCH_BITS / 8;
const CONTINUATION_MASK: u64 = 0x80_8080_8080;
const CONTINUATION_BITS: u64 = 0x00_8080_8080;

/// Where a patchable constant was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    /// The id that the constant was made with.
    pub id: u32,
    /// Counted from the first bit of the bitcode.
    pub bit_offset: u64,
}

/// The offset given to [`patch`] is not that of a patchable field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no patchable constant at bit {0}")]
pub struct PatchError(pub u64);

pub(super) fn field(value: u32) -> u64 {
    let number = encode_signed((value as i32).into());
    (0..CHUNKS).fold(CONTINUATION_BITS, |field, i| field | (number >> (7 * i) & 0x7F) << (8 * i))
}

/// Overwrites the patchable constant at `bit_offset`. `bytes` may be a whole container if the
/// offset counts from its start; its digest is then out of date.
///
/// # Errors
/// If the bits there are out of range or do not have a patchable field's shape. Nothing is changed.
pub fn patch(bytes: &mut [u8], bit_offset: u64, value: u32) -> Result<(), PatchError> {
    let shift = (bit_offset % 8) as u32;
    let length = (shift + PATCH_BITS).div_ceil(8) as usize;
    let window = usize::try_from(bit_offset / 8)
        .ok()
        .and_then(|start| bytes.get_mut(start..)?.get_mut(..length))
        .ok_or(PatchError(bit_offset))?;
    let old = window.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    if old >> shift & CONTINUATION_MASK != CONTINUATION_BITS {
        return Err(PatchError(bit_offset));
    }
    let mask = ((1 << PATCH_BITS) - 1) << shift;
    let new = old & !mask | field(value) << shift;
    window.copy_from_slice(&new.to_le_bytes()[..length]);
    Ok(())
}
