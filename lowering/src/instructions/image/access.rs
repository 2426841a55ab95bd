//! Single texels, by integer coordinates: fetches, reads, writes and atomics.

use super::{Image, Operands, padded, resize_channel};
use crate::memory;
use crate::read::{Instruction, Kind};
use crate::state::{Cell, Lanes, Lowerer, Pointer, Result, Stop, Term, Unit, wrong_types};
use dxilc_llvm_glue::{Type, Value};
use dxilc_shader_ir::{Access, ImageShape, Intrinsic};
use rspirv::spirv::{Dim, Op};

impl<'c> Lowerer<'_, 'c> {
    fn texel_coordinates(
        &mut self,
        inst: Instruction<'_>,
        at: usize,
        image: &Image<'c>,
        operands: &Operands,
    ) -> Result<[Value<'c>; 3]> {
        let code = self.code;
        let mut coordinates = self.integers(inst, at)?;
        if image.ty.dim == Dim::DimSubpassData {
            coordinates = coordinates
                .into_iter()
                .zip(self.pixel()?)
                .map(|(offset, here)| code.add(here, offset))
                .collect();
            coordinates.extend(image.has_layers().then(|| self.view_index()));
        }
        if let Some(at) = operands.offset {
            let offsets = self.numbers(inst, at)?;
            coordinates.iter_mut().zip(offsets).for_each(|(coordinate, offset)| {
                *coordinate = code.add(*coordinate, code.to_word(offset, true))
            });
        }
        let used = coordinates
            .get(..image.dimensions() + usize::from(image.has_layers()))
            .filter(|_| !image.is_cube());
        Ok(padded(used.ok_or_else(wrong_types)?, code.raw.i32))
    }

    fn sample_index_operand(
        &self,
        inst: Instruction<'_>,
        operands: &Operands,
    ) -> Result<Value<'c>> {
        operands.sample.map_or(Ok(self.code.word(0)), |at| self.index(inst.word(at)?))
    }

    pub(super) fn read_image_texel(&mut self, inst: Instruction<'_>) -> Result<()> {
        use Intrinsic::*;
        let (code, image, operands) =
            (self.code, self.image_operand(inst, 3)?, Operands::read(inst, 5));
        let ([a, b, c], [x, y, z]) =
            (image.handle, self.texel_coordinates(inst, 4, &image, &operands)?);
        let undef = code.raw.i32.undef();
        let level = match operands.lod {
            _ if image.ty.multisampled => self.sample_index_operand(inst, &operands)?,
            Some(_) if image.ty.storage => return Err(one_level_only()),
            Some(at) => self.index(inst.word(at)?)?,
            None if image.ty.storage => undef,
            None => code.word(0),
        };
        let volatile = image.volatile || operands.volatile;
        let (from_buffer, from_image) = match image.access {
            Access::ReadOnly => (TexelLoadConstant, ImageLoadConstant),
            _ if volatile => (TexelLoadVolatile, ImageLoadVolatile),
            _ => (TexelLoad, ImageLoad),
        };
        self.note_coherence(image.resource, volatile && image.access != Access::ReadOnly);
        let word = if image.texel.is_float() { image.texel } else { code.raw.i32 };
        let texel = match image.shape {
            ImageShape::Buffer => code.call_as(from_buffer, word, &[a, b, c, x]),
            _ => code.call_as(from_image, word, &[a, b, c, level, x, y, z, undef, undef, undef]),
        };
        self.define_texel(inst, &image, &[texel], |channel| match channel {
            0 if image.texel.bits() == 64 => {
                code.join([code.extract(texel, 0), code.extract(texel, 1)], image.texel)
            }
            _ if channel < image.channels.into() => code.extract(texel, channel),
            3 if image.texel.is_float() => image.texel.float(1.0),
            _ => image.texel.with_bits((channel == 3).into()),
        })
    }

    pub(super) fn write_image_texel(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, image, operands) =
            (self.code, self.image_operand(inst, 1)?, Operands::read(inst, 4));
        if image.access != Access::ReadWrite {
            return Err(memory::read_only());
        }
        if operands.lod.is_some() {
            return Err(one_level_only());
        }
        self.note_coherence(image.resource, image.volatile || operands.volatile);
        let ([a, b, c], [x, y, z]) =
            (image.handle, self.texel_coordinates(inst, 2, &image, &operands)?);
        let signed = self.types.is_signed(image.ty.texel);
        let mut channels: Lanes<'c> = self
            .numbers(inst, 3)?
            .into_iter()
            .take(image.channels.into())
            .map(|lane| resize_channel(code, lane, image.texel, signed))
            .collect();
        if image.texel.bits() == 64 {
            channels = Lanes::from_slice(&code.split(channels[0]));
        }
        // A typed store takes all four channels, whatever the format has.
        let [red, green, blue, alpha] =
            std::array::from_fn(|index| channels.get(index).copied().unwrap_or(channels[0]));
        match image.shape {
            ImageShape::Buffer => {
                code.call(Intrinsic::TexelStore, &[a, b, c, x, red, green, blue, alpha])
            }
            _ if image.ty.multisampled => code.call(
                Intrinsic::ImageStoreSample,
                &[
                    a,
                    b,
                    c,
                    x,
                    y,
                    z,
                    red,
                    green,
                    blue,
                    alpha,
                    self.sample_index_operand(inst, &operands)?,
                ],
            ),
            _ => code.call(Intrinsic::ImageStore, &[a, b, c, x, y, z, red, green, blue, alpha]),
        };
        Ok(())
    }

    pub(super) fn texel_pointer(&mut self, inst: Instruction<'_>) -> Result<()> {
        let first = if inst.op == Op::ImageTexelPointer { 3 } else { 4 };
        let mut image = self.pointer(inst.word(first)?)?;
        if inst.op != Op::ImageTexelPointer {
            self.retype(&mut image, self.ty(inst.word(3)?)?)?;
        }
        let [root, index] = self.load(&image)?[..] else { return Err(wrong_types()) };
        let mut pointer = Pointer::new(root, index, image.ty, Unit::Texel);
        let term = |index| Term { index, stride: 0, length: None };
        pointer.offset.terms.extend(self.integers(inst, first + 1)?.into_iter().map(term));
        self.define_pointer(inst.word(2)?, self.result_type(inst)?, pointer)
    }

    /// `pointer` comes from [`Self::texel_pointer`], and `leaf` is what the atomic works on.
    pub(crate) fn texel_cell(&mut self, pointer: &Pointer<'c>, leaf: Type<'c>) -> Result<Cell<'c>> {
        let Kind::Image(ty) = self.types[pointer.ty].kind else { return Err(wrong_types()) };
        let image = self.bind_image(ty, pointer.root, pointer.index)?;
        if image.access != Access::ReadWrite || image.texel != leaf {
            return Err(Stop::invalid("an image's atomics need a writable image of the same type"));
        }
        if ty.multisampled {
            return Err(Stop::unsupported("DXIL has no atomics on multisampled images"));
        }
        // A format that is left unsaid is one of those that have atomics, and they all have one channel.
        if let dxilc_shader_ir::ResourceKind::Image { channels, .. } =
            &mut self.shared.interface.resources[image.resource as usize].kind
        {
            *channels = 1;
        }
        self.note_coherence(image.resource, image.volatile);
        let coordinates: Lanes<'c> = pointer.offset.terms.iter().map(|term| term.index).collect();
        let used = coordinates
            .get(..image.dimensions() + usize::from(image.has_layers()))
            .ok_or_else(wrong_types)?;
        let ([a, b, c], [x, y, z]) = (image.handle, padded(used, self.code.raw.i32));
        Ok(Cell::Resource([a, b, c, x, y, z]))
    }
}

fn one_level_only() -> Stop {
    Stop::unsupported("a storage image in Direct3D has one level, so DXIL cannot choose one")
}
