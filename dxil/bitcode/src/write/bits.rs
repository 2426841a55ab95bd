//! The bitstream's writing side: fields, blocks, records and abbreviations.

use crate::codes::{CHAR6, Encoding, entry};

const NOT_CHAR6: u8 = 0xFF;

const CHAR6_CODES: [u8; 256] = {
    let mut codes = [NOT_CHAR6; 256];
    let mut code = 0;
    while code < CHAR6.len() {
        codes[CHAR6[code] as usize] = code as u8;
        code += 1;
    }
    codes
};

pub fn is_char6(text: &[u8]) -> bool {
    text.iter().all(|&byte| CHAR6_CODES[usize::from(byte)] != NOT_CHAR6)
}

/// The bits and width of a value below 1024. Operands mix one and two chunks at random, so that
/// choice is made without a branch.
#[inline(always)]
fn short_vbr6(value: u64) -> (u64, u32) {
    let long = u64::from(value >= 32);
    (value & 31 | long << 5 | (value >> 5) << 6, 6 + 6 * long as u32)
}

/// What [`BitWriter::end_block`] needs to return to the enclosing block.
#[must_use]
pub struct OpenBlock {
    length_at: usize,
    outer_width: u32,
    outer_abbreviation: u64,
}

/// The most encodings that an abbreviation has after that of its code.
const MOST_ENCODINGS: usize = 6;

/// An abbreviation that has been defined.
#[derive(Clone, Copy)]
pub struct Abbreviation {
    pub id: u64,
    encodings: [Encoding; MOST_ENCODINGS],
    count: usize,
}

pub struct BitWriter {
    bytes: Vec<u8>,
    /// The bits that do not yet fill eight bytes, and how many they are.
    pending: u64,
    used: u32,
    /// The width of an entry's id in the current block.
    id_width: u32,
    /// The id that the next abbreviation of the current block gets.
    next_abbreviation: u64,
}

