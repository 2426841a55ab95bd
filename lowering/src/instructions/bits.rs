//! Bit fields and scans, carries and wide products, and integer dot products.

use crate::read::Instruction;
use crate::state::{Code, Lanes, Lowerer, Result, wrong_types};
use dxilc_llvm_glue::{IntPredicate, Opcode, Type, Value};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::Op;

impl<'c> Lowerer<'_, 'c> {
    /// Shifts and masks serve every width and fold. DXIL's own ops also mistake a count of 32 for 0.
    pub(crate) fn bit_field(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, leaf) = (self.code, self.result_leaf(inst)?);
        let first = if inst.op == Op::BitFieldInsert { 5 } else { 4 };
        let [offset, count] = [self.scalar(inst, first)?, self.scalar(inst, first + 1)?]
            .map(|operand| code.resize(operand, leaf, false));
        let (zero, is_empty, above) =
            (code.int_like(count, 0), code.equals(count, 0), code.negate(count));
        let low_bits =
            || code.select(is_empty, zero, code.shift(Opcode::LShr, code.not(zero), above));
        match inst.op {
            Op::BitFieldInsert => {
                let field = code.shift(Opcode::Shl, low_bits(), offset);
                self.map(inst, 3, |[base, insert]| {
                    code.or(
                        code.and(base, code.not(field)),
                        code.and(code.shift(Opcode::Shl, insert, offset), field),
                    )
                })
            }
            Op::BitFieldUExtract => self.map(inst, 3, |[base]| {
                code.and(code.shift(Opcode::LShr, base, offset), low_bits())
            }),
            _ => self.map(inst, 3, |[base]| {
                let at_top = code.shift(Opcode::Shl, base, code.sub(above, offset));
                code.select(is_empty, zero, code.shift(Opcode::AShr, at_top, above))
            }),
        }
    }

    pub(crate) fn bit_operation(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, leaf) = (self.code, self.result_leaf(inst)?);
        let intrinsic =
            if inst.op == Op::BitCount { Intrinsic::CountBits } else { Intrinsic::ReverseBits };
        self.map(inst, 3, |[a]| code.resize(code.int_call(intrinsic, &[a]), leaf, false))
    }

    /// The result is a struct of two vectors.
    pub(crate) fn extended_arithmetic(&mut self, inst: Instruction<'_>) -> Result<()> {
        let code = self.code;
        let (mut firsts, mut seconds) = (Lanes::new(), Lanes::new());
        for [a, b] in self.zip(inst, 3)? {
            let flag = |left, right| {
                code.resize(code.compare(IntPredicate::ULT, left, right), a.ty(), false)
            };
            let (first, second) = match inst.op {
                Op::IAddCarry => (code.add(a, b), flag(code.add(a, b), a)),
                Op::ISubBorrow => (code.sub(a, b), flag(a, b)),
                _ => (code.mul(a, b), high_product(code, a, b, inst.op == Op::SMulExtended)),
            };
            firsts.push(first);
            seconds.push(second);
        }
        firsts.extend(seconds);
        self.define(inst, &firsts)
    }

    pub(crate) fn integer_dot(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, leaf) = (self.code, self.result_leaf(inst)?);
        let is_unsigned = matches!(inst.op, Op::UDot | Op::UDotAccSat);
        let is_signed = matches!(inst.op, Op::SDot | Op::SDotAccSat);
        let dot = match (&self.numbers(inst, 3)?[..], &self.numbers(inst, 4)?[..]) {
            (&[a], &[b])
                if (is_signed || is_unsigned) && self.has_op_for("a packed dot product", 4) =>
            {
                let intrinsic = if is_signed {
                    Intrinsic::DotPackedSigned
                } else {
                    Intrinsic::DotPackedUnsigned
                };
                code.resize(code.call(intrinsic, &[code.word(0), a, b]), leaf, is_signed)
            }
            (a, b) if a.len() == b.len() => {
                let (a, b) = (
                    widen_lanes(code, a, leaf, !is_unsigned),
                    widen_lanes(code, b, leaf, is_signed),
                );
                a.into_iter().zip(b).fold(leaf.zero(), |sum, (a, b)| code.add(sum, code.mul(a, b)))
            }
            _ => return Err(wrong_types()),
        };
        let saturates = matches!(inst.op, Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat);
        let result = if saturates {
            saturating_add(code, dot, self.scalar(inst, 5)?, !is_unsigned)
        } else {
            dot
        };
        self.define(inst, &[result])
    }
}

/// A lone scalar holds four bytes.
fn widen_lanes<'c>(
    code: &Code<'_, 'c>,
    lanes: &[Value<'c>],
    to: Type<'c>,
    signed: bool,
) -> Lanes<'c> {
    match *lanes {
        [packed] => (0..4)
            .map(|byte| code.resize(field(code, packed, 8 * byte, 8, signed), to, signed))
            .collect(),
        _ => lanes.iter().map(|&lane| code.resize(lane, to, signed)).collect(),
    }
}

/// `count` bits of a word, from bit `offset` up, extended to a word.
pub fn field<'c>(
    code: &Code<'_, 'c>,
    word: Value<'c>,
    offset: u32,
    count: u32,
    signed: bool,
) -> Value<'c> {
    match signed {
        true => {
            code.shift(Opcode::AShr, code.shl_by(word, 32 - offset - count), code.word(32 - count))
        }
        false if offset + count == 32 => code.shr_by(word, offset),
        false => code.mask(code.shr_by(word, offset), (1 << count) - 1),
    }
}

pub fn saturating_add<'c>(
    code: &Code<'_, 'c>,
    a: Value<'c>,
    b: Value<'c>,
    signed: bool,
) -> Value<'c> {
    let (sum, ones) = (code.add(a, b), code.int_like(a, u64::MAX));
    if !signed {
        return code.select(code.compare(IntPredicate::ULT, sum, a), ones, sum);
    }
    let overflowed = code.is_negative(code.and(code.xor(sum, a), code.xor(sum, b)));
    let highest = code.shr_by(ones, 1);
    code.select(overflowed, code.select(code.is_negative(a), code.not(highest), highest), sum)
}

fn high_product<'c>(code: &Code<'_, 'c>, a: Value<'c>, b: Value<'c>, signed: bool) -> Value<'c> {
    let bits = a.ty().bits();
    if bits < 32 {
        return code.resize(
            code.shr_by(code.mul(code.to_word(a, signed), code.to_word(b, signed)), bits),
            a.ty(),
            false,
        );
    }
    // DXIL has ops for 32 bits, but DXC never writes them, so no driver is known to take them.
    let half = bits / 2;
    let halves = |x| (code.mask(x, u64::MAX >> (64 - half)), code.shr_by(x, half));
    let ((a_low, a_high), (b_low, b_high)) = (halves(a), halves(b));
    let (middle_low, middle_high) =
        halves(code.add(code.mul(a_high, b_low), code.shr_by(code.mul(a_low, b_low), half)));
    let carry = code.shr_by(code.add(code.mul(a_low, b_high), middle_low), half);
    let unsigned = code.add(code.add(code.mul(a_high, b_high), middle_high), carry);
    if !signed {
        return unsigned;
    }
    let if_negative = |x, other| code.select(code.is_negative(x), other, code.int_like(other, 0));
    code.sub(code.sub(unsigned, if_negative(a, b)), if_negative(b, a))
}
