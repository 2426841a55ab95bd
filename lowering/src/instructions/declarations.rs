//! The instructions outside functions: types here, constants and variables by their own files.

use crate::limits;
use crate::read::{self, ImageType, Instruction, Kind, Member, Set, TypeId, TypeInfo};
use crate::state::{Lowerer, Result, Stop, Val};
use dxilc_shader_ir::ErrorKind;
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn declare_all(&mut self) -> Result<()> {
        let ids =
            self.entry.needs.as_ref().map_or(self.binary.bound as usize, |it| it.words_read / 4);
        self.spend(self.declarations().len() + ids)?;
        for &inst in self.declarations() {
            self.code.origin.set(inst.at);
            self.declare(inst).or_else(|stop| self.refuse_on_use(inst, stop))?;
        }
        Ok(())
    }

    /// What DXIL cannot say is an error only for the entry points that use it.
    #[cold]
    fn refuse_on_use(&mut self, inst: Instruction<'_>, stop: Stop) -> Result<()> {
        // Finding a place reads the module from its start.
        self.spend(inst.at / 64)?;
        let error = match self.locate(stop, inst.at) {
            Stop::Refused(error) => error,
            retry => return Err(retry),
        };
        // The workgroup's size counts without being used.
        let is_builtin = |&id: &u32| {
            inst.op.is_constant() && self.binary.decorations.has(id, Decoration::BuiltIn)
        };
        match inst.result().filter(|id| error.kind() == ErrorKind::Unsupported && !is_builtin(id)) {
            Some(id) => _ = self.refused.insert(id, error),
            None => return Err(error.into()),
        }
        Ok(())
    }

    fn declare(&mut self, inst: Instruction<'_>) -> Result<()> {
        match inst.op {
            Op::Variable | Op::UntypedVariableKHR => self.declare_global(inst),
            Op::ExtInstImport => self.set(
                inst.word(1)?,
                TypeId::default(),
                Val::Set(Set::named(&read::string(inst.rest(2)))),
            ),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => match self.def(inst.word(3)?).val {
                Val::Set(set) if set.is_non_semantic() => Ok(()),
                _ => {
                    Err(Stop::invalid("only non-semantic instructions may stand outside functions"))
                }
            },
            Op::TypeFunction => Ok(()),
            Op::TypeForwardPointer | Op::TypePointer | Op::TypeUntypedPointerKHR => {
                self.declare_pointer(inst)
            }
            op if op.is_type() => {
                self.read_type(inst).and_then(|kind| self.add_type(inst.word(1)?, kind))
            }
            _ => self.declare_constant(inst),
        }
    }

    fn read_type(&mut self, inst: Instruction<'_>) -> Result<Kind> {
        let malformed = || Stop::invalid("the type is malformed");
        Ok(match inst.op {
            Op::TypeVoid => Kind::Void,
            Op::TypeBool => Kind::Bool,
            Op::TypeInt => match inst.word(2)? {
                bits @ (8 | 16 | 32 | 64) => Kind::Int { bits, signed: inst.word(3)? != 0 },
                bits => {
                    return Err(Stop::unsupported(format!("DXIL has no integers of {bits} bits")));
                }
            },
            Op::TypeFloat => match inst.rest(2) {
                &[bits @ (16 | 32 | 64)] => Kind::Float { bits },
                _ => {
                    return Err(Stop::unsupported(
                        "DXIL has only IEEE floats of 16, 32 and 64 bits",
                    ));
                }
            },
            Op::TypeVector | Op::TypeVectorIdEXT => {
                let element = self.ty(inst.word(2)?)?;
                let count = if inst.op == Op::TypeVector {
                    inst.word(3)?
                } else {
                    self.constant_word(inst.word(3)?)?
                };
                let is_scalar = matches!(
                    self.types[element].kind,
                    Kind::Bool | Kind::Int { .. } | Kind::Float { .. }
                );
                self.shared.interface.note_vector(count);
                (is_scalar && (1..=1024).contains(&count))
                    .then_some(Kind::Vector { element, count })
                    .ok_or_else(malformed)?
            }
            Op::TypeMatrix => {
                let (column, count) = (self.ty(inst.word(2)?)?, inst.word(3)?);
                let is_column =
                    matches!(self.types[column].kind, Kind::Vector { count: 2..=4, .. });
                (is_column && (2..=4).contains(&count))
                    .then_some(Kind::Matrix { column, count })
                    .ok_or_else(malformed)?
            }
            Op::TypeArray | Op::TypeRuntimeArray => {
                let length = (inst.op == Op::TypeArray)
                    .then(|| self.constant_word(inst.word(3)?))
                    .transpose()?;
                if length == Some(0) {
                    return Err(Stop::invalid("the array's length is 0"));
                }
                let stride = self.layout_number(
                    inst.word(1)?,
                    Decoration::ArrayStride,
                    Decoration::ArrayStrideIdEXT,
                )?;
                Kind::Array { element: self.ty(inst.word(2)?)?, length, stride }
            }
            Op::TypeStruct => self.read_struct(inst)?,
            Op::TypeImage => Kind::Image(self.read_image(inst)?),
            Op::TypeSampler => Kind::Sampler,
            Op::TypeSampledImage => match self.types[self.ty(inst.word(2)?)?].kind {
                Kind::Image(image) => Kind::SampledImage(image),
                _ => return Err(malformed()),
            },
            Op::TypeAccelerationStructureKHR => Kind::AccelerationStructure,
            Op::TypeBufferEXT => Kind::BufferDescriptor,
            Op::TypeRayQueryKHR => Kind::RayQuery,
            Op::TypeHitObjectNV | Op::TypeHitObjectEXT => Kind::HitObject,
            _ => {
                return Err(Stop::unsupported(format!(
                    "DXIL up to 6.9 has nothing like Op{:?}",
                    inst.op
                )));
            }
        })
    }

    /// A number that a decoration gives as a literal, or its twin as a constant.
    fn layout_number(
        &mut self,
        id: u32,
        literal: Decoration,
        by_id: Decoration,
    ) -> Result<Option<u32>> {
        match self.binary.decorations.value(id, literal) {
            Some(number) => Ok(Some(number)),
            None => self
                .binary
                .decorations
                .value(id, by_id)
                .map(|constant| self.constant_word(constant))
                .transpose(),
        }
    }

    fn read_struct(&mut self, inst: Instruction<'_>) -> Result<Kind> {
        let mut members = smallvec::SmallVec::<[Member; 16]>::new();
        let (mut scalars_before, mut words_before) = (0u32, 0u32);
        for &id in inst.rest(2) {
            let ty = self.ty(id)?;
            members.push(Member { ty, scalars_before, words_before, ..Member::default() });
            scalars_before = scalars_before.saturating_add(self.types[ty].scalars);
            words_before = words_before.saturating_add(self.types[ty].words);
        }
        for note in self.binary.decorations.on(inst.word(1)?) {
            let Some(member) = note.member.and_then(|index| members.get_mut(index as usize)) else {
                continue;
            };
            match (note.decoration, note.operands) {
                (Some(Decoration::Offset), &[offset]) => member.byte_offset = Some(offset),
                (Some(Decoration::OffsetIdEXT), &[constant]) => {
                    member.byte_offset = Some(self.constant_word(constant)?)
                }
                (Some(Decoration::MatrixStride), &[stride]) => member.matrix.stride = stride,
                (Some(Decoration::RowMajor), _) => member.matrix.row_major = true,
                (Some(Decoration::Coherent | Decoration::Volatile), _) => member.coherent = true,
                (Some(Decoration::NonWritable), _) => member.read_only = true,
                (Some(Decoration::Restrict), _) => member.restrict = true,
                _ => {}
            }
        }
        Ok(self.types.add_members(&members))
    }

    fn read_image(&self, inst: Instruction<'_>) -> Result<ImageType> {
        let texel = self.ty(inst.word(2)?)?;
        let is_number = matches!(
            self.types[texel].kind,
            Kind::Int { bits: 16.., .. } | Kind::Float { bits: ..64 }
        );
        let (true, Some(dim), Some(format)) =
            (is_number, Dim::from_u32(inst.word(3)?), ImageFormat::from_u32(inst.word(8)?))
        else {
            return Err(Stop::invalid(
                "the image's sampled type, dimension or format is not one that Vulkan has",
            ));
        };
        let storage = inst.word(7)? == 2 && dim != Dim::DimSubpassData;
        Ok(ImageType {
            texel,
            dim,
            arrayed: inst.word(5)? != 0,
            multisampled: inst.word(6)? != 0,
            storage,
            format,
        })
    }

    fn declare_pointer(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (id, class) = (inst.word(1)?, inst.word(2)?);
        let class = StorageClass::from_u32(class)
            .ok_or_else(|| Stop::unsupported(format!("storage class {class} is unknown")))?;
        let pointee = (inst.op == Op::TypePointer).then(|| self.ty(inst.word(3)?)).transpose()?;
        let kind = Kind::Pointer {
            class,
            pointee,
            stride: self.binary.decorations.value(id, Decoration::ArrayStride),
        };
        match self.def(id).val {
            Val::Type(forward) if matches!(self.types[forward].kind, Kind::Pointer { class: known, pointee: None, .. } if known == class) =>
            {
                self.types.complete_forward_pointer(forward, kind);
                Ok(())
            }
            _ => self.add_type(id, kind),
        }
    }

    fn add_type(&mut self, id: u32, kind: Kind) -> Result<()> {
        let (types, raw) = (&self.types, &self.code.raw);
        let plain = |leaf, scalars, words| TypeInfo {
            id,
            kind,
            scalars,
            words,
            leaf: Some(leaf),
            depth: 0,
        };
        let repeated = |element: TypeId, count: u32| {
            let TypeInfo { scalars, words, leaf, depth, .. } = types[element];
            TypeInfo {
                id,
                kind,
                scalars: scalars.saturating_mul(count),
                words: words.saturating_mul(count),
                leaf,
                depth: depth + 1,
            }
        };
        let info = match kind {
            Kind::Void => TypeInfo { leaf: None, ..plain(raw.i1, 0, 0) },
            Kind::Bool => plain(raw.i1, 1, 1),
            Kind::Int { bits, .. } => plain(raw.context.int(bits), 1, bits.div_ceil(32)),
            Kind::Float { bits } => plain(raw.context.float(bits), 1, bits.div_ceil(32)),
            Kind::Vector { element, count } | Kind::Matrix { column: element, count } => {
                repeated(element, count)
            }
            Kind::Array { element, length, .. } => repeated(element, length.unwrap_or(u32::MAX)),
            Kind::RayQuery | Kind::HitObject => plain(raw.i32, 1, 1),
            Kind::Image(_)
            | Kind::Sampler
            | Kind::AccelerationStructure
            | Kind::BufferDescriptor => plain(raw.i32, 2, 2),
            Kind::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => {
                plain(raw.i32, 2, 2)
            }
            Kind::Pointer { .. } => plain(raw.i32, 3, 3),
            Kind::SampledImage(_) => plain(raw.i32, 4, 4),
            Kind::Struct { .. } => {
                let parts = || types.members_of(kind).iter().map(|member| &types[member.ty]);
                let leaf = parts()
                    .next()
                    .and_then(|first| first.leaf)
                    .filter(|&leaf| parts().all(|part| part.leaf == Some(leaf)));
                let sum =
                    |size: fn(&TypeInfo<'c>) -> u32| parts().map(size).fold(0, u32::saturating_add);
                let depth = parts().map(|part| part.depth).max().unwrap_or(0) + 1;
                TypeInfo {
                    id,
                    kind,
                    scalars: sum(|part| part.scalars),
                    words: sum(|part| part.words),
                    leaf,
                    depth,
                }
            }
        };
        if info.depth > limits::TYPE_DEPTH {
            return Err(Stop::limit(format!("types nest more than {} deep", limits::TYPE_DEPTH)));
        }
        let ty = self.types.add(info);
        self.set(id, TypeId::default(), Val::Type(ty))
    }
}
