//! The functions of `shim/*.cpp`. Each handle is passed as the one pointer that it holds.
//! A function is `safe` where the types of its parameters say all that it needs.

use crate::{BasicBlock, FunctionValue, MetadataValue, Pass, Type, Value};
use inkwell::types::{FloatType, StructType};
use inkwell::values::{CallSiteValue, GlobalValue, InstructionValue as Instruction};
use llvm_sys::error::LLVMErrorRef;
use llvm_sys::prelude::{LLVMBuilderRef, LLVMContextRef, LLVMModuleRef};
use llvm_sys::target::LLVMTargetDataRef;
use std::{
    ffi::{c_char, c_void},
    ptr::NonNull,
};

#[repr(C)]
pub struct DxilcOptimizer([u8; 0]);

#[repr(C)]
pub struct DxilcUniformity([u8; 0]);

/// Lives as long as its context.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct AttributeList(usize);

// `ir.cpp` and `census.cpp`.
unsafe extern "C" {
    /// llvm-sys declares an enum, which cannot hold the 0 that stands for "no instruction".
    #[link_name = "LLVMGetInstructionOpcode"]
    pub safe fn opcode_or_zero(value: Value) -> u32;
    pub fn dxilc_build_call<'c>(
        builder: LLVMBuilderRef,
        function: FunctionValue<'c>,
        arguments: *const Value,
        count: usize,
    ) -> Option<Value<'c>>;
    pub fn dxilc_build_float_arithmetic<'c>(
        builder: LLVMBuilderRef,
        opcode: llvm_sys::LLVMOpcode,
        left: Value<'c>,
        right: Value<'c>,
    ) -> Option<Value<'c>>;
    pub fn dxilc_add_function<'c>(
        module: LLVMModuleRef,
        name: *const u8,
        length: usize,
        ty: Type<'c>,
    ) -> FunctionValue<'c>;
    pub safe fn dxilc_callee<'c>(value: Value<'c>) -> Option<FunctionValue<'c>>;
    pub safe fn dxilc_argument_count(value: Value) -> usize;
    /// Negative for a float, and 0 for what is no number.
    pub safe fn dxilc_scalar_width(ty: Type) -> i32;
    pub safe fn dxilc_is_relaxed(value: Value) -> bool;
    pub safe fn dxilc_get_int(value: Value, bits: &mut u64) -> bool;
    pub safe fn dxilc_attribute_list(in_context_of: Type, bits: u32) -> AttributeList;
    pub fn dxilc_set_attribute_list(function: FunctionValue, list: AttributeList);
    pub safe fn dxilc_get_attributes(function: FunctionValue) -> u32;
    pub safe fn dxilc_const_float<'c>(ty: FloatType<'c>, bits: u64) -> Value<'c>;
    pub safe fn dxilc_get_float_bits(value: Value, bits: &mut u64) -> bool;
    pub safe fn dxilc_subtypes<'c>(ty: Type<'c>, count: &mut usize) -> Option<NonNull<Type<'c>>>;
    pub safe fn dxilc_prepend_phi<'c>(block: BasicBlock<'c>, ty: Type, edges: u32) -> Value<'c>;
    pub safe fn dxilc_move_before(instruction: Instruction, position: Instruction);
    pub safe fn dxilc_comes_before(first: Instruction, second: Instruction) -> bool;
    pub safe fn dxilc_split_block<'c>(first_of_tail: Instruction<'c>) -> BasicBlock<'c>;
    pub safe fn dxilc_drop_dead_constant_users(global: GlobalValue);
    pub safe fn dxilc_argument_alignment(call: CallSiteValue, position: u32) -> u64;
    pub safe fn dxilc_operand_count(value: Value) -> usize;
    pub safe fn dxilc_operand<'c>(value: Value<'c>, index: usize) -> Option<Value<'c>>;
    pub safe fn dxilc_expression_hash(instruction: Instruction) -> u64;
    pub safe fn dxilc_stand_in_for(kept: Instruction, other: Instruction) -> bool;
    pub safe fn dxilc_block_number(block: BasicBlock) -> u32;
    pub safe fn dxilc_is_removable(instruction: Instruction) -> bool;
    pub safe fn dxilc_is_speculatable(instruction: Instruction) -> bool;
    pub safe fn dxilc_make_convergent(call: CallSiteValue);
    pub safe fn dxilc_may_write(instruction: Instruction) -> bool;
    pub safe fn dxilc_simplify<'c>(instruction: Instruction<'c>) -> Option<Value<'c>>;
    pub fn dxilc_unsigned_max(value: Value, module: LLVMModuleRef) -> u64;
    pub fn dxilc_known_zero_bits(value: Value, module: LLVMModuleRef) -> u64;
    pub fn dxilc_remove_unreachable_blocks(function: FunctionValue) -> bool;
    pub safe fn dxilc_set_relaxed(value: Value, relaxed: bool);
    pub fn dxilc_self_tuple<'c>(rest: MetadataValue<'c>) -> MetadataValue<'c>;
    pub safe fn dxilc_free_struct_name(ty: StructType);
    pub fn dxilc_erase_named_metadata(module: LLVMModuleRef, name: *const u8, length: usize);
    pub fn dxilc_census(module: LLVMModuleRef) -> u32;
}

