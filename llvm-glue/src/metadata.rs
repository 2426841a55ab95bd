//! What inkwell's metadata lacks.

use crate::{Context, MetadataValue, Module, Value, shim, text};
use inkwell::values::BasicMetadataValueEnum;
use llvm_sys::core::*;

impl Context {
    /// A distinct tuple whose first item is itself, as loop and branch hints are.
    pub fn metadata_self_tuple<'c>(
        &'c self,
        rest: &[BasicMetadataValueEnum<'c>],
    ) -> MetadataValue<'c> {
        // SAFETY: what inkwell has just made is a node, and no string.
        unsafe { shim::dxilc_self_tuple(self.metadata_node(rest)) }
    }
}

impl<'c> Value<'c> {
    /// The items of a metadata tuple, without the null ones, on which inkwell crashes.
    /// Nothing for other values.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let raw = self.raw();
        // SAFETY: only a node is counted, each index is below the count, and null items are left out.
        unsafe {
            let count =
                if LLVMIsAMDNode(raw).is_null() { 0 } else { LLVMGetMDNodeNumOperands(raw) };
            let items = (0..count).map(move |index| LLVMGetOperand(raw, index));
            items.filter(|item| !item.is_null()).map(|item| Self::new(item))
        }
    }

    /// The item at a position of a metadata tuple, unless it is null.
    pub fn item(self, index: u32) -> Option<Self> {
        let raw = self.raw();
        // SAFETY: only a node is counted, the index is below the count, and null is left out.
        unsafe {
            let has_it = !LLVMIsAMDNode(raw).is_null() && index < LLVMGetMDNodeNumOperands(raw);
            has_it
                .then(|| LLVMGetOperand(raw, index))
                .filter(|it| !it.is_null())
                .map(|it| Self::new(it))
        }
    }

    /// The text of a metadata string.
    pub fn as_string(self) -> Option<&'c str> {
        let mut length = 0;
        // SAFETY: LLVM gives null for other values, and else that many bytes, which the context keeps.
        unsafe {
            let start = LLVMGetMDString(self.raw(), &mut length);
            (!start.is_null())
                .then(|| text(std::slice::from_raw_parts(start.cast(), length as usize)))
        }
    }

    /// Whether an instruction has any attachment but a location: a quick test before [`Value::metadata`].
    #[inline]
    pub fn has_metadata(self) -> bool {
        shim::dxilc_has_attachments(self.as_instruction())
    }

    /// The tuple that an instruction has under a kind from the context's `get_kind_id`.
    pub fn metadata(self, kind: u32) -> Option<MetadataValue<'c>> {
        self.as_instruction().get_metadata(kind)
    }

    /// Attaches a tuple to an instruction, or with `None` removes one.
    pub fn set_metadata(self, kind: u32, tuple: Option<MetadataValue<'c>>) {
        let instruction = self.as_instruction();
        match tuple {
            Some(tuple) => instruction.set_metadata(tuple, kind).expect("it is a tuple"),
            // SAFETY: it is an instruction, and LLVM takes null for "none".
            None => unsafe { LLVMSetMetadata(self.raw(), kind, std::ptr::null_mut()) },
        }
    }
}

impl<'c> Module<'c> {
    /// The only entry under `name`.
    pub fn named_metadata(&self, name: &str) -> Option<Value<'c>> {
        match self.owner.get_global_metadata(name)[..] {
            [tuple] => Some(Value::of(tuple)),
            _ => None,
        }
    }

    /// Makes a tuple of `items` the only entry under `name`.
    pub fn set_named_metadata(&self, name: &str, items: &[BasicMetadataValueEnum<'c>]) {
        // SAFETY: the name is passed with its length, and no handle points to the list that goes.
        unsafe { shim::dxilc_erase_named_metadata(self.raw(), name.as_ptr(), name.len()) };
        self.owner
            .add_global_metadata(name, &self.context.metadata_node(items))
            .expect("it is a tuple");
    }
}
