//! Replaces each `@FILE` argument by the arguments in that file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{iter, vec};

use crate::failure::{Failure, Result};
use crate::files;

/// Each for all response files together, which may name others.
const MOST_FILES: usize = 1000;
const MOST_BYTES: u64 = 32 << 20;
const MOST_ARGUMENTS: usize = 500_000;

/// What has been read so far.
#[derive(Default)]
struct Totals {
    files: usize,
    bytes: u64,
    arguments: usize,
}

pub fn expand(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    // The command line and the files that are being read, each with its remaining arguments.
    let mut open: Vec<(Option<PathBuf>, vec::IntoIter<_>)> = vec![(None, arguments.into_iter())];
    let (mut expanded, mut totals, mut are_flags_over) = (Vec::new(), Totals::default(), false);
    while let Some((_, rest)) = open.last_mut() {
        let Some(argument) = rest.next() else {
            open.pop();
            continue;
        };
        are_flags_over |= argument == "--";
        let named = argument.to_str().and_then(|text| text.strip_prefix('@'));
        let Some(path) = named.filter(|_| !are_flags_over).map(Path::new) else {
            expanded.push(argument);
            continue;
        };
        let identity = files::identity(path);
        if identity.is_some() && open.iter().any(|outer| outer.0 == identity) {
            let message = "response files include each other without end";
            return Err(Failure::wrong_call(message).in_file(path));
        }
        let words = totals.read(path).map_err(|failure| failure.in_file(path))?;
        open.push((identity, words.into_iter()));
    }
    Ok(expanded)
}

impl Totals {
    fn read(&mut self, path: &Path) -> Result<Vec<OsString>> {
        let past =
            |limit: String| Failure::wrong_call(format!("response files hold {limit} in all"));
        let bytes = files::read_at_most(path, MOST_BYTES)?;
        (self.files, self.bytes) = (self.files + 1, self.bytes + bytes.len() as u64);
        if self.files > MOST_FILES {
            return Err(Failure::wrong_call(format!(
                "more than {MOST_FILES} response files are named"
            )));
        }
        if self.bytes > MOST_BYTES {
            return Err(past(format!("more than {} MiB", MOST_BYTES >> 20)));
        }
        let text = dxilc_frontends::decode(&bytes)?;
        let mut words = Vec::new();
        for word in split(&text, cfg!(windows)) {
            let word = word.map_err(Failure::wrong_call)?;
            // It would name another file than the one that is meant.
            if word.contains('\u{FFFD}') {
                let message = format!("`{word}` is not UTF-8: save this file as UTF-8");
                return Err(Failure::wrong_call(message));
            }
            self.arguments += 1;
            if self.arguments > MOST_ARGUMENTS {
                return Err(past(format!("more than {MOST_ARGUMENTS} arguments")));
            }
            words.push(word.into());
        }
        Ok(words)
    }
}

/// White space parts words, and quotes keep it. A line that starts with `#` is a comment.
fn split(text: &str, is_windows: bool) -> impl Iterator<Item = Result<String, &'static str>> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(move |mut line| {
        iter::from_fn(move || {
            line = line.trim_start();
            (!line.is_empty()).then(|| take_word(&mut line, is_windows))
        })
    })
}

/// Backslashes are as on Windows' command line, so that paths need no doubling: only before `"` do two
/// stand for one, and one more makes the quote plain. Elsewhere one also keeps a space or an apostrophe.
fn take_word(rest: &mut &str, is_windows: bool) -> Result<String, &'static str> {
    let (mut word, mut quote) = (String::new(), None);
    // An apostrophe inside a word is part of a name, except in a shell's `'it'\''s'`.
    let mut may_quote = true;
    while let Some(first) = rest.chars().next() {
        let (mut length, opens) = (first.len_utf8(), std::mem::take(&mut may_quote));
        match first {
            '\\' if quote != Some('\'') => {
                length = rest.len() - rest.trim_start_matches('\\').len();
                let (kept, escaped) = match rest[length..].chars().next() {
                    Some('"') => (length / 2, (length % 2 == 1).then_some('"')),
                    next @ Some(' ' | '\'') if quote.is_none() && !is_windows => (length - 1, next),
                    _ => (length, None),
                };
                word.extend(iter::repeat_n('\\', kept).chain(escaped));
                length += usize::from(escaped.is_some());
                may_quote = escaped == Some('\'');
            }
            _ if quote == Some(first) => quote = None,
            '"' | '\'' if quote.is_none() && (first == '"' || opens) => quote = Some(first),
            _ if first.is_whitespace() && quote.is_none() => break,
            _ => word.push(first),
        }
        *rest = &rest[length..];
    }
    match quote {
        None => Ok(word),
        Some('"') if word.contains('"') => {
            Err("a quotation is not closed: a backslash before its end must be doubled")
        }
        Some(_) => Err("a quotation is not closed"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str, is_windows: bool) -> Result<Vec<String>, &'static str> {
        split(text, is_windows).collect()
    }

    #[test]
    fn words_are_split_as_build_tools_write_them() {
        let text = "# note\r\n-I \"C:\\My Files\\x\" 'a b' c\\ d -DS=\\\"s\\\" o'neil \"\"";
        let expected = ["-I", "C:\\My Files\\x", "a b", "c d", "-DS=\"s\"", "o'neil", ""];
        assert_eq!(words(text, false).unwrap(), expected);
        assert_eq!(words(r"'it'\''s here' 'a\'", false).unwrap(), ["it's here", r"a\"]);
        assert!(words("\"open", false).is_err());
    }

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let text = r#"-I C:\inc\ -o "C:\My Files\\" \\server\share\'a'.hlsl -DS=\\\"s"#;
        let expected =
            ["-I", r"C:\inc\", "-o", r"C:\My Files\", r"\\server\share\'a'.hlsl", r#"-DS=\"s"#];
        assert_eq!(words(text, true).unwrap(), expected);
        assert!(words(r#""C:\My Files\""#, true).unwrap_err().contains("doubled"));
    }
}
