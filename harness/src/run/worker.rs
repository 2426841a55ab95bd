//! Keeps dxil-spirv and lavapipe in a child process, so that a crash or hang of theirs fails one test.
//!
//! The child is a fork with no exec, because a test program has no way to start itself as a worker.
//! It keeps its device from one job to the next.

use std::ffi::{CStr, CString};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::compare::Contents;
use super::plan::Plan;
use super::request::Compiled;
use super::translate::translate;
use super::vulkan::{self, Device, Work};

/// A job's allowance of CPU time, so that a busy machine does not look like a hang.
const CPU_SECONDS: libc::time_t = 60;
/// Ends a worker that waits for good and so uses no CPU.
const PATIENCE: Duration = Duration::from_secs(600);
/// Lavapipe leaks a little with each pipeline, and grows slower.
const JOBS_PER_WORKER: u32 = 400;

/// A plan's shaders, by pass.
#[derive(Serialize, Deserialize)]
pub(super) enum Code {
    Spirv(Vec<Vec<Vec<u32>>>),
    Dxil(Vec<Vec<Compiled>>),
}

type Reply = Result<Contents, String>;

#[derive(Default)]
pub(super) struct Worker(Option<Child>);

struct Child {
    id: libc::pid_t,
    socket: UnixStream,
    /// What the child printed.
    log: File,
    jobs: u32,
}

impl Worker {
    pub fn run(&mut self, plan: &Plan, code: &Code) -> Reply {
        let mut child = match self.0.take().filter(|child| child.jobs < JOBS_PER_WORKER) {
            Some(child) => child,
            None => Child::start().map_err(|error| format!("cannot start lavapipe: {error}"))?,
        };
        child.jobs += 1;
        match send(&mut child.socket, &(plan, code)).and_then(|()| receive(&mut child.socket)) {
            Ok(reply) => {
                self.0 = Some(child);
                reply
            }
            Err(error) => Err(child.cause_of_death(&error)),
        }
    }
}

impl Child {
    fn start() -> crate::Result<Self> {
        let manifest = crate::tools::lavapipe_manifest()?.into_os_string().into_vec();
        let manifest = CString::new(manifest).map_err(io::Error::other)?;
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let log = tempfile::tempfile()?;
        // SAFETY: of the locks that other threads may hold, the child takes only the allocator's and
        // the dynamic loader's, which the C library resets in a fork. It never returns to the caller.
        match unsafe { libc::fork() } {
            -1 => Err(io::Error::last_os_error().into()),
            0 => {
                let served = std::panic::catch_unwind(|| serve(isolate(&theirs, &log, &manifest)));
                // SAFETY: leaves without running the parent's exit handlers.
                unsafe { libc::_exit(served.is_err().into()) }
            }
            id => Ok(Self { id, socket, log, jobs: 0 }),
        }
    }

    fn stop(&mut self) -> ExitStatus {
        let mut status = 0;
        if self.id != 0 {
            // SAFETY: the id is our child's, and stays so until this wait.
            unsafe {
                libc::kill(self.id, libc::SIGKILL);
                libc::waitpid(std::mem::take(&mut self.id), &mut status, 0);
            }
        }
        ExitStatus::from_raw(status)
    }

    fn cause_of_death(mut self, error: &io::Error) -> String {
        let status = self.stop();
        let mut log = Vec::new();
        // The log only adds detail to a failure that is reported either way.
        let _ = self.log.rewind().and_then(|()| self.log.read_to_end(&mut log));
        let log = String::from_utf8_lossy(&log[log.len().saturating_sub(1000)..]);
        if status.signal() == Some(libc::SIGPROF) || error.kind() == io::ErrorKind::WouldBlock {
            return "dxil-spirv or lavapipe did not finish".into();
        }
        format!("dxil-spirv or lavapipe crashed ({status}) {}", log.trim_end())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.stop();
    }
}

/// In the child: closes all that belongs to the parent, which may be waiting for a pipe to end, and
/// chooses the driver.
fn isolate(socket: &UnixStream, log: &File, manifest: &CStr) -> UnixStream {
    const SOCKET: i32 = 3;
    let settings = [
        (c"VK_DRIVER_FILES", manifest),
        (c"VK_ICD_FILENAMES", manifest),
        (c"NODEVICE_SELECT", c"1"),
        (c"MESA_SHADER_CACHE_DISABLE", c"true"),
        // One thread makes the order of atomic operations repeatable.
        (c"LP_NUM_THREADS", c"1"),
    ];
    // SAFETY: this process has one thread, and never again uses the descriptors that are closed here.
    unsafe {
        for (name, value) in settings {
            libc::setenv(name.as_ptr(), value.as_ptr(), 1);
        }
        libc::dup2(log.as_raw_fd(), libc::STDOUT_FILENO);
        libc::dup2(log.as_raw_fd(), libc::STDERR_FILENO);
        libc::dup2(socket.as_raw_fd(), SOCKET);
        libc::syscall(libc::SYS_close_range, SOCKET + 1, u32::MAX, 0);
        UnixStream::from_raw_fd(SOCKET)
    }
}

fn serve(mut socket: UnixStream) {
    let device = Device::open();
    while let Ok((plan, code)) = receive(&mut socket) {
        let zero = libc::timeval { tv_sec: 0, tv_usec: 0 };
        let allowance = libc::timeval { tv_sec: CPU_SECONDS, tv_usec: 0 };
        let timer = libc::itimerval { it_interval: zero, it_value: allowance };
        // SAFETY: a plain system call; the signal's default action ends this process.
        unsafe { libc::setitimer(libc::ITIMER_PROF, &timer, std::ptr::null_mut()) };
        let device = device.as_ref().map_err(|fault| fault.0.clone());
        let reply: Reply = device.and_then(|device| execute(device, plan, code));
        if send(&mut socket, &reply).is_err() {
            break;
        }
    }
}

fn execute(device: &Device, plan: Plan, code: Code) -> Reply {
    let resources = plan.resources.len();
    let work = match code {
        Code::Spirv(modules) => {
            Work { bindings: Work::bindings_of(&plan), plan, modules, heap_addresses: false }
        }
        Code::Dxil(shaders) => translate(plan, &shaders)?,
    };
    let mut contents = vulkan::run(device, &work).map_err(|fault| fault.0)?;
    contents.truncate(resources);
    Ok(contents)
}

fn send(socket: &mut UnixStream, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    socket.write_all(&bytes.len().to_ne_bytes())?;
    socket.write_all(&bytes)
}

fn receive<T: DeserializeOwned>(socket: &mut UnixStream) -> io::Result<T> {
    let mut length = [0; size_of::<usize>()];
    socket.read_exact(&mut length)?;
    let mut bytes = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
