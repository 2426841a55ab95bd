//! `--emit spirv`, and the notes on what a low shader model lacks.

use super::*;
use crate::support::{code, glsl};

#[test]
fn each_language_gives_valid_spirv() {
    let folder = Folder::new();
    folder.write("a.wgsl", "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }");
    for call in ["a.wgsl", "a.hlsl -T ps_6_0", "a.hlsl -T ps_6_0 --frontend dxc"] {
        let spirv = folder.run(&format!("{call} --emit spirv"), 0).stdout;
        tools::validate_spirv(&tools::words(&spirv).unwrap()).unwrap();
    }
    folder.run("a.frag a.wgsl --emit spirv -o out --depfile out", 0);
    assert_has(&folder.text("out/a.frag.d"), "out/a.frag.spv:");
    tools::validate_spirv(&tools::words(&folder.read("out/a.frag.spv")).unwrap()).unwrap();
    assert_eq!(code(&folder.compile("out/a.frag.spv")), code(&folder.compile("a.frag")));
}

#[test]
fn spirv_that_cannot_be_written_is_refused() {
    let folder = Folder::new();
    folder.run("a.hlsl -T ps_6_0 -o a.dxil", 0);
    assert_has(&folder.run("a.dxil --emit spirv", 1).stderr, "a.dxil: error: this input does not");
    assert_has(&folder.run("a.frag a.hlsl --emit spirv", 2).stderr, "-o FOLDER");
    let for_vulkan = |version, status| {
        folder.run(&format!("a.hlsl -T ps_6_0 --emit spirv --target-env=vulkan{version}"), status)
    };
    assert_has(&for_vulkan("1.2", 1).stderr, "up to 1.5");
    for_vulkan("1.3", 0);
}

#[test]
fn a_note_names_the_model_that_needs_no_emulation() {
    let folder = Folder::new();
    for (value, model, below) in [
        ("dotPacked4x8EXT(at, at + 1) + dotPacked4x8EXT(at, at)", "6.4", "6.3"),
        ("float(gl_HelperInvocation)", "6.6", "6.5"),
        ("float(isnan(float16_t(gl_FragCoord.x)))", "6.9", "6.8"),
    ] {
        let source = format!(
            "#version 450
            #extension GL_EXT_integer_dot_product : require
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            layout(binding = 0) readonly buffer B {{ uint at; }};
            layout(location = 0) out float color;
            void main() {{ color = {value}; }}"
        );
        folder.write("b.spv", tools::bytes(&glsl("frag", &source)));
        let said = |flags: &str| folder.run(&format!("b.spv -o b.dxil {flags}"), 0).stderr;
        for flags in ["--warnings error", &format!("--shader-model {below}")] {
            let note = said(flags);
            assert!(note.starts_with("b.spv: note: ") && note.lines().count() == 1, "{note}");
            assert_has(&note, &format!("is emulated: with --shader-model {model} "));
        }
        for flags in ["-q", "-w", &format!("--shader-model {model}")] {
            assert_eq!(said(flags), "", "{value}");
        }
    }
}

#[test]
fn lowering_a_containers_model_gives_the_note_too() {
    let folder = Folder::new();
    let source = "ByteAddressBuffer wide;
        float main(uint3 a : A) : SV_Target { return dot4add_u8packed(a.x, a.y, a.z) + wide.Load<double>(a.x); }";
    folder.write("a.dxil", DXC.compile(source, &["-T", "ps_6_4"]).unwrap());
    assert_eq!(folder.run("a.dxil -o b.dxil", 0).stderr, "");
    let said = folder.run("a.dxil -o b.dxil --shader-model 6.2", 0).stderr;
    assert_has(&said, "note: a 64-bit access to a buffer is emulated: with --shader-model 6.3");
    assert_has(&said, "note: a packed dot product is emulated: with --shader-model 6.4");
}
