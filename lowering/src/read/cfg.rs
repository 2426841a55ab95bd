//! A function's control flow: dominators, loops, and an order in which to lower its blocks.

use crate::limits;
use dxilc_core::dominators::Dominators;
use dxilc_shader_ir::{Error, Result};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::ops::Range;

pub type Successors = SmallVec<[u32; 2]>;

#[derive(Default)]
pub struct Block {
    pub label: u32,
    /// The words after the label.
    pub words: Range<usize>,
    /// Labels while the function is read, then indices.
    pub successors: Successors,
    /// The merge block that a loop header names: a label, then an index.
    pub loop_merge: Option<u32>,
    /// The variables and parameters that it may write. A loop header has those of its whole loop.
    pub writes: SmallVec<[u32; 4]>,
    pub has_wave_operation: bool,
    /// See [`super::Function::inlined_size`].
    pub inlined_size: usize,

    pub dominator: u32,
    pub is_loop_header: bool,
    /// The header of the loop that this block is inside for SPIR-V, but not for LLVM if it never
    /// leads back, now or once a branch has folded. Set only where that matters, which is for wave operations.
    pub leaves_loop: Option<u32>,
}

/// Fills in the blocks, and returns the reachable ones in a preorder of the dominator tree in which every
/// block comes after all that lead to it by a forward edge.
pub fn analyze(blocks: &mut [Block]) -> Result<Vec<u32>> {
    if let [only] = blocks
        && only.successors.is_empty()
    {
        return Ok(vec![0]);
    }
    let successors = |block: u32| blocks[block as usize].successors.iter().copied();
    let graph = Dominators::of_forward_edges(0, blocks.len(), |block| block as usize, successors);
    if graph.predecessors(0).next().is_some() {
        return Err(Error::invalid("a branch leads to the function's first block"));
    }
    if let Some(header) = graph.second_entry() {
        let label = blocks[header as usize].label;
        return Err(Error::invalid(format!(
            "the loop through block %{label} has more than one way in"
        )));
    }
    for &block in &graph.order {
        blocks[block as usize].dominator = graph.dominator(block);
    }
    let tree = Tree { preorder: graph.preorder(), graph };
    find_loops(&tree, blocks)?;
    Ok(tree.preorder)
}

struct Tree {
    graph: Dominators<u32>,
    preorder: Vec<u32>,
}

impl Tree {
    /// The blocks that a header dominates and its merge block does not, in preorder. None without a merge.
    fn construct(&self, header: u32, merge: Option<u32>) -> impl Iterator<Item = usize> {
        let span = self.graph.subtree(header);
        let after = match merge.map(|merge| self.graph.subtree(merge)) {
            Some(after) if !after.is_empty() && span.contains(&after.start) => after,
            Some(_) => span.end..span.end,
            None => span.clone(),
        };
        (span.start..after.start)
            .chain(after.end..span.end)
            .map(|place| self.preorder[place] as usize)
    }
}

fn find_loops(tree: &Tree, blocks: &mut [Block]) -> Result<()> {
    let graph = &tree.graph;
    let has_wave_operation = blocks.iter().any(|block| block.has_wave_operation);
    let mut last_found_in = vec![u32::MAX; blocks.len()];
    let mut depths = vec![0; blocks.len()];
    // Outer loops come first, so a header still has only its own writes when they are collected.
    for (rank, &header) in graph.order.iter().enumerate() {
        let mut pending: Vec<_> =
            graph.predecessors(header).take_while(|&from| graph.rank(from) >= rank).collect();
        let Some(&latch) = pending.first() else { continue };
        if depths[header as usize] >= limits::LOOP_DEPTH {
            return Err(Error::limit(format!("loops nest more than {} deep", limits::LOOP_DEPTH)));
        }

        let mut writes = std::mem::take(&mut blocks[header as usize].writes);
        last_found_in[header as usize] = header;
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut last_found_in[block as usize], header) != header {
                depths[block as usize] += 1;
                writes.extend_from_slice(&blocks[block as usize].writes);
                pending.extend(graph.predecessors(block));
            }
        }
        writes.sort_unstable();
        writes.dedup();
        blocks[header as usize].writes = writes;
        blocks[header as usize].is_loop_header = true;

        if has_wave_operation {
            let repeats = |block: u32| last_found_in[block as usize] == header;
            let leaving = may_leave(tree, blocks, [header, latch], repeats);
            mark_leaving(tree, blocks, header, &leaving);
        }
    }
    Ok(())
}

/// The blocks of a loop that never repeat it, and those that would not if a branch after them folded.
/// A block that each round passes is none of them: without its way back there is no loop.
fn may_leave(
    tree: &Tree,
    blocks: &[Block],
    [header, latch]: [u32; 2],
    repeats: impl Fn(u32) -> bool,
) -> FxHashSet<u32> {
    let inside = tree.construct(header, blocks[header as usize].loop_merge);
    let leaves = |&block: &usize| {
        !repeats(block as u32) || !blocks[block].successors.iter().all(|&to| repeats(to))
    };
    let mut pending: Vec<_> = inside.filter(leaves).map(|block| block as u32).collect();
    let mut leaving = FxHashSet::default();
    while let Some(block) = pending.pop() {
        if !tree.graph.dominates(block, latch) && leaving.insert(block) {
            pending.extend(tree.graph.predecessors(block).filter(|&it| repeats(it)));
        }
    }
    leaving
}

/// Sets `leaves_loop` on those of the blocks in `leaving` that have wave operations.
fn mark_leaving(tree: &Tree, blocks: &mut [Block], header: u32, leaving: &FxHashSet<u32>) {
    let mut nested = FxHashSet::default();
    for block in tree.construct(header, blocks[header as usize].loop_merge).skip(1) {
        if nested.contains(&block) {
            continue;
        }
        let leaves = leaving.contains(&(block as u32));
        // An edge out of two loops at once is more than drivers can structure, so the block after an
        // inner loop stands for all of it.
        match blocks[block].loop_merge {
            Some(after) => {
                let inner = || tree.construct(block as u32, Some(after));
                blocks[after as usize].has_wave_operation |=
                    leaves && inner().any(|it| blocks[it].has_wave_operation);
                nested.extend(inner());
            }
            None if leaves && blocks[block].has_wave_operation => {
                blocks[block].leaves_loop = Some(header)
            }
            None => {}
        }
    }
}
