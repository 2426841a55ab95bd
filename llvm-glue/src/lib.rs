//! The parts of LLVM that dxilc uses, behind safe wrappers.
//!
//! inkwell owns the context and the module. Everything inside them is reached through untyped `Copy`
//! handles ([`Type`], [`Value`], [`Block`], [`Function`]), which cost no allocation per call and no
//! conversion between kinds of value.
//!
//! As in inkwell, two rules are the caller's to keep, because no lifetime expresses them: a handle is
//! not used once its instruction, block or function is erased, and the operands given to a [`Builder`]
//! have the types that the instruction needs. This is why the crate is not part of dxilc's public API.

mod attributes;
mod block;
mod builder;
mod census;
mod context;
mod foreign;
mod function;
mod instruction;
mod metadata;
mod module;
mod optimizer;
mod shim;
mod types;
mod value;

pub use attributes::Attributes;
pub use block::Block;
pub use builder::Builder;
pub use census::Census;
pub use context::Context;
pub use foreign::{ReadError, bitcode_of};
pub use function::Function;
pub use inkwell;
pub use instruction::{AtomicOp, FloatPredicate, IntPredicate, Opcode};
pub use metadata::{Metadata, MetadataKind};
pub use module::Module;
pub use optimizer::{Optimizer, Pass, run_pipeline};
pub use types::{Type, TypeKind};
pub use value::{Value, ValueKind};

/// The name of an unnamed value.
const UNNAMED: *const std::ffi::c_char = c"".as_ptr();

/// Declares a `Copy` wrapper of an LLVM pointer that lives as long as its context.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name<'c>(std::ptr::NonNull<$raw>, std::marker::PhantomData<&'c crate::Context>);

        impl $name<'_> {
            #[inline]
            pub(crate) fn maybe(raw: *mut $raw) -> Option<Self> {
                std::ptr::NonNull::new(raw).map(|raw| Self(raw, std::marker::PhantomData))
            }

            #[inline]
            #[track_caller]
            pub(crate) fn new(raw: *mut $raw) -> Self {
                Self::maybe(raw).expect(concat!("LLVM gave no ", stringify!($name)))
            }

            #[inline]
            pub(crate) fn raw(self) -> *mut $raw {
                self.0.as_ptr()
            }
        }
    };
}
pub(crate) use handle;

/// Calls a function of LLVM or the shim whose pointer arguments all come from handles or from slices.
macro_rules! llvm {
    ($call:expr) => {
        // SAFETY: handles point at live objects of one context (see the crate's header), a slice is
        // passed with its own length, and each caller checks the kind of value that the function needs.
        unsafe { $call }
    };
}
pub(crate) use llvm;

/// Copies a message that LLVM allocated, and frees it.
fn take_message(message: *mut std::ffi::c_char) -> String {
    // SAFETY: callers pass a NUL-terminated string that LLVM has just handed over, and never use it again.
    unsafe {
        let text = std::ffi::CStr::from_ptr(message).to_string_lossy().into_owned();
        llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// Borrows a string that LLVM owns. Bytes that are not UTF-8 read as a replacement character.
fn borrow_text<'c>(start: *const std::ffi::c_char, length: usize) -> &'c str {
    if start.is_null() {
        return "";
    }
    // SAFETY: callers pass a pointer and length that LLVM has just reported for one of its strings.
    std::str::from_utf8(unsafe { std::slice::from_raw_parts(start.cast(), length) })
        .unwrap_or("\u{fffd}")
}
