//! What inkwell's functions lack.

use crate::{Attributes, BasicBlock, BlockExt, FunctionValue, Type, Value, shim};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::types::AnyType;
use llvm_sys::core::LLVMGetParam;

pub trait FunctionExt<'c>: Copy + Into<FunctionValue<'c>> {
    #[inline]
    fn as_value(self) -> Value<'c> {
        Value::of(self.into())
    }

    /// The text is the function's own: it dangles once that is renamed or freed.
    #[inline]
    fn name(self) -> &'c str {
        self.as_value().name()
    }

    /// The function's type, as [`Type::function`] makes it.
    #[inline]
    fn signature(self) -> Type<'c> {
        Type::of(self.into().get_type())
    }

    fn is_declaration(self) -> bool {
        self.into().as_global_value().is_declaration()
    }

    fn parameters(self) -> impl ExactSizeIterator<Item = Value<'c>> {
        // SAFETY: the index is below the count.
        let parameter =
            move |index| unsafe { Value::new(LLVMGetParam(self.as_value().raw(), index)) };
        (0..self.into().count_params()).map(parameter)
    }

    /// The entry block comes first. The block just yielded may be erased, but not the one after it.
    fn blocks(self) -> impl Iterator<Item = BasicBlock<'c>> {
        self.into().get_basic_block_iter()
    }

    /// The instruction just yielded may be erased, but not the one after it.
    fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        self.blocks().flat_map(BlockExt::instructions)
    }

    fn append_block(self) -> BasicBlock<'c> {
        self.into().get_type().get_context().append_basic_block(self.into(), "")
    }

    /// Returns whether there were any. **Frees** them, the branches on constants that it folds, and the
    /// phis that are left with one value.
    fn remove_unreachable_blocks(self) -> bool {
        assert!(!self.is_declaration());
        // SAFETY: LLVM starts from the entry block, and there is one.
        unsafe { shim::dxilc_remove_unreachable_blocks(self.into()) }
    }

    /// Inlines every call of a function with a body; none may be recursive. False if LLVM refuses one.
    /// **Frees** those calls.
    fn inline_calls(self) -> bool {
        shim::dxilc_inline_calls(self.into())
    }

    fn known_attributes(self) -> Attributes {
        Attributes::from_bits_retain(shim::dxilc_get_attributes(self.into()))
    }

    /// Replaces all attributes, those of parameters included.
    fn set_attributes(self, attributes: Attributes) {
        let list = shim::dxilc_attribute_list(self.signature(), attributes.bits());
        // SAFETY: the list belongs to the context of the function's type.
        unsafe { shim::dxilc_set_attribute_list(self.into(), list) }
    }

    /// As [`set_attributes`](Self::set_attributes), but parameters keep what they point to.
    fn set_own_attributes(self, attributes: Attributes) {
        let pointees: Vec<_> =
            (0..self.parameters().len()).map(|at| self.pointee_of_parameter(at)).collect();
        self.set_attributes(attributes);
        for (index, pointee) in pointees.into_iter().enumerate() {
            pointee.inspect(|&pointee| self.set_pointee_of_parameter(index, pointee));
        }
    }

    fn add_string_attribute(self, key: &str, value: &str) {
        let made = self.into().get_type().get_context().create_string_attribute(key, value);
        self.into().add_attribute(AttributeLoc::Function, made);
    }

    fn string_attribute(self, key: &str) -> Option<String> {
        let found = self.into().get_string_attribute(AttributeLoc::Function, key)?;
        Some(found.get_string_value().to_string_lossy().into_owned())
    }

    /// What a pointer parameter points to, as its `byref` attribute says.
    fn pointee_of_parameter(self, index: usize) -> Option<Type<'c>> {
        let found = self.into().get_enum_attribute(AttributeLoc::Param(index as u32), byref())?;
        // SAFETY: `byref` always carries a type, which the function's context owns.
        Some(unsafe { Type::new(llvm_sys::core::LLVMGetTypeAttributeValue(found.as_mut_ptr())) })
    }

    fn set_pointee_of_parameter(self, index: usize, pointee: Type<'c>) {
        let context = self.into().get_type().get_context();
        let made = context.create_type_attribute(byref(), pointee.as_any_type_enum());
        self.into().add_attribute(AttributeLoc::Param(index as u32), made);
    }

    /// **Frees** a function that nothing uses, with its body.
    fn erase(self) {
        assert!(!self.as_value().is_used(), "{} is still used", self.name());
        // SAFETY: nothing in LLVM points to it any more.
        unsafe { self.into().delete() }
    }
}

impl<'c> FunctionExt<'c> for FunctionValue<'c> {}

fn byref() -> u32 {
    Attribute::get_named_enum_kind_id("byref")
}
