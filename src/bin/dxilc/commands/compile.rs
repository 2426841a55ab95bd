//! `dxilc IN... -o OUT`: compiles files, each by itself.

use std::fmt::Write as _;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use dxilc::{Compiler, Form, Optimization, Options, Output};

use super::build::BuildFlags;
use super::outputs::{Job, Product};
use crate::failure::{Failure, Message, Result, Severity, Status};
use crate::input::Reader;
use crate::report::Reporter;
use crate::{batch, files, statistics};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Files or folders; - is standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Writes text in place of the container, by default to standard output
    #[arg(long, value_name = "FORM")]
    #[arg(conflicts_with_all = ["listing", "header", "reflect", "root_signature", "patch_table", "printf_table"])]
    emit: Option<Text>,
    /// Prints the time that each step takes
    #[arg(long, conflicts_with = "emit")]
    time_passes: bool,
    /// Prints what the optimizer did and could not do, by source line
    #[arg(long, conflicts_with = "emit")]
    remarks: bool,
    /// Prints operations by kind and memory, before and after optimizing
    #[arg(long, conflicts_with = "emit")]
    stats: bool,
    /// How many files to compile at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Shows no progress bar and no summary
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    build: BuildFlags,
}

#[derive(ValueEnum, Clone, Copy)]
enum Text {
    /// Shader IR, straight from SPIR-V
    #[value(alias = "shader-ir")]
    Ir,
    /// Shader IR after LLVM's passes
    Optimized,
    /// Shader IR that holds only what DXIL can say
    Legal,
    /// The listing of the container
    Dxil,
}

/// What all jobs share.
struct Setup {
    options: Options,
    reader: Reader,
}

/// What a job has to say besides its failure. It is shown later, in the order of the jobs.
#[derive(Default)]
struct Said {
    warnings: Vec<Message>,
    information: Vec<Message>,
}

pub fn run(arguments: &Arguments, reporter: &Reporter) -> Result<()> {
    let mut options = arguments.build.to_options()?;
    options.record_timings = arguments.time_passes;
    options.record_remarks = arguments.remarks;
    let setup = Setup { reader: arguments.build.flags.to_reader(&options), options };
    let jobs = arguments.plan(&setup.reader)?;

    let (mut status, mut failed) = (Status::Success, 0);
    let work = |compiler: &mut Compiler, job: &Job| {
        let mut said = Said::default();
        let result = arguments.run_job(compiler, job, &setup, &mut said);
        (said, result.map_err(|failure| failure.in_file(&job.input)))
    };
    let show_progress = !arguments.quiet && reporter.is_for_people();
    batch::run(&jobs, arguments.jobs, show_progress, work, |(said, result)| {
        reporter.show(Severity::Warning, &said.warnings);
        reporter.show(Severity::Info, &said.information);
        if let Err(failure) = result {
            reporter.failure(&failure);
            status = status.max(failure.status);
            failed += 1;
        }
    });
    if jobs.len() > 1 && !arguments.quiet {
        reporter.note(format_args!("{} compiled, {failed} failed", jobs.len() - failed));
    }
    if failed == 0 { Ok(()) } else { Err(Failure::silent(status)) }
}

impl Arguments {
    fn plan(&self, reader: &Reader) -> Result<Vec<Job>> {
        let BuildFlags { outputs, flags, .. } = &self.build;
        let (extension, fallback) = match self.emit {
            Some(_) => ("ll", Some(Product::Main)),
            // As DXC does when it is given no output.
            None => ("dxil", flags.has_profile().then_some(Product::Listing)),
        };
        let jobs = outputs.plan(&self.inputs, reader, extension, fallback)?;
        let paths = jobs.iter().flat_map(|job| &job.outputs).map(|(_, path)| &**path);
        if flags.op_files.paths().next().is_some() {
            files::refuse_clashes(flags.op_files.paths(), paths)?;
        }
        self.build.require_output(&jobs, "FILE")?;
        let is_piped = outputs.output.as_deref().is_some_and(files::is_standard_stream);
        if is_piped && self.emit.is_none() && io::stdout().is_terminal() {
            return Err(Failure::wrong_call(
                "a container is binary: redirect it, or add --emit dxil",
            ));
        }
        Ok(jobs)
    }

    fn run_job(
        &self,
        compiler: &mut Compiler,
        job: &Job,
        setup: &Setup,
        said: &mut Said,
    ) -> Result<()> {
        let Setup { options, reader } = setup;
        let BuildFlags { outputs, flags, .. } = &self.build;
        let input = reader.read(&job.input)?;
        let root = input.dxil.as_ref().filter(|_| reader.options.root_signature_alone);
        let (text, output) = match self.emit {
            _ if root.is_some() => (String::new(), None),
            Some(Text::Ir) => (input.emit(compiler, options, Form::ShaderIr)?, None),
            Some(Text::Optimized) => (input.emit(compiler, options, Form::Optimized)?, None),
            Some(Text::Legal) => (input.emit(compiler, options, Form::Legal)?, None),
            Some(Text::Dxil) | None => (String::new(), Some(input.compile(compiler, options)?)),
        };
        said.warnings = self.build.sift_warnings(input.warnings(output.as_ref()))?;
        if let Some(output) = &output {
            said.information = input.remarks(output);
            if self.stats {
                let mut plain = options.clone();
                plain.optimization = Optimization::O0;
                let before = input.compile(compiler, &plain)?;
                let ops = flags.op_files.to_table()?;
                let table = statistics::table([before.bytes(), output.bytes()], &ops)?;
                said.information
                    .push(Message::new(format!("{}:\n{table}", files::name_of(&job.input))));
            }
            if self.time_passes {
                said.information.push(Message::new(timing_table(output, &job.input)));
            }
            self.build.validate_if_asked(output)?;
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
                (_, None) => text.clone().into(),
                (Product::Main, Some(output)) if self.emit.is_some() => output.listing()?.into(),
                (_, Some(output)) => outputs.render(*product, output)?,
            };
            contents.push((path.as_path(), bytes));
        }
        if !input.includes.is_empty() {
            files::refuse_clashes(
                input.includes.iter().map(AsRef::as_ref),
                contents.iter().map(|file| file.0),
            )?;
        }
        files::write_all(&contents)
    }
}

fn timing_table(output: &Output, input: &Path) -> String {
    let mut table = format!("{}:", files::name_of(input));
    let steps = output.timings().iter().map(|timing| (&*timing.step, timing.duration));
    let total: Duration = steps.clone().map(|(_, duration)| duration).sum();
    for (step, duration) in steps.chain([("total", total)]) {
        let _ = write!(table, "\n{:>10.1} us  {step}", duration.as_secs_f64() * 1e6);
    }
    table
}
