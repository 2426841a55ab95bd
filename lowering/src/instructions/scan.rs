//! Reads each function that the entry point reaches, before any is lowered, and fills in the [`Analysis`].
//!
//! It follows the declarations, since it must know which conditions and indices are constants.
//!
//! [`Analysis`]: crate::read::Analysis

use super::memory::is_volatile;
use super::{atomics, ray, subgroup};
use crate::limits;
use crate::read::{
    self, Block, Function, Instruction, Kind, Known, Reach, Set, TypeId, Writes, analyze,
};
use crate::state::{Lowerer, Result, Stop, Val};
use dxilc_shader_ir::Effects;
use rspirv::spirv::{GlslStd450Op, Op};
use std::rc::Rc;

impl Lowerer<'_, '_> {
    /// Analyzes a function and all that it calls, once.
    pub(crate) fn function(&mut self, id: u32, depth: usize) -> Result<Rc<Function>> {
        match self.analysis.functions.get(&id) {
            Some(Some(function)) => return Ok(function.clone()),
            Some(None) => {
                return Err(Stop::invalid("the function calls itself, and shaders cannot recurse"));
            }
            None if depth > limits::CALL_DEPTH => return Err(too_deep()),
            None => {}
        }
        let words = self
            .binary
            .functions
            .get(&id)
            .ok_or_else(|| Stop::invalid(format!("%{id} is not a function")))?;
        self.analysis.functions.insert(id, None);
        let mut function = Function::default();
        let mut open = None;
        for instruction in read::instructions(self.binary.words, words.clone()) {
            self.read_structure(instruction, &mut function, &mut open, depth)
                .map_err(|stop| self.locate(stop, instruction.at))?;
        }
        // A phi may name a pointer that is defined further down.
        for operand in std::mem::take(&mut function.pointer_phi_operands) {
            self.analysis.note_escape(operand);
        }
        self.link_blocks(&mut function, open.is_some())
            .map_err(|stop| self.locate(stop, words.start))?;
        let function = Rc::new(function);
        self.analysis.functions.insert(id, Some(function.clone()));
        Ok(function)
    }

    fn link_blocks(&mut self, function: &mut Function, unterminated: bool) -> Result<()> {
        if unterminated || function.blocks.is_empty() {
            return Err(Stop::invalid("the function has no body, or its last block has no end"));
        }
        for index in 0..function.blocks.len() {
            let to_index =
                |label: u32| self.analysis.block_index(function, label).map(|index| index as u32);
            let block = &function.blocks[index];
            let successors =
                block.successors.iter().map(|&label| to_index(label)).collect::<Result<_, _>>()?;
            let loop_merge = block.loop_merge.map(to_index).transpose()?;
            function.global_writes.extend(
                block.writes.iter().filter(|&&id| matches!(self.def(id).val, Val::Global(_))),
            );
            function.has_wave_operation |= block.has_wave_operation;
            (function.blocks[index].successors, function.blocks[index].loop_merge) =
                (successors, loop_merge);
        }
        function.global_writes.sort_unstable();
        function.global_writes.dedup();
        function.order = analyze(&mut function.blocks)?;
        let sizes =
            function.order.iter().map(|&block| function.blocks[block as usize].inlined_size);
        function.inlined_size = sizes.fold(0, usize::saturating_add);
        Ok(())
    }

