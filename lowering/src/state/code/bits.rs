//! The bits of one scalar.

use super::Code;
use dxilc_llvm_glue::{Type, Value};
use dxilc_shader_ir::Intrinsic;

/// The low bits of an integer, as a scalar of the type `to`.
pub fn narrow_bits<'c>(code: &Code<'_, 'c>, bits: Value<'c>, to: Type<'c>) -> Value<'c> {
    code.bitcast(code.resize(bits, code.int_type(to.bits()), false), to)
}

/// The position of the lowest set bit as an `i32`, or -1.
pub fn lowest_bit<'c>(code: &Code<'_, 'c>, a: Value<'c>) -> Value<'c> {
    let a = if a.ty().bits() < 32 { code.to_word(a, false) } else { a };
    match a.as_int() {
        Some(0) => code.word(u32::MAX),
        Some(bits) => code.word(bits.trailing_zeros()),
        None => code.int_call(Intrinsic::FirstBitLow, &[a]),
    }
}

/// The position of the highest bit that is set, or with `signed` that differs from the sign; or -1.
pub fn highest_bit<'c>(code: &Code<'_, 'c>, a: Value<'c>, signed: bool) -> Value<'c> {
    let a = if a.ty().bits() < 32 { code.to_word(a, signed) } else { a };
    if let Some((bits, number)) = a.as_int().zip(a.as_signed()) {
        return code.word(
            if signed && number < 0 { !number as u64 } else { bits }
                .checked_ilog2()
                .unwrap_or(u32::MAX),
        );
    }
    let from_top = code.int_call(
        if signed { Intrinsic::FirstBitSignedHigh } else { Intrinsic::FirstBitHigh },
        &[a],
    );
    code.select(
        code.equals(from_top, u64::MAX),
        from_top,
        code.sub(code.word(a.ty().bits().max(1) - 1), from_top),
    )
}
