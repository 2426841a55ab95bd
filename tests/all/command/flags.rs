//! Our flags, and those of DXC, glslc and spirv2dxil.

use dxilc::{DrawBase, FlatLayout, Flip, Mapping, Optimization, Register, RegisterClass};
use dxilc::{ShaderModel, Shift, ValidatorVersion};

use super::*;
use crate::support::{code, compile_with, example, glsl, options, registers};

#[test]
fn flags_give_the_bytes_of_the_same_options() {
    let source = "#version 450
        layout(constant_id = 2) const float SCALE = 1.0;
        layout(binding = 1) uniform sampler2D heights;
        layout(set = 1, binding = 0, r32f) readonly uniform image2D offsets;
        layout(push_constant) uniform Push { vec4 origin; };
        layout(location = 0) in vec2 uv;
        void main() {
            gl_Position = origin + SCALE * texture(heights, uv) + imageLoad(offsets, ivec2(gl_VertexIndex));
        }";
    let (folder, spirv) = (Folder::new(), glsl("vert", source));
    folder.write("a.spv", tools::bytes(&spirv));
    let container = folder.compile(
        "a.spv -E main --stage vertex --shader-model 6.3 --validator-version 1.6 -O1 --spec 2=-0.5 \
         --bind 0:1=3:s4 --shift 1:t=7 --flat-registers 2,100,10 --read-only-as-srv declared \
         --push-constants 5:b6 --runtime-data 7:8 --vertex-semantic LOC --flip-y --flip-z=runtime-data \
         --draw-base zero --embed-root-signature --device-address heap --tessellation triangles,equal,ccw,3",
    );
    let same = options(|options| {
        options.shader_model = Some(ShaderModel::V6_3);
        options.validator_version = ValidatorVersion::V1_6;
        options.optimization = Optimization::O1;
        options.specializations = vec![(2, (-0.5).into())];
        options.vertex_semantic = Some("LOC".into());
        (options.flip_y, options.flip_z) = (Flip::Always, Flip::RuntimeData);
        options.draw_base = DrawBase::Zero;
        options.embed_root_signature = true;
        let (bindings, to) = (&mut options.bindings, Register { space: 3, register: 4 });
        bindings.map =
            vec![Mapping { set: 0, binding: 1, class: Some(RegisterClass::Sampler), to }];
        bindings.shifts = vec![Shift { class: RegisterClass::Srv, set: Some(1), by: 7 }];
        bindings.flat = Some(FlatLayout { space: 2, per_set: 100, per_binding: 10 });
        bindings.declared_read_only_as_srv = true;
        bindings.push_constants = Register { space: 5, register: 6 };
        bindings.runtime_data = Register { space: 7, register: 8 };
    });
    assert!(container == compile_with(&spirv, &same).bytes());
    assert_eq!(
        registers(&container),
        ["b6 space5", "b8 space7", "s4 space3", "t10 space2", "t107 space2"]
    );
}

