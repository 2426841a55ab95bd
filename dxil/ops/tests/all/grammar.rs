//! The JSON grammar follows its schema and refers only to what it defines.

use dxilc_ops::{GRAMMAR_SCHEMA, OpTable, Stage};
use serde_json::{Value, json};

fn grammar(table: &OpTable) -> Value {
    serde_json::from_str(&table.grammar()).unwrap()
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap().iter()
}

fn find<'a>(array: &'a Value, name: &str) -> Option<&'a Value> {
    items(array).find(|item| item["name"] == name)
}

#[test]
fn the_schema_takes_the_grammar_and_refuses_a_damaged_one() {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:grammar", serde_json::from_str(GRAMMAR_SCHEMA).unwrap()).unwrap();
    let schema = compiler.compile("urn:grammar", &mut schemas).unwrap();
    let mut grammar = grammar(&OpTable::standard().extended("new.td", crate::EXTENSION).unwrap());
    assert_eq!(items(&grammar["ops"]).count(), OpTable::standard().ops.len() + 2);
    schemas.validate(&grammar, schema).unwrap_or_else(|error| panic!("{error:#}"));
    grammar["ops"][7]["result"] = json!("float");
    assert!(schemas.validate(&grammar, schema).is_err());
}

#[test]
fn an_op_has_all_its_facts() {
    let grammar = grammar(OpTable::standard());
    let expected = json!({
        "name": "QuadOp", "opcode": 123, "class": "quadOp", "result": "T",
        "description": OpTable::standard().op(123).unwrap().doc,
        "operands": [
            {"name": "value", "type": "T", "constant": false},
            {"name": "kind", "type": "i8", "constant": true},
        ],
        "overloads": ["f16", "f32", "f64", "i8", "i16", "i32", "i64"],
        "vectorOverloads": ["f16", "f32", "f64", "i8", "i16", "i32", "i64"],
        "laterOverloads": {}, "structOverload": null, "furtherOverloads": [], "attribute": null,
        "traits": ["Wave"], "shaderFlags": ["WaveOps"], "shaderModel": "6.0",
        "stages": {
            "Pixel": "6.0", "Compute": "6.0", "Library": "6.0", "Mesh": "6.0",
            "Amplification": "6.0", "Node": "6.0",
        },
    });
    assert_eq!(find(&grammar["ops"], "QuadOp"), Some(&expected));
}

#[test]
fn stages_have_the_numbers_of_shader_kinds() {
    let grammar = grammar(OpTable::standard());
    let stages =
        Stage::ALL.iter().map(|&stage| json!({"name": stage.name(), "value": stage as u32}));
    assert_eq!(
        find(&grammar["enumerations"], "ShaderKind").unwrap()["values"],
        stages.collect::<Value>()
    );
}

#[test]
fn every_type_in_metadata_is_defined() {
    const PLAIN: &[&str] =
        &["i1", "i8", "i32", "i64", "float", "string", "function", "global", "node"];
    let grammar = grammar(OpTable::standard());
    let metadata = &grammar["metadata"];
    let entries = items(&metadata["layouts"]).flat_map(|layout| items(&layout["entries"]));
    for entry in entries.chain(items(&metadata["named"])).chain(items(&metadata["attachments"])) {
        let name =
            entry["type"].as_str().unwrap().trim_matches(['[', ']', '?']).trim_start_matches("i8:");
        let defined = find(&metadata["layouts"], name).or(find(&grammar["enumerations"], name));
        assert!(PLAIN.contains(&name) || defined.is_some(), "{entry}");
    }
}
