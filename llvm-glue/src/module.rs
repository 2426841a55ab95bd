//! Modules: their functions and globals, and their text.

use crate::{Attributes, Census, Context, FunctionExt, FunctionValue, Linkage, Type, Value, shim};
use inkwell::targets::{TargetData, TargetTriple};
use inkwell::types::AsTypeRef;
use llvm_sys::target::{LLVMABISizeOfType, LLVMGetModuleDataLayout, LLVMOffsetOfElement};
use llvm_sys::{core::LLVMGetNamedFunctionWithLength, prelude::LLVMModuleRef};
use std::fmt;

/// inkwell's module, with its [`Context`]. Dropping it **frees** all its functions and globals.
pub struct Module<'c> {
    pub(crate) context: &'c Context,
    pub(crate) owner: inkwell::module::Module<'c>,
}

impl<'c> Module<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self { context, owner: context.create_module("") }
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
    pub fn set_target(&self, triple: &'static str, layout: &'static str) {
        self.owner.set_triple(&TargetTriple::create(triple));
        let mut layouts = self.context.layouts.borrow_mut();
        let make = || TargetData::create(layout).get_data_layout();
        self.owner.set_data_layout(layouts.entry(layout).or_insert_with(make));
    }

    /// Empty where the module names none.
    pub fn data_layout(&self) -> String {
        self.owner.get_data_layout().as_str().to_string_lossy().into_owned()
    }

    /// Runs LLVM's verifier. The error is its message.
    pub fn verify(&self) -> Result<(), String> {
        self.owner.verify().map_err(|message| message.to_string())
    }

    pub fn census(&self) -> Census {
        // SAFETY: the walk only reads the module, which `self` owns.
        Census::from_bits_retain(unsafe { shim::dxilc_census(self.raw()) })
    }

    /// The function just yielded may be erased, but not the one after it.
    pub fn functions(&self) -> impl Iterator<Item = FunctionValue<'c>> + use<'c> {
        self.owner.get_functions()
    }

    /// Those of [`Module::functions`] that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = FunctionValue<'c>> + use<'c> {
        self.functions().filter(|function| !function.is_declaration())
    }

    /// Hot: 1% with [`Module::add_function`], since inkwell copies each name to the heap.
    pub fn function(&self, name: &str) -> Option<FunctionValue<'c>> {
        let (start, length) = (name.as_ptr().cast(), name.len());
        // SAFETY: the name is passed with its length, and what LLVM finds belongs to this module.
        unsafe { FunctionValue::new(LLVMGetNamedFunctionWithLength(self.raw(), start, length)) }
    }

    /// Declares a function. One of LLVM's own intrinsics gets its attributes by its name.
    pub fn add_function(&self, name: &str, signature: Type<'c>) -> FunctionValue<'c> {
        assert_eq!(signature.kind(), crate::TypeKind::Function);
        // SAFETY: the type is a function's, and the name is passed with its length.
        unsafe { shim::dxilc_add_function(self.raw(), name.as_ptr(), name.len(), signature) }
    }

    /// Quicker than [`Module::add_function`] and [`FunctionExt::set_attributes`].
    pub fn add_function_with(
        &self,
        name: &str,
        ty: Type<'c>,
        attributes: Attributes,
    ) -> FunctionValue<'c> {
        let function = self.add_function(name, ty);
        // SAFETY: the list belongs to this module's context.
        unsafe {
            shim::dxilc_set_attribute_list(function, self.context.attribute_list(attributes))
        };
        function
    }

    /// The global just yielded may be erased, but not the one after it.
    pub fn globals(&self) -> impl Iterator<Item = Value<'c>> + use<'c> {
        self.owner.get_globals().map(Value::of)
    }

    /// Adds an external global with no initializer. A name that is taken gets a suffix.
    pub fn add_global(&self, name: &str, ty: Type<'c>, address_space: u32) -> Value<'c> {
        let space = address_space.try_into().expect("an address space has 24 bits");
        Value::of(self.owner.add_global(ty, Some(space), name))
    }

    /// Adds an internal constant.
    pub fn add_table(&self, name: &str, contents: Value<'c>) -> Value<'c> {
        let table = self.owner.add_global(contents.ty(), None, name);
        table.set_initializer(&contents);
        table.set_constant(true);
        table.set_linkage(Linkage::Internal);
        Value::of(table)
    }

    /// How many bytes apart the elements of an array of `ty` lie.
    pub fn size_of(&self, ty: Type<'c>) -> u64 {
        assert!(ty.is_sized());
        // SAFETY: the type has a size, and the layout is the module's own.
        unsafe { LLVMABISizeOfType(LLVMGetModuleDataLayout(self.raw()), ty.as_type_ref()) }
    }

    /// The byte offset of a struct's field.
    pub fn offset_of(&self, structure: Type<'c>, field: usize) -> u64 {
        assert!(field < structure.fields().len() && structure.is_sized());
        let (structure, field) = (structure.as_type_ref(), field as u32);
        // SAFETY: it is a sized struct with such a field, and the layout is the module's own.
        unsafe { LLVMOffsetOfElement(LLVMGetModuleDataLayout(self.raw()), structure, field) }
    }
}

impl fmt::Display for Module<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.owner.to_string())
    }
}
