//! Which pairs of stages link.

use dxilc_inspect::link_mismatches;

use crate::samples::{compile, sample};

fn mismatches(producer: &[u8], consumer: &[u8]) -> Vec<String> {
    link_mismatches(producer, consumer).unwrap().iter().map(ToString::to_string).collect()
}

fn pixel(inputs: &str) -> Vec<u8> {
    compile(&format!("float4 main({inputs}) : SV_Target {{ return 0; }}"), "-T ps_6_5")
}

#[test]
fn each_input_needs_an_output_in_the_same_place() {
    let vertex = compile(
        "void main(out float4 p : SV_Position, out float3 a : A1, out float4 b : B) { p = b = 0; a = 0; }",
        "-T vs_6_0",
    );
    let against =
        |inputs: &str| mismatches(&vertex, &pixel(&format!("float4 p : SV_Position, {inputs}")));
    assert_eq!(
        against("float2 a : a1, bool front : SV_IsFrontFace, uint id : SV_PrimitiveID"),
        [""; 0]
    );
    assert_eq!(against("float3 a : A2"), ["A2 is not an output of the stage before"]);
    assert_eq!(against("float4 b : B"), ["B0 is written to register 2 and read from register 1"]);
    assert_eq!(against("float4 a : A1"), ["A1 is written as xyz. and read as xyzw"]);
    assert_eq!(against("int3 a : A1"), ["A1 is written and read as different types"]);
}

#[test]
fn patch_constants_link_too() {
    let triangle = r#" -DSHAPE="tri" -DOUTPUT="triangle_cw" -DEDGES=3 -DINSIDES=1"#;
    let hull = sample(&format!("hull{triangle}"));
    assert_eq!(mismatches(hull, sample(&format!("evaluate{triangle}"))), [""; 0]);
    let quad = sample(r#"evaluate -DSHAPE="quad" -DOUTPUT="point" -DEDGES=4 -DINSIDES=2"#);
    assert!(
        mismatches(hull, quad)
            .contains(&"SV_TessFactor3 is not an output of the stage before".into())
    );
}

#[test]
fn a_mesh_shader_links_by_name_with_its_primitive_outputs() {
    let mesh = sample("ms_6_5 -E mesh");
    assert_eq!(mismatches(mesh, &pixel("uint material : MATERIAL, float2 uv : TEXCOORD")), [""; 0]);
    assert_eq!(
        mismatches(mesh, &pixel("float3 uv : TEXCOORD")),
        ["TEXCOORD0 is written as xy.. and read as xyz."]
    );
    assert_eq!(mismatches(sample("as_6_5 -E amplify"), mesh), [""; 0]);
    let small = compile(
        "struct P { uint a; }; [numthreads(1, 1, 1)] void main() { P p = { 1 }; DispatchMesh(1, 1, 1, p); }",
        "-T as_6_5",
    );
    assert_eq!(mismatches(&small, mesh), ["20 bytes of payload are read, and 4 written"]);
}

#[test]
fn only_the_first_stream_reaches_the_rasterizer() {
    let geometry = sample("gs_6_1 -E streams");
    assert_eq!(
        mismatches(geometry, &pixel("float4 p : SV_Position, float2 uv : TEXCOORD")),
        [""; 0]
    );
    assert_eq!(
        mismatches(geometry, &pixel("float4 p : SV_Position, float2 uv : TEXCOORD1")).len(),
        1
    );
}

#[test]
fn stages_must_be_in_order() {
    assert_eq!(
        mismatches(sample("ps_6_0 -E plain"), sample("-E empty")),
        ["a Vertex shader cannot follow a Pixel shader"]
    );
}
