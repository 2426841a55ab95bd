//! Sampling and gathering.

use super::{Image, Operands, padded};
use crate::read::Instruction;
use crate::state::{Lanes, Lowerer, Result, Stop, wrong_types};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::{ImageShape, Intrinsic};
use rspirv::spirv::Op;
use smallvec::SmallVec;

type Arguments<'c> = SmallVec<[Value<'c>; 24]>;

/// How the level of detail is chosen.
enum Level<'c> {
    Implicit,
    Bias(Value<'c>),
    Explicit(Value<'c>),
    Gradients([Value<'c>; 3], [Value<'c>; 3]),
}

impl<'c> Lowerer<'_, 'c> {
    fn floats(&mut self, inst: Instruction<'_>, index: usize) -> Result<Lanes<'c>> {
        Ok(self.numbers(inst, index)?.into_iter().map(|lane| self.code.to_f32(lane)).collect())
    }

    fn float(&mut self, inst: Instruction<'_>, index: usize) -> Result<Value<'c>> {
        self.scalar(inst, index).map(|value| self.code.to_f32(value))
    }

    /// The image, and the arguments that all sampling starts with: two handles and four coordinates.
    /// With `projective`, also what they were divided by.
    pub(super) fn sampling_arguments(
        &mut self,
        inst: Instruction<'_>,
        compare: bool,
        projective: bool,
    ) -> Result<(Image<'c>, Arguments<'c>, Option<Value<'c>>)> {
        let (code, image) = (self.code, self.image_operand(inst, 3)?);
        if image.ty.multisampled
            || image.ty.storage
            || image.shape == ImageShape::Buffer
            || image.texel.bits() == 64
        {
            return Err(Stop::invalid("an image of this kind cannot be sampled"));
        }
        let mut coordinates = self.floats(inst, 4)?;
        let used =
            image.dimensions() + usize::from(image.has_layers() && inst.op != Op::ImageQueryLod);
        if coordinates.len() < used + usize::from(projective) {
            return Err(wrong_types());
        }
        let divisor = projective.then(|| coordinates[used]);
        coordinates.truncate(used);
        coordinates.iter_mut().for_each(|coordinate| {
            *coordinate = divisor.map_or(*coordinate, |divisor| code.fdiv(*coordinate, divisor))
        });
        let mut arguments = Arguments::from_slice(&image.handle);
        arguments.extend(self.sampler_operand(inst, compare)?);
        arguments.extend(padded::<4>(&coordinates, code.raw.f32));
        Ok((image, arguments, divisor))
    }

    /// One offset for each dimension, zero where the instruction has none. A cube takes none.
    fn offsets(
        &mut self,
        inst: Instruction<'_>,
        image: &Image<'c>,
        at: Option<usize>,
    ) -> Result<Lanes<'c>> {
        let count = if image.is_cube() { 0 } else { image.dimensions() };
        let Some(at) = at else { return Ok(smallvec::smallvec![self.code.word(0); count]) };
        let offsets = self.integers(inst, at)?;
        if offsets.len() == count { Ok(offsets) } else { Err(wrong_types()) }
    }

    fn level(
        &mut self,
        inst: Instruction<'_>,
        image: &Image<'c>,
        operands: &Operands,
        compare: bool,
    ) -> Result<Level<'c>> {
        let (code, zero) = (self.code, self.code.raw.f32.zero());
        Ok(match (operands.lod, operands.gradients, operands.bias) {
            (Some(at), ..) => Level::Explicit(self.float(inst, at)?),
            (_, Some(at), _) => {
                let (along_x, along_y) = (self.floats(inst, at)?, self.floats(inst, at + 1)?);
                code.require(
                    along_x.len() == image.dimensions() && along_y.len() == image.dimensions(),
                );
                // This is how GLSL asks for the top level where it has no textureLod, and it needs no newer model.
                match compare
                    && along_x.iter().chain(&along_y).all(|change| change.as_float() == Some(0.0))
                {
                    true => Level::Explicit(zero),
                    false => Level::Gradients(
                        padded(&along_x, code.raw.f32),
                        padded(&along_y, code.raw.f32),
                    ),
                }
            }
            (_, _, bias) if !self.io.has_derivatives => {
                Level::Explicit(bias.map_or(Ok(zero), |at| self.float(inst, at))?)
            }
            (_, _, Some(at)) => {
                match self.float(inst, at)? {
                    bias if bias.as_float() == Some(0.0) => Level::Implicit,
                    // Hardware clamps a bias to this range, and the validator refuses a constant outside it.
                    bias => {
                        Level::Bias(bias.as_float().map_or(bias, |constant| {
                            code.raw.f32.float(constant.clamp(-16.0, 15.99))
                        }))
                    }
                }
            }
            _ => Level::Implicit,
        })
    }

    pub(super) fn sample(&mut self, inst: Instruction<'_>) -> Result<()> {
        // Both families list their instructions in one order: bit 1 is Dref, bit 2 is Proj.
        let family = if inst.op >= Op::ImageSparseSampleImplicitLod {
            Op::ImageSparseSampleImplicitLod
        } else {
            Op::ImageSampleImplicitLod
        };
        let (code, variant) = (self.code, inst.op as u32 - family as u32);
        let (compare, projective) = (variant & 2 != 0, variant & 4 != 0);
        let (image, mut arguments, divisor) = self.sampling_arguments(inst, compare, projective)?;
        let operands = Operands::read(inst, if compare { 6 } else { 5 });
        arguments.extend(padded::<3>(&self.offsets(inst, &image, operands.offset)?, code.raw.i32));
        if compare {
            let reference = self.float(inst, 5)?;
            code.require(image.texel.is_float());
            arguments.push(divisor.map_or(reference, |divisor| code.fdiv(reference, divisor)));
        }
        let min_lod = operands.min_lod.map(|at| self.float(inst, at)).transpose()?;
        let clamp = min_lod.unwrap_or_else(|| code.raw.f32.undef());
        let (plain, comparing) = match self.level(inst, &image, &operands, compare)? {
            Level::Implicit => {
                arguments.push(clamp);
                (Intrinsic::Sample, Intrinsic::Compare)
            }
            Level::Bias(bias) => {
                arguments.extend([bias, clamp]);
                (Intrinsic::SampleBias, Intrinsic::CompareBias)
            }
            Level::Gradients(along_x, along_y) => {
                arguments.extend(along_x.into_iter().chain(along_y).chain([clamp]));
                (Intrinsic::SampleGrad, Intrinsic::CompareGrad)
            }
            Level::Explicit(lod) if compare && min_lod.is_none() && lod.as_float() == Some(0.0) => {
                (Intrinsic::SampleLevel, Intrinsic::CompareLevelZero)
            }
            Level::Explicit(lod) => {
                arguments.push(
                    min_lod.map_or(lod, |least| code.float_call(Intrinsic::FMax, &[lod, least])),
                );
                (Intrinsic::SampleLevel, Intrinsic::CompareLevel)
            }
        };
        let texel = code.call_as(if compare { comparing } else { plain }, image.texel, &arguments);
        self.define_texel(inst, &image, &[texel], |channel| {
            code.extract(texel, if compare { 0 } else { channel })
        })
    }

    pub(super) fn gather_texels(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, compare) =
            (self.code, matches!(inst.op, Op::ImageDrefGather | Op::ImageSparseDrefGather));
        let (image, first_arguments, _) = self.sampling_arguments(inst, compare, false)?;
        let operands = Operands::read(inst, 6);
        if operands.bias.or(operands.lod).is_some() {
            return Err(Stop::unsupported("DXIL gathers from the top level only"));
        }
        if image.dimensions() != 2 && !image.is_cube() || compare && !image.texel.is_float() {
            return Err(wrong_types());
        }
        let last_arguments: Lanes<'c> = match compare {
            true => smallvec::smallvec![code.word(0), self.float(inst, 5)?],
            false => smallvec::smallvec![code.word(self.constant_word(inst.word(5)?)? % 4)],
        };
        let gather = |offsets: &[Value<'c>]| {
            let arguments =
                [&first_arguments[..], &padded::<2>(offsets, code.raw.i32), &last_arguments]
                    .concat();
            code.call_as(
                if compare { Intrinsic::GatherCompare } else { Intrinsic::Gather },
                image.texel,
                &arguments,
            )
        };
        let Some(at) = operands.four_offsets else {
            let texel = gather(&self.offsets(inst, &image, operands.offset)?);
            return self
                .define_texel(inst, &image, &[texel], |channel| code.extract(texel, channel));
        };
        let offsets: Lanes<'c> = self
            .lanes(inst.word(at)?)?
            .into_iter()
            .map(|offset| code.to_word(offset, true))
            .collect();
        if offsets.len() != 8 || image.is_cube() {
            return Err(wrong_types());
        }
        // Each offset names one texel: the one at the corner of its footprint, which comes last.
        let texels: Lanes<'c> = offsets.chunks(2).map(gather).collect();
        self.define_texel(inst, &image, &texels, |channel| {
            code.extract(texels[channel as usize], 3)
        })
    }
}
