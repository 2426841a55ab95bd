//! Intrinsics on integers. The width may be odd, so these use comparisons in place of min and max.

use super::Results;
use crate::editor::Editor;
use dxilc_llvm_glue::{IntPredicate::*, Opcode, Type, Value};
use dxilc_shader_ir::Intrinsic;
use smallvec::smallvec;

pub(super) fn expand<'c>(
    editor: &Editor<'_, 'c>,
    name: &str,
    arguments: &[Value<'c>],
    result: Type<'c>,
) -> Option<Results<'c>> {
    let (a, b) = (arguments[0], *arguments.get(1).unwrap_or(&arguments[0]));
    let (ty, bits) = (a.ty(), u64::from(a.ty().bits()));
    let is_negative = |value| editor.is(value, SLT, 0);
    // The extreme of the signed range that lies on the side of `a`.
    let signed_limit =
        || editor.select(is_negative(a), ty.int(1 << (bits - 1)), ty.int((1 << (bits - 1)) - 1));

    let value = match name {
        "shader.udiv" | "shader.sdiv" | "shader.urem" | "shader.srem" if b.as_int() == Some(0) => {
            ty.int(u64::MAX)
        }
        "shader.sdiv" if b.as_signed() == Some(-1) => editor.sub(ty.zero(), a),
        "shader.srem" if b.as_signed() == Some(-1) => ty.zero(),
        "shader.udiv" => editor.binary(Opcode::UDiv, a, b),
        "shader.sdiv" => editor.binary(Opcode::SDiv, a, b),
        "shader.urem" => editor.binary(Opcode::URem, a, b),
        "shader.srem" => editor.binary(Opcode::SRem, a, b),
        "shader.umul.wide" | "shader.smul.wide" => {
            return Some(smallvec![
                high_product(editor, a, b, name == "shader.smul.wide"),
                editor.mul(a, b)
            ]);
        }
        "shader.dot.packed.signed" | "shader.dot.packed.unsigned" => (0..4).fold(a, |sum, lane| {
            let down = if name == "shader.dot.packed.signed" { Opcode::AShr } else { Opcode::LShr };
            let byte = |word| editor.with(down, editor.with(Opcode::Shl, word, 24 - 8 * lane), 24);
            editor.add(sum, editor.mul(byte(b), byte(arguments[2])))
        }),

        "llvm.abs" if matches!(bits, 32 | 64) => {
            editor.intrinsic(Intrinsic::SMax, &[a, editor.sub(ty.zero(), a)])
        }
        "llvm.abs" => editor.select(is_negative(a), editor.sub(ty.zero(), a), a),
        "llvm.scmp" | "llvm.ucmp" => {
            let (less, greater) = if name == "llvm.scmp" { (SLT, SGT) } else { (ULT, UGT) };
            let one_if =
                |predicate| editor.resize_int(editor.compare_ints(predicate, a, b), result, false);
            editor.sub(one_if(greater), one_if(less))
        }
        "llvm.fshl" | "llvm.fshr" => {
            funnel_shift(editor, [a, b, arguments[2]], name == "llvm.fshl")
        }
        "llvm.bswap" => {
            let bytes: Vec<_> =
                (0..bits / 8).rev().map(|at| editor.take_bits(a, 8 * at, editor.i8)).collect();
            editor.join_bits(&bytes, ty)
        }
        "llvm.cttz" | "llvm.ctlz" => {
            let wide = editor.context.int(if bits > 32 { 64 } else { 32 });
            let mut value = editor.resize_int(a, wide, false);
            let mut scan = Intrinsic::FirstBitLow;
            if name == "llvm.ctlz" {
                (value, scan) = (
                    editor.with(Opcode::Shl, value, u64::from(wide.bits()) - bits),
                    Intrinsic::FirstBitHigh,
                );
            }
            // No bit gives all ones, which the minimum turns into the width.
            let count = editor.intrinsic(
                Intrinsic::UMin,
                &[editor.intrinsic(scan, &[value]), editor.word(bits as u32)],
            );
            editor.resize_int(count, ty, false)
        }
        "llvm.ushl.sat" | "llvm.sshl.sat" => {
            let (back, limit) = if name == "llvm.ushl.sat" {
                (Opcode::LShr, ty.int(u64::MAX))
            } else {
                (Opcode::AShr, signed_limit())
            };
            let shifted = editor.shl(a, b);
            editor.select(
                editor.compare_ints(EQ, editor.binary(back, shifted, b), a),
                shifted,
                limit,
            )
        }
        _ => {
            let (operation, kind) = name.strip_prefix("llvm.")?.split_once('.')?;
            let (value, overflowed) = checked(editor, operation, a, b)?;
            match (kind, operation) {
                ("with.overflow", _) => return Some(smallvec![value, overflowed]),
                ("sat", "uadd") => editor.select(overflowed, ty.int(u64::MAX), value),
                ("sat", "usub") => editor.select(overflowed, ty.zero(), value),
                ("sat", "sadd" | "ssub") => editor.select(overflowed, signed_limit(), value),
                _ => return None,
            }
        }
    };
    Some(smallvec![value])
}

