//! The owner of all types and constants.

use crate::{Attributes, Type, Value, shim};
use inkwell::types::{AsTypeRef, BasicType, BasicTypeEnum, StructType};
use llvm_sys::core::{LLVMContextSetDiagnosticHandler, LLVMContextSetDiscardValueNames};
use llvm_sys::prelude::LLVMDiagnosticInfoRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};

/// inkwell's context, with what LLVM is slow to look up. `'static` stands for the life of the context.
pub struct Context {
    owner: inkwell::context::Context,
    /// What [`Context::named_structure`] has made.
    named_structs: RefCell<Vec<StructType<'static>>>,
    /// IR from outside may leave names that nothing here knows of.
    pub(crate) has_parsed: Cell<bool>,
    pub(crate) layouts: RefCell<FxHashMap<&'static str, inkwell::data_layout::DataLayout>>,
    attribute_lists: RefCell<SmallVec<[(Attributes, shim::AttributeList); 16]>>,
    words: Box<[Cell<Option<Value<'static>>>; 256]>,
    singles: RefCell<FxHashMap<u32, Value<'static>>>,
}

// SAFETY: inkwell's context is `Send`, a layout owns its text, and the other fields point only into
// the context.
unsafe impl Send for Context {}

impl std::ops::Deref for Context {
    type Target = inkwell::context::Context;

    fn deref(&self) -> &Self::Target {
        &self.owner
    }
}

impl Default for Context {
    fn default() -> Self {
        // Without a handler, LLVM prints its remarks, such as on a loop that it could not unroll.
        extern "C" fn ignore(_: LLVMDiagnosticInfoRef, _: *mut std::ffi::c_void) {}
        let owner = inkwell::context::Context::create();
        // SAFETY: the handler never reads its data, so that may be null.
        unsafe { LLVMContextSetDiagnosticHandler(owner.raw(), Some(ignore), std::ptr::null_mut()) };
        Self::around(owner)
    }
}

impl Context {
    pub(crate) fn around(owner: inkwell::context::Context) -> Self {
        Self {
            owner,
            named_structs: RefCell::default(),
            has_parsed: Cell::new(false),
            layouts: RefCell::default(),
            attribute_lists: RefCell::default(),
            words: Box::new([const { Cell::new(None) }; _]),
            singles: RefCell::default(),
        }
    }

    /// Drops the names of local values, which LLVM's passes otherwise spend time making unique.
    /// Text IR cannot be parsed while this is on.
    pub fn discard_value_names(&self, discard: bool) {
        // SAFETY: this sets a flag in the context, which no other thread can reach.
        unsafe { LLVMContextSetDiscardValueNames(self.raw(), discard.into()) }
    }

    /// The context for another module, which then cannot tell that one came before it. `None` if it could.
    pub fn recycled(mut self) -> Option<Self> {
        self.named_structs.get_mut().drain(..).for_each(|ty| shim::dxilc_free_struct_name(ty));
        (!self.has_parsed.get()).then_some(self)
    }

    pub(crate) fn attribute_list(&self, attributes: Attributes) -> shim::AttributeList {
        let mut lists = self.attribute_lists.borrow_mut();
        lists.iter().find(|known| known.0 == attributes).map(|known| known.1).unwrap_or_else(|| {
            let list = shim::dxilc_attribute_list(self.void(), attributes.bits());
            lists.push((attributes, list));
            list
        })
    }

    fn keep(number: Value<'_>) -> Value<'static> {
        // SAFETY: a number lives as long as its context, and leaves the caches only as a borrow of that.
        unsafe { Value::new(number.raw()) }
    }

    /// An `i32` constant.
    #[inline]
    pub fn word(&self, value: u32) -> Value<'_> {
        let make = || Value::of(self.i32_type().const_int(value.into(), false));
        let Some(known) = self.words.get(value as usize) else { return make() };
        known.get().unwrap_or_else(|| {
            known.set(Some(Self::keep(make())));
            self.word(value)
        })
    }

    /// The `float` constant with these bits.
    pub fn single(&self, bits: u32) -> Value<'_> {
        let make = || Self::keep(shim::dxilc_const_float(self.f32_type(), bits.into()));
        *self.singles.borrow_mut().entry(bits).or_insert_with(make)
    }

    pub fn void(&self) -> Type<'_> {
        Type::of(self.void_type())
    }

    #[inline]
    pub fn int(&self, bits: u32) -> Type<'_> {
        let ty = bits.try_into().ok().and_then(|bits| self.custom_width_int_type(bits).ok());
        Type::of(ty.expect("LLVM has integers of this width"))
    }

    /// The float type of 16, 32 or 64 bits.
    #[inline]
    pub fn float(&self, bits: u32) -> Type<'_> {
        Type::of(match bits {
            16 => self.f16_type(),
            32 => self.f32_type(),
            64 => self.f64_type(),
            _ => panic!("no float type has {bits} bits"),
        })
    }

    pub fn pointer(&self, address_space: u32) -> Type<'_> {
        Type::of(self.ptr_type(address_space.try_into().expect("an address space has 24 bits")))
    }

    /// A literal struct.
    pub fn structure<'c>(&'c self, fields: &[Type<'c>]) -> Type<'c> {
        Type::of(self.struct_type(&typed(fields), false))
    }

    /// The struct with this name, made with `fields` if there is none yet.
    pub fn named_structure<'c>(&'c self, name: &str, fields: &[Type<'c>]) -> Type<'c> {
        Type::of(self.get_struct_type(name).unwrap_or_else(|| {
            let made = self.opaque_struct_type(name);
            made.set_body(&typed(fields), false);
            // SAFETY: a type lives as long as its context, and this handle never leaves that.
            self.named_structs.borrow_mut().push(unsafe { StructType::new(made.as_type_ref()) });
            made
        }))
    }
}

fn typed<'c>(types: &[Type<'c>]) -> SmallVec<[BasicTypeEnum<'c>; 8]> {
    types.iter().map(Type::as_basic_type_enum).collect()
}
