//! What `compile`, `link` and `library` share: their flags, and the way from inputs to written files.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dxilc::{Options, Output, RootSignature};

use super::outputs::{Job, OutputFlags, Product};
use crate::failure::{Failure, Message, Result, Severity, Status};
use crate::input::{Input, Reader};
use crate::options::CompileFlags;
use crate::{files, foreign};

#[derive(Args)]
pub struct BuildFlags {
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

#[derive(ValueEnum, Clone, Copy)]
enum Warnings {
    Show,
    Ignore,
    Error,
}

impl BuildFlags {
    pub fn to_options(&self) -> Result<Options> {
        let mut options = self.flags.to_options()?;
        options.patchable = self.outputs.patch_table.is_some();
        Ok(options)
    }

    /// Refuses a call that would do nothing. `place` is what its `-o` takes.
    pub fn require_output(&self, jobs: &[Job], place: &str) -> Result<()> {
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

    /// Writes the files of each job from its output. Each depends on the sources of the whole group,
    /// and a root signature covers all outputs.
    pub fn write_group(&self, group: &Group, jobs: &[Job], outputs: &[Output]) -> Result<()> {
        let includes = group.inputs.iter().flat_map(|input| &input.includes);
        let sources = group.paths.iter().chain(includes).map(PathBuf::as_path);
        let sources: Vec<_> = sources.chain(self.flags.op_files.paths()).collect();
        let mut contents = Vec::new();
        for (job, output) in jobs.iter().zip(outputs) {
            for (product, path) in &job.outputs {
                let bytes = match product {
                    Product::Depfile => self.outputs.depfile(job, sources.iter().copied())?,
                    Product::RootSignature => RootSignature::new(outputs)?.to_bytes(),
                    _ => self.outputs.render(*product, output)?,
                };
                contents.push((path.as_path(), bytes));
            }
        }
        files::refuse_clashes(sources, contents.iter().map(|file| file.0))?;
        files::write_all(&contents)
    }
}

/// Files that are compiled together.
pub struct Group {
    paths: Vec<PathBuf>,
    pub inputs: Vec<Input>,
}

impl Group {
    pub fn read<'a>(mut reader: Reader, paths: impl Iterator<Item = &'a Path>) -> Result<Self> {
        reader.options.takes_dxil = false;
        let paths: Vec<_> = paths.map(Path::to_owned).collect();
        let read = |path: &PathBuf| match reader.read(path) {
            Ok(Input { ir: Some(_), .. }) => {
                Err(Failure::refused("shader IR cannot be linked: compile it by itself")
                    .in_file(path))
            }
            Ok(Input { dxil: Some(_), .. }) => {
                Err(Failure::refused("a container cannot be linked: compile it by itself")
                    .in_file(path))
            }
            result => result.map_err(|failure| failure.in_file(path)),
        };
        Ok(Self { inputs: paths.iter().map(read).collect::<Result<_>>()?, paths })
    }

    /// Gives an error the file and source line of the input at fault, if one is.
    pub fn blame(&self, error: dxilc::Error) -> Failure {
        match error.stage_index() {
            Some(index) => self.inputs[index].failure(error),
            None => error.into(),
        }
    }
}
