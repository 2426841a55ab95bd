//! Functions, declared or defined.

use crate::{Attributes, Block, Type, UNNAMED, Value, borrow_text, handle, llvm, shim};
use llvm_sys::LLVMAttributeFunctionIndex as WHOLE_FUNCTION;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMContextRef;
use std::fmt;

handle!(Function(llvm_sys::LLVMValue));

impl<'c> Function<'c> {
    #[inline]
    pub fn as_value(self) -> Value<'c> {
        Value::new(self.raw())
    }

    #[inline]
    pub fn name(self) -> &'c str {
        self.as_value().name()
    }

    /// The function's type, as [`Type::function`] makes it.
    #[inline]
    pub fn signature(self) -> Type<'c> {
        Type::new(llvm!(LLVMGlobalGetValueType(self.raw())))
    }

    fn context(self) -> LLVMContextRef {
        llvm!(LLVMGetTypeContext(self.signature().raw()))
    }

    pub fn is_declaration(self) -> bool {
        llvm!(LLVMIsDeclaration(self.raw())) != 0
    }

    pub fn parameters(self) -> impl ExactSizeIterator<Item = Value<'c>> {
        (0..llvm!(LLVMCountParams(self.raw())))
            .map(move |index| Value::new(llvm!(LLVMGetParam(self.raw(), index))))
    }

    /// The entry block comes first.
    pub fn blocks(self) -> impl Iterator<Item = Block<'c>> {
        let first = Block::maybe(llvm!(LLVMGetFirstBasicBlock(self.raw())));
        std::iter::successors(first, |block| {
            Block::maybe(llvm!(LLVMGetNextBasicBlock(block.raw())))
        })
    }

    /// The instruction just yielded may be erased, but not the one after it.
    pub fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        self.blocks().flat_map(Block::instructions)
    }

    pub fn append_block(self) -> Block<'c> {
        Block::new(llvm!(LLVMAppendBasicBlockInContext(self.context(), self.raw(), UNNAMED)))
    }

    /// Returns whether there were any. Branches on constants are folded on the way.
    pub fn remove_unreachable_blocks(self) -> bool {
        assert!(!self.is_declaration());
        llvm!(shim::dxilc_remove_unreachable_blocks(self.raw()))
    }

    pub fn attributes(self) -> Attributes {
        Attributes::from_bits_retain(llvm!(shim::dxilc_get_attributes(self.raw())))
    }

    /// Replaces all attributes, those of parameters included.
    pub fn set_attributes(self, attributes: Attributes) {
        let list = llvm!(shim::dxilc_attribute_list(self.context(), attributes.bits()));
        llvm!(shim::dxilc_set_attribute_list(self.raw(), list));
    }

    pub fn string_attribute(self, key: &str) -> Option<&'c str> {
        let found = llvm!(LLVMGetStringAttributeAtIndex(
            self.raw(),
            WHOLE_FUNCTION,
            key.as_ptr().cast(),
            key.len() as u32
        ));
        (!found.is_null()).then(|| {
            let mut length = 0;
            let start = llvm!(LLVMGetStringAttributeValue(found, &mut length));
            borrow_text(start, length as usize)
        })
    }

    pub fn add_string_attribute(self, key: &str, value: &str) {
        let (key_start, value_start) = (key.as_ptr().cast(), value.as_ptr().cast());
        let made = llvm!(LLVMCreateStringAttribute(
            self.context(),
            key_start,
            key.len() as u32,
            value_start,
            value.len() as u32
        ));
        llvm!(LLVMAddAttributeAtIndex(self.raw(), WHOLE_FUNCTION, made));
    }

    /// What a pointer parameter points to, as its `byref` attribute says.
    pub fn pointee_of_parameter(self, index: usize) -> Option<Type<'c>> {
        let found = llvm!(LLVMGetEnumAttributeAtIndex(self.raw(), index as u32 + 1, byref_kind()));
        (!found.is_null()).then(|| Type::new(llvm!(LLVMGetTypeAttributeValue(found))))
    }

    pub fn set_pointee_of_parameter(self, index: usize, pointee: Type<'c>) {
        let made = llvm!(LLVMCreateTypeAttribute(self.context(), byref_kind(), pointee.raw()));
        llvm!(LLVMAddAttributeAtIndex(self.raw(), index as u32 + 1, made));
    }

    /// Erases a function that nothing uses.
    pub fn erase(self) {
        assert!(!self.as_value().is_used(), "{} is still used", self.name());
        llvm!(LLVMDeleteFunction(self.raw()));
    }
}

fn byref_kind() -> u32 {
    let name = "byref";
    llvm!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()))
}

impl fmt::Debug for Function<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", self.name())
    }
}
