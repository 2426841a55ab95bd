//! Which pairs of stages link.

use dxilc_harness::suite::compile;
use dxilc_inspect::{link_mismatches, pipeline_mismatches};

use crate::samples::sample;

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
    assert_eq!(mismatches(&small, mesh), ["the payload has 20 bytes, and the task shader sends 4"]);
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

fn of_pipeline(containers: &[&[u8]], views: Option<u32>) -> Vec<String> {
    let mismatches = pipeline_mismatches(containers, views).unwrap();
    mismatches.iter().map(|it| format!("{}: {it}", it.container)).collect()
}

#[test]
fn what_is_read_must_be_written() {
    let vertex = compile(
        "struct V { float4 p : SV_Position; float4 a : A; }; V main() { V v; v.p = 0; v.a.xyz = 1; return v; }",
        "-T vs_6_0",
    );
    let reading = |columns: &str| {
        let source = format!(
            "float4 main(float4 p : SV_Position, float4 a : A) : SV_Target {{ return a.{columns}; }}"
        );
        of_pipeline(&[&compile(&source, "-T ps_6_0"), &vertex], None)
    };
    assert_eq!(reading("xyzz"), [""; 0]);
    assert_eq!(reading("xyzw"), ["0: A0 is read in ...w, which is never written"]);
    let nowhere = compile("float main() : A { return 1; }", "-T vs_6_0");
    assert_eq!(
        mismatches(&nowhere, &pixel("")),
        ["the stage before gives the rasterizer no position"]
    );
}

#[test]
fn a_domain_shader_declares_what_the_hull_shader_does() {
    const SOURCE: &str = r#"
        struct Point { float2 a : A; EXTRA };
        struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; CONSTANT };
        Patch patch() { return (Patch)1; }
        [domain("tri")] [partitioning("integer")] [outputtopology("point")] [outputcontrolpoints(3)]
        [patchconstantfunc("patch")] Point hull() { return (Point)1; }
        [domain("tri")] float4 main(Patch p, OutputPatch<Point, POINTS> c) : SV_Position { return c[0].a.x; }"#;
    let stage = |flags, extra, constant, points| {
        let source = SOURCE.replace("EXTRA", extra).replace("CONSTANT", constant);
        compile(&source.replace("POINTS", points), flags)
    };
    let (extra, constant) = ("float4 b : B;", "float4 c : C;");
    let hull = stage("-T hs_6_0 -E hull", extra, constant, "3");
    let against =
        |extra, constant, points| mismatches(&hull, &stage("-T ds_6_0", extra, constant, points));
    assert_eq!(against(extra, constant, "3"), [""; 0]);
    assert_eq!(
        against("", constant, "3"),
        ["B0 is an output of the hull shader, and is not declared here"]
    );
    assert_eq!(
        against(extra, "", "3"),
        ["C0 is an output of the hull shader, and is not declared here"]
    );
    assert_eq!(against("float3 b : B;", constant, "3"), ["B0 is written as xyzw and read as xyz."]);
    assert_eq!(against(extra, constant, "4"), ["4 control points are read, and 3 written"]);
}

#[test]
fn view_instancing_pairs_elements_by_their_order() {
    let vertex = compile(
        "void main(uint view : SV_ViewID, out float4 p : SV_Position, out float3 a : A, out float4 b : B) { p = b = view; a = 0; }",
        "-T vs_6_1",
    );
    let against = |inputs: &str, views| {
        of_pipeline(&[&vertex, &pixel(&format!("float4 p : SV_Position, {inputs}"))], views)
    };
    assert_eq!(against("float3 a : A", None), [""; 0]);
    assert_eq!(against("float2 a : A", Some(0)), [""; 0]);
    assert!(against("float2 a : A", None)[0].starts_with("1: A0 differs in size"));
    assert!(
        against("float3 a : A, bool f : SV_IsFrontFace", None)[0]
            .starts_with("1: SV_IsFrontFace0 meets B0")
    );
}

#[test]
fn what_differs_between_views_counts_for_each_through_the_stages() {
    let vertex =
        compile("float2 main(uint view : SV_ViewID) : A { return float2(view, 1); }", "-T vs_6_1");
    let geometry = |column: &str| {
        let source = format!(
            "struct In {{ float2 a : A; }}; struct Out {{ float4 p : SV_Position; float4 b[10] : B; }};
             [maxvertexcount(1)] void main(point In i[1], inout PointStream<Out> s) {{ s.Append((Out)i[0].a.{column}); }}"
        );
        compile(&source, "-T gs_6_1")
    };
    assert_eq!(of_pipeline(&[&vertex, &geometry("y")], Some(4)), [""; 0]);
    assert_eq!(of_pipeline(&[&vertex, &geometry("x")], Some(2)), [""; 0]);
    assert_eq!(
        of_pipeline(&[&vertex, &geometry("x")], Some(3)),
        ["1: with 3 views the outputs are 132 scalars, which do not fit 32 registers"]
    );
    let mesh = compile(
        r#"struct V { float4 p : SV_Position; float4 b[3] : B; };
        [outputtopology("line")] [numthreads(1, 1, 1)] void main(uint view : SV_ViewID, out vertices V v[256]) {
            SetMeshOutputCounts(1, 0); v[0] = (V)view; }"#,
        "-T ms_6_5",
    );
    assert_eq!(of_pipeline(&[&mesh], None), [""; 0]);
    assert_eq!(
        of_pipeline(&[&mesh], Some(3)),
        ["0: with 3 views there are 49152 bytes of output, and 32768 are allowed"]
    );
}

#[test]
fn one_root_signature_serves_every_stage() {
    let root = |text: &str| compile(&format!("#define ROOT \"{text}\""), "-T rootsig_1_1 -E ROOT");
    let vertex = compile("float4 main(float4 p : P) : SV_Position { return p; }", "-T vs_6_0");
    let pixel = compile("float4 tint; float4 main() : SV_Target { return tint; }", "-T ps_6_0");
    let whole = root("RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0)");
    assert_eq!(of_pipeline(&[&whole, &vertex, &pixel], None), [""; 0]);
    assert_eq!(
        of_pipeline(&[&root("CBV(b1)"), &vertex, &pixel, &whole], None),
        [
            "3: its root signature is not that of the other containers",
            "1: the root signature does not fit: it does not allow an input layout",
            "2: the root signature does not fit: it does not bind all of b0 in space 0",
        ]
    );
}
