//! A SPIR-V module as a list of instructions, with the few edits that the front ends make.

use crate::{Error, Result};
use dxilc_spirv::HEADER_WORDS;
use spirv::{Decoration, Op};
use std::collections::{HashMap, HashSet};

pub(crate) use dxilc_spirv::string as read_string;

const BOUND: usize = 3;

/// The words of a `.spv` file of either byte order.
pub(crate) fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    dxilc_spirv::words(bytes).map_err(|error| Error::invalid(error.to_string()))
}

pub(crate) fn string_words(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize(text.len() / 4 * 4 + 4, 0);
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Instruction {
    /// A number, since the user's DXC may know opcodes that we do not.
    opcode: u16,
    /// Every word after the first.
    pub operands: Vec<u32>,
}

impl Instruction {
    pub fn new(op: Op, operands: impl Into<Vec<u32>>) -> Self {
        Self { opcode: op as u16, operands: operands.into() }
    }

    /// The opcode, `Nop` for an unknown one, and the operands: a pair to match on.
    pub fn view(&self) -> (Op, &[u32]) {
        (Op::from_u32(self.opcode.into()).unwrap_or(Op::Nop), &self.operands)
    }

    pub fn op(&self) -> Op {
        self.view().0
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub id: u32,
    pub class: Option<spirv::StorageClass>,
    /// The type that it points to.
    pub ty: u32,
}

pub(crate) struct Module {
    header: [u32; HEADER_WORDS],
    /// From the capabilities to the names.
    pub preamble: Vec<Instruction>,
    pub annotations: Vec<Instruction>,
    /// Types, constants and variables.
    pub globals: Vec<Instruction>,
    pub code: Vec<Instruction>,
}

impl Module {
    /// For SPIR-V 1.6, in which `discard` can leave a lane running as a helper.
    pub fn empty() -> Self {
        let [preamble, annotations, globals, code] = Default::default();
        Self {
            header: [spirv::MAGIC_NUMBER, 0x0001_0600, 0, 1, 0],
            preamble,
            annotations,
            globals,
            code,
        }
    }

    pub fn parse(words: &[u32]) -> Result<Self> {
        let instructions = dxilc_spirv::read(words)
            .map_err(|_| Error::invalid("the front end wrote broken SPIR-V"))?;
        let mut sections: [Vec<Instruction>; 4] = Default::default();
        let mut section = 0;
        for read in instructions {
            section = section.max(section_of(read.op));
            sections[section].push(Instruction {
                opcode: read.opcode() as u16,
                operands: read.rest(1).to_vec(),
            });
        }
        let [preamble, annotations, globals, code] = sections;
        Ok(Self {
            header: std::array::from_fn(|at| words[at]),
            preamble,
            annotations,
            globals,
            code,
        })
    }

    pub fn into_words(self) -> Vec<u32> {
        let mut words = self.header.to_vec();
        for instruction in
            [self.preamble, self.annotations, self.globals, self.code].into_iter().flatten()
        {
            words.push(
                (instruction.operands.len() as u32 + 1) << 16 | u32::from(instruction.opcode),
            );
            words.extend(instruction.operands);
        }
        words
    }

    /// Drops the source's text and the command line, and passes each `OpString` through `rename`.
    pub fn tidy_sources(&mut self, rename: impl Fn(&str) -> String) {
        self.preamble.retain(|instruction| {
            !matches!(instruction.op(), Op::ModuleProcessed | Op::SourceContinued)
        });
        for instruction in &mut self.preamble {
            match instruction.view() {
                (Op::Source, _) => instruction.operands.truncate(3),
                (Op::String, [id, text @ ..]) => {
                    instruction.operands =
                        [vec![*id], string_words(&rename(&read_string(text)))].concat();
                }
                _ => {}
            }
        }
    }

    pub fn new_id(&mut self) -> u32 {
        self.header[BOUND] += 1;
        self.header[BOUND] - 1
    }

    pub fn names(&self) -> HashMap<u32, String> {
        let names = self.preamble.iter().filter_map(|instruction| match instruction.view() {
            (Op::Name, [id, name @ ..]) => Some((*id, read_string(name))),
            _ => None,
        });
        names.collect()
    }

    pub fn variables(&self) -> Vec<Variable> {
        let mut pointees = HashMap::new();
        let mut variables = vec![];
        for instruction in &self.globals {
            match instruction.view() {
                (Op::TypePointer, &[id, _, pointee]) => drop(pointees.insert(id, pointee)),
                (Op::Variable, &[pointer, id, class, ..]) => variables.push(Variable {
                    id,
                    class: spirv::StorageClass::from_u32(class),
                    ty: pointees.get(&pointer).copied().unwrap_or_default(),
                }),
                _ => {}
            }
        }
        variables
    }

    /// The instruction that declares a type, as its opcode and the operands after the id.
    pub fn type_of(&self, id: u32) -> (Op, &[u32]) {
        let declares = |instruction: &&Instruction| {
            let is_type =
                (Op::TypeVoid as u16..=Op::TypeFunction as u16).contains(&instruction.opcode);
            is_type && instruction.operands.first() == Some(&id)
        };
        self.globals
            .iter()
            .find(declares)
            .map_or((Op::Nop, &[]), |found| (found.op(), &found.operands[1..]))
    }

    /// A type with this opcode and these operands, which is declared if it is new.
    pub fn declare_type(&mut self, op: Op, operands: &[u32]) -> u32 {
        let same =
            |found: &&Instruction| found.op() == op && found.operands.get(1..) == Some(operands);
        if let Some(found) = self.globals.iter().find(same) {
            return found.operands[0];
        }
        let id = self.new_id();
        self.globals.push(Instruction::new(op, [&[id], operands].concat()));
        id
    }

    /// The type of each value.
    pub fn value_types(&self) -> HashMap<u32, u32> {
        let is_type = |found: &&Instruction| {
            (Op::TypeVoid as u16..=Op::TypeFunction as u16).contains(&found.opcode)
        };
        let types: HashSet<u32> =
            self.globals.iter().filter(is_type).map(|ty| ty.operands[0]).collect();
        let others = self.globals.iter().chain(&self.code).filter(|found| !is_type(found));
        let typed = others.filter_map(|instruction| match instruction.operands[..] {
            [ty, id, ..] if types.contains(&ty) => Some((id, ty)),
            _ => None,
        });
        typed.collect()
    }

    /// Each parameter with each argument that it is given.
    pub fn parameters_and_arguments(&self) -> Vec<(u32, u32)> {
        let (mut parameters, mut function) = (HashMap::<u32, Vec<u32>>::new(), 0);
        for instruction in &self.code {
            match instruction.view() {
                (Op::Function, &[_, id, ..]) => function = id,
                (Op::FunctionParameter, &[_, id]) => {
                    parameters.entry(function).or_default().push(id)
                }
                _ => {}
            }
        }
        let calls = self.code.iter().filter_map(|instruction| match instruction.view() {
            (Op::FunctionCall, [_, _, function, arguments @ ..]) => {
                Some(parameters.get(function)?.iter().copied().zip(arguments.iter().copied()))
            }
            _ => None,
        });
        calls.flatten().collect()
    }

    /// Adds an instruction to the end of the code, and returns its result.
    pub fn emit(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        self.code.push(Instruction::new(op, [&[ty, id], operands].concat()));
        id
    }

    /// Moves a variable behind all other globals, and returns its instruction.
    pub fn move_last(&mut self, variable: u32) -> Option<&mut Instruction> {
        let declares = |found: &Instruction| matches!(found.view(), (Op::Variable, [_, id, ..]) if *id == variable);
        let at = self.globals.iter().position(declares)?;
        self.globals[at..].rotate_left(1);
        self.globals.last_mut()
    }

    /// The operands of one of an id's decorations.
    pub fn decoration(&self, id: u32, decoration: Decoration) -> Option<&[u32]> {
        self.annotations.iter().find_map(|instruction| match instruction.view() {
            (Op::Decorate | Op::DecorateId | Op::DecorateString, operands) => {
                operands.strip_prefix(&[id, decoration as u32])
            }
            _ => None,
        })
    }

    pub fn number(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.decoration(id, decoration)?.first().copied()
    }

    /// Decorates an id, in place of any such decoration that it has.
    pub fn decorate(&mut self, id: u32, decoration: Decoration, operands: &[u32]) {
        self.annotate(Self::decorating(decoration), &[id, decoration as u32], operands);
    }

    /// The instruction that gives an id this decoration.
    pub fn decorating(decoration: Decoration) -> Op {
        match decoration {
            Decoration::UserSemantic | Decoration::UserTypeGOOGLE => Op::DecorateString,
            Decoration::CounterBuffer => Op::DecorateId,
            _ => Op::Decorate,
        }
    }

    /// Adds the annotation that starts with `key`, or replaces the rest of it.
    pub fn annotate(&mut self, op: Op, key: &[u32], rest: &[u32]) {
        let new = Instruction::new(op, [key, rest].concat());
        match self
            .annotations
            .iter_mut()
            .find(|old| old.opcode == new.opcode && old.operands.starts_with(key))
        {
            Some(old) => *old = new,
            None => self.annotations.push(new),
        }
    }

    /// Declares a capability or an extension.
    pub fn require(&mut self, op: Op, operands: &[u32]) {
        let new = Instruction::new(op, operands);
        if !self.preamble.contains(&new) {
            let at = self.preamble.iter().take_while(|found| found.op() == Op::Capability).count();
            self.preamble.insert(at, new);
        }
    }
}

/// The earliest of [`Module`]'s lists that can hold this opcode.
fn section_of(op: Op) -> usize {
    match op {
        Op::Capability
        | Op::Extension
        | Op::ExtInstImport
        | Op::MemoryModel
        | Op::EntryPoint
        | Op::ExecutionMode
        | Op::ExecutionModeId
        | Op::String
        | Op::Source
        | Op::SourceContinued
        | Op::SourceExtension
        | Op::Name
        | Op::MemberName
        | Op::ModuleProcessed => 0,
        Op::Decorate
        | Op::DecorateId
        | Op::DecorateString
        | Op::MemberDecorate
        | Op::MemberDecorateString => 1,
        Op::Function => 3,
        _ => 2,
    }
}
