//! Atomics on buffers, images and workgroup memory. DXIL's work on integers only; what it lacks is a
//! loop around compare-exchange.

use crate::binary::Instruction;
use crate::code::Code;
use crate::convert::narrow_bits;
use crate::lowerer::{Lowerer, wrong_types};
use crate::memory::{self, Addressing, Home, Pointer, Unit, Variable};
use dxilc_llvm_glue::{AtomicOp, IntPredicate, Opcode, Type, Value};
use dxilc_shader_ir::{Error, Intrinsic, Result, Stage};
use rspirv::spirv::Op;

pub fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

/// An integer in memory that can be updated atomically.
#[derive(Clone, Copy)]
pub enum Cell<'c> {
    /// A handle, then three coordinates.
    Resource([Value<'c>; 6]),
    /// With no address where a constant index is out of range.
    Shared(Option<Value<'c>>),
}

impl<'c> Cell<'c> {
    /// Returns the old value.
    pub fn update(self, code: &Code<'_, 'c>, op: AtomicOp, value: Value<'c>) -> Value<'c> {
        let intrinsic = match op {
            AtomicOp::And => Intrinsic::AtomicAnd,
            AtomicOp::Or => Intrinsic::AtomicOr,
            AtomicOp::Xor => Intrinsic::AtomicXor,
            AtomicOp::SMin => Intrinsic::AtomicSMin,
            AtomicOp::SMax => Intrinsic::AtomicSMax,
            AtomicOp::UMin => Intrinsic::AtomicUMin,
            AtomicOp::UMax => Intrinsic::AtomicUMax,
            AtomicOp::Exchange => Intrinsic::AtomicExchange,
            _ => Intrinsic::AtomicAdd,
        };
        match self {
            Self::Resource([a, b, c, x, y, z]) => code.call(intrinsic, &[a, b, c, x, y, z, value]),
            Self::Shared(address) => {
                address.map_or(value, |address| code.count(code.raw.atomic(op, address, value)))
            }
        }
    }

    fn compare_exchange(
        self,
        code: &Code<'_, 'c>,
        expected: Value<'c>,
        value: Value<'c>,
    ) -> Value<'c> {
        match self {
            Self::Resource([a, b, c, x, y, z]) => {
                code.call(Intrinsic::AtomicCompareExchange, &[a, b, c, x, y, z, expected, value])
            }
            Self::Shared(Some(address)) if code.require(expected.ty() == value.ty()) => {
                code.extract(code.raw.compare_exchange(address, expected, value), 0)
            }
            Self::Shared(_) => expected,
        }
    }

    /// Replaces the bits with `change` of them, trying until no other lane came between. Returns the old ones.
    fn apply(
        self,
        code: &Code<'_, 'c>,
        ty: Type<'c>,
        stage: Stage,
        change: impl FnOnce(Value<'c>) -> Value<'c>,
    ) -> Value<'c> {
        // A helper lane's atomic does nothing and gives any value, so it might never succeed.
        let takes_effect = match stage {
            Stage::Fragment => code.not(code.call(Intrinsic::IsHelperLane, &[])),
            _ => code.raw.boolean(true),
        };
        let [old] = code.repeat([ty.zero()], |[guess]| {
            let seen = self.compare_exchange(code, guess, change(guess));
            ([seen], code.and(code.compare(IntPredicate::Ne, seen, guess), takes_effect))
        });
        old
    }
}

impl<'c> Lowerer<'_, 'c> {
    /// `ty` is the integer type of 32 or 64 bits that is accessed.
    pub(crate) fn atomic_cell(
        &mut self,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
        ty: Type<'c>,
    ) -> Result<Cell<'c>> {
        let code = self.code;
        match variable.home {
            Home::Buffer(buffer) if buffer.is_writable() => {
                self.note_coherence(buffer.resource, pointer.volatile);
                let ([resource, index, non_uniform], [x, y]) =
                    (self.handle(buffer.resource, pointer.index), buffer.address(code, pointer, 0));
                Ok(Cell::Resource([resource, index, non_uniform, x, y, code.raw.i32.undef()]))
            }
            Home::Array(array)
                if array.is_shared()
                    && array.element.bits() >= ty.bits()
                    && array.element.is_int() =>
            {
                let index = if pointer.unit == Unit::Bytes {
                    memory::word_index(code, pointer, 0)
                } else {
                    pointer.offset.total(code)
                };
                Ok(Cell::Shared(array.address(code, index)))
            }
            Home::Array(array) if array.is_shared() => Err(Error::unsupported(
                "DXIL has no 64-bit atomics on workgroup memory that is also viewed as words",
            )),
            Home::Buffer(_) => Err(memory::read_only()),
            _ => Err(Error::invalid("atomics work on buffers, images and workgroup memory only")),
        }
    }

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
            Error::unsupported("DXIL's atomics work on single numbers of 16 bits or more")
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
        let (Some(AtomicOp::Add), Some(step @ (1 | -1))) =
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
fn native_operation(op: Op) -> Option<AtomicOp> {
    Some(match op {
        Op::AtomicIAdd | Op::AtomicISub | Op::AtomicIIncrement | Op::AtomicIDecrement => {
            AtomicOp::Add
        }
        Op::AtomicLoad | Op::AtomicOr => AtomicOp::Or,
        Op::AtomicStore | Op::AtomicExchange => AtomicOp::Exchange,
        Op::AtomicAnd => AtomicOp::And,
        Op::AtomicXor => AtomicOp::Xor,
        Op::AtomicSMin => AtomicOp::SMin,
        Op::AtomicSMax => AtomicOp::SMax,
        Op::AtomicUMin => AtomicOp::UMin,
        Op::AtomicUMax => AtomicOp::UMax,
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
            code.select(code.compare(IntPredicate::Eq, old, expected), operand, old)
        }
        (Op::AtomicLoad, ..) => old,
        (Op::AtomicFMinEXT, ..) => code.float_call(Intrinsic::FMin, &[old, operand]),
        (Op::AtomicFMaxEXT, ..) => code.float_call(Intrinsic::FMax, &[old, operand]),
        (_, None, _) => code.fadd(old, operand),
        (_, Some(AtomicOp::Exchange), _) => operand,
        (_, Some(AtomicOp::And), _) => code.and(old, operand),
        (_, Some(AtomicOp::Or), _) => code.or(old, operand),
        (_, Some(AtomicOp::Xor), _) => code.xor(old, operand),
        (_, Some(AtomicOp::SMin), _) => code.int_call(Intrinsic::SMin, &[old, operand]),
        (_, Some(AtomicOp::SMax), _) => code.int_call(Intrinsic::SMax, &[old, operand]),
        (_, Some(AtomicOp::UMin), _) => code.int_call(Intrinsic::UMin, &[old, operand]),
        (_, Some(AtomicOp::UMax), _) => code.int_call(Intrinsic::UMax, &[old, operand]),
        (_, Some(_), _) => code.add(old, operand),
    }
}
