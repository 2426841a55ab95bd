//! `flatten-pointers`: leaves each access to memory with one `getelementptr` into a flat array.
//!
//! DXIL has typed pointers, no nested arrays, no bytes, and no phi of groupshared pointers, while LLVM
//! makes byte offsets, chains of GEPs and phis across objects. So each pointer is reduced to an object
//! and an index. Objects that one pointer may point into become one.
//!
//! ```text
//! %p = select i1 %c, ptr @a, ptr @b             %i = select i1 %c, i32 1, i32 9
//! %q = getelementptr i8, ptr %p, i32 4          %q = getelementptr [16 x float], ptr @a.b, i32 0, i32 %i
//! %v = load i32, ptr %q                         %f = load float, ptr %q
//!                                               %v = bitcast float %f to i32
//! ```
//!
//! A constant index past the end, which the validator refuses, reads zero and writes nothing. A struct
//! that an op or the caller sees keeps its type, and its pointers are rebuilt from their offsets.

mod groups;
mod members;
mod rewrite;
mod storage;

use crate::analysis::cfg::in_dominance_order;
use crate::analysis::pointers::{element_index, object_type};
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{
    BlockExt, Census, FunctionExt, FunctionValue, Opcode, Type, TypeKind, Value,
};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass = Pass {
    name: "flatten-pointers",
    has_work: |unit| unit.survey.census.contains(Census::MEMORY),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let keeps_16_bits = super::widen_integers::keeps_16_bits(unit);
    let mut instructions = unit.module.definitions().flat_map(FunctionValue::instructions);
    if instructions.all(|instruction| is_flat(instruction, keeps_16_bits)) {
        return Ok(false);
    }
    // `reg2mem` keeps pointers in variables.
    let holds_pointer =
        |it: Value<'_>| access(it).is_some_and(|(_, ty)| matches!(ty.kind(), TypeKind::Pointer(_)));
    if unit.module.definitions().flat_map(FunctionValue::instructions).any(holds_pointer) {
        unit.run_llvm(&[dxilc_llvm_glue::Pass::Sroa])?;
    }
    let editor = unit.editor();
    let code: Vec<_> = unit.module.definitions().flat_map(in_dominance_order).collect();
    let groups = groups::Groups::find(unit.module, &code)?;
    let storage =
        groups.list.iter().map(|group| storage::Storage::make(&editor, group, keeps_16_bits));
    let storage = storage.collect::<Result<Vec<_>>>()?;
    rewrite::run(&editor, &code, &groups, &storage)?;
    crate::optimize::remove_dead_code::run(unit);
    Ok(true)
}

fn is_pointer(value: Value<'_>) -> bool {
    matches!(value.ty().kind(), TypeKind::Pointer(_))
}

/// The position of the address among the operands of an access to memory, and the type accessed.
fn access(instruction: Value<'_>) -> Option<(usize, Type<'_>)> {
    match instruction.opcode()? {
        Opcode::Load => Some((0, instruction.ty())),
        Opcode::Store => Some((1, instruction.operand(0).ty())),
        Opcode::AtomicRMW | Opcode::AtomicCmpXchg => Some((0, instruction.operand(1).ty())),
        _ => None,
    }
}

fn is_storable(ty: Type<'_>, keeps_16_bits: bool) -> bool {
    matches!(ty.bits(), 32 | 64) || (ty.bits() == 16 && keeps_16_bits)
}

/// Whether an instruction already has the form that this pass leaves, as the lowering's mostly do.
fn is_flat(instruction: Value<'_>, keeps_16_bits: bool) -> bool {
    if let Some((position, ty)) = access(instruction) {
        let is_atomic =
            matches!(instruction.opcode(), Some(Opcode::AtomicRMW | Opcode::AtomicCmpXchg));
        let address = instruction.operand(position);
        let is_shared = address.ty().kind() == TypeKind::Pointer(dxilc_shader_ir::GROUP_SHARED);
        let is_lone_scalar =
            address.opcode() == Some(Opcode::Alloca) && address.allocated_type() == ty;
        return is_storable(ty, keeps_16_bits)
            && !is_lone_scalar
            && element_at(address) == Some(ty)
            && (!is_atomic || (ty.is_int() && is_shared));
    }
    match instruction.opcode() {
        Some(Opcode::Alloca) => instruction.block().predecessors().next().is_none(),
        Some(Opcode::GetElementPtr) => element_at(instruction).is_some(),
        Some(Opcode::Call) => {
            instruction.arguments().all(|it| !is_pointer(it) || object_type(it).is_some())
        }
        Some(Opcode::ICmp | Opcode::PtrToInt) => !is_pointer(instruction.operand(0)),
        _ => !is_pointer(instruction),
    }
}

/// The element that a pointer names, if it is an object or one GEP into a flat array.
fn element_at(pointer: Value<'_>) -> Option<Type<'_>> {
    if let Some(ty) = object_type(pointer) {
        return Some(
            ty.element().filter(|_| matches!(ty.kind(), TypeKind::Array(1..))).unwrap_or(ty),
        );
    }
    let array = object_type(pointer.operands().next()?)?;
    let (TypeKind::Array(length), index) = (array.kind(), element_index(pointer, array)?) else {
        return None;
    };
    let is_within = index.as_int().is_none_or(|index| index < length);
    array.element().filter(|_| index.ty().bits() == 32 && is_within)
}
