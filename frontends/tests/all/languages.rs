//! What is particular to GLSL and to WGSL.

use crate::reflect::{Module, string};
use crate::{attempt, translate};
use dxilc_frontends::{Language, Options, Stage};
use spirv::{Decoration, ExecutionModel, Op};
use std::{fs, thread};

/// The model and name of the only entry point.
fn entry(spirv: &[u32]) -> (ExecutionModel, String) {
    let module = Module::new(spirv);
    let [entry] = module.all(Op::EntryPoint).collect::<Vec<_>>()[..] else {
        panic!("not one entry point")
    };
    (ExecutionModel::from_u32(entry[0]).unwrap(), string(&entry[2..]))
}

#[test]
fn glsl_has_every_stage() {
    let rays = "#extension GL_EXT_ray_tracing : require\n";
    let mesh = "#extension GL_EXT_mesh_shader : require\nlayout(points, max_vertices = 1, max_primitives = 1) out;";
    for (extension, declarations, model) in [
        ("vert", "", ExecutionModel::Vertex),
        ("tesc", "layout(vertices = 1) out;", ExecutionModel::TessellationControl),
        ("tese", "layout(quads) in;", ExecutionModel::TessellationEvaluation),
        (
            "geom",
            "layout(points) in; layout(points, max_vertices = 1) out;",
            ExecutionModel::Geometry,
        ),
        ("frag", "", ExecutionModel::Fragment),
        ("comp", "", ExecutionModel::GLCompute),
        ("mesh", mesh, ExecutionModel::MeshEXT),
        ("rgen", rays, ExecutionModel::RayGenerationKHR),
        ("rint", rays, ExecutionModel::IntersectionKHR),
        ("rahit", rays, ExecutionModel::AnyHitKHR),
        ("rchit", rays, ExecutionModel::ClosestHitKHR),
        ("rmiss", rays, ExecutionModel::MissKHR),
        ("rcall", rays, ExecutionModel::CallableKHR),
    ] {
        let source = format!("#version 460\n{declarations}\nvoid main() {{}}");
        let translation = translate(format!("a.{extension}"), source, &Options::default());
        assert_eq!(
            (entry(&translation.spirv).0, translation.language),
            (model, Some(Language::Glsl))
        );
    }
}

#[test]
fn a_pragma_tells_the_stage() {
    let source = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}";
    assert_eq!(
        entry(&translate("a.glsl", source, &Options::default()).spirv).0,
        ExecutionModel::GLCompute
    );
}

#[test]
fn pragmas_and_extensions_survive_an_include() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(
        scratch.path().join("a.h"),
        "#extension GL_EXT_shader_explicit_arithmetic_types : require\n",
    )
    .unwrap();
    let source = "// first\n#version 450\n#extension GL_GOOGLE_include_directive : require\n#pragma STDGL invariant(all)\n\
                  #include \"a.h\"\nlayout(location = 0) out float x; void main() { x = float32_t(VULKAN); }";
    let module =
        Module::new(&translate(scratch.path().join("a.vert"), source, &Options::default()).spirv);
    assert!(module.has_constant(100f32.to_bits()));
    assert!(
        module
            .variables()
            .any(|variable| module.decoration(variable.id, Decoration::Invariant).is_some())
    );
}

#[test]
fn threads_get_the_same_words() {
    let run = || {
        attempt(
            "a.comp",
            "#version 450\nshared uint x; void main() { x = 1u; }",
            &Options::default(),
        )
        .unwrap()
        .spirv
    };
    let results = thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(run)).map(|thread| thread.join().unwrap())
    });
    assert!(results.iter().all(|words| *words == run()));
}

const WGSL: &str = "
override gain: f32 = 2.0;
@group(1) @binding(2) var<uniform> tint: vec4f;
@vertex fn place(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }
@fragment fn shade() -> @location(0) vec4f {
    return tint * gain;
}";

#[test]
fn wgsl_chooses_its_entry_point_by_stage_or_name() {
    let mut options = Options::default();
    assert!(
        attempt("a.wgsl", WGSL, &options)
            .unwrap_err()
            .to_string()
            .contains("place (Vertex), shade (Pixel)")
    );
    let vertex = translate("a.vert.wgsl", WGSL, &options).spirv;
    assert_eq!(entry(&vertex), (ExecutionModel::Vertex, "place".into()));
    assert!(!Module::new(&vertex).has(Op::FNegate));
    options.entry = Some("shade".into());
    assert_eq!(entry(&translate("a.wgsl", WGSL, &options).spirv).1, "shade");
    options.stage = Some(Stage::Compute);
    assert!(
        attempt("a.wgsl", WGSL, &options).unwrap_err().to_string().contains("no entry point has")
    );
}

#[test]
fn wgsl_keeps_bindings_and_lines_and_takes_overrides() {
    let mut options = Options::default();
    options.define("gain=3.5");
    let module = Module::new(&translate("a.frag.wgsl", WGSL, &options).spirv);
    assert!(module.has_constant(3.5f32.to_bits()));
    assert!(module.lines().contains(&("a.frag.wgsl".into(), 6)));
    let binding = |id| {
        module.number(id, Decoration::DescriptorSet).zip(module.number(id, Decoration::Binding))
    };
    assert_eq!(
        module.variables().filter_map(|variable| binding(variable.id)).collect::<Vec<_>>(),
        [(1, 2)]
    );
}

#[test]
fn wgsl_errors_have_places() {
    for (source, place) in [
        ("\n/* é */ const x = oops;", "a.wgsl:2:19: error: "),
        ("\n@group(0) @binding(0) var<uniform> b: bool;", "a.wgsl:2:"),
    ] {
        let error = attempt("a.wgsl", source, &Options::default()).unwrap_err();
        assert!(error.to_string().starts_with(place), "{error}");
    }
}

#[test]
fn wgsl_that_naga_would_crash_on_is_refused() {
    let translate = |body: &str| {
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> n: i32;
             @group(0) @binding(1) var video: texture_external;
             @compute @workgroup_size(1) fn main() {{\n{body} }}"
        );
        attempt("a.wgsl", &source, &Options::default())
    };
    for (body, message) in [
        ("n = i32(textureDimensions(video).x);".into(), "error: `texture_external` is not"),
        ("n = i32(firstLeadingBit(i64(n)));".into(), "a.wgsl:4:9: error: `countLeadingZeros` and"),
        (format!("n = {}n;", "~".repeat(300_000)), "more than 10000 operators"),
        (format!("if n > 0 {{}}{}", " else if n > 1 { n = 1; }".repeat(10_001)), "10000 of `else`"),
    ] {
        let error = translate(&body).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let comments = format!("// {0}\n/* /* */ {0} */", "(-".repeat(20_000));
    translate(&format!("{comments} n = {}n;", "~".repeat(9_000))).unwrap();
}
