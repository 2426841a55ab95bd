//! `dxilc dis FILE`.

use std::path::PathBuf;

use clap::Args;

use crate::failure::{Failure, Result};
use crate::files;
use crate::op_files::OpFiles;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// A container from any compiler, or bare bitcode
    file: PathBuf,
    /// Where the listing goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    op_files: OpFiles,
}

pub fn run(Arguments { file, output, op_files }: &Arguments) -> Result<()> {
    files::refuse_clashes(op_files.paths().chain([&**file]), [&**output])?;
    let listing = dxilc_inspect::listing(&files::read(file)?, &*op_files.to_table()?);
    files::write(output, listing.map_err(|error| Failure::refused(error).in_file(file))?)
}
