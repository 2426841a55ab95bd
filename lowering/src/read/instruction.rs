//! One SPIR-V instruction, with checked access to its words.

use dxilc_shader_ir::{Error, Result};
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::Op;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    /// `Nop` also for an opcode newer than the grammar: see [`Instruction::opcode`].
    pub op: Op,
    /// Numbered as in the specification: word 0 holds the length and the opcode.
    pub words: &'a [u32],
    /// Where it starts in the module.
    pub at: usize,
}

impl<'a> Instruction<'a> {
    /// The instruction that starts at word `at`, if all of it lies in `module`.
    #[inline]
    pub fn read(module: &'a [u32], at: usize) -> Option<Self> {
        let first = *module.get(at)?;
        let words =
            module.get(at..at + (first >> 16) as usize).filter(|words| !words.is_empty())?;
        Some(Self { op: Op::from_u32(first & 0xffff).unwrap_or(Op::Nop), words, at })
    }

    pub fn opcode(self) -> u32 {
        self.words[0] & 0xffff
    }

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
