//! SPIR-V's types for HLSL's. A SPIR-V matrix's columns are HLSL's rows.

use super::Emitter;
use super::builder::Id;
use crate::hlsl::Range;
use crate::hlsl::tree::{
    Basic, Family, Field, Form, Image, Modifiers, Object, Packing, Record, Shape, Type, Width,
};
use crate::module::string_words;
use spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use std::rc::Rc;

pub fn class_of(object: &Object) -> StorageClass {
    match object.form {
        Form::Constants => StorageClass::Uniform,
        Form::Structured | Form::Raw => StorageClass::StorageBuffer,
        _ => StorageClass::UniformConstant,
    }
}

/// It tells the lowering the number of channels, and whether they are `unorm` or `snorm`.
fn format(object: &Object) -> ImageFormat {
    use ImageFormat::*;
    let channel = object.channel();
    let formats = match (channel.family, object.range) {
        (Family::Int, _) if channel.bits() == 64 => [R64i; 3],
        _ if channel.bits() == 64 => [R64ui; 3],
        (Family::Int, _) => [R32i, Rg32i, Rgba32i],
        (Family::Float, None) => [R32f, Rg32f, Rgba32f],
        (Family::Float, Some(Range::Unorm)) => [R8, Rg8, Rgba8],
        (Family::Float, Some(Range::Snorm)) => [R8Snorm, Rg8Snorm, Rgba8Snorm],
        _ => [R32ui, Rg32ui, Rgba32ui],
    };
    formats[(object.element.lanes() as usize).clamp(1, 3) - 1]
}

/// For reflection, a member's type where SPIR-V's is another one, as in `bool2[]`.
fn spelling(ty: &Type, order: Modifiers) -> Option<String> {
    match *ty {
        Type::Array(ref element, _) => Some(spelling(element, order)? + "[]"),
        Type::Numeric(basic, shape) => {
            let is_narrow =
                matches!(shape, Shape::Vector(1) | Shape::Matrix(1, _) | Shape::Matrix(_, 1));
            if !(is_narrow || basic == Basic::BOOL || basic.width == Width::Minimum) {
                return None;
            }
            let name = ty.to_string();
            let name = name.replace("half", if basic.bits() == 16 { "float16_t" } else { "float" });
            Some(if order.contains(Modifiers::ROW_MAJOR) {
                format!("row_major {name}")
            } else {
                name
            })
        }
        _ => None,
    }
}

