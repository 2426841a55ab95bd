//! Derivatives, discarding, and interpolation at chosen places.

use crate::read::Instruction;
use crate::state::{Home, Lowerer, Result, Stop, wrong_types};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::{Intrinsic, Stage};
use rspirv::spirv::{GlslStd450Op as Glsl, Op};

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn derivative(&mut self, inst: Instruction<'_>) -> Result<()> {
        let code = self.code;
        let is_fine = matches!(inst.op, Op::DPdxFine | Op::DPdyFine | Op::FwidthFine);
        let (along_x, along_y) = if is_fine {
            (Intrinsic::DdxFine, Intrinsic::DdyFine)
        } else {
            (Intrinsic::DdxCoarse, Intrinsic::DdyCoarse)
        };
        let change = |intrinsic, a: Value<'c>| {
            if a.is_constant() { code.float_like(a, 0.0) } else { code.float_call(intrinsic, &[a]) }
        };
        self.map(inst, 3, |[a]| match inst.op {
            Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => change(along_x, a),
            Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => change(along_y, a),
            _ => code.fadd(
                code.unary(Intrinsic::FAbs, change(along_x, a)),
                code.unary(Intrinsic::FAbs, change(along_y, a)),
            ),
        })
    }

    pub(crate) fn discard(&mut self) -> Result<()> {
        if self.stage() != Stage::Fragment {
            return Err(Stop::invalid(format!("{} cannot discard", self.stage().a_shader())));
        }
        self.code.call(Intrinsic::Discard, &[self.code.raw.boolean(true)]);
        Ok(())
    }

    pub(crate) fn interpolate(&mut self, inst: Instruction<'_>, op: Glsl) -> Result<()> {
        let code = self.code;
        match op {
            Glsl::InterpolateAtCentroid => self.evaluate(inst, Intrinsic::InputAtCentroid, &[]),
            Glsl::InterpolateAtSample => {
                self.evaluate(inst, Intrinsic::InputAtSample, &[self.index(inst.word(6)?)?])
            }
            _ => {
                let snap = |offset| {
                    let sixteenths =
                        code.unary(Intrinsic::Floor, code.scale(code.to_f32(offset), 16.0));
                    code.float_to_int(
                        code.clamp(sixteenths, code.raw.f32.float(-8.0), code.raw.f32.float(7.0)),
                        code.raw.i32,
                        true,
                    )
                };
                let offsets = self.vector::<2>(inst, 6)?.map(snap);
                self.evaluate(inst, Intrinsic::InputAtOffset, &offsets)
            }
        }
    }

    /// AMD's `InterpolateAtVertexAMD`.
    pub(crate) fn input_at_vertex(&mut self, inst: Instruction<'_>) -> Result<()> {
        let vertex = self.constant_word(inst.word(6)?)?;
        self.code.require(vertex < 3);
        self.evaluate(inst, Intrinsic::InputAtVertex, &[self.code.raw.i8.int(vertex.into())])
    }

    fn evaluate(
        &mut self,
        inst: Instruction<'_>,
        intrinsic: Intrinsic,
        place: &[Value<'c>],
    ) -> Result<()> {
        let pointer = self.pointer(inst.word(5)?)?;
        let variable = self.target_of(&pointer)?;
        let (Home::Input(input), Stage::Fragment) = (variable.home, self.stage()) else {
            return Err(wrong_types());
        };
        let lanes = self.gather(&pointer, &variable, |this, scalar, leaf| {
            this.evaluate_input(input, scalar, leaf, intrinsic, place)
        })?;
        self.define(inst, &lanes)
    }
}
