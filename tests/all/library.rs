//! The promises of the library: the same bytes everywhere, typed errors, and reflection.

use std::thread;

use dxilc::{
    Compiler, ErrorKind, Form, Optimization, Options, Pipeline, ShaderModel, ValidatorVersion,
};
use serde_json::json;

use crate::support::*;

const EXAMPLES: [&str; 3] = ["triangle.vert", "triangle.frag", "scale.comp"];

#[test]
fn eight_threads_give_the_bytes_of_one() {
    let modules = EXAMPLES.map(example);
    let expected = modules.each_ref().map(|spirv| compile(spirv).into_bytes());
    thread::scope(|scope| {
        for first in 0..8 {
            let (mut compiler, modules, expected) = (Compiler::new(), &modules, &expected);
            scope.spawn(move || {
                for index in (first..first + 30).map(|round| round % modules.len()) {
                    let output = compiler.compile(&modules[index], &Options::default()).unwrap();
                    assert!(output.bytes() == expected[index]);
                }
            });
        }
    });
}

#[test]
fn every_level_that_optimizes_removes_dead_and_repeated_code() {
    let spirv = glsl(
        "frag",
        "#version 460
        layout(binding = 0) uniform sampler2D picture;
        layout(location = 0) in vec2 at;
        layout(location = 0) out vec4 color;
        void main() {
            float unused = cos(at.x);
            color = texture(picture, at) * sin(at.y) + texture(picture, at).wzyx - sin(at.y);
        }",
    );
    for level in [Optimization::O1, Optimization::O2, Optimization::O3] {
        let output = compile_with(&spirv, &options(|options| options.optimization = level));
        let text = listing(&output);
        let calls =
            |name| text.lines().filter(|it| it.contains(" = call") && it.contains(name)).count();
        assert_eq!([calls("@dx.op.sample."), calls("@dx.op.unary.")], [1, 1], "{text}");
    }
}

#[test]
fn byte_order_does_not_matter() {
    let spirv = example("triangle.frag");
    let big_endian: Vec<u8> = spirv.iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(dxilc::spirv_words(&big_endian).unwrap(), spirv);
    assert!(dxilc::spirv_words(&big_endian[..21]).is_err());
    let swapped: Vec<u32> = spirv.iter().map(|word| word.swap_bytes()).collect();
    assert_eq!(compile(&swapped).bytes(), compile(&spirv).bytes());
}

#[test]
fn a_compiler_outlives_a_refusal() {
    let (spirv, mut compiler) = (example("scale.comp"), Compiler::new());
    for length in [0, 4, spirv.len() / 2] {
        let error = compiler.compile(&spirv[..length], &Options::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
    }
    assert_eq!(
        compiler.compile(&spirv, &Options::default()).unwrap().bytes(),
        compile(&spirv).bytes()
    );
}

#[test]
fn the_shader_model_is_the_lowest_that_will_do() {
    let source = "#version 450
        #extension GL_EXT_multiview : require
        void main() { gl_Position = vec4(gl_ViewIndex); }";
    let spirv = glsl("vert", source);
    let reflection = compile(&spirv).reflection();
    assert_eq!(reflection.shader_model, ShaderModel::V6_1);
    assert_eq!(reflection.required_features, ["view_id"]);
    let error = refusal(&spirv, &options(|options| options.shader_model = Some(ShaderModel::V6_0)));
    assert_eq!(error.kind(), ErrorKind::NeedsShaderModel(ShaderModel::V6_1));
}

#[test]
fn every_validator_version_is_written() {
    let spirv = example("triangle.frag");
    for minor in 4..=8 {
        let version = ValidatorVersion::new(1, minor).unwrap();
        let output = compile_with(&spirv, &options(|options| options.validator_version = version));
        assert!(listing(&output).contains(&format!("!{{i32 1, i32 {minor}}}")));
    }
    let too_old = options(|options| {
        options.validator_version = ValidatorVersion::V1_4;
        options.shader_model = Some(ShaderModel::V6_5);
    });
    assert_eq!(refusal(&spirv, &too_old).kind(), ErrorKind::InvalidOptions);
    assert!("1.3".parse::<ValidatorVersion>().is_err());
}

#[test]
fn each_form_is_printed() {
    let spirv = example("triangle.frag");
    let print = |form| Compiler::new().emit(&spirv, &Options::default(), form).unwrap();
    for form in [Form::ShaderIr, Form::Optimized, Form::Legal] {
        let text = print(form);
        assert!(text.contains("!shader.interface") && !text.contains("@dx.op."), "{text}");
    }
    assert!(print(Form::Dxil).contains("@dx.op.sample.f32"));
}

#[test]
fn a_pipeline_of_the_callers_is_run_or_refused() {
    let spirv = example("scale.comp");
    let with = |text: &str| {
        options(|options| options.optimization = Optimization::Pipeline(Pipeline::new(text)))
    };
    compile_with(&spirv, &with("default<O3>"));
    assert!(refusal(&spirv, &with("no-such-pass")).to_string().contains("no-such-pass"));
}

#[test]
fn steps_are_timed_only_on_request() {
    let spirv = example("scale.comp");
    assert!(compile(&spirv).timings().is_empty());
    let output = compile_with(&spirv, &options(|options| options.record_timings = true));
    let stages =
        output.timings().iter().map(|timing| &*timing.step).filter(|step| !step.contains('/'));
    assert_eq!(
        stages.collect::<Vec<_>>(),
        ["lower", "optimize", "legalize", "emit", "downgrade", "assemble"]
    );
}

/// Users' programs read this JSON, so no field of it may go or change.
#[test]
fn the_reflection_keeps_its_json() {
    let source = "#version 450
        layout(constant_id = 7) const int COUNT = 3;
        layout(set = 2, binding = 5) uniform Scene { vec4 scale; } scene;
        layout(location = 4) in ivec2 cell;
        void main() { gl_Position = scene.scale * (cell.x + cell.y + COUNT); }";
    let json = compile(&glsl("vert", source)).reflection().to_json();
    let expected = json!({
        "version": 1, "shader_model": "6.0", "validator_version": "1.8",
        "entry_points": [{
            "name": "main", "stage": "vertex", "workgroup_size": null, "patch_or_primitive": [],
            "inputs": [{
                "name": "cell", "location": 4, "semantic": "TEXCOORD", "semantic_index": 4,
                "register": 4, "mask": 3, "scalar": "int", "stream": 0,
            }],
            "outputs": [{
                "name": "", "location": null, "semantic": "SV_Position", "semantic_index": 0,
                "register": 0, "mask": 15, "scalar": "float", "stream": 0,
            }],
        }],
        "resources": [{
            "name": "scene", "origin": "descriptor", "set": 2, "binding": 5, "class": "cbv",
            "kind": "constant_buffer", "space": 2, "register": 5, "count": 1, "size": 16,
            "has_counter": false,
        }],
        "requires_runtime_data": false,
        "spec_constants": [
            { "id": 7, "name": "COUNT", "scalar": "int", "bits": 32, "value": 3, "patchable": false },
        ],
        "required_features": [],
    });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap(), expected, "{json}");
}
