//! `expand-doubles`: computes in software what DXIL has no op for on doubles.
//!
//! Rounding works on the two words of the bit pattern, so it needs no 64-bit integers and leaves a driver
//! nothing to rearrange. Roots refine a float's estimate by Newton's method.

use crate::editor::Editor;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{
    Census, FloatPredicate::*, FunctionExt, FunctionValue, IntPredicate as Int, Opcode, Value,
};
use dxilc_shader_ir::Intrinsic::{self, *};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass = Pass {
    name: "expand-doubles",
    has_work: |unit| {
        unit.survey.census.contains(Census::FLOAT_REMAINDER) || declarations(unit).next().is_some()
    },
    run,
};

const BIAS: u64 = 1023;
/// The bits of the fraction that lie in the high word.
const HIGH_FRACTION: u64 = 20;
const SIGN: u64 = 1 << 31;

fn declarations<'c>(unit: &Unit<'_, 'c>) -> impl Iterator<Item = (FunctionValue<'c>, Intrinsic)> {
    unit.survey.declarations.iter().filter_map(|&(function, intrinsic)| {
        let lacks_doubles = matches!(
            intrinsic?,
            Sqrt | Rsqrt | Floor | Ceil | Trunc | RoundEven | Fract | Dot2 | Dot3 | Dot4
        );
        (lacks_doubles && function.signature().result().bits() == 64)
            .then_some((function, intrinsic?))
    })
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let editor = unit.editor();
    for (function, intrinsic) in declarations(unit) {
        for call in function.as_value().users() {
            editor.in_place_of(call);
            call.replace(expand(&editor, intrinsic, call));
        }
    }
    for remainder in unit.module.definitions().flat_map(FunctionValue::instructions) {
        if remainder.opcode() == Some(Opcode::FRem) && remainder.ty().bits() == 64 {
            editor.in_place_of(remainder);
            let (a, b) = (remainder.operand(0), remainder.operand(1));
            remainder.replace(editor.fsub(a, editor.fmul(b, truncate(&editor, editor.fdiv(a, b)))));
        }
    }
    Ok(true)
}

fn expand<'c>(editor: &Editor<'_, 'c>, intrinsic: Intrinsic, call: Value<'c>) -> Value<'c> {
    if matches!(intrinsic, Dot2 | Dot3 | Dot4) {
        let length = call.arguments().len() / 2;
        let products =
            (0..length).map(|at| editor.fmul(call.operand(at), call.operand(length + at)));
        return products.reduce(|a, b| editor.fadd(a, b)).expect("a dot product has terms");
    }
    editor.be_precise();
    let x = call.operand(0);
    let number = |value| x.ty().float(value);
    let step = |beyond, by| {
        let whole = truncate(editor, x);
        editor.select(
            editor.compare_floats(beyond, x, whole),
            editor.fadd(whole, number(by)),
            whole,
        )
    };
    match intrinsic {
        Trunc => truncate(editor, x),
        Floor => step(OLT, -1.0),
        Ceil => step(OGT, 1.0),
        Fract => editor.fsub(x, step(OLT, -1.0)),
        RoundEven => {
            let whole = truncate(editor, x);
            let distance = editor.math(FAbs, &[editor.fsub(x, whole)]);
            let half = editor.scale(whole, 0.5);
            let is_odd = editor.compare_floats(ONE, truncate(editor, half), half);
            let is_tie = editor.float_is(distance, OEQ, 0.5);
            let moves = editor.or(editor.float_is(distance, OGT, 0.5), editor.and(is_tie, is_odd));
            let outward = editor.select(editor.float_is(x, OLT, 0.0), number(-1.0), number(1.0));
            editor.select(moves, editor.fadd(whole, outward), whole)
        }
        _ => root(editor, x, intrinsic),
    }
}

/// The low word, the high word, and the biased exponent.
fn split<'c>(editor: &Editor<'_, 'c>, x: Value<'c>) -> [Value<'c>; 3] {
    let words = editor.intrinsic(SplitDouble, &[x]);
    let (low, high) = (editor.extract(words, 0), editor.extract(words, 1));
    [
        low,
        high,
        editor.with(Opcode::And, editor.with(Opcode::LShr, high, HIGH_FRACTION), 2 * BIAS + 1),
    ]
}

fn truncate<'c>(editor: &Editor<'_, 'c>, x: Value<'c>) -> Value<'c> {
    let [low, high, exponent] = split(editor, x);
    // How many bits lie behind the point; none of a large number, an infinity or a NaN.
    let behind =
        editor.intrinsic(SMax, &[editor.sub(editor.i32.int(BIAS + 52), exponent), editor.word(0)]);
    let mask = editor.shl(editor.word(u32::MAX), editor.with(Opcode::And, behind, 31));
    let only_low = editor.is(behind, Int::ULT, 32);
    let high_mask = editor.select(editor.is(exponent, Int::ULT, BIAS), editor.i32.int(SIGN), mask);
    let low = editor.select(only_low, editor.and(low, mask), editor.word(0));
    editor.intrinsic(MakeDouble, &[low, editor.select(only_low, high, editor.and(high, high_mask))])
}

fn root<'c>(editor: &Editor<'_, 'c>, x: Value<'c>, kind: Intrinsic) -> Value<'c> {
    let double = x.ty();
    let in_float = |kind, value| {
        editor.resize_float(editor.math(kind, &[editor.resize_float(value, editor.f32)]), double)
    };

    // x = m * 4^k with m in [1, 4), so that a float can hold m. Denormals are scaled up first.
    let is_tiny = editor.float_is(x, OLT, f64::MIN_POSITIVE);
    let [low, high, exponent] =
        split(editor, editor.select(is_tiny, editor.scale(x, 2f64.powi(64)), x));
    let k = editor.with(Opcode::AShr, editor.with(Opcode::Sub, exponent, BIAS), 1);
    let m = editor.intrinsic(
        MakeDouble,
        &[low, editor.sub(high, editor.with(Opcode::Shl, k, HIGH_FRACTION + 1))],
    );
    let k = editor.select(is_tiny, editor.with(Opcode::Sub, k, 32), k);

    let mut inverse = in_float(Rsqrt, m);
    for _ in 0..2 {
        let error = editor.fsub(double.float(1.0), editor.fmul(editor.fmul(m, inverse), inverse));
        inverse = editor.fadd(inverse, editor.fmul(editor.scale(inverse, 0.5), error));
    }
    let (result, exponent) = if kind == Rsqrt {
        (inverse, editor.sub(editor.i32.int(BIAS), k))
    } else {
        let root = editor.fmul(m, inverse);
        let error = editor.fsub(m, editor.fmul(root, root));
        (
            editor.fadd(root, editor.fmul(editor.scale(inverse, 0.5), error)),
            editor.with(Opcode::Add, k, BIAS),
        )
    };
    let factor = editor.intrinsic(
        MakeDouble,
        &[editor.word(0), editor.with(Opcode::Shl, exponent, HIGH_FRACTION)],
    );

    // Zeros, infinities, NaNs and negative numbers have the same roots as floats.
    let is_ordinary =
        editor.and(editor.float_is(x, OGT, 0.0), editor.float_is(x, OLT, f64::INFINITY));
    editor.select(is_ordinary, editor.fmul(result, factor), in_float(kind, x))
}
