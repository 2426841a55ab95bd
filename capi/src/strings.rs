//! The strings that structs for C point at.

use std::ffi::c_char;

/// They stay where they are when this moves.
#[derive(Default)]
pub struct Strings(Vec<String>);

impl Strings {
    pub fn keep(&mut self, text: &str) -> *const c_char {
        self.0.push_mut(format!("{text}\0")).as_ptr().cast()
    }
}
