//! From a place in the SPIR-V to a place in the source, worked out only when there is something to report.

use super::{HEADER_WORDS, Instruction, debug_op};
use dxilc_shader_ir::{Intrinsic, Location};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

/// The instruction that first called each intrinsic, so that a pass's error can point at it.
/// The built-in ones come first, and then those of op files.
#[derive(Clone, Debug, Default)]
pub struct Origins(pub(crate) Vec<(Intrinsic, usize)>, pub(crate) Vec<(String, usize)>);

impl Origins {
    /// `words` is the module that was lowered, and `intrinsic` a name without overload.
    pub fn place_of(&self, words: &[u32], intrinsic: &str) -> Option<Location> {
        let built_in = self.0.iter().map(|(known, at)| (known.name(), *at));
        let added = self.1.iter().map(|(name, at)| (&**name, *at));
        let (_, at) = built_in.chain(added).find(|&(name, _)| name == intrinsic)?;
        Some(place_at(&super::in_native_order(words), at))
    }
}

/// Zeros where it is not known.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Position {
    /// The id of an `OpString`.
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

/// Follows `OpLine` and `DebugLine` through a module.
#[derive(Default)]
pub struct Lines {
    pub position: Position,
    /// What stands for a string or a number in debug information, by id.
    pub(super) sources: FxHashMap<u32, u32>,
    pub(super) numbers: FxHashMap<u32, u32>,
    pub(super) debug_set: Option<u32>,
}

impl Lines {
    pub fn read(&mut self, instruction: Instruction<'_>) {
        match (instruction.op, instruction.rest(1)) {
            (Op::Constant, &[_, id, value]) => _ = self.numbers.insert(id, value),
            (Op::Line, &[file, line, column]) => self.position = Position { file, line, column },
            (Op::NoLine | Op::FunctionEnd, _) => self.position = Position::default(),
            (Op::ExtInstImport, &[id, ref name @ ..])
                if super::string(name).starts_with("NonSemantic.Shader.DebugInfo.") =>
            {
                self.debug_set = Some(id);
            }
            (Op::ExtInst, &[_, id, set, number, ref operands @ ..])
                if Some(set) == self.debug_set =>
            {
                match (number, operands) {
                    (debug_op::SOURCE, &[file, ..]) => _ = self.sources.insert(id, file),
                    (debug_op::LINE, [source, line, _, column, ..]) => {
                        let file = self.sources.get(source).copied().unwrap_or(*source);
                        let numbers = self.numbers.get(line).zip(self.numbers.get(column));
                        let position =
                            numbers.map(|(&line, &column)| Position { file, line, column });
                        self.position = position.unwrap_or_default();
                    }
                    (debug_op::NO_LINE, _) => self.position = Position::default(),
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

/// Describes the instruction at word `at`, with the line that `OpLine` or `DebugLine` gives it.
pub fn place_at(words: &[u32], at: usize) -> Location {
    let before = || super::instructions(words, HEADER_WORDS..at.min(words.len()));
    let mut lines = Lines::default();
    before().for_each(|instruction| lines.read(instruction));
    let Position { file, line, column } = lines.position;
    let name = before().find(|it| it.op == Op::String && it.optional(1) == Some(file));
    let file = name.map(|name| super::string(name.rest(2))).unwrap_or_default();
    let instruction = Instruction::read(words, at).filter(|_| at >= HEADER_WORDS);
    Location::in_file(&file, line, column).of_instruction(instruction.map(Instruction::describe))
}
