//! Arithmetic, logic and comparisons, lane by lane.

use super::dispatch::unknown;
use crate::read::Instruction;
use crate::state::{Code, Lanes, Lowerer, Result};
use dxilc_llvm_glue::{FloatPredicate, IntPredicate, Opcode, Value};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::Op;

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn arithmetic(&mut self, inst: Instruction<'_>) -> Result<()> {
        use Op::*;
        let code = self.code;
        if let Some(operation) = binary_operation(inst.op) {
            return self.map(inst, 3, |[a, b]| match operation {
                Binary::Int(opcode) => code.int_op(opcode, a, b),
                Binary::Shift(opcode) => code.shift(opcode, a, b),
                Binary::Divide(opcode) => code.divide(opcode, a, b),
                Binary::Float(opcode) => code.float_op(opcode, a, b),
                Binary::CompareInts(predicate) => code.compare(predicate, a, b),
                Binary::CompareFloats(predicate) => code.fcompare(predicate, a, b),
            });
        }
        match inst.op {
            SNegate => self.map(inst, 3, |[a]| code.negate(a)),
            FNegate => self.map(inst, 3, |[a]| code.fneg(a)),
            Not | LogicalNot => self.map(inst, 3, |[a]| code.not(a)),
            SMod => self.map(inst, 3, |[a, b]| signed_modulo(code, a, b)),
            FMod => self.map(inst, 3, |[a, b]| float_remainder(code, Intrinsic::Floor, a, b)),
            FRem => self.map(inst, 3, |[a, b]| float_remainder(code, Intrinsic::Trunc, a, b)),
            FmaKHR => self.map(inst, 3, |[a, b, c]| fused_multiply_add(code, a, b, c)),
            IsNan | IsInf
                if self.numbers(inst, 3)?[0].ty().bits() == 16
                    && self.has_op_for("testing a half for NaN or infinity", 9) =>
            {
                let test = if inst.op == IsNan { Intrinsic::IsNan } else { Intrinsic::IsInf };
                self.map(inst, 3, |[a]| code.float_call(test, &[a]))
            }
            IsNan => self.map(inst, 3, |[a]| is_nan(code, a)),
            IsInf => self.map(inst, 3, |[a]| is_infinite(code, a)),
            VectorTimesScalar | MatrixTimesScalar => {
                let factor = self.scalar(inst, 4)?;
                self.map(inst, 3, |[a]| code.fmul(a, factor))
            }
            Dot => {
                let (a, b) = (self.numbers(inst, 3)?, self.numbers(inst, 4)?);
                self.define(inst, &[code.dot(&a, &b)])
            }
            Any | All => {
                let opcode = if inst.op == Any { Opcode::Or } else { Opcode::And };
                let result: Lanes<'c> = self
                    .numbers(inst, 3)?
                    .into_iter()
                    .reduce(|a, b| code.int_op(opcode, a, b))
                    .into_iter()
                    .collect();
                self.define(inst, &result)
            }
            _ => Err(unknown(inst)),
        }
    }
}

#[derive(Clone, Copy)]
enum Binary {
    Int(Opcode),
    Shift(Opcode),
    Divide(Opcode),
    Float(Opcode),
    CompareInts(IntPredicate),
    CompareFloats(FloatPredicate),
}

fn binary_operation(op: Op) -> Option<Binary> {
    use {Binary::*, FloatPredicate as F, IntPredicate as I};
    Some(match op {
        Op::IAdd => Int(Opcode::Add),
        Op::ISub => Int(Opcode::Sub),
        Op::IMul => Int(Opcode::Mul),
        Op::BitwiseAnd | Op::LogicalAnd => Int(Opcode::And),
        Op::BitwiseOr | Op::LogicalOr => Int(Opcode::Or),
        Op::BitwiseXor | Op::LogicalNotEqual => Int(Opcode::Xor),
        Op::ShiftLeftLogical => Shift(Opcode::Shl),
        Op::ShiftRightLogical => Shift(Opcode::LShr),
        Op::ShiftRightArithmetic => Shift(Opcode::AShr),
        Op::UDiv => Divide(Opcode::UDiv),
        Op::SDiv => Divide(Opcode::SDiv),
        Op::UMod => Divide(Opcode::URem),
        Op::SRem => Divide(Opcode::SRem),
        Op::FAdd => Float(Opcode::FAdd),
        Op::FSub => Float(Opcode::FSub),
        Op::FMul => Float(Opcode::FMul),
        Op::FDiv => Float(Opcode::FDiv),
        Op::IEqual | Op::LogicalEqual => CompareInts(I::EQ),
        Op::INotEqual => CompareInts(I::NE),
        Op::UGreaterThan => CompareInts(I::UGT),
        Op::SGreaterThan => CompareInts(I::SGT),
        Op::UGreaterThanEqual => CompareInts(I::UGE),
        Op::SGreaterThanEqual => CompareInts(I::SGE),
        Op::ULessThan => CompareInts(I::ULT),
        Op::SLessThan => CompareInts(I::SLT),
        Op::ULessThanEqual => CompareInts(I::ULE),
        Op::SLessThanEqual => CompareInts(I::SLE),
        Op::FOrdEqual => CompareFloats(F::OEQ),
        Op::FUnordEqual => CompareFloats(F::UEQ),
        Op::FOrdNotEqual | Op::LessOrGreater => CompareFloats(F::ONE),
        Op::FUnordNotEqual => CompareFloats(F::UNE),
        Op::FOrdLessThan => CompareFloats(F::OLT),
        Op::FUnordLessThan => CompareFloats(F::ULT),
        Op::FOrdGreaterThan => CompareFloats(F::OGT),
        Op::FUnordGreaterThan => CompareFloats(F::UGT),
        Op::FOrdLessThanEqual => CompareFloats(F::OLE),
        Op::FUnordLessThanEqual => CompareFloats(F::ULE),
        Op::FOrdGreaterThanEqual => CompareFloats(F::OGE),
        Op::FUnordGreaterThanEqual => CompareFloats(F::UGE),
        Op::Ordered => CompareFloats(F::ORD),
        Op::Unordered => CompareFloats(F::UNO),
        _ => return None,
    })
}

