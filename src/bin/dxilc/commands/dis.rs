//! `dxilc dis FILE`.

use std::path::PathBuf;

use clap::Args;
use dxilc_ops::OpTable;

use crate::failure::{Failure, Result};
use crate::files;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// A container from any compiler, or bare bitcode
    file: PathBuf,
    /// Where the listing goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

pub fn run(Arguments { file, output }: &Arguments) -> Result<()> {
    files::refuse_clashes([&**file], [&**output])?;
    let listing = dxilc_inspect::listing(&files::read(file)?, OpTable::standard());
    files::write(output, listing.map_err(|error| Failure::refused(error).in_file(file))?)
}
