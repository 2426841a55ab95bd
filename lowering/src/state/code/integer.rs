//! Integer and boolean instructions. None of them can give poison.

use super::{Code, Operation};
use dxilc_llvm_glue::{IntPredicate, Opcode, Type, Value};
use dxilc_shader_ir::Intrinsic;

impl<'c> Code<'_, 'c> {
    /// A constant of the type of `like`.
    pub fn int_like(&self, like: Value<'c>, value: u64) -> Value<'c> {
        if self.require(like.ty().is_int()) { like.ty().int(value) } else { like }
    }

    /// For the operations that are defined on all operands.
    pub fn int_op(&self, opcode: Opcode, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        use Opcode::*;
        if !self.require(a.ty() == b.ty() && a.ty().is_int()) {
            return a;
        }
        let (a, b) = if matches!(opcode, Add | Mul | And | Or | Xor) && a.is_constant() {
            (b, a)
        } else {
            (a, b)
        };
        match (opcode, b.as_signed()) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, Some(0))
            | (Mul | UDiv | SDiv, Some(1))
            | (And, Some(-1)) => a,
            (Mul | And, Some(0)) | (Or, Some(-1)) => b,
            (Mul, Some(factor @ 2..)) if factor.count_ones() == 1 => self.shl_by(a, factor.ilog2()),
            (UDiv, Some(divisor @ 2..)) if divisor.count_ones() == 1 => {
                self.shr_by(a, divisor.ilog2())
            }
            (URem, Some(divisor @ 1..)) if divisor.count_ones() == 1 => {
                self.mask(a, divisor as u64 - 1)
            }
            _ => self.number((Operation::Plain(opcode), [Some(a), Some(b), None]), || {
                self.raw.binary(opcode, a, b)
            }),
        }
    }

    pub fn add(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.int_op(Opcode::Add, a, b)
    }

    pub fn sub(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.int_op(Opcode::Sub, a, b)
    }

    pub fn mul(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.int_op(Opcode::Mul, a, b)
    }

    pub fn and(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.int_op(Opcode::And, a, b)
    }

    pub fn or(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.int_op(Opcode::Or, a, b)
    }

    pub fn xor(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.int_op(Opcode::Xor, a, b)
    }

    pub fn not(&self, a: Value<'c>) -> Value<'c> {
        self.xor(a, self.int_like(a, u64::MAX))
    }

    pub fn negate(&self, a: Value<'c>) -> Value<'c> {
        self.sub(self.int_like(a, 0), a)
    }

    pub fn plus(&self, a: Value<'c>, constant: u32) -> Value<'c> {
        self.add(a, self.int_like(a, constant.into()))
    }

    pub fn times(&self, a: Value<'c>, constant: u32) -> Value<'c> {
        self.mul(a, self.int_like(a, constant.into()))
    }

    pub fn mask(&self, a: Value<'c>, bits: u64) -> Value<'c> {
        self.and(a, self.int_like(a, bits))
    }

    /// The count may have any width, and is taken modulo that of `a`.
    pub fn shift(&self, opcode: Opcode, a: Value<'c>, count: Value<'c>) -> Value<'c> {
        if !self.require(a.ty().is_int()) {
            return a;
        }
        let (count, highest) = (self.resize(count, a.ty(), false), u64::from(a.ty().bits()) - 1);
        let is_masked = count.opcode() == Some(Opcode::And)
            && count.operand(1).as_int().is_some_and(|mask| mask <= highest);
        self.int_op(opcode, a, if is_masked { count } else { self.mask(count, highest) })
    }

    pub fn shl_by(&self, a: Value<'c>, count: u32) -> Value<'c> {
        self.shift(Opcode::Shl, a, self.int_like(a, count.into()))
    }

    pub fn shr_by(&self, a: Value<'c>, count: u32) -> Value<'c> {
        self.shift(Opcode::LShr, a, self.int_like(a, count.into()))
    }

    /// `opcode` is a division or remainder. LLVM's own instruction serves only where it cannot be undefined.
    pub fn divide(&self, opcode: Opcode, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        let (guarded, signed) = match opcode {
            Opcode::UDiv => (Intrinsic::UDiv, false),
            Opcode::URem => (Intrinsic::URem, false),
            Opcode::SDiv => (Intrinsic::SDiv, true),
            _ => (Intrinsic::SRem, true),
        };
        match b.as_signed() {
            None => self.int_call(guarded, &[a, b]),
            Some(0) => self.int_like(a, u64::MAX),
            Some(-1) if opcode == Opcode::SDiv => self.negate(a),
            Some(-1) if signed => self.int_like(a, 0),
            Some(_) => self.int_op(opcode, a, b),
        }
    }

    /// Calls an intrinsic that is overloaded on integers only.
    pub fn int_call(&self, intrinsic: Intrinsic, arguments: &[Value<'c>]) -> Value<'c> {
        let is_number = arguments[0].ty().is_int() && arguments[0].ty() != self.raw.i1;
        if self.require(is_number) { self.call(intrinsic, arguments) } else { arguments[0] }
    }

    pub fn compare(&self, predicate: IntPredicate, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        if !self.require(a.ty() == b.ty() && a.ty().is_int()) {
            return self.raw.boolean(false);
        }
        self.number((Operation::CompareInts(predicate), [Some(a), Some(b), None]), || {
            self.raw.compare_ints(predicate, a, b)
        })
    }

    pub fn equals(&self, a: Value<'c>, constant: u64) -> Value<'c> {
        self.compare(IntPredicate::EQ, a, self.int_like(a, constant))
    }

    pub fn is_nonzero(&self, a: Value<'c>) -> Value<'c> {
        self.compare(IntPredicate::NE, a, self.int_like(a, 0))
    }

    pub fn is_negative(&self, a: Value<'c>) -> Value<'c> {
        self.compare(IntPredicate::SLT, a, self.int_like(a, 0))
    }

    /// Truncates or extends.
    pub fn resize(&self, a: Value<'c>, to: Type<'c>, signed: bool) -> Value<'c> {
        if a.ty() == to {
            a
        } else if !self.require(a.ty().is_int() && to.is_int()) {
            to.zero()
        } else if to.bits() < a.ty().bits() {
            let undoes_extension =
                matches!(a.opcode(), Some(Opcode::ZExt | Opcode::SExt)) && a.operand(0).ty() == to;
            if undoes_extension { a.operand(0) } else { self.cast(Opcode::Trunc, a, to) }
        } else {
            self.cast(if signed { Opcode::SExt } else { Opcode::ZExt }, a, to)
        }
    }

    pub fn to_word(&self, a: Value<'c>, signed: bool) -> Value<'c> {
        self.resize(a, self.raw.i32, signed)
    }

    /// The low and the high word of a 64-bit integer or double.
    pub fn split(&self, wide: Value<'c>) -> [Value<'c>; 2] {
        if wide.ty().is_float() && !wide.is_constant() {
            let words = self.call(Intrinsic::SplitDouble, &[wide]);
            return [self.extract(words, 0), self.extract(words, 1)];
        }
        let bits = self.bits_of(wide);
        [self.to_word(bits, false), self.to_word(self.shr_by(bits, 32), false)]
    }

    /// The inverse of [`Code::split`].
    pub fn join(&self, [low, high]: [Value<'c>; 2], to: Type<'c>) -> Value<'c> {
        if to.is_float() && !(low.is_constant() && high.is_constant()) {
            return self.call(Intrinsic::MakeDouble, &[low, high]);
        }
        let widen = |word| self.resize(word, self.int_type(64), false);
        self.bitcast(self.or(widen(low), self.shl_by(widen(high), 32)), to)
    }
}
