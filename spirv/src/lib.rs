//! Reads SPIR-V's words and instructions in place, for the lowering, the front ends and the harness.
//!
//! rspirv supplies the enumerations and the grammar. Its own reader allocates for every instruction and
//! refuses some valid modules.

use dxilc_core::{Error, Result};
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::MAGIC_NUMBER;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

pub use rspirv::spirv::Op;

pub const HEADER_WORDS: usize = 5;

/// The words of a `.spv` file in either byte order.
pub fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    let (words, rest) = bytes.as_chunks();
    let read = match words.first() {
        Some(&first) if u32::from_le_bytes(first) == MAGIC_NUMBER => u32::from_le_bytes,
        Some(&first) if u32::from_be_bytes(first) == MAGIC_NUMBER => u32::from_be_bytes,
        _ => return Err(not_spirv()),
    };
    if !rest.is_empty() {
        return Err(Error::invalid("this SPIR-V is cut short: it ends in the middle of a word"));
    }
    Ok(words.iter().copied().map(read).collect())
}

/// The module with its words in this machine's byte order.
pub fn in_native_order(words: &[u32]) -> Cow<'_, [u32]> {
    match words.first() {
        Some(first) if first.swap_bytes() == MAGIC_NUMBER => {
            words.iter().map(|word| word.swap_bytes()).collect()
        }
        _ => Cow::Borrowed(words),
    }
}

/// Every instruction of a module whose words are in this machine's byte order.
pub fn read(words: &[u32]) -> Result<Vec<Instruction<'_>>> {
    let [MAGIC_NUMBER, _, _, _, _, ..] = *words else { return Err(not_spirv()) };
    let all: Vec<_> = instructions(words, HEADER_WORDS..words.len()).collect();
    let end = all.last().map_or(HEADER_WORDS, |last| last.end());
    if end == words.len() { Ok(all) } else { Err(cut_short(end)) }
}

/// The instructions in a range of words, up to the first that does not fit it.
#[inline]
pub fn instructions(words: &[u32], range: Range<usize>) -> impl Iterator<Item = Instruction<'_>> {
    let (words, mut at) = (&words[..range.end], range.start);
    std::iter::from_fn(move || {
        Instruction::read(words, at).inspect(|instruction| at = instruction.end())
    })
}

pub fn not_spirv() -> Error {
    Error::invalid("this is not SPIR-V: it does not start with SPIR-V's magic number and header")
}

pub fn cut_short(at: usize) -> Error {
    Error::invalid(format!(
        "the instruction at word {at} has no length, or runs past the end of the module"
    ))
}

/// One instruction, with checked access to its words.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    /// `Nop` also for an opcode newer than the grammar: see [`Instruction::opcode`].
    pub op: Op,
    /// Numbered as in the specification: word 0 holds the length and the opcode.
    pub words: &'a [u32],
    /// Where it starts in the module.
    pub at: usize,
}

/// rspirv's search through all opcodes is 1% of a compile, so the core ones are kept in a table.
#[inline]
fn op_of(opcode: u32) -> Op {
    fn search(opcode: u32) -> Op {
        Op::from_u32(opcode).unwrap_or(Op::Nop)
    }
    static CORE: LazyLock<[Op; 400]> =
        LazyLock::new(|| std::array::from_fn(|at| search(at as u32)));
    CORE.get(opcode as usize).copied().unwrap_or_else(|| search(opcode))
}

impl<'a> Instruction<'a> {
    /// The instruction that starts at word `at`, if all of it lies in `module`.
    #[inline]
    pub fn read(module: &'a [u32], at: usize) -> Option<Self> {
        let first = *module.get(at)?;
        let words =
            module.get(at..at + (first >> 16) as usize).filter(|words| !words.is_empty())?;
        Some(Self { op: op_of(first & 0xffff), words, at })
    }

    #[inline]
    pub fn opcode(self) -> u32 {
        self.words[0] & 0xffff
    }

    #[inline]
    pub fn end(self) -> usize {
        self.at + self.words.len()
    }

    #[inline]
    pub fn word(self, index: usize) -> Result<u32> {
        self.optional(index).ok_or_else(|| Error::invalid("the instruction has too few operands"))
    }

    #[inline]
    pub fn optional(self, index: usize) -> Option<u32> {
        self.words.get(index).copied()
    }

    /// The words from `index` on, which may be none.
    #[inline]
    pub fn rest(self, index: usize) -> &'a [u32] {
        self.words.get(index..).unwrap_or_default()
    }

    /// The id that it defines. This asks the grammar, which is slow.
    pub fn result(self) -> Option<u32> {
        let operands = INSTRUCTION_TABLE.lookup_opcode(self.opcode())?.operands;
        self.optional(
            1 + operands.iter().position(|operand| operand.kind == OperandKind::IdResult)?,
        )
    }

    /// As in `%12 = OpLoad`.
    pub fn describe(self) -> String {
        let Some(grammar) = INSTRUCTION_TABLE.lookup_opcode(self.opcode()) else {
            return format!("opcode {}, word {}", self.opcode(), self.at);
        };
        match self.result() {
            Some(id) => format!("%{id} = Op{}", grammar.opname),
            None => format!("Op{}, word {}", grammar.opname, self.at),
        }
    }
}

/// The literal string that `words` starts with.
pub fn string(words: &[u32]) -> String {
    let words = &words[..words.len() - after_string(words).len()];
    let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// The words after the literal string that `words` starts with.
pub fn after_string(words: &[u32]) -> &[u32] {
    words
        .iter()
        .position(|word| word.to_le_bytes().contains(&0))
        .map_or(&[], |last| &words[last + 1..])
}
