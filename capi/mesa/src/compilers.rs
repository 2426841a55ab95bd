//! The compilers that no call is using.
//!
//! Mesa's API has no object in which to keep one, and making one is a large part of a small compile.

use std::ffi::c_int;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use dxilc::Compiler;

unsafe extern "C" {
    /// In a shared library, this also runs as the library is unloaded.
    safe fn atexit(callback: extern "C" fn()) -> c_int;
}

fn idle() -> MutexGuard<'static, Vec<Compiler>> {
    static IDLE: Mutex<Vec<Compiler>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

extern "C" fn release() {
    *idle() = Vec::new();
}

/// Lends a compiler. There are as many as there have been calls at once.
pub fn with_compiler<T>(work: impl FnOnce(&mut Compiler) -> T) -> T {
    static RELEASE: Once = Once::new();
    let spare = idle().pop();
    let mut compiler = spare.unwrap_or_default();
    let result = work(&mut compiler);
    // Only now, so that it runs before the ends of what LLVM has set up.
    RELEASE.call_once(|| _ = atexit(release));
    idle().push(compiler);
    result
}
