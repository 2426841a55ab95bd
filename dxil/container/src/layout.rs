//! The DXBC envelope: a header, a table of offsets, and named parts.

use crate::PartName;
use crate::bytes::{Cursor, Put};
use crate::error::{ReadError, WriteError};

const MAGIC: &[u8; 4] = b"DXBC";
const HEADER_SIZE: usize = 32;
const PART_HEADER_SIZE: usize = 8;
const SIZE_OFFSET: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    pub name: PartName,
    /// Where `data` starts in the container.
    pub offset: usize,
    pub data: &'a [u8],
}

/// A container whose parts have been found. Their contents are read on request.
#[derive(Clone, Debug)]
pub struct Container<'a> {
    /// As many bytes as the header claims; anything after them is left out.
    pub bytes: &'a [u8],
    pub digest: [u8; 16],
    pub parts: Vec<Part<'a>>,
}

impl<'a> Container<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let after_magic = bytes.strip_prefix(MAGIC).ok_or(ReadError::NotAContainer)?;
        let mut header = Cursor::new(after_magic, "the container");
        let digest = header.array()?;
        let [version, size, part_count] = header.words()?;
        if version != 1 {
            return Err(ReadError::Unsupported(format!(
                "container version {}.{}",
                version & 0xffff,
                version >> 16
            )));
        }
        let bytes = Cursor::new(bytes, "the container").take(size as usize)?;
        let whole = Cursor::new(bytes, "the container");
        let offsets = whole.at(HEADER_SIZE as u32)?.word_list(part_count)?;

        let mut end_of_previous = HEADER_SIZE + 4 * offsets.len();
        let mut parts = Vec::with_capacity(offsets.len());
        for offset in offsets {
            if (offset as usize) < end_of_previous {
                return Err(whole.malformed(format!(
                    "the part at byte {offset} overlaps what comes before it"
                )));
            }
            let mut part = whole.at(offset)?;
            let name = PartName(part.array()?);
            let size = part.word()? as usize;
            let offset = offset as usize + PART_HEADER_SIZE;
            parts.push(Part { name, offset, data: part.take(size)? });
            end_of_previous = offset + size;
        }
        Ok(Self { bytes, digest, parts })
    }

    /// The first part with this name.
    pub fn part(&self, name: PartName) -> Option<Part<'a>> {
        self.parts.iter().find(|part| part.name == name).copied()
    }

    pub fn required_part(&self, name: PartName) -> Result<Part<'a>, ReadError> {
        self.part(name).ok_or(ReadError::MissingPart(name))
    }
}

/// Writes a container front to back into one buffer.
pub(crate) struct ContainerWriter {
    bytes: Vec<u8>,
    next_slot: usize,
}

impl ContainerWriter {
    pub fn new(part_count: usize, capacity: usize) -> Self {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.extend_from_slice(MAGIC);
        bytes.put_words(&[0, 0, 0, 0, 1, 0, part_count as u32]);
        bytes.resize(HEADER_SIZE + 4 * part_count, 0);
        Self { bytes, next_slot: HEADER_SIZE }
    }

    /// Adds the part whose contents `write` appends, and gives the offset of those contents.
    pub fn part(&mut self, name: PartName, write: impl FnOnce(&mut Vec<u8>)) -> usize {
        let start = self.bytes.len() + PART_HEADER_SIZE;
        self.bytes.set_word(self.next_slot, (start - PART_HEADER_SIZE) as u32);
        self.next_slot += 4;
        self.bytes.put_words(&[u32::from_le_bytes(name.0), 0]);
        write(&mut self.bytes);
        let size = self.bytes.len() - start;
        self.bytes.set_word(start - 4, size as u32);
        start
    }

    pub fn finish(mut self) -> Result<Vec<u8>, WriteError> {
        let size = u32::try_from(self.bytes.len()).map_err(|_| WriteError::TooLarge)?;
        self.bytes.set_word(SIZE_OFFSET, size);
        Ok(self.bytes)
    }
}

/// Makes a container of ready-made parts. Its digest is zeros until [`sign`](crate::sign) is called.
pub fn write_container<'a>(
    parts: impl IntoIterator<Item = (PartName, &'a [u8])>,
) -> Result<Vec<u8>, WriteError> {
    let parts: Vec<_> = parts.into_iter().collect();
    let size = HEADER_SIZE
        + parts.iter().map(|(_, data)| 4 + PART_HEADER_SIZE + data.len()).sum::<usize>();
    let mut writer = ContainerWriter::new(parts.len(), size);
    for (name, data) in parts {
        writer.part(name, |out| out.extend_from_slice(data));
    }
    writer.finish()
}
