//! Dominators of a graph whose nodes are numbers. With its edges reversed, they are post-dominators.

/// The dominator tree of the nodes that a root reaches.
#[non_exhaustive]
pub struct Dominators {
    /// In reverse postorder.
    pub order: Vec<usize>,
    /// Each node's place in `order`.
    pub rank: Vec<usize>,
    /// Each node's immediate dominator. The root's is itself.
    pub parent: Vec<usize>,
}

impl Dominators {
    /// The rank and the parent of a node that the root does not reach.
    pub const UNREACHED: usize = usize::MAX;

    /// The iterative algorithm of Cooper, Harvey and Kennedy.
    pub fn of(root: usize, successors: &[Vec<usize>], predecessors: &[Vec<usize>]) -> Self {
        let order = reverse_postorder(root, successors);
        let mut rank = vec![Self::UNREACHED; successors.len()];
        let mut parent = rank.clone();
        order.iter().enumerate().for_each(|(place, &node)| rank[node] = place);
        parent[root] = root;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &node in &order[1..] {
                let known = predecessors[node].iter().copied();
                let known = known.filter(|&from| parent[from] != Self::UNREACHED);
                let common = known.reduce(|mut a, mut b| {
                    while a != b {
                        if rank[a] > rank[b] { a = parent[a] } else { b = parent[b] }
                    }
                    a
                });
                let common = common.unwrap_or(Self::UNREACHED);
                changed |= std::mem::replace(&mut parent[node], common) != common;
            }
        }
        Self { order, rank, parent }
    }
}

fn reverse_postorder(root: usize, successors: &[Vec<usize>]) -> Vec<usize> {
    let mut visited = vec![false; successors.len()];
    visited[root] = true;
    let (mut order, mut path) = (Vec::new(), vec![(root, successors[root].iter())]);
    while let Some((node, rest)) = path.last_mut() {
        match rest.find(|&&next| !visited[next]) {
            Some(&next) => {
                visited[next] = true;
                path.push((next, successors[next].iter()));
            }
            None => {
                order.push(*node);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
