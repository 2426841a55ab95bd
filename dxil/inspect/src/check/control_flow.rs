//! The shape of a function's blocks: loops, phis, and whether values are defined before their use.

use dxilc_bitcode::{Body, InstructionId, Op, Value};
use dxilc_core::dominators::Dominators;

use super::{Code, Faults, Rule};

pub(super) struct Graph {
    /// By instruction.
    block_of: Vec<usize>,
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
    tree: Dominators<usize>,
}

impl Graph {
    fn of(body: &Body) -> Option<Self> {
        let count = body.block_count() as usize;
        let (mut block_of, mut successors) = (Vec::new(), Vec::<Vec<usize>>::new());
        for (_, instruction, operands) in body.iter() {
            block_of.push(successors.len());
            if instruction.op.is_terminator() {
                successors.push(operands.iter().filter_map(as_block).collect());
            }
        }
        if block_of.last()? + 1 != count || successors.iter().flatten().any(|&block| block >= count)
        {
            return None;
        }
        let mut predecessors = vec![Vec::new(); count];
        for (block, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&target| predecessors[target].push(block));
        }
        let tree =
            Dominators::of_forward_edges(0, count, |it| it, |it| successors[it].iter().copied());
        Some(Self { block_of, successors, predecessors, tree })
    }

    /// Everything dominates a block that cannot be reached.
    fn dominates(&self, a: usize, b: usize) -> bool {
        !self.tree.reaches(b) || self.tree.dominates(a, b)
    }

    /// Whether every path to the second instruction passes the first.
    pub fn precedes(&self, first: InstructionId, second: InstructionId) -> bool {
        match [first, second].map(|id| self.block_of[id.index()]) {
            [a, b] if a == b => first < second || !self.tree.reaches(b),
            [a, b] => self.dominates(a, b),
        }
    }

    /// The same of the blocks that they are in.
    pub fn block_precedes(&self, first: InstructionId, second: InstructionId) -> bool {
        self.dominates(self.block_of[first.index()], self.block_of[second.index()])
    }

    fn reaches_an_exit(&self) -> Vec<bool> {
        let mut reaches: Vec<bool> = self.successors.iter().map(Vec::is_empty).collect();
        let mut pending: Vec<usize> = (0..reaches.len()).filter(|&block| reaches[block]).collect();
        while let Some(block) = pending.pop() {
            pending.extend(
                self.predecessors[block]
                    .iter()
                    .filter(|&&from| !std::mem::replace(&mut reaches[from], true)),
            );
        }
        reaches
    }
}

fn as_block(value: &Value) -> Option<usize> {
    match value {
        Value::Block(block) => Some(block.index()),
        _ => None,
    }
}

pub(super) fn check(code: Code, faults: &mut Faults) -> Option<Graph> {
    let name = &code.function.name;
    let Some(graph) = Graph::of(code.body) else {
        faults.add(Rule::Bitcode, format_args!("the blocks of {name} are incomplete"));
        return None;
    };
    if !graph.predecessors[0].is_empty() {
        faults.add(Rule::PhiEdges, format_args!("a branch goes to the first block of {name}"));
    }
    if let Some(target) = graph.tree.second_entry() {
        faults.add(
            Rule::IrreducibleLoop,
            format_args!("the loop through block {target} of {name} has two entrances"),
        );
        // One sweep has not found the dominators of such a graph.
        return None;
    }
    let reaches_an_exit = graph.reaches_an_exit();
    if let Some(block) = graph.tree.order.iter().find(|&&block| !reaches_an_exit[block]) {
        faults.add(
            Rule::EndlessLoop,
            format_args!("no path leads from block {block} of {name} to a return"),
        );
    }
    check_values(code, &graph, faults);
    Some(graph)
}

fn check_values(code: Code, graph: &Graph, faults: &mut Faults) {
    let mut phis_allowed = true;
    for (id, instruction, operands) in code.body.iter() {
        let (user, block) = (id.index(), graph.block_of[id.index()]);
        let is_defined = if instruction.op == Op::Phi {
            let mut edges: Vec<_> =
                operands.chunks(2).map(|it| (as_block(&it[1]), it[0])).collect();
            edges.sort_unstable_by_key(|edge| edge.0);
            let sources = edges.iter().filter_map(|edge| edge.0);
            let is_complete =
                !edges.is_empty() && sources.eq(graph.predecessors[block].iter().copied());
            let is_torn = edges.windows(2).any(|it| it[0].0 == it[1].0 && it[0].1 != it[1].1);
            if !phis_allowed || !is_complete || is_torn {
                faults.add_at(
                    Rule::PhiEdges,
                    code,
                    user,
                    "a phi must open its block and have one value for each edge",
                );
                continue;
            }
            operands.chunks(2).all(|pair| match *pair {
                [Value::Instruction(value), Value::Block(from)] => {
                    graph.dominates(graph.block_of[value.index()], from.index())
                }
                _ => true,
            })
        } else {
            phis_allowed = instruction.op.is_terminator();
            operands.iter().all(|operand| match *operand {
                Value::Instruction(value) => graph.precedes(value, id),
                _ => true,
            })
        };
        if !is_defined {
            faults.add_at(
                Rule::Dominance,
                code,
                user,
                "an operand is not defined on every path to its use",
            );
        }
    }
}
