//! One compile in a process of its own, where it may crash and starts from a fresh heap.
//! The benchmark runs itself with hidden flags, and the child prints how far it grew.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use clap::{Args, ValueEnum};
use dxilc_harness::tools;

use crate::Result;
use crate::compilers::{Compilers, Settings, Who};
use crate::inputs::{Hlsl, Input};
use crate::measure::{Memory, numbers};

const CPU_SECONDS: u64 = 20;

/// Makes malloc keep all that it ever took, so that memory after a compile is its peak.
const KEEP_HEAP: (&str, &str) =
    ("GLIBC_TUNABLES", "glibc.malloc.trim_threshold=0x10000000000:glibc.malloc.mmap_max=0");

#[derive(Args)]
pub struct Job {
    #[arg(long, hide = true)]
    job_file: Option<PathBuf>,
    #[arg(long, hide = true)]
    job_compiler: Option<Who>,
    #[arg(long, hide = true)]
    job_hlsl: Option<PathBuf>,
}

impl Job {
    pub fn is_given(&self) -> bool {
        self.job_file.is_some()
    }

    pub fn run(self, settings: Settings) -> Result<()> {
        for (resource, limit) in [(libc::RLIMIT_CPU, CPU_SECONDS), (libc::RLIMIT_CORE, 0)] {
            // SAFETY: the struct outlives the call.
            unsafe {
                libc::setrlimit(resource, &libc::rlimit { rlim_cur: limit, rlim_max: limit })
            };
        }
        let bytes = fs::read(self.job_file.ok_or("no file")?)?;
        let who = self.job_compiler.ok_or("no compiler")?;
        let hlsl = self.job_hlsl.map_or(Ok(None), |path| Hlsl::read(&path))?;
        let input = Input::new(String::new(), tools::words(&bytes)?, hlsl)?;
        let mut compilers = Compilers::new(settings);
        let process = compilers.load(who)?;
        // SAFETY: only returns free memory, which the compile would otherwise reuse unseen.
        unsafe { libc::malloc_trim(0) };
        let before = Memory::of(&process)?;
        compilers.compile(who, &input)?;
        let after = Memory::of(&process)?;
        let grown = |after: u64, before| after.saturating_sub(before).max(1);
        println!("{} {}", grown(after.data, before.data), grown(after.total, before.total));
        Ok(())
    }
}

/// How far a fresh process grows in one compile; `None` if the compiler fails in any way.
pub fn peak_memory(who: Who, input: &Input, settings: Settings) -> Result<Option<Memory>> {
    let name = who.to_possible_value().ok_or("no name")?;
    let mut command = Command::new(env::current_exe()?);
    command.arg("--job-file").arg(&input.file).args(["--job-compiler", name.get_name()]);
    if let Some(hlsl) = &input.hlsl {
        command.arg("--job-hlsl").arg(&hlsl.path);
    }
    // A job that aborts leaves its temporary files behind, so they go where they are cleaned up.
    let scratch = tempfile::tempdir()?;
    command.args(settings.flags()).envs([KEEP_HEAP]).env("TMPDIR", scratch.path());
    let output = command.stderr(Stdio::null()).output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    Ok(numbers(&printed).map(|[data, total]| Memory { data, total }))
}
