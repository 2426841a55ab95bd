//! Our records against those of `llvm-tblgen --dump-json`.

use super::records::{Kind, Record, Records, Value};
use dxilc_harness::tools;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

// Anonymous records are numbered differently, so both sides write them out in place.

fn our_record(records: &Records, record: &Record) -> Json {
    let mut fields: Json =
        record.fields().map(|(name, value)| (name, our_value(records, value))).collect();
    fields["!superclasses"] = record.classes.iter().map(|name| &**name).collect();
    fields["!name"] = record.name.as_deref().into();
    fields
}

fn our_value(records: &Records, value: &Value) -> Json {
    match &value.kind {
        Kind::Unset => Json::Null,
        Kind::Int(number) => json!(number),
        Kind::String(text) => json!(**text),
        Kind::List(items) => items.iter().map(|item| our_value(records, item)).collect(),
        Kind::Dag(dag) => {
            let argument = |(value, label): &(_, Option<_>)| {
                json!([our_value(records, value), label.as_deref()])
            };
            let arguments: Json = dag.arguments.iter().map(argument).collect();
            json!({"operator": our_value(records, &dag.operator), "args": arguments})
        }
        Kind::Record(index) => match &records.all[*index].name {
            Some(name) => json!({"def": **name}),
            None => our_record(records, &records.all[*index]),
        },
        Kind::Parameter(_) | Kind::Instance(_) => panic!("a value was left unevaluated"),
    }
}

fn their_record(dump: &Json, record: &Json) -> Json {
    let fields = record.as_object().unwrap().iter().filter(|(name, _)| !name.starts_with('!'));
    let mut fields: Json = fields.map(|(name, value)| (name, their_value(dump, value))).collect();
    fields["!superclasses"] = record["!superclasses"].clone();
    fields["!name"] =
        if record["!anonymous"] == true { Json::Null } else { record["!name"].clone() };
    fields
}

fn their_value(dump: &Json, value: &Json) -> Json {
    if let Some(items) = value.as_array() {
        return items.iter().map(|item| their_value(dump, item)).collect();
    }
    match value["def"].as_str() {
        Some(name) if dump[name]["!anonymous"] == true => their_record(dump, &dump[name]),
        Some(name) => json!({"def": name}),
        None if value["kind"] == "dag" => json!({
            "operator": their_value(dump, &value["operator"]),
            "args": their_value(dump, &value["args"]),
        }),
        None => value.clone(),
    }
}

fn compare(path: &str) {
    let mut command = Command::new(tools::llvm_tool("llvm-tblgen").unwrap());
    let dump = tools::run(command.args(["--dump-json", "-I", "..", "-I", ".", path])).unwrap();
    let dump: Json = serde_json::from_slice(&dump).unwrap();
    let theirs = dump.as_object().unwrap().iter().filter(|(name, _)| !name.starts_with('!'));
    let theirs: BTreeSet<_> =
        theirs.map(|(_, record)| their_record(&dump, record).to_string()).collect();

    let text = fs::read_to_string(path).unwrap();
    let records = super::read(&[crate::read::STANDARD, (path, &text)]).unwrap();
    let ours: BTreeSet<_> =
        records.all.iter().map(|record| our_record(&records, record).to_string()).collect();
    assert!(ours.len() > 280);
    let different: Vec<_> = ours.symmetric_difference(&theirs).collect();
    assert!(different.is_empty(), "{different:#?}");
}

#[test]
fn the_standard_files_read_as_in_llvm() {
    compare("format.td");
}

#[test]
fn every_construct_reads_as_in_llvm() {
    compare("tests/data/syntax.td");
}

#[test]
fn an_extension_reads_as_in_llvm() {
    compare("tests/data/extension.td");
}
