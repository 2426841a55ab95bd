//! The files of one translation: the main one, and those that it includes.

use crate::{SourceDiagnostic, decode};
use std::fs;
use std::path::{Component, Path, PathBuf};

/// How much text a translation may include in all, counting a file each time.
const MAX_INCLUDED_BYTES: u64 = 256 << 20;

pub(crate) struct File {
    /// As the user would write it: relative if the main file or the include folder is.
    pub path: PathBuf,
    pub text: String,
    /// The same for every spelling of the path.
    identity: Option<PathBuf>,
    was_included: bool,
}

pub(crate) struct Files<'a> {
    /// The main file comes first.
    pub all: Vec<File>,
    pub folders: &'a [PathBuf],
    included_bytes: u64,
}

impl<'a> Files<'a> {
    pub fn new(path: &Path, text: String, folders: &'a [PathBuf]) -> Self {
        let main = File {
            path: path.to_owned(),
            text,
            identity: path.canonicalize().ok(),
            was_included: true,
        };
        Self { all: vec![main], folders, included_bytes: 0 }
    }

    pub fn main(&self) -> &File {
        &self.all[0]
    }

    pub fn included(&self) -> Vec<PathBuf> {
        self.all[1..].iter().map(|file| file.path.clone()).collect()
    }

    /// The index of the file at `path`, which is read if it is new. `None` if there is no such file.
    pub fn open(&mut self, path: &Path) -> Result<Option<usize>, String> {
        let Some(metadata) = path.metadata().ok().filter(fs::Metadata::is_file) else {
            return Ok(None);
        };
        self.included_bytes = self.included_bytes.saturating_add(metadata.len().max(4096));
        if self.included_bytes > MAX_INCLUDED_BYTES {
            return Err(format!("more than {} MiB of text is included", MAX_INCLUDED_BYTES >> 20));
        }
        if let Some(index) = self.index_of(path) {
            return Ok(Some(index));
        }
        let failure = |reason: String| format!("cannot read {}: {reason}", path.display());
        let bytes = fs::read(path).map_err(|error| failure(error.to_string()))?;
        let text = decode(&bytes).map_err(|error| failure(error.diagnostics[0].message.clone()))?;
        self.all.push(File {
            path: tidy(path),
            text,
            identity: path.canonicalize().ok(),
            was_included: false,
        });
        Ok(Some(self.all.len() - 1))
    }

    /// What including a file adds: never empty, and nothing new after `#pragma once`.
    pub fn text_to_include(&mut self, index: usize) -> String {
        let file = &mut self.all[index];
        let (text, once) = without_pragma_once(&file.text);
        let again = std::mem::replace(&mut file.was_included, true);
        if text.is_empty() || (once && again) { "\n".into() } else { text }
    }

    fn index_of(&self, path: &Path) -> Option<usize> {
        let (tidied, identity) = (tidy(path), path.canonicalize().ok());
        self.all.iter().position(|file| {
            tidy(&file.path) == tidied || (identity.is_some() && file.identity == identity)
        })
    }

    /// Gives a diagnostic its file's proper name, its line's text and its true column.
    /// No name means the main file.
    pub fn complete(&self, diagnostic: &mut SourceDiagnostic) {
        let unnamed = diagnostic.file.as_os_str().is_empty();
        let Some(index) = unnamed.then_some(0).or_else(|| self.index_of(&diagnostic.file)) else {
            return;
        };
        let file = &self.all[index];
        diagnostic.file.clone_from(&file.path);
        let line =
            (diagnostic.line as usize).checked_sub(1).and_then(|line| file.text.lines().nth(line));
        diagnostic.source_line = line.unwrap_or_default().to_owned();
        // Front ends count columns in text that preprocessing has respaced, so the token is looked up.
        let (source, token) = (&diagnostic.source_line, std::mem::take(&mut diagnostic.token));
        let starts = source
            .char_indices()
            .zip(1u32..)
            .filter(|((at, _), _)| source[*at..].starts_with(&token));
        let in_name = |c: char| c.is_alphanumeric() || c == '_';
        let whole = starts.filter(|((at, _), _)| {
            let joined =
                source[..*at].ends_with(in_name) || source[at + token.len()..].starts_with(in_name);
            !(joined && token.starts_with(in_name))
        });
        let nearest =
            whole.map(|(_, column)| column).min_by_key(|column| column.abs_diff(diagnostic.column));
        if diagnostic.column != 0 || !token.is_empty() {
            diagnostic.column =
                nearest.unwrap_or(diagnostic.column.min(source.chars().count() as u32));
        }
    }
}

/// Drops `.` from a path. `..` stays, since the folder before it may be a link.
fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|component| *component != Component::CurDir).collect()
}

/// The text without `#pragma once`, and whether it was there. glslang lacks the pragma, and DXC
/// goes by the spelling of the path.
pub(crate) fn without_pragma_once(text: &str) -> (String, bool) {
    let is_once = |line: &str| {
        let words = line.trim_start().strip_prefix('#').unwrap_or_default();
        words.split([' ', '\t', '/']).filter(|word| !word.is_empty()).take(2).eq(["pragma", "once"])
    };
    let lines = text.lines().flat_map(|line| match line.find('/') {
        _ if !is_once(line) => [line, "\n"],
        Some(comment) => [&line[comment..], "\n"],
        None => ["", "\n"],
    });
    (lines.collect(), text.lines().any(is_once))
}
