//! The subcommands that read containers, tried on DXC's as well as on ours.

use super::*;

/// With DXC's container as `dxc.dxil`, which DXC 1.8 leaves unsigned.
fn folder_with_containers() -> Folder {
    let folder = Folder::new();
    let mut container = DXC.compile(HLSL, &["-T", "ps_6_0"]).unwrap();
    container[4..20].fill(0);
    folder.write("dxc.dxil", container);
    folder.run("-T ps_6_0 a.hlsl -Fo ours.dxil", 0);
    folder
}

#[test]
fn dis_lists_a_container() {
    let folder = folder_with_containers();
    assert_has(folder.run("dis dxc.dxil", 0).text(), "; StoreOutput(");
    assert_has(&folder.run("dis a.frag", 1).stderr, "a.frag: error: ");
}

#[test]
fn as_gives_back_what_dis_listed() {
    let folder = folder_with_containers();
    let listing = folder.run("dis ours.dxil", 0).text().replace('\n', "\r\n");
    let mut command = folder.command(PROGRAM);
    let container = finish(command.args(["as", "-", "-o", "-"]).write_stdin(listing), 0).stdout;
    assert!(container == folder.read("ours.dxil"));

    folder.write(
        "dxc.ll",
        DXC.disassemble(&folder.read("dxc.dxil")).unwrap().replace("fmul", "fsub"),
    );
    assert_has(&folder.run("as dxc.ll -o edited.dxil", 0).stderr, "any root signature");
    assert_has(&folder.listing("edited.dxil"), "fsub fast float");
    assert_has(&folder.run("as dxc.dxil -o other.dxil", 1).stderr, "`dxilc dis`");
    folder.run("as dxc.ll -o dxc.ll", 2);
}

#[test]
fn as_writes_nothing_that_is_wrong_unless_forced() {
    let folder = folder_with_containers();
    let (listing, old) = (folder.run("dis ours.dxil", 0), folder.read("ours.dxil"));
    for (from, to, message) in [
        ("ret void", "ret %x", ":7: error: expected `void`, and found `%x`"),
        ("(i32 5, i32 0,", "(i32 5, i32 9,", ":3: error: "),
    ] {
        let line = 1 + listing.text().lines().position(|line| line.contains(from)).unwrap();
        folder.write("wrong.ll", listing.text().replacen(from, to, 1));
        let shown = folder.run("as wrong.ll -o ours.dxil", 1).stderr;
        assert_has(&shown, &format!("wrong.ll:{line}{message}"));
        assert_has(&shown, to);
        assert!(folder.read("ours.dxil") == old);
    }
    assert_has(&folder.run("as wrong.ll --force -o ours.dxil", 0).stderr, "warning: ");
    folder.run("check ours.dxil", 1);
}

#[test]
fn sign_renews_the_digest() {
    let folder = folder_with_containers();
    let mut unsigned = folder.read("ours.dxil");
    unsigned[4..20].fill(0);
    folder.write("unsigned.dxil", &unsigned);
    folder.run("sign unsigned.dxil -o copy.dxil", 0);
    assert!(
        folder.read("unsigned.dxil") == unsigned
            && folder.read("copy.dxil") == folder.read("ours.dxil")
    );
    folder.run("sign a.frag unsigned.dxil", 1);
    assert!(folder.read("unsigned.dxil") == folder.read("ours.dxil"));
    assert_eq!(folder.text("a.frag"), GLSL);
}

#[test]
fn grammar_prints_the_ops() {
    let folder = Folder::new();
    let json =
        |line| serde_json::from_slice::<serde_json::Value>(&folder.run(line, 0).stdout).unwrap();
    assert!(json("grammar")["ops"].as_array().unwrap().len() >= 280);
    assert!(json("grammar --schema")["properties"]["ops"].is_object());
}

#[test]
fn validate_needs_dxc() {
    let folder = Folder::new();
    folder.run("a.frag --validate", 0);
    assert_has(
        &folder.run("a.frag -o out --validate --dxc nowhere", 1).stderr,
        "no DXC at nowhere",
    );
    assert!(!folder.path("out").exists());
}

#[test]
fn check_warns_of_what_dxc_writes_and_a_runtime_may_refuse() {
    let source = r#"[numthreads(1, 1, 1)] [outputtopology("line")]
        void main(out vertices float4 ends[20] : SV_Position, out indices uint2 lines[1]) {
            SetMeshOutputCounts(2, 1);
            ends[0] = 1;
            lines[0] = uint2(0, 1);
        }"#;
    let folder = Folder::new();
    folder.write("a.dxil", dxilc_harness::suite::compile(source, "-T ms_6_5"));
    let stderr = folder.run("check a.dxil", 0).stderr;
    assert_has(&stderr, "a.dxil: warning: runtime: ");
    assert_has(&stderr, "has more semantic indices than rows");

    folder.write("b.dxil", folder.compile("a.dxil"));
    assert_eq!(folder.run("check b.dxil --validate", 0).stderr, "");
}

#[test]
fn check_passes_dxcs_container_once_it_is_signed() {
    let folder = folder_with_containers();
    assert_has(&folder.run("check dxc.dxil ours.dxil", 1).stderr, "digest");
    folder.run("sign dxc.dxil", 0);
    folder.run("check --validate .", 0);
}

#[test]
fn reflect_tells_the_resources() {
    let folder = folder_with_containers();
    assert_has(folder.run("reflect dxc.dxil", 0).text(), "UV");
    let json: serde_json::Value =
        serde_json::from_slice(&folder.run("reflect --json ours.dxil", 0).stdout).unwrap();
    assert!(json["resources"][0]["space"] == 2 && json["resources"][0]["register"] == 1, "{json}");
}

#[test]
fn compare_takes_containers_hlsl_and_folders() {
    let folder = folder_with_containers();
    folder.run(
        "compare dxc.dxil ours.dxil --must-match bindings,stage --max-operations-ratio 1.5",
        0,
    );
    folder.run("compare dxc.dxil ours.dxil --diff --max-operations-ratio 0.1", 1);
    assert!(folder.run("compare a.hlsl -T ps_6_0", 0).stdout.len() > 20);
    folder.run("compare ours.dxil", 2);

    folder.write("first/x.dxil", folder.read("ours.dxil"));
    folder.write("second/x.dxil", folder.compile("a.frag"));
    let finished = folder.run("compare first second --json --must-match bindings", 1);
    let json: serde_json::Value = serde_json::from_slice(&finished.stdout).unwrap();
    assert!(json["files"][0]["comparison"]["differences"][0].is_object(), "{json}");
    folder.write("second/only.dxil", folder.read("ours.dxil"));
    assert_has(&folder.run("compare first second", 1).stderr, "first/only.dxil");

    folder.write("sources/x.ps.hlsl", HLSL);
    assert_has(folder.run("compare sources --must-match bindings", 0).text(), "1 compared");
}

#[cfg(feature = "run")]
#[test]
fn run_tells_right_from_wrong() {
    let folder = Folder::new();
    let test = "dxilc-test 1\nshader compute glsl\n#version 450\n\
        layout(binding = 0) buffer B { uint n; };\nvoid main() { n += 2; }\nend\n\
        buffer b bind=0.0 3\ndispatch 1\nexpect b ";
    folder.write("right.test", format!("{test}5\n"));
    folder.write("wrong.test", format!("{test}6\n"));
    let finished = folder.run("run .", 1);
    assert_eq!(finished.text(), "./right.test: passed\n");
    assert_has(&finished.stderr, "wrong.test: error: ");
}
