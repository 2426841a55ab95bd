//! `dxilc link IN... -o FOLDER`: compiles the stages of one pipeline together.

use std::path::PathBuf;

use clap::Args;
use dxilc::{Compiler, RootSignature};

use super::compile::Warnings;
use super::outputs::{OutputFlags, Product};
use crate::failure::{Failure, Result};
use crate::options::CompileFlags;
use crate::report::{Reporter, Severity};
use crate::{files, validator};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// A file for each stage, in any order
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Has your DXC, or the dxil.dll beside it, validate each container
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
    let jobs = arguments.outputs.plan(&arguments.inputs, &reader, "dxil", None)?;
    if jobs.iter().any(|job| job.outputs.is_empty()) && !arguments.validate {
        return Err(Failure::wrong_call("no output is named: add -o FOLDER"));
    }
    let inputs =
        jobs.iter().map(|job| reader.read(&job.input).map_err(|it| it.in_file(&job.input)));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    if let Some(input) = inputs.iter().find(|input| input.ir.is_some()) {
        let message = "shader IR cannot be linked: compile each stage by itself";
        return Err(Failure::refused(message).in_file(&input.path));
    }
    let options: Vec<_> = inputs.iter().map(|input| input.adapt(&options)).collect();
    let stages: Vec<_> = inputs.iter().map(|input| &input.spirv[..]).zip(&options).collect();
    let outputs = Compiler::new().link(&stages).map_err(|error| match error.stage_index() {
        Some(index) => inputs[index].failure(error),
        None => error.into(),
    })?;

    let warnings =
        inputs.iter().zip(&outputs).flat_map(|(input, output)| input.warnings(Some(output)));
    reporter.show(Severity::Warning, &arguments.warnings.apply(warnings.collect())?);
    // Each stage depends on the sources of all.
    let includes = inputs.iter().flat_map(|input| &input.includes);
    let sources: Vec<_> = jobs
        .iter()
        .map(|job| &job.input)
        .chain(includes)
        .map(PathBuf::as_path)
        .chain(arguments.flags.op_files.paths())
        .collect();
    let mut contents = Vec::new();
    for (job, output) in jobs.iter().zip(&outputs) {
        if arguments.validate {
            validator::validate(
                output.bytes(),
                arguments.flags.source.dxc.as_deref(),
                arguments.flags.status_if_invalid(),
            )
            .map_err(|failure| failure.in_file(&job.input))?;
        }
        for (product, path) in &job.outputs {
            let bytes = match product {
                Product::Depfile => arguments.outputs.depfile(job, sources.iter().copied())?,
                Product::RootSignature => RootSignature::new(&outputs)?.to_bytes(),
                _ => arguments.outputs.render(*product, output)?,
            };
            contents.push((path.as_path(), bytes));
        }
    }
    files::refuse_clashes(sources.iter().copied(), contents.iter().map(|file| file.0))?;
    files::write_all(&contents)
}
