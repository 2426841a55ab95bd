//! A file as lines of words, without its comments.

use crate::hlsl::tokens::token_length;
use std::rc::Rc;

/// In one file, and in all expansions of macros and their arguments together.
pub const MAX_WORDS: usize = 1 << 21;

/// Each with its line.
pub enum Unreadable {
    OpenComment(u32),
    TooLong(u32),
}

#[derive(Clone)]
pub struct Word {
    pub text: Rc<str>,
    pub line: u32,
    pub column: u32,
    /// The source has white space before it.
    pub is_spaced: bool,
    /// It has met the word before it in an expansion, and must not join it.
    pub is_apart: bool,
    /// It names a macro, and was met in that macro's own expansion.
    pub is_spent: bool,
}

impl Word {
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn with(&self, text: impl Into<Rc<str>>) -> Self {
        Self { text: text.into(), is_spent: false, ..self.clone() }
    }
}

/// The words as the source spaced them.
pub fn spelled(words: &[Word]) -> String {
    let text = words.iter().flat_map(|word| [if word.is_spaced { " " } else { "" }, &word.text]);
    text.collect::<String>().trim_start().to_owned()
}

/// Joins each line that ends in a backslash with the next, and keeps the numbers of the others.
fn spliced(text: &str) -> String {
    let (mut joined, mut owed) = (String::with_capacity(text.len()), 0);
    for line in text.lines() {
        let continued = line.trim_end().strip_suffix('\\');
        joined += continued.unwrap_or(line);
        owed += 1;
        if continued.is_none() {
            joined += &"\n".repeat(std::mem::take(&mut owed));
        }
    }
    joined
}

/// The lines that have any words.
pub fn lines(text: &str) -> Result<Vec<Vec<Word>>, Unreadable> {
    let text = spliced(text);
    let (mut lines, mut words, mut count) = (vec![], vec![], 0);
    let (mut at, mut line, mut line_start, mut is_spaced) = (0, 1, 0, true);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let blank = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").ok_or(Unreadable::OpenComment(line))? + 4,
            _ if first.is_whitespace() || first == '\u{1a}' => first.len_utf8(),
            _ => 0,
        };
        if blank == 0 {
            count += 1;
            if count > MAX_WORDS {
                return Err(Unreadable::TooLong(line));
            }
            let length = if rest.starts_with("##") { 2 } else { token_length(rest) };
            let (text, column) = (rest[..length].into(), (at - line_start + 1) as u32);
            words.push(Word { text, line, column, is_spaced, is_apart: false, is_spent: false });
            (at, is_spaced) = (at + length, false);
            continue;
        }
        for (offset, _) in rest[..blank].match_indices('\n') {
            (line, line_start) = (line + 1, at + offset + 1);
        }
        if first == '\n' && !words.is_empty() {
            lines.push(std::mem::take(&mut words));
        }
        (at, is_spaced) = (at + blank, true);
    }
    lines.extend((!words.is_empty()).then_some(words));
    Ok(lines)
}
