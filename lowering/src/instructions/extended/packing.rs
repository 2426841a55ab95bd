//! GLSL.std.450's packing of vectors into words, and back.

use super::FIRST;
use crate::instructions::bits::field;
use crate::instructions::convert::regroup;
use crate::read::Instruction;
use crate::state::{Lanes, Lowerer, Result, wrong_types};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::GlslStd450Op as Glsl;

impl<'c> Lowerer<'_, 'c> {
    pub(super) fn packing(&mut self, inst: Instruction<'_>, op: Glsl) -> Result<()> {
        use Glsl::*;
        let code = self.code;
        match op {
            PackUnorm4x8 => self.pack_normalized(inst, 8, false),
            PackSnorm4x8 => self.pack_normalized(inst, 8, true),
            PackUnorm2x16 => self.pack_normalized(inst, 16, false),
            PackSnorm2x16 => self.pack_normalized(inst, 16, true),
            UnpackUnorm4x8 => self.unpack_normalized(inst, 8, false),
            UnpackSnorm4x8 => self.unpack_normalized(inst, 8, true),
            UnpackUnorm2x16 => self.unpack_normalized(inst, 16, false),
            UnpackSnorm2x16 => self.unpack_normalized(inst, 16, true),
            PackHalf2x16 => {
                let pack = |a: Value<'c>| {
                    if a.as_float_bits() == Some(0) {
                        code.word(0)
                    } else {
                        code.call(Intrinsic::PackHalf, &[a])
                    }
                };
                let [low, high] = self.vector(inst, FIRST)?.map(pack);
                self.define(inst, &[code.or(low, code.shl_by(high, 16))])
            }
            UnpackHalf2x16 => {
                let word = self.scalar(inst, FIRST)?;
                self.define(
                    inst,
                    &[word, code.shr_by(word, 16)]
                        .map(|bits| code.call(Intrinsic::UnpackHalf, &[bits])),
                )
            }
            PackDouble2x32 | UnpackDouble2x32 => {
                let lanes = regroup(code, &self.numbers(inst, FIRST)?, self.result_leaf(inst)?);
                self.define(inst, &lanes.ok_or_else(wrong_types)?)
            }
            _ => Err(self.unknown_extended(inst)),
        }
    }

    fn pack_normalized(&mut self, inst: Instruction<'_>, bits: u32, signed: bool) -> Result<()> {
        let (code, lanes) = (self.code, self.numbers(inst, FIRST)?);
        code.require(lanes.len() as u32 * bits == 32);
        let place = |(a, index): (Value<'c>, u32)| {
            let clamped = code.clamp(
                a,
                code.float_like(a, if signed { -1.0 } else { 0.0 }),
                code.float_like(a, 1.0),
            );
            let steps =
                code.unary(Intrinsic::RoundEven, code.scale(clamped, full_scale(bits, signed)));
            let whole = code.float_to_int(steps, code.raw.i32, signed);
            code.shl_by(
                if signed { code.mask(whole, (1 << bits) - 1) } else { whole },
                index * bits,
            )
        };
        let word = lanes
            .into_iter()
            .zip(0..)
            .map(place)
            .fold(code.word(0), |word, part| code.or(word, part));
        self.define(inst, &[word])
    }

    fn unpack_normalized(&mut self, inst: Instruction<'_>, bits: u32, signed: bool) -> Result<()> {
        let (code, word) = (self.code, self.scalar(inst, FIRST)?);
        let part = |index| {
            let steps = code.int_to_float(
                field(code, word, index * bits, bits, signed),
                code.raw.f32,
                signed,
            );
            let value = code.fdiv(steps, code.float_like(steps, full_scale(bits, signed)));
            if signed {
                code.float_call(Intrinsic::FMax, &[value, code.float_like(value, -1.0)])
            } else {
                value
            }
        };
        let lanes: Lanes<'c> = (0..32 / bits).map(part).collect();
        self.define(inst, &lanes)
    }
}

/// The integer that stands for 1.0.
fn full_scale(bits: u32, signed: bool) -> f64 {
    f64::from((1u32 << (bits - u32::from(signed))) - 1)
}
