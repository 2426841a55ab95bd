//! `dxilc check FILE...`.

use std::path::PathBuf;

use clap::Args;
use dxilc_container::{Container, PartName};
use dxilc_inspect::{CheckOptions, Rule};
use dxilc_ops::OpTable;

use crate::failure::{Failure, Message, Result, Severity, Status};
use crate::op_files::OpFiles;
use crate::report::Reporter;
use crate::{files, foreign};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Containers from any compiler, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also asks whether Direct3D 12 would link them as one pipeline; a root signature may be among them
    #[arg(long)]
    pipeline: bool,
    /// The pipeline's view instances, or 0 [default: 2 if a shader reads the view's index]
    #[arg(long, value_name = "COUNT", requires = "pipeline", value_parser = clap::value_parser!(u32).range(..=4))]
    views: Option<u32>,
    /// Takes the digest of experimental shaders in place of the real one
    #[arg(long)]
    accept_preview_digest: bool,
    /// Also asks your DXC, or the dxil.dll beside it
    #[arg(long)]
    validate: bool,
    /// DXC's library, program or folder [default: $DXILC_DXC, the Vulkan SDK, or PATH]
    #[arg(long, value_name = "PATH")]
    dxc: Option<PathBuf>,
    #[command(flatten)]
    op_files: OpFiles,
}

pub fn run(arguments: &Arguments, reporter: &Reporter) -> Result<()> {
    let containers = files::expand_folders(&arguments.files, files::is_container)?;
    let table = arguments.op_files.to_table()?;
    // Standard input can be read only once.
    let mut pipeline = Vec::new();
    reporter.for_each(&containers, |(path, _)| {
        let container = files::read(path).map_err(|failure| failure.in_file(path))?;
        let warn = |message: Message| reporter.show(Severity::Warning, &[message.in_file(path)]);
        arguments.check(&container, &table, warn).map_err(|failure| failure.in_file(path))?;
        pipeline.extend(arguments.pipeline.then_some(container));
        Ok(())
    })?;
    let pipeline: Vec<_> = pipeline.iter().map(Vec::as_slice).collect();
    let mismatches = dxilc_inspect::pipeline_mismatches(&pipeline, arguments.views)
        .map_err(|(index, error)| Failure::refused(error).in_file(&containers[index].0))?;
    let messages = mismatches.iter().map(|mismatch| {
        Message::new(format_args!("pipeline: {mismatch}"))
            .in_file(&containers[mismatch.container].0)
    });
    match messages.collect::<Vec<_>>() {
        messages if messages.is_empty() => Ok(()),
        messages => Err(Failure { status: Status::Refused, messages }),
    }
}

impl Arguments {
    fn check(&self, container: &[u8], table: &OpTable, warn: impl Fn(Message)) -> Result<()> {
        let options = CheckOptions::default().accept_preview_digest(self.accept_preview_digest);
        let (doubts, faults): (Vec<_>, Vec<_>) = dxilc_inspect::check(container, table, options)
            .into_iter()
            .partition(|fault| matches!(fault.rule, Rule::Runtime | Rule::SidePart));
        doubts.iter().map(Message::new).for_each(warn);
        if !faults.is_empty() {
            return Err(Failure {
                status: Status::Refused,
                messages: faults.iter().map(Message::new).collect(),
            });
        }
        // The validator takes a root signature only with a shader.
        let has_code =
            Container::read(container).is_ok_and(|it| it.part(PartName::PROGRAM).is_some());
        if self.validate && has_code {
            foreign::validate(container, self.dxc.as_deref(), Status::Refused)?;
        }
        Ok(())
    }
}
