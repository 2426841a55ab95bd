//! Damaged op files give a table or an error, and never a panic.

use dxilc_harness::suite::{self, Random};
use dxilc_ops::{OpTable, Overload, Scalar};

const SYNTAX: &str = include_str!("../data/syntax.td");
const PIECES: &[&str] = &[
    "?",
    "[]",
    "(ins)",
    "T",
    "void",
    "Element",
    "Undef",
    "-1",
    "0x80000000",
    "64",
    "\"\"",
    "$x",
    "é",
    "Imm<T>",
    "Imm<imm8>",
    "Lanes<i1>",
    "StructValue",
    "ResRet",
    "CBufRet",
    "(Sin $x)",
    "/*",
    "[{",
    "let",
    "class",
    "def",
    "\\",
    "\0",
    "\r",
];

/// Words, and the single characters between them.
fn split(text: &str) -> Vec<&str> {
    let mut pieces = vec![];
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '$').unwrap_or(rest.len());
        let (piece, after) = rest.split_at(word.max(first.len_utf8()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

fn mutate(original: &[&str], random: &mut Random) -> String {
    let mut pieces = original.to_vec();
    let words: Vec<usize> = (0..pieces.len()).filter(|&at| pieces[at].len() > 1).collect();
    for _ in 0..=random.below(2) {
        let (word, anywhere) = (words[random.below(words.len())], random.below(pieces.len()));
        match random.below(8) {
            0 => pieces[anywhere] = "",
            1 => pieces[anywhere..].fill(""),
            2 => pieces[anywhere] = original[random.below(original.len())],
            3 => pieces[anywhere] = PIECES[random.below(PIECES.len())],
            4 | 5 => pieces[word] = PIECES[random.below(PIECES.len())],
            _ => pieces[word] = original[words[random.below(words.len())]],
        }
    }
    pieces.concat()
}

/// What the reader accepts must be usable: every overload has a declaration, every rule an op.
fn exercise(text: &str) -> bool {
    let table = match OpTable::standard().extended("new.td", text) {
        Ok(table) => table,
        Err(error) => {
            assert!(error.to_string().ends_with('^'));
            return false;
        }
    };
    for op in table.ops.iter() {
        let scalars =
            Scalar::ALL.into_iter().flat_map(|s| [Overload::Scalar(s), Overload::Vector(s, 3)]);
        for overload in scalars.chain([Overload::None, Overload::Struct("S")]) {
            assert_eq!(table.declaration(op, overload, true).is_some(), op.has_overload(overload));
        }
    }
    for rule in table.rules.iter() {
        assert_eq!(table.op(rule.call.opcode).unwrap().operands.len(), rule.call.arguments.len());
        table.rule_model(rule, Overload::None);
    }
    true
}

#[test]
fn damaged_files_never_panic() {
    let originals = [split(crate::EXTENSION), split(SYNTAX)];
    suite::mutate(200, |random| exercise(&mutate(&originals[random.below(3) / 2], random)));
}
