//! A graph of what depends on what, and the sources that each of its nodes reaches.

pub(super) type Node = u32;

const END: u32 = u32::MAX;

pub(super) struct Graph {
    /// For each node, the first of its edges.
    first: Vec<u32>,
    /// The node that is depended on, and the next edge of the same dependent.
    edges: Vec<(Node, u32)>,
}

impl Graph {
    pub fn with_capacity(nodes: usize) -> Self {
        Self { first: Vec::with_capacity(nodes), edges: Vec::with_capacity(2 * nodes) }
    }

    /// Returns the first of the new nodes.
    pub fn add_nodes(&mut self, count: usize) -> Node {
        let start = self.first.len();
        self.first.resize(start + count, END);
        start as Node
    }

    #[inline]
    pub fn depend(&mut self, dependent: Node, on: Node) {
        let next = std::mem::replace(&mut self.first[dependent as usize], self.edges.len() as u32);
        self.edges.push((on, next));
    }

    /// For each of the first `wanted` nodes, the bits of all sources that it depends on.
    ///
    /// One depth-first walk, in which the nodes of a cycle get one answer (DeRemer and Pennello).
    pub fn reach(&self, wanted: Node, sources: &[(Node, u128)]) -> Vec<u128> {
        if sources.is_empty() {
            return vec![0; wanted as usize];
        }
        let mut bits = vec![0u128; self.first.len()];
        sources.iter().for_each(|&(node, own)| bits[node as usize] |= own);
        // 0 before a node is met, then the least height in `open` that it leads to, and `END` at last.
        let mut low = vec![0u32; self.first.len()];
        // Most nodes depend only on earlier ones, and need no walk.
        for node in wanted as usize..self.first.len() {
            let mut edge = self.first[node];
            while let Some(&(on, next)) = self.edges.get(edge as usize)
                && low[on as usize] == END
            {
                (bits[node], edge) = (bits[node] | bits[on as usize], next);
            }
            low[node] = if edge == END { END } else { 0 };
        }
        let mut open = Vec::with_capacity(64);
        // A node, its height in `open`, and the edge that it has come to.
        let mut path = Vec::<(usize, u32, u32)>::with_capacity(64);
        for root in 0..wanted as usize {
            let mut entering = (low[root] == 0).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    open.push(node);
                    low[node] = open.len() as u32;
                    path.push((node, low[node], self.first[node]));
                }
                let Some(&mut (node, height, ref mut edge)) = path.last_mut() else { break };
                while let Some(&(on, next)) = self.edges.get(*edge as usize) {
                    let on = on as usize;
                    if low[on] == 0 {
                        entering = Some(on);
                        break;
                    }
                    (low[node], bits[node]) = (low[node].min(low[on]), bits[node] | bits[on]);
                    *edge = next;
                }
                if entering.is_none() {
                    path.pop();
                    if low[node] == height {
                        for member in open.drain(height as usize - 1..) {
                            (low[member], bits[member]) = (END, bits[node]);
                        }
                    }
                }
            }
        }
        bits.truncate(wanted as usize);
        bits
    }
}
