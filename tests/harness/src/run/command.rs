//! Compiles a request with the `dxilc` command, and reads where it put the resources.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::request::{Class, Compiled, Placement, Request};
use crate::tools;

/// Runs the `dxilc` command at `program` on the modules of `request`.
pub fn compile_with_command(program: &Path, request: &Request) -> Result<Vec<Compiled>, String> {
    compile(program, request).map_err(|error| error.to_string())
}

fn compile(program: &Path, request: &Request) -> crate::Result<Vec<Compiled>> {
    let scratch = tempfile::tempdir()?;
    let mut inputs = Vec::new();
    for (index, (stage, words)) in request.modules.iter().enumerate() {
        let path = scratch.path().join(format!("{}{index}.spv", stage.name()));
        fs::write(&path, tools::bytes(words))?;
        inputs.push(path);
    }
    let command = |subcommand: &[&str]| {
        let mut command = Command::new(program);
        command.args(subcommand).args(request.level.flags()).args(request.flags);
        for constant in request.constants {
            command.arg("--spec").arg(format!("{}={:#x}", constant.id, constant.bits));
        }
        command
    };
    if request.link && inputs.len() > 1 {
        let folder = scratch.path().join("");
        tools::run(
            command(&["link"]).args(&inputs).arg("-o").arg(&folder).arg("--reflect").arg(&folder),
        )?;
    } else {
        for input in &inputs {
            let [container, reflection] = outputs(input);
            tools::run(
                command(&[]).arg(input).arg("-o").arg(container).arg("--reflect").arg(reflection),
            )?;
        }
    }
    inputs.iter().map(|input| read(input)).collect()
}

fn outputs(input: &Path) -> [PathBuf; 2] {
    ["dxil", "json"].map(|extension| input.with_extension(extension))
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

fn read(input: &Path) -> crate::Result<Compiled> {
    let [container, reflection] = outputs(input);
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
