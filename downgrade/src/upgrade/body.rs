//! Function bodies, block by block, each after those that dominate it.

use super::Upgrade;
use crate::attachments::{BRANCH_HINTS, LOOP, NON_UNIFORM, PRECISE};
use crate::opcodes;
use dxilc_bitcode::{self as old, Body, CastOp, Flags, InstructionId, Op};
use dxilc_container::debug::Trace;
use dxilc_core::dominators::reverse_postorder;
use dxilc_llvm_glue::{
    BasicBlock, FunctionExt, FunctionValue, Opcode, Type, TypeKind, Value, ValueKind,
};
use dxilc_shader_ir::{Error, Intrinsic, Result};
use smallvec::SmallVec;

struct Translator<'u, 'a, 'c> {
    upgrade: &'u mut Upgrade<'a, 'c>,
    function: &'u old::Function,
    body: &'u Body,
    parameters: Vec<Value<'c>>,
    /// `None` for a block that cannot be reached.
    blocks: Vec<Option<BasicBlock<'c>>>,
    values: Vec<Option<Value<'c>>>,
}

pub(super) fn translate<'c>(
    upgrade: &mut Upgrade<'_, 'c>,
    function: &old::Function,
    body: &Body,
    trace: Option<&Trace>,
    made: FunctionValue<'c>,
) -> Result<()> {
    let ends = body.iter().filter(|it| it.1.op.is_terminator()).map(|it| it.0.0 + 1);
    let starts: Vec<u32> = [0].into_iter().chain(ends).collect();
    let code = |block: usize| (starts[block]..starts[block + 1]).map(InstructionId);
    let successors = |block: usize| {
        let operands = body.operands(&body[InstructionId(starts[block + 1] - 1)]);
        operands.iter().filter_map(|operand| match operand {
            old::Value::Block(to) => Some(to.index()),
            _ => None,
        })
    };
    let order = reverse_postorder(0, starts.len() - 1, |block| block, successors);

    // Blocks keep their order, from which drivers guess the structure.
    let (mut blocks, mut listed) = (vec![None; starts.len() - 1], order.clone());
    listed.sort_unstable();
    listed.into_iter().for_each(|block| blocks[block] = Some(made.append_block()));
    let (parameters, values) = (made.parameters().collect(), vec![None; body.instructions().len()]);
    let mut translator = Translator { upgrade, function, body, parameters, blocks, values };
    for &block in &order {
        translator
            .upgrade
            .emitter
            .position_at_end(translator.blocks[block].expect("it is reached"));
        for id in code(block) {
            trace.into_iter().for_each(|trace| translator.follow(trace, id));
            translator.instruction(id)?;
        }
    }
    let phis = order.iter().flat_map(|&block| code(block)).filter(|&id| body[id].op == Op::Phi);
    { phis }.try_for_each(|phi| translator.fill_phi(phi))
}

