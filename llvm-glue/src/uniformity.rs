//! LLVM's analysis of the values in which lanes may differ.

use crate::{BlockExt, FunctionExt, FunctionValue, Value, shim};

/// It holds for the function as it was, and must not be asked after a change.
pub struct Uniformity<'c>(*mut shim::DxilcUniformity, FunctionValue<'c>);

impl<'c> Uniformity<'c> {
    /// A call of one of `pure` is uniform if its operands are. No other call is, and no load.
    pub fn of(function: FunctionValue<'c>, pure: &[FunctionValue<'c>]) -> Self {
        assert!(!function.is_declaration());
        // SAFETY: the function has a body, and the list is passed with its length.
        Self(unsafe { shim::dxilc_uniformity_new(function, pure.as_ptr(), pure.len()) }, function)
    }

    /// Whether the lanes that run an instruction together agree on one of its operands.
    pub fn is_uniform(&self, instruction: Value<'c>, operand: usize) -> bool {
        assert!(instruction.block().function() == self.1 && operand < instruction.operand_count());
        // SAFETY: the analysis is alive, and is of the function that has this operand.
        unsafe { shim::dxilc_is_uniform(self.0, instruction.as_instruction(), operand as u32) }
    }
}

impl Drop for Uniformity<'_> {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `dxilc_uniformity_new`, and has no other owner.
        unsafe { shim::dxilc_uniformity_delete(self.0) }
    }
}
