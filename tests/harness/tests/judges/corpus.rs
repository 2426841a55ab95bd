//! The corpus runner, with a shell script standing in for the compiler.

use std::fs;
use std::path::Path;
use std::process::Command;

use dxilc_harness::{Dxc, Wine, tools};
use tempfile::TempDir;

use crate::validators::{invalid_container, valid_container};
use crate::vkd3d::{SNAPPED, signed};

/// Acts as the shader's name says. Written by a child, since a file that this process has open
/// for writing cannot be run while another test's fork still holds it.
const COMPILER: &str = r#"#!/bin/sh
case $1 in
    sign) cp "$2" "$4" ;;
    */refused*) echo "error: $1: %$$ is not supported" >&2; exit 1 ;;
    */crashed*) exit 70 ;;
    */hung*) exec sleep 60 ;;
    *) cp "$1.out" "$3" ;;
esac
"#;

fn corpus() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut write = Command::new("sh");
    write.args(["-c", r#"printf %s "$0" >compiler && chmod +x compiler"#, COMPILER]);
    tools::run(write.current_dir(&folder)).unwrap();
    folder
}

fn add(folder: &Path, name: &str, stage: &str, output: &[u8]) {
    let spirv = tools::compile_glsl("#version 450\nvoid main() {}", stage).unwrap();
    fs::write(folder.join(format!("{name}.spv")), tools::bytes(&spirv)).unwrap();
    fs::write(folder.join(format!("{name}.spv.out")), output).unwrap();
}

/// The exit status, and the report with each run of white space as one space.
fn run(folder: &Path, flags: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dxilc-corpus"));
    let output =
        command.current_dir(folder).args([".", "./compiler"]).args(flags).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[test]
fn verdicts_are_counted_and_grouped() {
    let (folder, dxc) = (corpus(), Dxc::new().unwrap());
    let folder = folder.path();
    add(folder, "valid", "frag", &valid_container(&dxc));
    add(folder, "invalid", "vert", &invalid_container(&dxc));
    add(folder, "refused1", "frag", &[]);
    add(folder, "refused2", "frag", &[]);
    add(folder, "crashed", "comp", &[]);

    let (status, report) = run(folder, &[]);
    assert_eq!(status, 1);
    assert!(report.contains("all 5 1 2 1 1"), "{report}");
    assert!(report.contains("refused 2 error: FILE: %_ is not supported refused1.spv"), "{report}");
    assert!(report.contains("crashed 1 exit status: N crashed.spv"), "{report}");

    let (status, report) = run(folder, &["--stage", "fragment", "--keep", "kept"]);
    assert_eq!(status, 0);
    assert!(report.contains("fragment 3 1 2 0 0 33.3% valid all 3"), "{report}");
    assert_eq!(fs::read(folder.join("kept/valid.dxil")).unwrap(), valid_container(&dxc));

    assert_eq!(run(folder, &["--name", "absent"]), (2, "error: no .spv file matches".into()));
}

#[test]
fn a_hang_counts_as_a_crash() {
    let folder = corpus();
    add(folder.path(), "hung", "comp", &[]);
    let (status, report) = run(folder.path(), &["--time-limit", "1"]);
    assert_eq!(status, 1);
    assert!(report.contains("crashed 1 no answer within the time limit"), "{report}");
}

#[test]
fn microsoft_also_judges_the_digest() {
    let folder = corpus();
    let mut container = Wine::new().unwrap().sign(&valid_container(&Dxc::new().unwrap())).unwrap();
    add(folder.path(), "signed", "frag", &container);
    container[4] ^= 1;
    add(folder.path(), "missigned", "frag", &container);

    let (_, report) = run(folder.path(), &["--microsoft"]);
    assert!(report.contains("all 2 1 0 1 0") && report.contains("the digest is not"), "{report}");
}

#[test]
fn vkd3d_counts_containers_by_what_it_lacks() {
    let folder = corpus();
    let mut plain = signed("float main() : SV_Target { return 1; }", "ps_6_0");
    fs::write(folder.path().join("plain.dxil"), &plain).unwrap();
    fs::write(folder.path().join("snapped.dxil"), signed(SNAPPED, "ps_6_0")).unwrap();
    let (status, report) = run(folder.path(), &["--vkd3d", "--containers"]);
    assert_eq!(status, 0);
    assert!(report.contains("vkd3d converts 1 vkd3d lacks the op EvalSnapped: 1"), "{report}");

    plain[4] ^= 1;
    add(folder.path(), "missigned", "frag", &plain);
    let (status, report) = run(folder.path(), &["--vkd3d"]);
    assert_eq!(status, 1);
    assert!(report.contains("invalid 1 vkd3d:") && report.contains("converts 0"), "{report}");
}

#[test]
fn a_recompiled_container_is_compared_with_its_input() {
    let folder = corpus();
    let shader = |register: &str, value: &str| {
        let main = format!("float main(float x : X) : SV_Target {{ return {value}; }}");
        signed(&format!("Buffer<float> numbers : register({register}); {main}"), "ps_6_0")
    };
    for (name, register) in [("same", "t0"), ("moved", "t1"), ("refused", "t0")] {
        let path = folder.path().join(format!("{name}.dxil"));
        fs::write(&path, shader("t0", "numbers[0]")).unwrap();
        fs::write(path.with_extension("dxil.out"), shader(register, "numbers[0] * x")).unwrap();
    }
    let (status, report) = run(folder.path(), &["--recompile"]);
    assert_eq!(status, 1);
    assert!(report.contains("changed 1 loses") && report.contains("all 3 2 1 0 0"), "{report}");
    assert!(report.contains("the same interface: 1 of 2 operations: 1.500 times"), "{report}");
}