/// The wrapped result, and whether it wrapped.
fn checked<'c>(
    editor: &Editor<'_, 'c>,
    operation: &str,
    a: Value<'c>,
    b: Value<'c>,
) -> Option<(Value<'c>, Value<'c>)> {
    let both_negative = |x, y| editor.is(editor.and(x, y), SLT, 0);
    let value = match operation {
        "uadd" | "sadd" => editor.add(a, b),
        "usub" | "ssub" => editor.sub(a, b),
        "umul" | "smul" if a.ty().bits().is_multiple_of(2) => editor.mul(a, b),
        _ => return None,
    };
    let overflowed = match operation {
        "uadd" => editor.compare_ints(ULT, value, a),
        "usub" => editor.compare_ints(ULT, a, b),
        "sadd" => both_negative(editor.xor(a, value), editor.xor(b, value)),
        "ssub" => both_negative(editor.xor(a, b), editor.xor(a, value)),
        "umul" => editor.is(high_product(editor, a, b, false), NE, 0),
        _ => {
            let sign = editor.with(Opcode::AShr, value, (a.ty().bits() - 1).into());
            editor.compare_ints(NE, high_product(editor, a, b, true), sign)
        }
    };
    Some((value, overflowed))
}

/// The upper half of a product, from products of halves. DXC never writes DXIL's own ops for this, so
/// drivers cannot be relied on to know them.
fn high_product<'c>(
    editor: &Editor<'_, 'c>,
    a: Value<'c>,
    b: Value<'c>,
    signed: bool,
) -> Value<'c> {
    let half = u64::from(a.ty().bits() / 2);
    let low = |value| editor.with(Opcode::And, value, (1 << half) - 1);
    let high = |value| editor.with(Opcode::LShr, value, half);
    let (a_low, a_high, b_low, b_high) = (low(a), high(a), low(b), high(b));
    let first = editor.add(editor.mul(a_high, b_low), high(editor.mul(a_low, b_low)));
    let second = editor.add(editor.mul(a_low, b_high), low(first));
    let unsigned = editor.add(editor.add(editor.mul(a_high, b_high), high(first)), high(second));
    if !signed {
        return unsigned;
    }
    // A negative factor was read as too large by 2 to the width.
    let excess =
        |negative, other| editor.and(editor.with(Opcode::AShr, negative, 2 * half - 1), other);
    editor.sub(editor.sub(unsigned, excess(a, b)), excess(b, a))
}

fn funnel_shift<'c>(
    editor: &Editor<'_, 'c>,
    [high, low, count]: [Value<'c>; 3],
    leftward: bool,
) -> Value<'c> {
    let (ty, bits) = (high.ty(), u64::from(high.ty().bits()));
    let count = match bits.is_power_of_two() {
        true => editor.with(Opcode::And, count, bits - 1),
        false => editor.with(Opcode::URem, count, bits),
    };
    // The other shift goes in two steps, so that neither is by the whole width.
    let rest = editor.sub(ty.int(bits - 1), count);
    let other = |opcode, value| match count.as_int() {
        Some(count @ 1..) => editor.with(opcode, value, bits - count),
        _ => editor.binary(opcode, editor.with(opcode, value, 1), rest),
    };
    if leftward {
        editor.or(editor.shl(high, count), other(Opcode::LShr, low))
    } else {
        editor.or(other(Opcode::Shl, high), editor.lshr(low, count))
    }
}
