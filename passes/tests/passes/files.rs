//! Runs each `tests/PASS/*.ll` through the pass that its folder names, and checks the result against
//! the file's `CHECK` lines. Then the shader goes on to DXC's validator.
//!
//! `; MODEL: 6.N` fixes the shader model. `; ERROR: TEXT` says that the shader is refused with that text.

use crate::shader::{compile, finish, parse};
use dxilc_harness::tools;
use dxilc_llvm_glue::Context;
use dxilc_ops::OpTable;
use dxilc_passes::{Job, Options, Pipeline};
use dxilc_shader_ir::ShaderModel;
use std::fs;
use std::path::Path;
use std::process::Command;

fn file_check(path: &Path, listing: &str) -> Result<Vec<u8>, dxilc_harness::Error> {
    let scratch = tempfile::NamedTempFile::new().unwrap();
    fs::write(&scratch, listing).unwrap();
    let mut file_check = Command::new(tools::llvm_tool("FileCheck").unwrap());
    tools::run(file_check.arg(path).arg("--input-file").arg(scratch.path()))
}

fn check(pass: &str, path: &Path) {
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
    file_check(path, &(listing + &module.to_string())).unwrap_or_else(|error| panic!("{error}"));
    if pass != "lower-ops" {
        finish(&mut job).unwrap();
    }
}

#[test]
fn each_pass_does_what_its_files_say() {
    let mut failed = Vec::new();
    for pass in Pipeline::pass_names() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(pass);
        let Ok(files) = fs::read_dir(&folder) else {
            failed.push(folder);
            continue;
        };
        for path in files.map(|entry| entry.unwrap().path()) {
            if std::panic::catch_unwind(|| check(pass, &path)).is_err() {
                eprintln!("in {path:?}\n");
                failed.push(path);
            }
        }
    }
    assert!(failed.is_empty(), "these fail or are missing: {failed:#?}");
}

#[test]
fn without_workarounds_their_files_are_valid_and_not_rewritten() {
    let (root, mut count) = (Path::new(env!("CARGO_MANIFEST_DIR")), 0);
    let source = |pass: &str| root.join(format!("src/workarounds/{}.rs", pass.replace('-', "_")));
    for pass in Pipeline::pass_names().filter(|pass| source(pass).exists()) {
        for file in fs::read_dir(root.join("tests").join(pass)).unwrap() {
            let (path, context) = (file.unwrap().path(), Context::default());
            for workarounds in [true, false] {
                let (module, mut interface) = parse(&context, &fs::read_to_string(&path).unwrap());
                let options = Options { workarounds, ..Options::default() };
                let mut job = Job::new(&module, &mut interface, OpTable::standard(), &options);
                Pipeline::new().legalize(&mut job).unwrap();
                let is_rewritten = file_check(&path, &module.to_string()).is_ok();
                assert_eq!(is_rewritten, workarounds, "{path:?}\n{module}");
                finish(&mut job).unwrap();
            }
            count += 1;
        }
    }
    assert!(count > 0);
}
