//! The types of buffers and of variables, from SPIR-V's own or from those of its debug information.

use super::{Describer, string};
use crate::read::{Binary, Kind, Target, TypeId, debug_op};
use crate::state::Lowerer;
use dxilc_container::ComponentType;
use dxilc_container::debug::{DataId, DataType, Member, Number, Shape};
use dxilc_shader_ir::ResourceKind;
use rspirv::spirv::{Decoration, StorageClass};

const MOST_NESTING: u32 = 64;

/// How the matrices of a buffer's member are stored: their stride, and whether by SPIR-V's rows.
pub type Stored = (u32, bool);

/// `None` for 8 bits, which Direct3D has no name for.
fn scalar(kind: Kind) -> Option<Number> {
    use ComponentType::*;
    let (choices, bits) = match kind {
        Kind::Bool => ([I1; 3], 32),
        Kind::Int { bits, signed: true } => ([I16, I32, I64], bits),
        Kind::Int { bits, signed: false } => ([U16, U32, U64], bits),
        Kind::Float { bits } => ([F16, F32, F64], bits),
        _ => return None,
    };
    let scalar = choices[[16, 32, 64].iter().position(|&it| it == bits)?];
    Some(Number { scalar, is_minimum: false, shape: Shape::Scalar })
}

impl Describer {
    pub(super) fn contents(
        &mut self,
        lowerer: &Lowerer<'_, '_>,
        resource: u32,
        block: TypeId,
    ) -> Option<DataId> {
        let resource = &lowerer.shared.interface.resources[resource as usize];
        let (ty, types) =
            (self.data_type(lowerer, block, Some((0, false)))?, &mut self.described.types);
        let DataType::Struct { name, members } = types[ty].clone() else { return None };
        let given = |index| lowerer.binary.decorations.name(member(lowerer, block, index));
        let variable = match (resource.kind, &members[..]) {
            (ResourceKind::StructuredBuffer { .. }, [only]) => {
                let DataType::Array { element, .. } = types[only.ty] else { return None };
                return Some(element);
            }
            // A `ConstantBuffer`, as our front end and as DXC write it. An array of buffers is like one.
            (_, [only]) if lowerer.options.hlsl && given(0).is_empty() => only.ty,
            _ if let Some(name) = name.strip_prefix("type.ConstantBuffer.") => {
                types.add(DataType::Struct { name: name.into(), members })
            }
            _ if resource.count != Some(1) => ty,
            _ => return Some(ty),
        };
        let members = vec![Member { name: resource.name.clone(), ty: variable, offset: 0 }];
        Some(types.add(DataType::Struct { name: String::new(), members }))
    }

    /// `stored` is given in a buffer. `None` for what is no data, as an image is not.
    pub(super) fn data_type(
        &mut self,
        lowerer: &Lowerer<'_, '_>,
        ty: TypeId,
        stored: Option<Stored>,
    ) -> Option<DataId> {
        let key = (lowerer.types[ty].id, stored);
        if let Some(&known) = self.module.types.get(&key) {
            return known;
        }
        let made = self.new_type(lowerer, ty, stored).map(|it| self.described.types.add(it));
        self.module.types.insert(key, made);
        made
    }

    fn new_type(
        &mut self,
        lowerer: &Lowerer<'_, '_>,
        ty: TypeId,
        stored: Option<Stored>,
    ) -> Option<DataType> {
        let types = &lowerer.types;
        let shape = match types[ty].kind {
            Kind::Vector { count, .. } => Shape::Vector(count),
            Kind::Matrix { column, count } => {
                let (length, (stride, by_rows)) =
                    (types[column].scalars, stored.unwrap_or_default());
                // SPIR-V's columns are HLSL's rows, and a debugger counts a matrix as HLSL does.
                match stored.is_some() && !lowerer.options.hlsl {
                    true => {
                        Shape::Matrix { rows: length, columns: count, row_major: by_rows, stride }
                    }
                    false => {
                        Shape::Matrix { rows: count, columns: length, row_major: !by_rows, stride }
                    }
                }
            }
            Kind::Array { element, length, stride } => {
                let element = self.data_type(lowerer, element, stored)?;
                let (length, stride) = (length.unwrap_or(0), stride.unwrap_or(0));
                return Some(DataType::Array { element, length, stride });
            }
            Kind::Struct { .. } => return self.new_struct(lowerer, ty, stored.is_some()),
            Kind::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => {
                let word = scalar(Kind::Int { bits: 32, signed: false })?;
                return Some(DataType::Number(Number { shape: Shape::Vector(2), ..word }));
            }
            _ => Shape::Scalar,
        };
        Some(DataType::Number(Number { shape, ..scalar(types.scalar_kind(ty))? }))
    }

