//! GLSL.std.450: what works lane by lane, and the way to the rest.

use super::{FIRST, transcendental};
use crate::read::Instruction;
use crate::state::{Code, Lanes, Lowerer, Result, highest_bit, lowest_bit, wrong_types};
use dxilc_llvm_glue::{FloatPredicate, Value};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::GlslStd450Op as Glsl;
use std::f64::consts::{LN_2, LOG2_E, PI};

impl<'c> Lowerer<'_, 'c> {
    pub(super) fn glsl(&mut self, inst: Instruction<'_>) -> Result<()> {
        use Glsl::*;
        let code = self.code;
        let op = Glsl::from_u32(inst.word(4)?).ok_or_else(|| self.unknown_extended(inst))?;
        if let Some(intrinsic) = direct_intrinsic(op) {
            return self.map(inst, FIRST, |[a]| code.unary(intrinsic, a));
        }
        let float_call = |intrinsic| move |both: [_; 2]| code.float_call(intrinsic, &both);
        let int_call = |intrinsic| move |both: [_; 2]| code.int_call(intrinsic, &both);
        let int_clamp = |max, min, [a, low, high]: [Value<'c>; 3]| {
            code.int_call(min, &[code.int_call(max, &[a, low]), high])
        };
        match op {
            FMin | NMin => self.map(inst, FIRST, float_call(Intrinsic::FMin)),
            FMax | NMax => self.map(inst, FIRST, float_call(Intrinsic::FMax)),
            UMin => self.map(inst, FIRST, int_call(Intrinsic::UMin)),
            UMax => self.map(inst, FIRST, int_call(Intrinsic::UMax)),
            SMin => self.map(inst, FIRST, int_call(Intrinsic::SMin)),
            SMax => self.map(inst, FIRST, int_call(Intrinsic::SMax)),
            FClamp | NClamp => self.map(inst, FIRST, |[a, low, high]| code.clamp(a, low, high)),
            UClamp => self.map(inst, FIRST, |all| int_clamp(Intrinsic::UMax, Intrinsic::UMin, all)),
            SClamp => self.map(inst, FIRST, |all| int_clamp(Intrinsic::SMax, Intrinsic::SMin, all)),
            SAbs => {
                self.map(inst, FIRST, |[a]| code.int_call(Intrinsic::SMax, &[a, code.negate(a)]))
            }
            SSign => self.map(inst, FIRST, |[a]| {
                int_clamp(
                    Intrinsic::SMax,
                    Intrinsic::SMin,
                    [a, code.int_like(a, u64::MAX), code.int_like(a, 1)],
                )
            }),
            FSign => self.map(inst, FIRST, |[a]| sign(code, a)),
            Radians => self.map(inst, FIRST, |[a]| code.scale(a, PI / 180.0)),
            Degrees => self.map(inst, FIRST, |[a]| code.scale(a, 180.0 / PI)),
            Exp => self.map(inst, FIRST, |[a]| code.unary(Intrinsic::Exp2, code.scale(a, LOG2_E))),
            Log => self.map(inst, FIRST, |[a]| code.scale(code.unary(Intrinsic::Log2, a), LN_2)),
            Pow => {
                let is_glsl = self.binary.is_from_glslang() && !self.options.hlsl;
                self.map(inst, FIRST, |[x, y]| transcendental::power(code, x, y, is_glsl))
            }
            Atan2 => self.map(inst, FIRST, |[y, x]| transcendental::atan2(code, y, x)),
            Asinh | Acosh | Atanh => {
                self.map(inst, FIRST, |[a]| transcendental::inverse_hyperbolic(code, op, a))
            }
            Ldexp => self.map(inst, FIRST, |[a, exponent]| {
                transcendental::scale_by_power_of_two(code, a, exponent)
            }),
            FMix => self.map(inst, FIRST, |[x, y, a]| mix(code, x, y, a)),
            Step => self.map(inst, FIRST, |[edge, x]| {
                code.select(
                    code.fcompare(FloatPredicate::OLT, x, edge),
                    code.float_like(x, 0.0),
                    code.float_like(x, 1.0),
                )
            }),
            SmoothStep => self.map(inst, FIRST, |[low, high, x]| {
                let t = code
                    .unary(Intrinsic::Saturate, code.fdiv(code.fsub(x, low), code.fsub(high, low)));
                code.fmul(
                    code.fmul(t, t),
                    code.mad(t, code.float_like(t, -2.0), code.float_like(t, 3.0)),
                )
            }),
            Fma => self.map(inst, FIRST, |all: [_; 3]| {
                code.float_call(
                    if all[0].ty().bits() == 64 { Intrinsic::Fma } else { Intrinsic::FMad },
                    &all,
                )
            }),
            FindILsb | FindSMsb | FindUMsb => {
                let to = self.result_leaf(inst)?;
                let find = |a| {
                    if op == FindILsb {
                        lowest_bit(code, a)
                    } else {
                        highest_bit(code, a, op == FindSMsb)
                    }
                };
                self.map(inst, FIRST, |[a]| code.resize(find(a), to, true))
            }
            Modf | ModfStruct | Frexp | FrexpStruct => self.two_results(inst, op),
            Determinant => self
                .square_matrix(inst, FIRST)
                .and_then(|matrix| self.define(inst, &[matrix.determinant(code)])),
            MatrixInverse => self
                .square_matrix(inst, FIRST)
                .and_then(|matrix| self.define(inst, &matrix.inverse(code))),
            Length | Distance | Cross | Normalize | FaceForward | Reflect | Refract => {
                self.geometric(inst, op)
            }
            InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
                self.interpolate(inst, op)
            }
            _ => self.packing(inst, op),
        }
    }

    /// The second result goes through a pointer, or into the second member of a struct.
    fn two_results(&mut self, inst: Instruction<'_>, op: Glsl) -> Result<()> {
        let code = self.code;
        let pointer = matches!(op, Glsl::Modf | Glsl::Frexp)
            .then(|| self.pointer(inst.word(FIRST + 1)?))
            .transpose()?;
        let second_type = pointer
            .as_ref()
            .map(|pointer| pointer.ty)
            .or(self.types.part(self.result_type(inst)?, 1).map(|part| part.0));
        let second_leaf = second_type.and_then(|ty| self.types[ty].leaf).ok_or_else(wrong_types)?;
        let both = |a| match op {
            Glsl::Modf | Glsl::ModfStruct => {
                (code.fsub(a, code.unary(Intrinsic::Trunc, a)), code.unary(Intrinsic::Trunc, a))
            }
            _ => {
                let (significand, exponent) = transcendental::split_exponent(code, a);
                (significand, code.resize(exponent, second_leaf, true))
            }
        };
        let (mut firsts, seconds): (Lanes<'c>, Lanes<'c>) =
            self.numbers(inst, FIRST)?.into_iter().map(both).unzip();
        match pointer {
            Some(pointer) => self.store(&pointer, &seconds)?,
            None => firsts.extend(seconds),
        }
        self.define(inst, &firsts)
    }
}

