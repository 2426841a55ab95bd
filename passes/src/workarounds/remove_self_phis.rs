//! `remove-self-phis`: leaves no phi that has itself as a value, which vkd3d refuses.
//!
//! A loop has one back edge by now, so such a phi only keeps the value that it had on entry.
//!
//! ```text
//! %z = phi float [ %first, %entry ], [ %z, %latch ]      uses of %z become uses of %first
//! ```

use crate::analysis::cfg::phis;
use crate::edges::merge_edges;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BasicBlock, Census, FunctionExt, Opcode, Value};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass = Pass {
    name: "remove-self-phis",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let mut pending: Vec<_> = unit.module.definitions().flat_map(|it| it.blocks()).collect();
    let mut changed = false;
    while let Some(header) = pending.pop() {
        let mut phis = self_phis(header);
        if let Some(phi) = phis.iter().find(|&&phi| entry_value(phi).is_none()) {
            // The values on entry differ, so a phi in front of the loop chooses among them.
            let entries = phi.incoming().filter(|(value, _)| value != phi);
            let entries: Vec<_> = entries.map(|(_, from)| from).collect();
            merge_edges(&unit.editor(), &entries, header);
            phis = self_phis(header);
        }
        for phi in phis {
            let Some(value) = entry_value(phi) else { continue };
            // The phi of an outer loop may have got its own value back through this one.
            if value.opcode() == Some(Opcode::Phi) && pending.last() != Some(&value.block()) {
                pending.push(value.block());
            }
            phi.replace(value);
            changed = true;
        }
    }
    Ok(changed)
}

fn self_phis(block: BasicBlock<'_>) -> Vec<Value<'_>> {
    phis(block).filter(|&phi| phi.operands().any(|value| value == phi)).collect()
}

/// The one value that a phi has besides itself.
fn entry_value(phi: Value<'_>) -> Option<Value<'_>> {
    let mut others = phi.operands().filter(|&value| value != phi);
    others.next().filter(|&first| others.all(|value| value == first))
}