    /// A buffer's struct leaves out the members that have no type here. A variable's needs them all.
    fn new_struct(
        &mut self,
        lowerer: &Lowerer<'_, '_>,
        ty: TypeId,
        in_buffer: bool,
    ) -> Option<DataType> {
        let (decorations, mut members) = (&lowerer.binary.decorations, Vec::new());
        // One walk, since each look-up passes the notes of all members.
        let all = lowerer.types.members(ty);
        let mut notes = vec![(String::new(), None); all.len()];
        for note in decorations.on(lowerer.types[ty].id) {
            let text = || crate::read::string(note.operands);
            match (note.member.and_then(|at| notes.get_mut(at as usize)), note.decoration) {
                (Some((name, _)), None) => *name = text(),
                (Some((_, spelled)), Some(Decoration::UserTypeGOOGLE)) => *spelled = Some(text()),
                _ => {}
            }
        }
        for (index, (member, (name, spelled))) in all.iter().zip(notes).enumerate() {
            let stored = in_buffer.then_some((member.matrix.stride, member.matrix.row_major));
            let spelled = spelled.and_then(|it| self.spelled_type(lowerer, member.ty, &it));
            let Some(ty) = spelled
                .filter(|_| in_buffer)
                .or_else(|| self.data_type(lowerer, member.ty, stored))
            else {
                in_buffer.then_some(())?;
                continue;
            };
            let name = match &self.described.types[ty] {
                _ if !name.is_empty() => name,
                // A base has the name of its type.
                DataType::Struct { name, .. } if lowerer.options.hlsl => name.clone(),
                _ => format!("_{index}"),
            };
            members.push(Member { name, ty, offset: member.byte_offset.unwrap_or(0) });
        }
        Some(DataType::Struct { name: decorations.name(lowerer.types[ty].id), members })
    }

    /// Our front end spells the HLSL type of a member where SPIR-V's is another, as in `bool2[][]`.
    fn spelled_type(
        &mut self,
        lowerer: &Lowerer<'_, '_>,
        ty: TypeId,
        text: &str,
    ) -> Option<DataId> {
        let made = match (text.strip_suffix("[]"), lowerer.types[ty].kind) {
            (Some(inner), Kind::Array { element, length, stride }) => DataType::Array {
                element: self.spelled_type(lowerer, element, inner)?,
                length: length.unwrap_or(0),
                stride: stride.unwrap_or(0),
            },
            _ => DataType::Number(Number::parse(text)?),
        };
        Some(self.described.types.add(made))
    }

    pub(super) fn debug_type(
        &mut self,
        binary: &Binary<'_>,
        id: u32,
        depth: u32,
    ) -> Option<DataId> {
        if let Some(&known) = self.module.types.get(&(id, None)) {
            return known;
        }
        // Where it names itself, it has no type.
        self.module.types.insert((id, None), None);
        let made =
            self.new_debug_type(binary, id, Some(depth + 1).filter(|&it| it < MOST_NESTING)?);
        let made = made.filter(|&it| self.described.types.depth(it) < MOST_NESTING);
        self.module.types.insert((id, None), made);
        made
    }

    fn new_debug_type(&mut self, binary: &Binary<'_>, id: u32, depth: u32) -> Option<DataId> {
        let (number, operands) = self.module.index.definition(binary, id)?;
        let made = match (number, operands) {
            (debug_op::TYPE_POINTER | debug_op::TYPE_QUALIFIER, &[inner, ..])
            | (debug_op::TYPEDEF, &[_, inner, ..]) => return self.debug_type(binary, inner, depth),
            (debug_op::TYPE_BASIC, &[_, bits, encoding, ..]) => {
                let bits = self.module.index.number(bits);
                DataType::Number(scalar(match self.module.index.number(encoding) {
                    2 => Kind::Bool,
                    3 => Kind::Float { bits },
                    encoding => Kind::Int { bits, signed: encoding < 6 },
                })?)
            }
            (debug_op::TYPE_VECTOR | debug_op::TYPE_MATRIX, &[inner, count, ..]) => {
                let inner = self.debug_type(binary, inner, depth)?;
                let DataType::Number(inner) = self.described.types[inner] else { return None };
                let shape = match (inner.shape, self.module.index.number(count)) {
                    (Shape::Scalar, length @ 1..=4) => Shape::Vector(length),
                    (Shape::Vector(columns), rows @ 1..=4) => {
                        Shape::Matrix { rows, columns, row_major: true, stride: 0 }
                    }
                    _ => return None,
                };
                DataType::Number(Number { shape, ..inner })
            }
            (debug_op::TYPE_ARRAY, &[element, ref lengths @ ..]) => {
                let element = self.debug_type(binary, element, depth)?;
                return lengths.iter().rev().try_fold(element, |element, &length| {
                    let length = Some(self.module.index.number(length)).filter(|&it| it > 0)?;
                    Some(self.described.types.add(DataType::Array { element, length, stride: 0 }))
                });
            }
            (debug_op::TYPE_COMPOSITE, &[name, _, _, _, _, _, _, _, _, ref parts @ ..]) => {
                let mut members = Vec::new();
                for &part in parts {
                    match self.module.index.definition(binary, part)? {
                        (debug_op::TYPE_MEMBER, &[name, ty, ..]) => {
                            let ty = self.debug_type(binary, ty, depth)?;
                            members.push(Member { name: string(binary, name), ty, offset: 0 });
                        }
                        (debug_op::FUNCTION, _) => {}
                        _ => return None,
                    }
                }
                // An image or a sampler has none.
                members.first()?;
                DataType::Struct { name: string(binary, name), members }
            }
            _ => return None,
        };
        Some(self.described.types.add(made))
    }
}

fn member(lowerer: &Lowerer<'_, '_>, of: TypeId, index: u32) -> Target {
    Target { id: lowerer.types[of].id, member: Some(index) }
}