fn direct_intrinsic(op: Glsl) -> Option<Intrinsic> {
    Some(match op {
        Glsl::Round | Glsl::RoundEven => Intrinsic::RoundEven,
        Glsl::Trunc => Intrinsic::Trunc,
        Glsl::FAbs => Intrinsic::FAbs,
        Glsl::Floor => Intrinsic::Floor,
        Glsl::Ceil => Intrinsic::Ceil,
        Glsl::Fract => Intrinsic::Fract,
        Glsl::Sin => Intrinsic::Sin,
        Glsl::Cos => Intrinsic::Cos,
        Glsl::Tan => Intrinsic::Tan,
        Glsl::Asin => Intrinsic::Asin,
        Glsl::Acos => Intrinsic::Acos,
        Glsl::Atan => Intrinsic::Atan,
        Glsl::Sinh => Intrinsic::Sinh,
        Glsl::Cosh => Intrinsic::Cosh,
        Glsl::Tanh => Intrinsic::Tanh,
        Glsl::Exp2 => Intrinsic::Exp2,
        Glsl::Log2 => Intrinsic::Log2,
        Glsl::Sqrt => Intrinsic::Sqrt,
        Glsl::InverseSqrt => Intrinsic::Rsqrt,
        _ => return None,
    })
}

fn sign<'c>(code: &Code<'_, 'c>, a: Value<'c>) -> Value<'c> {
    let is_positive = code.fcompare(FloatPredicate::OGT, a, code.float_like(a, 0.0));
    let otherwise =
        code.select(code.is_below(a, 0.0), code.float_like(a, -1.0), code.float_like(a, 0.0));
    code.select(is_positive, code.float_like(a, 1.0), otherwise)
}

fn mix<'c>(code: &Code<'_, 'c>, x: Value<'c>, y: Value<'c>, a: Value<'c>) -> Value<'c> {
    // Shaders pick with a weight of exactly 0 or 1, and then the shorter formula's rounding would show.
    let picks = a.is_constant()
        || a.opcode() == Some(dxilc_llvm_glue::Opcode::Select)
            && a.operands().skip(1).all(|arm| arm.is_constant())
        || a.opcode() == Some(dxilc_llvm_glue::Opcode::UIToFP);
    if code.relaxed.get() && !picks {
        code.mad(code.fsub(y, x), a, x)
    } else {
        code.mad(y, a, code.fmul(x, code.one_minus(a)))
    }
}
