//! Images: what an image operand is bound to, and the optional operands that all image instructions share.

mod access;
mod query;
mod sample;

use super::dispatch::unknown;
use crate::read::{ImageType, Instruction, Kind};
use crate::state::{Code, Lanes, Lowerer, Result, Stop, wrong_types};
use dxilc_llvm_glue::{Type, Value};
use dxilc_shader_ir::{Access, Component, ImageShape, Intrinsic, ResourceKind, TexelRange};
use rspirv::spirv::{Capability, Dim, ImageFormat, ImageOperands as Mask, Op};

pub fn is_image(op: Op) -> bool {
    use Op::*;
    (ImageSampleImplicitLod..=ImageQuerySamples).contains(&op)
        || (ImageSparseSampleImplicitLod..=ImageSparseTexelsResident).contains(&op)
        || matches!(
            op,
            ImageSparseRead
                | FragmentMaskFetchAMD
                | FragmentFetchAMD
                | ImageTexelPointer
                | UntypedImageTexelPointerEXT
        )
}

/// An image operand, with the resource that it stands for.
#[derive(Clone, Copy)]
struct Image<'c> {
    ty: ImageType,
    resource: u32,
    handle: [Value<'c>; 3],
    shape: ImageShape,
    /// `float`, `i32`, or `i64` for images whose texels DXIL sees as pairs of words.
    texel: Type<'c>,
    channels: u8,
    access: Access,
    volatile: bool,
}

impl Image<'_> {
    /// How many coordinates lie within a layer.
    fn dimensions(&self) -> usize {
        match self.shape {
            ImageShape::Buffer | ImageShape::D1 | ImageShape::D1Array => 1,
            ImageShape::D3 | ImageShape::Cube | ImageShape::CubeArray => 3,
            _ => 2,
        }
    }

    fn has_layers(&self) -> bool {
        matches!(
            self.shape,
            ImageShape::D1Array
                | ImageShape::D2Array
                | ImageShape::D2MultisampledArray
                | ImageShape::CubeArray
        )
    }

    fn is_cube(&self) -> bool {
        matches!(self.shape, ImageShape::Cube | ImageShape::CubeArray)
    }
}

/// The word at which each optional operand stands.
#[derive(Clone, Copy, Default)]
struct Operands {
    bias: Option<usize>,
    lod: Option<usize>,
    gradients: Option<usize>,
    offset: Option<usize>,
    four_offsets: Option<usize>,
    sample: Option<usize>,
    min_lod: Option<usize>,
    volatile: bool,
}