// `foreign.cpp`.
unsafe extern "C" {
    pub fn dxilc_read_foreign(
        context: LLVMContextRef,
        bytes: *const u8,
        length: usize,
        message: &mut *mut c_char,
        line_and_column: &mut [u32; 2],
    ) -> LLVMModuleRef;
    pub safe fn dxilc_inline_calls(function: FunctionValue) -> bool;
    pub fn dxilc_keep_only(module: LLVMModuleRef, kept: *const FunctionValue, count: usize);
    pub fn dxilc_drop_host_details(module: LLVMModuleRef);
    pub fn dxilc_drop_debug_info(module: LLVMModuleRef);
    pub fn dxilc_type_laid_out_otherwise<'c>(
        module: LLVMModuleRef,
        layout: LLVMTargetDataRef,
    ) -> Option<Type<'c>>;
    pub safe fn dxilc_expand_constant_users(global: GlobalValue);
}

// `passes.cpp`, `pipeline.cpp` and `target.cpp`.
unsafe extern "C" {
    pub safe fn dxilc_optimizer_new() -> *mut DxilcOptimizer;
    pub fn dxilc_optimizer_delete(it: *mut DxilcOptimizer);
    pub fn dxilc_optimizer_run(it: *mut DxilcOptimizer, on: FunctionValue, pass: Pass) -> bool;
    pub fn dxilc_optimizer_forget(it: *mut DxilcOptimizer);
    pub fn dxilc_run_pipeline(
        module: LLVMModuleRef,
        text: *const u8,
        length: usize,
    ) -> LLVMErrorRef;
    pub fn dxilc_uniformity_new(
        function: FunctionValue,
        pure: *const FunctionValue,
        count: usize,
    ) -> *mut DxilcUniformity;
    pub fn dxilc_uniformity_delete(it: *mut DxilcUniformity);
    pub fn dxilc_is_uniform(it: *const DxilcUniformity, user: Instruction, operand: u32) -> bool;
}

// `remarks.cpp`.
unsafe extern "C" {
    pub fn dxilc_start_remarks(
        context: LLVMContextRef,
        receive: extern "C" fn(*mut c_void, u32, *const u8, usize),
        data: *mut c_void,
    );
    pub fn dxilc_end_remarks(context: LLVMContextRef);
    pub fn dxilc_remark(on: Instruction, pass: *const c_char, text: *const u8, length: usize);
}

// `places.cpp`.
unsafe extern "C" {
    pub fn dxilc_set_place(builder: LLVMBuilderRef, module: LLVMModuleRef, place: u32);
    pub safe fn dxilc_place_of(instruction: Instruction) -> u32;
    pub safe fn dxilc_has_attachments(instruction: Instruction) -> bool;
    pub safe fn dxilc_assign<'c>(block: BasicBlock<'c>, piece: u32, value: Option<Value<'c>>);
    pub safe fn dxilc_assign_phi(phi: Instruction, piece: u32);
    pub fn dxilc_assignments_before(
        instruction: Instruction,
        receive: extern "C" fn(*mut c_void, u32, Option<Value<'_>>),
        data: *mut c_void,
    );
    pub fn dxilc_drop_loose_assignments(module: LLVMModuleRef);
    pub fn dxilc_drop_places(module: LLVMModuleRef);
}
