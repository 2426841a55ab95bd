//! Modules: their functions and globals, and their text.

use crate::{Attributes, Context, Function, Type, UNNAMED, Value, llvm, shim, take_message};
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMModuleRef;
use std::ffi::CStr;
use std::fmt;

pub struct Module<'c> {
    pub(crate) context: &'c Context,
    pub(crate) owner: inkwell::module::Module<'c>,
}

impl<'c> Module<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self { context, owner: context.inkwell().create_module("") }
    }

    /// Reads IR, as text or as bitcode. The error is LLVM's message.
    pub fn parse(context: &'c Context, name: &str, bytes: &[u8]) -> Result<Self, String> {
        let name = std::ffi::CString::new(name.replace('\0', "")).expect("no NUL is left");
        context.has_parsed.set(true);
        let (mut module, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
        // SAFETY: the buffer is a NUL-terminated copy that is freed once, after the parser is done with it,
        // and on success `module` is a new module of `context` that nothing else owns.
        unsafe {
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                bytes.as_ptr().cast(),
                bytes.len(),
                name.as_ptr(),
            );
            let failed = llvm_sys::ir_reader::LLVMParseIRInContext2(
                context.raw(),
                buffer,
                &mut module,
                &mut message,
            );
            LLVMDisposeMemoryBuffer(buffer);
            if failed != 0 {
                return Err(take_message(message));
            }
            Ok(Self { context, owner: inkwell::module::Module::new(module) })
        }
    }

    pub fn context(&self) -> &'c Context {
        self.context
    }

    pub fn inkwell(&self) -> &inkwell::module::Module<'c> {
        &self.owner
    }

    #[inline]
    pub(crate) fn raw(&self) -> LLVMModuleRef {
        self.owner.as_mut_ptr()
    }

    /// `layout` must be well formed: LLVM ends the process over one that is not.
    pub fn set_target(&self, triple: &'static CStr, layout: &'static CStr) {
        llvm!(LLVMSetTarget(self.raw(), triple.as_ptr()));
        llvm!(LLVMSetDataLayout(self.raw(), layout.as_ptr()));
    }

    /// Runs LLVM's verifier. The error is its message.
    pub fn verify(&self) -> Result<(), String> {
        self.owner.verify().map_err(|message| message.to_string())
    }

    /// The function just yielded may be erased, but not the one after it.
    pub fn functions(&self) -> impl Iterator<Item = Function<'c>> + use<'c> {
        let first = Function::maybe(llvm!(LLVMGetFirstFunction(self.raw())));
        std::iter::successors(first, |function| {
            Function::maybe(llvm!(LLVMGetNextFunction(function.raw())))
        })
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = Function<'c>> + use<'c> {
        self.functions().filter(|function| !function.is_declaration())
    }

    pub fn function(&self, name: &str) -> Option<Function<'c>> {
        Function::maybe(llvm!(LLVMGetNamedFunctionWithLength(
            self.raw(),
            name.as_ptr().cast(),
            name.len()
        )))
    }

    /// Declares a function. One of LLVM's own intrinsics gets its attributes by its name.
    pub fn add_function(&self, name: &str, signature: Type<'c>) -> Function<'c> {
        assert_eq!(signature.kind(), crate::TypeKind::Function);
        Function::new(llvm!(shim::dxilc_add_function(
            self.raw(),
            name.as_ptr(),
            name.len(),
            signature.raw()
        )))
    }

    /// Quicker than [`Module::add_function`] and [`Function::set_attributes`].
    pub fn add_function_with(
        &self,
        name: &str,
        signature: Type<'c>,
        attributes: Attributes,
    ) -> Function<'c> {
        let function = self.add_function(name, signature);
        llvm!(shim::dxilc_set_attribute_list(
            function.raw(),
            self.context.attribute_list(attributes)
        ));
        function
    }

    /// The global just yielded may be erased, but not the one after it.
    pub fn globals(&self) -> impl Iterator<Item = Value<'c>> + use<'c> {
        let first = Value::maybe(llvm!(LLVMGetFirstGlobal(self.raw())));
        std::iter::successors(first, |global| Value::maybe(llvm!(LLVMGetNextGlobal(global.raw()))))
    }

    /// Adds an external global with no initializer. A name that is taken gets a suffix.
    pub fn add_global(&self, name: &str, ty: Type<'c>, address_space: u32) -> Value<'c> {
        let global = Value::new(llvm!(LLVMAddGlobalInAddressSpace(
            self.raw(),
            ty.raw(),
            UNNAMED,
            address_space
        )));
        global.set_name(name);
        global
    }

    /// How many bytes apart the elements of an array of `ty` lie.
    pub fn size_of(&self, ty: Type<'c>) -> u64 {
        assert!(llvm!(LLVMTypeIsSized(ty.raw())) != 0);
        llvm!(llvm_sys::target::LLVMABISizeOfType(
            llvm_sys::target::LLVMGetModuleDataLayout(self.raw()),
            ty.raw()
        ))
    }

    /// The byte offset of a struct's field.
    pub fn offset_of(&self, structure: Type<'c>, field: usize) -> u64 {
        assert!(field < structure.fields().len());
        let layout = llvm!(llvm_sys::target::LLVMGetModuleDataLayout(self.raw()));
        llvm!(llvm_sys::target::LLVMOffsetOfElement(layout, structure.raw(), field as u32))
    }
}

impl fmt::Display for Module<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&take_message(llvm!(LLVMPrintModuleToString(self.raw()))))
    }
}
