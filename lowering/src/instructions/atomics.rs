//! Atomics on buffers, images and workgroup memory. DXIL's work on integers only.

use crate::memory;
use crate::read::Instruction;
use crate::state::{
    Addressing, Code, Home, Lowerer, Pointer, Result, Stop, Unit, narrow_bits, wrong_types,
};
use dxilc_llvm_glue::{AtomicRMWBinOp, IntPredicate, Opcode, Type, Value};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::Op;

pub fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn atomic(&mut self, inst: Instruction<'_>) -> Result<()> {
        let first = if inst.op == Op::AtomicStore { 1 } else { 3 };
        let mut pointer = self.pointer(inst.word(first)?)?;
        let (scope, semantics) = (
            self.constant_word(inst.word(first + 1)?)?,
            self.constant_word(inst.word(first + 2)?)?,
        );
        let ty = if inst.op == Op::AtomicStore {
            self.def(inst.word(4)?).ty
        } else {
            self.result_type(inst)?
        };
        let leaf =
            self.types[ty].leaf.filter(|leaf| self.types[ty].scalars == 1 && leaf.bits() >= 16);
        let leaf = leaf.ok_or_else(|| {
            Stop::unsupported("DXIL's atomics work on single numbers of 16 bits or more")
        })?;
        if pointer.unit != Unit::Texel {
            self.retype(&mut pointer, ty)?;
        }
        self.order_before_atomic(scope, semantics);
        let old = self.atomic_on(inst, &pointer, leaf)?;
        self.order_after_atomic(scope, semantics);
        if inst.op == Op::AtomicStore { Ok(()) } else { self.define(inst, &[old]) }
    }

    fn atomic_on(
        &mut self,
        inst: Instruction<'_>,
        pointer: &Pointer<'c>,
        leaf: Type<'c>,
    ) -> Result<Value<'c>> {
        let code = self.code;
        let operand = match inst.op {
            Op::AtomicLoad => leaf.zero(),
            Op::AtomicIIncrement => leaf.with_bits(1),
            Op::AtomicIDecrement => leaf.with_bits(u64::MAX),
            Op::AtomicISub => code.negate(self.scalar(inst, 6)?),
            Op::AtomicStore => self.scalar(inst, 4)?,
            Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => self.scalar(inst, 7)?,
            _ => self.scalar(inst, 6)?,
        };
        if operand.ty() != leaf {
            return Err(wrong_types());
        }
        let (mut bits, mut shift) = (code.int_type(leaf.bits().max(32)), code.word(0));
        let cell = if pointer.unit == Unit::Texel {
            self.texel_cell(pointer, leaf)?
        } else {
            let variable = self.target_for(pointer, inst.op != Op::AtomicLoad)?;
            let mut pointer = pointer.clone();
            match variable.home {
                Home::Buffer(buffer) if buffer.addressing == Addressing::Counter => {
                    return self.step_counter(inst, buffer.resource, pointer.index, operand);
                }
                Home::Buffer(buffer) if !buffer.is_writable() && inst.op == Op::AtomicLoad => {
                    return Ok(self.load(&Pointer { volatile: true, ..pointer })?[0]);
                }
                Home::Array(array) if array.element.bits() == 64 => bits = array.element,
                _ if leaf.bits() == 16 && pointer.unit == Unit::Bytes => {
                    (pointer, shift) = memory::word_around(code, &pointer, 0)
                }
                _ => {}
            }
            self.atomic_cell(&pointer, &variable, bits)?
        };
        let expected = matches!(inst.op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak)
            .then(|| self.scalar(inst, 8))
            .transpose()?;
        let old = match (native_operation(inst.op), expected) {
            (_, Some(expected)) if bits.bits() == leaf.bits() => {
                cell.compare_exchange(code, code.bits_of(expected), code.bits_of(operand))
            }
            (Some(op), _) if bits.bits() == leaf.bits() => {
                cell.update(code, op, code.bits_of(operand))
            }
            _ => cell.apply(code, bits, self.stage(), |whole| {
                let before = narrow_bits(code, code.shift(Opcode::LShr, whole, shift), leaf);
                let changed = code.xor(
                    code.bits_of(before),
                    code.bits_of(combine(code, inst.op, before, operand, expected)),
                );
                code.xor(whole, code.shift(Opcode::Shl, code.resize(changed, bits, false), shift))
            }),
        };
        Ok(narrow_bits(code, code.shift(Opcode::LShr, old, shift), leaf))
    }

    fn step_counter(
        &mut self,
        inst: Instruction<'_>,
        resource: u32,
        index: Value<'c>,
        step: Value<'c>,
    ) -> Result<Value<'c>> {
        let (Some(AtomicRMWBinOp::Add), Some(step @ (1 | -1))) =
            (native_operation(inst.op), step.as_signed())
        else {
            return Err(memory::counter_misused());
        };
        let (code, [resource, index, non_uniform]) = (self.code, self.handle(resource, index));
        let result = code.call(
            Intrinsic::UpdateCounter,
            &[resource, index, non_uniform, code.raw.i8.int(step as u64)],
        );
        Ok(code.plus(result, u32::from(step < 0)))
    }
}

