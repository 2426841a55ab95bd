//! What Direct3D 12 asks of the stages of a pipeline together, through the command and `dxilc check`.

use dxilc_container::root_signature::RootFlags;
use dxilc_container::{Container, PartName, PipelineState, RootSignature};
use dxilc_harness::corpus::{Linkage, Runner, find_shaders};
use dxilc_harness::tools;

use crate::folder::{Folder, PROGRAM, assert_has};
use crate::support::glsl;

const LEVELS: [&str; 4] = ["-O0", "-O1", "-O2", "-O3"];
const POINTER: &str = "link the stages";

/// A folder with the SPIR-V of each source, as `NAME.spv`.
fn folder_of(sources: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, source) in sources {
        let stage = name.rsplit('.').next().unwrap();
        let extension = match stage {
            "task" | "mesh" => "mesh_shader",
            _ if stage.starts_with('r') => "ray_tracing",
            _ => "multiview",
        };
        let spirv = glsl(
            stage,
            &format!("#version 460\n#extension GL_EXT_{extension} : require\n{source}"),
        );
        folder.write(&format!("{name}.spv"), tools::bytes(&spirv));
    }
    folder
}

/// Compiles to the folder `out`, has each container judged, and requires this status of the check.
/// Returns the warnings, and what the check said.
#[track_caller]
fn check(folder: &Folder, compile: &str, status: i32) -> (String, String) {
    _ = std::fs::remove_dir_all(folder.path("out"));
    let warnings = folder.run(&format!("{compile} -o out/"), 0).stderr;
    (warnings, folder.run("check --pipeline --validate out", status).stderr)
}

fn state<T>(folder: &Folder, name: &str, read: impl Fn(PipelineState) -> T) -> T {
    let bytes = folder.read(name);
    let part = Container::read(&bytes).unwrap().required_part(PartName::PIPELINE_STATE).unwrap();
    read(PipelineState::read(part.data).unwrap())
}

const MESH: &str =
    "layout(local_size_x = 3) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;";
const COLOR: &str = "layout(location = 0) out vec4 color;";

#[test]
fn task_and_mesh_shader_declare_one_payload_size() {
    let folder = folder_of(&[
        ("none.task", "void main() { EmitMeshTasksEXT(2, 1, 1); }"),
        (
            "some.task",
            "taskPayloadSharedEXT vec3 work; void main() { work.y = 1; EmitMeshTasksEXT(2, 1, 1); }",
        ),
        (
            "a.mesh",
            &format!(
                "{MESH} void main() {{ SetMeshOutputsEXT(3, 1); gl_MeshVerticesEXT[0].gl_Position = vec4(1); }}"
            ),
        ),
    ]);
    for level in LEVELS {
        for (task, bytes) in [("none", 4), ("some", 12)] {
            assert_eq!(
                check(&folder, &format!("link {task}.task.spv a.mesh.spv {level}"), 0).0,
                ""
            );
            assert_eq!(state(&folder, "out/a.mesh.dxil", |it| it.stage_words[2]), bytes);
        }
    }
    let (warnings, faults) = check(&folder, "none.task.spv a.mesh.spv", 1);
    assert_has(&warnings, POINTER);
    assert_has(&faults, "a.mesh.dxil: error: pipeline: the payload has 0 bytes");
    // Without the flag, each container stands for itself.
    folder.run("check out", 0);
    assert_eq!(folder.run("some.task.spv -o some.dxil", 0).stderr, "");
}

#[test]
fn a_payload_counts_as_workgroup_memory() {
    let mesh = |words: u32| {
        format!(
            "{MESH} taskPayloadSharedEXT float payload[4096]; shared float scratch[{words}];
             void main() {{
                uint i = gl_LocalInvocationIndex;
                scratch[i] = payload[i + gl_WorkGroupID.x];
                barrier();
                SetMeshOutputsEXT(3, 1);
                gl_MeshVerticesEXT[i].gl_Position = vec4(scratch[2 - i]);
             }}"
        )
    };
    let folder = folder_of(&[("full.mesh", &mesh(3072)), ("over.mesh", &mesh(3073))]);
    for level in LEVELS {
        folder.compile(&format!("full.mesh.spv {level}"));
        let refusal = folder.run(&format!("over.mesh.spv {level} -o -"), 1).stderr;
        assert_has(&refusal, "28676 bytes of workgroup memory and task payload");
    }
}

