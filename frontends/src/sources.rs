//! Puts the text of the source files into what a front end has made, for a debugger to show.

use crate::files::Files;
use crate::hlsl::line_directive;
use crate::module::{Instruction, Module, read_string, string_words};
use crate::{Error, Options, Result};
use dxilc_container::debug::{Sources, with_debug_program};
use spirv::{Op, SourceLanguage};
use std::collections::HashSet;
use std::path::Path;

/// An instruction has fewer than 65,536 words.
const BYTES_IN_AN_INSTRUCTION: usize = 260_000;

/// The name and the text of each file, the main one first. A file comes under each name by which the
/// code knows it, or else under its path.
fn named_texts<'f>(files: &'f Files<'_>, names: &[&str]) -> Vec<(String, &'f str)> {
    let mut spellings = vec![vec![]; files.all.len()];
    for name in names {
        files
            .index_of(Path::new(name))
            .into_iter()
            .for_each(|it| spellings[it].push(name.to_string()));
    }
    let named = files.all.iter().zip(spellings).flat_map(|(file, mut names)| {
        if names.is_empty() {
            names.push(file.path.to_string_lossy().into_owned());
        }
        names.into_iter().map(|name| (name, &*file.text))
    });
    named.collect()
}

/// Gives each file an `OpSource`, in place of those that there are.
pub(crate) fn embed_in_spirv(words: &[u32], files: &Files<'_>) -> Result<Vec<u32>> {
    let mut module = Module::parse(words)?;
    let lines = module.globals.iter().chain(&module.code).filter(|it| it.op() == Op::Line);
    let of_files: HashSet<u32> = lines.filter_map(|line| line.operands.first().copied()).collect();
    let (mut language, mut strings) = ([SourceLanguage::Unknown as u32, 0], vec![]);
    for instruction in &module.preamble {
        match instruction.view() {
            (Op::Source, &[name, version, ..]) => language = [name, version],
            (Op::String, [id, name @ ..]) if of_files.contains(id) => {
                strings.push((read_string(name), *id))
            }
            _ => {}
        }
    }
    module.preamble.retain(|it| !matches!(it.op(), Op::Source | Op::SourceContinued));

    let mut added = vec![];
    for (name, text) in named_texts(files, &Vec::from_iter(strings.iter().map(|it| &*it.0))) {
        let id = strings.iter().find(|it| it.0 == name).map(|it| it.1).unwrap_or_else(|| {
            let id = module.new_id();
            added.push(Instruction::new(Op::String, [vec![id], string_words(&name)].concat()));
            id
        });
        let text = text.replace('\0', " ");
        let (mut head, mut rest) = (Some([language[0], language[1], id]), &*text);
        while head.is_some() || !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(BYTES_IN_AN_INSTRUCTION));
            added.push(match head.take() {
                Some(head) => {
                    Instruction::new(Op::Source, [&head[..], &string_words(piece)].concat())
                }
                None => Instruction::new(Op::SourceContinued, string_words(piece)),
            });
        }
    }
    let is_later = |it: &Instruction| matches!(it.op(), Op::Name | Op::MemberName);
    let at = module.preamble.iter().position(is_later).unwrap_or(module.preamble.len());
    module.preamble.splice(at..at, added);
    Ok(module.into_words())
}

/// Gives DXC's `plain` container the debug information of another that it made of the same preprocessed
/// text. `unescape` gives the path that a name in that text stands for.
pub(crate) fn embed_in_dxil(
    [plain, debug]: [&[u8]; 2],
    files: &Files<'_>,
    options: &Options,
    unescape: fn(&str) -> String,
) -> Result<Vec<u8>> {
    let trace_back = |text: &str| {
        let (mut file, mut next) = (0, 1u32);
        let origin = |line: &str| {
            let here = (file, next);
            next = next.saturating_add(1);
            if let Some((number, name)) = line_directive(line) {
                let path = name.map(|name| unescape(&name).replace('\\', "/"));
                file = path.map_or(file, |path| files.index_of(Path::new(&path)).unwrap_or(0));
                next = number;
            }
            here
        };
        let define = |(name, value): &(String, String)| ("D".to_owned(), format!("{name}={value}"));
        let sources = Sources {
            files: named_texts(files, &[]).into_iter().map(|it| (it.0, it.1.to_owned())).collect(),
            arguments: options.defines.iter().map(define).collect(),
        };
        (sources, text.lines().map(origin).collect())
    };
    with_debug_program(plain, debug, trace_back)
        .ok_or_else(|| Error::invalid("DXC wrote debug information that dxilc cannot read"))
}
