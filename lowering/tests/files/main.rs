//! Each shader beside this file is lowered, and the shader IR is matched against the FileCheck lines
//! in its comments. What the code computes is tested by running it, under `tests/run`.

use dxilc_harness::{suite, tools};
use dxilc_llvm_glue::Context;
use std::path::Path;

dxilc_test_listing::each_file!("lowering/tests/files", check);

fn check(path: &Path) {
    let source = std::fs::read_to_string(path).unwrap();
    let spirv = match path.extension().unwrap().to_str().unwrap() {
        "spvasm" => tools::assemble(&source).unwrap(),
        stage => tools::compile_glsl(&source, stage).unwrap(),
    };
    let context = Context::default();
    let lowered = dxilc_lowering::lower(&context, &spirv, &Default::default()).unwrap();
    lowered.module.verify().unwrap();
    dxilc_shader_ir::write_interface(&lowered.module, &lowered.interface);
    suite::file_check(path, &lowered.module.to_string()).unwrap();
}
