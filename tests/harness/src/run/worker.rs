//! Starts `dxilc-run-worker`, which holds dxil-spirv and lavapipe, and keeps it from job to job.
//!
//! It is a program of its own for two reasons. A crash or hang of theirs must fail one test alone.
//! And dxil-spirv carries an old copy of glslang's builder, so it cannot be linked beside glslang.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use dxilc_child::{Child, Crash};

use super::protocol::{Code, Plan, Reply, VERSION};
use crate::{Error, tools};

const PROGRAM: &str = "dxilc-run-worker";
/// Lavapipe leaks a little with each pipeline.
const JOBS_PER_WORKER: u32 = 400;

pub(super) struct Worker {
    command: Command,
    /// With the number of its jobs.
    child: Option<(Child, u32)>,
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
        tools::use_lavapipe(&mut command)?;
        Ok(Self { command, child: None })
    }

    pub fn run(&mut self, plan: &Plan, code: &Code) -> Reply {
        let (mut child, jobs) = match self.child.take().filter(|it| it.1 < JOBS_PER_WORKER) {
            Some(kept) => kept,
            None => Child::start_server(&mut self.command, VERSION)
                .map(|child| (child, 0))
                .map_err(|error| format!("cannot start {PROGRAM}: {error}"))?,
        };
        let reply = child.ask(&(plan, code)).map_err(cause_of_death)?;
        self.child = Some((child, jobs + 1));
        reply
    }
}

fn cause_of_death(Crash { status, printed }: Crash) -> String {
    if status.contains("SIGPROF") || status.contains("SIGALRM") {
        return "dxil-spirv or lavapipe did not finish".into();
    }
    let last_words = &printed[printed.floor_char_boundary(printed.len().saturating_sub(1000))..];
    format!("dxil-spirv or lavapipe crashed ({status}) {last_words}")
}
