//! Runs each `tests/PASS/*.ll` through the pass that its folder names, and checks the result against
//! the file's `CHECK` lines. Then the shader goes on to DXC's validator.
//!
//! `; MODEL: 6.N` fixes the shader model. `; ERROR: TEXT` says that the shader is refused with that text.

use crate::shader::{compile, finish, parse};
use dxilc_harness::suite;
use dxilc_llvm_glue::Context;
use dxilc_ops::OpTable;
use dxilc_passes::{Job, Options, Pipeline};
use dxilc_shader_ir::ShaderModel;
use std::fs;
use std::path::Path;

dxilc_test_listing::each_file!("passes/tests", check);

fn check(path: &Path) {
    let pass = path.iter().nth_back(1).unwrap().to_str().unwrap();
    let text = fs::read_to_string(path).unwrap();
    let directive = |name: &str| text.lines().find_map(|line| line.strip_prefix(name));
    let model = directive("; MODEL: 6.").map(|minor| ShaderModel(minor.parse().unwrap()));
    let options = Options { model, ..Options::default() };
    if let Some(expected) = directive("; ERROR: ") {
        let error = compile(&text, &options).expect_err("the shader is refused").to_string();
        return assert!(error.contains(expected), "{error}");
    }

    let context = Context::default();
    let (module, mut interface) = parse(&context, &text);
    let mut job = Job::new(&module, &mut interface, OpTable::standard(), &options);
    let mut listing = String::new();
    if pass == "lower-ops" {
        let emitted = finish(&mut job).unwrap();
        listing = format!("model {}\n", emitted.program.shader_model);
    } else {
        Pipeline::new().run_pass(&mut job, pass).unwrap();
        module.verify().unwrap_or_else(|error| panic!("{error}\n{module}"));
    }
    suite::file_check(path, &(listing + &module.to_string())).unwrap();
    if pass != "lower-ops" {
        finish(&mut job).unwrap();
    }
}

#[test]
fn each_pass_has_files() {
    Pipeline::pass_names().for_each(|pass| drop(suite::files(format!("tests/{pass}"), "ll")));
}

#[test]
fn without_workarounds_their_files_are_valid_and_not_rewritten() {
    let (root, mut count) = (Path::new(env!("CARGO_MANIFEST_DIR")), 0);
    let source = |pass: &str| root.join(format!("src/workarounds/{}.rs", pass.replace('-', "_")));
    for pass in Pipeline::pass_names().filter(|pass| source(pass).exists()) {
        for path in suite::files(format!("tests/{pass}"), "ll") {
            let context = Context::default();
            for workarounds in [true, false] {
                let (module, mut interface) = parse(&context, &fs::read_to_string(&path).unwrap());
                let options = Options { workarounds, ..Options::default() };
                let mut job = Job::new(&module, &mut interface, OpTable::standard(), &options);
                Pipeline::new().legalize(&mut job).unwrap();
                let is_rewritten = suite::file_check(&path, &module.to_string()).is_ok();
                assert_eq!(is_rewritten, workarounds, "{path:?}\n{module}");
                finish(&mut job).unwrap();
            }
            count += 1;
        }
    }
    assert!(count > 0);
}
