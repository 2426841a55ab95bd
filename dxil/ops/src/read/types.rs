//! Reads types, operand lists and `dx.types` structs.

use super::{labelled, symbol};
use crate::error::{Result, fault};
use crate::tablegen::{Node, Records};
use crate::{Operand, Scalar, Struct, Type};
use std::collections::BTreeMap;

pub(super) fn read_scalar(node: Node<'_>) -> Result<Scalar> {
    Scalar::from_name(node.def()?.name())
        .map_or_else(|| fault(node.at(), "expected a scalar type, such as `f32`"), Ok)
}

pub(super) fn read_type(node: Node<'_>) -> Result<Type> {
    let def = node.def()?;
    Ok(match def.name() {
        "void" => Type::Void,
        "T" => Type::Overload,
        "Element" => Type::Element,
        name if !name.is_empty() && def.is("Struct") => Type::Struct(def.get("name")?.text()?),
        _ if def.is("Lanes") => Type::Lanes(read_scalar(def.get("element")?)?),
        _ if def.is("FurtherT") => Type::Further(def.get("position")?.int()?),
        _ if def.is("GroupSharedPointer") => {
            Type::Shared(def.get("pointee")?.def()?.get("position")?.int()?)
        }
        _ if def.is("VectorOfLength") => {
            let element = def.get("element")?;
            let scalar = (element.def()?.name() != "T").then(|| read_scalar(element));
            match def.get("length")?.int()? {
                length @ 1..=1024 => Type::Vector(scalar.transpose()?, length),
                _ => return fault(node.at(), "a vector has 1 to 1024 elements"),
            }
        }
        _ if def.is("Pointer") => Type::Pointer(read_scalar(def.get("pointee")?)?),
        name => match Scalar::from_name(name) {
            Some(scalar) => Type::Scalar(scalar),
            None => return fault(node.at(), "this cannot be the type of a value here"),
        },
    })
}

pub(super) fn read_operands(node: Node<'_>) -> Result<Vec<Operand>> {
    let mut operands = vec![];
    for (node, label) in labelled(node)? {
        let Ok(def) = node.def() else {
            return fault(node.at(), format!("`${label}` needs a type, as in `i32:${label}`"));
        };
        let node = if def.is("Role") { def.get("base")? } else { node };
        let def = node.def()?;
        let constant = def.is("Imm");
        let ty = read_type(if constant { def.get("base")? } else { node })?;
        if ty == Type::Void {
            return fault(node.at(), "an operand cannot be `void`");
        }
        operands.push(Operand { name: label.to_owned().into(), ty, constant });
    }
    Ok(operands)
}

pub(super) fn read_structs(records: &Records) -> Result<Vec<Struct>> {
    let mut structs = BTreeMap::new();
    for def in records.defs("Struct") {
        let definition = Struct {
            name: symbol(def.get("name")?)?,
            doc: def.get("doc")?.text()?,
            fields: read_operands(def.get("fields")?)?.into(),
            separator: def.get("separator")?.text()?,
            fills_row: def.bit("fillsRow")?,
        };
        let plain = |field: &Operand| {
            matches!(field.ty, Type::Scalar(_) | Type::Pointer(_) | Type::Overload)
        };
        if definition.fields.is_empty() || !definition.fields.iter().all(plain) {
            return fault(def.at(), "a struct has fields, which are scalars, pointers or `T`");
        }
        if structs.insert(definition.name.clone(), definition).is_some() {
            return fault(def.at(), "there is already a struct of this name");
        }
    }
    Ok(structs.into_values().collect())
}
