//! `mark-invariant`: makes precise all that feeds an invariant output.
//!
//! Two shaders that compute such an output alike must get the same bits, so neither we nor the driver
//! may rearrange that arithmetic. This runs before any pass that would.

use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, FunctionExt, Opcode, Value};
use dxilc_shader_ir::{Intrinsic, Result};
use rustc_hash::FxHashSet;

pub(crate) const PASS: Pass = Pass {
    name: "mark-invariant",
    has_work: |unit| {
        unit.interface.entries.iter().flat_map(|it| &it.varyings).any(|it| it.invariant)
    },
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let is_invariant = |call: &Value<'_>| {
        let (function, mut entries) = (call.block().function(), unit.interface.entries.iter());
        let entry = entries.find(|it| it.function_names().any(|name| name == function.name()));
        let entry = entry.or(unit.interface.entries.first()).zip(call.operand(0).as_int());
        let varying = entry.and_then(|(entry, index)| entry.varyings.get(index as usize));
        varying.is_some_and(|varying| varying.invariant)
    };
    let mut pending: Vec<_> =
        unit.survey.calls(Intrinsic::Output).into_iter().filter(is_invariant).collect();
    let everything = || unit.module.definitions().flat_map(|function| function.instructions());

    let mut seen = FxHashSet::default();
    let (mut has_stores, mut has_branches) = (false, false);
    while let Some(value) = pending.pop() {
        let Some(opcode) = value.opcode().filter(|_| seen.insert(value)) else { continue };
        value.set_relaxed(false);
        pending.extend(value.operands());
        // Any store may feed a load, and any branch may decide which way a value came.
        if opcode == Opcode::Load && !std::mem::replace(&mut has_stores, true) {
            pending.extend(everything().filter(|it| it.opcode() == Some(Opcode::Store)));
        }
        let depends_on_path = opcode == Opcode::Phi
            || (value.may_write_memory() && value.block().predecessors().next().is_some());
        if depends_on_path && !std::mem::replace(&mut has_branches, true) {
            pending.extend(everything().filter_map(Value::condition));
        }
    }
    Ok(false)
}
