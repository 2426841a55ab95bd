//! The files of one translation: the main one, and those that it includes.

use crate::{SourceDiagnostic, decode};
use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// Of the main file, and of all that it includes. A file counts each time, unless it has `#pragma once`.
pub(crate) const MAX_BYTES: u64 = 16 << 20;
const MAX_INCLUDES: u32 = 16_384;

pub(crate) struct File {
    /// As the user would write it: relative if the main file or the include folder is.
    pub path: PathBuf,
    pub text: String,
    /// It has `#pragma once`, and has been read.
    is_spent: bool,
}

pub(crate) struct Files<'a> {
    /// The main file comes first.
    pub all: Vec<File>,
    pub folders: &'a [PathBuf],
    /// By the path as it was first spelled, and by the real path.
    indices: HashMap<PathBuf, usize>,
    included_bytes: u64,
    includes: u32,
}

impl<'a> Files<'a> {
    pub fn new(path: &Path, text: String, folders: &'a [PathBuf]) -> Self {
        let main = File { path: path.to_owned(), is_spent: without_pragma_once(&text).1, text };
        let names = [tidy(path)].into_iter().chain(path.canonicalize());
        let indices = names.map(|name| (name, 0)).collect();
        Self { all: vec![main], folders, indices, included_bytes: 0, includes: 0 }
    }

    pub fn are_past_limit(&self) -> bool {
        self.included_bytes > MAX_BYTES || self.includes > MAX_INCLUDES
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
        let known = self.index_of(path);
        self.includes += 1;
        if known.is_none_or(|index| !self.all[index].is_spent) {
            self.included_bytes = self.included_bytes.saturating_add(metadata.len());
        }
        if self.are_past_limit() {
            let limit = format!("{MAX_INCLUDES} files or {} MiB", MAX_BYTES >> 20);
            return Err(format!("more than {limit} of text are included"));
        }
        if known.is_some() {
            return Ok(known);
        }
        let failure = |reason: String| format!("cannot read {}: {reason}", path.display());
        let bytes = fs::read(path).map_err(|error| failure(error.to_string()))?;
        let text = decode(&bytes).map_err(|error| failure(error.diagnostics[0].message.clone()))?;
        let names = [tidy(path)].into_iter().chain(path.canonicalize());
        self.indices.extend(names.map(|name| (name, self.all.len())));
        self.all.push(File { path: tidy(path), text, is_spent: false });
        Ok(Some(self.all.len() - 1))
    }

    /// What including a file adds: never empty, and nothing new after `#pragma once`.
    pub fn text_to_include(&mut self, index: usize) -> String {
        let file = &mut self.all[index];
        let mut text = String::new();
        if !file.is_spent {
            (text, file.is_spent) = without_pragma_once(&file.text);
        }
        if text.is_empty() { "\n".into() } else { text }
    }

    pub fn index_of(&self, path: &Path) -> Option<usize> {
        let by_real_path = || self.indices.get(&path.canonicalize().ok()?);
        self.indices.get(&tidy(path)).or_else(by_real_path).copied()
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
        if token.is_empty() {
            diagnostic.column = diagnostic.column.min(source.chars().count() as u32);
            return;
        }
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
        diagnostic.column = nearest.unwrap_or(diagnostic.column.min(source.chars().count() as u32));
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
