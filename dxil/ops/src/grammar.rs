//! The JSON grammar: an op table, together with the facts of `format.td`.

use crate::error::Result;
use crate::read::STANDARD;
use crate::tablegen::{self, Def, Records};
use crate::{Op, OpTable, Operand, Scalar, StructOverload, Type};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The grammar's `version`. It rises when a field is removed or changes its meaning.
pub const GRAMMAR_VERSION: u32 = 1;

/// The JSON Schema of [`OpTable::grammar`].
pub const GRAMMAR_SCHEMA: &str = include_str!("../grammar.schema.json");

pub(crate) const FORMAT: (&str, &str) = ("format.td", include_str!("../format.td"));

impl OpTable {
    /// DXIL's ops, structs, enumerations, metadata, flags and container parts, as JSON text that
    /// follows [`GRAMMAR_SCHEMA`].
    pub fn grammar(&self) -> String {
        // Both files are part of this crate, and its tests read them.
        let files = [STANDARD, FORMAT];
        let mut grammar = tablegen::read(&files)
            .and_then(|records| format_facts(&records).map_err(|fault| fault.locate(&files)))
            .unwrap_or_else(|error| panic!("{error}"));
        grammar["version"] = GRAMMAR_VERSION.into();
        grammar["ops"] = self.ops.iter().map(|op| self.op_json(op)).collect();
        grammar["classes"] = self.classes_json();
        grammar["structs"] = self.structs_json();
        grammar["shaderFlags"] = self.flags_json();
        format!("{grammar:#}\n")
    }

    /// The names of the flags that `op` implies.
    pub fn flag_names(&self, op: &Op) -> impl Iterator<Item = &str> {
        let mask = op.flags;
        self.flags.iter().filter(move |flag| mask >> flag.bit & 1 == 1).map(|flag| &*flag.name)
    }

    fn op_json(&self, op: &Op) -> Value {
        let names =
            |scalars: &[Scalar]| scalars.iter().map(|scalar| scalar.name()).collect::<Vec<_>>();
        let later: BTreeMap<_, _> = op
            .later_overloads
            .iter()
            .map(|(scalar, model)| (scalar.name(), model.to_string()))
            .collect();
        let stages: BTreeMap<_, _> = op
            .stages()
            .map(|stage| (stage.name(), op.least_model(stage).map(|model| model.to_string())))
            .collect();
        json!({
            "name": op.name,
            "opcode": op.opcode,
            "class": op.class,
            "description": op.doc,
            "result": op.result.to_string(),
            "operands": op.operands.iter().map(operand_json).collect::<Value>(),
            "overloads": names(&op.overloads),
            "laterOverloads": later,
            "vectorOverloads": names(&op.vector_overloads),
            "structOverload": op.struct_overload.map(|how| match how {
                StructOverload::Pointer => "pointer",
                StructOverload::Value => "value",
                StructOverload::Matrix => "matrix",
            }),
            "furtherOverloads": Vec::from_iter(op.further_overloads.iter().map(|set| json!({
                "overloads": names(&set.scalars),
                "vectorOverloads": names(&set.vectors),
                "matrix": set.matrix,
            }))),
            "attribute": op.attribute().map(|attribute| attribute.name()),
            "traits": op.traits.iter().map(|found| found.name()).collect::<Value>(),
            "shaderFlags": self.flag_names(op).collect::<Value>(),
            "shaderModel": op.first_model().to_string(),
            "stages": stages,
        })
    }

    fn classes_json(&self) -> Value {
        let mut classes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for op in self.ops.iter() {
            classes.entry(&op.class).or_default().push(&op.name);
        }
        let class =
            |(name, ops)| json!({"name": name, "function": format!("dx.op.{name}"), "ops": ops});
        classes.into_iter().map(class).collect()
    }

    fn structs_json(&self) -> Value {
        let structs = self.structs.iter().map(|found| {
            let field = |field: &Operand| json!({"name": field.name, "type": field.ty.to_string()});
            json!({
                "name": Type::Struct(found.name.clone()).to_string(),
                "description": found.doc,
                "fields": found.fields.iter().map(field).collect::<Value>(),
                "suffixSeparator": found.is_overloaded().then_some(&found.separator),
                "fillsRow": found.fills_row,
            })
        });
        structs.collect()
    }

    fn flags_json(&self) -> Value {
        let flags = self.flags.iter().map(|flag| {
            json!({
                "name": flag.name,
                "description": flag.doc,
                "bit": flag.bit,
                "featureBit": flag.feature_bit,
            })
        });
        flags.collect()
    }
}

fn operand_json(operand: &Operand) -> Value {
    json!({"name": operand.name, "type": operand.ty.to_string(), "constant": operand.constant})
}

fn format_facts(records: &Records) -> Result<Value> {
    let all = |class, convert: fn(Def<'_>) -> Result<Value>| {
        records.defs(class).map(convert).collect::<Result<Value>>()
    };
    Ok(json!({
        "enumerations": all("Enumeration", enumeration_json)?,
        "metadata": {
            "named": all("Named", entry_json)?,
            "attachments": all("Attachment", entry_json)?,
            "layouts": all("Layout", layout_json)?,
        },
        "containerParts": all("Part", part_json)?,
    }))
}

fn described(def: Def<'_>) -> Result<Value> {
    Ok(json!({"name": def.get("name")?.string()?, "description": def.get("doc")?.string()?}))
}

fn enumeration_json(def: Def<'_>) -> Result<Value> {
    let mut values = vec![];
    for (node, name) in def.get("values")?.dag()?.1 {
        let number = node.def().map_or(Ok(node), |constant| constant.get("value"))?;
        values.push(json!({"name": name, "value": number.int::<u32>()?}));
    }
    let mut enumeration = described(def)?;
    enumeration["mask"] = def.bit("mask")?.into();
    enumeration["values"] = values.into();
    Ok(enumeration)
}

fn entry_json(def: Def<'_>) -> Result<Value> {
    let mut entry = described(def)?;
    entry["type"] = def.get("type")?.string()?.into();
    if let Some(tag) = def.optional("tag") {
        entry["tag"] = tag.int::<u32>()?.into();
    }
    Ok(entry)
}

fn layout_json(def: Def<'_>) -> Result<Value> {
    let mut layout = described(def)?;
    layout["tagged"] = def.bit("tagged")?.into();
    layout["entries"] = def.get("entries")?.list(|entry| entry_json(entry.def()?))?.into();
    Ok(layout)
}

fn part_json(def: Def<'_>) -> Result<Value> {
    let presence = |field| Ok(def.get(field)?.def()?.name().to_lowercase());
    Ok(json!({
        "name": def.get("fourCC")?.string()?,
        "description": def.get("doc")?.string()?,
        "inShader": presence("inShader")?,
        "inLibrary": presence("inLibrary")?,
    }))
}
