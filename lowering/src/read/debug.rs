//! What a module says about its source: through `OpSource` and `OpLine`, or through the set
//! `NonSemantic.Shader.DebugInfo.100`. None of it is checked, and what makes no sense is passed over.

use super::{Binary, HEADER_WORDS, Instruction, Lines, Position};
use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

/// Instruction numbers of that set, which are the same in its versions from 100 on.
pub mod debug_op {
    pub const TYPE_BASIC: u32 = 2;
    pub const TYPE_POINTER: u32 = 3;
    pub const TYPE_QUALIFIER: u32 = 4;
    pub const TYPE_ARRAY: u32 = 5;
    pub const TYPE_VECTOR: u32 = 6;
    pub const TYPEDEF: u32 = 7;
    pub const TYPE_COMPOSITE: u32 = 10;
    pub const TYPE_MEMBER: u32 = 11;
    pub const FUNCTION: u32 = 20;
    pub const BLOCK: u32 = 21;
    pub const DISCRIMINATOR: u32 = 22;
    pub const SCOPE: u32 = 23;
    pub const NO_SCOPE: u32 = 24;
    pub const INLINED_AT: u32 = 25;
    pub const LOCAL_VARIABLE: u32 = 26;
    pub const DECLARE: u32 = 28;
    pub const VALUE: u32 = 29;
    pub const SOURCE: u32 = 35;
    pub const FUNCTION_DEFINITION: u32 = 101;
    pub const SOURCE_CONTINUED: u32 = 102;
    pub const LINE: u32 = 103;
    pub const NO_LINE: u32 = 104;
    pub const TYPE_MATRIX: u32 = 108;
}

/// What holds from some instruction on.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mark {
    pub position: Position,
    /// The ids that `DebugScope` names, or 0.
    pub scope: u32,
    pub inlined_at: u32,
}

#[derive(Clone, Copy, Default)]
pub struct DebugFunction {
    pub id: u32,
    /// Of its head, or else of its first code.
    pub position: Position,
    /// The id of its `DebugFunction`, or 0.
    pub described_by: u32,
}

#[derive(Default)]
pub struct DebugIndex {
    /// The id of each file's name, with its text if the module has that.
    pub files: Vec<(u32, Option<String>)>,
    /// Variables are declared through the set, and not only named.
    pub declares_variables: bool,
    /// These two are by the word at which each starts.
    marks: Vec<(usize, Mark)>,
    functions: Vec<(usize, DebugFunction)>,
    /// Where each instruction of the set starts, by id.
    starts: FxHashMap<u32, usize>,
    /// The strings that are part of a text already. Each counts once, so that texts fit the module's size.
    taken: FxHashSet<u32>,
    lines: Lines,
}

impl DebugIndex {
    pub fn read(binary: &Binary<'_>) -> Self {
        let (mut index, mut mark) = (Self::default(), Mark::default());
        for inst in super::instructions(binary.words, HEADER_WORDS..binary.words.len()) {
            index.lines.read(inst);
            mark.position = index.lines.position;
            match (inst.op, inst.rest(1)) {
                (Op::Source, [_, _, file, text @ ..]) => {
                    index.files.push((*file, (!text.is_empty()).then(|| super::string(text))))
                }
                (Op::SourceContinued, text) => index.continue_text(text),
                (Op::Function, &[_, id, ..]) => {
                    index.functions.push((inst.at, DebugFunction { id, ..Default::default() }))
                }
                (Op::FunctionEnd, _) => mark = Mark::default(),
                _ => index.read_extended(binary, inst, &mut mark),
            }
            if let Some((_, function)) = index.functions.last_mut()
                && function.position.line == 0
                && inst.op != Op::Line
            {
                function.position = mark.position;
            }
            if index.marks.last().is_none_or(|last| last.1 != mark) {
                index.marks.push((inst.at, mark));
            }
        }
        index
    }

    fn read_extended(&mut self, binary: &Binary<'_>, inst: Instruction<'_>, mark: &mut Mark) {
        let Some((number, operands)) = self.extended(inst) else { return };
        self.starts.insert(inst.words[2], inst.at);
        let mut string =
            |id: &u32| binary.strings.get(id).copied().filter(|_| self.taken.insert(*id));
        match (number, operands) {
            (debug_op::SOURCE, [file, text @ ..]) => {
                let text = text.first().and_then(string).map(super::string);
                self.files.push((*file, text))
            }
            (debug_op::SOURCE_CONTINUED, [text]) => {
                let more = string(text).unwrap_or(&[]);
                self.continue_text(more)
            }
            (debug_op::SCOPE, [scope, call @ ..]) => {
                (mark.scope, mark.inlined_at) = (*scope, call.first().copied().unwrap_or(0))
            }
            (debug_op::NO_SCOPE, _) => (mark.scope, mark.inlined_at) = (0, 0),
            (debug_op::LOCAL_VARIABLE, _) => self.declares_variables = true,
            (debug_op::FUNCTION_DEFINITION, &[described_by, _]) => self
                .functions
                .last_mut()
                .into_iter()
                .for_each(|it| it.1.described_by = described_by),
            _ => {}
        }
    }

    fn continue_text(&mut self, words: &[u32]) {
        if let Some((_, Some(text))) = self.files.last_mut() {
            *text += &super::string(words);
        }
    }

    /// The number and the operands of an instruction of the set.
    pub fn extended<'w>(&self, inst: Instruction<'w>) -> Option<(u32, &'w [u32])> {
        match (inst.op, inst.rest(3)) {
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [set, number, operands @ ..])
                if Some(*set) == self.lines.debug_set =>
            {
                Some((*number, operands))
            }
            _ => None,
        }
    }

    /// The same, by its id.
    pub fn definition<'w>(&self, binary: &Binary<'w>, id: u32) -> Option<(u32, &'w [u32])> {
        self.extended(Instruction::read(binary.words, *self.starts.get(&id)?)?)
    }

    /// The value of a constant, or 0.
    pub fn number(&self, id: u32) -> u32 {
        self.lines.numbers.get(&id).copied().unwrap_or(0)
    }

    /// The id of the name of a `DebugSource`.
    pub fn file_of(&self, source: u32) -> u32 {
        self.lines.sources.get(&source).copied().unwrap_or(0)
    }

    pub fn mark_at(&self, at: usize) -> Mark {
        last_before(&self.marks, at)
    }

    pub fn function_at(&self, at: usize) -> DebugFunction {
        last_before(&self.functions, at)
    }
}

fn last_before<T: Copy + Default>(list: &[(usize, T)], at: usize) -> T {
    list[..list.partition_point(|it| it.0 <= at)].last().map(|it| it.1).unwrap_or_default()
}
