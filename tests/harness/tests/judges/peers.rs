//! Mesa builds as a shared library with its own API, and without its asserts.

use std::process::Command;

use dxilc_harness::{peers, tools};

#[test]
fn mesa_exports_its_api_and_has_no_asserts() {
    let library = peers::mesa_library().unwrap();
    let symbols = |which| {
        let mut nm = Command::new(tools::llvm_tool("llvm-nm").unwrap());
        let printed = tools::run(nm.args(["--dynamic", "--just-symbol-name", which]).arg(&library));
        String::from_utf8(printed.unwrap()).unwrap()
    };
    let api = "spirv_to_dxil\nspirv_to_dxil_free\nspirv_to_dxil_get_version\n";
    assert_eq!(symbols("--defined-only"), api);
    let imports = symbols("--undefined-only");
    assert!(imports.contains("malloc") && !imports.contains("__assert_fail"), "{imports}");
}