    fn read_structure(
        &mut self,
        inst: Instruction<'_>,
        function: &mut Function,
        open: &mut Option<Block>,
        depth: usize,
    ) -> Result<()> {
        if let [_, ty, id, ..] = *inst.words
            && matches!(self.def(ty).val, Val::Type(ty) if self.types[ty].words == 2)
            && let Some(known) = self.analysis.ids.get_mut(id as usize)
        {
            known.is_wide = true;
        }
        let Some(block) = open else {
            match inst.op {
                Op::Function => function.result = self.ty(inst.word(1)?)?,
                Op::FunctionParameter if function.blocks.is_empty() => {
                    let (ty, id) = (self.ty(inst.word(1)?)?, inst.word(2)?);
                    self.analysis.note_pointer(id, id, self.types.pointee(ty).unwrap_or_default());
                    function.parameters.push((id, ty));
                }
                Op::Label => {
                    let label = inst.word(1)?;
                    self.analysis.note_pointer(
                        label,
                        function.blocks.len() as u32,
                        TypeId::default(),
                    );
                    *open =
                        Some(Block { label, words: inst.end()..inst.end(), ..Block::default() });
                }
                Op::Line | Op::NoLine | Op::ExtInst => {}
                _ => return Err(Stop::invalid("the instruction stands outside any block")),
            }
            return Ok(());
        };
        block.inlined_size = block.inlined_size.saturating_add(usize::from(inst.op != Op::Line));
        match inst.op {
            Op::Branch => block.successors.push(inst.word(1)?),
            Op::BranchConditional => match self.known_integer(inst.word(1)?) {
                Some(condition) => {
                    block.successors.push(inst.word(if condition != 0 { 2 } else { 3 })?)
                }
                None => block.successors.extend([inst.word(2)?, inst.word(3)?]),
            },
            Op::Switch => {
                block.successors.push(inst.word(2)?);
                let is_wide = self.analysis.known(inst.word(1)?).is_wide
                    || self.types[self.def(inst.word(1)?).ty].words == 2;
                let step = if is_wide { 3 } else { 2 };
                block.successors.extend(inst.rest(3).chunks_exact(step).map(|case| case[step - 1]));
            }
            Op::ReturnValue => self.analysis.note_escape(inst.word(1)?),
            Op::Return
            | Op::Kill
            | Op::TerminateInvocation
            | Op::Unreachable
            | Op::IgnoreIntersectionKHR
            | Op::TerminateRayKHR
            | Op::EmitMeshTasksEXT => {}
            Op::Label | Op::Function | Op::FunctionParameter => {
                return Err(Stop::invalid("the block before has no end"));
            }
            Op::Phi => {
                if matches!(self.types[self.result_type(inst)?].kind, Kind::Pointer { .. }) {
                    function.pointer_phi_operands.extend(inst.rest(3).iter().step_by(2));
                }
                return Ok(());
            }
            Op::FunctionCall => return self.read_call(inst, block, depth),
            _ => return self.read_uses(inst, block),
        }
        block.words.end = inst.end();
        function.blocks.extend(open.take());
        Ok(())
    }

    fn read_call(&mut self, inst: Instruction<'_>, block: &mut Block, depth: usize) -> Result<()> {
        let callee = self.function(inst.word(3)?, depth + 1)?;
        self.spend(callee.global_writes.len())?;
        block.writes.extend_from_slice(&callee.global_writes);
        block.inlined_size = block.inlined_size.saturating_add(callee.inlined_size);
        block.has_wave_operation |= callee.has_wave_operation;
        for (&argument, &(parameter, _)) in inst.rest(4).iter().zip(&callee.parameters) {
            if self.analysis.known(argument).pointee == TypeId::default() {
                continue;
            }
            let inner = self.analysis.usage(parameter);
            self.analysis.note_use(argument);
            if inner.writes != Writes::None {
                self.analysis.note_write(block, argument);
            }
            let outer = self.analysis.usage_through(argument);
            outer.indexed |= inner.indexed;
            outer.reach = outer.reach.max(inner.reach);
            outer.escapes |= inner.escapes;
            outer.watched |= inner.watched;
            outer.atomic |= inner.atomic;
        }
        Ok(())
    }

