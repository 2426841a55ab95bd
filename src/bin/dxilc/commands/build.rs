//! What `compile`, `link` and `library` share: their flags, and what those ask to be written and said.

use std::fmt::Write as _;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use dxilc::{Form, Optimization, Options, Output};

use super::outputs::{Job, OutputFlags, Product};
use crate::failure::{Failure, Message, Result, Severity, Status};
use crate::input::{Input, Reader};
use crate::options::CompileFlags;
use crate::report::Reporter;
use crate::{files, foreign, statistics};

#[derive(Args)]
pub struct BuildFlags {
    /// Writes an earlier form or the listing in place of the container, by default to standard output
    #[arg(long, value_name = "FORM")]
    #[arg(conflicts_with_all = ["listing", "header", "reflect", "root_signature", "patch_table", "printf_table", "direct3d_reflection", "pdb"])]
    pub emit: Option<Emit>,
    /// Prints the time that each step takes
    #[arg(long, conflicts_with = "emit")]
    time_passes: bool,
    /// Prints what the optimizer did and could not do, by source line
    #[arg(long, conflicts_with = "emit")]
    remarks: bool,
    /// Prints operations by kind and memory, before and after optimizing
    #[arg(long, conflicts_with = "emit")]
    stats: bool,
    /// How many files to compile at once [default: one for each core, or 1 for `link` and `library`]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Shows no progress bar, no summary and no note on what is emulated
    #[arg(short, long)]
    pub quiet: bool,
    /// Has your DXC, or the dxil.dll beside it, validate each container
    #[arg(long)]
    validate: bool,
    /// What a warning does
    #[arg(long, value_name = "ACTION", default_value = "show")]
    warnings: Warnings,
    #[command(flatten)]
    pub outputs: OutputFlags,
    #[command(flatten)]
    pub flags: CompileFlags,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
pub enum Emit {
    /// The SPIR-V of a source file
    Spirv,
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

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Warnings {
    Show,
    Ignore,
    Error,
}

impl BuildFlags {
    pub fn to_options(&self) -> Result<Options> {
        let mut options = self.flags.to_options()?;
        options.patchable = self.outputs.patch_table.is_some();
        options.record_timings = self.time_passes;
        options.record_remarks = self.remarks;
        options.direct3d_reflection = self.outputs.direct3d_reflection.is_some();
        self.outputs.debug.apply(&mut options);
        Ok(options)
    }

    /// What `--emit` asks for, if that is shader IR.
    pub fn form_short_of_dxil(&self) -> Option<Form> {
        match self.emit? {
            Emit::Ir => Some(Form::ShaderIr),
            Emit::Optimized => Some(Form::Optimized),
            Emit::Legal => Some(Form::Legal),
            Emit::Spirv | Emit::Dxil => None,
        }
    }

    pub fn shows_progress(&self, reporter: &Reporter) -> bool {
        !self.quiet && reporter.is_for_people()
    }

    /// `fallback` is what goes to standard output if nothing is asked for, and `place` what `-o` takes.
    pub fn plan(
        &self,
        inputs: &[PathBuf],
        reader: &Reader,
        fallback: Option<Product>,
        place: &str,
    ) -> Result<Vec<Job>> {
        let (extension, fallback) = match self.emit {
            Some(Emit::Spirv) => ("spv", Some(Product::Main)),
            Some(_) => ("ll", Some(Product::Main)),
            None => ("dxil", fallback),
        };
        let jobs = self.outputs.plan(inputs, reader, extension, fallback)?;
        let outputs = || jobs.iter().flat_map(|job| &job.outputs);
        if self.flags.op_files.paths().next().is_some() {
            files::refuse_clashes(self.flags.op_files.paths(), outputs().map(|it| &*it.1))?;
        }
        self.require_output(&jobs, place)?;
        let is_piped =
            outputs().any(|it| it.0 == Product::Main && files::is_standard_stream(&it.1));
        let problem = match self.emit {
            None if is_piped && io::stdout().is_terminal() => {
                "a container is binary: redirect it, or add --emit dxil"
            }
            Some(Emit::Spirv) if is_piped && (jobs.len() > 1 || io::stdout().is_terminal()) => {
                "SPIR-V is binary: add -o FILE, or for several inputs -o FOLDER"
            }
            _ => return Ok(jobs),
        };
        Err(Failure::wrong_call(problem))
    }

