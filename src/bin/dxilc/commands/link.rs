//! `dxilc link IN... -o FOLDER`: compiles the stages of one pipeline together.

use std::path::PathBuf;

use clap::Args;
use dxilc::{Compiler, Form, Options, Output};

use super::build::{BuildFlags, Emit};
use super::compile;
use super::group::{Group, Work};
use crate::failure::Result;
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
    if build.emit == Some(Emit::Spirv) {
        return compile::each_by_itself(inputs, build, reporter);
    }
    let options = build.to_options()?;
    let reader = build.flags.to_reader(&options);
    let jobs = build.plan(inputs, &reader, None, "FOLDER")?;
    let paths = jobs.iter().map(|job| job.input.clone()).collect();
    Group::read(build, reporter, reader, paths)?.run(&jobs, &options, &Link)
}

struct Link;

impl Work for Link {
    fn compile(&self, stages: &[(&[u32], &Options)]) -> dxilc::Result<Vec<Output>> {
        Compiler::new().link(stages)
    }

    fn emit(&self, stages: &[(&[u32], &Options)], form: Form) -> dxilc::Result<Vec<String>> {
        Compiler::new().emit_linked(stages, form)
    }
}
