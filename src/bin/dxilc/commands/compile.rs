//! `dxilc IN... -o OUT`: compiles files, each by itself.

use std::cell::LazyCell;
use std::path::PathBuf;

use clap::Args;
use dxilc::{Compiler, Options};

use super::build::{BuildFlags, Emit};
use super::outputs::{Job, Product};
use crate::failure::{Failure, Message, Result, Severity, Status};
use crate::input::Reader;
use crate::report::Reporter;
use crate::{batch, files};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Files or folders; - is standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    build: BuildFlags,
}

/// What all jobs share.
struct Setup<'a> {
    build: &'a BuildFlags,
    options: Options,
    reader: Reader,
}

/// What a job has to say besides its failure. It is shown later, in the order of the jobs.
#[derive(Default)]
struct Said {
    warnings: Vec<Message>,
    information: Vec<Message>,
}

pub fn run(Arguments { inputs, build }: &Arguments, reporter: &Reporter) -> Result<()> {
    each_by_itself(inputs, build, reporter)
}

pub fn each_by_itself(inputs: &[PathBuf], build: &BuildFlags, reporter: &Reporter) -> Result<()> {
    let options = build.to_options()?;
    let mut reader = build.flags.to_reader(&options);
    reader.options.takes_dxil &= build.emit != Some(Emit::Spirv);
    // As DXC does when it is given no output.
    let fallback = build.flags.has_profile().then_some(Product::Listing);
    let jobs = build.plan(inputs, &reader, fallback, "FILE")?;
    let setup = Setup { build, options, reader };

    let (mut status, mut failed) = (Status::Success, 0);
    // Work that ends in a front end needs no compiler.
    let work = |compiler: &mut LazyCell<Compiler>, job: &Job| {
        let mut said = Said::default();
        let result = setup.run_job(compiler, job, &mut said);
        (said, result.map_err(|failure| failure.in_file(&job.input)))
    };
    batch::run(&jobs, build.jobs, build.shows_progress(reporter), work, |(said, result)| {
        reporter.show(Severity::Warning, &said.warnings);
        reporter.show(Severity::Info, &said.information);
        if let Err(failure) = result {
            reporter.failure(&failure);
            status = status.max(failure.status);
            failed += 1;
        }
    });
    if jobs.len() > 1 && !build.quiet {
        reporter.note(format_args!("{} compiled, {failed} failed", jobs.len() - failed));
    }
    if failed == 0 { Ok(()) } else { Err(Failure::silent(status)) }
}

impl Setup<'_> {
    fn run_job(&self, compiler: &mut LazyCell<Compiler>, job: &Job, said: &mut Said) -> Result<()> {
        let Self { build, options, reader } = self;
        let BuildFlags { outputs, flags, .. } = build;
        let input = reader.read(&job.input)?;
        let root = input.dxil.as_ref().filter(|_| reader.options.root_signature_alone);
        let (emitted, output) = match build.form_short_of_dxil() {
            _ if build.emit == Some(Emit::Spirv) => (flags.source.spirv_file(&input)?, None),
            _ if root.is_some() => (Vec::new(), None),
            Some(form) => (input.emit(compiler, options, form)?.into(), None),
            None => (Vec::new(), Some(input.compile(compiler, options)?)),
        };
        said.warnings = build.sift_warnings(input.warnings(output.as_ref()))?;
        if let Some(output) = &output {
            let plain =
                build.options_for_stats(options).map(|plain| input.compile(compiler, &plain));
            said.information =
                build.information(Some(&input), output, plain.transpose()?.as_ref())?;
            build.validate_if_asked(output)?;
        }
        let mut contents = Vec::new();
        for (product, path) in &job.outputs {
            let bytes = match (product, &output) {
                (Product::Depfile, _) => {
                    let sources = [&job.input].into_iter().chain(&input.includes);
                    outputs
                        .depfile(job, sources.map(PathBuf::as_path).chain(flags.op_files.paths()))?
                }
                _ if let Some(root) = root => {
                    outputs.render_root_signature(*product, root, reader)?
                }
                (_, None) => emitted.clone(),
                (_, Some(output)) => build.render(*product, output)?,
            };
            contents.push((path.as_path(), bytes));
        }
        let pdb = output.as_ref().and_then(|output| outputs.debug.pdb_in_folder(output));
        contents.extend(pdb.iter().map(|(path, bytes)| (path.as_path(), bytes.to_vec())));
        if !input.includes.is_empty() {
            files::refuse_clashes(
                input.includes.iter().map(AsRef::as_ref),
                contents.iter().map(|file| file.0),
            )?;
        }
        files::write_all(&contents)
    }
}
