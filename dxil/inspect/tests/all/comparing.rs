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
        let mut comparison = compared(bytes, &rebuilt(bytes, |_, _| ()));
        // `rebuilt` leaves that part out.
        comparison.differences.retain(|it| it.subject != "root signature" || it.second.is_some());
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
            { "topic": "stage", "subject": "profile", "first": "ps_6_0", "second": "ps_6_1", "noticeable": true },
            { "topic": "signatures", "subject": "input A0", "first": "register 0 xyz. F32 Linear", "second": "register 0 xy.. F32 Linear", "noticeable": true },
            { "topic": "bindings", "subject": "t1 space0", "first": "TypedBuffer [1] components=1 element_type=F32", "second": "RawBuffer [1]", "noticeable": true },
            { "topic": "flags", "subject": "raw_and_structured_buffers", "first": null, "second": "set", "noticeable": true },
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

#[test]
fn bindings_must_match_only_as_far_as_a_host_could_notice() {
    let mut thresholds = Thresholds::default();
    thresholds.must_match = vec![Topic::Bindings];
    let (texel, element) = ("r[uint2(0, 0)].x", "r[0].x");
    let sampled = "t.Sample(r, a.x).x";
    let cases = [
        (false, ["cbuffer c { float r; }", "cbuffer c { float4 r; }"], "r.x"),
        (false, ["Texture2D<float> r", "Texture2D<float4> r"], texel),
        (false, ["Texture2D<float> r", "Texture2D<min16float> r"], texel),
        (false, ["Texture2D<float> r", "Texture2D<unorm float> r"], texel),
        (false, ["Texture2DMS<float> r", "Texture2DMS<float, 4> r"], texel),
        (false, ["RWBuffer<float> r", "globallycoherent RWBuffer<float> r"], element),
        (true, ["globallycoherent RWBuffer<float> r", "RWBuffer<float> r"], element),
        (true, ["cbuffer c { float4 r; }", "cbuffer c { float4 r; float s; }"], "r.x"),
        (true, ["cbuffer c { float r; }", "tbuffer c { float r; }"], "r"),
        (true, ["Texture2D<float> r", "Texture2D<uint> r"], texel),
        (true, ["Texture2D<int> r", "Texture2D<uint> r"], texel),
        (true, ["RWTexture2D<float> r", "RWTexture2D<unorm float> r"], texel),
        (true, ["Texture2DMS<float, 8> r", "Texture2DMS<float, 4> r"], texel),
        (true, ["Texture2D r", "Texture2D r : register(t1)"], texel),
        (true, ["Texture2D r", "Texture2D r : register(t0, space1)"], texel),
        (true, ["Texture2D r", "RWTexture2D<float4> r"], texel),
        (true, ["Buffer r", "Texture1D r"], element),
        (true, ["Buffer r[2]", "Buffer r[]"], "r[0][0].x"),
        (true, ["StructuredBuffer<float2> r", "StructuredBuffer<float3> r"], element),
        (true, ["RWBuffer<float> r", "RasterizerOrderedBuffer<float> r"], element),
        (true, ["static float r = 1", "float r"], "r"),
    ];
    let check = |noticeable, first: Vec<u8>, second: Vec<u8>| {
        let comparison = compared(&first, &second);
        assert!(
            comparison.differences.iter().any(|it| it.topic == Topic::Bindings),
            "{comparison}"
        );
        assert_eq!(!comparison.violations(&thresholds).is_empty(), noticeable, "{comparison}");
    };
    for (noticeable, declarations, result) in cases {
        let [first, second] = declarations.map(|it| pixel(&format!("{it};"), result));
        check(noticeable, first, second);
    }
    let counted = |result| pixel("RWStructuredBuffer<float> r;", result);
    check(true, counted("r[0]"), counted("r[r.IncrementCounter()]"));
    let comparing = pixel("Texture1D t; SamplerComparisonState r;", "t.SampleCmp(r, a.x, 0)");
    check(true, pixel("Texture1D t; SamplerState r;", sampled), comparing);
    let rooted = |root: &str| pixel(&format!("float r; [RootSignature(\"{root}\")]"), "r");
    check(true, rooted("CBV(b0)"), rooted("CBV(b0, flags = DATA_VOLATILE)"));
}
