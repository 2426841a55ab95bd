//! Puts off Ctrl-C and `kill` while a temporary file exists, so that none is left behind.

use std::ffi::c_int;
use std::sync::Once;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::thread;

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [libc::SIGINT, libc::SIGTERM];

static HOLDERS: AtomicUsize = AtomicUsize::new(0);
/// The signal that has come, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);

/// While any thread has one, an interrupt waits. So nothing that can block may be done meanwhile.
pub struct Hold(());

impl Hold {
    pub fn new() -> Self {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| SIGNALS.into_iter().for_each(handle));
        HOLDERS.fetch_add(1, SeqCst);
        let hold = Self(());
        if PENDING.load(SeqCst) == 0 {
            return hold;
        }
        drop(hold);
        // The last holder ends the process.
        loop {
            thread::park();
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDERS.fetch_sub(1, SeqCst);
        end_if_due();
    }
}

fn handle(signal: c_int) {
    extern "C" fn note(signal: c_int) {
        PENDING.store(signal, SeqCst);
        end_if_due();
    }
    // SAFETY: the handler uses only atomics, `signal` and `raise`, which a handler may.
    unsafe {
        // What `nohup` or a shell has us ignore stays ignored.
        if libc::signal(signal, note as *const () as libc::sighandler_t) == libc::SIG_IGN {
            libc::signal(signal, libc::SIG_IGN);
        }
    }
}

/// By the signal itself, which tells a shell or a build tool to stop too.
fn end_if_due() {
    let signal = PENDING.load(SeqCst);
    if signal != 0 && HOLDERS.load(SeqCst) == 0 {
        // SAFETY: neither call takes memory of ours.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}