impl BitWriter {
    pub fn with_capacity(bytes: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(bytes),
            pending: 0,
            used: 0,
            id_width: 2,
            next_abbreviation: entry::FIRST_ABBREVIATION,
        }
    }

    /// How many bits have been written.
    pub fn position(&self) -> u64 {
        self.bytes.len() as u64 * 8 + u64::from(self.used)
    }

    /// Writes a value that fits in `width` bits, which is below 64.
    #[inline]
    pub fn fixed(&mut self, value: u64, width: u32) {
        debug_assert!(width < 64 && value >> width == 0);
        self.pending |= value << self.used;
        self.used += width;
        if self.used >= 64 {
            self.spill(value, width);
        }
    }

    /// Out of line, so that `fixed` and `vbr6` are small enough to inline.
    #[inline(never)]
    fn spill(&mut self, last_value: u64, last_width: u32) {
        self.bytes.extend_from_slice(&self.pending.to_le_bytes());
        self.used -= 64;
        self.pending = last_value >> (last_width - self.used);
    }

    #[inline]
    pub fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    /// The commonest field.
    #[inline(always)]
    pub fn vbr6(&mut self, value: u64) {
        let (bits, width) = match value {
            ..1024 => short_vbr6(value),
            _ => self.start_long_vbr6(value),
        };
        self.fixed(bits, width);
    }

    /// Writes all but the last two chunks, and gives those.
    #[inline(never)]
    fn start_long_vbr6(&mut self, mut value: u64) -> (u64, u32) {
        while value >= 1024 {
            self.fixed(value & 31 | 32, 6);
            value >>= 5;
        }
        short_vbr6(value)
    }

    /// Pads with zeros to a multiple of 32 bits, and leaves nothing pending.
    fn align(&mut self) {
        let length = self.used.div_ceil(32) as usize * 4;
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..length]);
        (self.pending, self.used) = (0, 0);
    }

    /// Opens an entry.
    #[inline]
    pub fn id(&mut self, id: u64) {
        self.fixed(id, self.id_width);
    }

    /// `shared` counts the abbreviations that block 0 has given such blocks, if this one adds more.
    pub fn enter_block(&mut self, block: u32, id_width: u32, shared: u64) -> OpenBlock {
        self.id(entry::ENTER_BLOCK);
        self.vbr(block.into(), 8);
        self.vbr(id_width.into(), 4);
        self.align();
        let open = OpenBlock {
            length_at: self.bytes.len(),
            outer_width: self.id_width,
            outer_abbreviation: self.next_abbreviation,
        };
        self.next_abbreviation = entry::FIRST_ABBREVIATION + shared;
        self.bytes.extend_from_slice(&[0; 4]);
        self.id_width = id_width;
        open
    }

    pub fn end_block(&mut self, open: OpenBlock) {
        self.id(entry::END_BLOCK);
        self.align();
        let words = (self.bytes.len() - open.length_at) / 4 - 1;
        self.bytes[open.length_at..][..4].copy_from_slice(&(words as u32).to_le_bytes());
        self.id_width = open.outer_width;
        self.next_abbreviation = open.outer_abbreviation;
    }

    /// In block 0, each kind of block counts its abbreviations anew.
    pub fn restart_abbreviations(&mut self) {
        self.next_abbreviation = entry::FIRST_ABBREVIATION;
    }

    /// Defines the next abbreviation of the current block, for records with this code.
    #[inline(always)]
    pub fn define(&mut self, code: u32, operands: &[Encoding]) -> Abbreviation {
        self.definition(Encoding::Literal(code.into()), operands, &[])
    }

    /// Defines one for any code, which is then given to it as the first operand.
    pub fn define_any(&mut self, code: Encoding, operands: &[Encoding]) -> Abbreviation {
        self.definition(code, operands, &[code])
    }

    #[inline(always)]
    fn definition(
        &mut self,
        code: Encoding,
        operands: &[Encoding],
        given: &[Encoding],
    ) -> Abbreviation {
        self.id(entry::DEFINE_ABBREVIATION);
        self.vbr(1 + operands.len() as u64, 5);
        for &operand in [code].iter().chain(operands) {
            // The low bit tells a literal from an encoding, whose number follows in three bits.
            let (tag, width) = match operand {
                Encoding::Literal(value) => {
                    self.fixed(1, 1);
                    self.vbr(value, 8);
                    continue;
                }
                Encoding::Fixed(width) => (1, Some(width)),
                Encoding::Vbr(width) => (2, Some(width)),
                Encoding::Array => (3, None),
                Encoding::Char6 => (4, None),
                Encoding::Blob => (5, None),
            };
            self.fixed(tag << 1, 4);
            if let Some(width) = width {
                self.vbr(width.into(), 5);
            }
        }
        let count = given.len() + operands.len();
        let mut encodings = [code; MOST_ENCODINGS];
        encodings[given.len()..count].copy_from_slice(operands);
        self.next_abbreviation += 1;
        Abbreviation { id: self.next_abbreviation - 1, encodings, count }
    }

    #[inline]
    fn field(&mut self, encoding: Encoding, value: u64) {
        match encoding {
            Encoding::Fixed(width) => self.fixed(value, width),
            Encoding::Vbr(width) => self.vbr(value, width),
            _ => debug_assert_eq!(encoding, Encoding::Literal(value)),
        }
    }

    /// Writes a record that fits the abbreviation.
    pub fn abbreviated(&mut self, abbreviation: &Abbreviation, operands: &[u64]) {
        self.id(abbreviation.id);
        let encodings = &abbreviation.encodings[..abbreviation.count];
        let (single, element) = match encodings {
            [single @ .., Encoding::Array, element] => (single, Some(*element)),
            _ => (encodings, None),
        };
        let (first, rest) = operands.split_at(single.len());
        single.iter().zip(first).for_each(|(&encoding, &value)| self.field(encoding, value));
        if let Some(element) = element {
            self.vbr6(rest.len() as u64);
            rest.iter().for_each(|&value| self.field(element, value));
        }
    }

    /// Writes some operands and then text, by an abbreviation that ends in an array which fits it.
    pub fn abbreviated_text(&mut self, abbreviation: &Abbreviation, prefix: &[u64], text: &[u8]) {
        self.id(abbreviation.id);
        let encodings = abbreviation.encodings.iter();
        encodings.zip(prefix).for_each(|(&encoding, &value)| self.field(encoding, value));
        match abbreviation.encodings[abbreviation.count - 1] {
            Encoding::Fixed(width) => self.packed_array(text, width, |byte| byte),
            _ => self.packed_array(text, 6, |byte| CHAR6_CODES[usize::from(byte)]),
        }
    }

    /// Opens a record without an abbreviation. Its `count` operands follow as [`Self::vbr6`].
    #[inline(always)]
    pub fn start_record(&mut self, code: u32, count: usize) {
        self.id(entry::RECORD);
        self.vbr6(code.into());
        self.vbr6(count as u64);
    }

    /// Writes a record without an abbreviation.
    #[inline]
    pub fn record(&mut self, code: u32, operands: &[u64]) {
        self.start_record(code, operands.len());
        for &operand in operands {
            self.vbr6(operand);
        }
    }

    /// Writes a record without an abbreviation: some operands, then one for each byte of text.
    pub fn text_record(&mut self, code: u32, prefix: &[u64], text: &[u8]) {
        self.start_record(code, prefix.len() + text.len());
        prefix.iter().for_each(|&operand| self.vbr6(operand));
        text.iter().for_each(|&byte| self.vbr6(byte.into()));
    }

    #[inline]
    fn packed_array(&mut self, text: &[u8], width: u32, code: impl Fn(u8) -> u8) {
        self.vbr6(text.len() as u64);
        for chunk in text.chunks(7) {
            let bits = chunk.iter().rfold(0, |bits, &byte| bits << width | u64::from(code(byte)));
            self.fixed(bits, width * chunk.len() as u32);
        }
    }

    /// Adds all that another writer holds, where this one has just entered a block.
    pub fn append(&mut self, other: &Recording) {
        debug_assert!(self.used == 0 && self.id_width == other.end.id_width);
        self.bytes.extend_from_slice(&other.bytes[..other.length]);
        (self.pending, self.used) = (other.end.pending, other.end.used);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }
}

