//! Conversions of values, and casts of bits.

use crate::read::{Instruction, Kind, TypeId};
use crate::state::{Code, Lanes, Lowerer, Result, Stop, Val, narrow_bits, wrong_types};
use dxilc_llvm_glue::{FloatPredicate, IntPredicate, Type, Value};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::{Decoration, FPRoundingMode, Op, StorageClass};

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn convert(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, to) = (self.code, self.result_leaf(inst)?);
        let rounding = self
            .binary
            .decorations
            .value(inst.word(2)?, Decoration::FPRoundingMode)
            .and_then(FPRoundingMode::from_u32)
            .or(self.half_rounding);
        self.map(inst, 3, |[a]| match inst.op {
            Op::ConvertFToU | Op::ConvertFToS => {
                code.float_to_int(a, to, inst.op == Op::ConvertFToS)
            }
            Op::ConvertUToF | Op::ConvertSToF => {
                code.int_to_float(a, to, inst.op == Op::ConvertSToF)
            }
            Op::UConvert | Op::SConvert => code.resize(a, to, inst.op == Op::SConvert),
            Op::QuantizeToF16 => quantize_to_half(code, a),
            _ => match rounding {
                Some(mode) if to.bits() == 16 => narrow_to_half(code, a, to, mode),
                _ => code.resize_float(a, to),
            },
        })
    }

    pub(crate) fn bitcast(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, result, source) =
            (self.code, self.result_type(inst)?, self.operand(inst.word(3)?)?);
        let is_pointer = |ty: TypeId| matches!(self.types[ty].kind, Kind::Pointer { .. });
        if is_pointer(result) && is_pointer(source.ty) && !matches!(source.val, Val::Data(_)) {
            let mut pointer = self.pointer(inst.word(3)?)?;
            pointer.ty = self.types.pointee(result).unwrap_or(pointer.ty);
            return self.define_pointer(inst.word(2)?, result, pointer);
        }
        let is_bits = |ty: TypeId| match self.types.scalar_kind(ty) {
            Kind::Pointer { class, .. } => class == StorageClass::PhysicalStorageBuffer,
            kind => matches!(kind, Kind::Int { .. } | Kind::Float { .. }),
        };
        if !(is_bits(result) && is_bits(source.ty) || is_pointer(result) && is_pointer(source.ty)) {
            return Err(Stop::invalid(
                "only numbers and buffer device addresses have bits to cast",
            ));
        }
        let (mut lanes, to) = (self.lanes(inst.word(3)?)?, self.result_leaf(inst)?);
        // Unlike a bitcast, these two may change the width.
        match (inst.op, &lanes[..]) {
            (Op::ConvertPtrToU, &[low, _]) if to.bits() < 64 => {
                return self.define(inst, &[code.resize(low, to, false)]);
            }
            (Op::ConvertUToPtr, &[low]) if low.ty().bits() < 64 => {
                lanes = smallvec::smallvec![code.to_word(low, false), code.word(0)]
            }
            _ => {}
        }
        let lanes = regroup(code, &lanes, to).ok_or_else(wrong_types)?;
        self.define(inst, &lanes)
    }
}

