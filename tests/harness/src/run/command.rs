//! Compiles a request with the `dxilc` command, and reads where it put the resources.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::request::{Class, Compiled, File, Placement, Request, Stage};
use crate::{Error, tools};

/// Runs the `dxilc` command at `program` on the shaders of `request`.
pub fn compile_with_command(program: &Path, request: &Request) -> Result<Vec<Compiled>, String> {
    try_command(program, request).map_err(|error| error.to_string())
}

/// [`compile_with_command`], with an error that tells a refusal from a crash.
#[doc(hidden)]
pub fn try_command(program: &Path, request: &Request) -> crate::Result<Vec<Compiled>> {
    let scratch = tempfile::tempdir()?;
    let module =
        |&(stage, words): &(Stage, _)| File::new(stage, "spv", tools::bytes(words), vec![]);
    let modules: Vec<_> = request.modules.iter().map(module).collect();
    let files = if modules.is_empty() { request.files } else { &modules };
    let mut inputs = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let path = scratch.path().join(format!("shader{index}.{}", file.ending));
        fs::write(&path, &file.bytes)?;
        inputs.push(path);
    }
    let command = |subcommand: &[&str]| {
        let mut command = Command::new(program);
        command.args(subcommand).args(request.level.flags()).args(request.flags);
        // For `--frontend dxc`, which must find the DXC that makes the reference.
        command.envs(tools::dxc_library().map(|library| ("DXILC_DXC", library)));
        for constant in request.constants {
            command.arg("--spec").arg(format!("{}={:#x}", constant.id, constant.bits));
        }
        command
    };
    let folder = scratch.path().join("outputs").join("");
    fs::create_dir(&folder)?;
    // As `link` names them: after the whole name of a source, and in place of `.spv`.
    let outputs = |input: &Path| {
        let name = input.file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_end_matches(".spv");
        ["dxil", "json"].map(|extension| folder.join(format!("{name}.{extension}")))
    };
    if request.link && inputs.len() > 1 {
        let mut flags = files.iter().map(|file| &file.flags).filter(|flags| !flags.is_empty());
        let shared = flags.next();
        if flags.any(|own| Some(own) != shared) {
            return Err(io::Error::other("linked sources must have the same arguments").into());
        }
        let mut link = command(&["link"]);
        link.args(shared.into_iter().flatten()).args(&inputs);
        call(link.arg("-o").arg(&folder).arg("--reflect").arg(&folder))?;
    } else {
        for (input, file) in inputs.iter().zip(files) {
            let [container, reflection] = outputs(input);
            let mut compile = command(&[]);
            compile.args(&file.flags).arg(input);
            call(compile.arg("-o").arg(container).arg("--reflect").arg(reflection))?;
        }
    }
    inputs.iter().map(|input| read(outputs(input))).collect()
}

/// Status 1 refuses the shader and 2 its flags. Any other failure is a fault of the compiler's.
fn call(command: &mut Command) -> crate::Result<()> {
    let output = command.stdin(Stdio::null()).output()?;
    let judge = "the compiler".into();
    let message = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
    match output.status.code() {
        Some(0) => Ok(()),
        Some(1 | 2) => Err(Error::Rejected { judge, message }),
        _ => Err(Error::Crashed { judge, message: format!("{}\n{message}", output.status) }),
    }
}

/// The part of dxilc's reflection that matters here.
#[derive(Deserialize)]
struct Reflection {
    resources: Vec<Resource>,
}

#[derive(Deserialize)]
struct Resource {
    set: Option<u32>,
    binding: Option<u32>,
    class: Class,
    space: u32,
    register: u32,
}

/// The command may be of another release than this crate.
fn parse_reflection(json: &[u8]) -> io::Result<Reflection> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    match serde_json::from_slice::<Header>(json)?.version {
        1 => Ok(serde_json::from_slice(json)?),
        version => Err(io::Error::other(format!(
            "this reflection has version {version}, and this harness reads 1"
        ))),
    }
}

fn read([container, reflection]: [PathBuf; 2]) -> crate::Result<Compiled> {
    let reflection = parse_reflection(&fs::read(reflection)?)?;
    let placement = |Resource { set, binding, class, space, register }| {
        Some(Placement { set: set?, binding: binding?, class, space, register })
    };
    let placements = reflection.resources.into_iter().filter_map(placement).collect();
    Ok(Compiled { container: fs::read(container)?, placements })
}

#[cfg(test)]
mod tests {
    use super::parse_reflection;

    #[test]
    fn a_newer_reflection_is_refused() {
        assert!(parse_reflection(br#"{"version": 1, "resources": []}"#).is_ok());
        let error = parse_reflection(br#"{"version": 2}"#).err().unwrap();
        assert!(error.to_string().contains("has version 2"), "{error}");
    }
}