/// It has two varyings, and does `more`.
fn vertex_for_views(more: &str) -> String {
    format!(
        "layout(location = 0) in vec4 position; layout(location = 0) out vec3 normal; layout(location = 1) out vec2 uv;
         void main() {{ gl_Position = position + gl_ViewIndex; normal = position.zyx; uv = position.xy; {more} }}"
    )
}

#[test]
fn with_views_inputs_meet_their_outputs_in_order() {
    let fragment = |value: &str| {
        format!(
            "layout(location = 0) in vec3 normal; layout(location = 1) in vec2 uv; {COLOR} void main() {{ color = {value}; }}"
        )
    };
    let folder = folder_of(&[
        ("a.vert", &vertex_for_views("")),
        ("clipped.vert", &vertex_for_views("gl_ClipDistance[0] = position.x;")),
        ("second.frag", &fragment("vec4(uv, 0, 1)")),
        ("facing.frag", &fragment("vec4(normal.xy, gl_ViewIndex, gl_FrontFacing)")),
    ]);
    for level in LEVELS {
        for fragment in ["second", "facing"] {
            let files = format!("a.vert.spv {fragment}.frag.spv {level}");
            assert_eq!(check(&folder, &format!("link {files}"), 0).0, "");
            check(&folder, &files, 0);
        }
    }
    check(&folder, "link clipped.vert.spv facing.frag.spv", 0);
    let (warnings, faults) = check(&folder, "clipped.vert.spv facing.frag.spv", 1);
    assert_has(&warnings, POINTER);
    assert_has(&faults, "SV_IsFrontFace0 meets SV_ClipDistance0");
    folder.run("check --pipeline --views 0 out", 0);
}

#[test]
fn only_what_depends_on_the_view_counts_for_each() {
    let vertex = |value: &str| {
        format!(
            "layout(location = 0) in vec4 position; layout(location = 0) out vec4 same[16];
             void main() {{ gl_Position = position + vec4(gl_ViewIndex, 0, 0, 0); for (int i = 0; i < 16; i++) same[i] = {value}; }}"
        )
    };
    // Both values are there before the branch, so only the choice tells of the view.
    let chosen = "layout(location = 0) in vec2 pair; layout(binding = 0) buffer Log { uint count; };
        void main() { float a = pair.x, b = pair.y; if (gl_ViewIndex == 1) { a = b; count++; } gl_Position = vec4(b, b, a, b); }";
    let folder = folder_of(&[
        ("same.vert", &vertex("position * float(i + 1)")),
        ("each.vert", &vertex("position * float(i + gl_ViewIndex)")),
        ("chosen.vert", chosen),
    ]);
    for level in LEVELS {
        check(&folder, &format!("same.vert.spv chosen.vert.spv {level}"), 1);
        folder.run("check --pipeline --views 4 out/same.vert.dxil", 0);
        assert_eq!(
            state(&folder, "out/same.vert.dxil", |it| it.dependencies[..3].to_vec()),
            [1, 0, 0]
        );
        assert_eq!(state(&folder, "out/chosen.vert.dxil", |it| it.dependencies[0]), 0b0100);
    }
    folder.run("each.vert.spv -o each.dxil", 0);
    assert_has(&folder.run("check --pipeline each.dxil", 1).stderr, "133 scalars");
}

