//! Resolves `#include` for glslang.
//!
//! glslang puts a file's name into `#line` directives and messages without any quoting, so it is
//! given a label such as `<3>`, which is turned back into the path afterwards.

use crate::files::Files;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const MAX_DEPTH: usize = 100;

pub(super) struct Includes<'f, 'a> {
    files: &'f mut Files<'a>,
    seen: HashSet<usize>,
    /// The files that are being read, outermost first.
    open: Vec<usize>,
    /// Why the last include failed. glslang's own message does not say.
    pub failure: Option<String>,
}

/// The path that a name in glslang's output stands for.
pub(super) fn path_of(name: &str, files: &Files<'_>) -> PathBuf {
    let label = name.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or(name);
    let file = label.parse().ok().and_then(|index: usize| files.all.get(index));
    file.map_or_else(|| name.into(), |file| file.path.clone())
}

/// The text without `#pragma once`, which glslang lacks, and whether it was there.
pub(super) fn without_pragma_once(text: &str) -> (String, bool) {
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

impl<'f, 'a> Includes<'f, 'a> {
    pub fn new(files: &'f mut Files<'a>) -> Self {
        Self { files, seen: HashSet::from([0]), open: vec![0], failure: None }
    }

    /// The label and text of the file. `depth` is 1 for an include in the main file.
    pub fn resolve(
        &mut self,
        requested: &str,
        depth: usize,
        quoted: bool,
    ) -> Option<(String, String)> {
        self.open.truncate(depth.max(1));
        let index =
            self.find(requested, quoted).map_err(|reason| self.failure = Some(reason)).ok()?;
        self.failure = None;
        self.open.push(index);
        let (text, once) = without_pragma_once(&self.files.all[index].text);
        let again = !self.seen.insert(index);
        Some((format!("<{index}>"), if once && again { "\n".into() } else { text }))
    }

    fn find(&mut self, requested: &str, quoted: bool) -> Result<usize, String> {
        if self.open.len() > MAX_DEPTH {
            return Err(format!(
                "includes nest more than {MAX_DEPTH} deep: does `{requested}` include itself?"
            ));
        }
        let folder_of = |&index: &usize| {
            self.files.all[index].path.parent().unwrap_or(Path::new("")).to_owned()
        };
        // As in DXC and glslang, quotes also look beside the files that led to this one.
        let mut folders: Vec<PathBuf> =
            self.open.iter().rev().filter(|_| quoted).map(folder_of).collect();
        folders.extend_from_slice(self.files.folders);
        // HLSL from Windows has backslashes.
        let relative = PathBuf::from(requested.replace('\\', "/"));
        if relative.is_absolute() {
            folders = vec![PathBuf::new()];
        }
        for folder in folders {
            if let Some(index) = self.files.open(&folder.join(&relative))? {
                return Ok(index);
            }
        }
        Err(format!("cannot find `{requested}`; add its folder with -I"))
    }
}
