//! Metadata on instructions and modules.

use crate::{Context, Module, Value, borrow_text, handle, llvm, shim};
use llvm_sys::core::*;
use std::ffi::CStr;

handle!(
    /// A metadata string or tuple, or a constant used as metadata.
    Metadata(llvm_sys::LLVMValue)
);

/// The name under which metadata is attached to an instruction, such as `llvm.loop`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MetadataKind(u32);

impl Context {
    pub fn metadata_kind(&self, name: &str) -> MetadataKind {
        MetadataKind(llvm!(LLVMGetMDKindIDInContext(
            self.raw(),
            name.as_ptr().cast(),
            name.len() as u32
        )))
    }

    pub fn metadata_string(&self, text: &str) -> Metadata<'_> {
        let string = llvm!(LLVMMDStringInContext2(self.raw(), text.as_ptr().cast(), text.len()));
        Metadata::new(llvm!(LLVMMetadataAsValue(self.raw(), string)))
    }

    pub fn metadata_constant<'c>(&'c self, constant: Value<'c>) -> Metadata<'c> {
        assert!(constant.is_constant());
        Metadata::new(llvm!(LLVMMetadataAsValue(self.raw(), LLVMValueAsMetadata(constant.raw()))))
    }

    pub fn metadata_tuple<'c>(&'c self, items: &[Metadata<'c>]) -> Metadata<'c> {
        Metadata::new(llvm!(shim::dxilc_metadata_tuple(
            self.raw(),
            items.as_ptr().cast(),
            items.len(),
            false
        )))
    }

    /// A distinct tuple whose first item is itself, as loop and branch hints are.
    pub fn metadata_self_tuple<'c>(&'c self, rest: &[Metadata<'c>]) -> Metadata<'c> {
        Metadata::new(llvm!(shim::dxilc_metadata_tuple(
            self.raw(),
            rest.as_ptr().cast(),
            rest.len(),
            true
        )))
    }
}

impl<'c> Metadata<'c> {
    pub fn as_string(self) -> Option<&'c str> {
        let mut length = 0;
        let start = llvm!(LLVMGetMDString(self.raw(), &mut length));
        (!start.is_null()).then(|| borrow_text(start, length as usize))
    }

    /// The constant, for an item of a tuple that is one.
    pub fn as_constant(self) -> Option<Value<'c>> {
        Some(Value::new(self.raw())).filter(|value| value.is_constant())
    }

    /// The items of a tuple, without the null ones; nothing for other metadata.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let is_tuple = !llvm!(LLVMIsAMDNode(self.raw())).is_null();
        let count = if is_tuple { llvm!(LLVMGetMDNodeNumOperands(self.raw())) } else { 0 };
        (0..count).filter_map(move |index| Self::maybe(llvm!(LLVMGetOperand(self.raw(), index))))
    }
}

impl<'c> Value<'c> {
    /// Whether an instruction has any attachment: a quick test before [`Value::metadata`].
    #[inline]
    pub fn has_metadata(self) -> bool {
        llvm!(LLVMHasMetadata(self.instruction())) != 0
    }

    pub fn metadata(self, kind: MetadataKind) -> Option<Metadata<'c>> {
        Metadata::maybe(llvm!(LLVMGetMetadata(self.instruction(), kind.0)))
    }

    /// Attaches a tuple to an instruction, or with `None` removes one.
    pub fn set_metadata(self, kind: MetadataKind, tuple: Option<Metadata<'c>>) {
        llvm!(LLVMSetMetadata(
            self.instruction(),
            kind.0,
            tuple.map_or(std::ptr::null_mut(), Metadata::raw)
        ));
    }
}

impl<'c> Module<'c> {
    pub fn named_metadata(&self, name: &CStr) -> Vec<Metadata<'c>> {
        let count = llvm!(LLVMGetNamedMetadataNumOperands(self.raw(), name.as_ptr()));
        let mut tuples = vec![std::ptr::null_mut(); count as usize];
        llvm!(LLVMGetNamedMetadataOperands(self.raw(), name.as_ptr(), tuples.as_mut_ptr()));
        tuples.into_iter().map(Metadata::new).collect()
    }

    /// Makes `tuple` the only entry under `name`.
    pub fn set_named_metadata(&self, name: &CStr, tuple: Metadata<'c>) {
        llvm!(shim::dxilc_erase_named_metadata(self.raw(), name.as_ptr()));
        llvm!(LLVMAddNamedMetadataOperand(self.raw(), name.as_ptr(), tuple.raw()));
    }
}
