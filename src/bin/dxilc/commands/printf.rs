//! `dxilc printf BUFFER --table FILE`. `docs/printf.md` is its manual.

use std::path::{Path, PathBuf};

use clap::Args;
use dxilc::{PrintfLog, PrintfTable};

use crate::failure::{Failure, Message, Result, Severity, Status};
use crate::files;
use crate::report::{Reporter, printable};

/// Text is printed in pieces of about this size, since all of it may not fit in memory.
const PIECE_BYTES: usize = 1 << 16;

/// A table that is missing would otherwise give an error for each of a million messages.
const MOST_ERRORS: usize = 20;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// The bytes of a printf buffer; - is standard input
    #[arg(required_unless_present = "merge")]
    buffer: Option<PathBuf>,
    /// A table from --printf-table, or a folder of .printf.json files
    #[arg(long, value_name = "FILE", required = true)]
    table: Vec<PathBuf>,
    /// Writes all the tables as one
    #[arg(long, value_name = "FILE")]
    merge: Option<PathBuf>,
    /// Leaves out files and lines
    #[arg(long)]
    no_locations: bool,
}

pub fn run(arguments: &Arguments, reporter: &Reporter) -> Result<()> {
    let is_table = |path: &Path| path.to_string_lossy().ends_with(".printf.json");
    let mut table = PrintfTable::default();
    for (path, _) in files::expand_folders(&arguments.table, is_table)? {
        PrintfTable::from_json(&files::read_text(&path)?)
            .and_then(|other| table.merge(&other))
            .map_err(|error| Failure::from(error).in_file(&path))?;
    }
    if let Some(path) = &arguments.merge {
        files::refuse_clashes(arguments.buffer.as_deref(), [&**path])?;
        files::write(path, table.to_json())?;
    }
    let Some(path) = &arguments.buffer else { return Ok(()) };
    let buffer = files::read(path)?;
    let log = table.decode(&buffer).map_err(|error| Failure::from(error).in_file(path))?;
    let (dropped, needed) = (log.dropped(), log.needed_bytes());
    let printed = print(log, !arguments.no_locations);
    if dropped != 0 {
        let text = format!("the buffer was full: {dropped} dropped; all would need {needed} bytes");
        reporter.show(Severity::Warning, &[Message::new(text).in_file(path)]);
    }
    printed.map_err(|failure| failure.in_file(path))
}

/// Each message ends a line, whether or not its format does.
fn print(log: PrintfLog<'_>, with_locations: bool) -> Result<()> {
    let (mut text, mut errors, mut error_count) = (String::new(), Vec::new(), 0);
    for message in log {
        match message {
            Ok(message) => {
                let whole = if with_locations { message.to_string() } else { message.text };
                for line in whole.strip_suffix('\n').unwrap_or(&whole).split('\n') {
                    text.extend([&*printable(line), "\n"]);
                }
            }
            Err(error) => {
                error_count += 1;
                errors.extend((error_count <= MOST_ERRORS).then(|| Message::new(error)));
            }
        }
        if text.len() > PIECE_BYTES {
            files::print(std::mem::take(&mut text))?;
        }
    }
    files::print(text)?;
    if error_count > MOST_ERRORS {
        errors.push(Message::new(format_args!("{error_count} messages in all cannot be read")));
    }
    match errors.is_empty() {
        true => Ok(()),
        false => Err(Failure { status: Status::Refused, messages: errors }),
    }
}
