//! The JSON and the table of `reflect`.

use dxilc_inspect::reflect;
use serde_json::{Value, json};

use crate::damage::rebuilt;
use crate::samples::{for_each, sample};

fn as_json(bytes: &[u8]) -> Value {
    serde_json::from_str(&reflect(bytes).unwrap().to_json()).unwrap()
}

#[test]
fn the_json_has_resources_and_signatures() {
    let found = as_json(sample("vs_6_0 -E plain"));
    assert_eq!(
        (&found["version"], &found["profile"], &found["validator"]),
        (&json!(1), &json!("vs_6_0"), &json!("1.8"))
    );
    assert_eq!(found["shader_flags"], json!(["raw_and_structured_buffers"]));
    assert_eq!(
        found["resources"],
        json!([
            { "name": "shifts", "class": "Srv", "kind": "StructuredBuffer", "space": 0, "register": 4, "count": 1, "properties": { "stride": 12 } },
            { "name": "Camera", "class": "Cbv", "kind": "CBuffer", "space": 1, "register": 2, "count": 1, "properties": { "size": 68 } },
        ])
    );
    assert_eq!(
        found["entry_points"][0]["outputs"][1],
        json!({
            "semantic": "TEXCOORD", "index": 1, "system_value": "Arbitrary", "component_type": "F32",
            "interpolation": "Linear", "register": 0, "mask": 12, "used": 12, "stream": 0,
        })
    );
}

#[test]
fn the_json_has_each_stages_properties() {
    let properties = |name: &str| as_json(sample(name))["entry_points"][0]["properties"].take();
    assert_eq!(
        properties("-E wave_range"),
        json!({ "threads": [32, 1, 1], "wave_size": { "min": 16, "max": 64, "preferred": 32 } })
    );
    assert_eq!(
        properties("as_6_5 -E amplify"),
        json!({ "threads": [4, 1, 1], "payload_size": 20 })
    );
    assert_eq!(
        properties("-E strips"),
        json!({ "input": "TriangleWithAdjacency", "topology": "TriangleStrip", "max_vertices": 6, "instances": 3, "stream_mask": 1 })
    );
}

#[test]
fn the_table_shows_bindings_signatures_and_the_root_signature() {
    let table = reflect(sample("rooted.hlsl -T ps_6_0 -E main")).unwrap().to_string();
    for line in [
        "  t1 space0  1      Texture2D  colors  components=4 element_type=F32",
        "  UV0       0         xy..  xy..  F32   Linear         0",
        "  Pixel: table of t0 space0 [2], u4 space0 []",
    ] {
        assert!(table.lines().any(|found| found == line), "{line} is not in\n{table}");
    }
    for_each(|bytes| reflect(bytes).map(drop).map_err(|error| error.to_string()));
}

#[test]
fn names_stay_text() {
    let name = "a\x1b[31m\u{9b}\u{202e}\n";
    let bytes = rebuilt(sample("vs_6_0 -E plain"), |_, program| {
        program.resources[0].name = name.into();
        program.entry_points[0].name = name.into();
        program.entry_points[0].inputs[0].semantic = name.into();
    });
    let reflection = reflect(&bytes).unwrap();
    for text in [reflection.to_string(), reflection.to_json()] {
        assert!(
            text.chars().all(|character| character == '\n' || (' '..='~').contains(&character)),
            "{text:?}"
        );
    }
    assert_eq!(as_json(&bytes)["resources"][0]["name"], name);
}
