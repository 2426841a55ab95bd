//! Work graphs: what is said about a node, and the faults that it can have.

use dxilc_container::PartName;
use dxilc_harness::suite::DXC;
use dxilc_inspect::{CheckOptions, Rule, check, listing, reflect};
use dxilc_ops::OpTable;
use serde_json::json;

use crate::damage::{Edit, edit, expect_faults, with_part};
use crate::samples::sample;

#[test]
fn a_node_is_reflected_and_listed() {
    let reflection = reflect(sample("-DGRAPH")).unwrap();
    let node = &reflection.entry_points.iter().find(|it| it.name == "spread").unwrap().properties;
    assert_eq!(node["launch"], "Broadcasting");
    assert_eq!(node["max_dispatch_grid"], json!([16, 16, 1]));
    assert_eq!(
        node["inputs"][0]["grid_field"],
        json!({ "offset": 4, "component_type": "U32", "components": 2 })
    );
    assert_eq!(node["outputs"][0]["target"], json!({ "name": "bounce", "index": 1 }));
    assert_eq!(node["outputs"][1]["shares_max_records_with"], 0);

    let text = listing(sample("-DGRAPH"), OpTable::standard()).unwrap();
    for line in [
        ";   shares the input of: bounce[1]",
        ";   output 2: EmptyOutputArray<0 bytes>, to ticks[0], 5 nodes, at most 3 records",
    ] {
        assert!(text.lines().any(|it| it == line), "`{line}` is not in\n{text}");
    }
}

#[test]
fn the_tables_of_nodes_must_follow_the_metadata() {
    // The last word names the list of a node's inputs.
    let bytes = with_part(sample("-DGRAPH"), PartName::RUNTIME_DATA, |part| {
        let word = part.len() - 4;
        part.copy_within(word - 4..word, word);
    });
    let faults = check(&bytes, OpTable::standard(), CheckOptions::default());
    assert!(matches!(&faults[..], [only] if only.message.contains("`Nodes`")), "{faults:?}");
    assert!(DXC.validate(&bytes).is_err());
}

#[test]
fn faults_that_the_validator_finds_are_found() {
    const EDITS: &[Edit] = &[
        edit(Rule::Node, "more than one input", "!50 = !{!51}", "!50 = !{!51, !51}"),
        edit(Rule::Node, "another kind of launch", "i32 1, i32 97,", "i32 1, i32 65,"),
        edit(
            Rule::Node,
            "launched as a grid",
            "flattenedThreadIdInGroup.i32(i32 96)",
            "groupId.i32(i32 94, i32 0)",
        ),
        edit(
            Rule::Node,
            "no op has made",
            "241, %dx.types.NodeRecordHandle %18",
            "241, %dx.types.NodeRecordHandle undef",
        ),
        edit(
            Rule::OpStage,
            "has no group",
            "define void @watch() {",
            "define void @watch() {\n call void @dx.op.barrierByMemoryType(i32 244, i32 2, i32 3)",
        ),
        edit(
            Rule::OpStage,
            "one thread",
            "define void @watch() {",
            "define void @watch() {\n %slope = call float @dx.op.unary.f32(i32 83, float 1.0)",
        ),
        edit(Rule::StageLimit, "threads", "!52 = !{i32 3,", "!52 = !{i32 1025,"),
        edit(
            Rule::StageLimit,
            "wave size",
            "!{i32 16, i32 64, i32 32}",
            "!{i32 16, i32 64, i32 24}",
        ),
    ];
    expect_faults(sample("-DGRAPH"), EDITS, |bytes| DXC.validate(bytes).is_err());
}

#[test]
fn faults_that_the_validator_overlooks_are_found() {
    const EDITS: &[Edit] = &[
        edit(Rule::Node, "names nothing", "(i32 247, i32 2)", "(i32 247, i32 3)"),
        edit(Rule::Node, "other records", "{ i32 97, i32 12 }", "{ i32 97, i32 16 }"),
        edit(Rule::Node, "an array of outputs", "i32 1, i32 26,", "i32 1, i32 10,"),
        edit(Rule::Runtime, "needs one grid", "i32 18, !45, ", ""),
        edit(Rule::Runtime, "too large", "!{i32 2, i32 3, i32 1}", "!{i32 2, i32 65536, i32 1}"),
        edit(
            Rule::Runtime,
            "within its record",
            "!{i32 4, i32 5, i32 2}",
            "!{i32 4, i32 5, i32 3}",
        ),
        edit(Rule::Runtime, "no other output", "i32 4, i32 0, i32 6,", "i32 4, i32 1, i32 6,"),
    ];
    expect_faults(sample("-DGRAPH"), EDITS, |bytes| DXC.validate(bytes).is_ok());
}
