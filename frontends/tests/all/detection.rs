//! Formats, stages and profiles from names and contents.

use crate::attempt;
use dxilc_frontends::Language::{Glsl, Hlsl, Wgsl};
use dxilc_frontends::{ErrorKind, Format, Options, Profile, Stage, detect};
use std::path::Path;

#[test]
fn contents_and_names_tell_the_format() {
    let source = |language| Some(Format::Source(language));
    let cases: &[(&str, &[u8], Option<Format>)] = &[
        ("a.hlsl", b"\x03\x02\x23\x07", Some(Format::Spirv)),
        ("a", b"\x07\x23\x02\x03", Some(Format::Spirv)),
        ("a", b"BC\xC0\xDE", Some(Format::LlvmBitcode)),
        ("a.spv", b"DXBC", Some(Format::Dxil)),
        ("a.spv", b"; SPIR-V\n   OpCapability Shader\n", Some(Format::SpirvAssembly)),
        ("-", b"define void @main() {\n", Some(Format::LlvmText)),
        ("a.ll", b"", Some(Format::LlvmText)),
        ("A.FRAG.GLSL", b"", source(Glsl)),
        ("a.hlsl.frag", b"", source(Hlsl)),
        ("a.wgsl", b"", source(Wgsl)),
        ("a.frag", b"void main() {}", source(Glsl)),
        ("a.frag", b"/* not\n#version 450 */ float main() : sv_target;", source(Hlsl)),
        ("a.frag", b"// float4\n # version 450\n#define float4 vec4", source(Glsl)),
        ("-", b"@compute @workgroup_size(1) fn f() { let v = vec2(1); }", source(Wgsl)),
        ("-", b"\xFF\xFE#\0v\0e\0r\0s\0i\0o\0n\0", source(Glsl)),
        ("a.spv", b"", None),
        ("hlsl", b"hello", None),
    ];
    for (name, bytes, format) in cases {
        assert_eq!(detect(Path::new(name), bytes), *format, "{name} {bytes:?}");
    }
}

#[test]
fn names_tell_the_stage() {
    for (name, stage) in [
        ("a.vert", Some(Stage::Vertex)),
        ("dir.comp/Sky.FRAG.GLSL", Some(Stage::Pixel)),
        ("a.cs.hlsl", Some(Stage::Compute)),
        ("a.b.rchit", Some(Stage::ClosestHit)),
        ("mesh.hlsl", None),
        ("a.frag.b.glsl", None),
    ] {
        assert_eq!(Stage::from_path(Path::new(name)), stage, "{name}");
    }
}

#[test]
fn profiles_give_stage_and_model() {
    let parse =
        |text: &str| text.parse().ok().map(|profile: Profile| (profile.stage, profile.model));
    assert_eq!(parse("ps_6_2"), Some((Stage::Pixel, (6, 2))));
    assert_eq!(parse("LIB_6_8"), Some((Stage::Library, (6, 8))));
    assert_eq!(parse("vs_5_0"), Some((Stage::Vertex, (6, 0))));
    assert_eq!(["ps_6", "xs_6_0", "ps_7_0", "ps_3_0", "ps_6_0_1", ""].map(parse), [None; 6]);
}

#[test]
fn spirv_passes_through_in_either_byte_order() {
    for bytes in [b"\x03\x02\x23\x07\x01\0\0\0", b"\x07\x23\x02\x03\0\0\0\x01"] {
        assert_eq!(attempt("a", bytes, &Options::default()).unwrap().spirv, [0x0723_0203, 1]);
    }
}

#[test]
fn other_input_is_refused_with_advice() {
    let cases: &[(&str, &[u8], ErrorKind, &str)] = &[
        ("a b.spvasm", b"", ErrorKind::Invalid, "spirv-as \"a b.spvasm\""),
        ("a.spv", b"\x03\x02\x23\x07\x01", ErrorKind::Invalid, "middle of a word"),
        ("a.spv", b"\x01\x02", ErrorKind::Invalid, "not SPIR-V"),
        ("a.dxil", b"DXBC", ErrorKind::Invalid, "compiled"),
        ("a.hlsl", b"void main() {}", ErrorKind::Usage, "-T ps_6_0"),
        ("a.frag", b"ab\0c", ErrorKind::Invalid, "NUL"),
        ("a.frag", b"\xFF\xFE\0\0a\0\0\0", ErrorKind::Invalid, "UTF-32"),
        ("a", b"#\0v\0e\0r\0s\0i\0o\0n\0", ErrorKind::Invalid, "without a byte-order mark"),
    ];
    for (name, bytes, kind, advice) in cases {
        let error = attempt(name, bytes, &Options::default()).unwrap_err();
        assert!(error.kind == *kind && error.to_string().contains(advice), "{error}");
    }
}
