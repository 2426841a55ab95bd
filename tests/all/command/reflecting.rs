//! What `ID3D12ShaderReflection` shows of our containers.

use super::debugging::DEBUGGER;
use super::*;

const BUFFERS: &str = "
struct Light { float3 position; bool is_on; float2x3 shape[2]; };
struct Base { uint kind; };
struct Scene : Base { Light lights[3]; row_major float3x4 view; };
struct Particle { float3 at; double mass; Light light; int2 cell[2][3]; };
cbuffer Frame : register(b0) {
    float time; float2 unread; float4x4 world; bool3 flags; float1 one; int1x3 row;
    row_major uint2x1 column; float weights[5]; Scene scene; int64_t ticks;
};
cbuffer Packed : register(b1) { float late : packoffset(c2.y); float2 early : packoffset(c0); };
ConstantBuffer<Light> sun : register(b2);
ConstantBuffer<Light> lamps[4] : register(b3);
float4 loose; static const float SCALE = 2;
StructuredBuffer<Particle> particles : register(t0);
StructuredBuffer<float4x3> bones[2] : register(t1);
RWStructuredBuffer<bool> marks : register(u1);
float4 main(uint i : I) : SV_Target {
    marks[i] = flags.y;
    return time + world[1].x + one + row[0].y + column[1].x + scene.lights[1].position.z + late
        + sun.position.x + lamps[2].is_on + loose + particles[i].at.x + bones[1][i][0].x;
}";

#[test]
fn hlsl_is_reflected_as_by_dxc() {
    let halves = "struct Small { half a; int16_t2 b; float c; half2x2 d; };
        cbuffer Halves { half unread; Small small; }; StructuredBuffer<Small> list;
        float main() : SV_Target { return small.c + list[0].c; }";
    let minimum = "cbuffer Low { min16float2 a; min16uint b; float c; half d; };
        float main() : SV_Target { return a.x + c + d; }";
    let folder = Folder::new();
    for (source, flags) in
        [(BUFFERS, ""), (BUFFERS, "-Zpr"), (halves, "-enable-16bit-types"), (minimum, "")]
    {
        folder.write("b.hlsl", source);
        let flags = format!("-T ps_6_6 {flags}");
        let theirs = DXC.compile(source, &Vec::from_iter(flags.split_whitespace())).unwrap();
        let expected = DEBUGGER.buffers(&theirs).unwrap().join("\n");
        assert_has(&expected, ", used, ");
        folder.write("dxc.dxil", theirs);
        for input in ["b.hlsl", "b.hlsl --frontend dxc", "dxc.dxil"] {
            let container = folder.compile(&format!("{input} {flags} -Fre b.refl"));
            for blob in [container, folder.read("b.refl")] {
                let found = DEBUGGER.buffers(&blob).unwrap().join("\n");
                assert!(found == expected, "{input} {flags}:\n{found}\n\nDXC:\n{expected}");
            }
        }
    }
}

#[test]
fn glsl_is_reflected_with_the_names_of_its_source() {
    let source = "#version 450
        struct Light { vec3 position; float range; };
        layout(binding = 0) uniform Frame { mat3x2 turn; uint unread; Light lights[2]; } frame;
        layout(push_constant) uniform Push { int index; float tight[2]; };
        layout(location = 0) out vec4 colour;
        void main() { colour = vec4(frame.turn[1], frame.lights[index].range, tight[1]); }";
    let folder = Folder::new();
    folder.write("b.frag", source);
    folder.run("b.frag --embed-reflection --validator-version 1.4 -o b.dxil", 0);
    judge(&folder.read("b.dxil"));
    let buffers = DEBUGGER.buffers(&folder.read("b.dxil")).unwrap();
    assert_has(&buffers[0], "Push: kind 0, 16 bytes\n  index: 4 bytes at 0, used, int,");
    assert_has(&buffers[0], "tight: 8 bytes at 4, used, Packed,");
    assert_has(&buffers[0], "[1]: float, class 0, type 3, 1x1, 0 elements, at 4");
    assert_eq!(
        buffers[1],
        "frame: kind 0, 96 bytes
  turn: 40 bytes at 0, used, float2x3, class 3, type 3, 2x3, 0 elements, at 0
  unread: 4 bytes at 48, unused, dword, class 0, type 19, 1x1, 0 elements, at 0
  lights: 32 bytes at 64, used, Light, class 5, type 0, 1x4, 2 elements, at 0
    position: float3, class 1, type 3, 1x3, 0 elements, at 0
    range: float, class 0, type 3, 1x1, 0 elements, at 12"
    );

    let plain = folder.compile("b.frag");
    assert!(folder.compile("b.frag -Fre b.refl -Qstrip_reflect") == plain);
    assert_eq!(DEBUGGER.buffers(&folder.read("b.refl")).unwrap(), buffers);
    assert!(!DEBUGGER.buffers(&plain).unwrap().concat().contains("lights"));
    assert!(
        !DEBUGGER
            .buffers(&folder.compile("b.dxil -Qstrip_reflect"))
            .unwrap()
            .concat()
            .contains("lights")
    );
}

#[test]
fn a_library_is_reflected() {
    let source = "#version 460
        #extension GL_EXT_ray_tracing : require
        layout(binding = 0) uniform Sky { vec3 unread; vec3 tint; };
        layout(location = 0) rayPayloadInEXT vec3 colour;
        void main() { colour = tint; }";
    let folder = Folder::new();
    folder.write("a.rmiss", source);
    for model in ["6.3", "6.6"] {
        let container =
            folder.compile(&format!("library a.rmiss --shader-model {model} -Zi -Fre a.refl"));
        assert_has(&DEBUGGER.steps(&container).unwrap(), "a.rmiss:5 a_rmiss 1");
        for blob in [container, folder.read("a.refl")] {
            let buffers = DEBUGGER.buffers(&blob).unwrap().concat();
            assert_has(&buffers, "unread: 12 bytes at 0, unused, float3");
            assert_has(&buffers, "tint: 12 bytes at 16, used, float3");
        }
    }
}

/// The files are named `NAME.STAGE.hlsl`.
#[test]
#[ignore = "needs DXILC_HLSL_FOLDER"]
fn a_folder_of_hlsl_is_reflected_as_by_dxc() {
    let (folder, mut different) = (Folder::new(), Vec::new());
    let (mut count, mut same_use) = (0, 0);
    for entry in walkdir::WalkDir::new(std::env::var("DXILC_HLSL_FOLDER").unwrap()) {
        let path = entry.unwrap().path().display().to_string();
        let stages = [(".vert.hlsl", "vs_6_5"), (".frag.hlsl", "ps_6_5"), (".comp.hlsl", "cs_6_5")];
        let Some((_, profile)) = stages.into_iter().find(|it| path.ends_with(it.0)) else {
            continue;
        };
        let source = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        let theirs = DXC.compile(&source, &["-T", profile, &path]).unwrap();
        let ours = folder.compile(&format!("{path} -T {profile} --embed-reflection"));
        let [theirs, ours] = [theirs, ours].map(|it| DEBUGGER.buffers(&it).unwrap().join("\n"));
        // Which variables the code reads is up to the optimizer.
        if ours.replace(", unused,", ", used,") != theirs.replace(", unused,", ", used,") {
            different.push(format!("{path}:\n{ours}\nDXC:\n{theirs}"));
        }
        (count, same_use) = (count + 1, same_use + usize::from(ours == theirs));
    }
    println!("{} of {count} differ; {same_use} also agree on what is used", different.len());
    assert!(count > 0 && different.is_empty(), "{}", different.join("\n\n"));
}
