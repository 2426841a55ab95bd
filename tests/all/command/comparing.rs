//! `dxilc compare`: what a host could notice, and what the shaders compute.

#[cfg(feature = "run")]
use dxilc_harness::suite::compile;

use crate::folder::Folder;
#[cfg(feature = "run")]
use crate::folder::assert_has;

#[test]
fn bindings_match_dxcs_whatever_the_rounding_and_the_components() {
    let folder = Folder::new();
    folder.write(
        "a.ps.hlsl",
        "cbuffer Light { float3 direction; }; Texture2D<float> shade; Buffer<unorm float2> tint;
         float main() : SV_Target { return shade[uint2(0, 0)] * direction.x * tint[0].y; }",
    );
    folder.run("compare a.ps.hlsl --must-match bindings", 0);
}

/// A definition that changes the results, and a place where that shows.
#[cfg(feature = "run")]
type Change = (&'static str, &'static str);

/// For each stage: its profile, and a shader with the macro `CHANGE`.
#[cfg(feature = "run")]
const SHADERS: [(&str, &str, &[Change]); 3] = [
    (
        "cs_6_6",
        "struct Item { float weight; uint count; };
         cbuffer Settings { float scale; uint steps; };
         RWStructuredBuffer<Item> items; RWByteAddressBuffer bytes; RWTexture2D<float2> picture;
         [numthreads(4, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
             Item item = items[id.x];
             for (uint n = 0; n < steps + item.count; n++) item.weight = sin(item.weight) * scale;
             uint word = id.x + 1;
             float2 texel = item.weight;
             CHANGE;
             items[id.x] = item;
             bytes.Store2(id.x * 8, uint2(word, asuint(item.weight)));
             picture[id.xy] = texel;
         }",
        &[("item.count++", "u0 space0 at byte 4"), ("word++", "u1 space0"), ("texel.y*=-1", "u2 space0")],
    ),
    (
        "ps_6_0",
        "Texture2D pictures[2]; SamplerState smooth; bool is_lit;
         float3 main(float4 p : SV_Position, float2 uv : UV, float fog : FOG, uint n : N, float3 up : UP) : SV_Target1 {
             float3 colour = pictures[NonUniformResourceIndex(n & 1)].Sample(smooth, uv).rgb * fog + up;
             CHANGE;
             return colour;
         }",
        &[
            ("colour+=uv.x-fog", "target1 at"),
            ("if(p.x>31)discard", "target1 at 31,0"),
            ("if(!is_lit)colour=0", "in run 2"),
            ("colour=max(colour,up)", "in run 3"),
        ],
    ),
    (
        "vs_6_0",
        "float4x4 view;
         struct Vertex { float4 p : SV_Position; float2 uv : UV; float fog : FOG; uint n : N; float cut : SV_ClipDistance; };
         Vertex main(float3 p : POSITION, float3 up : NORMAL, float2x2 turn : TURN, uint n : SV_InstanceID) {
             Vertex v = { mul(view, float4(p, 1)), mul(turn, up.xy), up.z, n, p.x };
             CHANGE;
             return v;
         }",
        &[
            ("v.fog=p.z", "FOG0.x of vertex 0"),
            ("v.n=0", "N0.x of vertex 16"),
            ("v.p.w*=2", "SV_POSITION0.w"),
            ("v.cut=0", "SV_CLIPDISTANCE0.x"),
        ],
    ),
];

#[cfg(feature = "run")]
#[test]
fn execution_passes_both_compilers_and_finds_each_change() {
    let folder = Folder::new();
    for (profile, hlsl, changes) in SHADERS {
        folder.write("a.hlsl", hlsl);
        let both = folder.run(&format!("compare a.hlsl -T {profile} -DCHANGE= --execute"), 0);
        assert_has(both.text(), "Results:    the same");
        let with = |change: &str| compile(hlsl, &format!("-T{profile} -DCHANGE={change}"));
        folder.write("first.dxil", with(""));
        for (change, place) in changes {
            println!("with {change}");
            folder.write("second.dxil", with(change));
            let finished = folder.run("compare first.dxil second.dxil --execute", 1);
            assert_has(&finished.stderr, "the results differ");
            assert_has(&finished.stderr, place);
        }
    }
}

#[cfg(feature = "run")]
#[test]
fn what_cannot_be_run_does_not_pass() {
    let folder = Folder::new();
    let compute = |body| {
        format!("RWStructuredBuffer<uint> n; [numthreads(1, 1, 1)] void main() {{ {body} }}")
    };
    let cases = [
        ("counter", compute("n.IncrementCounter();"), "cs_6_0", "a buffer with a counter"),
        ("idle", compute("if (n[0] > 99) n[0] = 0;"), "cs_6_0", "no result"),
        ("rays", "[shader(\"raygeneration\")] void main() {}".into(), "lib_6_3", "lib_6_3"),
    ];
    for (name, hlsl, profile, _) in &cases {
        folder.write(&format!("all/{name}.dxil"), compile(hlsl, &format!("-T{profile}")));
    }
    let finished = folder.run("compare all all --execute --json", 1);
    let json: serde_json::Value = serde_json::from_slice(&finished.stdout).unwrap();
    for (index, (.., reason)) in cases.iter().enumerate() {
        let execution = &json["files"][index]["comparison"]["execution"];
        assert_eq!(execution["verdict"], "not_run");
        assert_has(execution["detail"].as_str().unwrap(), reason);
    }
}
