//! Files as people save them give the bytes of the clean file.

use super::*;
use crate::support::code;

const WGSL: &str = "@fragment\nfn main() -> @location(0) vec4f {\n    return vec4f(1.0);\n}\n";

#[test]
fn every_way_of_saving_gives_the_same_bytes() {
    let folder = Folder::new();
    for (extension, source) in
        [("frag", GLSL), ("frag.glsl", GLSL), ("ps.hlsl", HLSL), ("wgsl", WGSL)]
    {
        folder.write(&format!("clean.{extension}"), source);
        let clean = folder.compile(&format!("clean.{extension}"));
        let marked = format!("\u{feff}{source}");
        let units = || marked.encode_utf16();
        let ways: [(&str, Vec<u8>); 7] = [
            ("marked", marked.clone().into()),
            ("little-endian", units().flat_map(u16::to_le_bytes).collect()),
            ("big-endian", units().flat_map(u16::to_be_bytes).collect()),
            ("crlf", source.replace('\n', "\r\n").into()),
            ("comment", source.replacen('\n', "\n// größer 色\n", 1).into()),
            ("a folder/schön 色", source.into()),
            ("no-last-line-end", source.trim_end().into()),
        ];
        for (name, bytes) in &ways {
            folder.write(&format!("{extension}/{name}.{extension}"), bytes);
        }
        folder.write(&format!("{extension}/UPPER.{}", extension.to_uppercase()), source);
        folder.run(&format!("{extension} -o out"), 0);
        for (name, _) in ways {
            assert!(
                folder.read(&format!("out/{name}.{extension}.dxil")) == clean,
                "{name}.{extension}"
            );
        }
        assert!(folder.read(&format!("out/UPPER.{}.dxil", extension.to_uppercase())) == clean);
    }
}

#[test]
fn every_kind_of_text_file_is_decoded_alike() {
    let folder = Folder::new();
    let (ir, clean) = (folder.run("a.frag --emit ir", 0), folder.compile("a.frag"));
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (name, line, text, comment) in [
        ("b.frag", "b.frag", GLSL, "//"),
        ("b.ll", "b.ll", ir.text(), ";"),
        ("b.td", "a.frag --ops b.td", "def Unused;\n", "//"),
        ("b.txt", "@b.txt", "a.frag\n", "#"),
    ] {
        let latin_1 = [text.as_bytes(), comment.as_bytes(), b" caf\xE9\n"].concat();
        for saved in [utf16(&format!("\u{feff}{text}")), latin_1] {
            folder.write(name, saved);
            assert_eq!(code(&folder.compile(line)), code(&clean), "{name}");
        }
        folder.write(name, utf16(text));
        let stderr = folder.run(&format!("{line} -o out"), 1).stderr;
        assert!(stderr.starts_with(name) && stderr.contains("byte-order mark"), "{stderr}");
    }
    folder.write("b.txt", b"a.frag -o caf\xE9.dxil");
    assert_has(&folder.run("@b.txt", 2).stderr, "is not UTF-8");
    folder.write("folder/b.glsl", utf16("#pragma shader_stage(fragment)\n"));
    assert_has(&folder.run("folder -o out", 1).stderr, "byte-order mark");
}

#[test]
fn an_invisible_character_is_named() {
    let folder = Folder::new();
    folder.run("a.frag -o a.dxil --listing clean.txt", 0);
    let listing = String::from_utf8(folder.read("clean.txt")).unwrap();
    let ir = folder.run("a.frag --emit ir", 0);
    for (name, line, text, word) in [
        ("b.frag", "b.frag", GLSL, "main"),
        ("b.wgsl", "b.wgsl", WGSL, "main"),
        ("b.ll", "b.ll", ir.text(), "ret void"),
        ("b.txt", "as b.txt", &listing, "ret void"),
    ] {
        for (unseen, code) in [('\u{a0}', "U+00A0"), ('\u{200b}', "U+200B"), ('\u{feff}', "U+FEFF")]
        {
            folder.write(name, text.replacen(word, &format!("{unseen}{word}"), 1));
            assert_has(&folder.run(&format!("{line} -o out"), 1).stderr, code);
        }
    }
    folder.write("b.txt", "\r\n");
    assert_has(&folder.run("as b.txt -o out", 1).stderr, "is empty");
}

