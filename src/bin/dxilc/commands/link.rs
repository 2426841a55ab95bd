//! `dxilc link IN... -o FOLDER`: compiles the stages of one pipeline together.

use std::path::PathBuf;

use clap::Args;
use dxilc::Compiler;

use super::build::{BuildFlags, Group};
use crate::failure::{Result, Severity};
use crate::report::Reporter;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// A file for each stage, in any order
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    build: BuildFlags,
}

pub fn run(Arguments { inputs, build }: &Arguments, reporter: &Reporter) -> Result<()> {
    let options = build.to_options()?;
    let reader = build.flags.to_reader(&options);
    let jobs = build.outputs.plan(inputs, &reader, "dxil", None)?;
    build.require_output(&jobs, "FOLDER")?;

    let group = Group::read(reader, jobs.iter().map(|job| &*job.input))?;
    let options: Vec<_> = group.inputs.iter().map(|input| input.adapt(&options)).collect();
    let stages: Vec<_> = group.inputs.iter().map(|input| &input.spirv[..]).zip(&options).collect();
    let outputs = Compiler::new().link(&stages).map_err(|error| group.blame(error))?;

    let warnings =
        group.inputs.iter().zip(&outputs).flat_map(|(input, output)| input.warnings(Some(output)));
    reporter.show(Severity::Warning, &build.sift_warnings(warnings.collect())?);
    for (job, output) in jobs.iter().zip(&outputs) {
        build.validate_if_asked(output).map_err(|failure| failure.in_file(&job.input))?;
    }
    build.write_group(&group, &jobs, &outputs)
}
