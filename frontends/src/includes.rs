//! Resolves `#include`, for glslang and for HLSL.
//!
//! glslang puts a file's name into `#line` directives and messages without any quoting, so it is
//! given a label such as `<3>`, which is turned back into the path afterwards.

use crate::files::Files;

use std::path::{Path, PathBuf};

const MAX_DEPTH: usize = 100;

pub(crate) struct Includes<'f, 'a> {
    pub files: &'f mut Files<'a>,

    /// The files that are being read, outermost first.
    open: Vec<usize>,
    /// Why an include failed. glslang's own message does not say.
    pub failure: Option<String>,
}

/// The path that a name in glslang's output stands for.
pub(crate) fn path_of(name: &str, files: &Files<'_>) -> PathBuf {
    let label = name.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or(name);
    let file = label.parse().ok().and_then(|index: usize| files.all.get(index));
    file.map_or_else(|| name.into(), |file| file.path.clone())
}

impl<'f, 'a> Includes<'f, 'a> {
    pub fn new(files: &'f mut Files<'a>) -> Self {
        Self { files, open: vec![0], failure: None }
    }

    /// The label and text of the file. `depth` is 1 for an include in the main file.
    pub fn resolve(
        &mut self,
        requested: &str,
        depth: usize,
        quoted: bool,
    ) -> Option<(String, String)> {
        self.open.truncate(depth.max(1));
        // After a failure in quotes glslang tries angle brackets, which says less.
        let found = self.find(requested, quoted);
        let index =
            found.map_err(|reason| self.failure = self.failure.take().or(Some(reason))).ok()?;
        self.open.push(index);
        Some((format!("<{index}>"), self.files.text_to_include(index)))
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
