//! Each rule of `Bindings`, by the registers that DXC reads in the container.

use dxilc::{ErrorKind, FlatLayout, Mapping, Options, Register, RegisterClass, Shift};

use crate::support::*;

const SHADER: &str = "#version 450
    layout(set = 0, binding = 1) uniform sampler2D picture;
    layout(set = 1, binding = 2, r32f) readonly uniform image2D declared;
    layout(set = 1, binding = 3) buffer Unwritten { vec4 value; };
    layout(push_constant) uniform Push { vec2 uv; };
    layout(location = 0) out vec4 color;
    void main() { color = texture(picture, uv) + imageLoad(declared, ivec2(0)) + value; }";

#[track_caller]
fn registers_with(change: impl FnOnce(&mut Options)) -> String {
    let output = compile_with(&glsl("frag", SHADER), &options(change));
    let letter = |class| ["t", "u", "b", "s"][class as usize];
    let resources = output.reflection().resources.into_iter();
    let describe =
        |it: dxilc::Resource| format!("{}{} space{}", letter(it.class), it.register, it.space);
    let mut reflected: Vec<_> = resources.map(describe).collect();
    reflected.sort();
    assert_eq!(reflected, registers(output.bytes()));
    reflected.join(", ")
}

#[test]
fn the_set_is_the_space_and_the_binding_is_the_register() {
    assert_eq!(registers_with(|_| {}), "b0 space30, s1 space0, t1 space0, u2 space1, u3 space1");
}

#[test]
fn what_is_only_read_can_be_an_srv() {
    let declared = registers_with(|options| options.bindings.declared_read_only_as_srv = true);
    assert_eq!(declared, "b0 space30, s1 space0, t1 space0, t2 space1, u3 space1");
    let inferred = registers_with(|options| {
        options.bindings.declared_read_only_as_srv = true;
        options.bindings.inferred_read_only_as_srv = true;
    });
    assert_eq!(inferred, "b0 space30, s1 space0, t1 space0, t2 space1, t3 space1");
}

#[test]
fn a_mapping_comes_before_shifts_and_the_flat_layout() {
    let found = registers_with(|options| {
        let bindings = &mut options.bindings;
        let to = Register { space: 7, register: 9 };
        bindings.map =
            vec![Mapping { set: 0, binding: 1, class: Some(RegisterClass::Sampler), to }];
        bindings.flat = Some(FlatLayout { space: 4, per_set: 100, per_binding: 10 });
        bindings.shifts = vec![
            Shift { class: RegisterClass::Sampler, set: None, by: 1 },
            Shift { class: RegisterClass::Srv, set: Some(5), by: 2 },
            Shift { class: RegisterClass::Uav, set: Some(1), by: -3 },
        ];
        bindings.push_constants = Register { space: 0, register: 5 };
    });
    assert_eq!(found, "b5 space0, s9 space7, t10 space4, u117 space4, u127 space4");
}

#[test]
fn a_register_out_of_range_is_refused() {
    let shift = Shift { class: RegisterClass::Srv, set: None, by: -2 };
    refusal(&glsl("frag", SHADER), &options(|options| options.bindings.shifts = vec![shift]));
}

#[test]
fn vertex_inputs_take_the_semantic_that_is_asked_for() {
    let spirv = example("triangle.vert");
    let named = |name: &str| options(|options| options.vertex_semantic = Some(name.into()));
    let output = compile_with(&spirv, &named("LOC"));
    let entry = &output.reflection().entry_points[0];
    let inputs: Vec<_> = entry
        .inputs
        .iter()
        .map(|input| (&*input.name, &*input.semantic, input.semantic_index))
        .collect();
    assert_eq!(inputs, [("position", "LOC", 0), ("uv_in", "LOC", 1)]);
    assert!(entry.outputs.iter().any(|output| output.semantic == "TEXCOORD"));
    assert!(listing(&output).contains("; LOC "));

    for wrong in ["", "LOC1", "SV_Position", "a b"] {
        assert_eq!(refusal(&spirv, &named(wrong)).kind(), ErrorKind::InvalidOptions);
    }
}
