//! An index of a SPIR-V module, made in one walk that copies no instruction.

use super::{Decorations, HEADER_WORDS, Instruction, Target};
use crate::limits;
use dxilc_shader_ir::{Error, Location, Result};
use dxilc_spirv::{cut_short, not_spirv};
use rspirv::spirv::{Capability, Decoration, MAGIC_NUMBER, Op};
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Binary<'a> {
    pub words: &'a [u32],
    pub bound: u32,
    pub decorations: Decorations<'a>,
    capabilities: Vec<u32>,
    pub entry_points: Vec<Instruction<'a>>,
    pub modes: Vec<Instruction<'a>>,
    /// Types, constants, variables and imports, in order.
    pub declarations: Vec<Instruction<'a>>,
    /// The words of each `OpString`.
    pub strings: FxHashMap<u32, &'a [u32]>,
    /// From `OpFunction` up to `OpFunctionEnd`.
    pub functions: FxHashMap<u32, Range<usize>>,
}

pub fn beyond_bound(id: u32) -> Error {
    Error::invalid(format!("the id %{id} is not below the module's bound"))
}

impl<'a> Binary<'a> {
    /// Only for what no instruction shows: front ends declare capabilities that they do not use.
    pub fn declares(&self, capability: rspirv::spirv::Capability) -> bool {
        let pairs = self.words.get(5..).unwrap_or_default().chunks_exact(2);
        let listed = pairs.take_while(|pair| pair[0] == 2 << 16 | Op::Capability as u32);
        listed.take(1024).any(|pair| pair[1] == capability as u32)
    }

    pub fn read(words: &'a [u32]) -> Result<Self> {
        let bound = check_header(words)?;
        let mut binary = Self {
            words,
            bound,
            decorations: Decorations::new(bound),
            capabilities: Vec::new(),
            entry_points: Vec::new(),
            modes: Vec::new(),
            declarations: Vec::with_capacity(128),
            strings: FxHashMap::default(),
            functions: FxHashMap::default(),
        };
        let mut at = HEADER_WORDS;
        while at < words.len() {
            let instruction = Instruction::read(words, at).ok_or_else(|| cut_short(at))?;
            let place = || Location::default().of_instruction(instruction.describe());
            at = binary.index(instruction).map_err(|error| error.at(place))?;
        }
        Ok(binary)
    }

    /// Whether DXC or Slang wrote the module, by their numbers in SPIR-V's registry of generators.
    pub fn is_from_hlsl_compiler(&self) -> bool {
        matches!(self.words[2] >> 16, 14 | 40)
    }

    /// Whether glslang wrote it, alone or as part of shaderc.
    pub fn is_from_glslang(&self) -> bool {
        matches!(self.words[2] >> 16, 8 | 13)
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    /// Returns where the next instruction outside a function starts.
    fn index(&mut self, instruction: Instruction<'a>) -> Result<usize> {
        let member = |index: usize| {
            instruction
                .word(1)
                .and_then(|id| Ok(Target { id, member: Some(instruction.word(index)?) }))
        };
        match instruction.op {
            Op::Function => return self.index_function(instruction),
            Op::Capability => self.capabilities.push(instruction.word(1)?),
            Op::EntryPoint => self.entry_points.push(instruction),
            Op::ExecutionMode | Op::ExecutionModeId => self.modes.push(instruction),
            Op::String => _ = self.strings.insert(instruction.word(1)?, instruction.rest(2)),
            Op::Name => {
                self.decorations.add(instruction.word(1)?.into(), None, instruction.rest(2))?
            }
            Op::MemberName => self.decorations.add(member(2)?, None, instruction.rest(3))?,
            Op::Decorate | Op::DecorateId | Op::DecorateString => {
                self.decorate(instruction.word(1)?.into(), instruction, 2)?
            }
            Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => {
                self.decorate(member(2)?, instruction, 3)?
            }
            Op::GroupDecorate => {
                for &id in instruction.rest(2) {
                    self.decorations.apply_group(instruction.word(1)?, id.into())?;
                }
            }
            Op::GroupMemberDecorate => {
                for pair in instruction.rest(2).chunks_exact(2) {
                    self.decorations.apply_group(
                        instruction.word(1)?,
                        Target { id: pair[0], member: Some(pair[1]) },
                    )?;
                }
            }
            Op::Extension
            | Op::MemoryModel
            | Op::Source
            | Op::SourceContinued
            | Op::SourceExtension
            | Op::ModuleProcessed
            | Op::DecorationGroup
            | Op::Line
            | Op::NoLine => {}
            _ => self.declarations.push(instruction),
        }
        Ok(instruction.end())
    }

    fn decorate(
        &mut self,
        target: Target,
        instruction: Instruction<'a>,
        kind_at: usize,
    ) -> Result<()> {
        let kind = instruction.word(kind_at)?;
        let decoration = Decoration::from_u32(kind)
            .ok_or_else(|| Error::unsupported(format!("decoration {kind} is unknown")))?;
        self.decorations.add(target, Some(decoration), instruction.rest(kind_at + 1))
    }

    fn index_function(&mut self, first: Instruction<'a>) -> Result<usize> {
        let mut at = first.end();
        loop {
            let word = *self
                .words
                .get(at)
                .ok_or_else(|| Error::invalid("the module ends inside a function"))?;
            let next = at + (word >> 16) as usize;
            if next == at || next > self.words.len() {
                return Err(cut_short(at));
            }
            if word & 0xffff == Op::FunctionEnd as u32 {
                return match self.functions.insert(first.word(2)?, first.at..at) {
                    None => Ok(next),
                    Some(_) => Err(Error::invalid("the function's id is defined twice")),
                };
            }
            at = next;
        }
    }
}

/// Returns the id bound.
fn check_header(words: &[u32]) -> Result<u32> {
    let &[MAGIC_NUMBER, version, _generator, bound, _schema, ..] = words else {
        return Err(not_spirv());
    };
    let (major, minor) = (version >> 16, version >> 8 & 0xff);
    if major != 1 || minor > 6 {
        return Err(Error::unsupported(format!(
            "this is SPIR-V {major}.{minor}, and dxilc reads 1.0 to 1.6"
        )));
    }
    if words.len() > limits::MODULE_WORDS {
        return Err(Error::limit(format!(
            "the module has more than {} words",
            limits::MODULE_WORDS
        )));
    }
    if bound > limits::ID_BOUND {
        return Err(Error::limit(format!(
            "the module's id bound is {bound}, and the limit is {}",
            limits::ID_BOUND
        )));
    }
    Ok(bound)
}
