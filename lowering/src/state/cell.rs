//! Atomic updates of one integer. What DXIL lacks is a loop around compare-exchange.

use super::Code;
use dxilc_llvm_glue::{AtomicRMWBinOp, IntPredicate, Opcode, Type, Value};
use dxilc_shader_ir::{Intrinsic, Stage};

/// An integer in memory that can be updated atomically.
#[derive(Clone, Copy)]
pub enum Cell<'c> {
    /// A handle, then three coordinates.
    Resource([Value<'c>; 6]),
    /// With no address where a constant index is out of range.
    Shared(Option<Value<'c>>),
}

/// What an atomic instruction on workgroup memory takes.
fn is_word(value: Value<'_>) -> bool {
    value.ty().is_int() && value.ty().bits() >= 8
}

impl<'c> Cell<'c> {
    /// Returns the old value.
    pub fn update(self, code: &Code<'_, 'c>, op: AtomicRMWBinOp, value: Value<'c>) -> Value<'c> {
        let intrinsic = match op {
            AtomicRMWBinOp::And => Intrinsic::AtomicAnd,
            AtomicRMWBinOp::Or => Intrinsic::AtomicOr,
            AtomicRMWBinOp::Xor => Intrinsic::AtomicXor,
            AtomicRMWBinOp::Min => Intrinsic::AtomicSMin,
            AtomicRMWBinOp::Max => Intrinsic::AtomicSMax,
            AtomicRMWBinOp::UMin => Intrinsic::AtomicUMin,
            AtomicRMWBinOp::UMax => Intrinsic::AtomicUMax,
            AtomicRMWBinOp::Xchg => Intrinsic::AtomicExchange,
            _ => Intrinsic::AtomicAdd,
        };
        match self {
            Self::Resource([a, b, c, x, y, z]) => code.call(intrinsic, &[a, b, c, x, y, z, value]),
            Self::Shared(address) => {
                let address = address.filter(|_| code.require(is_word(value)));
                address.map_or(value, |address| code.count(code.raw.atomic(op, address, value)))
            }
        }
    }

    /// Writes `bits` bits from bit `shift` up, while other lanes may be writing the rest of the word.
    pub fn write_part(self, code: &Code<'_, 'c>, shift: Value<'c>, bits: u32, value: Value<'c>) {
        let in_place = |part| code.shift(Opcode::Shl, part, shift);
        self.update(code, AtomicRMWBinOp::And, code.not(in_place(code.word((1 << bits) - 1))));
        self.update(code, AtomicRMWBinOp::Or, in_place(code.to_word(code.bits_of(value), false)));
    }

    pub fn compare_exchange(
        self,
        code: &Code<'_, 'c>,
        expected: Value<'c>,
        value: Value<'c>,
    ) -> Value<'c> {
        match self {
            Self::Resource([a, b, c, x, y, z]) => {
                code.call(Intrinsic::AtomicCompareExchange, &[a, b, c, x, y, z, expected, value])
            }
            Self::Shared(Some(address))
                if code.require(is_word(value) && expected.ty() == value.ty()) =>
            {
                code.extract(code.raw.compare_exchange(address, expected, value), 0)
            }
            Self::Shared(_) => expected,
        }
    }

    /// Replaces the bits with `change` of them, trying until no other lane came between. Returns the old ones.
    pub fn apply(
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
            ([seen], code.and(code.compare(IntPredicate::NE, seen, guess), takes_effect))
        });
        old
    }
}
