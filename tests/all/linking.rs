//! `Compiler::link`.

use dxilc::{Compiler, Error, ErrorKind, Flip, Options, Output};
use dxilc_harness::tools;

use crate::folder::Folder;
use crate::stages::{assert_links, signature, stage};
use crate::support::{DXC, judge, listing, options};

fn try_link(modules: &[Vec<u32>], options: &Options) -> Result<Vec<Output>, Error> {
    let stages: Vec<_> = modules.iter().map(|spirv| (&spirv[..], options)).collect();
    Compiler::new().link(&stages)
}

/// The modules are in the pipeline's order.
#[track_caller]
fn link(modules: &[Vec<u32>], options: &Options) -> Vec<Output> {
    let outputs = try_link(modules, options).unwrap_or_else(|error| panic!("{error}"));
    outputs.iter().for_each(|output| judge(output.bytes()));
    outputs.windows(2).for_each(|pair| assert_links(&pair[0], &pair[1]));
    outputs
}

fn vertex() -> Vec<u32> {
    stage(
        "vert",
        "layout(location = 0) in vec4 corner; layout(location = 1) in vec4 extra;
         layout(binding = 0) uniform Unread { vec4 tint; };
         layout(location = 0) out vec4 unread; layout(location = 1) out float fixed_value;
         layout(location = 2) out vec2 unwritten; layout(location = 9) out vec3 normal;
         void main() { gl_Position = corner; unread = extra * tint; fixed_value = 0.25; normal = corner.xyz; }",
    )
}

fn fragment(inputs: &str, color: &str) -> Vec<u32> {
    stage(
        "frag",
        &format!(
            "{inputs} layout(location = 0) out vec4 color; void main() {{ color = {color}; }}"
        ),
    )
}

#[test]
fn unread_outputs_go_and_constants_cross() {
    let fragment = fragment(
        "layout(location = 1) in float fixed_value; layout(location = 2) in vec2 unwritten;
         layout(location = 9) in vec3 normal; layout(location = 12) in vec4 unused;",
        "vec4(fixed_value * 3, unwritten.y, normal.xy)",
    );
    let outputs = link(&[vertex(), fragment], &Options::default());
    assert_eq!(signature(&outputs[0], "Input signature"), ["TEXCOORD 0 xyzw 0"]);
    assert_eq!(
        signature(&outputs[0], "Output signature"),
        ["SV_Position 0 xyzw 0", "TEXCOORD 9 xy 1"]
    );
    assert_eq!(
        signature(&outputs[1], "Input signature"),
        ["SV_Position 0 xyzw 0", "TEXCOORD 9 xy 1"]
    );
    assert!(outputs[0].reflection().resources.is_empty());
    assert!(listing(&outputs[1]).contains("i8 0, float 7.500000e-01)"));
}

#[test]
fn a_constant_input_for_each_sample_still_shades_each_sample() {
    let fragment =
        fragment("layout(location = 1) sample in float fixed_value;", "vec4(fixed_value)");
    assert!(
        listing(&link(&[vertex(), fragment], &Options::default())[1]).contains("SampleFrequency=1")
    );
}

#[test]
fn outputs_stay_for_transform_feedback() {
    let vertex = stage(
        "vert",
        "layout(location = 4, xfb_buffer = 0, xfb_offset = 0) out vec2 kept; void main() { kept = vec2(gl_VertexIndex); }",
    );
    let outputs = link(&[vertex, fragment("", "vec4(1)")], &Options::default());
    assert!(
        signature(&outputs[0], "Output signature")
            .iter()
            .any(|row| row.starts_with("TEXCOORD 4 xy"))
    );
}

#[test]
fn mismatches_name_the_variables() {
    for (input, words) in [
        ("layout(location = 7) in vec4 wanted;", "`wanted` (location 7) meets no output"),
        ("layout(location = 9) in vec4 wanted;", "`normal` (location 9), which has 3 components"),
        ("layout(location = 0) flat in ivec4 wanted;", "`unread` (location 0), which holds floats"),
    ] {
        let error =
            try_link(&[fragment(input, "wanted"), vertex()], &Options::default()).unwrap_err();
        assert_eq!((error.kind(), error.stage_index()), (ErrorKind::InvalidInput, Some(0)));
        assert!(
            error.to_string().contains("`wanted`") && error.to_string().contains(words),
            "{error}"
        );
    }
    let task = stage(
        "task",
        "taskPayloadSharedEXT uint sent; void main() { sent = 1; EmitMeshTasksEXT(1, 1, 1); }",
    );
    let mesh = stage(
        "mesh",
        "layout(lines, max_vertices = 2, max_primitives = 1) out; taskPayloadSharedEXT uvec2 taken;
         void main() { SetMeshOutputsEXT(taken.x, taken.y); }",
    );
    let error = try_link(&[task, mesh], &Options::default()).unwrap_err();
    assert!(
        error.to_string().contains("`taken` has 8 bytes, and the task shader sends 4"),
        "{error}"
    );
}

