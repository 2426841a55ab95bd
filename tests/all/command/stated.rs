//! What HLSL states and SPIR-V cannot: root signatures, the greatest tessellation factor, libraries.

use dxilc::{Compiler, RootParameter, RootSignature};
use dxilc_container::{Container, PartName};
use dxilc_frontends::Translator;
use dxilc_harness::suite::compile;

use super::*;
use crate::support::options;

/// Through glslang, through DXC's DXIL, and through its SPIR-V, which a shift of registers needs.
pub const ROUTES: [&str; 3] = ["", "--frontend dxc", "--frontend dxc --shift t=0"];

const ROOTED: &str = r#"
#define LAYOUT "RootConstants(num32BitConstants = 4, b0), DescriptorTable(SRV(t0)), StaticSampler(s0)"
#define TEXT(words) #words
#define TABLE(count) "DescriptorTable(CBV(b0), SRV(t0, numDescriptors = " TEXT(count) "), \
    UAV(u0)), "
#define OTHER TABLE(3) \
    "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT)"
cbuffer Tint : register(b0) { float4 tint; };
Texture2D image : register(t0);
SamplerState smooth : register(s0);

[RootSignature(LAYOUT)]
float4 main(float2 uv : UV) : SV_Target { return image.Sample(smooth, uv) * tint; }
[RootSignature(OTHER ", SRV(t9)")] [earlydepthstencil]
float4 other() : SV_Target { return tint; }
[RootSignature("not read")] void helper() {}
"#;

fn root_part(container: &[u8]) -> Option<&[u8]> {
    Container::read(container).unwrap().part(PartName::ROOT_SIGNATURE).map(|part| part.data)
}

fn folder_with(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("s.hlsl", source);
    folder
}

#[test]
fn the_root_signature_is_dxcs() {
    let folder = folder_with(ROOTED);
    for flags in [
        "",
        "-E other",
        "-E other -rootsig-define LAYOUT",
        "-E other -D BARE=CBV(b0) -rootsig-define BARE -force-rootsig-ver rootsig_1_0",
    ] {
        let theirs = compile(ROOTED, &format!("-T ps_6_0 {flags}"));
        for route in ROUTES {
            let ours = folder.compile(&format!("s.hlsl -T ps_6_0 -WX {flags} {route}"));
            assert!(root_part(&ours).is_some());
            assert_eq!(root_part(&ours), root_part(&theirs), "{flags} {route}");
        }
    }
}

#[test]
fn it_is_written_alone_and_can_be_stripped() {
    let (folder, alone) = (folder_with(ROOTED), compile(ROOTED, "-T rootsig_1_1 -E LAYOUT"));
    for route in ROUTES {
        let line = format!("s.hlsl -T ps_6_0 {route}");
        let stripped = folder.compile(&format!("{line} -Qstrip_rootsignature -Frs s.rts"));
        assert_eq!((root_part(&stripped), &folder.read("s.rts")), (None, &alone));
        let embedded = folder.compile(&format!("{line} --embed-root-signature"));
        assert_eq!(root_part(&embedded), root_part(&alone));
        let asked = folder.run(&format!("s.hlsl -T rootsig_1_1 -E LAYOUT {route} -Fo -"), 0);
        assert_eq!(asked.stdout, alone);
    }
    folder.run("s.hlsl -T ps_6_0 --emit ir -o s.ll", 0);
    assert_eq!(root_part(&folder.compile("s.ll")), root_part(&alone));
}

#[test]
fn one_literal_may_be_long() {
    let views = (0..30).map(|it| format!("SRV(t{it}, visibility = SHADER_VISIBILITY_ALL), \\\n"));
    let source = format!("#define LONG \"{}CBV(b0)\"\n", String::from_iter(views));
    let ours = folder_with(&source).run("s.hlsl -T rootsig_1_0 -E LONG -Fo -", 0).stdout;
    assert_eq!(ours, compile(&source.replace("\\\n", ""), "-T rootsig_1_0 -E LONG"));
}

