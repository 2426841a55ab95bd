//! Functions of floats for which DXIL has no op.

use crate::state::Code;
use dxilc_llvm_glue::{FloatPredicate, IntPredicate, Opcode, Value};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::GlslStd450Op as Glsl;
use std::f64::consts::{LN_2, PI};

/// A negative base is undefined, but shaders rely on what their usual compilers do. DXC gives NaN for
/// every exponent but 2, and drivers multiply out the small ones of GLSL.
pub fn power<'c>(
    code: &Code<'_, 'c>,
    base: Value<'c>,
    exponent: Value<'c>,
    is_glsl: bool,
) -> Value<'c> {
    let square = || code.fmul(base, base);
    match exponent.as_float() {
        Some(0.5) => code.unary(Intrinsic::Sqrt, base),
        Some(1.0) if is_glsl => base,
        Some(2.0) => square(),
        Some(3.0) if is_glsl => code.fmul(square(), base),
        Some(4.0) if is_glsl => code.fmul(square(), square()),
        _ => code.unary(Intrinsic::Exp2, code.fmul(code.unary(Intrinsic::Log2, base), exponent)),
    }
}

pub fn atan2<'c>(code: &Code<'_, 'c>, y: Value<'c>, x: Value<'c>) -> Value<'c> {
    let constant = |value| code.float_like(x, value);
    let by_side =
        |angle: f64| code.select(code.is_below(y, 0.0), constant(-angle), constant(angle));
    let is_zero = |value| code.fcompare(FloatPredicate::OEQ, value, constant(0.0));
    let slope = code.unary(Intrinsic::Atan, code.fdiv(y, x));
    let turned = code.select(code.is_below(x, 0.0), code.fadd(slope, by_side(PI)), slope);
    code.select(is_zero(x), code.select(is_zero(y), constant(0.0), by_side(PI / 2.0)), turned)
}

pub fn inverse_hyperbolic<'c>(code: &Code<'_, 'c>, op: Glsl, narrow: Value<'c>) -> Value<'c> {
    // The square of a half overflows early.
    let a = code.to_f32(narrow);
    let log = |value, factor: f64| code.scale(code.unary(Intrinsic::Log2, value), factor * LN_2);
    let with_root = |value, term| {
        log(
            code.fadd(value, code.unary(Intrinsic::Sqrt, code.mad(a, a, code.float_like(a, term)))),
            1.0,
        )
    };
    let result = match op {
        Glsl::Acosh => with_root(a, -1.0),
        Glsl::Atanh => log(code.fdiv(code.offset(a, 1.0), code.one_minus(a)), 0.5),
        // For a negative operand the sum would cancel.
        _ => {
            let size = with_root(code.unary(Intrinsic::FAbs, a), 1.0);
            code.select(code.is_below(a, 0.0), code.fneg(size), size)
        }
    };
    code.resize_float(result, narrow.ty())
}

/// The word of a float or double that holds its exponent, with the exponent's place and bias.
struct Format {
    fraction_bits: u32,
    bias: u32,
}

impl Format {
    fn of(wide: Value<'_>) -> Self {
        if wide.ty().bits() == 64 {
            Self { fraction_bits: 20, bias: 1023 }
        } else {
            Self { fraction_bits: 23, bias: 127 }
        }
    }
}

/// Halves are worked on as floats, in which their denormals are normal.
fn at_least_float<'c>(code: &Code<'_, 'c>, a: Value<'c>) -> Value<'c> {
    if a.ty().bits() == 64 && a.ty().is_float() { a } else { code.to_f32(a) }
}

fn from_top_word<'c>(
    code: &Code<'_, 'c>,
    like: Value<'c>,
    low: Value<'c>,
    top: Value<'c>,
) -> Value<'c> {
    if like.ty().bits() == 64 {
        code.join([low, top], like.ty())
    } else {
        code.bitcast(top, like.ty())
    }
}

pub fn scale_by_power_of_two<'c>(
    code: &Code<'_, 'c>,
    narrow: Value<'c>,
    exponent: Value<'c>,
) -> Value<'c> {
    let a = at_least_float(code, narrow);
    let Format { fraction_bits, bias } = Format::of(a);
    // Two factors reach exponents that one cannot hold.
    let limit = code.word(2 * (bias - 1));
    let exponent =
        code.int_call(Intrinsic::SMax, &[code.to_word(exponent, true), code.negate(limit)]);
    let exponent = code.int_call(Intrinsic::SMin, &[exponent, limit]);
    let first = code.shift(Opcode::AShr, exponent, code.word(1));
    let factor = |exponent| {
        from_top_word(code, a, code.word(0), code.shl_by(code.plus(exponent, bias), fraction_bits))
    };
    code.resize_float(
        code.precisely(|| {
            code.fmul(code.fmul(a, factor(first)), factor(code.sub(exponent, first)))
        }),
        narrow.ty(),
    )
}

/// A significand in [0.5, 1) and an `i32` exponent; for zero, both zero.
pub fn split_exponent<'c>(code: &Code<'_, 'c>, narrow: Value<'c>) -> (Value<'c>, Value<'c>) {
    const BOOST: u32 = 64;
    let a = at_least_float(code, narrow);
    let Format { fraction_bits, bias } = Format::of(a);
    let exponent_mask = u64::from(2 * bias + 1) << fraction_bits;
    let words = |value: Value<'c>| {
        if value.ty().bits() == 64 {
            code.split(value)
        } else {
            [code.word(0), code.bits_of(value)]
        }
    };
    let is_denormal = code.equals(code.mask(words(a)[1], exponent_mask), 0);
    let [low, top] = words(code.select(
        is_denormal,
        code.precisely(|| code.scale(a, 2f64.powi(BOOST as i32))),
        a,
    ));
    let biased = code.shr_by(code.mask(top, exponent_mask), fraction_bits);
    let is_zero = code.compare(IntPredicate::EQ, biased, code.word(0));
    let exponent = code
        .sub(biased, code.select(is_denormal, code.word(bias - 1 + BOOST), code.word(bias - 1)));
    let half_to_one =
        code.or(code.mask(top, !exponent_mask), code.word((bias - 1) << fraction_bits));
    let significand = from_top_word(code, a, low, code.select(is_zero, top, half_to_one));
    (code.resize_float(significand, narrow.ty()), code.select(is_zero, code.word(0), exponent))
}
