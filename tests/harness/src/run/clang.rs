//! The LLVM IR that Clang makes of a test's HLSL.

use std::process::Command;
use std::{env, fs};

use crate::tools;

/// Distributions leave Clang's own `hlsl.h` out.
const STAND_IN: &str = include_str!("clang_header.hlsl");

pub(super) fn compile(hlsl: &str, flags: &[&str], optimized: bool) -> crate::Result<Vec<u8>> {
    let scratch = tempfile::tempdir()?;
    let source = scratch.path().join("shader.hlsl");
    fs::write(&source, hlsl)?;
    fs::write(scratch.path().join("hlsl.h"), STAND_IN)?;
    let headers = env::var_os("DXILC_HLSL_HEADERS").unwrap_or_else(|| scratch.path().into());
    let mut clang = Command::new(tools::llvm_tool("clang")?);
    clang.args(["--driver-mode=dxc", "-Xclang", "-emit-llvm", "-Xclang", "-w", "-I"]).arg(headers);
    if !optimized {
        clang.args(["-Od", "-Xclang", "-disable-llvm-passes"]);
    }
    // The driver would take a path that starts with a slash for a flag.
    tools::run(clang.args(flags).arg("--").arg(source))
}
