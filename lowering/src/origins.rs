//! From a place in the SPIR-V to a place in the source, worked out only when there is something to report.

use crate::binary::{self, HEADER_WORDS, Instruction};
use dxilc_shader_ir::{Intrinsic, Place};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

/// The instruction that first called each intrinsic, so that a pass's error can point at it.
#[derive(Clone, Debug, Default)]
pub struct Origins(pub(crate) Vec<(Intrinsic, usize)>);

impl Origins {
    /// `words` is the module that was lowered, and `intrinsic` a name without overload.
    pub fn place_of(&self, words: &[u32], intrinsic: &str) -> Option<Place> {
        let &(_, at) = self.0.iter().find(|(known, _)| known.name() == intrinsic)?;
        Some(place_at(&binary::in_native_order(words), at))
    }
}

// Instruction numbers of NonSemantic.Shader.DebugInfo.100.
const DEBUG_SOURCE: u32 = 35;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

/// Describes the instruction at word `at`, with the line that `OpLine` or `DebugLine` gives it.
pub(crate) fn place_at(words: &[u32], at: usize) -> Place {
    // Strings, and what stands for a string or a number in debug information, by id.
    let mut strings = FxHashMap::default();
    let mut numbers = FxHashMap::default();
    let mut debug_set = None;
    let mut position = None;
    for instruction in binary::instructions(words, HEADER_WORDS..at.min(words.len())) {
        match (instruction.op, instruction.rest(1)) {
            (Op::String, &[id, ref text @ ..]) => _ = strings.insert(id, text),
            (Op::Constant, &[_, id, value]) => _ = numbers.insert(id, value),
            (Op::Line, &[file, line, column]) => position = Some((file, line, column)),
            (Op::NoLine | Op::FunctionEnd, _) => position = None,
            (Op::ExtInstImport, &[id, ref name @ ..])
                if binary::string(name) == "NonSemantic.Shader.DebugInfo.100" =>
            {
                debug_set = Some(id);
            }
            (Op::ExtInst, &[_, id, set, number, ref operands @ ..]) if Some(set) == debug_set => {
                match (number, operands) {
                    (DEBUG_SOURCE, [file, ..]) => {
                        _ = strings.insert(id, strings.get(file).copied().unwrap_or_default());
                    }
                    (DEBUG_LINE, [file, line, _, column, ..]) => {
                        position = numbers
                            .get(line)
                            .zip(numbers.get(column))
                            .map(|(&line, &column)| (*file, line, column));
                    }
                    (DEBUG_NO_LINE, _) => position = None,
                    _ => {}
                }
            }
            _ => {}
        }
    }
    let (file, line, column) = position.unwrap_or_default();
    Place {
        instruction: Instruction::read(words, at)
            .filter(|_| at >= HEADER_WORDS)
            .map(Instruction::describe)
            .unwrap_or_default(),
        file: strings.get(&file).map(|text| binary::string(text)).unwrap_or_default(),
        line,
        column,
    }
}
