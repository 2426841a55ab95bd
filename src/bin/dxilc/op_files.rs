//! `--ops FILE.td`, for the subcommands that compile and for those that read containers.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use clap::Args;
use dxilc::Ops;
use dxilc_ops::OpTable;

use crate::failure::{Failure, Result};
use crate::files;

#[derive(Args)]
pub struct OpFiles {
    /// Adds the ops and rules of a TableGen file
    #[arg(long = "ops", id = "ops", value_name = "FILE.td")]
    paths: Vec<PathBuf>,
}

impl OpFiles {
    pub fn paths(&self) -> impl Iterator<Item = &Path> + Clone {
        self.paths.iter().map(PathBuf::as_path)
    }

    /// For compiling.
    pub fn to_ops(&self) -> Result<Ops> {
        let mut ops = Ops::default();
        self.for_each(|name, text| Ok(ops.add(name, text)?))?;
        Ok(ops)
    }

    /// For reading containers.
    pub fn to_table(&self) -> Result<Cow<'static, OpTable>> {
        let mut table = Cow::Borrowed(OpTable::standard());
        self.for_each(|name, text| {
            table = Cow::Owned(table.extended(name, text).map_err(|error| {
                let mut failure = Failure::refused(error.message);
                let message = &mut failure.messages[0];
                message.file = Some(error.file);
                message.line = error.line.try_into().ok();
                message.column = error.column.try_into().ok();
                failure
            })?);
            Ok(())
        })?;
        Ok(table)
    }

    /// Reads each file, and gives a mistake in it its source line.
    fn for_each(&self, mut add: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
        for path in &self.paths {
            let (name, text) = (files::name_of(path), files::read_text(path)?);
            add(&name, &text).map_err(|mut failure| {
                for message in &mut failure.messages {
                    if message.file.as_ref() == Some(&name) {
                        *message = std::mem::take(message).quoting(&text);
                    }
                }
                failure
            })?;
        }
        Ok(())
    }
}
