//! Little-endian fields: appending them to a vector, and taking them from a slice that may lie.

use crate::error::ReadError;

pub(crate) trait Put {
    fn put_word(&mut self, word: u32);
    fn put_words(&mut self, words: &[u32]);
    /// Appends a string and its closing zero.
    fn put_text(&mut self, text: &str);
    /// Overwrites the word at `offset`.
    fn set_word(&mut self, offset: usize, word: u32);
    /// Appends zeros until the bytes from `start` on fill whole words.
    fn pad_from(&mut self, start: usize);
}

impl Put for Vec<u8> {
    fn put_word(&mut self, word: u32) {
        self.extend_from_slice(&word.to_le_bytes());
    }

    fn put_words(&mut self, words: &[u32]) {
        self.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    fn put_text(&mut self, text: &str) {
        self.extend_from_slice(text.as_bytes());
        self.push(0);
    }

    fn set_word(&mut self, offset: usize, word: u32) {
        self[offset..offset + 4].copy_from_slice(&word.to_le_bytes());
    }

    fn pad_from(&mut self, start: usize) {
        self.resize(start + (self.len() - start).next_multiple_of(4), 0);
    }
}

/// The unread rest of some bytes, and what to call them in an error.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub rest: &'a [u8],
    place: &'static str,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], place: &'static str) -> Self {
        Self { rest: bytes, place }
    }

    pub fn malformed(&self, problem: impl Into<String>) -> ReadError {
        ReadError::malformed(self.place, problem)
    }

    /// A cursor `offset` bytes further on.
    pub fn at(mut self, offset: u32) -> Result<Self, ReadError> {
        self.take(offset as usize)?;
        Ok(self)
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8], ReadError> {
        self.rest.split_off(..count).ok_or(ReadError::Truncated(self.place))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        let (array, rest) =
            self.rest.split_first_chunk().ok_or(ReadError::Truncated(self.place))?;
        self.rest = rest;
        Ok(*array)
    }

    pub fn word(&mut self) -> Result<u32, ReadError> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u32; N], ReadError> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.word()?;
        }
        Ok(words)
    }

    pub fn word_list(&mut self, count: u32) -> Result<Vec<u32>, ReadError> {
        self.records(count, 4)?.map(|mut record| record.word()).collect()
    }

    /// Takes a table. Its size is checked first, so a false count allocates nothing.
    pub fn records(
        &mut self,
        count: u32,
        stride: u32,
    ) -> Result<impl Iterator<Item = Self> + use<'a>, ReadError> {
        if count > 0 && stride == 0 {
            return Err(self.malformed("a table has records of no size"));
        }
        let size = (count as usize)
            .checked_mul(stride as usize)
            .ok_or(ReadError::Truncated(self.place))?;
        let place = self.place;
        Ok(self.take(size)?.chunks(stride.max(1) as usize).map(move |rest| Self { rest, place }))
    }

    /// A string of at most `limit` bytes, closed by a zero.
    pub fn text(&self, limit: usize) -> Result<&'a str, ReadError> {
        let end = self.rest.iter().take(limit + 1).position(|&byte| byte == 0);
        let end = end.ok_or_else(|| self.malformed("a string has no end"))?;
        str::from_utf8(&self.rest[..end]).map_err(|_| self.malformed("a string is not UTF-8"))
    }

    /// Turns a number into a member of an enumeration.
    pub fn member<T>(
        &self,
        number: u32,
        what: &str,
        from: fn(u32) -> Option<T>,
    ) -> Result<T, ReadError> {
        from(number).ok_or_else(|| self.malformed(format!("{number} is no {what}")))
    }
}
