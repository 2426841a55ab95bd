//! The types of variables as nodes of debug information. Debuggers know vectors and matrices by the
//! names and template parameters that DXC gives them. No type has padding.

use dxilc_bitcode::{DebugValue, MetadataId, Module};
use rustc_hash::FxHashMap;

use super::{DataId, DataType, DataTypes, Number, Shape};
use crate::enums::ComponentType;

const PUBLIC: u32 = 3;

pub(super) struct TypeNodes<'a> {
    pub all: &'a DataTypes,
    file: MetadataId,
    known: FxHashMap<DataId, MetadataId>,
    scalars: FxHashMap<Number, MetadataId>,
}

/// A name, a type and its bits.
type Field = (String, MetadataId, u32);

impl<'a> TypeNodes<'a> {
    pub fn new(all: &'a DataTypes, file: MetadataId) -> Self {
        Self { all, file, known: FxHashMap::default(), scalars: FxHashMap::default() }
    }

    pub fn node(&mut self, module: &mut Module, ty: DataId) -> MetadataId {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let all = self.all;
        let node = match &all[ty] {
            &DataType::Number(number) => self.number(module, number),
            DataType::Array { .. } => {
                let (mut inner, mut ranges) = (ty, Vec::new());
                while let DataType::Array { element, length, .. } = all[inner] {
                    ranges.push(module.md_debug("DISubrange", false, &[("count", length.into())]));
                    inner = element;
                }
                let fields = [
                    ("tag", DebugValue::Dwarf("DW_TAG_array_type")),
                    ("baseType", self.node(module, inner).into()),
                    ("size", all.bits(ty).into()),
                    ("elements", module.md_tuple(&ranges).into()),
                ];
                module.md_debug("DICompositeType", false, &fields)
            }
            DataType::Struct { name, members } => {
                let field = |it: &super::Member| {
                    (it.name.clone(), self.node(module, it.ty), all.bits(it.ty))
                };
                let fields: Vec<_> = members.iter().map(field).collect();
                self.record(module, "DW_TAG_structure_type", name, &fields)
            }
        };
        self.known.insert(ty, node);
        node
    }

    fn scalar(&mut self, module: &mut Module, number: Number) -> MetadataId {
        let number = Number { shape: Shape::Scalar, ..number };
        let encoding = match number.scalar {
            ComponentType::I1 => "DW_ATE_boolean",
            ComponentType::I16 | ComponentType::I32 | ComponentType::I64 => "DW_ATE_signed",
            scalar if scalar.is_float() => "DW_ATE_float",
            _ => "DW_ATE_unsigned",
        };
        let fields = [
            ("name", number.scalar_name().into()),
            ("size", (8 * number.bytes()).into()),
            ("encoding", DebugValue::Dwarf(encoding)),
        ];
        *self
            .scalars
            .entry(number)
            .or_insert_with(|| module.md_debug("DIBasicType", false, &fields))
    }

    fn number(&mut self, module: &mut Module, number: Number) -> MetadataId {
        let (scalar, element) = (self.scalar(module, number), number.scalar_name());
        let (name, counts, members): (_, _, Vec<_>) = match number.shape {
            Shape::Scalar => return scalar,
            Shape::Vector(length) => {
                let name = |at: u32| "xyzw".get(at as usize..=at as usize).map(String::from);
                (
                    format!("vector<{element}, {length}>"),
                    vec![("element_count", length)],
                    (0..length).map(|at| name(at).unwrap_or_else(|| format!("c{at}"))).collect(),
                )
            }
            Shape::Matrix { rows, columns, .. } => {
                let name = |at| format!("_{}{}", at / columns + 1, at % columns + 1);
                (
                    format!("matrix<{element}, {rows}, {columns}>"),
                    vec![("row_count", rows), ("col_count", columns)],
                    (0..rows * columns).map(name).collect(),
                )
            }
        };
        let bits = 8 * number.bytes();
        let members: Vec<_> = members.into_iter().map(|it| (it, scalar, bits)).collect();
        let class = self.record(module, "DW_TAG_class_type", &name, &members);

        let int = Number { scalar: ComponentType::I32, is_minimum: false, ..number };
        let (int, first) =
            (self.scalar(module, int), [("name", "element".into()), ("type", scalar.into())]);
        let mut parameters = vec![module.md_debug("DITemplateTypeParameter", false, &first)];
        for (name, count) in counts {
            let value = module.md_i32(count);
            let fields = [("name", name.into()), ("type", int.into()), ("value", value.into())];
            parameters.push(module.md_debug("DITemplateValueParameter", false, &fields));
        }
        let parameters = module.md_tuple(&parameters);
        module.set_debug_fields(class, &[("templateParams", parameters.into())]);
        let short_name = number.to_string();
        let fields = [
            ("tag", DebugValue::Dwarf("DW_TAG_typedef")),
            ("name", short_name.as_str().into()),
            ("file", self.file.into()),
            ("baseType", class.into()),
        ];
        module.md_debug("DIDerivedType", false, &fields)
    }

    fn record(&self, module: &mut Module, tag: &str, name: &str, members: &[Field]) -> MetadataId {
        let fields =
            [("tag", DebugValue::Dwarf(tag)), ("name", name.into()), ("file", self.file.into())];
        let (record, mut end) = (module.md_debug("DICompositeType", false, &fields), 0u32);
        let mut elements = Vec::new();
        for (name, ty, bits) in members {
            let fields = [
                ("tag", DebugValue::Dwarf("DW_TAG_member")),
                ("name", name.as_str().into()),
                ("scope", record.into()),
                ("file", self.file.into()),
                ("baseType", (*ty).into()),
                ("size", (*bits).into()),
                ("offset", end.into()),
                ("flags", PUBLIC.into()),
            ];
            elements.push(module.md_debug("DIDerivedType", false, &fields));
            end += bits;
        }
        let elements = module.md_tuple(&elements);
        module.set_debug_fields(record, &[("size", end.into()), ("elements", elements.into())]);
        record
    }
}