impl Operands {
    fn read(inst: Instruction<'_>, mask_at: usize) -> Self {
        if inst.op == Op::FragmentFetchAMD {
            return Self { sample: Some(mask_at), ..Self::default() };
        }
        let mask = Mask::from_bits_retain(inst.optional(mask_at).unwrap_or(0));
        let mut next = mask_at + 1;
        let mut take = |bit: Mask, words: usize| {
            let at = mask.contains(bit).then_some(next)?;
            next += words;
            Some(at)
        };
        let (bias, lod, gradients) = (take(Mask::BIAS, 1), take(Mask::LOD, 1), take(Mask::GRAD, 2));
        let offset = take(Mask::CONST_OFFSET, 1).or(take(Mask::OFFSET, 1));
        let (constant_offsets, sample, min_lod) =
            (take(Mask::CONST_OFFSETS, 1), take(Mask::SAMPLE, 1), take(Mask::MIN_LOD, 1));
        let has_scope =
            take(Mask::MAKE_TEXEL_AVAILABLE, 1).or(take(Mask::MAKE_TEXEL_VISIBLE, 1)).is_some();
        let volatile = has_scope || mask.intersects(Mask::VOLATILE_TEXEL | Mask::NON_PRIVATE_TEXEL);
        Self {
            bias,
            lod,
            gradients,
            offset,
            four_offsets: constant_offsets.or(take(Mask::OFFSETS, 1)),
            sample,
            min_lod,
            volatile,
        }
    }
}

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn image_instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        use Op::*;
        match inst.op {
            Image => self
                .lanes(inst.word(3)?)
                .and_then(|both| self.define(inst, both.get(..2).ok_or_else(wrong_types)?)),
            ImageSparseTexelsResident => self
                .scalar(inst, 3)
                .and_then(|residency| self.define(inst, &[self.code.is_nonzero(residency)])),
            ImageFetch | ImageSparseFetch | ImageRead | ImageSparseRead | FragmentFetchAMD => {
                self.read_image_texel(inst)
            }
            // Direct3D hides how samples share colours, so each sample counts as a fragment of its own.
            FragmentMaskFetchAMD => self.define(inst, &[self.code.word(0x7654_3210)]),
            ImageWrite => self.write_image_texel(inst),
            ImageTexelPointer | UntypedImageTexelPointerEXT => self.texel_pointer(inst),
            ImageQuerySize | ImageQuerySizeLod | ImageQueryLevels | ImageQuerySamples => {
                self.query_size(inst)
            }
            ImageQueryLod => self.query_lod(inst),
            ImageGather | ImageSparseGather | ImageDrefGather | ImageSparseDrefGather => {
                self.gather_texels(inst)
            }
            ImageQueryFormat | ImageQueryOrder => Err(unknown(inst)),
            _ => self.sample(inst),
        }
    }

    /// The image in word `index`, alone or with a sampler.
    fn image_operand(&mut self, inst: Instruction<'_>, index: usize) -> Result<Image<'c>> {
        let (id, lanes) = (inst.word(index)?, self.lanes(inst.word(index)?)?);
        match self.types[self.def(id).ty].kind {
            Kind::Image(ty) | Kind::SampledImage(ty) => self.bind_image(ty, lanes[0], lanes[1]),
            _ => Err(wrong_types()),
        }
    }

    fn bind_image(
        &mut self,
        ty: ImageType,
        root: Value<'c>,
        index: Value<'c>,
    ) -> Result<Image<'c>> {
        let (variable, descriptor) = self.descriptor_variable(root, Kind::Image(ty))?;
        let (scalar, texel) = match self.types[ty.texel].kind {
            Kind::Int { bits: 64, signed } => {
                (if signed { Component::I64 } else { Component::U64 }, self.code.int_type(64))
            }
            Kind::Int { signed, .. } => {
                (if signed { Component::I32 } else { Component::U32 }, self.code.raw.i32)
            }
            _ => (Component::F32, self.code.raw.f32),
        };
        let is_plain_attachment = ty.dim == Dim::DimSubpassData && !ty.multisampled;
        let access = match (ty.storage, descriptor.read_only) {
            _ if is_plain_attachment && self.options.attachments_as_storage => {
                Access::ReadOnlyStorage
            }
            (false, _) => Access::ReadOnly,
            (true, true) => Access::ReadOnlyStorage,
            (true, false) => Access::ReadWrite,
        };
        // In HLSL, `unorm` belongs to the resource, and not to a parameter that it is given to.
        let format = match self.types[self.types.without_arrays(variable.ty)].kind {
            Kind::Image(declared) if self.options.hlsl => declared.format,
            _ => ty.format,
        };
        let (channels, range) =
            if ty.storage { format_facts(format) } else { (4, TexelRange::Any) };
        let (channels, range) = (
            if texel.bits() == 64 { 1 } else { channels },
            if scalar == Component::F32 { range } else { TexelRange::Any },
        );
        let shape = self.shape_of(ty)?;
        let kind = ResourceKind::Image { shape, texel: scalar, channels, range };
        let (resource, handle) = self.descriptor_handle(&variable, descriptor, index, kind, access);
        Ok(Image {
            ty,
            resource,
            handle,
            shape,
            texel,
            channels,
            access,
            volatile: variable.volatile,
        })
    }

    fn shape_of(&self, ty: ImageType) -> Result<ImageShape> {
        use ImageShape::*;
        let has_views = self.binary.has(Capability::MultiView) || self.options.view_index_to_layer;
        let layered = ty.arrayed || ty.dim == Dim::DimSubpassData && has_views;
        let either = |one, array| if layered { array } else { one };
        Ok(match (ty.dim, layered, ty.multisampled) {
            (Dim::DimBuffer, false, false) => Buffer,
            (Dim::Dim1D, _, false) => either(D1, D1Array),
            (Dim::Dim2D | Dim::DimSubpassData, _, false) => either(D2, D2Array),
            (Dim::Dim2D | Dim::DimSubpassData, _, true) => {
                either(D2Multisampled, D2MultisampledArray)
            }
            (Dim::Dim3D, false, false) => D3,
            // There is no cube UAV, and a storage cube's coordinates are those of its faces as layers.
            (Dim::DimCube, _, false) if ty.storage => D2Array,
            (Dim::DimCube, _, false) => either(Cube, CubeArray),
            (dim, ..) => {
                return Err(Stop::unsupported(format!(
                    "Direct3D has no such image of the dimension {dim:?}"
                )));
            }
        })
    }

    /// Coordinates or offsets, as `i32`s.
    fn integers(&mut self, inst: Instruction<'_>, index: usize) -> Result<Lanes<'c>> {
        Ok(self.numbers(inst, index)?.into_iter().map(|it| self.code.to_word(it, true)).collect())
    }

    /// The sampler of the sampled image in word 3.
    fn sampler_operand(&mut self, inst: Instruction<'_>, compare: bool) -> Result<[Value<'c>; 3]> {
        let [_, _, root, index] = self.lanes(inst.word(3)?)?[..] else { return Err(wrong_types()) };
        let (variable, descriptor) = self.descriptor_variable(root, Kind::Sampler)?;
        Ok(self
            .descriptor_handle(
                &variable,
                descriptor,
                index,
                ResourceKind::Sampler { compare },
                Access::ReadOnly,
            )
            .1)
    }

    /// Gives an instruction the channels that `channel` yields. A sparse one also gets a residency code from
    /// the `texels` that were read: 1 if all were resident, since the status itself may not be kept.
    fn define_texel(
        &mut self,
        inst: Instruction<'_>,
        image: &Image<'c>,
        texels: &[Value<'c>],
        channel: impl Fn(u32) -> Value<'c>,
    ) -> Result<()> {
        let (code, mut ty, mut lanes) = (self.code, self.result_type(inst)?, Lanes::new());
        if let [status, texel] = self.types.members(ty) {
            let resident = |all, &texel| {
                code.and(all, code.call(Intrinsic::IsResident, &[code.extract(texel, 4)]))
            };
            lanes.push(code.resize(
                texels.iter().fold(code.raw.boolean(true), resident),
                self.types[status.ty].leaf.ok_or_else(wrong_types)?,
                false,
            ));
            ty = texel.ty;
        }
        let (leaf, count) =
            (self.types[ty].leaf.ok_or_else(wrong_types)?, self.types[ty].scalars.min(4));
        lanes.extend((0..count).map(|index| {
            resize_channel(code, channel(index), leaf, self.types.is_signed(image.ty.texel))
        }));
        self.define(inst, &lanes)
    }
}

fn resize_channel<'c>(
    code: &Code<'_, 'c>,
    value: Value<'c>,
    to: Type<'c>,
    signed: bool,
) -> Value<'c> {
    if to.is_float() { code.resize_float(value, to) } else { code.resize(value, to, signed) }
}

