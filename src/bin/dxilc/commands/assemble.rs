//! `dxilc as LISTING -o FILE`.

use std::path::PathBuf;

use clap::Args;

use crate::failure::{Failure, Message, Result, Severity, Status};
use crate::files;
use crate::op_files::OpFiles;
use crate::report::Reporter;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// What `dxilc dis` or DXC printed, edited or not
    listing: PathBuf,
    /// Where the signed container goes
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Writes and signs it even if `dxilc check` finds it invalid
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    op_files: OpFiles,
}

pub fn run(arguments: &Arguments, reporter: &Reporter) -> Result<()> {
    let Arguments { listing, output, force, op_files } = arguments;
    files::refuse_clashes(op_files.paths().chain([&**listing]), [&**output])?;
    let bytes = files::read(listing)?;
    if bytes.starts_with(b"DXBC") {
        let message = "this is a container: `dxilc dis` gives its listing";
        return Err(Failure::refused(message).in_file(listing));
    }
    let text = dxilc_frontends::decode(&bytes).map_err(|it| Failure::from(it).in_file(listing))?;
    if text.trim().is_empty() {
        return Err(Failure::refused("this listing is empty").in_file(listing));
    }
    let shown = |diagnostics: &[dxilc::Diagnostic]| -> Vec<Message> {
        diagnostics.iter().map(|it| Message::from(it).quoting(&text).in_file(listing)).collect()
    };

    let assembly = dxilc_inspect::assemble_listing(&text, &*op_files.to_table()?)
        .map_err(|error| Failure { messages: shown(error.diagnostics()), ..error.into() })?;
    reporter.show(Severity::Warning, &shown(&assembly.warnings));
    if !assembly.faults.is_empty() && !force {
        return Err(Failure { status: Status::Refused, messages: shown(&assembly.faults) });
    }
    reporter.show(Severity::Warning, &shown(&assembly.faults));
    files::write(output, assembly.bytes)
}
