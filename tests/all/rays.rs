//! Ray-tracing libraries: what is in them, and what is refused. `tests/run/rays` runs the shaders.

use dxilc::{Compiler, ErrorKind, Options, Origin, Output, ShaderModel, SpecValue, Stage};
use dxilc_harness::tools;

use crate::folder::{Folder, assert_has};
use crate::support::*;

fn shader(stage: &str, text: &str) -> Vec<u32> {
    let head = "#version 460
        #extension GL_EXT_ray_tracing : require
        #extension GL_EXT_ray_query : require
        #extension GL_EXT_nonuniform_qualifier : require";
    glsl(stage, &format!("{head}\n{text}"))
}

fn generation(scene: &str) -> Vec<u32> {
    let text = format!(
        "layout(binding = 0) uniform accelerationStructureEXT worlds[4];
        layout(binding = 4) buffer Results {{ vec3 result; uvec2 address; }};
        layout(location = 0) rayPayloadEXT vec3 color;
        void main() {{
            traceRayEXT({scene}, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0);
            result = color;
        }}"
    );
    shader("rgen", &text)
}

fn miss() -> Vec<u32> {
    let text = "layout(binding = 4) buffer Results { vec3 result; };
        layout(constant_id = 0) const float scale = 2;
        layout(location = 0) rayPayloadInEXT vec3 color;
        void main() { color = result * scale; }";
    shader("rmiss", text)
}

fn closest_hit(attributes: &str, value: &str) -> Vec<u32> {
    let text = format!(
        "layout(location = 0) rayPayloadInEXT vec3 color;
        hitAttributeEXT {attributes};
        void main() {{ color = vec3({value}); }}"
    );
    shader("rchit", &text)
}

#[track_caller]
fn library(modules: &[(&str, &[u32], &Options)]) -> Output {
    let output = Compiler::new().library(modules).unwrap_or_else(|error| panic!("{error}"));
    judge(output.bytes());
    output
}

fn names(output: &Output) -> Vec<String> {
    output.reflection().entry_points.into_iter().map(|entry| entry.name).collect()
}

/// Two miss shaders and a callable one, of which two have one name.
const SEVERAL: &str = r#"
    OpCapability RayTracingKHR
    OpExtension "SPV_KHR_ray_tracing"
    OpMemoryModel Logical GLSL450
    OpEntryPoint MissKHR %sky "main" %number
    OpEntryPoint MissKHR %shadow "shadow" %pair
    OpEntryPoint CallableKHR %shadow "main"
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %to_float = OpTypePointer IncomingRayPayloadKHR %float
    %to_vec2 = OpTypePointer IncomingRayPayloadKHR %vec2
    %number = OpVariable %to_float IncomingRayPayloadKHR
    %pair = OpVariable %to_vec2 IncomingRayPayloadKHR
    %one = OpConstant %float 1
    %sky = OpFunction %void None %function
    %1 = OpLabel
    OpStore %number %one
    OpReturn
    OpFunctionEnd
    %shadow = OpFunction %void None %function
    %2 = OpLabel
    OpReturn
    OpFunctionEnd"#;

#[test]
fn a_module_gives_all_its_entry_points_or_the_chosen_ones() {
    let spirv = asm(SEVERAL);
    let all = compile(&spirv);
    assert_eq!(names(&all), ["main", "shadow", "main_2"]);
    assert!(all.warnings()[0].to_string().contains("the callable shader is `main_2`"));
    // A payload that is only declared still has its size.
    assert!(listing(&all).contains("@shadow(%struct.RayData_2f*"));
    let misses = compile_with(&spirv, &options(|it| it.stage = Some(Stage::Miss)));
    assert_eq!(names(&misses), ["main", "shadow"]);
}

#[test]
fn modules_share_a_library_and_its_resources() {
    let plain = Options::default();
    let tripled = options(|it| it.specializations = vec![(0, SpecValue::Float(3.0))]);
    let output = library(&[
        ("camera", &generation("worlds[0]"), &plain),
        ("sky", &miss(), &plain),
        ("bright_sky", &miss(), &tripled),
        ("", &closest_hit("vec2 weights", "weights, 1"), &plain),
    ]);
    assert_eq!(names(&output), ["camera", "sky", "bright_sky", "main"]);
    assert_eq!(registers(output.bytes()), ["t0 space0", "u4 space0"]);
    assert_eq!(output.reflection().shader_model, ShaderModel::V6_3);
    let code = code(output.bytes());
    let (sky, bright_sky) = code.split_once("@bright_sky(").unwrap();
    assert!(!sky.contains("3.000000e+00") && bright_sky.contains("3.000000e+00"), "{code}");
}

