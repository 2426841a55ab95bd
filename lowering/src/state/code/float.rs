//! Float instructions, and conversions to and from integers.

use super::{Code, Operation};
use dxilc_llvm_glue::{FloatPredicate, Opcode, Type, Value};
use dxilc_shader_ir::Intrinsic;

impl<'c> Code<'_, 'c> {
    /// A constant of the type of `like`.
    pub fn float_like(&self, like: Value<'c>, value: f64) -> Value<'c> {
        match like.ty() {
            ty if ty == self.raw.f32 && !value.is_nan() => {
                self.raw.context.single((value as f32).to_bits())
            }
            ty if self.require(ty.is_float()) => ty.float(value),
            _ => like,
        }
    }

    pub fn float_op(&self, opcode: Opcode, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        use Opcode::*;
        if !self.require(a.ty() == b.ty() && a.ty().is_float()) {
            return a;
        }
        if self.flushes.get() && a.ty() == self.raw.f32 && a.is_constant() && b.is_constant() {
            // LLVM's folder keeps denormals.
            let flush = |value: Value<'c>| match value.as_float() {
                Some(tiny) if (tiny as f32).is_subnormal() => value.ty().float(tiny * 0.0),
                _ => value,
            };
            return flush(self.raw.binary(opcode, flush(a), flush(b)));
        }
        let (a, b) = if matches!(opcode, FAdd | FMul) && a.is_constant() { (b, a) } else { (a, b) };
        if !self.relaxed.get() {
            return self.number((Operation::Plain(opcode), [Some(a), Some(b), None]), || {
                self.raw.binary(opcode, a, b)
            });
        }
        match (opcode, b.as_float()) {
            _ if a.is_constant() && b.is_constant() => self.raw.binary(opcode, a, b),
            (FAdd | FSub, Some(0.0)) | (FMul | FDiv, Some(1.0)) => a,
            (FMul, Some(0.0)) => b,
            _ => self.number((Operation::Relaxed(opcode), [Some(a), Some(b), None]), || {
                let result = self.raw.binary(opcode, a, b);
                result.set_relaxed(true);
                result
            }),
        }
    }

    pub fn fadd(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.float_op(Opcode::FAdd, a, b)
    }

    pub fn fsub(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.float_op(Opcode::FSub, a, b)
    }

    pub fn fmul(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.float_op(Opcode::FMul, a, b)
    }

    pub fn fdiv(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.float_op(Opcode::FDiv, a, b)
    }

    /// As DXIL spells it, which saves a rewrite later.
    pub fn fneg(&self, a: Value<'c>) -> Value<'c> {
        self.fsub(self.float_like(a, -0.0), a)
    }

    /// The operand of what `fneg` made, where the sign of a zero does not matter.
    pub fn negated(&self, a: Value<'c>) -> Option<Value<'c>> {
        let is_difference = self.relaxed.get() && a.opcode() == Some(Opcode::FSub);
        (is_difference && a.operand(0).as_float() == Some(0.0)).then(|| a.operand(1))
    }

    pub fn scale(&self, a: Value<'c>, factor: f64) -> Value<'c> {
        self.fmul(a, self.float_like(a, factor))
    }

    pub fn offset(&self, a: Value<'c>, term: f64) -> Value<'c> {
        self.fadd(a, self.float_like(a, term))
    }

    pub fn one_minus(&self, a: Value<'c>) -> Value<'c> {
        self.fsub(self.float_like(a, 1.0), a)
    }

    pub fn reciprocal(&self, a: Value<'c>) -> Value<'c> {
        self.fdiv(self.float_like(a, 1.0), a)
    }

    /// `a * b + c`, as one instruction unless two would fold or the result must be precise.
    pub fn mad(&self, a: Value<'c>, b: Value<'c>, c: Value<'c>) -> Value<'c> {
        let is_trivial = |factor: Value<'c>| matches!(factor.as_float(), Some(0.0 | 1.0));
        let folds = is_trivial(a)
            || is_trivial(b)
            || c.as_float() == Some(0.0)
            || (a.is_constant() && b.is_constant());
        if folds || !self.relaxed.get() {
            self.fadd(self.fmul(a, b), c)
        } else {
            self.float_call(Intrinsic::FMad, &[a, b, c])
        }
    }

    /// The sum of products, as a chain that a driver may fuse.
    pub fn sum_of_products(
        &self,
        mut pairs: impl Iterator<Item = (Value<'c>, Value<'c>)>,
    ) -> Value<'c> {
        let first = pairs.next().map(|(a, b)| self.fmul(a, b));
        self.require(first.is_some());
        pairs.fold(first.unwrap_or_else(|| self.raw.f32.zero()), |sum, (a, b)| self.mad(a, b, sum))
    }

    pub fn dot(&self, a: &[Value<'c>], b: &[Value<'c>]) -> Value<'c> {
        self.require(a.len() == b.len());
        let folds = |lane: &Value<'c>| matches!(lane.as_float(), Some(0.0 | 1.0));
        let is_plain = a.len() == b.len()
            && self.relaxed.get()
            && a.first().is_some_and(|lane| lane.ty().bits() < 64)
            && !a.iter().chain(b).any(folds)
            && !a.iter().chain(b).all(|lane| lane.is_constant());
        match [Intrinsic::Dot2, Intrinsic::Dot3, Intrinsic::Dot4].get(a.len().wrapping_sub(2)) {
            Some(&dot) if is_plain => self.float_call(
                dot,
                &a.iter().chain(b).copied().collect::<smallvec::SmallVec<[_; 8]>>(),
            ),
            _ => self.sum_of_products(a.iter().copied().zip(b.iter().copied())),
        }
    }

    /// Calls an intrinsic that is overloaded on floats only.
    pub fn float_call(&self, intrinsic: Intrinsic, arguments: &[Value<'c>]) -> Value<'c> {
        if self.require(arguments[0].ty().is_float()) {
            self.call(intrinsic, arguments)
        } else {
            arguments[0]
        }
    }

    pub fn unary(&self, intrinsic: Intrinsic, a: Value<'c>) -> Value<'c> {
        match (intrinsic, a.as_float()) {
            (Intrinsic::Rsqrt, Some(x)) if x > 0.0 => a.ty().float(x.sqrt().recip()),
            (Intrinsic::Fract, Some(x)) if x >= 0.0 && x.is_finite() => a.ty().float(x.fract()),
            (Intrinsic::Saturate, Some(x)) => a.ty().float(if x > 0.0 { x.min(1.0) } else { 0.0 }),
            _ => self.float_call(intrinsic, &[a]),
        }
    }

    pub fn clamp(&self, a: Value<'c>, low: Value<'c>, high: Value<'c>) -> Value<'c> {
        if low.as_float() == Some(0.0) && high.as_float() == Some(1.0) {
            return self.unary(Intrinsic::Saturate, a);
        }
        self.float_call(Intrinsic::FMin, &[self.float_call(Intrinsic::FMax, &[a, low]), high])
    }

    /// Never relaxed, so that a driver keeps what the predicate says of NaN.
    pub fn fcompare(&self, predicate: FloatPredicate, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        if !self.require(a.ty() == b.ty() && a.ty().is_float()) {
            return self.raw.boolean(false);
        }
        self.number((Operation::CompareFloats(predicate), [Some(a), Some(b), None]), || {
            self.raw.compare_floats(predicate, a, b)
        })
    }

    pub fn is_below(&self, a: Value<'c>, constant: f64) -> Value<'c> {
        self.fcompare(FloatPredicate::OLT, a, self.float_like(a, constant))
    }

    pub fn resize_float(&self, a: Value<'c>, to: Type<'c>) -> Value<'c> {
        if a.ty() == to {
            a
        } else if self.require(a.ty().is_float() && to.is_float()) {
            self.cast(
                if to.bits() < a.ty().bits() { Opcode::FPTrunc } else { Opcode::FPExt },
                a,
                to,
            )
        } else {
            to.zero()
        }
    }

    pub fn to_f32(&self, a: Value<'c>) -> Value<'c> {
        self.resize_float(a, self.raw.f32)
    }

    pub fn int_to_float(&self, a: Value<'c>, to: Type<'c>, signed: bool) -> Value<'c> {
        if !self.require(a.ty().is_int() && to.is_float()) {
            return to.zero();
        }
        self.cast(if signed { Opcode::SIToFP } else { Opcode::UIToFP }, a, to)
    }

    /// Saturates, as Direct3D does.
    pub fn float_to_int(&self, a: Value<'c>, to: Type<'c>, signed: bool) -> Value<'c> {
        if !self.require(a.ty().is_float() && to.is_int() && to != self.raw.i1) {
            return to.zero();
        }
        let opcode = if signed { Opcode::FPToSI } else { Opcode::FPToUI };
        self.number((Operation::Cast(opcode, to), [Some(a), None, None]), || {
            let call = self.raw.call(self.raw.float_to_int_declaration(a.ty(), to, signed), &[a]);
            a.is_constant()
                .then(|| call.simplified())
                .flatten()
                .inspect(|_| call.erase())
                .unwrap_or(call)
        })
    }

    /// Runs `emit` with float instructions precise, for formulas that rearranging would break.
    pub fn precisely<T>(&self, emit: impl FnOnce() -> T) -> T {
        let before = self.relaxed.replace(false);
        let result = emit();
        self.relaxed.set(before);
        result
    }
}
