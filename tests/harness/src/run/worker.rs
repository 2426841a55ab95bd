//! Starts `dxilc-run-worker`, which holds dxil-spirv and lavapipe, and keeps it from job to job.
//!
//! It is a program of its own for two reasons. A crash or hang of theirs must fail one test alone.
//! And dxil-spirv carries an old copy of glslang's builder, so it cannot be linked beside glslang.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{self, Command};
use std::time::Duration;

use super::protocol::{Code, Plan, Reply, VERSION, receive, send};
use crate::{Error, tools};

const PROGRAM: &str = "dxilc-run-worker";
/// The worker limits its own CPU time. This ends one that waits for good.
const PATIENCE: Duration = Duration::from_secs(600);
/// Lavapipe leaks a little with each pipeline.
const JOBS_PER_WORKER: u32 = 400;

pub(super) struct Worker {
    command: Command,
    child: Option<Child>,
}

struct Child {
    process: process::Child,
    socket: UnixStream,
    /// What the child printed.
    log: File,
    jobs: u32,
}

/// `$DXILC_RUN_WORKER`; or beside this program, or above it as for a test; or with the judges; or on `PATH`.
fn program() -> crate::Result<PathBuf> {
    if let Some(named) = env::var_os("DXILC_RUN_WORKER") {
        return Ok(named.into());
    }
    let (own, judges) = (env::current_exe()?, tools::folder()?);
    let folders = own.ancestors().skip(1).take(2).chain([judges.as_path()]);
    let found = folders.map(|folder| folder.join(PROGRAM)).find(|path| path.is_file());
    found.or_else(|| tools::on_path(PROGRAM).ok()).ok_or_else(|| Error::Missing {
        judge: PROGRAM.into(),
        looked_for: "what `cargo build -p dxilc-harness --features execute` makes".into(),
    })
}

impl Worker {
    pub fn new() -> crate::Result<Self> {
        let mut command = Command::new(program()?);
        tools::use_lavapipe(command.arg(VERSION))?;
        Ok(Self { command, child: None })
    }

    pub fn run(&mut self, plan: &Plan, code: &Code) -> Reply {
        let mut child = match self.child.take().filter(|child| child.jobs < JOBS_PER_WORKER) {
            Some(child) => child,
            None => self.start().map_err(|error| format!("cannot start {PROGRAM}: {error}"))?,
        };
        child.jobs += 1;
        match send(&mut child.socket, &(plan, code)).and_then(|()| receive(&mut child.socket)) {
            Ok(reply) => {
                self.child = Some(child);
                reply
            }
            Err(error) => Err(child.cause_of_death(&error)),
        }
    }

    /// Messages go both ways on the child's standard input, since drivers print to its output.
    fn start(&mut self) -> io::Result<Child> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let log = tempfile::tempfile()?;
        self.command.stdin(OwnedFd::from(theirs)).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let process = self.command.spawn();
        // While the command holds the child's end of the socket, its death would go unseen.
        self.command.stdin(process::Stdio::null());
        Ok(Child { process: process?, socket, log, jobs: 0 })
    }
}

impl Child {
    fn stop(&mut self) -> io::Result<process::ExitStatus> {
        self.process.kill()?;
        self.process.wait()
    }

    fn cause_of_death(mut self, error: &io::Error) -> String {
        let status =
            self.stop().map_or_else(|error| error.to_string(), |status| status.to_string());
        if status.contains("SIGPROF") || error.kind() == io::ErrorKind::WouldBlock {
            return "dxil-spirv or lavapipe did not finish".into();
        }
        let mut log = Vec::new();
        // The log only adds detail to a failure that is reported either way.
        let _ = self.log.rewind().and_then(|()| self.log.read_to_end(&mut log));
        let log = String::from_utf8_lossy(&log[log.len().saturating_sub(1000)..]);
        format!("dxil-spirv or lavapipe crashed ({status}) {}", log.trim_end())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // There is nobody to tell if this fails.
        let _ = self.stop();
    }
}