/// `values`, then `undef` up to `N`.
fn padded<'c, const N: usize>(values: &[Value<'c>], ty: Type<'c>) -> [Value<'c>; N] {
    std::array::from_fn(|index| values.get(index).copied().unwrap_or_else(|| ty.undef()))
}

/// A storage format's channels and range.
fn format_facts(format: ImageFormat) -> (u8, TexelRange) {
    use ImageFormat::*;
    let channels = match format {
        R32f | R16f | R16 | R8 | R16Snorm | R8Snorm | R32i | R16i | R8i | R32ui | R16ui | R8ui
        | R64i | R64ui => 1,
        Rg32f | Rg16f | Rg16 | Rg8 | Rg16Snorm | Rg8Snorm | Rg32i | Rg16i | Rg8i | Rg32ui
        | Rg16ui | Rg8ui => 2,
        R11fG11fB10f => 3,
        _ => 4,
    };
    let range = match format {
        Rgba16 | Rgb10A2 | Rgba8 | Rg16 | Rg8 | R16 | R8 => TexelRange::Unorm,
        Rgba16Snorm | Rgba8Snorm | Rg16Snorm | Rg8Snorm | R16Snorm | R8Snorm => TexelRange::Snorm,
        _ => TexelRange::Any,
    };
    (channels, range)
}
