//! `dxilc grammar`.

use std::path::PathBuf;

use clap::Args;
use dxilc_ops::{GRAMMAR_SCHEMA, OpTable};

use crate::failure::Result;
use crate::files;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Prints the JSON Schema that the grammar follows
    #[arg(long)]
    schema: bool,
    /// Where the JSON goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let json = if arguments.schema { GRAMMAR_SCHEMA.into() } else { OpTable::standard().grammar() };
    files::write(&arguments.output, json)
}
