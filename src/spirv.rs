//! The bytes of a SPIR-V file, as words.

use crate::{Error, Result};

const SPIRV_MAGIC: u32 = 0x0723_0203;

/// The words of a `.spv` file in either byte order.
pub fn spirv_words(bytes: &[u8]) -> Result<Vec<u32>> {
    let (words, rest) = bytes.as_chunks();
    let read = match words.first() {
        Some(&first) if u32::from_le_bytes(first) == SPIRV_MAGIC => u32::from_le_bytes,
        Some(&first) if u32::from_be_bytes(first) == SPIRV_MAGIC => u32::from_be_bytes,
        _ => {
            return Err(Error::invalid(
                "this is not SPIR-V: it does not start with the magic number",
            ));
        }
    };
    if !rest.is_empty() {
        return Err(Error::invalid("this SPIR-V is cut short: its size is not a multiple of 4"));
    }
    Ok(words.iter().copied().map(read).collect())
}
