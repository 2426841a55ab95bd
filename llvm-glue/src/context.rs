//! The owner of all types and constants.

use crate::{Attributes, Type, Value, llvm, shim};
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMContextRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};

/// An LLVM context.
pub struct Context {
    owner: inkwell::context::Context,
    /// What [`Context::named_structure`] has made, each with its NUL.
    struct_names: RefCell<Vec<SmallVec<[u8; 64]>>>,
    /// IR from outside may leave names that nothing here knows of.
    pub(crate) has_parsed: Cell<bool>,
    /// What LLVM is slow to look up: attribute lists, and the addresses of common constants.
    attribute_lists: RefCell<SmallVec<[(Attributes, shim::AttributeList); 16]>>,
    words: Box<[Cell<usize>; SMALL_WORDS]>,
    singles: RefCell<FxHashMap<u32, usize>>,
}

const SMALL_WORDS: usize = 256;

impl Default for Context {
    fn default() -> Self {
        // Without a handler, LLVM prints its remarks, such as on a loop that it could not unroll.
        extern "C" fn ignore(
            _: llvm_sys::prelude::LLVMDiagnosticInfoRef,
            _: *mut std::ffi::c_void,
        ) {
        }
        let owner = inkwell::context::Context::create();
        llvm!(LLVMContextSetDiagnosticHandler(owner.raw(), Some(ignore), std::ptr::null_mut()));
        Self::around(owner)
    }
}

impl Context {
    pub(crate) fn around(owner: inkwell::context::Context) -> Self {
        Self {
            owner,
            struct_names: RefCell::default(),
            has_parsed: Cell::new(false),
            attribute_lists: RefCell::default(),
            words: Box::new([const { Cell::new(0) }; _]),
            singles: RefCell::default(),
        }
    }

    pub fn inkwell(&self) -> &inkwell::context::Context {
        &self.owner
    }

    #[inline]
    pub(crate) fn raw(&self) -> LLVMContextRef {
        self.owner.raw()
    }

    /// Drops the names of local values, which LLVM's passes otherwise spend time making unique.
    /// Text IR cannot be parsed while this is on.
    pub fn discard_value_names(&self, discard: bool) {
        llvm!(LLVMContextSetDiscardValueNames(self.raw(), discard.into()));
    }

    /// The context for another module, which then cannot tell that one came before it. `None` if it could.
    pub fn recycled(mut self) -> Option<Self> {
        for name in std::mem::take(self.struct_names.get_mut()) {
            llvm!(shim::dxilc_free_struct_name(self.raw(), name.as_ptr().cast()));
        }
        (!self.has_parsed.get()).then_some(self)
    }

    pub(crate) fn attribute_list(&self, attributes: Attributes) -> shim::AttributeList {
        let mut lists = self.attribute_lists.borrow_mut();
        lists.iter().find(|known| known.0 == attributes).map(|known| known.1).unwrap_or_else(|| {
            let list = llvm!(shim::dxilc_attribute_list(self.raw(), attributes.bits()));
            lists.push((attributes, list));
            list
        })
    }

    /// An `i32` constant.
    #[inline]
    pub fn word(&self, value: u32) -> Value<'_> {
        let make = || self.int(32).int(value.into());
        let Some(known) = self.words.get(value as usize) else { return make() };
        if known.get() == 0 {
            known.set(make().raw() as usize);
        }
        Value::new(known.get() as _)
    }

    /// The `float` constant with these bits.
    pub fn single(&self, bits: u32) -> Value<'_> {
        let make = || self.float(32).with_bits(bits.into()).raw() as usize;
        Value::new(*self.singles.borrow_mut().entry(bits).or_insert_with(make) as _)
    }

    pub fn void(&self) -> Type<'_> {
        Type::new(llvm!(LLVMVoidTypeInContext(self.raw())))
    }

    #[inline]
    pub fn int(&self, bits: u32) -> Type<'_> {
        Type::new(llvm!(LLVMIntTypeInContext(self.raw(), bits)))
    }

    /// The float type of 16, 32 or 64 bits.
    #[inline]
    pub fn float(&self, bits: u32) -> Type<'_> {
        Type::new(match bits {
            16 => llvm!(LLVMHalfTypeInContext(self.raw())),
            32 => llvm!(LLVMFloatTypeInContext(self.raw())),
            64 => llvm!(LLVMDoubleTypeInContext(self.raw())),
            _ => panic!("no float type has {bits} bits"),
        })
    }

    pub fn pointer(&self, address_space: u32) -> Type<'_> {
        Type::new(llvm!(LLVMPointerTypeInContext(self.raw(), address_space)))
    }

    /// A literal struct.
    pub fn structure<'c>(&'c self, fields: &[Type<'c>]) -> Type<'c> {
        Type::new(llvm!(LLVMStructTypeInContext(
            self.raw(),
            fields.as_ptr() as _,
            fields.len() as u32,
            0
        )))
    }

    /// The struct with this name, made with `fields` if there is none yet.
    pub fn named_structure<'c>(&'c self, name: &str, fields: &[Type<'c>]) -> Type<'c> {
        let name: SmallVec<[u8; 64]> = name.bytes().filter(|&byte| byte != 0).chain([0]).collect();
        Type::maybe(llvm!(LLVMGetTypeByName2(self.raw(), name.as_ptr().cast()))).unwrap_or_else(
            || {
                let made = llvm!(LLVMStructCreateNamed(self.raw(), name.as_ptr().cast()));
                llvm!(LLVMStructSetBody(made, fields.as_ptr() as _, fields.len() as u32, 0));
                self.struct_names.borrow_mut().push(name);
                Type::new(made)
            },
        )
    }
}