/// Records that are written once, and then [appended](BitWriter::append) to many modules. It holds
/// nothing on the heap, so that a static one is not lost when the library is unloaded.
pub struct Recording {
    bytes: [u8; 256],
    length: usize,
    end: BitWriter,
}

impl Recording {
    pub fn new(id_width: u32, write: impl FnOnce(&mut BitWriter)) -> Self {
        let mut end = BitWriter { id_width, ..BitWriter::with_capacity(0) };
        write(&mut end);
        let (written, mut bytes) = (std::mem::take(&mut end.bytes), [0; _]);
        bytes[..written.len()].copy_from_slice(&written);
        Self { bytes, length: written.len(), end }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(write: impl FnOnce(&mut BitWriter)) -> Vec<u8> {
        let mut writer = BitWriter::with_capacity(0);
        write(&mut writer);
        writer.finish()
    }

    #[test]
    fn fields_fill_bytes_from_the_lowest_bit() {
        let bytes = written(|w| {
            w.fixed(0b1, 1);
            w.fixed(0b010, 3);
            w.fixed(0xABC, 12);
        });
        assert_eq!(bytes, [0xC5, 0xAB, 0, 0]);
    }

    #[test]
    fn a_field_may_straddle_or_end_at_the_64th_bit() {
        let bytes = written(|w| {
            w.fixed(0, 60);
            w.fixed(0x1234, 16);
            w.fixed(0xF_FFFF_FFFF_FFFF, 52);
            w.fixed(2, 2);
        });
        let expected = [0, 0, 0, 0, 0, 0, 0, 0x40, 0x23, 0xF1, 255, 255, 255, 255, 255, 255];
        assert_eq!(bytes, [&expected[..], &[2, 0, 0, 0]].concat());
    }

    #[test]
    fn vbr_chunks_carry_a_continuation_bit() {
        assert_eq!(written(|w| w.vbr(27, 4)), [0b0011_1011, 0, 0, 0]);
        assert_eq!(written(|w| w.vbr(300, 8)), [0xAC, 0x02, 0, 0]);
        let largest = [255, 255, 255, 255, 255, 255, 255, 255, 255, 1, 0, 0];
        assert_eq!(written(|w| w.vbr(u64::MAX, 8)), largest);
    }

    #[test]
    fn the_short_cut_for_vbr6_gives_the_same_bits() {
        for value in (0..1100).chain([u64::from(u32::MAX), u64::MAX]) {
            let marked = |write: &dyn Fn(&mut BitWriter)| {
                written(|w| {
                    write(w);
                    w.fixed(1, 1);
                })
            };
            assert_eq!(marked(&|w| w.vbr6(value)), marked(&|w| w.vbr(value, 6)), "{value}");
        }
    }

    #[test]
    fn a_block_holds_its_length_in_words() {
        let bytes = written(|w| {
            let block = w.enter_block(8, 3, 0);
            w.record(1, &[1]);
            w.end_block(block);
        });
        assert_eq!(bytes, [0x21, 0x0C, 0, 0, 1, 0, 0, 0, 0x0B, 0x82, 0, 0]);
    }

    #[test]
    fn abbreviations_and_text() {
        let define = |w: &mut BitWriter| _ = w.define(4, &[Encoding::Array, Encoding::Fixed(8)]);
        assert_eq!(written(define), [0x8E, 0x04, 0x26, 0x08]);
        let in_a_block = written(|w| {
            let block = w.enter_block(8, 3, 0);
            let name = w.define(4, &[Encoding::Array, Encoding::Char6]);
            w.fixed(0, 2);
            w.abbreviated_text(&name, &[], b"b._");
            w.end_block(block);
        });
        assert_eq!(in_a_block[8..], [0x1A, 0x09, 0x0C, 0xE1, 0x10, 0xF8, 0x3F, 0]);
        assert!(is_char6(b"dx.op_9") && !is_char6(b"a-b"));
    }
}
