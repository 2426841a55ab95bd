//! Mesa's `spirv_to_dxil` C API, on dxilc. `include/` has the header of each revision.
//!
//! No struct of that API has a size or a version, so a library cannot tell which revision its
//! caller was built for: a feature chooses. This file holds what the revisions share.

mod compilers;
#[cfg(not(feature = "revision-24-1"))]
mod early;
#[cfg(feature = "revision-24-1")]
mod revision_24_1;

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::{ptr, slice};

use dxilc::{DrawBase, Options, Output, Register, SpecValue, Stage};

unsafe extern "C" {
    safe fn malloc(size: usize) -> *mut c_void;
    fn free(pointer: *mut c_void);
}

#[repr(C)]
struct Specialization {
    id: u32,
    /// A union, whose narrower members all start at its first byte.
    value: u64,
    defined_on_module: u8,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Cbv {
    register_space: u32,
    base_shader_register: u32,
}

impl From<Cbv> for Register {
    fn from(cbv: Cbv) -> Self {
        Self { space: cbv.register_space, register: cbv.base_shader_register }
    }
}

#[repr(C)]
struct Object {
    requires_runtime_data: bool,
    buffer: *mut c_void,
    size: usize,
}

const NO_OBJECT: Object = Object { requires_runtime_data: false, buffer: ptr::null_mut(), size: 0 };

/// The first six arguments, which every revision has.
struct Source {
    words: *const u32,
    word_count: usize,
    specializations: *const Specialization,
    specialization_count: c_uint,
    stage: c_int,
    entry_point: *const c_char,
}

impl Source {
    /// The module, and the options that do not depend on the revision.
    ///
    /// # Safety
    /// Each pointer is null, or valid for `'a` as the header describes.
    unsafe fn read<'a>(&self) -> Result<(&'a [u32], Options), String> {
        let count = self.specialization_count as usize;
        // SAFETY: the caller vouches for both arrays.
        let arrays =
            unsafe { (array(self.words, self.word_count), array(self.specializations, count)) };
        let (Some(words), Some(specializations)) = arrays else {
            return Err("an array is null or misaligned".into());
        };
        let mut options = Options::default();
        options.stage = Some(match self.stage {
            0 => Stage::Vertex,
            1 => Stage::TessellationControl,
            2 => Stage::TessellationEvaluation,
            3 => Stage::Geometry,
            4 => Stage::Fragment,
            5 => Stage::Compute,
            other => return Err(format!("stage {other} is not one of vertex to compute")),
        });
        if !self.entry_point.is_null() {
            // SAFETY: the caller vouches for the string.
            let name = unsafe { CStr::from_ptr(self.entry_point) };
            options.entry_point = Some(name.to_string_lossy().into_owned());
        }
        // In Mesa the first value for an id counts, and here the last.
        let values =
            specializations.iter().rev().map(|given| (given.id, SpecValue::Bits(given.value)));
        options.specializations = values.collect();
        options.vertex_semantic = Some("TEXCOORD".into());
        Ok((words, options))
    }
}

/// # Safety
/// `start` is null, or points at `count` values that last for `'a`.
unsafe fn array<'a, T>(start: *const T, count: usize) -> Option<&'a [T]> {
    match count {
        0 => Some(&[]),
        _ if start.is_null() || !start.is_aligned() => None,
        // SAFETY: the pointer is neither null nor misaligned, and the caller vouches for the rest.
        _ => Some(unsafe { slice::from_raw_parts(start, count) }),
    }
}

fn draw_base(is_zero_based: u8) -> DrawBase {
    if is_zero_based != 0 { DrawBase::Zero } else { DrawBase::RuntimeData }
}

/// Stores what `compile` gives in `out`, or an empty object. No panic leaves it.
///
/// # Safety
/// `out` is null or writable.
unsafe fn deliver(
    out: *mut Object,
    compile: impl FnOnce() -> Result<Output, String>,
) -> Result<(), String> {
    if out.is_null() {
        return Err("the output is null".into());
    }
    // SAFETY: `out` is not null, and the caller vouches for the rest.
    unsafe { out.write(NO_OBJECT) };
    let output = panic::catch_unwind(AssertUnwindSafe(compile))
        .unwrap_or_else(|_| Err("this is a bug in dxilc: a panic".into()))?;
    // From malloc as in Mesa, since some callers free it themselves.
    let (size, buffer) = (output.bytes().len(), malloc(output.bytes().len()));
    if buffer.is_null() {
        return Err("out of memory".into());
    }
    // SAFETY: `buffer` is a new block of `size` bytes, and `out` is as above.
    unsafe {
        buffer.cast::<u8>().copy_from_nonoverlapping(output.bytes().as_ptr(), size);
        out.write(Object { requires_runtime_data: output.requires_runtime_data(), buffer, size });
    }
    Ok(())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirv_to_dxil_free(object: *mut Object) {
    if !object.is_null() {
        // SAFETY: the header asks for an object that `spirv_to_dxil` filled, whose buffer is null
        // or from malloc. It is emptied, so that a second call frees nothing.
        unsafe {
            free((*object).buffer);
            object.write(NO_OBJECT);
        }
    }
}

/// Callers key their caches by this, so it changes with each release and is no hash of Mesa's.
#[unsafe(no_mangle)]
extern "C" fn spirv_to_dxil_get_version() -> u64 {
    let parts = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    ];
    parts.iter().fold(0xd71c, |version, part| version << 16 | part.parse().unwrap_or(0))
}
