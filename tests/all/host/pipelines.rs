//! No pipeline prints, writes a file or ends the process.

use std::process::Command;

use dxilc::{Compiler, ErrorKind, Optimization, Pipeline};

use crate::folder::{Folder, assert_has};
use crate::support::{compile_with, glsl, options};

const LOOPS: &str = "#version 450
layout(binding = 0) buffer Data { uint data[]; };
shared uint seen[8];
void main() {
    uint local[4] = uint[](1, 2, 3, 4), x = data[0];
    for (uint i = 0; i < data[1]; i++) {
        for (uint j = 0; j < x; j++) local[j & 3] += data[i] * x;
        switch (data[i]) { case 1: x++; break; case 2: continue; case 5: return; }
    }
    for (uint i = 0; i < 4; i++) seen[i] = local[i];
    for (uint i = 0; i < x; i++) local[i] = 0;
    data[0] = seen[x & 7] + local[x & 3];
}";

fn with(pipeline: &str) -> dxilc::Options {
    options(|options| options.optimization = Optimization::Pipeline(Pipeline::new(pipeline)))
}

#[test]
fn passes_are_nested_and_prepared_as_they_need() {
    let spirv = glsl("comp", LOOPS);
    for pipeline in [
        "licm",
        "function(licm)",
        "loop(licm)",
        "loop-rotate,lnicm,gvn",
        "function(loop(loop-rotate,licm<allowspeculation>,indvars))",
        "loop-mssa(licm,loop-unroll-full)",
        "unify-loop-exits",
        "instcombine<max-iterations=1>",
    ] {
        compile_with(&spirv, &with(pipeline));
    }
    let deep = "function(".repeat(10_000) + "gvn" + &")".repeat(10_000);
    let error = Compiler::new().compile(&spirv, &with(&deep)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidOptions);
}

#[test]
fn a_pass_that_prints_is_refused_in_a_diagnostic() {
    let folder = Folder::new();
    for pass in ["print<domtree>", "dot-cfg"] {
        let line =
            format!("a.hlsl -T ps_6_0 -o a.dxil --passes function({pass}) --diagnostics json");
        let stderr = folder.run(&line, 2).stderr;
        let diagnostic: serde_json::Value = serde_json::from_str(&stderr).unwrap();
        assert_has(diagnostic["message"].as_str().unwrap(), "prints or uses files");
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}

/// A pipeline for each pass and analysis that LLVM lists.
fn all_pipelines() -> Vec<String> {
    let mut opt = Command::new(dxilc_harness::tools::llvm_tool("opt").unwrap());
    let list = dxilc_harness::tools::run(opt.arg("--print-passes")).unwrap();
    let (mut pipelines, mut heading) = (Vec::new(), "");
    for line in str::from_utf8(&list).unwrap().lines() {
        let Some(name) = line.strip_prefix("  ") else {
            heading = line;
            continue;
        };
        let pass = match name.split_once('<') {
            Some((name, levels)) if levels.starts_with("O0") => format!("{name}<O2>"),
            Some((name, _)) if heading.contains("params") => name.into(),
            _ if heading.contains("analyses") => format!("require<{name}>"),
            _ => name.into(),
        };
        let nests: &[_] = match &heading[..4] {
            "Modu" => &["module"],
            "CGSC" => &["cgscc"],
            "Func" => &["function"],
            "Loop" => &["loop", "loop-mssa"],
            _ => &["machine-function"],
        };
        pipelines.extend(nests.iter().map(|nest| format!("{nest}({pass})")));
    }
    pipelines
}

/// It runs itself again as a child, whose output and folder can be watched.
#[test]
fn every_pass_of_llvm_compiles_or_is_refused_in_silence() {
    const LAST_TRIED: &str = "DXILC_LAST_PIPELINE";
    if let Some(log) = std::env::var_os(LAST_TRIED) {
        let (spirv, mut compiler) = (glsl("comp", LOOPS), Compiler::new());
        let compiles = |pipeline: &String| {
            std::fs::write(&log, pipeline).unwrap();
            let result = compiler.emit(&spirv, &with(pipeline), dxilc::Form::Optimized);
            result.map_err(|error| assert_ne!(error.kind(), ErrorKind::Internal, "{error}")).is_ok()
        };
        assert!(all_pipelines().into_iter().filter(compiles).count() > 300);
        return;
    }
    let (folder, work) = (Folder::new(), tempfile::tempdir().unwrap());
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", std::thread::current().name().unwrap()]);
    let output = child.env(LAST_TRIED, folder.path("last")).current_dir(&work).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{}: {stdout}{stderr}", folder.text("last"));
    assert_eq!(stderr, "");
    let is_harness = |line: &str| line.is_empty() || line.contains("test");
    assert!(stdout.contains("1 passed") && stdout.lines().all(is_harness), "{stdout}");
    assert_eq!(std::fs::read_dir(&work).unwrap().count(), 0);
}