    fn read_uses(&mut self, inst: Instruction<'_>, block: &mut Block) -> Result<()> {
        if let Some((_, info)) = self.binding(inst)? {
            block.has_wave_operation |= matches!(info.effects, Effects::Wave | Effects::Barrier);
        }
        match inst.op {
            Op::Variable => {
                let pointee = self.types.pointee(self.ty(inst.word(1)?)?).unwrap_or_default();
                self.analysis.note_pointer(inst.word(2)?, inst.word(2)?, pointee);
                if let Some(initializer) = inst.optional(4) {
                    self.analysis.note_escape(initializer);
                }
            }
            Op::Load | Op::ArrayLength => {
                self.analysis.note_use(inst.word(3)?);
                if inst.op == Op::Load && is_volatile(inst.optional(4)) {
                    self.analysis.usage_through(inst.word(3)?).watched = true;
                }
            }
            Op::Store => self.read_store(inst.word(1)?, inst.word(2)?, block),
            Op::AccessChain | Op::InBoundsAccessChain => {
                self.read_chain(inst.word(2)?, inst.word(3)?, inst.rest(4))
            }
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                let usage = self.analysis.usage_through(inst.word(3)?);
                (usage.indexed, usage.reach) = (true, Reach::Anywhere);
                self.read_chain(inst.word(2)?, inst.word(3)?, inst.rest(5));
            }
            Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
            | Op::UntypedPtrAccessChainKHR
            | Op::UntypedInBoundsPtrAccessChainKHR => {
                self.analysis.usage_through(inst.word(4)?).reach = Reach::Anywhere;
                self.read_chain(inst.word(2)?, inst.word(4)?, &[]);
            }
            Op::CopyObject => self.read_chain(inst.word(2)?, inst.word(3)?, &[]),
            Op::CopyMemory | Op::CopyMemorySized => {
                self.analysis.note_write(block, inst.word(1)?);
                self.analysis.note_use(inst.word(2)?);
                if inst.op == Op::CopyMemory && is_volatile(inst.optional(3)) {
                    self.analysis.usage_through(inst.word(2)?).watched = true;
                }
            }
            Op::Select | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => {
                inst.rest(3).iter().for_each(|&operand| self.analysis.note_escape(operand));
            }
            Op::CompositeConstruct | Op::Bitcast => {
                inst.rest(3).iter().for_each(|&operand| self.analysis.note_escape(operand));
            }
            Op::LoopMerge => block.loop_merge = Some(inst.word(1)?),
            Op::ExtInst if self.def(inst.word(3)?).val == Val::Set(Set::Glsl) => {
                if matches!(
                    GlslStd450Op::from_u32(inst.word(4)?),
                    Some(GlslStd450Op::Modf | GlslStd450Op::Frexp)
                ) {
                    self.analysis.note_write(block, inst.word(6)?);
                }
            }
            op if atomics::is_atomic(op) => {
                let pointer = inst.word(if op == Op::AtomicStore { 1 } else { 3 })?;
                self.analysis.note_write(block, pointer);
                self.analysis.usage_through(pointer).atomic = true;
                self.analysis.usage_through(pointer).watched |= inst.op == Op::AtomicLoad;
            }
            op if ray::is_ray(op) => self.read_ray_uses(inst, block)?,
            op if subgroup::is_subgroup(op) => {
                block.has_wave_operation = true;
                self.analysis.has_broadcast |= subgroup::is_broadcast(op);
            }
            _ => {}
        }
        Ok(())
    }

    fn read_store(&mut self, pointer: u32, object: u32, block: &mut Block) {
        let known = self.analysis.known(pointer);
        let is_only_constant = known.root == pointer
            && matches!(self.def(object).val, Val::Data(_))
            && [Writes::None, Writes::Constant(object)].contains(&known.usage.writes);
        self.analysis.note_escape(object);
        self.analysis.note_write(block, pointer);
        if is_only_constant {
            self.analysis.usage_through(pointer).writes = Writes::Constant(object);
        }
    }

    fn read_chain(&mut self, id: u32, base: u32, indices: &[u32]) {
        let Known { root, pointee: mut ty, .. } = self.analysis.known(base);
        if ty == TypeId::default() {
            return;
        }
        let (mut indexed, mut reach) = (false, Reach::Elements);
        let mut member = None;
        for &index in indices {
            let constant = self.known_integer(index);
            match (constant, self.types[ty].kind) {
                (Some(_), _) => {}
                (None, Kind::Array { .. }) => indexed = true,
                (None, _) => reach = Reach::Components,
            }
            ty = match (self.types.sequence(ty), constant) {
                (Some((element, _)), _) => element,
                (None, Some(index)) => {
                    member.get_or_insert(index);
                    self.types
                        .members(ty)
                        .get(index as usize)
                        .map(|member| member.ty)
                        .unwrap_or_default()
                }
                (None, None) => TypeId::default(),
            };
        }
        self.analysis.note_pointer(id, root, ty);
        // Only a chain that starts above the interface block can tell which of its members is meant.
        let is_first_struct = self.types.without_arrays(self.analysis.known(base).pointee)
            == self.types.without_arrays(self.analysis.known(root).pointee);
        let usage = self.analysis.usage_through(base);
        usage.indexed |= indexed;
        usage.reach = usage.reach.max(reach);
        if is_first_struct {
            usage.members |= member.map_or(u32::MAX, |index| 1 << index.min(31));
        }
    }
}

pub fn too_deep() -> Stop {
    Stop::limit(format!("calls nest more than {} deep", limits::CALL_DEPTH))
}