#[test]
fn both_front_ends_keep_hlsls_registers_and_semantics() {
    let folder = Folder::new();
    for frontend in ["glslang", "dxc"] {
        folder.run(&format!("-T ps_6_0 a.hlsl -Fo a.dxil --frontend {frontend}"), 0);
        assert_eq!(crate::support::registers(&folder.read("a.dxil")), ["b1 space2"]);
        assert_has(&folder.listing("a.dxil"), "; UV ");
    }
}

#[test]
fn hlsl_keeps_the_inputs_that_it_does_not_read() {
    let folder = Folder::new();
    folder.write(
        "b.hlsl",
        "float4 main(float4 p : POSITION, float3 n : NORMAL) : SV_Position { return p; }",
    );
    for frontend in ["glslang", "dxc"] {
        folder.run(
            &format!("compare b.hlsl -T vs_6_0 --frontend {frontend} --must-match signatures"),
            0,
        );
    }
}

#[test]
fn an_unbounded_array_in_hlsl_keeps_its_index() {
    let source = "Texture2D pictures[] : register(t0, space1);
        Buffer<float4> lists[] : register(t0, space2);
        RWTexture2D<float4> targets[ ] : register(u1, space3);
        float4 main(nointerpolation uint i : I) : SV_Target {
            targets[i][uint2(0, 0)] = lists[i][0];
            return pictures[NonUniformResourceIndex(i)].Load(0) + pictures[2].Load(0);
        }";
    let folder = Folder::new();
    folder.write("b.hlsl", source);
    folder.run("-T ps_6_0 b.hlsl -Fo b.dxil", 0);
    let listing = folder.listing("b.dxil");
    assert_eq!(listing.matches("unbounded").count(), 3, "{listing}");
    let handles = listing.lines().filter(|line| line.contains("= call %dx.types.Handle"));
    assert_eq!(handles.filter(|line| line.contains(", i32 %")).count(), 3, "{listing}");

    folder.write("b.hlsl", source.replace("Buffer<", "StructuredBuffer<"));
    folder.run("compare b.hlsl -T ps_6_0 --must-match bindings", 0);
}

#[test]
fn what_is_no_shader_is_refused_by_name() {
    let folder = Folder::new();
    let container = folder.compile("a.frag");
    for (name, contents, part) in [
        ("a.spvasm", &b"OpCapability Shader\n"[..], "spirv-as"),
        ("empty.spv", b"", "not SPIR-V"),
        ("short.spv", &[3, 2, 0x23, 7, 0], "SPIR-V"),
        ("a.dxil", &container[..100], "container"),
    ] {
        folder.write(name, contents);
        let stderr = folder.run(&format!("{name} -o out"), 1).stderr;
        assert!(stderr.starts_with(name) && stderr.contains(part), "{stderr}");
    }
}

#[test]
fn a_crash_in_a_reader_is_a_refusal() {
    // A module block that holds a type block, whose first record counts 2^35 types.
    let bitcode =
        [0xDEC0_4342, 0xC21, 6, 0x2089, 3, 0x0820_0413, 0x0608_2082, 0, 0].map(u32::to_le_bytes);
    let deep =
        format!("@a = global {}i32{} zeroinitializer", "{".repeat(500_000), "}".repeat(500_000));
    let bad = [("count.bc", bitcode.concat()), ("deep.ll", deep.into())];
    let folder = Folder::new();
    let good = folder.compile("a.frag");
    for (name, contents) in bad {
        folder.write(name, contents);
        let old = format!("out/{name}.dxil");
        folder.write(&old, "old");
        folder.write("out/a.frag.dxil", "old");
        let stderr = folder.run(&format!("{name} a.frag -j 1 -o out"), 1).stderr;
        assert!(stderr.starts_with(name) && stderr.contains(" crashed on "), "{stderr}");
        assert_eq!(folder.text(&old), "old");
        assert!(folder.read("out/a.frag.dxil") == good, "after {name}");
    }
}
