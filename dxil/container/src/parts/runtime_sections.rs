//! The frame of the RDAT part: tables, whose records point into pools.

use rustc_hash::FxHashMap;

use crate::bytes::{Cursor, Put};
use crate::error::ReadError;

const FORMAT_VERSION: u32 = 0x10;
pub(super) const NONE: u32 = u32::MAX;
const PLACE: &str = "the RDAT part";

dxilc_core::enumerations! {
    /// In the order in which they are stored.
    Section {
        #[default]
        Strings = 1,
        Resources = 3,
        Functions = 4,
        Lists = 2,
        Bytes = 5,
        Subobjects = 6,
        NodeIds = 7,
        NodeAttributes = 9,
        PortAttributes = 8,
        Ports = 10,
        Nodes = 11,
        Elements = 13,
        VertexShaders = 14,
        PixelShaders = 15,
        HullShaders = 16,
        DomainShaders = 17,
        GeometryShaders = 18,
        ComputeShaders = 19,
        MeshShaders = 20,
        AmplificationShaders = 21,
    }
}

const SECTION_TYPES: usize = Section::AmplificationShaders as usize + 1;

/// Strings, lists, runs of bytes and records, each stored once, in the order of first use.
#[derive(Default)]
pub(super) struct Pools<'a> {
    strings: Vec<u8>,
    string_offsets: FxHashMap<&'a str, u32>,
    lists: Vec<u32>,
    list_offsets: FxHashMap<Vec<u32>, u32>,
    bytes: Vec<u8>,
    byte_offsets: FxHashMap<&'a [u8], u32>,
    /// By section. Each opens with the number and the size of its records, unless it has none.
    tables: [Vec<u32>; SECTION_TYPES],
    record_numbers: FxHashMap<(Section, Vec<u32>), u32>,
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

    /// The number of a record in its table.
    pub fn record(&mut self, section: Section, words: &[u32]) -> u32 {
        let table = &mut self.tables[section as usize];
        *self.record_numbers.entry((section, words.into())).or_insert_with(|| {
            if table.is_empty() {
                table.extend([0, 4 * words.len() as u32]);
            }
            table.extend(words);
            table[0] += 1;
            table[0] - 1
        })
    }

    /// Appends the whole part.
    pub fn write(self, out: &mut Vec<u8>) {
        let sections = Section::ALL.iter().map(|&section| -> (u32, &[u8], &[u32]) {
            match section {
                Section::Strings => (section as u32, &self.strings, &[]),
                Section::Bytes => (section as u32, &self.bytes, &[]),
                Section::Lists => (section as u32, &[], &self.lists),
                _ => (section as u32, &[], &self.tables[section as usize]),
            }
        });
        let sections = sections.filter(|(_, bytes, words)| bytes.len() + words.len() > 0);
        let (start, count) = (out.len(), sections.clone().count());
        out.put_words(&[FORMAT_VERSION, count as u32]);
        out.resize(out.len() + 4 * count, 0);
        for (slot, (section, bytes, words)) in sections.enumerate() {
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
    by_type: [Cursor<'a>; SECTION_TYPES],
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
        let mut by_type = [Cursor::new(&[], PLACE); SECTION_TYPES];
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
        kind: Section,
    ) -> Result<impl Iterator<Item = Cursor<'a>> + use<'a>, ReadError> {
        let mut section = self.by_type[kind as usize];
        let [count, stride] = if section.rest.is_empty() { [0, 0] } else { section.words()? };
        section.records(count, stride)
    }

    /// The first whose bytes are not those of the other part. Pools come last, since a change to a
    /// table moves what is in them.
    pub fn first_unlike(&self, other: &Self) -> Option<Section> {
        let is_pool =
            |it: &Section| matches!(it, Section::Strings | Section::Lists | Section::Bytes);
        let differs =
            |it: &Section| self.by_type[*it as usize].rest != other.by_type[*it as usize].rest;
        Section::ALL.iter().copied().filter(differs).min_by_key(is_pool)
    }

    fn spend(&mut self, amount: usize) -> Result<(), ReadError> {
        let left = self.budget.checked_sub(amount);
        self.budget = left.ok_or_else(|| ReadError::malformed(PLACE, "it refers to too much"))?;
        Ok(())
    }

    pub fn string(&mut self, offset: u32) -> Result<&'a str, ReadError> {
        let strings = self.by_type[Section::Strings as usize];
        let text = strings.at(offset)?.text(strings.rest.len())?;
        self.spend(text.len()).map(|()| text)
    }

    pub fn list(&mut self, offset: u32) -> Result<Vec<u32>, ReadError> {
        if offset == NONE {
            return Ok(Vec::new());
        }
        let mut list = self.by_type[Section::Lists as usize].at(offset.saturating_mul(4))?;
        let count = list.word()?;
        self.spend(count as usize)?;
        list.word_list(count)
    }

    pub fn bytes(&mut self, offset: u32, size: u32) -> Result<&'a [u8], ReadError> {
        self.spend(size as usize)?;
        self.by_type[Section::Bytes as usize].at(offset)?.take(size as usize)
    }
}
