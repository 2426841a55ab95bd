//! Child processes that hold a judge's library. `channel.h` describes the protocol.
//!
//! A child is compiled on first use, so a test suite has no helper program to build or find.
//! It serves many requests, and is replaced when it crashes.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::{Error, Result, tools};

/// A child's C files: each one's path below this folder, and its text.
pub(crate) type Sources = [(&'static str, &'static str)];

macro_rules! sources {
    ($($path:literal),+) => { &[$(($path, include_str!($path))),+] };
}

const CHANNEL: &Sources = sources!("channel.h", "channel.c");
pub(crate) const DXC: &Sources = sources!("dxc.c");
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
    pub messages: String,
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
    idle: Mutex<Vec<Host>>,
}

impl Hosts {
    pub fn new(judge: &'static str, command: Command) -> Self {
        Self { judge, command: Mutex::new(command), idle: Mutex::default() }
    }

    pub fn ask(&self, request: impl Into<u32>, input: &[u8], arguments: &[u8]) -> Result<Reply> {
        let idle = lock(&self.idle).pop();
        let mut host = match idle {
            Some(host) => host,
            None => Host::start(&mut lock(&self.command))?,
        };
        let Ok((status, mut reply)) = host.exchange(request.into(), input, arguments) else {
            return Err(Error::Crashed { judge: self.judge.into(), message: host.last_words() });
        };
        lock(&self.idle).push(host);
        if status >= 0 {
            return Ok(reply);
        }
        if reply.messages.is_empty() {
            reply.messages = format!("HRESULT {status:#010x}");
        }
        Err(Error::Rejected { judge: self.judge.into(), message: reply.messages })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Host {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    log: File,
    has_replied: bool,
}

impl Host {
    fn start(command: &mut Command) -> io::Result<Self> {
        let log = tempfile::tempfile()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.try_clone()?);
        let mut child = command.spawn()?;
        let requests = child.stdin.take().expect("asked for a pipe");
        let replies = BufReader::new(child.stdout.take().expect("asked for a pipe"));
        Ok(Self { child, requests, replies, log, has_replied: false })
    }

    fn exchange(
        &mut self,
        request: u32,
        input: &[u8],
        arguments: &[u8],
    ) -> io::Result<(i32, Reply)> {
        // Last words are about this request alone.
        if self.has_replied {
            self.log.set_len(0)?;
            self.log.rewind()?;
        }
        let mut message = request.to_le_bytes().to_vec();
        for blob in [input, arguments] {
            message.extend(u32::try_from(blob.len()).map_err(io::Error::other)?.to_le_bytes());
            message.extend(blob);
        }
        self.requests.write_all(&message)?;

        let status = i32::from_le_bytes(self.read_array()?);
        let cpu_time = Duration::from_nanos(u64::from_le_bytes(self.read_array()?));
        let output = self.read_blob()?;
        let messages = text(&self.read_blob()?).trim_end().to_owned();
        self.has_replied = true;
        Ok((status, Reply { output, messages, cpu_time }))
    }

    fn read_array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.replies.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn read_blob(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; u32::from_le_bytes(self.read_array()?) as usize];
        self.replies.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// How the child ended, and what it printed.
    fn last_words(&mut self) -> String {
        // A child that closed its pipes is on its way out; one that did not must not be waited on.
        let _ = self.child.kill();
        let status = self.child.wait().map_or_else(|error| error.to_string(), |s| s.to_string());
        let mut printed = Vec::new();
        let _ = self.log.rewind().and_then(|()| self.log.read_to_end(&mut printed));
        format!("{status}\n{}", text(&printed)).trim_end().to_owned()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// DXC's text may end in NUL.
pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned()
}
