//! `dxilc sign FILE...`.

use std::path::PathBuf;

use clap::Args;

use crate::failure::{Failure, Result};
use crate::files;
use crate::report::Reporter;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Containers from any compiler
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Where the signed copy of one container goes [default: in its place]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, reporter: &Reporter) -> Result<()> {
    if arguments.output.is_some() && arguments.files.len() > 1 {
        return Err(Failure::wrong_call("-o takes one container; several are signed in place"));
    }
    reporter.for_each(&arguments.files, |path| {
        let mut container = files::read(path)?;
        dxilc_container::sign(&mut container)
            .map_err(|error| Failure::refused(error).in_file(path))?;
        files::write(arguments.output.as_ref().unwrap_or(path), container)
    })
}
