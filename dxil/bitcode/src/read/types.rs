//! Reads the type table.

use super::{Extent, Fault, Reader, SHORT_RECORD, ensure, narrow, text_of, unknown};
use crate::codes::{block, types};
use crate::model::{Type, TypeId};

/// For a type without a name, which the text spells out at each use.
const MAX_PARTS: u64 = 4096;

impl Reader<'_> {
    pub(super) fn read_types(&mut self) -> Result<(), Fault> {
        let (mut name, mut count) = (String::new(), 0);
        self.records(block::TYPES, |reader, code, operands| {
            match code {
                types::COUNT => count = operands.first().copied().unwrap_or(0),
                types::NAME => name = text_of(operands)?,
                _ => {
                    let ty = reader.type_record(code, operands, &mut name)?;
                    reader.add_type(ty)?;
                }
            }
            Ok(())
        })?;
        self.stream.strictly(count == self.types.len() as u64, "the count of types is wrong")
    }

    fn type_record(&self, code: u32, operands: &[u64], name: &mut String) -> Result<Type, Fault> {
        let mut take_name = || std::mem::take(name).into_boxed_str();
        Ok(match (code, operands) {
            (types::VOID, _) => Type::Void,
            (types::LABEL, _) => Type::Label,
            (types::METADATA, _) => Type::Metadata,
            (types::HALF, _) => Type::Half,
            (types::FLOAT, _) => Type::Float,
            (types::DOUBLE, _) => Type::Double,
            (types::INTEGER, &[bits @ 1..=64]) => Type::Int(bits as u32),
            (types::INTEGER, &[bits]) => return unknown("integer width", bits),
            (types::POINTER, &[pointee, ref space @ ..]) => Type::Pointer {
                pointee: self.ty(pointee)?,
                address_space: narrow(space.first().copied().unwrap_or(0))?,
            },
            (types::ARRAY, &[length, element]) => {
                Type::Array { element: self.value_type(element)?, length }
            }
            (types::VECTOR, &[length, element]) => {
                Type::Vector { element: self.value_type(element)?, length: narrow(length)? }
            }
            (types::OPAQUE, _) => Type::Opaque { name: take_name() },
            (types::LITERAL_STRUCT | types::NAMED_STRUCT, &[packed, ref fields @ ..]) => {
                Type::Struct {
                    name: (code == types::NAMED_STRUCT).then(take_name),
                    fields: fields.iter().map(|&f| self.value_type(f)).collect::<Result<_, _>>()?,
                    packed: packed != 0,
                }
            }
            (types::FUNCTION, &[variadic, result, ref parameters @ ..]) => {
                let or = |number, special| match self.ty(number)? {
                    ty if ty == special => Ok(ty),
                    _ => self.value_type(number),
                };
                let parameters = parameters.iter().map(|&number| or(number, TypeId::METADATA));
                Type::Function {
                    result: or(result, TypeId::VOID)?,
                    parameters: parameters.collect::<Result<_, _>>()?,
                    variadic: variadic != 0,
                }
            }
            (_, []) => return Err(SHORT_RECORD.into()),
            _ => return unknown("type record", code),
        })
    }

    fn add_type(&mut self, ty: Type) -> Result<(), Fault> {
        // Other records make types too, all of them small.
        self.type_extents.resize(self.module.types().len(), Extent::LEAF);
        let parts = ty.parts().map(|part| self.type_extents[part.index()]);
        let extent = match ty {
            Type::Struct { name: Some(_), .. } => {
                Extent { parts: 1, ..Extent::around(parts, u64::MAX)? }
            }
            _ => Extent::around(parts, MAX_PARTS)?,
        };
        if let Type::Pointer { pointee, .. } = ty {
            let is_function = self.module.signature(pointee).is_some();
            ensure(
                is_function || self.module.holds_values(pointee),
                "a pointer points to no value",
            )?;
        }
        self.types.push(self.module.intern_type(ty));
        self.type_extents.resize(self.module.types().len(), extent);
        Ok(())
    }
}