#[test]
fn a_wrong_root_signature_is_refused() {
    let folder = Folder::new();
    for (arguments, message) in [
        (r#""CBV(b1)""#, "does not bind all of b0 in space 0"),
        (r#""CBV(b0, visibility = SHADER_VISIBILITY_VERTEX)""#, "does not bind all of b0"),
        (r#""CBV(b0), RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS)""#, "denies"),
        (r#""CBV(b0), RootFlags(LOCAL_ROOT_SIGNATURE)""#, "LOCAL_ROOT_SIGNATURE"),
        (
            "\"CBV(b0), \"\n  \"SRV(u0)\"",
            r#"s.hlsl:3:3: error: the root signature is wrong at "u0)""#,
        ),
        ("4", "s.hlsl:2:16: error: `RootSignature` takes a string literal"),
    ] {
        let main = "float4 main() : SV_Target { return tint; }";
        folder.write("s.hlsl", format!("float4 tint;\n[RootSignature({arguments})] {main}"));
        assert_has(&folder.run("s.hlsl -T ps_6_0", 1).stderr, message);
    }
    let warned = folder.run("a.hlsl -T ps_6_0 -rootsig-define ABSENT", 0);
    assert_has(&warned.stderr, "there is no macro `ABSENT`");
}

#[test]
fn linked_stages_share_one_root_signature() {
    let folder = Folder::new();
    folder.write("s.ps.hlsl", ROOTED);
    let link = |head: &str, status| {
        let main = "float4 main(out float2 uv : UV) : SV_Position { uv = 0; return at; }";
        folder.write("s.vs.hlsl", format!("{head} {main}"));
        folder.run("link s.vs.hlsl s.ps.hlsl --embed-root-signature -o out", status).stderr
    };
    link("float4 at;", 0);
    let theirs = compile(ROOTED, "-T ps_6_0");
    for stage in ["vs", "ps"].map(|stage| folder.read(&format!("out/s.{stage}.hlsl.dxil"))) {
        judge(&stage);
        assert_eq!(root_part(&stage), root_part(&theirs));
    }
    assert_has(&link("cbuffer C : register(b1) { float4 at; };", 1), "does not bind all of b1");
    assert_has(&link(r#"float4 at; [RootSignature("CBV(b0)")]"#, 1), "different root signatures");
}

#[test]
fn appended_ranges_have_their_offsets() {
    let mut source = dxilc_frontends::Options::default();
    source.entry = Some("other".into());
    let translated = Translator::new().translate("s.ps.hlsl".as_ref(), ROOTED.as_bytes(), &source);
    let options = options(|it| it.hlsl_conventions = true);
    let output = Compiler::new().compile(&translated.unwrap().spirv, &options).unwrap();
    let parameters = RootSignature::new([&output]).unwrap().parameters();
    let [RootParameter::Table(ranges), RootParameter::Descriptor { .. }] = &parameters[..] else {
        panic!("{parameters:?}")
    };
    assert_eq!(Vec::from_iter(ranges.iter().map(|range| range.offset)), [0, 1, 4]);
}

const PATCHES: &str = r#"
struct Corner { float3 at : PLACE; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors factors(InputPatch<Corner, POINTS> patch) {
    Factors f;
    f.edges[0] = f.edges[1] = f.edges[2] = f.inside = patch[0].at.z;
    return f;
}
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")] [maxtessfactor(MOST)]
Corner main(InputPatch<Corner, POINTS> patch, uint i : SV_OutputControlPointID) {
    return patch[i + POINTS - 3];
}
[domain("tri")]
float4 place(Factors f, OutputPatch<Corner, POINTS> patch) : SV_Position {
    return patch[POINTS - 1].at.xyzz;
}
"#;

#[test]
fn a_hull_shader_keeps_its_greatest_factor() {
    let folder = folder_with(PATCHES);
    for route in ROUTES {
        folder.run(&format!("s.hlsl -T hs_6_0 -WX -D POINTS=3 -D MOST=9.0 {route} -o s.dxil"), 0);
        assert_has(&folder.listing("s.dxil"), "i32 3, i32 3, i32 2, i32 1, i32 3, float 9.0");
    }
    assert_has(&folder.run("s.hlsl -T hs_6_0 -D POINTS=3 -D MOST=65", 1).stderr, "from 1 to 64");
}

#[test]
fn a_patch_may_have_32_points() {
    let folder = folder_with(PATCHES);
    for (route, flags) in
        ROUTES.into_iter().flat_map(|it| [(it, "hs_6_0"), (it, "ds_6_0 -E place")])
    {
        folder.run(&format!("s.hlsl -T {flags} -D POINTS=32 -D MOST=64 {route} -o s.dxil"), 0);
        assert_has(&folder.listing("s.dxil"), "InputControlPointCount=32");
    }
}

const LIBRARY: &str = r#"
cbuffer Shared { float4 tint; };
Texture2D image;
SamplerState smooth : register(s1);
RWStructuredBuffer<float4> results : register(u2);
groupshared float4 handed;
[shader("vertex")] float4 place(float4 at : PLACE) : SV_Position { return at * tint + image.Load(0); }
[shader("pixel")] float4 paint(float2 uv : UV) : SV_Target {
    if (uv.x < 0) discard;
    return image.Sample(smooth, uv) * tint * __SHADER_TARGET_STAGE;
}
[shader("compute")] [numthreads(3, 1, 1)] void sum(uint i : SV_GroupIndex) {
    if (i == 0) handed = tint;
    GroupMemoryBarrierWithGroupSync();
    results[i] = handed;
}
struct Placed { float4 at : SV_Position; };
[shader("geometry")] [maxvertexcount(1)]
void pass_on(point Placed points[1], inout PointStream<Placed> stream) { stream.Append(points[0]); }
"#;

/// The name and stage of each shader of a library, and how many resources it has.
fn contents(container: &[u8]) -> (Vec<String>, usize) {
    let program = dxilc_inspect::Shader::open(container).unwrap().declared.program;
    assert!(program.is_library());
    let entries = program.entry_points.iter().map(|it| format!("{} {}", it.name, it.stage.kind()));
    let mut entries = Vec::from_iter(entries);
    entries.sort();
    (entries, program.resources.len())
}

#[test]
fn a_library_holds_every_shader() {
    let one = r#"[shader("vertex")] float4 place(float4 at : PLACE) : SV_Position { return at; }"#;
    let two = format!(r#"{one} [shader("pixel")] float4 paint() : SV_Target {{ return 0.5; }}"#);
    let patches = PATCHES.replace("[domain(\"tri\")] ", "[shader(\"hull\")] [domain(\"tri\")] ");
    let patches = patches.replace("float4 place", "[shader(\"domain\")] float4 subdivide");
    let all = format!("#define POINTS 3\n#define MOST 9\n{LIBRARY}{patches}");
    for (source, model) in [(one, "6_3"), (&two, "6_3"), (&all, "6_3"), (&all, "6_8")] {
        let theirs = contents(&compile(source, &format!("-T lib_{model}")));
        for route in ROUTES {
            let ours = folder_with(source).compile(&format!("s.hlsl -T lib_{model} -WX {route}"));
            assert_eq!(contents(&ours), theirs, "{route}");
        }
    }
}

#[test]
fn glslang_refuses_the_libraries_that_it_cannot_make() {
    for (source, message) in [
        (
            r#"[shader("raygeneration")] void rays() {}"#,
            "1:9: error: the raygeneration shader `rays`",
        ),
        ("export float twice(float x) { return 2 * x; }", "an `export` function"),
        ("float unused;", "without a `[shader]` function"),
    ] {
        let refusal = folder_with(source).run("s.hlsl -T lib_6_3", 1).stderr;
        assert_has(&refusal, &format!("{message} needs `--frontend dxc`"));
    }
}
