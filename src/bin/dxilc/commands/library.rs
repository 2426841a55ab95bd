//! `dxilc library IN... -o FILE`: compiles ray-tracing shaders to one library.

use std::path::{Path, PathBuf};

use clap::Args;
use dxilc::Compiler;

use super::build::{BuildFlags, Group};
use crate::failure::{Failure, Result, Severity};
use crate::files;
use crate::report::Reporter;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Files of ray-tracing shaders, or folders of them. The `main` of shadow.rmiss becomes shadow_rmiss
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    build: BuildFlags,
}

pub fn run(Arguments { inputs, build }: &Arguments, reporter: &Reporter) -> Result<()> {
    let options = build.to_options()?;
    let reader = build.flags.to_reader(&options);
    let paths = files::expand_folders(inputs, |path| reader.is_shader(path))?;
    let [(first, _), ..] = &paths[..] else {
        return Err(Failure::wrong_call("the inputs hold no shader"));
    };
    // The outputs are those of one input.
    let jobs = build.outputs.plan(std::slice::from_ref(first), &reader, "dxil", None)?;
    build.require_output(&jobs, "FILE")?;

    let group = Group::read(reader, paths.iter().map(|(path, _)| &**path))?;
    let settings: Vec<_> = (paths.iter().zip(&group.inputs))
        .map(|((_, name), input)| (export_name(name), input.adapt(&options)))
        .collect();
    let modules: Vec<_> = (group.inputs.iter().zip(&settings))
        .map(|(input, (name, options))| (&name[..], &input.spirv[..], options))
        .collect();
    let output = Compiler::new().library(&modules).map_err(|error| group.blame(error))?;

    // The library's own warnings are given once, with the first input's.
    let warnings = (group.inputs.iter().enumerate())
        .flat_map(|(index, input)| input.warnings((index == 0).then_some(&output)));
    reporter.show(Severity::Warning, &build.sift_warnings(warnings.collect())?);
    build.validate_if_asked(&output)?;
    build.write_group(&group, &jobs, &[output])
}

/// A file's name as an identifier, without the extension that tells only its language.
fn export_name(path: &Path) -> String {
    let is_language = files::has_extension(path, &["spv", "glsl", "hlsl"]);
    let name = if is_language { &path.with_extension("") } else { path };
    name.to_string_lossy().replace(|it: char| !it.is_ascii_alphanumeric(), "_")
}
