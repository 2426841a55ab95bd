//! Where outputs go, for one file and for many.

use super::*;
use crate::support::code;

#[test]
fn standard_input_and_output_work() {
    let folder = Folder::new();
    let mut command = folder.command(PROGRAM);
    command.args(["-", "--stage", "fragment", "-o", "-"]).write_stdin(GLSL);
    assert!(finish(&mut command, 0).stdout == folder.compile("a.frag"));
}

#[test]
fn each_stage_is_printed_and_timed() {
    let folder = Folder::new();
    for form in ["ir", "optimized", "legal"] {
        assert_has(folder.run(&format!("a.frag --emit {form}"), 0).text(), "!shader.interface");
    }
    folder.run("a.frag --emit dxil -o a.ll --passes default<O2>", 0);
    assert_has(&folder.text("a.ll"), "@dx.op.storeOutput.f32");
    assert_has(&folder.run("a.frag -o /dev/null --time-passes", 0).stderr, "us  lower\n");
}

#[test]
fn reflection_root_signature_and_patch_table_are_written() {
    let folder = Folder::new();
    folder.write("b.comp", include_str!("../../../examples/shaders/scale.comp"));
    folder.run(
        "b.comp -o b.dxil --reflect b.json --root-signature b.rts --patch-table b.patch --validate",
        0,
    );
    assert_has(&folder.text("b.json"), r#""name": "FACTOR""#);
    assert!(folder.read("b.rts").windows(4).any(|name| name == b"RTS0"));

    let mut container = folder.read("b.dxil");
    let table = dxilc::PatchTable::from_json(&folder.text("b.patch")).unwrap();
    table.apply(&mut container, &[(0, 3.into())]).unwrap();
    judge(&container);
    assert_eq!(code(&container), code(&folder.compile("b.comp --patch-table b.patch --spec 0=3")));
}

#[test]
fn one_bad_file_does_not_stop_a_folder() {
    let folder = Folder::new();
    folder.write("in/bad.frag", "#version 450\nnonsense");
    folder.write("in/common.glsl", "only for inclusion");
    folder.write("in/notes.txt", "no shader");
    folder.write("in/deep/b.ps.hlsl", HLSL);
    for index in 0..6 {
        folder.write(&format!("in/{index}.frag"), GLSL);
    }
    let stderr = folder.run("in a.frag -o out --reflect out -MD", 1).stderr;
    assert!(
        stderr.starts_with("in/bad.frag:2") && stderr.ends_with("8 compiled, 1 failed\n"),
        "{stderr}"
    );
    assert!(folder.read("out/5.frag.dxil") == folder.compile("a.frag"));
    judge(&folder.read("out/deep/b.ps.hlsl.dxil"));
    assert!(folder.path("out/a.frag.json").exists() && folder.path("out/a.frag.dxil.d").exists());
    assert!(!folder.path("out/bad.frag.dxil").exists());
}

#[test]
fn a_terminal_gets_a_progress_bar_and_no_container() {
    let folder = Folder::new();
    folder.write("b.frag", GLSL);
    let on_terminal = |flags: &str, status| {
        let line = format!("'{PROGRAM}' {flags}");
        finish(folder.command("script").args(["-qec", &line, "/dev/null"]), status)
    };
    assert_has(on_terminal("a.frag b.frag -o out", 0).text(), "=] 2/2");
    assert_eq!(on_terminal("a.frag b.frag -o out -q", 0).text(), "");
    assert_has(on_terminal("a.frag -o -", 2).text(), "binary");
}

#[test]
fn nothing_is_lost_to_a_failure_or_a_slip() {
    let folder = Folder::new();
    folder.write("out/old", "old");
    folder.write("bad.frag", "#version 450\nnonsense");
    folder.run("bad.frag -o out/old", 1);
    folder.run("a.frag -o out/old --reflect a.hlsl/under-a-file", 1);
    assert_eq!(folder.text("out/old"), "old");
    assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 1);

    assert_has(&folder.run("a.frag -o ./a.frag", 2).stderr, "replace an input");
    assert_eq!(folder.text("a.frag"), GLSL);
    folder.write("other/a.frag", GLSL);
    assert_has(&folder.run("a.frag other/a.frag -o out", 2).stderr, "another output");
}
