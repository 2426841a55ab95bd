//! How values flow through a module, from its inputs and the view ID to its outputs.
//!
//! As in DXC, a value depends on its operands and on the branches that decide whether it is computed, a
//! load on every store to its variable, and nothing flows through a resource. A phi also depends on the
//! branches that choose among its values, which DXC sees only where one of those is a constant.

use dxilc_bitcode::{Body, ConstantKind, Module, Op, Value};
use dxilc_core::dominators::Dominators;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{Graph, Node};
use crate::program::{Element, EntryPoint};

/// What a call does, by its callee.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Other,
    /// It has a body.
    Defined,
    ViewId,
    LoadInput,
    LoadPatchConstant,
    LoadOutput,
    StoreOutput,
    StoreThird,
}

impl Role {
    fn of(name: &str) -> Self {
        let rest = name.strip_prefix("dx.op.").unwrap_or_default();
        match &rest[..rest.bytes().position(|byte| byte == b'.').unwrap_or(rest.len())] {
            "viewID" => Self::ViewId,
            "loadInput" => Self::LoadInput,
            "loadPatchConstant" => Self::LoadPatchConstant,
            "loadOutputControlPoint" => Self::LoadOutput,
            "storeOutput" | "storeVertexOutput" => Self::StoreOutput,
            "storePatchConstant" | "storePrimitiveOutput" => Self::StoreThird,
            _ => Self::Other,
        }
    }
}

/// The nodes at which a kind of value enters, each with a bit for the scalars that it may be.
pub(super) type Sources = Vec<(Node, u128)>;

pub(super) struct Flow<'a> {
    module: &'a Module,
    entry: &'a EntryPoint,
    roles: SmallVec<[Role; 32]>,
    pub graph: Graph,
    /// The first node of each stream's output scalars, then that of the third signature's, and their end.
    pub outputs: [Node; 6],
    first_global: Node,
    /// A function's node stands for what it returns.
    first_function: Node,
    pub inputs: Sources,
    pub patch_constants: Sources,
    pub view_id: Sources,
}

impl<'a> Flow<'a> {
    /// `counts` are the scalars of the four streams and of the third signature.
    pub fn of(module: &'a Module, entry: &'a EntryPoint, counts: [usize; 5]) -> Self {
        let bodies = || module.functions.iter().map(|function| function.body.as_ref());
        let size = |body: &Body| body.instructions().len() + 2 * body.block_count() as usize;
        let others = counts.iter().sum::<usize>() + module.globals.len() + module.functions.len();
        let mut graph = Graph::with_capacity(others + bodies().flatten().map(size).sum::<usize>());
        let outputs = std::array::from_fn(|at| graph.add_nodes(counts.get(at).map_or(0, |&it| it)));
        let roles = module.functions.iter().map(|function| match function.body {
            Some(_) => Role::Defined,
            None => Role::of(&function.name),
        });
        let mut flow = Self {
            module,
            entry,
            roles: roles.collect(),
            outputs,
            first_global: graph.add_nodes(module.globals.len()),
            first_function: graph.add_nodes(module.functions.len()),
            graph,
            inputs: Vec::with_capacity(32),
            patch_constants: Vec::new(),
            view_id: Vec::new(),
        };
        for (function, body) in (flow.first_function..).zip(bodies()) {
            body.inspect(|body| flow.add_body(function, body));
        }
        flow
    }

    fn add_body(&mut self, function: Node, body: &Body) {
        let blocks = body.block_count();
        let first = self.graph.add_nodes(body.instructions().len());
        // For each block, whether it runs; then for each, which way it leaves.
        let runs = self.graph.add_nodes(2 * blocks as usize);
        let (leaves, mut block) = (runs + blocks, 0);
        let mut merged_pointers = FxHashMap::default();
        for (id, instruction, operands) in body.iter() {
            let ends_block = instruction.op.is_terminator();
            let node = if ends_block { leaves + block } else { first + id.0 };
            if (1..blocks).contains(&block) {
                self.graph.depend(node, runs + block);
            }
            let role = match instruction.op {
                Op::Call { callee, .. } => self.roles[callee.index()],
                _ => Role::Other,
            };
            // Where an output goes does not count, only what goes there.
            let is_output = matches!(role, Role::StoreOutput | Role::StoreThird);
            let used = if is_output { operands.get(4..5).unwrap_or_default() } else { operands };
            let may_address = !matches!(instruction.op, Op::Call { .. } | Op::Binary(..));
            for &operand in used {
                let on = match operand {
                    Value::Instruction(id) => Some(first + id.0),
                    Value::Block(from) if !ends_block && from.0 < blocks => Some(leaves + from.0),
                    Value::Constant(_) if may_address => self.global_in(operand),
                    _ => None,
                };
                on.inspect(|&on| self.graph.depend(node, on));
            }
            match instruction.op {
                Op::Call { callee, .. } if role == Role::Defined => {
                    self.graph.depend(node, self.first_function + callee.0)
                }
                Op::Call { .. } if role != Role::Other => self.add_access(node, role, operands),
                Op::Store { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } => {
                    self.add_write(body, first, (operands[0], node), &mut merged_pointers)
                }
                Op::Return => self.graph.depend(function, node),
                _ => {}
            }
            block += u32::from(ends_block);
        }
        if blocks > 1 {
            self.add_control(body, runs, leaves);
        }
    }

