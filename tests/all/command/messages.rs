//! Errors and warnings, for people and as JSON.

use super::*;
use crate::support::asm;

const MISTAKE: &str = "#version 450\nvoid main() {\n\tfloat x = missing;\n}\n";

#[test]
fn a_mistake_is_shown_with_its_line_and_a_caret() {
    let folder = Folder::new();
    folder.write("b.frag", MISTAKE);
    let stderr = folder.run("b.frag -o out", 1).stderr;
    assert!(stderr.starts_with("b.frag:3:"), "{stderr}");
    assert_has(&stderr, "    3 |     float x = missing;\n      |               ^\n");
    assert!(!folder.path("out").exists());
}

#[test]
fn an_error_found_late_is_shown_in_the_included_source() {
    let folder = Folder::new();
    folder.write("slope.h", "float slope(float x) {\n    return ddx(x);\n}\n");
    folder.write(
        "b.hlsl",
        "#include \"slope.h\"\nfloat4 main(float x : X) : SV_Position { return slope(x); }",
    );
    let stderr = folder.run("-T vs_6_0 b.hlsl -Fo out", 1).stderr;
    assert!(stderr.starts_with("slope.h:2"), "{stderr}");
    assert_has(&stderr, "    2 |     return ddx(x);\n");
}

#[test]
fn json_has_an_object_on_each_line() {
    let folder = Folder::new();
    folder.write("b.frag", MISTAKE);
    let stderr = folder.run("a.frag b.frag missing.frag -o out --diagnostics json", 1).stderr;
    let lines: Vec<serde_json::Value> =
        stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let first = &lines[0];
    assert!(first["version"] == 1 && first["severity"] == "error", "{first}");
    assert!(first["file"] == "b.frag" && first["line"] == 3, "{first}");
    assert!(lines.iter().any(|line| line["file"] == "missing.frag"));
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let folder = Folder::new();
    let is_colored = |arguments: &[&str], variables: &[&str]| {
        let mut command = folder.command(PROGRAM);
        command.args(["missing", "-o", "out"]).args(arguments);
        finish(command.envs(variables.iter().map(|name| (name, "1"))), 1).stderr.contains('\x1b')
    };
    assert!(!is_colored(&[], &[]));
    assert!(is_colored(&["--color", "always"], &[]));
    assert!(is_colored(&[], &["CLICOLOR_FORCE"]));
    assert!(!is_colored(&[], &["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn warnings_are_shown_ignored_or_made_errors() {
    let folder = Folder::new();
    let overlapping = "#version 450
        layout(binding = 0) uniform sampler2D several[4];
        layout(binding = 1) uniform sampler2D next;
        layout(location = 0) out vec4 color;
        void main() { color = texture(several[3], vec2(0)) + texture(next, vec2(0)); }";
    folder.write("b.frag", overlapping);
    assert_has(&folder.run("b.frag -o out -Werror", 1).stderr, "error: ");
    assert!(!folder.path("out").exists());
    assert_has(&folder.run("b.frag -o out", 0).stderr, "b.frag: warning: ");
    assert_eq!(folder.run("b.frag -o out -w", 0).stderr, "");
}

#[test]
fn names_from_a_shader_stay_text() {
    let name = "a\x1b[2J*/\n};";
    let source = format!(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"{name}\"
        OpExecutionMode %main LocalSize 1 1 1\n%void = OpTypeVoid\n%type = OpTypeFunction %void
        %main = OpFunction %void None %type\n%start = OpLabel\nOpReturn\nOpFunctionEnd"
    );
    let folder = Folder::new();
    folder.write("a.spv", tools::bytes(&asm(&source)));
    assert!(!folder.run("a.spv -E other -o out", 1).stderr.contains('\x1b'));
    folder.run("a.spv -o out --header a.h --reflect a.json --listing a.txt", 0);
    assert!(folder.text("a.h").starts_with("const unsigned char g_a__2J_____[] = {"));
    assert!(!folder.text("a.txt").contains('\x1b') && !folder.text("a.json").contains('\x1b'));
    assert!(!folder.run("a.spv --emit ir", 0).text().contains('\x1b'));
}
