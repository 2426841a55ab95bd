//! Writes the type table.

use super::Writer;
use super::bits::is_char6;
use super::numbering::TableType;
use crate::codes::Encoding::{Array, Char6, Fixed, Literal, Vbr};
use crate::codes::{block, types};
use crate::model::*;

impl Writer<'_> {
    pub(super) fn write_types(&mut self) {
        let Self { module, numbers, out, type_width, record, .. } = self;
        let ty = Fixed(*type_width);
        let open = out.enter_block(block::TYPES, 4, 0);
        let plain_pointer = out.define(types::POINTER, &[ty, Literal(0)]);
        let function = out.define(types::FUNCTION, &[Fixed(1), Array, ty]);
        let literal_struct = out.define(types::LITERAL_STRUCT, &[Fixed(1), Array, ty]);
        let char6_name = out.define(types::NAME, &[Array, Char6]);
        let named_struct = out.define(types::NAMED_STRUCT, &[Fixed(1), Array, ty]);
        let array = out.define(types::ARRAY, &[Vbr(8), ty]);
        out.record(types::COUNT, &[numbers.type_order.len() as u64]);

        for &entry in &numbers.type_order {
            let ty = match entry {
                TableType::Other(id) => &module[id],
                TableType::Pointer { pointee, address_space } => {
                    &Type::Pointer { pointee, address_space }
                }
            };
            if let Type::Struct { name: Some(name), .. } | Type::Opaque { name } = ty {
                if !is_char6(name.as_bytes()) {
                    out.text_record(types::NAME, &[], name.as_bytes());
                } else if !name.is_empty() {
                    out.abbreviated_text(&char6_name, &[], name.as_bytes());
                }
            }
            let mut list = |abbreviation, flag: bool| {
                record.push(flag.into());
                record.extend(ty.parts().map(|part| numbers.ty(part)));
                out.abbreviated(abbreviation, record);
                record.clear();
            };
            match *ty {
                Type::Struct { name: None, packed, .. } => list(&literal_struct, packed),
                Type::Struct { packed, .. } => list(&named_struct, packed),
                Type::Function { variadic, .. } => list(&function, variadic),
                Type::Void => out.record(types::VOID, &[]),
                Type::Label => out.record(types::LABEL, &[]),
                Type::Metadata => out.record(types::METADATA, &[]),
                Type::Half => out.record(types::HALF, &[]),
                Type::Float => out.record(types::FLOAT, &[]),
                Type::Double => out.record(types::DOUBLE, &[]),
                Type::Int(bits) => out.record(types::INTEGER, &[bits.into()]),
                Type::Pointer { pointee, address_space: 0 } => {
                    out.abbreviated(&plain_pointer, &[numbers.ty(pointee), 0]);
                }
                Type::Pointer { pointee, address_space } => {
                    out.record(types::POINTER, &[numbers.ty(pointee), address_space.into()]);
                }
                Type::Array { element, length } => {
                    out.abbreviated(&array, &[length, numbers.ty(element)]);
                }
                Type::Vector { element, length } => {
                    out.record(types::VECTOR, &[length.into(), numbers.ty(element)]);
                }
                Type::Opaque { .. } => out.record(types::OPAQUE, &[0]),
            }
        }
        out.end_block(open);
    }
}
