//! `dxilc reflect FILE`.

use std::path::PathBuf;

use clap::Args;

use crate::failure::{Failure, Result};
use crate::files;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// A container from any compiler
    file: PathBuf,
    /// Prints JSON, not tables
    #[arg(long)]
    json: bool,
    /// Where the text goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

pub fn run(Arguments { file, json, output }: &Arguments) -> Result<()> {
    files::refuse_clashes([&**file], [&**output])?;
    let reflection = dxilc_inspect::reflect(&files::read(file)?);
    let reflection = reflection.map_err(|error| Failure::refused(error).in_file(file))?;
    files::write(output, if *json { reflection.to_json() } else { reflection.to_string() })
}