    /// The variable that a constant points into.
    fn global_in(&self, value: Value) -> Option<Node> {
        let Value::Constant(mut id) = value else { return None };
        loop {
            match &self.module[id].kind {
                ConstantKind::Global(global) => return Some(self.first_global + global.0),
                kind => id = *kind.operands().first()?,
            }
        }
    }

    /// Makes each variable that a pointer may point into depend on a write. Loads then depend on it
    /// through their own pointers. `merged` has a node for the writes through each phi or select.
    fn add_write(
        &mut self,
        body: &Body,
        first: Node,
        write: (Value, Node),
        merged: &mut FxHashMap<u32, Node>,
    ) {
        let mut pending = SmallVec::<[_; 4]>::from_elem(write, 1);
        while let Some((pointer, write)) = pending.pop() {
            let Value::Instruction(id) = pointer else {
                self.global_in(pointer).inspect(|&global| self.graph.depend(global, write));
                continue;
            };
            let operands = body.operands(&body[id]);
            let bases = match body[id].op {
                Op::Gep { .. } | Op::Cast(_) => &operands[..1],
                Op::Select => &operands[1..],
                Op::Phi => operands,
                _ => {
                    self.graph.depend(first + id.0, write);
                    continue;
                }
            };
            match *bases {
                // Going only backwards, this cannot circle.
                [base] if !matches!(base, Value::Instruction(base) if base >= id) => {
                    pending.push((base, write))
                }
                _ => {
                    let writes = *merged.entry(id.0).or_insert_with(|| {
                        let writes = self.graph.add_nodes(1);
                        pending.extend(bases.iter().map(|&base| (base, writes)));
                        writes
                    });
                    self.graph.depend(writes, write);
                }
            }
        }
    }

    fn add_access(&mut self, call: Node, role: Role, operands: &[Value]) {
        let signature = match role {
            Role::ViewId => return self.view_id.push((call, 1)),
            Role::LoadInput => &self.entry.inputs,
            Role::LoadOutput | Role::StoreOutput => &self.entry.outputs,
            _ => &self.entry.patch_or_primitive,
        };
        let Some((stream, mut scalars)) = self.scalars(signature, operands) else { return };
        let group = match role {
            Role::LoadInput => return self.inputs.push((call, scalars)),
            Role::LoadPatchConstant => return self.patch_constants.push((call, scalars)),
            Role::StoreThird => 4,
            _ => usize::from(stream % 4),
        };
        while scalars != 0 {
            let output = self.outputs[group] + scalars.trailing_zeros();
            scalars &= scalars - 1;
            match role {
                _ if output >= self.outputs[group + 1] => {}
                Role::LoadOutput => self.graph.depend(call, output),
                _ => self.graph.depend(output, call),
            }
        }
    }

    /// The stream and the scalars that a call names. A row that is no constant may be any.
    fn scalars(&self, signature: &[Element], operands: &[Value]) -> Option<(u8, u128)> {
        let number = |at: usize| u32::try_from(self.module.operand_int(*operands.get(at)?)?).ok();
        let element = signature.get(number(1)? as usize)?;
        let (start, column) = (element.row?, number(3)?.saturating_add(element.column.into()));
        let rows = number(2).map_or(0..element.rows(), |row| row..row.saturating_add(1));
        let rows = rows.map(|row| row.saturating_add(start)).filter(|&row| row < 32 && column < 4);
        Some((element.stream, rows.fold(0, |bits, row| bits | 1 << (4 * row + column))))
    }

    /// A branch decides on the blocks from each of its targets up to its own post-dominator.
    fn add_control(&mut self, body: &Body, runs: Node, leaves: Node) {
        let exit = body.block_count() as usize;
        let mut successors = Vec::with_capacity(exit + 1);
        let mut predecessors = vec![Vec::new(); exit + 1];
        for (_, _, operands) in body.iter().filter(|(_, it, _)| it.op.is_terminator()) {
            let targets = operands.iter().filter_map(|operand| match operand {
                Value::Block(target) => Some(target.index().min(exit)),
                _ => None,
            });
            let mut targets: Vec<_> = targets.collect();
            if targets.is_empty() {
                targets.push(exit);
            }
            targets.iter().for_each(|&target| predecessors[target].push(successors.len()));
            successors.push(targets);
        }
        let tree = Dominators::of(exit, exit + 1, |it| it, |it| predecessors[it].iter().copied());
        let after = |block| tree.reaches(block).then(|| tree.dominator(block));
        let mut last_branch = vec![exit; exit];
        for (branch, targets) in successors.iter().enumerate() {
            for mut block in targets.iter().copied() {
                while block < exit && Some(block) != after(branch) && last_branch[block] != branch {
                    self.graph.depend(runs + block as Node, leaves + branch as Node);
                    last_branch[block] = branch;
                    block = after(block).unwrap_or(exit);
                }
            }
        }
    }
}
