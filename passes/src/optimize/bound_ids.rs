//! `bound-ids`: gives the ids of a thread the ranges that follow from the size of its group.
//!
//! ```text
//! %x = call i32 @shader.thread.id.in.group(i32 0), !range !{i32 0, i32 8}
//! ```
//!
//! LLVM's analyses read these, so tests against the size fold, and signed divisions become shifts.

use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::{Intrinsic, Result};

pub(crate) const PASS: Pass = Pass {
    name: "bound-ids",
    has_work: |unit| {
        use Intrinsic::*;
        [ThreadIdInGroup, ThreadIndexInGroup, LaneIndex, LaneCount]
            .iter()
            .any(|&it| unit.survey.has(it))
    },
    run,
};

const MOST_LANES: u32 = 128;

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let context = unit.module.context();
    let bound = |call: Value<'_>, end: u32| match end {
        0 => {}
        1 => call.replace(context.word(0)),
        _ => {
            let range = context.metadata_node(&[0, end].map(|it| context.word(it).into()));
            call.set_metadata(context.get_kind_id("range"), Some(range));
        }
    };
    let calls = |intrinsic| unit.survey.calls(intrinsic).into_iter();
    calls(Intrinsic::LaneIndex).for_each(|call| bound(call, MOST_LANES));
    calls(Intrinsic::LaneCount).for_each(|call| bound(call, MOST_LANES + 1));
    // In a library, one function may serve groups of several sizes.
    if let ([entry], []) = (&unit.interface.entries[..], unit.interface.exports())
        && let Some(size) = entry.modes.workgroup_size
    {
        let count = size.into_iter().fold(1, u32::saturating_mul);
        calls(Intrinsic::ThreadIndexInGroup).for_each(|call| bound(call, count));
        for call in calls(Intrinsic::ThreadIdInGroup) {
            if let Some(&end) = call.operand(0).as_int().and_then(|axis| size.get(axis as usize)) {
                bound(call, end);
            }
        }
    }
    Ok(true)
}
