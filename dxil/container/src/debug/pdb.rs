//! The files beside a container: the PDB, which a part names, and the reflection by itself.

use crate::bytes::Put;
use crate::error::WriteError;
use crate::{PartName, write_container};

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK: usize = 512;
/// After the header and two maps of free blocks comes the list of the directory's blocks.
const BLOCK_LIST: usize = 3;
const PDB_VERSION: u32 = 20_000_404;

/// The contents of an ILDN part. The name has fewer than 65,536 bytes.
pub fn name_part(name: &str) -> Vec<u8> {
    let mut part = Vec::new();
    part.put_word((name.len() as u32) << 16);
    part.put_text(name);
    part.pad_from(0);
    part
}

/// Parts with their headers and no container, as `IDxcUtils::CreateReflection` takes them.
pub fn reflection_file<'a>(parts: impl IntoIterator<Item = (PartName, &'a [u8])>) -> Vec<u8> {
    let mut file = Vec::new();
    for (name, data) in parts {
        file.put_words(&[u32::from_le_bytes(name.0), data.len() as u32]);
        file.extend_from_slice(data);
    }
    file
}

/// A multi-stream file in which stream 1 has the shader's hash, and stream 5 a container of `parts`.
pub fn write_pdb<'a>(
    hash: &[u8; 16],
    parts: impl IntoIterator<Item = (PartName, &'a [u8])>,
) -> Result<Vec<u8>, WriteError> {
    let mut header = Vec::new();
    header.put_words(&[PDB_VERSION, 0, 1]);
    header.extend_from_slice(hash);
    // An empty table of named streams.
    header.put_words(&[0, 0, 1, 0, 0, 0, 0]);
    let container = write_container(parts)?;
    let streams: [&[u8]; 6] = [&[], &header, &[], &[], &[], &container];

    // Each thing takes consecutive blocks, so a list of blocks is a range.
    let data_blocks: usize = streams.iter().map(|it| it.len().div_ceil(BLOCK)).sum();
    let directory_size = 4 * (1 + streams.len() + data_blocks);
    let directory_blocks = directory_size.div_ceil(BLOCK);
    let directory = BLOCK_LIST + (4 * directory_blocks).div_ceil(BLOCK);
    let data = directory + directory_blocks;
    let end = data + data_blocks;

    let mut file = Vec::with_capacity(end * BLOCK);
    let put = |file: &mut Vec<u8>, numbers: &mut dyn Iterator<Item = usize>| {
        numbers.for_each(|number| file.put_word(number as u32));
        file.resize(file.len().next_multiple_of(BLOCK), 0);
    };
    file.extend_from_slice(MAGIC);
    put(&mut file, &mut [BLOCK, 1, end, directory_size, 0, BLOCK_LIST].into_iter());
    file.resize(BLOCK_LIST * BLOCK, 0);
    put(&mut file, &mut (directory..data));
    let sizes = streams.iter().map(|it| it.len());
    put(&mut file, &mut [streams.len()].into_iter().chain(sizes).chain(data..end));
    for stream in streams {
        file.extend_from_slice(stream);
        file.resize(file.len().next_multiple_of(BLOCK), 0);
    }
    Ok(file)
}
