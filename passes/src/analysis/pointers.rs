//! What a pointer points at.

use dxilc_llvm_glue::{
    FunctionExt, FunctionValue, Module, Opcode, Type, TypeKind, Value, ValueKind,
};
use smallvec::SmallVec;

/// What an `alloca` or a global holds.
pub(crate) fn object_type(pointer: Value<'_>) -> Option<Type<'_>> {
    match pointer.kind() {
        ValueKind::Global => Some(pointer.global_type()),
        _ => (pointer.opcode() == Some(Opcode::Alloca)).then(|| pointer.allocated_type()),
    }
}

/// The struct that the name of an intrinsic such as `shader.ray.trace.struct.Payload` ends in.
pub(crate) fn payload_of<'c>(
    module: &Module<'c>,
    intrinsic: FunctionValue<'c>,
) -> Option<Type<'c>> {
    let name = intrinsic.name();
    Some(module.context().named_structure(&name[name.find(".struct.")? + 1..], &[]))
}

/// The index of a GEP that names one element of an array of the type `array`.
pub(crate) fn element_index<'c>(gep: Value<'c>, array: Type<'c>) -> Option<Value<'c>> {
    let is_element = gep.opcode().or(gep.expression_opcode()) == Some(Opcode::GetElementPtr)
        && (gep.gep_source_type(), gep.operand_count()) == (array, 3)
        && gep.operand(1).as_int() == Some(0);
    is_element.then(|| gep.operand(2))
}

/// A GEP as a constant and a sum of indices times strides, in bytes.
pub(crate) fn gep_terms<'c>(
    module: &Module<'c>,
    gep: Value<'c>,
) -> (i64, SmallVec<[(Value<'c>, u64); 2]>) {
    let (mut ty, mut constant, mut terms) = (gep.gep_source_type(), 0i64, SmallVec::new());
    for (depth, index) in gep.operands().skip(1).enumerate() {
        if depth > 0 && ty.kind() == TypeKind::Struct {
            let field = index.as_int().expect("a field's number is a constant") as usize;
            constant = constant.wrapping_add(module.offset_of(ty, field) as i64);
            ty = ty.fields().nth(field).expect("the verifier has checked the number");
            continue;
        }
        if depth > 0 {
            ty = ty.element().expect("only structs, arrays and vectors are indexed");
        }
        match index.as_signed() {
            Some(index) => {
                constant = constant.wrapping_add(index.wrapping_mul(module.size_of(ty) as i64))
            }
            None if index.is_undefined() => {}
            None => terms.push((index, module.size_of(ty))),
        }
    }
    (constant, terms)
}
