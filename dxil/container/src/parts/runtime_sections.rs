//! The frame of the RDAT part: tables, whose records point into pools.

use rustc_hash::FxHashMap;

use crate::bytes::{Cursor, Put};
use crate::error::ReadError;

const FORMAT_VERSION: u32 = 0x10;
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
pub(super) const RESOURCES: u32 = 3;
pub(super) const FUNCTIONS: u32 = 4;
const BYTES: u32 = 5;
pub(super) const SUBOBJECTS: u32 = 6;
pub(super) const NONE: u32 = u32::MAX;
const PLACE: &str = "the RDAT part";

/// Strings, lists and runs of bytes, each stored once, in the order of first use.
#[derive(Default)]
pub(super) struct Pools<'a> {
    strings: Vec<u8>,
    string_offsets: FxHashMap<&'a str, u32>,
    lists: Vec<u32>,
    list_offsets: FxHashMap<Vec<u32>, u32>,
    bytes: Vec<u8>,
    byte_offsets: FxHashMap<&'a [u8], u32>,
}

impl<'a> Pools<'a> {
    pub fn string(&mut self, text: &'a str) -> u32 {
        *self.string_offsets.entry(text).or_insert_with(|| {
            let offset = self.strings.len() as u32;
            self.strings.put_text(text);
            offset
        })
    }

    pub fn list(&mut self, items: Vec<u32>) -> u32 {
        if items.is_empty() { NONE } else { self.stored_list(items) }
    }

    /// A list that is stored even if it is empty.
    pub fn stored_list(&mut self, items: Vec<u32>) -> u32 {
        *self.list_offsets.entry(items).or_insert_with_key(|items| {
            let offset = self.lists.len() as u32;
            self.lists.push(items.len() as u32);
            self.lists.extend(items);
            offset
        })
    }

    pub fn bytes(&mut self, bytes: &'a [u8]) -> u32 {
        *self.byte_offsets.entry(bytes).or_insert_with(|| {
            self.bytes.extend_from_slice(bytes);
            (self.bytes.len() - bytes.len()) as u32
        })
    }

    /// Appends the whole part. Each table opens with the number and the size of its records.
    pub fn write(self, [resources, functions, subobjects]: [&[u32]; 3], out: &mut Vec<u8>) {
        let table = |words: &'_ [u32]| if words[0] == 0 { 0 } else { words.len() };
        let sections: [(u32, &[u8], &[u32]); 6] = [
            (STRINGS, &self.strings, &[]),
            (RESOURCES, &[], &resources[..table(resources)]),
            (FUNCTIONS, &[], &functions[..table(functions)]),
            (LISTS, &[], &self.lists),
            (BYTES, &self.bytes, &[]),
            (SUBOBJECTS, &[], &subobjects[..table(subobjects)]),
        ];
        let sections = sections.iter().filter(|(_, bytes, words)| bytes.len() + words.len() > 0);
        let (start, count) = (out.len(), sections.clone().count());
        out.put_words(&[FORMAT_VERSION, count as u32]);
        out.resize(out.len() + 4 * count, 0);
        for (slot, &(section, bytes, words)) in sections.enumerate() {
            out.set_word(start + 8 + 4 * slot, (out.len() - start) as u32);
            out.put_words(&[section, (bytes.len().next_multiple_of(4) + 4 * words.len()) as u32]);
            out.extend_from_slice(bytes);
            out.pad_from(start);
            out.put_words(words);
        }
    }
}

/// Resolves references. Records may share what is in the pools, so a small part could name far more
/// than it holds; `budget` bounds that.
pub(super) struct Sections<'a> {
    by_type: [Cursor<'a>; SUBOBJECTS as usize + 1],
    budget: usize,
}

impl<'a> Sections<'a> {
    pub fn read(part: &'a [u8]) -> Result<Self, ReadError> {
        let whole = Cursor::new(part, PLACE);
        let mut header = whole;
        let [version, count] = header.words()?;
        if version != FORMAT_VERSION {
            return Err(ReadError::Unsupported(format!("RDAT version {version:#x}")));
        }
        let mut by_type = [Cursor::new(&[], PLACE); SUBOBJECTS as usize + 1];
        for offset in header.word_list(count)? {
            let mut section = whole.at(offset)?;
            let [kind, size] = section.words()?;
            let contents = Cursor::new(section.take(size as usize)?, PLACE);
            if let Some(slot) = by_type.get_mut(kind as usize) {
                *slot = contents;
            }
        }
        Ok(Self { by_type, budget: part.len().saturating_mul(256) })
    }

    pub fn table(
        &self,
        kind: u32,
    ) -> Result<impl Iterator<Item = Cursor<'a>> + use<'a>, ReadError> {
        let mut section = self.by_type[kind as usize];
        let [count, stride] = if section.rest.is_empty() { [0, 0] } else { section.words()? };
        section.records(count, stride)
    }

    fn spend(&mut self, amount: usize) -> Result<(), ReadError> {
        let left = self.budget.checked_sub(amount);
        self.budget = left.ok_or_else(|| ReadError::malformed(PLACE, "it refers to too much"))?;
        Ok(())
    }

    pub fn string(&mut self, offset: u32) -> Result<&'a str, ReadError> {
        let strings = self.by_type[STRINGS as usize];
        let text = strings.at(offset)?.text(strings.rest.len())?;
        self.spend(text.len()).map(|()| text)
    }

    pub fn list(&mut self, offset: u32) -> Result<Vec<u32>, ReadError> {
        if offset == NONE {
            return Ok(Vec::new());
        }
        let mut list = self.by_type[LISTS as usize].at(offset.saturating_mul(4))?;
        let count = list.word()?;
        self.spend(count as usize)?;
        list.word_list(count)
    }

    pub fn bytes(&mut self, offset: u32, size: u32) -> Result<&'a [u8], ReadError> {
        self.spend(size as usize)?;
        self.by_type[BYTES as usize].at(offset)?.take(size as usize)
    }
}
