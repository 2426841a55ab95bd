//! Containers on the command line, and the DXIL that `--frontend dxc` takes.

use crate::folder::{Folder, HLSL, assert_has};
use crate::support::{DXC, code, registers};

#[test]
fn a_folders_containers_are_compiled_only_when_asked() {
    let folder = Folder::new();
    // As DXC leaves it where it has no validator to sign it.
    folder.write("in/old.cso", DXC.compile(HLSL, &["-T", "ps_6_0"]).unwrap());
    assert_eq!(registers(&folder.compile("in/old.cso -O3")), ["b1 space2"]);
    assert_has(folder.run("in/old.cso --emit ir", 0).text(), "@shader.uniform.row.f32");
    assert_has(folder.run("opt in/old.cso --passes gvn", 0).text(), "'original'");

    folder.write("in/new.dxil", folder.compile("in/old.cso"));
    folder.run("in -o out", 1);
    folder.run("in -o out --containers", 0);
    assert_eq!(code(&folder.read("out/old.dxil")), code(&folder.read("out/new.dxil")));

    assert_has(&folder.run("in/old.cso -E other -o -", 1).stderr, "is a ps_6_0 with `main`");
    assert_has(&folder.run("link in/old.cso -o linked", 1).stderr, "a container cannot be linked");
}

#[test]
fn dxcs_spirv_serves_only_what_needs_it() {
    let folder = Folder::new();
    let takes_dxil = |source: &str, flags: &str| {
        folder.write("b.hlsl", source);
        let finished =
            folder.run(&format!("b.hlsl --frontend dxc --stage vertex --emit ir {flags}"), 0);
        (finished.text().contains("'original'"), finished.stderr)
    };
    let plain = "[[vk::binding(3)]] Buffer<float4> b; float4 main([[vk::location(2)]] uint n : N) : SV_Position";
    assert_eq!(takes_dxil(&format!("{plain} {{ return b[n]; }}"), ""), (true, String::new()));
    assert!(!takes_dxil(&format!("{plain} {{ return b[n]; }}"), "--flip-y").0);
    assert!(!takes_dxil(&format!("{plain} {{ printf(\"%u\", n); return 0; }}"), "").0);
    let (is_dxil, warning) = takes_dxil("void main(out float4 at : SV_Position) { at.x = 1; }", "");
    assert!(!is_dxil);
    assert_has(&warning, "DXC makes no DXIL of this");
}

#[test]
fn hlsl_through_dxc_gets_dxilcs_registers_and_the_lowest_model() {
    let folder = Folder::new();
    folder.write(
        "b.vs.hlsl",
        "struct Out { float2 a : A; float2 b[2] : B; float clip : SV_ClipDistance; float4 at : SV_Position; };
         StructuredBuffer<double> wide;
         Out main(uint id : SV_VertexID, float3 at : POSITION) {
             Out result = (Out)(float)wide[id];
             result.b[id] = at.xy;
             return result;
         }",
    );
    let places = |flags: &str| {
        let text = folder.run(&format!("b.vs.hlsl --frontend dxc --reflect - {flags}"), 0).stdout;
        let json: serde_json::Value = serde_json::from_slice(&text).unwrap();
        assert_eq!(json["shader_model"], "6.0");
        let outputs = json["entry_points"][0]["outputs"].as_array().unwrap().iter();
        Vec::from_iter(
            outputs.map(|it| [&it["register"], &it["mask"]].map(|it| it.as_u64().unwrap())),
        )
    };
    assert_eq!(places(""), [[1, 3], [2, 3], [3, 3], [30, 1], [0, 15]]);
    assert_eq!(places("--pack-varyings dxc"), [[0, 3], [0, 12], [1, 12], [2, 1], [3, 15]]);
}
