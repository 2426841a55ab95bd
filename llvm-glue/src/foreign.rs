//! Modules that another front end made: reading them, and clearing them of what is for other targets.

use crate::{Context, Function, Module, Type, Value, ValueKind, borrow_text, llvm, take_message};
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef, LLVMTypeRef, LLVMValueRef};
use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;

// The functions of `shim/foreign.cpp`.
unsafe extern "C" {
    fn dxilc_read_foreign(
        context: LLVMContextRef,
        bytes: *const u8,
        length: usize,
        message: &mut *mut c_char,
        line_and_column: &mut [u32; 2],
    ) -> LLVMModuleRef;
    fn dxilc_inline_calls(function: LLVMValueRef) -> bool;
    fn dxilc_keep_only(module: LLVMModuleRef, kept: *const LLVMValueRef, count: usize);
    fn dxilc_drop_host_details(module: LLVMModuleRef);
    fn dxilc_drop_debug_info(module: LLVMModuleRef);
    fn dxilc_type_laid_out_otherwise(module: LLVMModuleRef, layout: *const c_char) -> LLVMTypeRef;
    fn dxilc_expand_constant_users(global: LLVMValueRef);
}

/// Why some bytes are no well-formed module.
#[derive(Debug)]
pub struct ReadError {
    pub message: String,
    /// From 1; 0 where it is not known.
    pub line: u32,
    pub column: u32,
}

/// The bitcode of a module in any context.
pub fn bitcode_of(module: &inkwell::module::Module<'_>) -> Vec<u8> {
    let buffer = llvm!(llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer(module.as_mut_ptr()));
    // SAFETY: the buffer is new, holds this many bytes, and is freed once they are copied.
    unsafe {
        let (start, length) = (LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
        let bytes = std::slice::from_raw_parts(start.cast::<u8>(), length).to_vec();
        LLVMDisposeMemoryBuffer(buffer);
        bytes
    }
}

impl<'c> Module<'c> {
    /// Reads text or bitcode, and has LLVM verify it. The context prints nothing from here on.
    pub fn read_foreign(context: &'c Context, bytes: &[u8]) -> Result<Self, ReadError> {
        context.has_parsed.set(true);
        let (mut message, mut place) = (std::ptr::null_mut(), [0; 2]);
        let (start, length) = (bytes.as_ptr(), bytes.len());
        let raw = llvm!(dxilc_read_foreign(context.raw(), start, length, &mut message, &mut place));
        if raw.is_null() {
            let [line, column] = place;
            return Err(ReadError { message: take_message(message), line, column });
        }
        // SAFETY: it is a new module of `context` that nothing else owns.
        Ok(Self { context, owner: unsafe { inkwell::module::Module::new(raw) } })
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

    /// Empty where the module names none.
    pub fn data_layout(&self) -> String {
        // SAFETY: the module keeps the string NUL-terminated, and it is copied at once.
        unsafe { CStr::from_ptr(LLVMGetDataLayoutStr(self.raw())) }.to_string_lossy().into_owned()
    }

    /// A type in use whose size or offsets would change under `layout`, which must be well formed.
    pub fn type_laid_out_otherwise(&self, layout: &'static CStr) -> Option<Type<'c>> {
        Type::maybe(llvm!(dxilc_type_laid_out_otherwise(self.raw(), layout.as_ptr())))
    }

    /// Erases all other functions with a body, and the globals and declarations that are then unused.
    pub fn keep_only(&self, kept: &[Function<'c>]) {
        llvm!(dxilc_keep_only(self.raw(), kept.as_ptr().cast(), kept.len()));
    }

    /// Drops calling conventions, attributes of code, and hints other than those for loops and branches.
    pub fn drop_host_details(&self) {
        llvm!(dxilc_drop_host_details(self.raw()));
    }

    /// Drops debug information, and named metadata other than `shader.*`.
    pub fn drop_debug_info(&self) {
        llvm!(dxilc_drop_debug_info(self.raw()));
    }
}

impl Function<'_> {
    /// Inlines every call of a function with a body; none may be recursive. False if LLVM refuses one.
    pub fn inline_calls(self) -> bool {
        llvm!(dxilc_inline_calls(self.raw()))
    }
}

impl<'c> Type<'c> {
    pub fn is_sized(self) -> bool {
        llvm!(LLVMTypeIsSized(self.raw())) != 0
    }
}

impl<'c> Value<'c> {
    /// The section of a global or function; empty if it has none.
    pub fn section(self) -> String {
        assert!(matches!(self.kind(), ValueKind::Global | ValueKind::Function));
        let start = llvm!(LLVMGetSection(self.raw()));
        if start.is_null() {
            return String::new();
        }
        // SAFETY: the context keeps section names NUL-terminated, and this one is copied at once.
        unsafe { CStr::from_ptr(start) }.to_string_lossy().into_owned()
    }

    /// Turns the constant expressions over a global into instructions.
    pub fn expand_constant_users(self) {
        assert_eq!(self.kind(), ValueKind::Global);
        llvm!(dxilc_expand_constant_users(self.raw()));
    }

    /// The file, line and column that debug information gives an instruction.
    pub fn source_location(self) -> Option<(&'c str, u32, u32)> {
        let (raw, mut length) = (self.instruction(), 0);
        let line = Some(llvm!(LLVMGetDebugLocLine(raw))).filter(|&line| line != 0)?;
        let file = llvm!(LLVMGetDebugLocFilename(raw, &mut length));
        Some((borrow_text(file, length as usize), line, llvm!(LLVMGetDebugLocColumn(raw))))
    }
}
