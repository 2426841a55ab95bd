//! Which columns of its signatures a shader's code reads and writes.

use dxilc_bitcode::{Module, Op, TypeId};
use dxilc_ops::OpTable;
use dxilc_ops::semantics::Role;

use crate::program::EntryPoint;

/// Sets each element's usage mask and dynamic mask.
pub(crate) fn mark_used_columns(module: &Module, entry: &mut EntryPoint, ops: &OpTable) {
    const OUTPUTS: u8 = 1;
    let mut signatures = [&mut entry.inputs, &mut entry.outputs, &mut entry.patch_or_primitive];
    for element in signatures.iter_mut().flat_map(|signature| signature.iter_mut()) {
        (element.usage_mask, element.dynamic_mask) = (0, 0);
    }
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    for (_, instruction, operands) in bodies.flat_map(|body| body.iter()) {
        let int = |value| module.operand_int(value).and_then(|int| usize::try_from(int).ok());
        if let (Op::Call { callee, .. }, &[opcode, id, row, column, ..]) = (instruction.op, operands)
            && module[callee].name.starts_with("dx.op.")
            && let Some(op) = int(opcode).and_then(|opcode| ops.op(opcode as u32))
            && let Some(&Role::Element(signature)) = ops.semantics_of(op).roles.first()
            // A hull shader that reads its own output does not thereby write it.
            && (signature != OUTPUTS || instruction.ty == TypeId::VOID)
            && let Some(element) = int(id).and_then(|id| signatures[usize::from(signature)].get_mut(id))
            && let Some(column @ ..4) = int(column)
        {
            element.usage_mask |= 1 << column;
            element.dynamic_mask |= u8::from(int(row).is_none()) << column;
        }
    }
}