/// The result has the divisor's sign, where that of `srem` has the dividend's.
fn signed_modulo<'c>(code: &Code<'_, 'c>, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    let divisor = b.as_signed().filter(|&divisor| divisor > 0);
    if let Some(power) = divisor.filter(|divisor| divisor.count_ones() == 1) {
        return code.mask(a, power as u64 - 1);
    }
    let remainder = code.divide(Opcode::SRem, a, b);
    let has_wrong_sign = match divisor {
        Some(_) => code.is_negative(remainder),
        None => code.and(code.is_negative(code.xor(remainder, b)), code.is_nonzero(remainder)),
    };
    code.select(has_wrong_sign, code.add(remainder, b), remainder)
}

/// The formula from which Vulkan derives the precision of both remainders.
fn float_remainder<'c>(
    code: &Code<'_, 'c>,
    round: Intrinsic,
    a: Value<'c>,
    b: Value<'c>,
) -> Value<'c> {
    code.fsub(a, code.fmul(b, code.unary(round, code.fdiv(a, b))))
}

/// DXIL's only fused operation is for doubles. A double holds a narrower product exactly.
fn fused_multiply_add<'c>(
    code: &Code<'_, 'c>,
    a: Value<'c>,
    b: Value<'c>,
    c: Value<'c>,
) -> Value<'c> {
    let double = code.raw.context.float(64);
    code.precisely(|| {
        if a.ty() == double {
            return code.float_call(Intrinsic::Fma, &[a, b, c]);
        }
        let [wide_a, wide_b, term] = [a, b, c].map(|operand| code.resize_float(operand, double));
        let product = code.fmul(wide_a, wide_b);
        let sum = code.fadd(product, term);
        // Rounding twice errs when the first lands on a tie of the second. So an inexact sum is made odd.
        let from_term = code.fsub(sum, product);
        let error =
            code.fadd(code.fsub(product, code.fsub(sum, from_term)), code.fsub(term, from_term));
        let ([low, high], [_, error_high]) = (code.split(sum), code.split(error));
        let is_inexact = code.fcompare(FloatPredicate::ONE, error, double.zero());
        let is_too_large = code.and(is_inexact, code.is_negative(code.xor(high, error_high)));
        let borrow = code.to_word(code.and(is_too_large, code.equals(low, 0)), false);
        let odd = code
            .or(code.sub(low, code.to_word(is_too_large, false)), code.to_word(is_inexact, false));
        code.resize_float(code.join([odd, code.sub(high, borrow)], double), a.ty())
    })
}

pub fn is_nan<'c>(code: &Code<'_, 'c>, a: Value<'c>) -> Value<'c> {
    if a.ty().bits() == 64 || a.is_constant() {
        code.fcompare(FloatPredicate::UNO, a, a)
    } else {
        code.call(Intrinsic::IsNan, &[code.to_f32(a)])
    }
}

pub fn is_infinite<'c>(code: &Code<'_, 'c>, a: Value<'c>) -> Value<'c> {
    if a.ty().bits() == 64 || a.is_constant() {
        code.fcompare(
            FloatPredicate::OEQ,
            code.precisely(|| code.unary(Intrinsic::FAbs, a)),
            code.float_like(a, f64::INFINITY),
        )
    } else {
        code.call(Intrinsic::IsInf, &[code.to_f32(a)])
    }
}
