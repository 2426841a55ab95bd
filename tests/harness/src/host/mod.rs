//! Child processes that hold a judge's library. `channel.h` lists the blobs that are exchanged.
//!
//! A child is compiled on first use, so a test suite has no helper program to build or find.
//! It serves many requests, and is replaced when it crashes.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use dxilc_child::{Child, Idle};

use crate::{Error, Result, tools};

/// A child's C files: each one's path below this folder, and its text.
pub(crate) type Sources = [(&'static str, &'static str)];

macro_rules! sources {
    ($($path:literal),+) => { &[$(($path, include_str!($path))),+] };
}

const CHANNEL: &Sources = sources!("channel.h", "channel.c");
pub(crate) const DXC: &Sources = sources!("com.h", "com.c", "dxc.c");
pub(crate) const DEBUGGER: &Sources = sources!("com.h", "com.c", "debugger.c");
pub(crate) const VKD3D_SHADER: &Sources = sources!("vkd3d_shader.c");
#[cfg(feature = "run")]
pub(crate) const DIRECT3D: &Sources = sources!(
    "direct3d/job.h",
    "direct3d/main.c",
    "direct3d/device.c",
    "direct3d/resources.c",
    "direct3d/descriptors.c",
    "direct3d/passes.c"
);

/// What `dxc.c` can be asked.
#[derive(Clone, Copy)]
pub(crate) enum Request {
    Validate,
    Disassemble,
    Compile,
}

impl From<Request> for u32 {
    fn from(request: Request) -> Self {
        request as Self
    }
}

pub(crate) struct Reply {
    pub output: Vec<u8>,
    pub cpu_time: Duration,
}

/// Compiles a child with `compiler` unless that was done before, and gives its path.
pub(crate) fn build(
    sources: &Sources,
    mut compiler: Command,
    extension: &str,
    libraries: &[&str],
) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    (CHANNEL, sources, libraries).hash(&mut hasher);
    let folder = tools::folder()?.join("hosts");
    let program = folder.join(format!("host-{:016x}", hasher.finish())).with_extension(extension);
    if !program.exists() {
        fs::create_dir_all(&folder)?;
        let scratch = tempfile::tempdir_in(&folder)?;
        for (name, text) in CHANNEL.iter().chain(sources) {
            let path = scratch.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(scratch.path()))?;
            fs::write(&path, text)?;
            compiler.args(name.ends_with(".c").then_some(path));
        }
        let built = scratch.path().join("host.out");
        tools::run(compiler.args(["-O1", "-o"]).arg(&built).args(libraries))?;
        // Renamed into place, since other tests may be building it at the same time.
        fs::rename(built, &program)?;
    }
    Ok(program)
}

/// [`build`] for a child that is linked to vkd3d.
pub(crate) fn build_on_vkd3d(sources: &Sources) -> Result<PathBuf> {
    let flags = format!("@{}", tools::vkd3d_flags()?.display());
    build(sources, Command::new(tools::on_path("cc")?), "", &[&flags])
}

/// As many children as there are threads asking at once.
pub(crate) struct Hosts {
    judge: &'static str,
    command: Mutex<Command>,
    idle: Idle,
}

impl Hosts {
    pub fn new(judge: &'static str, command: Command) -> Self {
        Self { judge, command: Mutex::new(command), idle: Idle::new() }
    }

    pub fn ask(&self, request: impl Into<u32>, input: &[u8], arguments: &[u8]) -> Result<Reply> {
        let start =
            || Child::start(&mut self.command.lock().unwrap_or_else(PoisonError::into_inner));
        let idle = self.idle.list().pop();
        let (mut host, judge) = (idle.map_or_else(start, Ok)?, self.judge.to_owned());
        let request = [&request.into().to_le_bytes(), input, arguments];
        let [status, nanoseconds, output, messages] = host.exchange(&request).map_err(|crash| {
            let message = format!("{}\n{}", crash.status, crash.printed).trim_end().to_owned();
            Error::Crashed { judge: judge.clone(), message }
        })?;
        self.idle.list().push(host);
        let number =
            |bytes: Vec<u8>| bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let (status, messages) = (number(status) as i32, text(&messages).trim_end().to_owned());
        if status >= 0 {
            return Ok(Reply { output, cpu_time: Duration::from_nanos(number(nanoseconds)) });
        }
        let message =
            if messages.is_empty() { format!("HRESULT {status:#010x}") } else { messages };
        Err(Error::Rejected { judge, message })
    }
}

/// DXC's text may end in NUL.
pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned()
}
