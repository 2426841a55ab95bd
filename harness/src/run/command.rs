//! Compiles a request with the `dxilc` command.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::request::{Compiled, Request};
use crate::tools;

/// Runs the `dxilc` command at `program` on the modules of `request`.
pub fn compile_with_command(program: &Path, request: &Request) -> Result<Vec<Compiled>, String> {
    compile(program, request).map_err(|error| error.to_string())
}

fn compile(program: &Path, request: &Request) -> crate::Result<Vec<Compiled>> {
    let scratch = tempfile::tempdir()?;
    let (input, output) = (scratch.path().join("shader.spv"), scratch.path().join("shader.dxil"));
    let mut all = Vec::new();
    for (_, words) in &request.modules {
        fs::write(&input, tools::bytes(words))?;
        let mut command = Command::new(program);
        command.arg(&input).arg("-o").arg(&output).args(request.level.flags()).args(request.flags);
        tools::run(&mut command)?;
        all.push(Compiled { container: fs::read(&output)?, placements: Vec::new() });
    }
    Ok(all)
}
