//! The struct types and `dx.typeAnnotations` from which Direct3D's reflection reads what buffers hold.

use dxilc_bitcode::{MetadataId, Module, Type, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rows::ROW;
use super::{DataId, DataType, DataTypes, Member, Shape};
use crate::enums::{ResourceClass, ResourceKind};
use crate::resource::Resource;
use crate::usage::UniformReads;

pub(super) const STRUCTS: u32 = 0;

const MATRIX_TAG: u32 = 2;
const OFFSET_TAG: u32 = 3;
const NAME_TAG: u32 = 6;
const SCALAR_TAG: u32 = 7;
const USED_TAG: u32 = 9;

pub(super) struct Annotator<'a> {
    types: &'a DataTypes,
    known: FxHashMap<DataId, Stored>,
    names: FxHashSet<String>,
    /// Each struct as an `undef`, and then its annotation.
    pub list: Vec<MetadataId>,
    pub has_16_bits: bool,
}

#[derive(Clone, Copy)]
struct Stored {
    ty: TypeId,
    /// In a constant buffer.
    size: u32,
}

impl<'a> Annotator<'a> {
    pub fn new(module: &Module, types: &'a DataTypes) -> Self {
        let names = module.types().iter().filter_map(|ty| match ty {
            Type::Struct { name: Some(name), .. } => Some(name.to_string()),
            _ => None,
        });
        let (known, list) = Default::default();
        Self { types, known, names: names.collect(), list, has_16_bits: false }
    }

    /// The type of one buffer. `contents` is a struct of variables, or a structured buffer's element.
    pub fn buffer(
        &mut self,
        module: &mut Module,
        resource: &Resource,
        contents: DataId,
        reads: &UniformReads,
    ) -> Option<TypeId> {
        match (&self.types[contents], resource.kind) {
            (DataType::Struct { members, .. }, ResourceKind::CBuffer) => {
                let name = if resource.name.is_empty() { "cbuffer" } else { &resource.name };
                Some(self.record(module, name, members, Some(reads)).ty)
            }
            (ty, ResourceKind::StructuredBuffer) => {
                let element = match ty {
                    DataType::Number(number) => number.to_string(),
                    DataType::Struct { name, .. } => name.clone(),
                    DataType::Array { .. } => "array".into(),
                };
                let access = if resource.class == ResourceClass::Uav { "RW" } else { "" };
                let name = format!("class.{access}StructuredBuffer<{element}>");
                let member = Member { name: "h".into(), ty: contents, offset: 0 };
                Some(self.record(module, &name, &[member], None).ty)
            }
            _ => None,
        }
    }

    fn stored(&mut self, module: &mut Module, ty: DataId) -> Stored {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let repeat = |module: &mut Module, element: Stored, count: u32| {
            let step = element.size.checked_next_multiple_of(ROW).unwrap_or(u32::MAX);
            Stored {
                ty: module.array_type(element.ty, count.into()),
                size: step.saturating_mul(count.saturating_sub(1)).saturating_add(element.size),
            }
        };
        let stored = match &self.types[ty] {
            &DataType::Number(number) => {
                self.has_16_bits |= number.bytes() == 2;
                let scalar = number.stored_type();
                let sized = |ty, count| Stored { ty, size: number.bytes() * count };
                match number.shape {
                    Shape::Scalar => sized(scalar, 1),
                    Shape::Vector(length) => sized(module.vector_type(scalar, length), length),
                    Shape::Matrix { rows, columns, row_major, .. } => {
                        let (count, length) =
                            if row_major { (rows, columns) } else { (columns, rows) };
                        let vector = sized(module.vector_type(scalar, length), length);
                        if count == 1 { vector } else { repeat(module, vector, count) }
                    }
                }
            }
            &DataType::Array { element, length, .. } => {
                let element = self.stored(module, element);
                repeat(module, element, length)
            }
            DataType::Struct { name, members } => {
                self.record(module, &format!("struct.{name}"), members, None)
            }
        };
        self.known.insert(ty, stored);
        stored
    }

    /// `reads` is given for the variables of a constant buffer.
    fn record(
        &mut self,
        module: &mut Module,
        name: &str,
        members: &[Member],
        reads: Option<&UniformReads>,
    ) -> Stored {
        let (mut fields, mut notes, mut size) = (Vec::new(), Vec::new(), 0u32);
        for member in members {
            let stored = self.stored(module, member.ty);
            let bytes = member.offset..member.offset.saturating_add(stored.size);
            size = size.max(bytes.end);
            let is_indexable = !matches!(module[stored.ty], Type::Vector { .. })
                && module.member_type(stored.ty, 0).is_some();
            let is_used = |it: &UniformReads| it.reach(bytes, is_indexable);
            fields.push(stored.ty);
            notes.push(self.field(module, member, reads.is_some_and(is_used)));
        }
        notes.insert(0, module.md_i32(size));

        // Reflection drops this prefix from a name, however often it stands there.
        let mut name = name.to_owned();
        while !self.names.insert(name.clone()) {
            name.insert_str(0, "hostlayout.");
        }
        let ty = module.struct_type(&name, &fields);
        let sample = module.const_undef(ty);
        self.list.extend([module.md_constant(sample), module.md_tuple(&notes)]);
        Stored { ty, size }
    }

    fn field(&self, module: &mut Module, member: &Member, is_used: bool) -> MetadataId {
        let mut inner = member.ty;
        while let DataType::Array { element, .. } = self.types[inner] {
            inner = element;
        }
        let number = if let DataType::Number(it) = self.types[inner] { Some(it) } else { None };
        let mut notes = vec![(NAME_TAG, module.md_string(&member.name))];
        if let Some(Shape::Matrix { rows, columns, row_major, .. }) = number.map(|it| it.shape) {
            let order = if row_major { 1 } else { 2 };
            notes.push((MATRIX_TAG, module.md_i32_tuple(&[rows, columns, order])));
        }
        notes.push((OFFSET_TAG, module.md_i32(member.offset)));
        notes.extend(number.map(|it| (SCALAR_TAG, module.md_i32(it.scalar as u32))));
        notes.extend(is_used.then(|| (USED_TAG, module.md_i32(1))));
        let notes: Vec<_> = notes.into_iter().flat_map(|it| [module.md_i32(it.0), it.1]).collect();
        module.md_tuple(&notes)
    }
}
