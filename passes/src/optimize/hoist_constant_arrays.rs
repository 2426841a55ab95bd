//! `hoist-constant-arrays`: makes a constant global of each array that is only ever given constants.
//!
//! A shader that fills a table element by element would otherwise do so in each thread, in memory that
//! a GPU is short of. Reading an element before it is written is undefined, so the order does not matter.

use crate::analysis::pointers::element_index;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, Census, FunctionExt, Opcode, TypeKind, Value};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass = Pass {
    name: "hoist-constant-arrays",
    has_work: |unit| unit.survey.census.contains(Census::ALLOCAS),
    run,
};

/// Longer than any table that is written out, and short enough to hold its values here.
const MAX_LENGTH: u64 = 1 << 16;

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let entries = unit.module.definitions().filter_map(|function| function.blocks().next());
    let allocas: Vec<_> = entries
        .flat_map(|it| it.instructions())
        .filter(|it| it.opcode() == Some(Opcode::Alloca))
        .collect();
    let mut changed = false;
    for alloca in allocas {
        let Some((table, stores)) = contents(alloca) else { continue };
        let global = unit.module.add_table("table", table);
        stores.into_iter().for_each(Value::erase);
        alloca.replace(global);
        changed = true;
    }
    Ok(changed)
}

/// The array's one value and the stores that make it, if each element gets at most one constant.
fn contents(alloca: Value<'_>) -> Option<(Value<'_>, Vec<Value<'_>>)> {
    let array = alloca.allocated_type();
    let (TypeKind::Array(length @ 1..=MAX_LENGTH), Some(element)) = (array.kind(), array.element())
    else {
        return None;
    };
    let (mut values, mut stores) = (vec![None; length as usize], Vec::new());
    for user in alloca.users() {
        let index = element_index(user, array);
        let (is_element, index) = (index.is_some(), index.map_or(Some(0), Value::as_int));
        for access in user.users().filter(|_| is_element).chain((!is_element).then_some(user)) {
            match access.opcode()? {
                Opcode::Load => {}
                Opcode::Store => {
                    let value = access.operand(0);
                    let is_number = value.as_int().or(value.as_float_bits()).is_some();
                    let slot = values.get_mut(index? as usize)?;
                    if !is_number || value.ty() != element || *slot.get_or_insert(value) != value {
                        return None;
                    }
                    stores.push(access);
                }
                _ => return None,
            }
        }
    }
    let values: Vec<_> = values.into_iter().map(|value| value.unwrap_or(element.zero())).collect();
    (!stores.is_empty()).then(|| (element.constant_array(&values), stores))
}
