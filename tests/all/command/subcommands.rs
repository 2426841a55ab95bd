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
fn sign_renews_the_digest() {
    let folder = folder_with_containers();
    let mut unsigned = folder.read("ours.dxil");
    unsigned[4..20].fill(0);
    folder.write("unsigned.dxil", &unsigned);
    folder.run("sign unsigned.dxil -o copy.dxil", 0);
    assert!(folder.read("unsigned.dxil") == unsigned && folder.read("copy.dxil") == folder.read("ours.dxil"));
    folder.run("sign a.frag unsigned.dxil", 1);
    assert!(folder.read("unsigned.dxil") == folder.read("ours.dxil"));
    assert_eq!(folder.text("a.frag"), GLSL);
}

#[test]
fn grammar_prints_the_ops() {
    let folder = Folder::new();
    let json = |line| serde_json::from_slice::<serde_json::Value>(&folder.run(line, 0).stdout).unwrap();
    assert!(json("grammar")["ops"].as_array().unwrap().len() >= 280);
    assert!(json("grammar --schema")["properties"]["ops"].is_object());
}

#[test]
fn validate_needs_dxc() {
    let folder = Folder::new();
    folder.run("a.frag --validate", 0);
    assert_has(&folder.run("a.frag -o out --validate --dxc nowhere", 1).stderr, "no DXC at nowhere");
    assert!(!folder.path("out").exists());
}
