//! The shape of a function's blocks: loops, phis, and whether values are defined before their use.

use dxilc_bitcode::{Body, Op, Value};
use dxilc_core::dominators::Dominators;

use super::{Code, Faults, Rule};

struct Graph {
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
        let tree = Dominators::of(0, count, |it| it, |it| successors[it].iter().copied());
        Some(Self { block_of, successors, predecessors, tree })
    }

    /// Everything dominates a block that cannot be reached.
    fn dominates(&self, a: usize, b: usize) -> bool {
        !self.tree.reaches(b) || self.tree.dominates(a, b)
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

pub(super) fn check(code: Code, faults: &mut Faults) {
    let name = &code.function.name;
    let Some(graph) = Graph::of(code.body) else {
        return faults.add(Rule::Bitcode, format_args!("the blocks of {name} are incomplete"));
    };
    if !graph.predecessors[0].is_empty() {
        faults.add(Rule::PhiEdges, format_args!("a branch goes to the first block of {name}"));
    }
    if let Some(target) = graph.tree.second_entry() {
        faults.add(
            Rule::IrreducibleLoop,
            format_args!("the loop through block {target} of {name} has two entrances"),
        );
    }
    let reaches_an_exit = graph.reaches_an_exit();
    if let Some(block) = graph.tree.order.iter().find(|&&block| !reaches_an_exit[block]) {
        faults.add(
            Rule::EndlessLoop,
            format_args!("no path leads from block {block} of {name} to a return"),
        );
    }
    check_values(code, &graph, faults);
}

fn check_values(code: Code, graph: &Graph, faults: &mut Faults) {
    let mut phis_allowed = true;
    for (id, instruction, operands) in code.body.iter() {
        let (user, block) = (id.index(), graph.block_of[id.index()]);
        let is_defined = if instruction.op == Op::Phi {
            let mut sources: Vec<usize> = operands.iter().filter_map(as_block).collect();
            sources.sort_unstable();
            if !phis_allowed || sources != graph.predecessors[block] {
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
            operands.iter().all(|operand| match operand {
                Value::Instruction(value) if graph.block_of[value.index()] == block => {
                    value.index() < user || !graph.tree.reaches(block)
                }
                Value::Instruction(value) => graph.dominates(graph.block_of[value.index()], block),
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
