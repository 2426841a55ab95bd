//! Replaces each `@FILE` argument by the arguments in that file.

use std::ffi::OsString;
use std::path::Path;

use crate::failure::{Failure, Result};
use crate::files;

/// Response files may name others. This many files in all means that they form a circle.
const MOST_FILES: u32 = 1000;

pub fn expand(arguments: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>> {
    let mut pending: Vec<_> = arguments.into_iter().collect();
    pending.reverse();
    let (mut expanded, mut files_read) = (Vec::new(), 0);
    while let Some(argument) = pending.pop() {
        match argument.to_str().and_then(|text| text.strip_prefix('@')) {
            Some(path) => {
                let path = Path::new(path);
                let wrong = |problem: &str| Failure::wrong_call(problem).in_file(path);
                files_read += 1;
                if files_read > MOST_FILES {
                    return Err(wrong("response files include each other without end"));
                }
                let text = files::read_text(path)?;
                let words = split(&text).ok_or_else(|| wrong("a quotation is not closed"))?;
                // It would name another file than the one that is meant.
                if let Some(word) = words.iter().find(|word| word.contains('\u{FFFD}')) {
                    return Err(wrong(&format!("`{word}` is not UTF-8: save this file as UTF-8")));
                }
                pending.extend(words.into_iter().rev().map(OsString::from));
            }
            None if argument == "--" => {
                expanded.push(argument);
                expanded.extend(pending.drain(..).rev());
            }
            None => expanded.push(argument),
        }
    }
    Ok(expanded)
}

/// White space parts words, and quotes keep it. A backslash is an escape only before a quote or a
/// space, so that Windows paths need no doubling. A line that starts with `#` is a comment.
fn split(text: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let (mut word, mut quote) = (None::<String>, None);
        let mut characters = line.chars().peekable();
        while let Some(character) = characters.next() {
            let escapes = |next: &char| match quote {
                Some(quote) => quote == '"' && *next == '"',
                None => matches!(next, '"' | '\'' | ' '),
            };
            match character {
                '\\' => {
                    word.get_or_insert_default().push(characters.next_if(escapes).unwrap_or('\\'))
                }
                _ if quote == Some(character) => quote = None,
                // An apostrophe inside a word is part of a name.
                '"' | '\'' if quote.is_none() && (character == '"' || word.is_none()) => {
                    quote = Some(character);
                    word.get_or_insert_default();
                }
                _ if character.is_whitespace() && quote.is_none() => words.extend(word.take()),
                _ => word.get_or_insert_default().push(character),
            }
        }
        if quote.is_some() {
            return None;
        }
        words.extend(word);
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_as_build_tools_write_them() {
        let text = "# note\r\n-I \"C:\\My Files\\x\" 'a b' c\\ d -DS=\\\"s\\\" o'neil \"\"";
        let words = ["-I", "C:\\My Files\\x", "a b", "c d", "-DS=\"s\"", "o'neil", ""];
        assert_eq!(split(text).unwrap(), words);
        assert_eq!(split("\"open"), None);
    }
}
