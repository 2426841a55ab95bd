//! Each shader beside this file is lowered, and the shader IR is matched against the FileCheck lines
//! in its comments. What the code computes is tested by running it, under `tests/run`.

use dxilc_harness::tools;
use dxilc_llvm_glue::Context;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name);
    let source = std::fs::read_to_string(&path).unwrap();
    let spirv = match name.rsplit('.').next().unwrap() {
        "spvasm" => tools::assemble(&source).unwrap(),
        stage => tools::compile_glsl(&source, stage).unwrap(),
    };
    let context = Context::default();
    let lowered = dxilc_lowering::lower(&context, &spirv, &Default::default()).unwrap();
    lowered.module.verify().unwrap();
    dxilc_shader_ir::write_interface(&lowered.module, &lowered.interface);

    let mut matcher = Command::new(tools::llvm_tool("FileCheck").unwrap())
        .arg(&path)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    matcher.stdin.take().unwrap().write_all(lowered.module.to_string().as_bytes()).unwrap();
    assert!(matcher.wait().unwrap().success(), "{name}:\n{}", lowered.module);
}

macro_rules! files {
    ($($name:ident . $stage:ident),* $(,)?) => {$(
        #[test]
        fn $name() {
            check(concat!(stringify!($name), ".", stringify!($stage)));
        }
    )*};
}

files!(
    variables.frag,
    arrays.comp,
    unused_alias.comp,
    coherent_pointer.spvasm,
    non_uniform.frag,
    precise.vert,
    power.spvasm,
    folded_break.comp,
    interlock.frag,
    helper_atomics.frag,
    barycentrics.frag
);
