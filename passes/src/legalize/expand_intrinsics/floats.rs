//! Intrinsics on floats.

use super::Results;
use crate::editor::Editor;
use dxilc_llvm_glue::{FloatPredicate::*, IntPredicate as Int, Opcode, Type, Value};
use dxilc_shader_ir::Intrinsic::{self, *};
use smallvec::smallvec;
use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

pub(super) fn expand<'c>(
    editor: &Editor<'_, 'c>,
    name: &str,
    arguments: &[Value<'c>],
) -> Option<Results<'c>> {
    let (a, b) = (arguments[0], *arguments.get(1).unwrap_or(&arguments[0]));
    let ty = a.ty();
    let unary = |intrinsic: Intrinsic, value| editor.math(intrinsic, &[value]);
    let value = match name {
        "shader.isnan" => editor.compare_floats(UNO, a, a),
        "shader.isinf" => editor.float_is(unary(FAbs, a), OEQ, f64::INFINITY),
        "shader.isfinite" => editor.float_is(unary(FAbs, a), OLT, f64::INFINITY),
        "llvm.is.fpclass" => is_in_class(editor, a, b.as_int()?),
        "llvm.copysign" => copy_sign(editor, a, b),
        "llvm.rint" | "llvm.nearbyint" => unary(RoundEven, a),
        "llvm.round" => {
            editor.be_precise();
            let whole = unary(Trunc, a);
            let is_far = editor.float_is(unary(FAbs, editor.fsub(a, whole)), OGE, 0.5);
            editor.select(is_far, editor.fadd(whole, copy_sign(editor, ty.float(1.0), a)), whole)
        }
        "llvm.minimumnum" => editor.math(FMin, &[a, b]),
        "llvm.maximumnum" => editor.math(FMax, &[a, b]),
        "llvm.minimum" | "llvm.maximum" => {
            let (pick, zeros) =
                if name == "llvm.minimum" { (FMin, Opcode::Or) } else { (FMax, Opcode::And) };
            // Equal numbers differ at most in the sign of a zero.
            let merged =
                editor.bitcast(editor.binary(zeros, editor.bits_of(a), editor.bits_of(b)), ty);
            let ordered =
                editor.select(editor.compare_floats(OEQ, a, b), merged, editor.math(pick, &[a, b]));
            editor.select(editor.compare_floats(UNO, a, b), ty.float(f64::NAN), ordered)
        }
        "llvm.exp" => unary(Exp2, editor.scale(a, LOG2_E)),
        "llvm.exp10" => unary(Exp2, editor.scale(a, LOG2_10)),
        "llvm.log" => editor.scale(unary(Log2, a), LN_2),
        "llvm.log10" => editor.scale(unary(Log2, a), LOG10_2),
        "llvm.sincos" => return Some(smallvec![unary(Sin, a), unary(Cos, a)]),
        "llvm.atan2" => {
            // Signs of zeros count, as in C. Equal sizes are set apart, since both may be 0 or infinite.
            let (y, x) = (unary(FAbs, a), unary(FAbs, b));
            let diagonal = editor.select(editor.float_is(y, OEQ, 0.0), y, ty.float(1.0));
            let slope =
                editor.select(editor.compare_floats(OEQ, y, x), diagonal, editor.fdiv(y, x));
            let (angle, is_left) = (unary(Atan, slope), editor.is(editor.bits_of(b), Int::SLT, 0));
            copy_sign(editor, editor.select(is_left, editor.fsub(ty.float(PI), angle), angle), a)
        }
        "llvm.pow" => power(editor, a, b),
        "llvm.powi" => match b.as_signed() {
            Some(exponent) => whole_power(editor, a, exponent),
            None => power(editor, a, editor.cast(Opcode::SIToFP, b, ty)),
        },
        "llvm.ldexp" => scale_by_power_of_two(editor, a, editor.resize_int(b, editor.i32, true)),
        _ => return None,
    };
    Some(smallvec![value])
}

/// The bits of a float's fraction, and the bias of its exponent.
fn format(ty: Type<'_>) -> (u64, u64) {
    match ty.bits() {
        16 => (10, 15),
        32 => (23, 127),
        _ => (52, 1023),
    }
}

