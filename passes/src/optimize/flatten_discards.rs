//! `flatten-discards`: turns a branch to "discard and return" into a discard on a condition.
//!
//! ```text
//! br i1 %c, label %kill, label %rest            call void @shader.discard(i1 %c)
//! kill:                                         br label %rest
//!   call void @shader.discard(i1 true)
//!   ret void
//! ```
//!
//! The lane then runs the rest as a helper, whose writes are dropped. That is done only where nothing in
//! the rest could rely on the lane being gone: no loop, no array, no descriptor index, no wave operation.

use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, Census, FunctionExt, Opcode, Value};
use dxilc_shader_ir::{Effects, Intrinsic, Result};

pub(crate) const PASS: Pass = Pass { name: "flatten-discards", has_work, run };

fn has_work(unit: &Unit<'_, '_>) -> bool {
    let is_single = |it: &dxilc_shader_ir::Resource| {
        it.count == Some(1) && it.binding != dxilc_shader_ir::Binding::Heap
    };
    // In a library, the caller goes on after a return.
    unit.survey.has(Intrinsic::Discard)
        && unit.interface.exports().is_empty()
        && !unit.survey.census.intersects(Census::LOOPS | Census::MEMORY)
        && unit.survey.described(unit.table).all(|(function, info)| match info {
            Some(info) => info.effects != Effects::Wave && !info.across_wave,
            None => function.name().starts_with("llvm."),
        })
        && unit.interface.resources.iter().all(is_single)
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let editor = unit.editor();
    let mut changed = false;
    for discard in unit.survey.calls(Intrinsic::Discard).into_iter().filter(|&it| ends_the_lane(it))
    {
        let kill = discard.block();
        for block in kill.predecessors().collect::<Vec<_>>() {
            let branch = block.terminator().expect("a block has one");
            let (Some(Opcode::Br), Some(condition)) = (branch.opcode(), branch.condition()) else {
                continue;
            };
            let Some((side, rest)) = branch.successors().enumerate().find(|it| it.1 != kill) else {
                continue;
            };
            editor.position_before(branch);
            let kills = if side == 1 { condition } else { editor.with(Opcode::Xor, condition, 1) };
            editor.intrinsic(Intrinsic::Discard, &[kills]);
            editor.jump(rest);
            branch.erase();
            changed = true;
        }
    }
    Ok(changed)
}

/// Whether a discard is all that its block does before the shader returns.
fn ends_the_lane(discard: Value<'_>) -> bool {
    let mut next = discard.next();
    if let Some(jump) =
        next.filter(|it| it.opcode() == Some(Opcode::Br) && it.condition().is_none())
    {
        next = jump.successors().next().and_then(|block| block.first());
    }
    discard.operand(0).as_int() == Some(1)
        && discard.previous().is_none()
        && next.and_then(Value::opcode) == Some(Opcode::Return)
}
