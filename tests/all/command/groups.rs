//! `link` and `library` take the flags of a plain compile.

use super::*;
use crate::support::glsl;

const VERTEX: &str = "#version 450
layout(binding = 0) uniform U { vec4 weights[4]; int count; };
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 unread;
void main() {
    unread = sin(position);
    gl_Position = position;
    for (int i = 0; i < count; i++) gl_Position = gl_Position * gl_Position + exp2(weights[0]);
}
";

const MISS: &str = "#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec3 color;
void main() { color = sin(gl_WorldRayDirectionEXT); }
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.vert", VERTEX);
    for (name, source) in [
        ("a.vert", VERTEX),
        ("a.frag", GLSL),
        ("sky.rmiss", MISS),
        ("sea.rmiss", &MISS.replace("sin", "cos")),
    ] {
        let spirv = glsl(name.split_once('.').unwrap().1, source);
        folder.write(&format!("{name}.spv"), tools::bytes(&spirv));
    }
    folder
}

#[test]
fn every_flag_of_a_compile_is_theirs_too() {
    let folder = Folder::new();
    let flags = |command: &str| {
        let help = folder.run(&format!("{command} -h"), 0);
        let named = help
            .text()
            .lines()
            .filter(|line| line.starts_with(' '))
            .map(str::trim)
            .filter(|line| line.starts_with('-'));
        let names = named.map(|line| line.split("  ").next().unwrap().to_owned());
        Vec::from_iter(names.filter(|name| !name.ends_with("--version")))
    };
    assert!(flags("").contains(&"-q, --quiet".into()));
    assert_eq!(flags("link"), flags(""));
    assert_eq!(flags("library"), flags(""));
}

#[test]
fn reports_change_no_byte() {
    let folder = folder();
    assert_eq!(folder.run("link -q -j 2 a.vert a.frag.spv -o quiet/", 0).stderr, "");
    let said =
        folder.run("link a.vert a.frag.spv -o loud/ --stats --remarks --time-passes", 0).stderr;
    for part in ["a.vert:8: note: hoist-invariants: ", "a.frag.spv:\n    before", " us  total"] {
        assert_has(&said, part);
    }
    assert!(folder.read("quiet/a.vert.dxil") == folder.read("loud/a.vert.dxil"));

    let loud = folder.run("library sky.rmiss.spv sea.rmiss.spv -o - --stats --time-passes", 0);
    assert_has(&loud.stderr, "the library:\n    before");
    assert_has(&loud.stderr, " us  total");
    assert!(loud.stdout == folder.compile("library -q sky.rmiss.spv sea.rmiss.spv"));
}

#[test]
fn emit_shows_the_stages_as_they_are_linked() {
    let folder = folder();
    for (form, has_sine) in [("ir", true), ("optimized", false), ("legal", false), ("dxil", false)]
    {
        folder.run(&format!("link a.frag.spv a.vert.spv --emit {form} -o {form}/"), 0);
        let vertex = folder.text(&format!("{form}/a.vert.ll"));
        let is_sine = |line: &str| line.contains("call") && line.to_lowercase().contains("sin");
        assert_eq!(vertex.lines().any(is_sine), has_sine, "{vertex}");
        let both = folder.text(&format!("{form}/a.frag.ll")) + &vertex;
        assert_eq!(
            folder.run(&format!("link a.frag.spv a.vert.spv --emit {form}"), 0).text(),
            both
        );
    }
    folder.run("link a.vert.spv a.frag.spv -o out/", 0);
    assert_eq!(folder.run("dis out/a.vert.dxil", 0).text(), folder.text("dxil/a.vert.ll"));
    folder.run("link a.vert.spv a.frag.spv --emit spirv -o out/", 0);
    assert!(folder.read("out/a.vert.spv") == folder.read("a.vert.spv"));
}

#[test]
fn a_librarys_ir_compiles_to_the_library() {
    let folder = folder();
    folder.run("library sky.rmiss.spv sea.rmiss.spv --emit optimized -o both.ll", 0);
    folder.run("both.ll -o both.dxil", 0);
    let listing = folder.listing("both.dxil");
    for part in ["sky_rmiss", "sea_rmiss", "Sin(", "Cos("] {
        assert_has(&listing, part);
    }
}