#[test]
fn a_library_blames_the_module_at_fault() {
    let (plain, old) =
        (Options::default(), options(|it| it.shader_model = Some(ShaderModel::V6_3)));
    let mut compiler = Compiler::new();
    let compute = shader("comp", "void main() {}");
    let error = compiler.library(&[("a", &miss(), &plain), ("b", &compute, &plain)]).unwrap_err();
    assert_eq!((error.kind(), error.stage_index()), (ErrorKind::InvalidInput, Some(1)));

    let newer = closest_hit("vec2 weights", "gl_GeometryIndexEXT");
    let error = compiler.library(&[("a", &miss(), &old), ("b", &newer, &plain)]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NeedsShaderModel(ShaderModel::V6_5));
    assert_eq!(error.stage_index(), Some(1));
    assert_eq!(compiler.library(&[]).unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn an_index_among_acceleration_structures_is_never_taken_for_uniform() {
    let output = compile(&generation("worlds[gl_LaunchIDEXT.x]"));
    assert!(code(output.bytes()).contains("!dx.nonuniform"));
}

#[test]
fn an_address_needs_the_option() {
    let spirv = generation("accelerationStructureEXT(address)");
    assert!(refusal(&spirv, &Options::default()).to_string().contains("--device-address heap"));
}

#[test]
fn attributes_have_at_most_32_bytes() {
    compile(&closest_hit("vec4 many[2]", "many[1]"));
    let large = closest_hit("vec3 many[3]", "many[2]");
    assert_eq!(refusal(&large, &Options::default()).kind(), ErrorKind::Limit);
    let text = "hitAttributeEXT vec3 many[3];
        void main() { many[2] = vec3(1); reportIntersectionEXT(1, 0); }";
    assert_eq!(refusal(&shader("rint", text), &Options::default()).kind(), ErrorKind::Limit);
}

#[test]
fn a_shader_record_is_a_constant_buffer() {
    let text = "layout(shaderRecordEXT, std430) buffer Record { float list[5]; };
        layout(location = 0) rayPayloadInEXT float value;
        void main() { value = list[4]; }";
    let output = compile(&shader("rmiss", text));
    assert_eq!(registers(output.bytes()), ["b0 space29"]);
    let record = &output.reflection().resources[0];
    assert_eq!((record.origin, record.size), (Origin::ShaderRecord, Some(32)));
}

#[test]
fn a_query_is_told_the_flags_that_all_its_rays_have() {
    let text = "layout(binding = 0) uniform accelerationStructureEXT world;
        void main() {
            rayQueryEXT query;
            rayQueryInitializeEXT(query, world, 5, 255, vec3(0), 0, vec3(1), 9);
            rayQueryInitializeEXT(query, world, 6, 255, vec3(0), 0, vec3(1), 9);
        }";
    let code = code(compile(&shader("comp", text)).bytes());
    assert!(
        code.contains("AllocateRayQuery(constRayFlags)") && code.contains(", i32 4)"),
        "{code}"
    );
}

#[test]
fn the_command_names_shaders_after_their_files() {
    let folder = Folder::new();
    folder.write("in/camera.rgen.spv", tools::bytes(&generation("worlds[0]")));
    folder.write("sky.spv", tools::bytes(&miss()));
    let container = folder.compile("library in sky.spv");
    assert!(["@camera_rgen()", "@sky("].iter().all(|name| code(&container).contains(name)));

    folder.write("more.td", "// No ops.");
    folder.run("library sky.spv --ops more.td -o all.dxil --depfile all.d", 0);
    assert!(["sky.spv", "more.td"].iter().all(|name| folder.text("all.d").contains(name)));
    folder.run("library in sky.spv -o sky.spv", 2);
    folder.run("library sky.spv", 2);
    folder.run("library sky.spv --depfile all.d", 2);
    folder.run("library sky.spv --ops more.td -o more.td", 2);
    folder.run("opt sky.spv --ops more.td -o more.td", 2);

    let printed = folder.run("library sky.spv -o all.dxil --print-after lower", 0).stderr;
    assert_has(&printed, "; after lower");
    folder.run("sky.spv --emit ir -o sky.ll", 0);
    assert_has(&folder.run("library sky.ll -o all.dxil", 1).stderr, "shader IR cannot be linked");
}