impl Emitter<'_> {
    /// The type of a value, or of a variable outside buffers.
    pub(super) fn value_type(&mut self, ty: &Type) -> Id {
        self.stored_type(ty, None, Modifiers::empty())
    }

    pub(super) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.out.ty(Op::TypePointer, &[class as u32, pointee])
    }

    pub(super) fn stored_type(
        &mut self,
        ty: &Type,
        packing: Option<Packing>,
        order: Modifiers,
    ) -> Id {
        let stride = packing.map_or(0, |packing| packing.extent(ty, order).stride.max(1) as u32);
        match (ty, ty.numeric()) {
            (_, Some((basic, shape))) => {
                let is_word = basic == Basic::BOOL && packing.is_some();
                let scalar = self.out.scalar_type(if is_word { Basic::UINT } else { basic });
                match shape {
                    Shape::Matrix(rows @ 2.., columns @ 2..) => {
                        let row = self.out.repeated_type(Op::TypeVector, scalar, columns);
                        self.out.repeated_type(Op::TypeMatrix, row, rows)
                    }
                    // SPIR-V has no matrix of one row or column. This one has a row of the buffer for each scalar.
                    Shape::Matrix(..) if stride > basic.bits() / 8 => {
                        self.out.array_type(scalar, Some(shape.lanes()), stride)
                    }
                    _ => self.out.repeated_type(Op::TypeVector, scalar, shape.lanes()),
                }
            }
            (Type::Array(element, length), _) => {
                let element = self.stored_type(element, packing, order);
                self.out.array_type(element, *length, stride)
            }
            (Type::Record(record), _) => self.record_type(record, packing),
            (Type::Object(object), _) => self.object_type(object),
            _ => self.out.ty(Op::TypeVoid, &[]),
        }
    }

    fn record_type(&mut self, record: &Rc<Record>, packing: Option<Packing>) -> Id {
        let key = (Type::Record(record.clone()), packing);
        if let Some(&known) = self.structs.get(&key) {
            return known;
        }
        let fields = record.fields();
        let members =
            fields.iter().map(|it| self.stored_type(&it.ty, packing, it.modifiers)).collect();
        let id = self.out.struct_type(members);
        self.out.name(&[id], &record.name);
        for (field, index) in fields.iter().zip(0..) {
            self.out.name(&[id, index], &field.name);
            let Some((packing, layout)) = packing.and_then(|it| Some((it, record.layout(it)?)))
            else {
                continue;
            };
            self.is_too_large |= layout.extent.size > u32::MAX.into();
            self.out.decorate_member(
                [id, index],
                Decoration::Offset,
                &[layout.offsets[index as usize] as u32],
            );
            if let Some(text) = spelling(&field.ty, field.modifiers) {
                self.out.decorate_member(
                    [id, index],
                    Decoration::UserTypeGOOGLE,
                    &string_words(&text),
                );
            }
            if let matrix @ Type::Numeric(_, Shape::Matrix(2.., 2..)) = field.ty.without_arrays() {
                let stride = packing.extent(matrix, field.modifiers).stride as u32;
                let is_by_rows = field.has(Modifiers::ROW_MAJOR);
                let order = if is_by_rows { Decoration::ColMajor } else { Decoration::RowMajor };
                self.out.decorate_member([id, index], Decoration::MatrixStride, &[stride]);
                self.out.decorate_member([id, index], order, &[]);
            }
        }
        self.structs.insert(key, id);
        id
    }

    /// A buffer's value is a pointer, and with a counter it is two.
    fn object_type(&mut self, object: &Rc<Object>) -> Id {
        match object.form {
            Form::Stream(_) => self.out.scalar_type(Basic::UINT),
            Form::Sampled(image) => {
                let image = self.image_type(object, image);
                self.out.ty(Op::TypeSampledImage, &[image])
            }
            Form::Image(_) | Form::Sampler => self.descriptor_types(object)[0],
            _ => {
                self.out.require(Capability::VariablePointers);
                let blocks = self.descriptor_types(object);
                let pointers: Vec<Id> =
                    blocks.iter().map(|&it| self.pointer_type(class_of(object), it)).collect();
                let key = (Type::Object(object.clone()), None);
                match pointers[..] {
                    [only] => only,
                    _ => *self.structs.entry(key).or_insert_with(|| self.out.struct_type(pointers)),
                }
            }
        }
    }

    /// The types of a resource's variable, and of its counter's if it has one.
    pub(super) fn descriptor_types(&mut self, object: &Rc<Object>) -> Vec<Id> {
        let words = Type::from(Basic::UINT);
        let array = |element: &Type| Type::Array(Rc::new(element.clone()), None);
        let mut types = vec![match object.form {
            Form::Image(image) => self.image_type(object, image),
            Form::Constants => self.block_type(&object.element, Packing::Rows, object.order),
            Form::Structured => {
                self.block_type(&array(&object.element), Packing::Natural, object.order)
            }
            Form::Raw => self.block_type(&array(&words), Packing::Natural, object.order),
            _ => self.out.ty(Op::TypeSampler, &[]),
        }];
        types.extend(
            object.has_counter().then(|| self.block_type(&words, Packing::Natural, object.order)),
        );
        types
    }

    /// A `cbuffer` is a block itself. Anything else becomes the one member of a block.
    pub(super) fn block_type(&mut self, contents: &Type, packing: Packing, order: Modifiers) -> Id {
        let key = (contents.clone(), packing);
        if let Some(&known) = self.blocks.get(&key) {
            return known;
        }
        let record = match contents {
            Type::Record(record) if record.is_cbuffer => record.clone(),
            _ => Record::of(vec![Field::unnamed(contents.clone(), order)]),
        };
        let id = self.record_type(&record, Some(packing));
        self.out.decorate(id, Decoration::Block, &[]);
        self.blocks.insert(key, id);
        id
    }

    fn image_type(&mut self, object: &Object, image: Image) -> Id {
        use Capability::*;
        let is_storage = object.is_writable();
        let needed: &[_] = match image.dim {
            Dim::Dim1D => &[Image1D],
            Dim::DimBuffer => &[ImageBuffer],
            Dim::DimCube if image.is_arrayed => &[SampledCubeArray],
            Dim::DimSubpassData => &[InputAttachment],
            _ if is_storage && image.is_multisampled => &[StorageImageMultisample, ImageMSArray],
            _ => &[],
        };
        let wide = (object.channel().bits() == 64).then_some(Int64ImageEXT);
        for capability in needed
            .iter()
            .copied()
            .chain(wide)
            .chain(is_storage.then_some(StorageImageExtendedFormats))
        {
            self.out.require(capability);
        }
        let operands = [
            self.out.scalar_type(object.channel()),
            image.dim as u32,
            0,
            image.is_arrayed.into(),
            image.is_multisampled.into(),
            if is_storage || image.dim == Dim::DimSubpassData { 2 } else { 1 },
            if is_storage { format(object) } else { ImageFormat::Unknown } as u32,
        ];
        self.out.ty(Op::TypeImage, &operands)
    }
}
