//! With `--pack-varyings dxc`, a stage of ours stands in for one of DXC's.

use dxilc_container::{Container, PartName, read_signature};
use dxilc_harness::run::{Compiled, Level, Request, Runner, Test};
use dxilc_harness::suite::compile;

use super::stated::ROUTES;
use super::*;

const STAGES: &str = r#"
static const uint COUNT = (7 - 1) / 2;
typedef vector<float, 2> Pair;
struct Inner { float a : A; Pair b : B; };
struct Vertex {
    Pair uv : UV; float3 near : SV_ClipDistance1; float4 at : SV_Position; float k[COUNT] : K2;
    nointerpolation float flat : FLAT; int i : I; Inner inner; float2 far : SV_ClipDistance0;
    centroid float2 c : C; float cull : SV_CullDistance; noperspective float n : N;
    row_major float3x2 r : R; float3x2 m : M; float after : M2; uint instance : SV_InstanceID;
};
struct Point { float3 p : P; float4 at : SV_Position; float q : Q; };
struct Patch {
    float2 u : U; float edges[3] : SV_TessFactor; float w : W; float inside : SV_InsideTessFactor;
    float3 a[2] : A; float2 tall[4] : TALL;
};
struct Routed { Point corner; uint id : SV_PrimitiveID; uint i : I; uint layer : SV_RenderTargetArrayIndex; };

Vertex vs(uint id : SV_VertexID, float unread : UNREAD, float2x3 w : W, float3 at : AT) {
    Vertex v = (Vertex)0;
    v.at = float4(at, id + w[0][2]);
    return v;
}
float4 ps(Vertex v, bool front : SV_IsFrontFace, uint id : SV_PrimitiveID) : SV_Target {
    return v.m[2][1] + v.after + v.far.y + id;
}
Patch patch(InputPatch<Point, 3> points) { Patch p = (Patch)0; p.w = points[2].q; return p; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("patch")]
Point hs(InputPatch<Point, 3> points, uint i : SV_OutputControlPointID) { return points[i]; }
[domain("tri")]
void ds(Patch p, OutputPatch<Point, 3> points, float3 l : SV_DomainLocation, out Point o) {
    o = points[1];
    o.q = l.x * p.tall[3].y + p.edges[1];
}
[maxvertexcount(1)]
void gs(triangle Point points[3], uint id : SV_PrimitiveID, inout PointStream<Routed> stream) {
    Routed r = { points[2], id, 1, 2 };
    stream.Append(r);
}
"#;

/// What the runtime links by.
fn registers(container: &[u8]) -> Vec<String> {
    let container = Container::read(container).unwrap();
    let names = [PartName::INPUTS, PartName::OUTPUTS, PartName::PATCH_OR_PRIMITIVE];
    let parts = names.into_iter().filter_map(|name| container.part(name));
    let rows = parts.flat_map(|part| {
        let rows = read_signature(part.data).unwrap().into_iter();
        rows.filter(|row| row.register.is_some()).map(move |row| {
            let rest = (row.index, row.register, row.mask, row.system_value, row.component_type);
            format!("{} {} {rest:?}", part.name, row.semantic)
        })
    });
    rows.collect()
}

#[test]
fn every_element_lies_where_dxcs_does() {
    let folder = Folder::new();
    folder.write("s.hlsl", STAGES);
    for stage in ["vs", "hs", "ds", "gs", "ps"] {
        let flags = format!("-T {stage}_6_0 -E {stage}");
        let theirs = registers(&compile(STAGES, &flags));
        for route in ROUTES {
            let ours = folder.compile(&format!("s.hlsl {flags} {route} --pack-varyings dxc"));
            assert_eq!(registers(&ours), theirs, "{stage} {route}");
        }
    }
}

const VARYINGS: &str = "struct Between {
    float2 a : A; float4 at : SV_Position; nointerpolation float b : B; float3x2 m : M;
    float k[2] : K; int i : I; float c : M2;
};";

#[test]
fn a_draw_takes_one_stage_from_each_compiler() {
    let vertex = "Between main(uint id : SV_VertexID) {
        Between o;
        o.at = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
        o.a = float2(1, 2); o.b = 3; o.m = float3x2(4, 5, 6, 7, 8, 9);
        o.k[0] = 10; o.k[1] = 11; o.i = 12; o.c = 13;
        return o;
    }";
    let pixel = "float4 main(Between v) : SV_Target {
        return float4(v.a.y * 100 + v.b, v.m[0][1] * 100 + v.m[2][0], v.k[1] * 100 + v.i, v.c);
    }";
    let [vertex, pixel] = [vertex, pixel].map(|function| format!("{VARYINGS}\n{function}\n"));
    let test = Test::parse(&format!(
        "dxilc-test 1\ninputs source\nshader vertex hlsl\n{vertex}end\nshader fragment hlsl\n{pixel}end\n\
        texture colour format=rgba32f size=1x1\ndraw 3 targets=colour\n\
        expect colour ulp=4 203 508 1112 13\n"
    ));
    let (test, folder, mut runner) = (test.unwrap(), Folder::new(), Runner::new().unwrap());
    let stages = [("vs_6_0", &vertex), ("ps_6_0", &pixel)];
    for (route, own) in ROUTES.into_iter().flat_map(|route| [(route, 0), (route, 1)]) {
        let mut containers = stages.map(|(profile, text)| compile(text, &format!("-T {profile}")));
        let (profile, text) = stages[own];
        folder.write("s.hlsl", text);
        containers[own] =
            folder.compile(&format!("s.hlsl -T {profile} {route} --pack-varyings dxc"));
        folder.write("0.dxil", &containers[0]);
        folder.write("1.dxil", &containers[1]);
        folder.run("check --pipeline 0.dxil 1.dxil", 0);
        let mixed = containers.map(|container| Compiled { container, placements: vec![] });
        let outcome = runner.run(&test, &[Level::Default], &|_: &Request| Ok(mixed.to_vec()));
        outcome.unwrap_or_else(|error| panic!("{profile} {route}: {error}"));
    }
}

#[test]
fn linking_keeps_dxcs_registers_and_refuses_what_dxc_would_not_link() {
    let folder = Folder::new();
    let vertex = format!("{VARYINGS} Between main() {{ return (Between)0; }}");
    folder.write("s.vs.hlsl", &vertex);
    folder.write("s.ps.hlsl", "float2 main(float2 a : A) : SV_Target { return a; }");
    folder.run("link s.vs.hlsl s.ps.hlsl --pack-varyings dxc -o out", 0);
    let linked = folder.read("out/s.vs.hlsl.dxil");
    assert_eq!(registers(&linked), registers(&compile(&vertex, "-T vs_6_0")));

    folder.write("s.ps.hlsl", "float main(float c : M2) : SV_Target { return c; }");
    let refused = folder.run("link s.vs.hlsl s.ps.hlsl --pack-varyings dxc -o out", 1);
    assert_has(&refused.stderr, "the stages do not fit");
}

#[test]
fn what_cannot_be_packed_is_refused() {
    let folder = Folder::new();
    for (parameters, message) in [
        ("min16float h : H", "`h` has 16 bits"),
        ("float4 k[20] : K, float4 l[13] : L", "32 registers"),
    ] {
        folder.write("s.hlsl", format!("float main({parameters}) : SV_Target {{ return 1; }}"));
        assert_has(&folder.run("s.hlsl -T ps_6_0 --pack-varyings dxc", 1).stderr, message);
    }
}
