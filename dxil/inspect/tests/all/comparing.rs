//! Differences, counts, thresholds and the code diff.

use dxilc_harness::suite::compile;
use dxilc_inspect::{
    CompareOptions, Comparison, Thresholds, Topic, compare, mean_operations_ratio,
};
use dxilc_ops::OpTable;
use serde_json::json;

use crate::damage::rebuilt;
use crate::samples::for_each;

fn compared(first: &[u8], second: &[u8]) -> Comparison {
    compare(first, second, OpTable::standard(), CompareOptions::default().code_diff(true)).unwrap()
}

fn pixel(declarations: &str, result: &str) -> Vec<u8> {
    compile(
        &format!("{declarations} float main(float3 a : A) : SV_Target {{ return {result}; }}"),
        "-T ps_6_0",
    )
}

#[test]
fn a_reassembled_shader_is_the_same() {
    for_each(|bytes| {
        let comparison = compared(bytes, &rebuilt(bytes, |_, _| ()));
        let is_same =
            comparison.differences.is_empty() && comparison.code_diff.as_deref() == Some("");
        if is_same && comparison.operations.ratio() == 1.0 {
            Ok(())
        } else {
            Err(comparison.to_string())
        }
    });
}

#[test]
fn repackaging_does_not_change_the_operations() {
    // Three loads, five for the sum of products, a store and a return.
    let spelled_out = pixel("", "a.x * a.x + a.y * a.y + a.z * a.z");
    for packed in ["dot(a, a)", "mad(a.x, a.x, mad(a.y, a.y, a.z * a.z))"] {
        let operations = compared(&spelled_out, &pixel("", packed)).operations;
        assert_eq!((operations.first, operations.second), (10, 10), "{packed}");
    }
    // A handle, a load, a store and a return: the extractvalue and the bitcast are free.
    assert_eq!(compared(&spelled_out, &pixel("uint bits;", "asfloat(bits)")).operations.second, 4);
}

#[test]
fn differences_show_in_json_and_table_and_cross_thresholds() {
    let first = pixel("Buffer<float> b : register(t1);", "b[0]");
    let second = compile(
        "ByteAddressBuffer b : register(t1); float main(float2 a : A) : SV_Target { return b.Load(a.x); }",
        "-T ps_6_1",
    );
    let comparison = compared(&first, &second);
    let found: serde_json::Value = serde_json::from_str(&comparison.to_json()).unwrap();
    assert_eq!(found["version"], 1);
    assert_eq!(found["op_counts"]["LoadInput"], json!({ "first": 0, "second": 1 }));
    assert_eq!(
        found["differences"],
        json!([
            { "topic": "stage", "subject": "profile", "first": "ps_6_0", "second": "ps_6_1" },
            { "topic": "signatures", "subject": "input A0", "first": "register 0 xyz. F32 Linear", "second": "register 0 xy.. F32 Linear" },
            { "topic": "bindings", "subject": "t1 space0", "first": "TypedBuffer [1] components=1 element_type=F32", "second": "RawBuffer [1]" },
            { "topic": "flags", "subject": "raw_and_structured_buffers", "first": null, "second": "set" },
        ])
    );
    let table = comparison.to_string();
    assert!(
        table.starts_with("Operations: 4 and 7 (ratio 1.750)")
            && table.contains("  LoadInput  0      1       +1"),
        "{table}"
    );

    let mut thresholds = Thresholds::default();
    assert_eq!(comparison.violations(&thresholds), [""; 0]);
    thresholds.max_operations_ratio = Some(1.75);
    thresholds.must_match = vec![Topic::Bindings];
    assert_eq!(comparison.violations(&thresholds), ["the containers differ in bindings"]);
    thresholds.max_operations_ratio = Some(1.7);
    assert_eq!(comparison.violations(&thresholds).len(), 2);
    let mean = mean_operations_ratio([&comparison, &compared(&second, &first)]).unwrap();
    assert!((mean - 1.0).abs() < 1e-12);
}

#[test]
fn one_more_instruction_does_not_disturb_the_rest_of_the_diff() {
    let chain = |start: &str| pixel("", &format!("frac(sqrt(exp2(log2(sin(cos({start}))))))"));
    let diff = compared(&chain("a.x"), &chain("abs(a.x)")).code_diff.unwrap();
    let added: Vec<_> =
        diff.lines().filter_map(|line| line.strip_prefix("+  %")?.split('.').next()).collect();
    assert_eq!(added, ["FAbs", "Cos", "Sin"], "{diff}");
}
