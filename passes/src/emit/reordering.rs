//! Lets a thread see its own writes after it has been reordered.
//!
//! Vulkan promises that. In Direct3D the thread may go on with another cache, so a resource that it
//! writes and reads must be `reordercoherent`, and a barrier must come first.

use crate::Job;
use crate::analysis::survey::Survey;
use crate::editor::Editor;
use dxilc_llvm_glue::FunctionExt;
use dxilc_shader_ir::{Intrinsic, Role, Use};
use std::collections::BTreeSet;

/// The operands of `BarrierByMemoryType`: UAVs, in the scope of reordering.
const BARRIER: [u32; 2] = [1, 8];

/// Gives the numbers of those resources.
pub(super) fn add_barriers<'c>(job: &Job<'_, 'c>, survey: &mut Survey<'c>) -> Vec<usize> {
    if job.interface.original.is_some() || !survey.has(Intrinsic::Reorder) {
        return Vec::new();
    }
    let (mut read, mut written) = (BTreeSet::new(), BTreeSet::new());
    for (function, info) in survey.described(job.table) {
        for parameter in info.iter().flat_map(|info| info.parameters.iter()) {
            let Role::Resource(usage, _) = parameter.role else { continue };
            let calls = function.as_value().users();
            for number in calls.filter_map(|call| call.operand(parameter.position).as_int()) {
                read.extend(matches!(usage, Use::Load | Use::Atomic).then_some(number as usize));
                written
                    .extend(matches!(usage, Use::Store | Use::Atomic).then_some(number as usize));
            }
        }
    }
    let both = Vec::from_iter(read.intersection(&written).copied());
    if !both.is_empty() {
        let editor = Editor::new(job.module);
        for call in survey.calls(Intrinsic::Reorder) {
            editor.position_before(call);
            editor.intrinsic(Intrinsic::BarrierOfTypes, &BARRIER.map(|it| editor.word(it)));
        }
        *survey = Survey::of(job.module);
    }
    both
}
