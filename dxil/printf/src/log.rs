//! Reads the buffer that shaders have printed to. It may hold anything, since any shader can write it.

use crate::Table;
use crate::layout::{DROPPED, HEADER_WORDS, MESSAGE_HEADER_WORDS, REQUESTED, VERSION, VERSION_AT};
use std::fmt;

/// One call of `printf` by one invocation. `Display` puts `file:line: ` before the text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// The format, with its values filled in.
    pub text: String,
    /// `None` also if the table has this format at this line of several files.
    pub file: Option<String>,
    /// Known where the shader had debug information.
    pub line: Option<u32>,
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: {}", self.text),
            (None, Some(line)) => write!(f, "line {line}: {}", self.text),
            (_, None) => f.write_str(&self.text),
        }
    }
}

/// The messages of a buffer. Each is spelled when it is asked for, as the text may be far larger.
#[derive(Clone, Debug)]
pub struct Log<'a> {
    table: &'a Table,
    /// The requested words that the buffer holds.
    words: &'a [[u8; 4]],
    /// Where the next message starts in `words`.
    at: usize,
    requested: u32,
    dropped: u32,
}

impl<'a> Log<'a> {
    pub fn new(table: &'a Table, buffer: &'a [u8]) -> Result<Self, String> {
        let (header, words) = (buffer.as_chunks().0)
            .split_first_chunk::<{ HEADER_WORDS as usize }>()
            .ok_or("the printf buffer is too small for its header")?;
        let [requested, dropped, version] =
            [REQUESTED, DROPPED, VERSION_AT].map(|at| u32::from_le_bytes(header[at as usize]));
        if version != VERSION && [requested, dropped, version] != [0; 3] {
            return Err(format!(
                "the printf buffer has version {version}, and this dxilc reads {VERSION}"
            ));
        }
        let words = words.get(..requested as usize).unwrap_or(words);
        Ok(Self { table, words, at: 0, requested, dropped })
    }

    pub fn dropped(&self) -> u32 {
        self.dropped
    }

    /// The size of a buffer that would have held every message.
    pub fn needed_bytes(&self) -> u64 {
        4 * (u64::from(HEADER_WORDS) + u64::from(self.requested))
    }

    fn word(&self, at: usize) -> Option<u32> {
        self.words.get(at).copied().map(u32::from_le_bytes)
    }

    fn message(&self, header: [u32; 4], values: &[[u8; 4]]) -> Result<Message, String> {
        let [_, low, high, line] = header;
        let id = u64::from(high) << 32 | u64::from(low);
        let entry =
            self.table.entry(id).ok_or_else(|| format!("its format {id:016x} is in no table"))?;
        let fits = values.len() == entry.format.value_words();
        let text =
            fits.then(|| entry.format.render(values.iter().copied().map(u32::from_le_bytes)));
        Ok(Message {
            text: text.flatten().ok_or("its length does not fit its format")?,
            file: entry.file_with_line(line).map(String::from),
            line: (line != 0).then_some(line),
        })
    }
}

impl Iterator for Log<'_> {
    type Item = Result<Message, String>;

    /// Goes on after a message that cannot be spelled, but not after one whose end is unknown.
    fn next(&mut self) -> Option<Self::Item> {
        let (at, end) = (self.at, self.requested as usize);
        let length = self.word(at).unwrap_or(0) as usize;
        if at >= end || length == 0 && self.dropped != 0 {
            return None;
        }
        let words = self.words[at..].get(..length).unwrap_or_default();
        let result = match words.split_first_chunk::<{ MESSAGE_HEADER_WORDS as usize }>() {
            Some((header, values)) => {
                self.at += length;
                self.message(header.map(u32::from_le_bytes), values)
            }
            None => {
                self.at = end;
                Err("the buffer is cut short or damaged here".into())
            }
        };
        let byte = 4 * (HEADER_WORDS as usize + at);
        Some(result.map_err(|why| format!("the message at byte {byte}: {why}")))
    }
}
