//! `mark-uneven-copies`: keeps dxil-spirv from reading a constant buffer in place of a local array.
//!
//! It does so where every store copies a word of the buffer, and takes the words to be evenly spaced
//! even if they are not, as in an array of `mat3`, or if elements are left out, as where only its diagonal
//! is read. One store of anything else stops it.

use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, Census, FunctionExt, Opcode, Value};
use dxilc_shader_ir::{Intrinsic, Result};

pub(crate) const PASS: Pass = Pass {
    name: "mark-uneven-copies",
    has_work: |unit| {
        unit.survey.census.contains(Census::ALLOCAS) && unit.survey.has(Intrinsic::UniformRow)
    },
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let (editor, mut changed) = (unit.editor(), false);
    for entry in unit.module.definitions().filter_map(|function| function.blocks().next()) {
        let is_array = |it: &Value<'_>| it.opcode() == Some(Opcode::Alloca);
        let Some(start) = entry.instructions().find(|it| !is_array(it)) else { continue };
        let arrays: Vec<_> = entry.instructions().filter(is_array).collect();
        for array in arrays.into_iter().filter(|&it| is_uneven_copy(it) == Some(true)) {
            let ty = array.allocated_type();
            let Some(element) = ty.element() else { continue };
            editor.position_before(if array.comes_before(start) {
                start
            } else {
                array.next().expect("a block has an end")
            });
            editor.store(element.zero(), editor.gep(ty, array, &[editor.word(0); 2]));
            changed = true;
        }
    }
    Ok(changed)
}

/// `None` if some store is no copy of a known word to a known element.
fn is_uneven_copy(array: Value<'_>) -> Option<bool> {
    let mut copies = Vec::new();
    for pointer in array.users().filter(|it| it.opcode() == Some(Opcode::GetElementPtr)) {
        for store in pointer.users().filter(|it| it.opcode() == Some(Opcode::Store)) {
            copies.push((pointer.operands().last()?.as_int()?, uniform_word(store.operand(0))?));
        }
    }
    copies.sort_unstable();
    let step = |pair: &[(u64, u64)]| (pair[1].0 - pair[0].0, pair[1].1.wrapping_sub(pair[0].1));
    let mut steps = copies.windows(2).map(step);
    let first = steps.next()?;
    Some(first.0 != 1 || steps.any(|it| it != first))
}

fn uniform_word(value: Value<'_>) -> Option<u64> {
    let row = (value.opcode() == Some(Opcode::ExtractValue)).then(|| value.operand(0))?;
    row.callee().and_then(Intrinsic::of).filter(|&it| it == Intrinsic::UniformRow)?;
    Some(4 * row.arguments().last()?.as_int()? + u64::from(value.aggregate_indices()[0]))
}
