//! The digest that Direct3D checks before it takes a shader: MD5 with its own way of ending.

use md5::Digest as _;
use md5::block_api::compress;

use crate::PartName;
use crate::error::ReadError;
use crate::layout::Container;
use crate::parts::ProgramHeader;

/// Makes a recent runtime skip the check.
pub const BYPASS_DIGEST: [u8; 16] = [1; 16];
/// Makes a recent runtime skip the check, in developer mode with experimental shader models on.
pub const PREVIEW_DIGEST: [u8; 16] = [2; 16];

const DIGEST_BYTES: std::ops::Range<usize> = 4..20;
const MD5_START: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

/// Which digest a container gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Digest {
    #[default]
    Real,
    /// For code that no released validator accepts.
    Preview,
}

impl Digest {
    pub(crate) fn store(self, container: &mut [u8]) {
        let value = match self {
            Self::Real => digest(container),
            Self::Preview => PREVIEW_DIGEST,
        };
        container[DIGEST_BYTES].copy_from_slice(&value);
    }
}

/// The real digest of a whole container. It covers everything after the digest's own place.
pub fn digest(container: &[u8]) -> [u8; 16] {
    let message = container.get(DIGEST_BYTES.end..).unwrap_or_default();
    let (blocks, tail) = message.as_chunks::<64>();
    let mut state = MD5_START;
    compress(&mut state, blocks);

    // The length in bits opens the last block, and the tail follows it there only if it fits.
    let mut ending = [[0; 64]; 2];
    let (first_block, tail_start) = if tail.len() < 56 { (1, 4) } else { (0, 0) };
    ending[first_block][tail_start..][..tail.len()].copy_from_slice(tail);
    ending[first_block][tail_start + tail.len()] = 0x80;
    let length = message.len() as u32;
    ending[1][..4].copy_from_slice(&(length << 3).to_le_bytes());
    ending[1][60..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &ending[first_block..]);

    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}

/// The plain MD5 of the bitcode, which the HASH part holds.
pub fn shader_hash(bitcode: &[u8]) -> [u8; 16] {
    md5::Md5::digest(bitcode).into()
}

/// Gives a container its real digest, in place.
pub fn sign(container: &mut [u8]) -> Result<(), ReadError> {
    sign_with(container, Digest::Real)
}

/// Stores a digest in place. A HASH part that stands for the bitcode is renewed first, since tools
/// and caches would otherwise take a patched shader for the original.
pub fn sign_with(container: &mut [u8], digest: Digest) -> Result<(), ReadError> {
    let found = Container::read(container)?;
    let size = found.bytes.len();
    if let (Some(hash), Some(program)) = (found.part(PartName::HASH), found.part(PartName::PROGRAM))
        && hash.data.len() == 20
        && hash.data[..4] == [0; 4]
    {
        let renewed = shader_hash(ProgramHeader::read(program.data)?.1);
        let start = hash.offset + 4;
        container[start..start + 16].copy_from_slice(&renewed);
    }
    digest.store(&mut container[..size]);
    Ok(())
}