/// The same bits as scalars of the type `to`, the lowest first. `None` if they do not come out even.
pub fn regroup<'c>(code: &Code<'_, 'c>, lanes: &[Value<'c>], to: Type<'c>) -> Option<Lanes<'c>> {
    let (from_bits, to_bits) = (lanes.first()?.ty().bits(), to.bits());
    if from_bits == to_bits {
        Some(lanes.iter().map(|&lane| code.bitcast(lane, to)).collect())
    } else if from_bits < 8
        || to_bits < 8
        || !(lanes.len() as u32 * from_bits).is_multiple_of(to_bits)
    {
        None
    } else if from_bits == 64 {
        regroup(code, &lanes.iter().flat_map(|&lane| code.split(lane)).collect::<Lanes<'c>>(), to)
    } else if to_bits == 64 {
        Some(
            regroup(code, lanes, code.raw.i32)?
                .chunks(2)
                .map(|pair| code.join([pair[0], pair[1]], to))
                .collect(),
        )
    } else if from_bits > to_bits {
        let part =
            |lane, index| narrow_bits(code, code.shr_by(code.bits_of(lane), index * to_bits), to);
        Some(
            lanes
                .iter()
                .flat_map(|&lane| (0..from_bits / to_bits).map(move |index| part(lane, index)))
                .collect(),
        )
    } else {
        let wide = code.int_type(to_bits);
        let place = |(index, &lane): (usize, &Value<'c>)| {
            code.shl_by(code.resize(code.bits_of(lane), wide, false), index as u32 * from_bits)
        };
        let combine = |parts: &[Value<'c>]| {
            parts.iter().enumerate().map(place).fold(wide.zero(), |all, part| code.or(all, part))
        };
        Some(
            lanes
                .chunks((to_bits / from_bits) as usize)
                .map(|parts| code.bitcast(combine(parts), to))
                .collect(),
        )
    }
}

const SIGN: u64 = 0x8000_0000;

/// Rounds to a half's precision by the bits, which needs no 16-bit types and folds.
fn quantize_to_half<'c>(code: &Code<'_, 'c>, a: Value<'c>) -> Value<'c> {
    const INFINITY: u32 = 0x7f80_0000;
    const LEAST_NORMAL_HALF: u32 = 0x3880_0000;
    const GREATEST_HALF: u32 = 0x477f_e000;
    let bits = code.bitcast(a, code.raw.i32);
    let magnitude = code.mask(bits, !SIGN);
    let rounded = code.mask(
        code.add(code.plus(magnitude, 0xfff), code.mask(code.shr_by(magnitude, 13), 1)),
        !0x1fff,
    );
    let is_above = |value, limit| code.compare(IntPredicate::UGT, value, code.word(limit));
    let finite = code.select(is_above(rounded, LEAST_NORMAL_HALF - 1), rounded, code.word(0));
    let number = code.select(is_above(rounded, GREATEST_HALF), code.word(INFINITY), finite);
    let result = code.select(is_above(magnitude, INFINITY), code.word(INFINITY | 1 << 22), number);
    code.bitcast(code.or(result, code.mask(bits, SIGN)), code.raw.f32)
}

/// Drivers differ in how they narrow, so the neighbour on the other side is compared with what they gave.
fn narrow_to_half<'c>(
    code: &Code<'_, 'c>,
    a: Value<'c>,
    half: Type<'c>,
    mode: FPRoundingMode,
) -> Value<'c> {
    code.precisely(|| {
        let widen = |bits| code.resize_float(code.to_f32(code.bitcast(bits, half)), a.ty());
        let size_of = |bits| code.unary(Intrinsic::FAbs, widen(bits));
        let is_less = |x, y| code.fcompare(FloatPredicate::OLT, x, y);
        let (size, first) =
            (code.unary(Intrinsic::FAbs, a), code.bits_of(code.resize_float(code.to_f32(a), half)));
        let toward_zero =
            code.sub(first, code.resize(is_less(size, size_of(first)), first.ty(), false));
        let below = size_of(toward_zero);
        let rounds_away = match mode {
            FPRoundingMode::RTZ => code.raw.boolean(false),
            FPRoundingMode::RTP => code.and(is_less(below, size), code.not(code.is_below(a, 0.0))),
            FPRoundingMode::RTN => code.and(is_less(below, size), code.is_below(a, 0.0)),
            FPRoundingMode::RTE => {
                // Past the greatest half, the next step counts as 65536.
                let above = code.float_call(
                    Intrinsic::FMin,
                    &[size_of(code.plus(toward_zero, 1)), code.float_like(a, 65536.0)],
                );
                let middle = code.scale(code.fadd(below, above), 0.5);
                let is_odd_tie = code.and(
                    code.fcompare(FloatPredicate::OEQ, size, middle),
                    code.is_nonzero(code.mask(toward_zero, 1)),
                );
                code.or(is_less(middle, size), is_odd_tie)
            }
        };
        code.bitcast(code.add(toward_zero, code.resize(rounds_away, first.ty(), false)), half)
    })
}
