//! Dominators of a graph whose nodes have small numbers. With its edges reversed, they are post-dominators.

use std::cmp::Reverse;
use std::ops::Range;

const UNREACHED: usize = usize::MAX;

/// The nodes that `root` reaches, each after all that dominate it, and a first successor before a second.
/// `number` gives each node a number of its own below `count`.
pub fn reverse_postorder<N: Copy, S: IntoIterator<Item = N>>(
    root: N,
    count: usize,
    number: impl Fn(N) -> usize,
    successors: impl Fn(N) -> S,
) -> Vec<N> {
    let (mut seen, mut order) = (vec![false; count], Vec::with_capacity(count));
    let mut stack = Vec::with_capacity(count + 1);
    stack.push((root, false));
    while let Some((node, is_finished)) = stack.pop() {
        if is_finished {
            order.push(node);
        } else if !std::mem::replace(&mut seen[number(node)], true) {
            stack.push((node, true));
            let unseen = successors(node).into_iter().filter(|&next| !seen[number(next)]);
            stack.extend(unseen.map(|next| (next, false)));
        }
    }
    order.reverse();
    order
}

/// The dominator tree of the nodes that a root reaches.
pub struct Dominators<N> {
    /// The nodes in [`reverse_postorder`]. A node's place here is its rank.
    pub order: Vec<N>,
    number: fn(N) -> usize,
    /// By number.
    ranks: Vec<usize>,
    /// The ranks of each edge's target and source, sorted. With the latest source first, the walks up
    /// the tree from a chain of early exits stay short.
    edges: Vec<(usize, Reverse<usize>)>,
    /// By rank.
    tree: Vec<Place>,
}

#[derive(Clone)]
struct Place {
    parent: usize,
    /// The part of a preorder of the tree that the node dominates.
    subtree: Range<usize>,
}

impl<N: Copy> Dominators<N> {
    /// Takes a graph as [`reverse_postorder`] does.
    pub fn of<S: IntoIterator<Item = N>>(
        root: N,
        count: usize,
        number: fn(N) -> usize,
        successors: impl Fn(N) -> S,
    ) -> Self {
        let mut this = Self::of_forward_edges(root, count, number, successors);
        if this.second_entry().is_some() {
            while this.sweep(|_, _| true) {}
            this.place_subtrees();
        }
        this
    }

    /// The same as [`Dominators::of`] unless there is a [`Dominators::second_entry`], and always one sweep.
    pub fn of_forward_edges<S: IntoIterator<Item = N>>(
        root: N,
        count: usize,
        number: fn(N) -> usize,
        successors: impl Fn(N) -> S,
    ) -> Self {
        let order = reverse_postorder(root, count, number, &successors);
        let mut ranks = vec![UNREACHED; count];
        order.iter().enumerate().for_each(|(rank, &node)| ranks[number(node)] = rank);
        let mut edges = Vec::with_capacity(2 * (order.len() - 1));
        for (from, &node) in order.iter().enumerate() {
            edges.extend(successors(node).into_iter().map(|to| (ranks[number(to)], Reverse(from))));
        }
        edges.sort_unstable();
        let mut tree = vec![Place { parent: UNREACHED, subtree: 0..0 }; order.len()];
        tree[0].parent = 0;
        let mut this = Self { order, number, ranks, edges, tree };
        this.sweep(|from, to| from < to);
        this.place_subtrees();
        this
    }

    /// Raises each edge's target until its parent is above the source, after Cooper, Harvey and Kennedy.
    fn sweep(&mut self, is_taken: impl Fn(usize, usize) -> bool) -> bool {
        let (tree, mut changed) = (&mut self.tree, false);
        for &(to, Reverse(from)) in self.edges.iter().filter(|edge| is_taken(edge.1.0, edge.0)) {
            let before = tree[to].parent;
            let (mut a, mut b) = (from, if before == UNREACHED { from } else { before });
            while a != b {
                if a > b { a = tree[a].parent } else { b = tree[b].parent }
            }
            tree[to].parent = a;
            changed |= a != before;
        }
        changed
    }

    fn place_subtrees(&mut self) {
        let tree = &mut self.tree;
        tree.iter_mut().for_each(|place| place.subtree = 0..1);
        for rank in (1..tree.len()).rev() {
            let Place { parent, subtree } = tree[rank].clone();
            tree[parent].subtree.end += subtree.end;
        }
        // Each subtree has its size by now. It starts again from its root, and grows as its children are placed.
        tree[0].subtree = 0..1;
        for rank in 1..tree.len() {
            let Place { parent, subtree } = tree[rank].clone();
            let start = tree[parent].subtree.end;
            tree[parent].subtree.end += subtree.len();
            tree[rank].subtree = start..start + 1;
        }
    }

    /// Where a node stands in `order`; past its end for one that is not reached.
    pub fn rank(&self, node: N) -> usize {
        self.ranks[(self.number)(node)]
    }

    pub fn reaches(&self, node: N) -> bool {
        self.rank(node) != UNREACHED
    }

    /// The nearest other node that dominates one that is reached; for the root, the root.
    pub fn dominator(&self, node: N) -> N {
        self.order[self.tree[self.rank(node)].parent]
    }

    /// False if either is not reached.
    pub fn dominates(&self, above: N, below: N) -> bool {
        self.subtree(below).next().is_some_and(|place| self.subtree(above).contains(&place))
    }

    /// The nodes, each followed at once by all that it dominates, and after the sources of its forward edges.
    pub fn preorder(&self) -> Vec<N> {
        let mut nodes = self.order.clone();
        self.order.iter().zip(&self.tree).for_each(|(&node, it)| nodes[it.subtree.start] = node);
        nodes
    }

    /// The part of [`Dominators::preorder`] that a node dominates.
    pub fn subtree(&self, node: N) -> Range<usize> {
        self.tree.get(self.rank(node)).map_or(0..0, |place| place.subtree.clone())
    }

    /// The source of each edge to a node from one that is reached, the latest first.
    pub fn predecessors(&self, node: N) -> impl Iterator<Item = N> {
        let to = self.rank(node);
        let edges = self.edges[self.edges.partition_point(|edge| edge.0 < to)..].iter();
        edges.take_while(move |edge| edge.0 == to).map(|edge| self.order[edge.1.0])
    }

    /// A node that an edge leads back to from outside what it dominates. A reducible graph has none.
    pub fn second_entry(&self) -> Option<N> {
        let backward = self.edges.iter().filter(|&&(to, Reverse(from))| from > to);
        let mut backward = backward.map(|&(to, Reverse(from))| (self.order[to], self.order[from]));
        backward.find(|&(to, from)| !self.dominates(to, from)).map(|edge| edge.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One node dominates another if the root cannot reach the second without the first.
    #[test]
    fn graphs_of_five_nodes_agree_with_the_definition() {
        for edges in (0..1 << 25).step_by(4099) {
            let successors =
                |from: usize| (0..5).filter(move |to| edges >> (5 * from + to) & 1 != 0);
            let tree = Dominators::of(0, 5, |node| node, successors);
            for above in 0..5 {
                let avoiding = |from| successors(from).filter(move |&to| to != above);
                let others = reverse_postorder(0, 5, |node| node, avoiding);
                for below in 0..5 {
                    let expected = tree.reaches(below) && (above == 0 || !others.contains(&below));
                    assert_eq!(tree.dominates(above, below), expected, "{edges:b}");
                }
            }
        }
    }
}
