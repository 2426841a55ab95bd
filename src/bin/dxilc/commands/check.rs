//! `dxilc check FILE...`.

use std::path::{Path, PathBuf};

use clap::Args;
use dxilc_inspect::CheckOptions;
use dxilc_ops::OpTable;

use crate::failure::{Failure, Message, Result, Status};
use crate::op_files::OpFiles;
use crate::report::Reporter;
use crate::{files, validator};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Containers from any compiler, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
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
    reporter.for_each(&containers, |(path, _)| {
        arguments.check(path, &table).map_err(|failure| failure.in_file(path))
    })
}

impl Arguments {
    fn check(&self, path: &Path, table: &OpTable) -> Result<()> {
        let container = files::read(path)?;
        let options = CheckOptions::default().accept_preview_digest(self.accept_preview_digest);
        let faults = dxilc_inspect::check(&container, table, options);
        if !faults.is_empty() {
            return Err(Failure {
                status: Status::Refused,
                messages: faults.iter().map(Message::new).collect(),
            });
        }
        if self.validate {
            validator::validate(&container, self.dxc.as_deref(), Status::Refused)?;
        }
        Ok(())
    }
}
