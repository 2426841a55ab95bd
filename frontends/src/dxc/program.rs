//! DXC as the `dxc` program.

use super::{Outcome, Request, main_name};
use crate::files::Files;
use crate::hlsl::line_directive;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

pub(super) fn run(
    program: &Path,
    request: &Request<'_>,
    files: &mut Files<'_>,
) -> io::Result<Outcome> {
    let scratch = tempfile::tempdir()?;
    let (input, output) = (scratch.path().join("dxilc-input.hlsl"), scratch.path().join("output"));
    let name = main_name(files).replace('\\', "\\\\").replace('"', "\\\"");
    fs::write(&input, format!("#line 1 \"{name}\"\n{}\n", request.text))?;

    let mut command = Command::new(program);
    command.args(["-T", request.profile]);
    if request.preprocess {
        // The copy is not beside the files that it includes.
        let folder = Path::new(".").join(files.main().path.parent().unwrap_or(Path::new("")));
        command.arg("-I").arg(folder).args(["-P", "-Fi"]);
    } else {
        command.args(["-E", request.entry].iter().filter(|_| !request.entry.is_empty())).arg("-Fo");
    }
    let finished =
        command.arg(&output).args(&request.flags).arg(&input).stdin(Stdio::null()).output()?;
    let mut log = String::from_utf8_lossy(&finished.stderr).into_owned();
    if !finished.status.success() {
        log += &format!("\ndxc ended with {}", finished.status);
        return Ok((None, log));
    }
    let product = fs::read(output)?;
    if request.preprocess {
        // Only the line markers tell which files the program read.
        for line in String::from_utf8_lossy(&product).lines() {
            let Some((1, Some(file))) = line_directive(line) else { continue };
            if !file.ends_with("dxilc-input.hlsl") {
                files.open(Path::new(&file)).map_err(io::Error::other)?;
            }
        }
    }
    Ok((Some(product), log))
}
