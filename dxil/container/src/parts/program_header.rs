//! The DXIL part: 24 bytes that name the stage and versions, then the bitcode.

use crate::bytes::{Cursor, Put};
use crate::enums::ShaderKind;
use crate::error::ReadError;
use crate::program::{Program, Version};

const MAGIC: u32 = u32::from_le_bytes(*b"DXIL");
/// The offset of the bitcode counts from the magic, which is this far into the part.
const MAGIC_OFFSET: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramHeader {
    pub kind: ShaderKind,
    pub shader_model: Version,
    pub dxil_version: Version,
}

impl ProgramHeader {
    pub const SIZE: usize = 24;

    pub fn of(program: &Program) -> Self {
        let shader_model = program.shader_model;
        Self { kind: program.kind, shader_model, dxil_version: Version::new(1, shader_model.minor) }
    }

    /// Reads a DXIL, ILDB or STAT part, and gives its bitcode too.
    pub fn read(part: &[u8]) -> Result<(Self, &[u8]), ReadError> {
        let whole = Cursor::new(part, "the DXIL part");
        let [version, words, magic, dxil_version, offset, size] = { whole }.words()?;
        if magic != MAGIC {
            return Err(whole.malformed("its header lacks the letters DXIL"));
        }
        if offset < Self::SIZE as u32 - MAGIC_OFFSET {
            return Err(whole.malformed("the bitcode overlaps the header"));
        }
        let program =
            Cursor::new({ whole }.take((words as usize).saturating_mul(4))?, "the DXIL part");
        let header = Self {
            kind: whole.member(version >> 16, "shader kind", ShaderKind::from_number)?,
            shader_model: Version::new((version >> 4 & 0xf) as u8, (version & 0xf) as u8),
            dxil_version: Version::new((dxil_version >> 8) as u8, dxil_version as u8),
        };
        Ok((header, program.at(MAGIC_OFFSET)?.at(offset)?.take(size as usize)?))
    }

    /// Appends the contents of a DXIL part.
    pub fn write(&self, bitcode: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        out.put_words(&[
            target_word(self.kind, self.shader_model),
            (Self::SIZE + bitcode.len()).div_ceil(4) as u32,
            MAGIC,
            u32::from(self.dxil_version.major) << 8 | u32::from(self.dxil_version.minor),
            Self::SIZE as u32 - MAGIC_OFFSET,
            bitcode.len() as u32,
        ]);
        out.extend_from_slice(bitcode);
        out.pad_from(start);
    }
}

/// A stage and a shader model in one word.
pub(crate) fn target_word(kind: ShaderKind, model: Version) -> u32 {
    (kind as u32) << 16 | u32::from(model.major) << 4 | u32::from(model.minor)
}
