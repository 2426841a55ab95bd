//! What passes say of their work.

use crate::{Context, Value, shim, text};
use std::ffi::{CStr, c_void};

/// The [place](Value::place) of the code, and `PASS: TEXT`.
pub type Remark = (u32, String);

impl Context {
    /// Runs `work`, and returns the remarks that were made in this context meanwhile.
    pub fn recording_remarks<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<Remark>) {
        extern "C" fn receive(list: *mut c_void, place: u32, start: *const u8, length: usize) {
            // SAFETY: `list` is the vector below, which nothing else uses while the handler is set, and
            // the shim passes the text with its length.
            let (list, bytes) = unsafe {
                (&mut *list.cast::<Vec<Remark>>(), std::slice::from_raw_parts(start, length))
            };
            list.push((place, text(bytes).to_owned()));
        }
        struct Recording<'a>(&'a Context);
        impl Drop for Recording<'_> {
            fn drop(&mut self) {
                // SAFETY: the context's handler is the recorder that was set with this value.
                unsafe { shim::dxilc_end_remarks(self.0.raw()) }
            }
        }
        let mut remarks = Vec::new();
        // SAFETY: the recording ends before the vector does, even in a panic.
        unsafe { shim::dxilc_start_remarks(self.raw(), receive, (&raw mut remarks).cast()) };
        let recording = Recording(self);
        let result = work();
        drop(recording);
        (result, remarks)
    }
}

impl Value<'_> {
    /// Tells what a pass does to this instruction, if remarks are being recorded.
    pub fn remark(self, pass: &'static CStr, text: &str) {
        // SAFETY: the name ends in NUL, and the text is passed with its length.
        unsafe {
            shim::dxilc_remark(self.as_instruction(), pass.as_ptr(), text.as_ptr(), text.len())
        }
    }
}
