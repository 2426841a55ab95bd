//! One compile in a process of its own, where it may crash and starts from a fresh heap.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use dxilc_child::Child;
use dxilc_harness::tools;
use rlimit::Resource;

use crate::Result;
use crate::compilers::{Compilers, Settings, Who};
use crate::inputs::{Hlsl, Input};
use crate::measure::Memory;

/// The worker's one argument.
pub const FLAG: &str = "--worker";
const CPU_SECONDS: u64 = 20;

/// Makes malloc keep all that it ever took, so that memory after a compile is its peak.
const KEEP_HEAP: (&str, &str) =
    ("GLIBC_TUNABLES", "glibc.malloc.trim_threshold=0x10000000000:glibc.malloc.mmap_max=0");

/// The paths are those of the SPIR-V and of its HLSL.
type Job = (Who, Settings, PathBuf, Option<PathBuf>);

pub fn serve() {
    dxilc_child::serve(FLAG, |job| measure(job).ok());
}

fn measure((who, settings, spirv, hlsl): Job) -> Result<Memory> {
    Resource::CPU.set(CPU_SECONDS, CPU_SECONDS)?;
    Resource::CORE.set(0, 0)?;
    let hlsl = hlsl.map_or(Ok(None), |path| Hlsl::read(&path))?;
    let input = Input::new(String::new(), tools::words(&fs::read(spirv)?)?, hlsl)?;
    let mut compilers = Compilers::new(settings);
    let process = compilers.load(who)?;
    // SAFETY: only returns free memory, which the compile would otherwise reuse unseen.
    unsafe { libc::malloc_trim(0) };
    let before = Memory::of(&process)?;
    compilers.compile(who, &input)?;
    let after = Memory::of(&process)?;
    let grown = |after: u64, before| after.saturating_sub(before).max(1);
    Ok(Memory { data: grown(after.data, before.data), total: grown(after.total, before.total) })
}

/// How far a fresh process grows in one compile; `None` if the compiler fails in any way.
pub fn peak_memory(who: Who, input: &Input, settings: Settings) -> Result<Option<Memory>> {
    // A job that aborts leaves its temporary files behind, so they go where they are cleaned up.
    let scratch = tempfile::tempdir()?;
    let mut command = Command::new(env::current_exe()?);
    command.arg(FLAG).envs([KEEP_HEAP]).env("TMPDIR", scratch.path());
    let hlsl = input.hlsl.as_ref().map(|hlsl| hlsl.path.clone());
    let job: Job = (who, settings, input.file.to_path_buf(), hlsl);
    Ok(Child::start_server(&mut command, FLAG)?.ask(&job).unwrap_or(None))
}