    pub fn render(&self, product: Product, output: &Output) -> Result<Vec<u8>> {
        match product {
            Product::Main if self.emit.is_some() => Ok(output.listing()?.into()),
            _ => self.outputs.render(product, output),
        }
    }

    /// Those of the compile that `--stats` compares with.
    pub fn options_for_stats(&self, options: &Options) -> Option<Options> {
        let mut plain = self.stats.then(|| options.clone())?;
        plain.optimization = Optimization::O0;
        Some(plain)
    }

    /// Notes, remarks, statistics and timings. A library has no one `input`.
    pub fn information(
        &self,
        input: Option<&Input>,
        output: &Output,
        plain: Option<&Output>,
    ) -> Result<Vec<Message>> {
        let notes =
            if self.quiet || self.warnings == Warnings::Ignore { &[] } else { output.notes() };
        // There may be thousands of remarks, so none quotes its line.
        let notes = notes.iter().chain(output.remarks()).map(|note| {
            let message = Message { severity: Some(Severity::Note), ..note.into() };
            input.into_iter().fold(message, |message, input| message.in_file(&input.path))
        });
        let mut messages: Vec<_> = notes.collect();
        let name = || input.map_or("the library".into(), |input| files::name_of(&input.path));
        if let Some(plain) = plain {
            let ops = self.flags.op_files.to_table()?;
            let table = statistics::table([plain.bytes(), output.bytes()], &ops)?;
            messages.push(Message::new(format!("{}:\n{table}", name())));
        }
        if self.time_passes {
            messages.push(Message::new(timing_table(output, &name())));
        }
        Ok(messages)
    }

    /// Refuses a call that would do nothing.
    fn require_output(&self, jobs: &[Job], place: &str) -> Result<()> {
        let is_result = |(product, _): &(Product, PathBuf)| {
            *product != Product::Depfile || self.outputs.depfile_target.is_some()
        };
        match self.validate || jobs.iter().all(|job| job.outputs.iter().any(is_result)) {
            true => Ok(()),
            false => Err(Failure::wrong_call(format_args!("no output is named: add -o {place}"))),
        }
    }

    /// The warnings to show, or the failure that `--warnings error` makes of them.
    pub fn sift_warnings(&self, mut messages: Vec<Message>) -> Result<Vec<Message>> {
        match self.warnings {
            Warnings::Error if !messages.is_empty() => {
                for message in &mut messages {
                    message.severity.take_if(|severity| *severity == Severity::Warning);
                }
                Err(Failure { status: Status::Refused, messages })
            }
            Warnings::Ignore => Ok(Vec::new()),
            _ => Ok(messages),
        }
    }

    pub fn validate_if_asked(&self, output: &Output) -> Result<()> {
        if !self.validate {
            return Ok(());
        }
        let dxc = self.flags.source.dxc.as_deref();
        foreign::validate(output.bytes(), dxc, self.flags.status_if_invalid())
    }
}

fn timing_table(output: &Output, name: &str) -> String {
    let mut table = format!("{name}:");
    let steps = output.timings().iter().map(|timing| (&*timing.step, timing.duration));
    let total: Duration = steps.clone().map(|(_, duration)| duration).sum();
    for (step, duration) in steps.chain([("total", total)]) {
        let _ = write!(table, "\n{:>10.1} us  {step}", duration.as_secs_f64() * 1e6);
    }
    table
}