#[test]
fn every_component_of_an_output_is_written() {
    let folder = folder_of(&[
        (
            "a.vert",
            "layout(location = 0) in vec4 position; layout(location = 0) out vec4 tint; layout(location = 1) out vec2 none;
             void main() { gl_Position = position; tint.rgb = position.xyz; }",
        ),
        (
            "a.mesh",
            &format!(
                "{MESH} layout(location = 0) out vec4 tint[]; layout(location = 1) out vec2 none[];
                 void main() {{ SetMeshOutputsEXT(3, 1); gl_MeshVerticesEXT[0].gl_Position = vec4(1); tint[0].g = 1; }}"
            ),
        ),
        (
            "a.frag",
            &format!("layout(location = 0) in vec4 tint; layout(location = 1) in vec2 none; {COLOR} void main() {{ color = tint + none.y; }}"),
        ),
    ]);
    for level in LEVELS {
        check(&folder, &format!("a.vert.spv a.frag.spv {level}"), 0);
        check(&folder, &format!("a.mesh.spv a.frag.spv {level}"), 0);
    }
}

#[test]
fn a_shader_without_a_payload_takes_that_of_the_trace() {
    let folder = folder_of(&[
        (
            "a.rgen",
            "layout(binding = 0) uniform accelerationStructureEXT scene; layout(binding = 1) buffer Out { vec4 result; };
             layout(location = 0) rayPayloadEXT vec4 color; layout(location = 1) callableDataEXT vec2 pair;
             void main() {
                traceRayEXT(scene, 0, 0xff, 0, 0, 0, vec3(0), 0.0, vec3(0, 0, 1), 100.0, 0);
                executeCallableEXT(0, 1);
                result = color + pair.x;
             }",
        ),
        ("a.rahit", "void main() { if (gl_PrimitiveID == 1) ignoreIntersectionEXT; }"),
        ("a.rcall", "void main() {}"),
    ]);
    let files = "a.rahit.spv a.rgen.spv a.rcall.spv";
    for level in LEVELS {
        assert_eq!(folder.run(&format!("library {files} {level} -o all.dxil"), 0).stderr, "");
        folder.run("check --pipeline all.dxil", 0);
        let listing = folder.listing("all.dxil");
        assert_has(&listing, "@a_rahit(%struct.RayData_4f*");
        assert_has(&listing, "@a_rcall(%struct.RayData_2f*");
    }
    let (warnings, faults) = check(&folder, files, 1);
    assert_eq!(warnings.matches(POINTER).count(), 2, "{warnings}");
    assert_has(&faults, "a.rahit.dxil: error: pipeline: main takes 4 bytes, and no trace");
    assert_has(&faults, "a.rcall.dxil: error: pipeline: main takes 4 bytes, and no call");
}

#[test]
fn the_root_signature_allows_an_input_layout_and_stream_output() {
    let vertex = |layout: &str| {
        format!(
            "layout(location = 0) in vec3 color; layout(location = 0{layout}) out vec3 tint;
             void main() {{ gl_Position = vec4(gl_VertexIndex); tint = color; }}"
        )
    };
    let folder = folder_of(&[
        ("a.vert", &vertex("")),
        ("captured.vert", &vertex(", xfb_buffer = 0, xfb_offset = 0")),
        ("b.frag", &format!("{COLOR} void main() {{ color = vec4(1); }}")),
    ]);
    let flags = |vertex: &str| {
        check(&folder, &format!("link {vertex} b.frag.spv --root-signature out/"), 0);
        let bytes = folder.read("out/b.frag.rts");
        RootSignature::of_container(&Container::read(&bytes).unwrap()).unwrap().unwrap().flags
    };
    for level in LEVELS {
        assert_eq!(flags(&format!("a.vert.spv {level}")), RootFlags::ALLOW_INPUT_LAYOUT);
    }
    let both = RootFlags::ALLOW_INPUT_LAYOUT | RootFlags::ALLOW_STREAM_OUTPUT;
    assert_eq!(flags("captured.vert.spv"), both);
    assert_eq!(flags("a.vert.spv --stream-output"), both);
    assert_has(&folder.listing("out/a.vert.dxil"), "TEXCOORD");
}