#[test]
fn a_wave_size_is_required_of_compute_shaders() {
    let folder = Folder::new();
    folder.write("a.comp", "#version 450\nlayout(local_size_x = 64) in; void main() {}");
    folder.run("a.comp --wave-size 32 -o a.dxil", 0);
    let listing = folder.listing("a.dxil");
    assert_has(&listing, r#"!{!"cs", i32 6, i32 6}"#);
    assert_has(&listing, "= !{i32 32}");
    assert_has(&folder.run("a.dxil --wave-size 64 -o -", 2).stderr, "asks for a wave size of 32");
    assert_has(&folder.run("a.comp --wave-size 48 -o -", 2).stderr, "no wave size of 48");
    assert_has(&folder.run("a.comp --wave-size 32 -T cs_6_5 -o -", 1).stderr, "6.6");
    assert!(folder.compile("a.frag --wave-size 32") == folder.compile("a.frag"));

    let ranged = "[WaveSize(16, 64)] [numthreads(64, 1, 1)] void main() {}";
    folder.write("range.dxil", DXC.compile(ranged, &["-T", "cs_6_8"]).unwrap());
    folder.run("range.dxil --wave-size 32 -o a.dxil", 0);
    assert_has(&folder.listing("a.dxil"), "= !{i32 32, i32 0, i32 0}");
    folder.run("range.dxil --wave-size 8 -o -", 2);
}

#[test]
fn a_switch_that_leaves_a_loop_stays_without_workarounds() {
    let source = "#version 450
        layout(binding = 0) buffer Data { uint count, values[]; };
        void main() {
            for (uint i = 0; i < count; i++) {
                switch (values[i]) { case 1: return; case 4: values[0] = i; break; case 9: count--; }
            }
        }";
    let (folder, spirv) = (Folder::new(), glsl("comp", source));
    folder.write("a.spv", tools::bytes(&spirv));
    let plain = compile_with(&spirv, &options(|it| it.no_workarounds = true));
    assert!(folder.compile("a.spv --no-workarounds") == plain.bytes());
    assert!(code(plain.bytes()).contains("switch i32"));
    assert!(!code(&folder.compile("a.spv")).contains("switch i32"));
}

#[test]
fn a_wrong_call_exits_with_2_and_writes_nothing() {
    let folder = Folder::new();
    for flags in [
        "--frobnicate",
        "-Zx",
        "-Vi",
        "-O4",
        "--shader-model 6.11",
        "--shader-model 6.6 --validator-version 1.4",
        "-T ps_6_0 --stage vertex",
        "-T xs_6_0",
        "--spec 1",
        "--spec 1=one",
        "--bind 0:1",
        "--shift x=1",
        "--tessellation quads,triangles",
        "--tessellation 33",
        "--header a.h -Vn a;b",
        "--passes no-such-pass",
    ] {
        assert_has(&folder.run(&format!("a.frag -o out {flags}"), 2).stderr, "error");
        assert!(!folder.path("out").exists());
    }
    assert_has(&folder.run("a.frag", 2).stderr, "-o");
    assert_has(&folder.run("a.hlsl -o out", 2).stderr, "-T");
    assert_has(folder.run("--help", 0).text(), "--shader-model");
}

#[test]
fn dxcs_flags_work() {
    let folder = Folder::new();
    folder.write("inc/scale.h", "#define SCALE (BASE + 1)\n");
    folder.write(
        "b.hlsl",
        "#include <scale.h>\nfloat4x4 m;\nfloat4 Draw(float4 p : P) : SV_Position { return mul(m, p) * SCALE; }",
    );
    let flags = "-nologo -T vs_6_1 -E Draw -D BASE=6 -Iinc b.hlsl";
    folder.run(&format!("{flags} -Fo b.bin -Fc b.txt -Fhb.h -MD"), 0);
    assert_has(&folder.listing("b.bin"), "7.000000e+00");
    assert_has(&folder.text("b.txt"), r#"!{!"vs", i32 6, i32 1}"#);
    assert_has(&folder.text("b.h"), "const unsigned char g_Draw[] = {\n  0x44, 0x58, 0x42, 0x43,");
    assert_eq!(folder.text("b.bin.d"), "b.bin: \\\n  b.hlsl \\\n  inc/scale.h\n");
    assert_eq!(folder.run(flags, 0).stdout, folder.read("b.txt"));

    let plain = folder.read("b.bin");
    assert!(plain == folder.compile("/Tvs_6_1 /E Draw /DBASE=6 /I inc /Zpc /O2 b.hlsl"));
    assert!(plain != folder.compile(&format!("{flags} -Zpr")));
    assert!(folder.compile(&format!("{flags} -Od")) == folder.compile(&format!("{flags} -O0")));

    folder.write(
        "half.hlsl",
        "float4 main(float x : X) : SV_Target { half h = (half)x; return h * h; }",
    );
    folder.run("-T ps_6_2 -enable-16bit-types half.hlsl -Fo half.bin", 0);
    assert_has(&folder.listing("half.bin"), "fmul fast half");
}

#[test]
fn glslcs_flags_work() {
    let folder = Folder::new();
    folder.write("b.txt", GLSL);
    folder.run(
        "-c -x glsl -fshader-stage=frag --target-env=vulkan1.2 -O b.txt -o b -MD -MF deps -MT t",
        0,
    );
    assert!(folder.read("b") == folder.compile("a.frag"));
    assert_eq!(folder.text("deps"), "t: \\\n  b.txt\n");
}

#[test]
fn response_files_hold_arguments() {
    let folder = Folder::new();
    folder.write("my shader.hlsl", HLSL);
    let utf16 = "\u{feff}\"my shader.hlsl\"\r\n@inner".encode_utf16().flat_map(u16::to_le_bytes);
    folder.write("outer", utf16.collect::<Vec<_>>());
    folder.write("inner", "# The target\n-T ps_6_0");
    assert!(folder.compile("@outer") == folder.compile("-T ps_6_0 a.hlsl"));
    folder.write("circle", "@circle");
    assert_has(&folder.run("@circle", 2).stderr, "without end");
}

#[test]
fn under_its_name_it_takes_the_flags_of_spirv2dxil() {
    let folder = Folder::new();
    let program = folder.path("spirv2dxil");
    std::os::unix::fs::symlink(PROGRAM, &program).unwrap();
    folder.write("v.spv", tools::bytes(&example("triangle.vert")));
    folder.write("f.spv", tools::bytes(&example("triangle.frag")));
    let run = |line: &str, status| finish(folder.command(&program).args(line.split(' ')), status);

    run("-o f.dxil f.spv", 0);
    assert_has(&folder.listing("f.dxil"), r#"!{!"ps", i32 6, i32 2}"#);
    run("-m 6 -x 7 -v -s vertex -e main -o v.dxil v.spv --stage fragment --output f.dxil f.spv", 0);
    assert_has(&folder.listing("v.dxil"), r#"!{!"vs", i32 6, i32 6}"#);
    assert_has(&folder.listing("f.dxil"), "!{i32 1, i32 7}");
    run("v.spv", 1);
    run("-s vertex v.spv f.spv -o late", 2);
}
