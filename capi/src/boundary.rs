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

use crate::diagnostic::{RawDiagnostic, Severity};
use crate::strings::Strings;

pub type Result<T> = std::result::Result<T, Failure>;

/// A `T **`, through which an object is handed to the caller.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<Option<Box<T>>>>;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Status {
    Ok,
    InvalidArgument,
    InvalidInput,
    Unsupported,
    NeedsShaderModel,
    Limit,
    InternalError,
}

pub struct Failure {
    status: Status,
    message: String,
    /// Where the compiler refused, and not this layer.
    cause: Option<dxilc::Error>,
}

pub fn failure(status: Status, message: impl Display) -> Failure {
    Failure { status, message: message.to_string(), cause: None }
}

pub fn invalid(message: impl Display) -> Failure {
    failure(Status::InvalidArgument, message)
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
        Self {
            status,
            message: format!("{}{error}", stage.unwrap_or_default()),
            cause: Some(error),
        }
    }
}

/// Bytes, and a NUL after them.
pub struct Blob {
    bytes: Vec<u8>,
    /// Of a blob that is an error.
    pub diagnostic: Option<Box<(RawDiagnostic, Strings)>>,
}

impl Blob {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        bytes.push(0);
        Self { bytes, diagnostic: None }
    }

    pub fn as_ptr(&self) -> *const c_char {
        self.bytes.as_ptr().cast()
    }
}

impl From<Failure> for Blob {
    fn from(Failure { message, cause, .. }: Failure) -> Self {
        let mut strings = Strings::default();
        let diagnostic = match &cause {
            Some(error) => RawDiagnostic::of_error(error, &mut strings),
            None => RawDiagnostic::new(Severity::Error, &message, &mut strings),
        };
        Self { diagnostic: Some(Box::new((diagnostic, strings))), ..Self::new(message) }
    }
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_blob_data(
    blob: Option<&Blob>,
    size: Option<&mut MaybeUninit<usize>>,
) -> *const c_char {
    if let Some(size) = size {
        size.write(blob.map_or(0, |blob| blob.bytes.len() - 1));
    }
    blob.map_or(ptr::null(), Blob::as_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_blob_destroy(_blob: Option<Box<Blob>>) {}

// SAFETY: it has only numbers and raw pointers, after its size.
unsafe impl Growing for RawDiagnostic {}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_error_get_diagnostic(
    failure: Option<&Blob>,
    out: *mut RawDiagnostic,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        let found = required(failure, "the error")?.diagnostic.as_ref();
        let found = found.ok_or_else(|| invalid("this blob is no error"))?;
        // SAFETY: the header asks for a struct whose size is set.
        unsafe { write_sized(out, &found.0) }
    })
}

/// The body of an exported function. No panic leaves it.
pub fn guard(error: Out<'_, Blob>, work: impl FnOnce() -> Result<()>) -> Status {
    let panicked = |_| Err(failure(Status::InternalError, "this is a bug in dxilc: a panic"));
    let failure = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked).err();
    let status = failure.as_ref().map_or(Status::Ok, |failure| failure.status);
    if let Some(error) = error {
        error.write(failure.map(|failure| Box::new(failure.into())));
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

/// The same, for `count` objects.
///
/// # Safety
/// `out` is null, or has room for `count` pointers.
pub unsafe fn create_each<T>(
    out: *mut MaybeUninit<Option<Box<T>>>,
    count: usize,
    error: Out<'_, Blob>,
    work: impl FnOnce() -> Result<Vec<T>>,
) -> Status {
    guard(error, || {
        // SAFETY: the caller vouches for the room.
        let slots = unsafe { ptr::slice_from_raw_parts_mut(out, count).as_mut() };
        let slots = required(slots, "the place for the result")?.iter_mut();
        let slots: Vec<_> = slots.map(|slot| slot.write(None)).collect();
        for (slot, object) in slots.into_iter().zip(work()?) {
            *slot = Some(Box::new(object));
        }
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

/// A struct that starts with its size, and may gain fields at its end.
///
/// # Safety
/// It is `repr(C)`, its first field is a `usize`, and all its fields may be zero.
pub unsafe trait Growing: Copy {
    /// Its size in the release that brought it. Programs that were built then still pass that.
    const FIRST_SIZE: usize = size_of::<Self>();
}

/// How many bytes of the caller's struct this library knows, and how many follow them.
///
/// # Safety
/// `start` is null, or points at a struct whose first field is its size.
unsafe fn known_and_extra<T: Growing>(start: *const T) -> Result<(usize, usize)> {
    /// A larger size is a field that was never set.
    const LARGEST: usize = 4096;
    // SAFETY: the caller vouches for the first field.
    let size = *required(unsafe { start.cast::<usize>().as_ref() }, "a struct")?;
    let cuts_a_field = size < size_of::<T>() && !size.is_multiple_of(align_of::<usize>());
    if !(T::FIRST_SIZE..=LARGEST).contains(&size) || cuts_a_field {
        return Err(invalid(format_args!("a struct's size is {size}: set it to its sizeof")));
    }
    Ok((size.min(size_of::<T>()), size.saturating_sub(size_of::<T>())))
}

/// Copies a sized struct. Fields that the caller lacks are zero, and so must those be that this
/// library lacks.
///
/// # Safety
/// `start` is null, or points at a struct that starts with its size.
pub unsafe fn read_sized<T: Growing>(start: *const T) -> Result<T> {
    let mut value = MaybeUninit::<T>::zeroed();
    // SAFETY: the struct's own size covers both parts, and any field of a `T` may be zero.
    unsafe {
        let (known, extra) = known_and_extra(start)?;
        if slice::from_raw_parts(start.cast::<u8>().add(known), extra).iter().any(|&byte| byte != 0)
        {
            return Err(invalid("an option is set that is newer than this library"));
        }
        value.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(start.cast(), known);
        Ok(value.assume_init())
    }
}

/// Fills a sized struct, but for its size. Fields that this library does not know become zero.
///
/// # Safety
/// `start` is null, or points at a writable struct that starts with its size.
pub unsafe fn write_sized<T: Growing>(start: *mut T, value: &T) -> Result<()> {
    // SAFETY: the struct's own size says that it has room for both parts.
    unsafe {
        let (known, extra) = known_and_extra(start)?;
        start.cast::<u8>().copy_from_nonoverlapping(ptr::from_ref(value).cast(), known);
        start.cast::<usize>().write(known + extra);
        start.cast::<u8>().add(known).write_bytes(0, extra);
    }
    Ok(())
}