fn copy_sign<'c>(editor: &Editor<'_, 'c>, magnitude: Value<'c>, sign: Value<'c>) -> Value<'c> {
    let mask = 1 << (sign.ty().bits() - 1);
    let part = |value, mask| editor.with(Opcode::And, editor.bits_of(value), mask);
    editor.bitcast(editor.or(part(magnitude, !mask), part(sign, mask)), sign.ty())
}

/// With its sign cleared, each class of floats is a range of bit patterns.
fn is_in_class<'c>(editor: &Editor<'_, 'c>, value: Value<'c>, classes: u64) -> Value<'c> {
    let (fraction, bias) = format(value.ty());
    let (sign, infinity) = (1 << (value.ty().bits() - 1), (2 * bias + 1) << fraction);
    let (quiet, normal) = (infinity | 1 << (fraction - 1), 1 << fraction);
    let bits = editor.bits_of(value);
    let magnitude = editor.with(Opcode::And, bits, sign - 1);
    // The bits of `classes` for the negative and the positive numbers of each range.
    let ranges = [
        (0, 0, infinity + 1..quiet),
        (1, 1, quiet..sign),
        (2, 9, infinity..infinity + 1),
        (3, 8, normal..infinity),
        (4, 7, 1..normal),
        (5, 6, 0..1),
    ];
    let tests = ranges.into_iter().filter_map(|(negative, positive, range)| {
        let (tested, start) = match (classes >> negative & 1, classes >> positive & 1) {
            (0, 0) => return None,
            (0, _) => (bits, range.start),
            (_, 0) => (bits, range.start | sign),
            _ => (magnitude, range.start),
        };
        Some(editor.is(editor.with(Opcode::Sub, tested, start), Int::ULT, range.end - range.start))
    });
    tests.reduce(|a, b| editor.or(a, b)).unwrap_or(editor.boolean(false))
}

fn power<'c>(editor: &Editor<'_, 'c>, base: Value<'c>, exponent: Value<'c>) -> Value<'c> {
    let ty = base.ty();
    let logarithm = editor.math(Log2, &[editor.math(FAbs, &[base])]);
    let size = editor.math(Exp2, &[editor.fmul(logarithm, exponent)]);
    let is_odd = editor.float_is(editor.math(Fract, &[editor.scale(exponent, 0.5)]), OEQ, 0.5);
    let signed = editor.select(is_odd, copy_sign(editor, size, base), size);
    editor.select(editor.float_is(exponent, OEQ, 0.0), ty.float(1.0), signed)
}

fn whole_power<'c>(editor: &Editor<'_, 'c>, base: Value<'c>, exponent: i64) -> Value<'c> {
    let (one, size) = (base.ty().float(1.0), exponent.unsigned_abs());
    let Some(top) = size.checked_ilog2() else { return one };
    let product = (0..top).rev().fold(base, |so_far, bit| {
        let square = editor.fmul(so_far, so_far);
        if size >> bit & 1 != 0 { editor.fmul(square, base) } else { square }
    });
    if exponent < 0 { editor.fdiv(one, product) } else { product }
}

/// Three factors, each a normal number, reach from the least denormal to infinity.
fn scale_by_power_of_two<'c>(
    editor: &Editor<'_, 'c>,
    mut value: Value<'c>,
    mut exponent: Value<'c>,
) -> Value<'c> {
    editor.be_precise();
    let (fraction, bias) = format(value.ty());
    let pattern = editor.context.int(value.ty().bits());
    for _ in 0..3 {
        let step = editor.intrinsic(SMax, &[exponent, editor.i32.int(1u64.wrapping_sub(bias))]);
        let step = editor.intrinsic(SMin, &[step, editor.i32.int(bias)]);
        let biased = editor.resize_int(editor.with(Opcode::Add, step, bias), pattern, false);
        value = editor
            .fmul(value, editor.bitcast(editor.with(Opcode::Shl, biased, fraction), value.ty()));
        exponent = editor.sub(exponent, step);
    }
    value
}