/// The operand of a subtraction has been negated, and that of a load is zero.
fn native_operation(op: Op) -> Option<AtomicRMWBinOp> {
    Some(match op {
        Op::AtomicIAdd | Op::AtomicISub | Op::AtomicIIncrement | Op::AtomicIDecrement => {
            AtomicRMWBinOp::Add
        }
        Op::AtomicLoad | Op::AtomicOr => AtomicRMWBinOp::Or,
        Op::AtomicStore | Op::AtomicExchange => AtomicRMWBinOp::Xchg,
        Op::AtomicAnd => AtomicRMWBinOp::And,
        Op::AtomicXor => AtomicRMWBinOp::Xor,
        Op::AtomicSMin => AtomicRMWBinOp::Min,
        Op::AtomicSMax => AtomicRMWBinOp::Max,
        Op::AtomicUMin => AtomicRMWBinOp::UMin,
        Op::AtomicUMax => AtomicRMWBinOp::UMax,
        _ => return None,
    })
}

/// The value that an atomic leaves where `old` was.
fn combine<'c>(
    code: &Code<'_, 'c>,
    op: Op,
    old: Value<'c>,
    operand: Value<'c>,
    expected: Option<Value<'c>>,
) -> Value<'c> {
    match (op, native_operation(op), expected) {
        (_, _, Some(expected)) => {
            code.select(code.compare(IntPredicate::EQ, old, expected), operand, old)
        }
        (Op::AtomicLoad, ..) => old,
        (Op::AtomicFMinEXT, ..) => code.float_call(Intrinsic::FMin, &[old, operand]),
        (Op::AtomicFMaxEXT, ..) => code.float_call(Intrinsic::FMax, &[old, operand]),
        (_, None, _) => code.fadd(old, operand),
        (_, Some(AtomicRMWBinOp::Xchg), _) => operand,
        (_, Some(AtomicRMWBinOp::And), _) => code.and(old, operand),
        (_, Some(AtomicRMWBinOp::Or), _) => code.or(old, operand),
        (_, Some(AtomicRMWBinOp::Xor), _) => code.xor(old, operand),
        (_, Some(AtomicRMWBinOp::Min), _) => code.int_call(Intrinsic::SMin, &[old, operand]),
        (_, Some(AtomicRMWBinOp::Max), _) => code.int_call(Intrinsic::SMax, &[old, operand]),
        (_, Some(AtomicRMWBinOp::UMin), _) => code.int_call(Intrinsic::UMin, &[old, operand]),
        (_, Some(AtomicRMWBinOp::UMax), _) => code.int_call(Intrinsic::UMax, &[old, operand]),
        (_, Some(_), _) => code.add(old, operand),
    }
}
