//! Questions about an image.

use crate::read::Instruction;
use crate::state::{Lanes, Lowerer, Result};
use dxilc_llvm_glue::Opcode;
use dxilc_shader_ir::{ImageShape, Intrinsic};
use rspirv::spirv::{Dim, Op};

impl<'c> Lowerer<'_, 'c> {
    pub(super) fn query_size(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, image, leaf) =
            (self.code, self.image_operand(inst, 3)?, self.result_leaf(inst)?);
        let level = match inst.op {
            _ if image.ty.multisampled || image.shape == ImageShape::Buffer => code.raw.i32.undef(),
            Op::ImageQuerySizeLod if !image.ty.storage => self.index(inst.word(4)?)?,
            _ => code.word(0),
        };
        let [resource, index, non_uniform] = image.handle;
        let size = code.call(Intrinsic::Dimensions, &[resource, index, non_uniform, level]);
        let is_cube = image.ty.dim == Dim::DimCube;
        let answers: Lanes<'c> = match inst.op {
            Op::ImageQueryLevels if image.ty.storage => smallvec::smallvec![code.word(1)],
            Op::ImageQueryLevels | Op::ImageQuerySamples => {
                smallvec::smallvec![code.extract(size, 3)]
            }
            _ => {
                let count = if is_cube { 2 } else { image.dimensions() as u32 }
                    + u32::from(image.ty.arrayed);
                let layers_per_cube =
                    |field| if field == 2 && is_cube && image.ty.storage { 6 } else { 1 };
                (0..count)
                    .map(|field| {
                        code.divide(
                            Opcode::UDiv,
                            code.extract(size, field),
                            code.word(layers_per_cube(field)),
                        )
                    })
                    .collect()
            }
        };
        self.define(
            inst,
            &answers
                .into_iter()
                .map(|answer| code.resize(answer, leaf, false))
                .collect::<Lanes<'c>>(),
        )
    }

    pub(super) fn query_lod(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, leaf) = (self.code, self.result_leaf(inst)?);
        let (_, mut arguments, _) = self.sampling_arguments(inst, false, false)?;
        // The fourth coordinate's place is that of `clamped`.
        let answers = [true, false].map(|clamped| {
            arguments[9] = code.raw.boolean(clamped);
            code.resize_float(code.call(Intrinsic::CalculateLod, &arguments), leaf)
        });
        self.define(inst, &answers)
    }
}
