//! Modules that another front end made: reading them, and clearing them of what is for other targets.

use crate::{Context, FunctionValue, Module, Type, Value, shim, text};
use inkwell::targets::TargetData;
use llvm_sys::{core::*, prelude::LLVMModuleRef};
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;

/// Why some bytes are no well-formed module.
#[derive(Debug)]
pub struct ReadError {
    pub message: String,
    /// From 1; 0 where it is not known.
    pub line: u32,
    pub column: u32,
}

impl<'c> Module<'c> {
    /// Reads text or bitcode, and has LLVM verify it. The context prints nothing from here on.
    pub fn read_foreign(context: &'c Context, bytes: &[u8]) -> Result<Self, ReadError> {
        context.has_parsed.set(true);
        let (mut problem, mut place) = (std::ptr::null_mut(), [0; 2]);
        let (start, length) = (bytes.as_ptr(), bytes.len());
        // SAFETY: the bytes are passed with their length. The shim hands over either a new module of
        // `context`, or null and a NUL-terminated message, which is copied before it is freed.
        unsafe {
            let raw =
                shim::dxilc_read_foreign(context.raw(), start, length, &mut problem, &mut place);
            if !raw.is_null() {
                return Ok(Self { context, owner: inkwell::module::Module::new(raw) });
            }
            let message = CStr::from_ptr(problem).to_string_lossy().into_owned();
            LLVMDisposeMessage(problem);
            Err(ReadError { message, line: place[0], column: place[1] })
        }
    }

    /// Lends `work` a module that the host program owns.
    ///
    /// # Safety
    /// `module` is a live `llvm::Module`, and nothing else uses it or its context during the call.
    pub unsafe fn with_borrowed<T>(module: *mut c_void, work: impl FnOnce(&Module<'_>) -> T) -> T {
        let raw: LLVMModuleRef = module.cast();
        // SAFETY: the caller vouches for the pointer, and neither owner is ever dropped.
        unsafe {
            let context = inkwell::context::Context::new(LLVMGetModuleContext(raw));
            let context = ManuallyDrop::new(Context::around(context));
            let owner = inkwell::module::Module::new(raw);
            work(&ManuallyDrop::new(Module { context: &context, owner }))
        }
    }

    /// A type in use whose size or offsets would change under `layout`, which must be well formed.
    pub fn type_laid_out_otherwise(&self, layout: &'static str) -> Option<Type<'c>> {
        let layout = TargetData::create(layout);
        // SAFETY: the layout outlives the call, and the type is one of this module's context.
        unsafe { shim::dxilc_type_laid_out_otherwise(self.raw(), layout.as_mut_ptr()) }
    }

    /// **Frees** all other functions with a body, and the globals and declarations that are then unused.
    pub fn keep_only(&self, kept: &[FunctionValue<'c>]) {
        // SAFETY: the slice is passed with its length, and only compared with.
        unsafe { shim::dxilc_keep_only(self.raw(), kept.as_ptr(), kept.len()) }
    }

    /// Drops calling conventions, attributes of code, and hints other than those for loops and branches.
    /// **Frees** the calls that are such hints.
    pub fn drop_host_details(&self) {
        // SAFETY: the calls that go give nothing, so no use is left dangling.
        unsafe { shim::dxilc_drop_host_details(self.raw()) }
    }

    /// **Frees** debug information other than places, and named metadata other than `shader.*`.
    pub fn drop_debug_info(&self) {
        // SAFETY: LLVM's own stripping leaves the module whole, and nothing refers to named metadata.
        unsafe { shim::dxilc_drop_debug_info(self.raw()) }
    }
}

impl Value<'_> {
    /// The section of a global or function; empty if it has none.
    pub fn section(self) -> String {
        self.as_global().get_section().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether a float instruction has the flag `reassoc`.
    pub fn may_reassociate(self) -> bool {
        // SAFETY: the flags are read only of a value that can have them.
        unsafe {
            LLVMCanValueUseFastMathFlags(self.raw()) != 0
                && LLVMGetFastMathFlags(self.raw()) & llvm_sys::LLVMFastMathAllowReassoc != 0
        }
    }

    /// Turns the constant expressions over a global into instructions. **Frees** the expressions.
    pub fn expand_constant_users(self) {
        shim::dxilc_expand_constant_users(self.as_global());
    }

    /// The file, line and column that debug information gives an instruction.
    pub fn source_location(self) -> Option<(String, u32, u32)> {
        let place = self.as_instruction().get_debug_location().filter(|it| it.get_line() != 0)?;
        let mut length = 0;
        // SAFETY: it is an instruction, and LLVM gives null or that many bytes, which are copied at once.
        let file = unsafe {
            let start = LLVMGetDebugLocFilename(self.raw(), &mut length);
            if start.is_null() {
                &[]
            } else {
                std::slice::from_raw_parts(start.cast(), length as usize)
            }
        };
        // The line of a place is only a number.
        (file != b"dxilc.scope").then(|| (text(file).into(), place.get_line(), place.get_column()))
    }
}
