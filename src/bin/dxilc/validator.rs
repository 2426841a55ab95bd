//! `--validate`: asks the user's DXC about a container. DXC can crash on a wrong one, so it runs in
//! a child process, which is this program again.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use dxilc_frontends::ErrorKind;

use crate::failure::{Failure, Result, Status};
use crate::{files, input};

/// The child's first argument. The path of DXC may follow.
pub const CHILD_FLAG: &str = "--validate-standard-input";

/// A container that the validator refuses gives `verdict`: whose fault that is depends on who made it.
pub fn validate(container: &[u8], dxc: Option<&Path>, verdict: Status) -> Result<()> {
    let ask = || -> io::Result<_> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(CHILD_FLAG).args(dxc).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn()?;
        child.stdin.take().expect("it was piped").write_all(container)?;
        child.wait_with_output()
    };
    let answer =
        ask().map_err(|error| Failure::refused(format_args!("cannot validate: {error}")))?;
    let text = String::from_utf8_lossy(&answer.stdout);
    match answer.status.code() {
        Some(0) => Ok(()),
        Some(1) => {
            Err(Failure::new(verdict, format_args!("the validator refuses the DXIL:\n{text}")))
        }
        Some(2) => Err(Failure::refused(text)),
        _ => Err(Failure::new(verdict, format_args!("the validator crashed ({})", answer.status))),
    }
}

/// Answers with the exit status, and with its reasons on standard output.
pub fn serve(dxc: Option<&OsString>) -> Result<()> {
    let container = files::read(Path::new("-"))?;
    let Err(error) = input::translator(dxc.map(Path::new)).validate(&container) else {
        return Ok(());
    };
    error.diagnostics.iter().try_for_each(|diagnostic| files::print(&diagnostic.message))?;
    Err(Failure::silent(if error.kind == ErrorKind::Invalid {
        Status::Refused
    } else {
        Status::WrongCall
    }))
}
