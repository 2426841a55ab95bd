//! Changes to the edges between blocks.

use crate::analysis::cfg::phis;
use crate::editor::Editor;
use dxilc_llvm_glue::{BasicBlock, BlockExt, FunctionExt, Value};

/// Leads the edges from `sources` to `target` through one new block, and returns that block's branch.
pub(crate) fn merge_edges<'c>(
    editor: &Editor<'_, 'c>,
    sources: &[BasicBlock<'c>],
    target: BasicBlock<'c>,
) -> Value<'c> {
    let join = target.function().append_block();
    join.place_after(sources[sources.len() - 1]);
    editor.position_at_end(join);
    let onward = editor.jump(target);
    for phi in phis(target).collect::<Vec<_>>() {
        let (kept, merged) =
            (target.prepend_phi(phi.ty(), 2), join.prepend_phi(phi.ty(), sources.len()));
        for (value, from) in phi.incoming() {
            if sources.contains(&from) { merged } else { kept }.add_incoming(value, from);
        }
        kept.add_incoming(merged, join);
        phi.replace(kept);
    }
    for branch in sources.iter().filter_map(|source| source.terminator()) {
        let successors: Vec<_> = branch.successors().collect();
        for (index, _) in successors.iter().enumerate().filter(|(_, to)| **to == target) {
            branch.set_successor(index, join);
        }
    }
    onward
}
