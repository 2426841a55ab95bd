//! The values of intrinsics whose operands are constants.
//!
//! LLVM folds its own intrinsics only where the target has a math library, and shader IR's has none.

use dxilc_llvm_glue::Value;
use dxilc_shader_ir::Intrinsic::{self, *};

pub(super) fn fold<'c>(call: Value<'c>, intrinsic: Intrinsic) -> Option<Value<'c>> {
    let ty = call.ty();
    if call.operand(0).ty().is_int() {
        return on_integers(call, intrinsic).map(|bits| ty.with_bits(bits));
    }
    let x = call.operand(0).as_float()?;
    let value = match intrinsic {
        IsNan => return Some(ty.int(x.is_nan().into())),
        IsInf => return Some(ty.int(x.is_infinite().into())),
        DdxCoarse | DdyCoarse | DdxFine | DdyFine if x.is_finite() => 0.0,
        Saturate if x > 0.0 => x.min(1.0),
        Saturate => 0.0,
        Sqrt => x.sqrt(),
        Rsqrt => 1.0 / x.sqrt(),
        // A tiny negative number would round to 1, which the op never gives.
        Fract => Some(x - x.floor()).filter(|&part| ty.float(part).as_float() != Some(1.0))?,
        // How a precise one rounds is the driver's business, and must be the same for every operand.
        _ if !call.is_relaxed() => return None,
        Sin => x.sin(),
        Cos => x.cos(),
        Tan => x.tan(),
        Asin => x.asin(),
        Acos => x.acos(),
        Atan => x.atan(),
        Sinh => x.sinh(),
        Cosh => x.cosh(),
        Tanh => x.tanh(),
        Exp2 => x.exp2(),
        Log2 => x.log2(),
        Dot2 | Dot3 | Dot4 => {
            let length = call.arguments().len() / 2;
            let product =
                |at| Some(call.operand(at).as_float()? * call.operand(length + at).as_float()?);
            (0..length).map(product).sum::<Option<f64>>()?
        }
        _ => return None,
    };
    // Whether a denormal is kept depends on the shader's mode.
    let is_denormal = |number: f64| ty.bits() == 32 && (number as f32).is_subnormal();
    (!is_denormal(x) && !is_denormal(value)).then(|| ty.float(value))
}

fn on_integers(call: Value<'_>, intrinsic: Intrinsic) -> Option<u64> {
    let first = call.operand(0);
    let (x, signed) = (first.as_int()?, first.as_signed()?);
    let above = |value: u64| match value {
        0 => u64::MAX,
        _ => (value.leading_zeros() - (64 - first.ty().bits().min(64))).into(),
    };
    Some(match intrinsic {
        FirstBitLow if x == 0 => u64::MAX,
        FirstBitLow => x.trailing_zeros().into(),
        FirstBitHigh => above(x),
        FirstBitSignedHigh => above((signed ^ (signed >> 63)) as u64),
        MakeDouble => x | call.operand(1).as_int()? << 32,
        UDiv => x.checked_div(call.operand(1).as_int()?)?,
        URem => x.checked_rem(call.operand(1).as_int()?)?,
        SDiv => signed.checked_div(call.operand(1).as_signed()?)? as u64,
        SRem => signed.checked_rem(call.operand(1).as_signed()?)? as u64,
        _ => return None,
    })
}

/// The results of an intrinsic that gives two words.
pub(super) fn words(call: Value<'_>, intrinsic: Intrinsic) -> Option<[u32; 2]> {
    let operand = |at| call.operand(at);
    let low_then_high = |bits: u64| [bits as u32, (bits >> 32) as u32];
    let [low, high] = low_then_high(match intrinsic {
        SplitDouble => return operand(0).as_float_bits().map(low_then_high),
        UMulWide => operand(0).as_int()? * operand(1).as_int()?,
        _ => (operand(0).as_signed()? * operand(1).as_signed()?) as u64,
    });
    Some([high, low])
}
