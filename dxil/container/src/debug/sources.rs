//! The source files and the arguments of a compile, as metadata and as the SRCI part.

use dxilc_bitcode::{Metadata, MetadataId, Module};

use crate::bytes::Put;
use crate::error::WriteError;

const CONTENTS: &str = "dx.source.contents";
const DEFINES: &str = "dx.source.defines";
const MAIN_FILE: &str = "dx.source.mainFileName";
const ARGUMENTS: &str = "dx.source.args";

const CONTENTS_SECTION: u32 = 0;
const NAMES_SECTION: u32 = 1;
const ARGUMENTS_SECTION: u32 = 2;

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Names and texts. The main file comes first.
    pub files: Vec<(String, String)>,
    /// DXC's flags without their dashes, each with its value or nothing. `D` defines a macro.
    pub arguments: Vec<(String, String)>,
}

impl Sources {
    /// The files and macros that a module holds.
    pub(super) fn read(module: &Module) -> Self {
        let text = |node: &Option<MetadataId>| match &module[(*node)?] {
            Metadata::String(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
            _ => None,
        };
        let lists = |name| {
            let tuples = module.named(name).unwrap_or_default().iter();
            let texts = |it: &[_]| Vec::from_iter(it.iter().filter_map(text));
            Vec::from_iter(tuples.filter_map(|&it| module.as_tuple(it)).map(texts))
        };
        let pairs = lists(CONTENTS).into_iter().filter_map(|it| <[_; 2]>::try_from(it).ok());
        let mut files: Vec<(String, String)> = pairs.map(Into::into).collect();
        let main = lists(MAIN_FILE).concat();
        files.sort_by_key(|file| !main.contains(&file.0));
        let defines = lists(DEFINES).concat().into_iter();
        Self { files, arguments: defines.map(|it| ("D".to_owned(), it)).collect() }
    }

    /// Replaces what the module held.
    pub(super) fn write(&self, module: &mut Module) {
        module.named_metadata.retain(|it| !it.name.starts_with("dx.source."));
        let mut add = |name, texts: &[&str]| {
            let strings: Vec<_> = texts.iter().map(|text| module.md_string(text)).collect();
            let tuple = module.md_tuple(&strings);
            module.add_named_metadata(name, &[tuple]);
        };
        self.files.iter().for_each(|(name, text)| add(CONTENTS, &[name, text]));
        let defines = self.arguments.iter().filter(|it| it.0 == "D");
        add(DEFINES, &Vec::from_iter(defines.map(|it| &*it.1)));
        add(MAIN_FILE, &[self.files.first().map_or("", |file| &file.0)]);
        let words = self.arguments.iter().flat_map(|it| [format!("-{}", it.0), it.1.clone()]);
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        add(ARGUMENTS, &Vec::from_iter(words.iter().map(String::as_str)));
    }

    /// The contents of a SRCI part, uncompressed.
    pub fn to_part(&self) -> Result<Vec<u8>, WriteError> {
        let (mut names, mut texts, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        let stored = |text: &str| text.len() as u32 + 1;
        for (name, text) in &self.files {
            sized(&mut names, |out| {
                out.put_words(&[0, stored(name), stored(text)]);
                out.put_text(name);
            });
            sized(&mut texts, |out| {
                out.put_words(&[0, stored(text)]);
                out.put_text(text);
            });
        }
        for (flag, value) in &self.arguments {
            arguments.put_text(flag);
            arguments.put_text(value);
        }
        let names_size = u16::try_from(names.len()).map_err(|_| {
            WriteError::Program("the names of the source files take more than 64 KiB".into())
        })?;

        let (count, mut part) = (self.files.len() as u32, Vec::new());
        sized(&mut part, |out| {
            out.put_word(3 << 16);
            sized(out, |out| {
                out.put_words(&[NAMES_SECTION << 16, 0, count]);
                out.extend(names_size.to_le_bytes().iter().chain(&names));
            });
            sized(out, |out| {
                out.put_word(CONTENTS_SECTION << 16);
                sized(out, |out| {
                    out.put_words(&[0, texts.len() as u32, texts.len() as u32, count]);
                    out.extend(&texts);
                });
            });
            sized(out, |out| {
                let counts = [arguments.len(), self.arguments.len()].map(|it| it as u32);
                out.put_words(&[ARGUMENTS_SECTION << 16, 0, counts[0], counts[1]]);
                out.extend(&arguments);
            });
        });
        Ok(part)
    }
}

/// Appends a record that fills whole words, and whose first holds its size.
fn sized(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.put_word(0);
    write(out);
    out.pad_from(start);
    let size = out.len() - start;
    out.set_word(start, size as u32);
}
