//! `dxilc library IN... -o FILE`: compiles ray-tracing shaders to one library.

use std::path::{Path, PathBuf};

use clap::Args;
use dxilc::Compiler;

use super::compile::Warnings;
use super::outputs::{OutputFlags, Product};
use crate::failure::{Failure, Result, Status};
use crate::options::CompileFlags;
use crate::report::{Reporter, Severity};
use crate::{files, validator};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Files of ray-tracing shaders, or folders of them. The `main` of shadow.rmiss becomes shadow_rmiss
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Has your DXC, or the dxil.dll beside it, validate the container
    #[arg(long)]
    validate: bool,
    /// What a warning does
    #[arg(long, value_name = "ACTION", default_value = "show")]
    warnings: Warnings,
    #[command(flatten)]
    outputs: OutputFlags,
    #[command(flatten)]
    flags: CompileFlags,
}

pub fn run(arguments: &Arguments, reporter: &Reporter) -> Result<()> {
    let mut options = arguments.flags.to_options()?;
    options.patchable = arguments.outputs.patch_table.is_some();
    let reader = arguments.flags.to_reader(&options);
    let paths = files::expand_folders(&arguments.inputs, |path| reader.is_shader(path))?;
    let [(first, _), ..] = &paths[..] else {
        return Err(Failure::wrong_call("the inputs hold no shader"));
    };
    // The outputs are those of one input.
    let job = arguments.outputs.plan(std::slice::from_ref(first), &reader, "dxil", None)?.remove(0);
    if job.outputs.is_empty() && !arguments.validate {
        return Err(Failure::wrong_call("no output is named: add -o FILE"));
    }
    let inputs = paths.iter().map(|(path, _)| reader.read(path).map_err(|it| it.in_file(path)));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let settings: Vec<_> = (paths.iter().zip(&inputs))
        .map(|((_, name), input)| (export_name(name), input.adapt(&options)))
        .collect();
    let modules: Vec<_> = (inputs.iter().zip(&settings))
        .map(|(input, (name, options))| (&name[..], &input.spirv[..], options))
        .collect();
    let output = Compiler::new().library(&modules).map_err(|error| match error.stage_index() {
        Some(index) => inputs[index].failure(error),
        None => error.into(),
    })?;

    // The library's own warnings are given once, with the first input's.
    let warnings = (inputs.iter().enumerate())
        .flat_map(|(index, input)| input.warnings((index == 0).then_some(&output)));
    reporter.show(Severity::Warning, &arguments.warnings.apply(warnings.collect())?);
    if arguments.validate {
        validator::validate(output.bytes(), arguments.flags.source.dxc.as_deref(), Status::Bug)?;
    }
    let includes = inputs.iter().flat_map(|input| &input.includes);
    let sources: Vec<_> =
        paths.iter().map(|(path, _)| path).chain(includes).map(PathBuf::as_path).collect();
    let mut contents = Vec::new();
    for (product, path) in &job.outputs {
        let bytes = match product {
            Product::Depfile => arguments.outputs.depfile(&job, sources.iter().copied())?,
            _ => arguments.outputs.render(*product, &output)?,
        };
        contents.push((path.as_path(), bytes));
    }
    files::refuse_clashes(sources.iter().copied(), contents.iter().map(|file| file.0))?;
    files::write_all(&contents)
}

/// A file's name as an identifier, without the extension that tells only its language.
fn export_name(path: &Path) -> String {
    let is_language = files::has_extension(path, &["spv", "glsl", "hlsl"]);
    let name = if is_language { &path.with_extension("") } else { path };
    name.to_string_lossy().replace(|it: char| !it.is_ascii_alphanumeric(), "_")
}