#[test]
fn system_values_make_way_for_the_last_locations() {
    let folder = folder_of(&[
        (
            "a.vert",
            "layout(location = 0) out vec4 many[29];
             void main() { for (int i = 0; i < 29; i++) many[i] = vec4(gl_VertexIndex + i); gl_Position = many[3]; gl_ClipDistance[0] = many[4].x; }",
        ),
        (
            "a.frag",
            &format!(
                "layout(location = 0) in vec4 many[29]; {COLOR}
                 void main() {{ color = vec4(gl_FrontFacing); for (int i = 0; i < 29; i++) color += many[i]; }}"
            ),
        ),
    ]);
    assert_eq!(check(&folder, "link a.vert.spv a.frag.spv", 0).0, "");
    folder.run("check --pipeline --views 2 out", 0);
    let warnings = check(&folder, "a.vert.spv a.frag.spv", 0).0;
    assert_eq!(warnings.matches("TEXCOORD27 takes a register").count(), 2, "{warnings}");
}

#[test]
fn an_evaluation_shader_must_declare_all_that_the_control_shader_writes() {
    let folder = folder_of(&[
        (
            "a.tesc",
            "layout(vertices = 3) out; layout(location = 0) out vec2 unread[]; layout(location = 1) patch out float too;
             void main() { unread[gl_InvocationID] = vec2(too = gl_PrimitiveID); }",
        ),
        ("a.tese", "layout(triangles, equal_spacing, cw) in; void main() { gl_Position = gl_in[0].gl_Position; }"),
    ]);
    let files = "a.tesc.spv a.tese.spv --tessellation triangles,equal,cw,3";
    assert_eq!(check(&folder, &format!("link {files}"), 0).0, "");
    let (warnings, faults) = check(&folder, files, 1);
    assert_has(&warnings, POINTER);
    assert_eq!(faults.matches("is an output of the hull shader").count(), 2, "{faults}");
}

#[test]
fn a_point_size_that_cannot_arrive_is_one() {
    let folder = folder_of(&[
        ("a.vert", "void main() { gl_Position = vec4(1); }"),
        (
            "a.geom",
            "layout(points) in; layout(points, max_vertices = 1) out;
             void main() { gl_Position = vec4(gl_in[0].gl_PointSize * 7); EmitVertex(); }",
        ),
    ]);
    for (way, warns) in [("link", false), ("", true)] {
        let warnings = check(&folder, &format!("{way} a.vert.spv a.geom.spv"), 0).0;
        assert_eq!(warnings.contains(POINTER), warns, "{warnings}");
        assert_has(&folder.listing("out/a.geom.dxil"), "float 7.000000e+00");
    }
}

#[test]
fn the_corpus_runner_checks_stages_that_share_a_name() {
    let reader =
        format!("layout(location = 0) in vec4 tint; {COLOR} void main() {{ color = tint; }}");
    let plain = "void main() { gl_Position = vec4(1); }";
    let folder = folder_of(&[
        ("good/a.vert", "layout(location = 0) out vec4 tint; void main() { gl_Position = tint = vec4(1); }"),
        ("good/a.frag", &reader),
        ("good/b.task", "void main() { EmitMeshTasksEXT(1, 1, 1); }"),
        ("good/b.mesh", &format!("{MESH} void main() {{}}")),
        ("three/a.vert", plain),
        ("three/a.frag", &reader),
        (
            "three/between.geom",
            "layout(points) in; layout(points, max_vertices = 1) out; layout(location = 0) out vec4 tint;
             void main() { gl_Position = tint = gl_in[0].gl_Position; EmitVertex(); }",
        ),
        ("wrong/a.vert", plain),
        ("wrong/a.frag", &reader),
    ]);
    let report =
        Runner::new(PROGRAM).run_pipelines(&find_shaders(&folder.path("")).unwrap()).unwrap();
    let outcomes = report.outcomes.iter().map(|it| (&*it.name, it.ways[0].0, it.ways[1].0));
    let expected = [
        ("good/a", Linkage::Links, Linkage::Links),
        ("good/b", Linkage::Links, Linkage::Warned),
        ("three/a+between", Linkage::Links, Linkage::Links),
        ("wrong/a", Linkage::Refused, Linkage::Broken),
    ];
    assert_eq!(outcomes.collect::<Vec<_>>(), expected, "{report}");
}
