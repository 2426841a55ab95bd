//! Root signatures, which the validator checks against the shader that holds them.

use dxilc::{Register, RegisterClass, RootParameter, RootSignature};

use crate::support::*;

#[test]
fn one_signature_serves_a_pipeline() {
    let mut stages = ["triangle.vert", "triangle.frag"].map(|name| compile(&example(name)));
    let signature = RootSignature::new(&stages).unwrap();
    for stage in &mut stages {
        stage.embed_root_signature(&signature).unwrap();
        judge(stage.bytes());
    }
    let [constants, RootParameter::Table(views), RootParameter::Table(samplers)] =
        &signature.parameters()[..]
    else {
        panic!("{signature:?}")
    };
    assert_eq!(
        *constants,
        RootParameter::Constants { at: Register { space: 30, register: 0 }, words: 4 }
    );
    let ranges =
        views.iter().chain(samplers).map(|range| (range.class, range.first.register, range.offset));
    let expected =
        [(RegisterClass::Srv, 1, 0), (RegisterClass::Cbv, 0, 1), (RegisterClass::Sampler, 1, 0)];
    assert_eq!(ranges.collect::<Vec<_>>(), expected);
    assert!(signature.to_bytes().starts_with(b"DXBC"));
}

#[test]
fn the_validator_refuses_the_signature_of_another_shader() {
    let mut fragment = compile(&example("triangle.frag"));
    let foreign = RootSignature::new([&compile(&example("triangle.vert"))]).unwrap();
    fragment.embed_root_signature(&foreign).unwrap();
    assert!(DXC.validate(fragment.bytes()).is_err());
}

#[test]
fn large_push_constants_and_unsized_arrays_fit() {
    let source = "#version 450
        #extension GL_EXT_nonuniform_qualifier : require
        layout(push_constant) uniform Push { vec4 values[16]; };
        layout(set = 1, binding = 0) uniform sampler2D pictures[];
        layout(location = 0) flat in int index;
        layout(location = 0) out vec4 color;
        void main() { color = texture(pictures[nonuniformEXT(index)], values[index].xy); }";
    let embedding = options(|options| options.embed_root_signature = true);
    let output = compile_with(&glsl("frag", source), &embedding);
    assert!(output.bytes().windows(4).any(|name| name == b"RTS0"));
    let parameters = RootSignature::new([&output]).unwrap().parameters();
    assert!(matches!(parameters[0], RootParameter::Descriptor { class: RegisterClass::Cbv, .. }));
}
