//! The functions of `shim/*.cpp`.

use llvm_sys::prelude::{
    LLVMBasicBlockRef, LLVMBuilderRef, LLVMContextRef, LLVMModuleRef, LLVMTypeRef, LLVMValueRef,
};

#[repr(C)]
pub struct DxilcOptimizer([u8; 0]);

/// Lives as long as its context.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct AttributeList(usize);

unsafe extern "C" {
    /// llvm-sys declares an enum, which cannot hold the 0 that stands for "no instruction".
    #[link_name = "LLVMGetInstructionOpcode"]
    pub fn instruction_opcode(value: LLVMValueRef) -> u32;

    pub fn dxilc_build_binary(
        builder: LLVMBuilderRef,
        opcode: llvm_sys::LLVMOpcode,
        left: LLVMValueRef,
        right: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn dxilc_build_extract(
        builder: LLVMBuilderRef,
        aggregate: LLVMValueRef,
        index: u32,
    ) -> LLVMValueRef;
    pub fn dxilc_callee(value: LLVMValueRef) -> LLVMValueRef;
    pub fn dxilc_scalar_width(ty: LLVMTypeRef) -> i32;
    pub fn dxilc_parameters(ty: LLVMTypeRef, count: &mut usize) -> *const LLVMTypeRef;
    pub fn dxilc_is_relaxed(value: LLVMValueRef) -> bool;
    pub fn dxilc_census(module: LLVMModuleRef) -> u32;
    pub fn dxilc_drop_dead_constant_users(constant: LLVMValueRef);
    pub fn dxilc_argument_alignment(call: LLVMValueRef, position: u32) -> u64;
    pub fn dxilc_operand(value: LLVMValueRef, index: usize) -> LLVMValueRef;
    pub fn dxilc_copy_arguments(call: LLVMValueRef, to: *mut LLVMValueRef);
    pub fn dxilc_build_call(
        builder: LLVMBuilderRef,
        function: LLVMValueRef,
        arguments: *const LLVMValueRef,
        count: usize,
    ) -> LLVMValueRef;
    pub fn dxilc_expression_hash(instruction: LLVMValueRef) -> u64;
    pub fn dxilc_stand_in_for(kept: LLVMValueRef, other: LLVMValueRef) -> bool;
    pub fn dxilc_attribute_list(context: LLVMContextRef, bits: u32) -> AttributeList;
    pub fn dxilc_set_attribute_list(function: LLVMValueRef, list: AttributeList);
    pub fn dxilc_get_attributes(function: LLVMValueRef) -> u32;
    pub fn dxilc_add_function(
        module: LLVMModuleRef,
        name: *const u8,
        length: usize,
        ty: LLVMTypeRef,
    ) -> LLVMValueRef;
    pub fn dxilc_const_float(ty: LLVMTypeRef, bits: u64) -> LLVMValueRef;
    pub fn dxilc_get_float_bits(value: LLVMValueRef, bits: &mut u64) -> bool;
    pub fn dxilc_get_int(value: LLVMValueRef, bits: &mut u64) -> bool;
    pub fn dxilc_add_incoming(phi: LLVMValueRef, value: LLVMValueRef, block: LLVMBasicBlockRef);
    pub fn dxilc_prepend_phi(block: LLVMBasicBlockRef, ty: LLVMTypeRef, edges: u32)
    -> LLVMValueRef;
    pub fn dxilc_move_before(instruction: LLVMValueRef, position: LLVMValueRef);
    pub fn dxilc_comes_before(first: LLVMValueRef, second: LLVMValueRef) -> bool;
    pub fn dxilc_split_block(first_of_tail: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn dxilc_block_number(block: LLVMBasicBlockRef) -> u32;
    pub fn dxilc_is_removable(instruction: LLVMValueRef) -> bool;
    pub fn dxilc_may_write(instruction: LLVMValueRef) -> bool;
    pub fn dxilc_simplify(instruction: LLVMValueRef) -> LLVMValueRef;
    pub fn dxilc_unsigned_max(value: LLVMValueRef, module: LLVMModuleRef) -> u64;
    pub fn dxilc_known_zero_bits(value: LLVMValueRef, module: LLVMModuleRef) -> u64;
    pub fn dxilc_remove_unreachable_blocks(function: LLVMValueRef) -> bool;
    pub fn dxilc_set_relaxed(value: LLVMValueRef, relaxed: bool);
    pub fn dxilc_metadata_tuple(
        context: LLVMContextRef,
        items: *const LLVMValueRef,
        count: usize,
        self_first: bool,
    ) -> LLVMValueRef;
    pub fn dxilc_erase_named_metadata(module: LLVMModuleRef, name: *const std::ffi::c_char);

    pub fn dxilc_free_struct_name(context: LLVMContextRef, name: *const std::ffi::c_char);

    pub fn dxilc_optimizer_new() -> *mut DxilcOptimizer;
    pub fn dxilc_optimizer_delete(optimizer: *mut DxilcOptimizer);
    pub fn dxilc_optimizer_run(
        optimizer: *mut DxilcOptimizer,
        function: LLVMValueRef,
        pass: u8,
    ) -> bool;
    pub fn dxilc_optimizer_forget(optimizer: *mut DxilcOptimizer);
}
