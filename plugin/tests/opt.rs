//! Loads the plugin into the stock `opt`.

use std::process::Command;

use dxilc_harness::{Dxc, tools};

const SHADER: &str = r#"
@data = external addrspace(1) global [0 x <2 x i32>], section "binding=3"
@thread = external addrspace(4) constant i32, section "thread_id"
define void @main() section "shader.1 compute threads=32" {
  %index = load i32, ptr addrspace(4) @thread
  %at = getelementptr <2 x i32>, ptr addrspace(1) @data, i32 %index
  %old = load <2 x i32>, ptr addrspace(1) %at
  %new = mul <2 x i32> %old, <i32 77, i32 99>
  store <2 x i32> %new, ptr addrspace(1) %at
  ret void
}"#;

/// The module that `opt` prints and the file `out.dxil`, or its message.
fn opt(shader: &str, passes: &str) -> Result<(String, Option<Vec<u8>>), String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.ll"), shader).unwrap();
    let plugin = std::env::current_exe().unwrap().with_file_name("libdxilc_plugin.so");
    let mut command = Command::new(tools::llvm_tool("opt").unwrap());
    command.current_dir(&folder).arg("-load-pass-plugin").arg(plugin);
    let done = command.args(["-S", "in.ll", "-passes", passes]).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    match done.status.code() {
        Some(0) => Ok((text(done.stdout), std::fs::read(folder.path().join("out.dxil")).ok())),
        Some(1) => Err(text(done.stderr)),
        _ => panic!("opt crashed: {}", text(done.stderr)),
    }
}

#[test]
fn opt_writes_a_valid_container() {
    let dxc = Dxc::new().unwrap();
    for before in ["", "dxilc-import,default<O3>,", "default<O2>,dxilc-optimize,dxilc-legalize,"] {
        let (_, container) = opt(SHADER, &format!("{before}dxilc-container<out.dxil>")).unwrap();
        let container = container.unwrap();
        dxc.validate(&container).unwrap();
        let listing = dxc.disassemble(&container).unwrap();
        assert!(["u3", ", 77", ", 99"].iter().all(|part| listing.contains(part)), "{listing}");
    }
}

#[test]
fn passes_run_by_name_from_one_call_to_the_next() {
    let stores = |text: &str| text.matches("call void @shader.buffer.store").count();
    let (imported, _) = opt(SHADER, "dxilc-import").unwrap();
    assert_eq!(stores(&imported), 2, "{imported}");
    let (merged, _) = opt(&imported, "dxilc-merge-buffer-accesses").unwrap();
    assert_eq!(stores(&merged), 1, "{merged}");
}

#[test]
fn mistakes_are_errors_of_opt() {
    assert!(opt(SHADER, "dxilc-nothing").unwrap_err().contains("unknown pass name"));
    let message = opt(&SHADER.replace("binding=3", ""), "dxilc-import").unwrap_err();
    assert!(message.contains("dxilc-import: the section of `@data` needs"), "{message}");
}
