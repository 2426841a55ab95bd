//! What crosses between C and Rust: pointers that may be null, sized structs, blobs and errors.
//!
//! The exported functions take `Option<&T>` and `Option<Box<T>>`, which have the ABI of a nullable
//! pointer. `dxilc.h` asks of the caller what those types promise.

use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::{ptr, slice};

use dxilc::ErrorKind;

pub type Result<T> = std::result::Result<T, Failure>;

/// A `T **`, through which an object is handed to the caller.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<Option<Box<T>>>>;

#[repr(u32)]
pub enum Status {
    Ok,
    InvalidArgument,
    InvalidInput,
    Unsupported,
    NeedsShaderModel,
    Limit,
    InternalError,
}

pub struct Failure(Status, String);

pub fn invalid(message: impl Display) -> Failure {
    Failure(Status::InvalidArgument, message.to_string())
}

impl From<dxilc::Error> for Failure {
    fn from(error: dxilc::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::InvalidOptions => Status::InvalidArgument,
            ErrorKind::InvalidInput => Status::InvalidInput,
            ErrorKind::NeedsShaderModel(_) => Status::NeedsShaderModel,
            ErrorKind::Limit => Status::Limit,
            ErrorKind::Internal => Status::InternalError,
            _ => Status::Unsupported,
        };
        let stage = error.stage_index().map(|index| format!("stage {index}: "));
        Self(status, format!("{}{error}", stage.unwrap_or_default()))
    }
}

/// Bytes, and a NUL after them.
pub struct Blob(Vec<u8>);

impl Blob {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        bytes.push(0);
        Self(bytes)
    }

    pub fn as_ptr(&self) -> *const c_char {
        self.0.as_ptr().cast()
    }
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_blob_data(
    blob: Option<&Blob>,
    size: Option<&mut MaybeUninit<usize>>,
) -> *const c_char {
    if let Some(size) = size {
        size.write(blob.map_or(0, |blob| blob.0.len() - 1));
    }
    blob.map_or(ptr::null(), Blob::as_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_blob_destroy(_blob: Option<Box<Blob>>) {}

/// The body of an exported function. No panic leaves it.
pub fn guard(error: Out<'_, Blob>, work: impl FnOnce() -> Result<()>) -> Status {
    let panicked =
        |_| Err(Failure(Status::InternalError, "this is a bug in dxilc: a panic".into()));
    let (status, message) =
        match panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked) {
            Ok(()) => (Status::Ok, None),
            Err(Failure(status, message)) => (status, Some(message)),
        };
    if let Some(error) = error {
        error.write(message.map(|message| Box::new(Blob::new(message))));
    }
    status
}

/// The body of an exported function that makes an object.
pub fn create<T>(
    out: Out<'_, T>,
    error: Out<'_, Blob>,
    work: impl FnOnce() -> Result<T>,
) -> Status {
    guard(error, || {
        let slot = required(out, "the place for the result")?.write(None);
        *slot = Some(Box::new(work()?));
        Ok(())
    })
}

pub fn required<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument.ok_or_else(|| invalid(format_args!("{name} is null")))
}

/// # Safety
/// `start` is null, or points at `count` values that last for `'a`.
pub unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if start.is_null() || !start.is_aligned() => {
            Err(invalid(format_args!("{name} is null or misaligned")))
        }
        // SAFETY: the pointer is neither null nor misaligned, and the caller vouches for the rest.
        _ => Ok(unsafe { slice::from_raw_parts(start, count) }),
    }
}

/// # Safety
/// `start` is null or a C string.
pub unsafe fn text(start: *const c_char) -> Option<String> {
    // SAFETY: the pointer is not null, and the caller vouches for the rest.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_string_lossy().into_owned())
}

/// The bytes that a newer caller's struct has after the fields of `T`.
///
/// Each `T` asserts that it has the size of the first release. Before one grows, this and its callers
/// must learn to take that size too, since programs that were built then still pass it.
///
/// # Safety
/// `start` is null, or points at a struct whose first field is its size.
unsafe fn extra_bytes<T>(start: *const T) -> Result<usize> {
    /// A larger size is a field that was never set.
    const LARGEST: usize = 4096;
    // SAFETY: the caller vouches for the first field.
    let size = *required(unsafe { start.cast::<usize>().as_ref() }, "a struct")?;
    let extra = size.checked_sub(size_of::<T>()).filter(|_| size <= LARGEST);
    extra.ok_or_else(|| invalid(format_args!("a struct's size is {size}: set it to its sizeof")))
}

/// Borrows a sized struct. Fields that this library does not know must be zero.
///
/// # Safety
/// `start` is null, or points at a struct that starts with its size and lasts for `'a`.
pub unsafe fn read_sized<'a, T>(start: *const T) -> Result<&'a T> {
    // SAFETY: the struct's own size says that it holds a `T` and the extra bytes.
    let (extra, known) = unsafe {
        let count = extra_bytes(start)?;
        (slice::from_raw_parts(start.add(1).cast::<u8>(), count), &*start)
    };
    match extra.iter().all(|&byte| byte == 0) {
        true => Ok(known),
        false => Err(invalid("an option is set that is newer than this library")),
    }
}

/// Fills a sized struct, but for its size. Fields that this library does not know become zero.
///
/// # Safety
/// `start` is null, or points at a writable struct that starts with its size.
pub unsafe fn write_sized<T>(start: *mut T, value: T) -> Result<()> {
    // SAFETY: the struct's own size says that it has room for a `T` and the extra bytes.
    unsafe {
        let extra = extra_bytes(start)?;
        start.write(value);
        start.cast::<usize>().write(size_of::<T>() + extra);
        start.add(1).cast::<u8>().write_bytes(0, extra);
    }
    Ok(())
}