impl<'c> Translator<'_, '_, 'c> {
    fn value(&mut self, value: old::Value) -> Result<Value<'c>> {
        let known = match value {
            old::Value::Constant(id) => return self.upgrade.constant(id),
            old::Value::Argument(index) => self.parameters.get(index as usize).copied(),
            old::Value::Instruction(id) => self.values[id.index()],
            _ => None,
        };
        known.ok_or_else(|| Error::invalid("a value is used where it is not defined"))
    }

    fn defined(&mut self, value: old::Value) -> Result<Value<'c>> {
        self.value(value).map(|it| if it.is_undefined() { it.ty().zero() } else { it })
    }

    fn block(&self, operand: old::Value) -> Option<BasicBlock<'c>> {
        let old::Value::Block(block) = operand else { return None };
        self.blocks[block.index()]
    }

    /// Comes before the instruction is built.
    fn follow(&mut self, trace: &Trace, id: InstructionId) {
        let emitter = &self.upgrade.emitter;
        let place = trace.places.binary_search_by_key(&id, |it| it.0).map(|at| trace.places[at].1);
        emitter.set_place(emitter.module, place.unwrap_or(0));
        let (block, is_phi) = (emitter.block(), self.body[id].op == Op::Phi);
        let rest = &trace.assignments[trace.assignments.partition_point(|it| it.before < id)..];
        for it in rest.iter().take_while(|it| it.before == id && !is_phi) {
            dxilc_llvm_glue::assign(block, it.piece, it.value.and_then(|it| self.value(it).ok()));
        }
    }

    fn instruction(&mut self, id: InstructionId) -> Result<()> {
        let Some(made) = self.build(id)? else { return Ok(()) };
        self.values[id.index()] = Some(made);
        let (source, context) = (self.upgrade.source, self.upgrade.emitter.context);
        let attachments = self.body.attachments_of(id);
        let is_precise = attachments.iter().any(|it| &source[it.kind] == PRECISE);
        match self.body[id].op {
            Op::Binary(_, flags) | Op::Compare(_, flags) => made.set_relaxed(flags == Flags::FAST),
            Op::Call { .. } => made.set_relaxed(!is_precise),
            _ => {}
        }
        for attachment in attachments.iter().filter(|_| made.is_instruction()) {
            if let name @ (BRANCH_HINTS | LOOP | NON_UNIFORM) = &source[attachment.kind] {
                let hints = self.upgrade.hints(attachment.node)?;
                made.set_metadata(context.get_kind_id(name), Some(hints));
            }
        }
        Ok(())
    }

    /// Gives nothing for an instruction that is dropped.
    fn build(&mut self, id: InstructionId) -> Result<Option<Value<'c>>> {
        let (instruction, source) = (&self.body[id], self.upgrade.source);
        let operands = self.body.operands(instruction);
        match instruction.op {
            Op::Call { callee, .. } => {
                let Some(callee) = self.upgrade.functions[callee.index()] else { return Ok(None) };
                let arguments = operands.iter().map(|&operand| self.value(operand));
                let arguments = arguments.collect::<Result<SmallVec<[_; 24]>>>()?;
                return Ok(Some(self.upgrade.emitter.call(callee, &arguments)));
            }
            Op::Phi => {
                let ty = self.upgrade.ty(instruction.ty)?;
                return Ok(Some(self.upgrade.emitter.phi(ty)));
            }
            Op::Store { .. } if self.value(operands[1])?.is_undefined() => return Ok(None),
            _ => {}
        }
        let is_value = |it: &old::Value| !matches!(it, old::Value::Block(_) | old::Value::Index(_));
        let values = operands.iter().copied().filter(is_value).map(|it| self.defined(it));
        let values = values.collect::<Result<SmallVec<[_; 4]>>>()?;
        let blocks: SmallVec<[_; 2]> = operands.iter().filter_map(|&it| self.block(it)).collect();
        let (emitter, ty) = (&self.upgrade.emitter, self.upgrade.ty(instruction.ty)?);
        let refusal = || {
            Error::unsupported(format_args!("dxilc cannot take this form of {:?}", instruction.op))
        };
        let accessed = |access: Value<'c>, ty: Type<'c>, volatile: bool| {
            access.set_alignment(alignment_of(ty));
            access.set_volatile(volatile);
            access
        };

        Ok(Some(match (instruction.op, &values[..], operands) {
            (Op::Binary(op, _), &[a, b], _) => {
                let opcode = match scalar_of(ty).kind() {
                    TypeKind::Float(_) => opcodes::newer_float_binary(op),
                    TypeKind::Int(_) => opcodes::newer_int_binary(op),
                    _ => None,
                };
                self.binary(opcode.ok_or_else(refusal)?, a, b)
            }
            (Op::Compare(how, _), &[a, b], _) if scalar_of(a.ty()).is_float() => emitter
                .compare_floats(opcodes::newer_float_predicate(how).ok_or_else(refusal)?, a, b),
            (Op::Compare(how, _), &[a, b], _) => {
                emitter.compare_ints(opcodes::newer_int_predicate(how).ok_or_else(refusal)?, a, b)
            }
            (Op::Cast(op @ (CastOp::FpToSi | CastOp::FpToUi)), &[value], _)
                if matches!(ty.bits(), 16 | 32 | 64) =>
            {
                let signed = op == CastOp::FpToSi;
                emitter.call(emitter.float_to_int_declaration(value.ty(), ty, signed), &[value])
            }
            (Op::Cast(op), &[value], _) => {
                emitter.cast(opcodes::newer_cast(op).ok_or_else(refusal)?, value, ty)
            }
            (Op::Select, &[condition, yes, no], _) => emitter.select(condition, yes, no),
            (Op::Gep { .. }, _, &[pointer, ..]) => {
                self.upgrade.gep(source.value_type(self.function, pointer), &values)?
            }
            (Op::ExtractValue, &[whole], &[_, old::Value::Index(index)])
                if whole.ty().kind() == TypeKind::Struct =>
            {
                emitter.extract(whole, index)
            }
            (Op::ExtractElement, &[vector, lane], _) => emitter.extract_lane(vector, lane),
            (Op::InsertElement, &[vector, value, lane], _) => {
                emitter.insert_lane(vector, value, lane)
            }
            (Op::ShuffleVector, &[a, b, mask], _) if mask.is_constant() => {
                emitter.shuffle(a, b, mask)
            }
            (Op::Alloca { .. }, &[count], _) if count.as_int() == Some(1) => {
                let (allocated, _) =
                    source.pointee(instruction.ty).expect("the reader has made it");
                emitter.alloca(self.upgrade.ty(allocated)?)
            }
            (Op::Load { volatile, atomic: None, .. }, &[address], _) => {
                accessed(emitter.load(ty, address), ty, volatile)
            }
            // As one value, a long array would become as many stores.
            (Op::Store { volatile: false, .. }, &[address, value], _)
                if value.kind() == ValueKind::Zero
                    && matches!(value.ty().kind(), TypeKind::Array(1..)) =>
            {
                let bytes = emitter.module.size_of(value.ty()).try_into().map_err(|_| refusal())?;
                emitter.fill_with_zeros(address, emitter.word(bytes), alignment_of(value.ty()))
            }
            (Op::Store { volatile, atomic: None, .. }, &[address, value], _) => {
                accessed(emitter.store(value, address), value.ty(), volatile)
            }
            (Op::AtomicRmw { op, .. }, &[address, value], _)
                if matches!(ty.kind(), TypeKind::Int(32 | 64)) =>
            {
                emitter.atomic(opcodes::newer_atomic(op).ok_or_else(refusal)?, address, value)
            }
            (Op::CmpXchg { .. }, &[address, old, new], _)
                if matches!(old.ty().kind(), TypeKind::Int(32 | 64)) =>
            {
                emitter.compare_exchange(address, old, new)
            }
            (Op::Branch, [], _) => emitter.jump(blocks[0]),
            (Op::Branch, &[condition], _) => emitter.branch(condition, blocks[0], blocks[1]),
            (Op::Switch, [selector, cases @ ..], _)
                if cases.iter().all(|it| it.as_int().is_some()) && selector.ty().is_int() =>
            {
                emitter.switch(
                    *selector,
                    blocks[0],
                    cases.iter().copied().zip(blocks[1..].iter().copied()),
                )
            }
            (Op::Return, _, _) => emitter.ret(values.first().copied()),
            (Op::Unreachable, _, _) => emitter.unreachable(),
            _ => return Err(refusal()),
        }))
    }

    fn binary(&self, opcode: Opcode, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        let (emitter, bits) = (&self.upgrade.emitter, u64::from(a.ty().bits()));
        let guarded = match opcode {
            Opcode::UDiv => Intrinsic::UDiv,
            Opcode::SDiv => Intrinsic::SDiv,
            Opcode::URem => Intrinsic::URem,
            Opcode::SRem => Intrinsic::SRem,
            // Hardware takes the low bits of the distance, where LLVM would give poison.
            Opcode::Shl | Opcode::LShr | Opcode::AShr if let Some(distance) = b.as_int() => {
                return emitter.binary(opcode, a, b.ty().int(distance % bits));
            }
            _ => return emitter.binary(opcode, a, b),
        };
        match b.as_signed() {
            Some(1..) => emitter.binary(opcode, a, b),
            _ if matches!(bits, 16 | 32 | 64) => emitter.intrinsic(guarded, &[a, b]),
            _ => emitter.binary(opcode, a, b),
        }
    }

    fn fill_phi(&mut self, id: InstructionId) -> Result<()> {
        let phi = self.values[id.index()].expect("its block has been translated");
        for &[value, block] in self.body.operands(&self.body[id]).as_chunks().0 {
            if let Some(block) = self.block(block) {
                phi.add_incoming(self.defined(value)?, block);
            }
        }
        Ok(())
    }
}

/// DXIL's own alignments may count 32 bits for a minimum-precision type.
fn alignment_of(ty: Type<'_>) -> u32 {
    (scalar_of(ty).bits() / 8).next_power_of_two()
}

/// The first number in a value of this type, or the type itself if it holds none.
fn scalar_of(ty: Type<'_>) -> Type<'_> {
    ty.element().or(ty.fields().next()).map_or(ty, scalar_of)
}
