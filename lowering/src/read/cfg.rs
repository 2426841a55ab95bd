//! A function's control flow: dominators, loops, and an order in which to lower its blocks.

use crate::limits;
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

    pub dominator: u32,
    pub is_loop_header: bool,
    /// The header of the loop that this block is inside for SPIR-V, but not for LLVM if it never
    /// leads back, now or once a branch has folded. Set only where that matters, which is for wave operations.
    pub leaves_loop: Option<u32>,
}

const UNREACHED: u32 = u32::MAX;

/// Fills in the blocks, and returns the reachable ones in a preorder of the dominator tree in which every
/// block comes after all that lead to it by a forward edge.
pub fn analyze(blocks: &mut [Block]) -> Result<Vec<u32>> {
    if let [only] = blocks
        && only.successors.is_empty()
    {
        return Ok(vec![0]);
    }
    let graph = Graph::new(blocks);
    if !graph.predecessors[0].is_empty() {
        return Err(Error::invalid("a branch leads to the function's first block"));
    }
    let tree = Tree::new(&graph, blocks);
    find_loops(&graph, &tree, blocks)?;
    Ok(tree.preorder)
}

struct Graph {
    reverse_postorder: Vec<u32>,
    /// Each block's place in `reverse_postorder`.
    rank: Vec<u32>,
    predecessors: Vec<Successors>,
}

impl Graph {
    fn new(blocks: &[Block]) -> Self {
        let mut rank = vec![UNREACHED; blocks.len()];
        let mut predecessors = vec![Successors::new(); blocks.len()];
        let mut order = Vec::with_capacity(blocks.len());
        let mut path = vec![(0, blocks[0].successors.len())];
        rank[0] = 0;
        while let Some((block, unvisited)) = path.last_mut() {
            // Successors are taken from the last, so that the first comes first in the result.
            let Some(index) = unvisited.checked_sub(1) else {
                order.push(*block);
                path.pop();
                continue;
            };
            *unvisited = index;
            let next = blocks[*block as usize].successors[index];
            predecessors[next as usize].push(*block);
            if rank[next as usize] == UNREACHED {
                rank[next as usize] = 0;
                path.push((next, blocks[next as usize].successors.len()));
            }
        }
        order.reverse();
        for (place, &block) in order.iter().enumerate() {
            rank[block as usize] = place as u32;
        }
        Self { reverse_postorder: order, rank, predecessors }
    }

    fn is_forward(&self, from: u32, to: u32) -> bool {
        self.rank[from as usize] < self.rank[to as usize]
    }
}

struct Tree {
    preorder: Vec<u32>,
    /// The part of `preorder` that each block dominates.
    spans: Vec<Range<u32>>,
}

impl Tree {
    /// One sweep over the forward edges finds the dominators of a reducible graph; `find_loops` refuses others.
    fn new(graph: &Graph, blocks: &mut [Block]) -> Self {
        let below_entry = &graph.reverse_postorder[1..];
        for &block in below_entry {
            let forward = graph.predecessors[block as usize]
                .iter()
                .copied()
                .filter(|&from| graph.is_forward(from, block));
            let common = forward.reduce(|mut a, mut b| {
                while a != b {
                    let later = if graph.is_forward(a, b) { &mut b } else { &mut a };
                    *later = blocks[*later as usize].dominator;
                }
                a
            });
            blocks[block as usize].dominator =
                common.expect("the search reached it by a forward edge");
        }

        let mut sizes = vec![1; blocks.len()];
        for &block in below_entry.iter().rev() {
            sizes[blocks[block as usize].dominator as usize] += sizes[block as usize];
        }
        // A span grows as the block's children are placed.
        let mut spans = vec![0..0; blocks.len()];
        let mut preorder = vec![0; graph.reverse_postorder.len()];
        spans[0] = 0..1;
        for &block in below_entry {
            let parent = &mut spans[blocks[block as usize].dominator as usize];
            let start = parent.end;
            parent.end += sizes[block as usize];
            spans[block as usize] = start..start + 1;
            preorder[start as usize] = block;
        }
        Self { preorder, spans }
    }

    /// The blocks that a header dominates and its merge block does not, in preorder. None without a merge.
    fn construct(&self, header: u32, merge: Option<u32>) -> impl Iterator<Item = usize> {
        let span = &self.spans[header as usize];
        let after = match merge.map(|merge| &self.spans[merge as usize]) {
            Some(after) if !after.is_empty() && span.contains(&after.start) => after.clone(),
            Some(_) => span.end..span.end,
            None => span.clone(),
        };
        (span.start..after.start)
            .chain(after.end..span.end)
            .map(|place| self.preorder[place as usize] as usize)
    }

    fn dominates(&self, above: u32, below: u32) -> bool {
        self.spans[above as usize].contains(&self.spans[below as usize].start)
    }
}

fn find_loops(graph: &Graph, tree: &Tree, blocks: &mut [Block]) -> Result<()> {
    let has_wave_operation = blocks.iter().any(|block| block.has_wave_operation);
    let mut last_found_in = vec![UNREACHED; blocks.len()];
    let mut depths = vec![0; blocks.len()];
    // Outer loops come first, so a header still has only its own writes when they are collected.
    for &header in &graph.reverse_postorder {
        let mut pending: Vec<u32> = graph.predecessors[header as usize]
            .iter()
            .copied()
            .filter(|&from| !graph.is_forward(from, header))
            .collect();
        let Some(&latch) = pending.first() else { continue };
        let label = blocks[header as usize].label;
        if pending.iter().any(|&latch| !tree.dominates(header, latch)) {
            return Err(Error::invalid(format!(
                "the loop through block %{label} has more than one way in"
            )));
        }
        if depths[header as usize] >= limits::LOOP_DEPTH {
            return Err(Error::limit(format!("loops nest more than {} deep", limits::LOOP_DEPTH)));
        }

        let mut writes = std::mem::take(&mut blocks[header as usize].writes);
        last_found_in[header as usize] = header;
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut last_found_in[block as usize], header) != header {
                depths[block as usize] += 1;
                writes.extend_from_slice(&blocks[block as usize].writes);
                pending.extend_from_slice(&graph.predecessors[block as usize]);
            }
        }
        writes.sort_unstable();
        writes.dedup();
        blocks[header as usize].writes = writes;
        blocks[header as usize].is_loop_header = true;

        if has_wave_operation {
            let repeats = |block: u32| last_found_in[block as usize] == header;
            let leaving = may_leave(graph, tree, blocks, [header, latch], repeats);
            mark_leaving(tree, blocks, header, &leaving);
        }
    }
    Ok(())
}

/// The blocks of a loop that never repeat it, and those that would not if a branch after them folded.
/// A block that each round passes is none of them: without its way back there is no loop.
fn may_leave(
    graph: &Graph,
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
        if !tree.dominates(block, latch) && leaving.insert(block) {
            pending.extend(graph.predecessors[block as usize].iter().filter(|&&it| repeats(it)));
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