#[test]
fn stages_that_make_no_pipeline_are_refused() {
    let (compute, evaluation) =
        (stage("comp", "void main() {}"), stage("tese", "layout(quads) in; void main() {}"));
    for (second, words) in [
        (vertex(), "cannot follow a vertex"),
        (evaluation, "cannot follow a vertex"),
        (compute, "no stage of"),
    ] {
        let error = try_link(&[vertex(), second], &Options::default()).unwrap_err();
        assert!(error.to_string().contains(words) && error.stage_index() == Some(1), "{error}");
    }
    assert_eq!(
        try_link(&[vertex(), vec![7; 9]], &Options::default()).unwrap_err().stage_index(),
        Some(1)
    );
}

#[test]
fn tessellation_stages_share_their_modes_and_only_the_last_stage_flips() {
    let control = stage(
        "tesc",
        "layout(vertices = 5) out; layout(location = 0) out vec4 unread[];
         void main() { unread[gl_InvocationID] = gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; }",
    );
    let evaluation = stage(
        "tese",
        "layout(quads, fractional_even_spacing, cw) in; void main() { gl_Position = gl_in[4].gl_Position; }",
    );
    let outputs = link(&[vertex(), control, evaluation], &options(|it| it.flip_y = Flip::Always));
    let listings: Vec<_> = outputs.iter().map(listing).collect();
    for mode in ["InputControlPointCount=5", "Domain=quad", "OutputPrimitive=triangle_cw"] {
        assert!(listings[1].contains(mode), "{mode} in {}", listings[1]);
    }
    assert!(listings[2].contains("InputControlPointCount=5"));
    assert!(outputs[1].warnings()[0].message.contains("as many points"));
    assert_eq!(
        signature(&outputs[1], "Output signature"),
        signature(&outputs[2], "Input signature")
    );
    assert_eq!(
        listings.iter().map(|code| code.contains("fsub")).collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[test]
fn results_come_in_the_callers_order_with_one_root_signature() {
    let fragment = fragment(
        "layout(location = 0) in vec4 a; layout(binding = 3) uniform More { vec4 b; };",
        "a * b",
    );
    let options = options(|it| it.embed_root_signature = true);
    let forward = link(&[vertex(), fragment.clone()], &options);
    let backward = try_link(&[fragment, vertex()], &options).unwrap();
    assert_eq!(
        [forward[0].bytes(), forward[1].bytes()],
        [backward[1].bytes(), backward[0].bytes()]
    );
    let [first, second] = [0, 1].map(|at| {
        let container = dxilc_container::Container::read(forward[at].bytes()).unwrap();
        container.required_part(dxilc_container::PartName::ROOT_SIGNATURE).unwrap().data.to_vec()
    });
    assert_eq!(first, second);
}

#[test]
fn the_command_links_files_and_blames_the_one_at_fault() {
    let folder = Folder::new();
    let inputs = [("a.vert", vertex()), ("a.frag", fragment("", "vec4(1)"))];
    let wrong = ("wrong", fragment("layout(location = 7) in vec4 wanted;", "wanted"));
    for (name, spirv) in inputs.iter().chain([&wrong]) {
        folder.write(&format!("{name}.spv"), tools::bytes(spirv));
    }
    let message = folder.run("link a.vert.spv wrong.spv -o out", 1).stderr;
    assert!(message.contains("wrong.spv") && message.contains("`wanted`"), "{message}");
    assert!(!folder.path("out").exists());

    folder.run("link a.vert.spv a.frag.spv -o out", 0);
    let expected = link(&inputs.clone().map(|input| input.1), &Options::default());
    for ((name, _), output) in inputs.iter().zip(expected) {
        assert_eq!(folder.read(&format!("out/{name}.dxil")), output.bytes());
    }
}

#[test]
fn hlsl_stages_are_matched_by_semantic_and_not_by_order() {
    let hlsl =
        |profile, source| DXC.compile_to_spirv(source, &["-T", profile, "-fspv-reflect"]).unwrap();
    let vertex = hlsl(
        "vs_6_0",
        "void main(float4 p : P, out float2 uv : UV, out float3 tint : COLOR1, out float4 o : SV_Position) {
            uv = p.xy; tint = p.wzy; o = p;
        }",
    );
    let pixel = hlsl("ps_6_0", "float3 main(float3 tint : Color1) : SV_Target { return tint; }");
    let outputs = link(&[vertex, pixel], &options(|it| it.hlsl_conventions = true));
    assert_eq!(
        signature(&outputs[0], "Output signature"),
        ["SV_Position 0 xyzw 0", "COLOR 1 xyz 1"]
    );
}
