//! `dxilc grammar`.

use std::path::PathBuf;

use clap::Args;
use dxilc_ops::GRAMMAR_SCHEMA;

use crate::failure::Result;
use crate::files;
use crate::op_files::OpFiles;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Prints the JSON Schema that the grammar follows
    #[arg(long)]
    schema: bool,
    /// Where the JSON goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    op_files: OpFiles,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    files::refuse_clashes(arguments.op_files.paths(), [&*arguments.output])?;
    let json = if arguments.schema {
        GRAMMAR_SCHEMA.into()
    } else {
        arguments.op_files.to_table()?.grammar()
    };
    files::write(&arguments.output, json)
}
