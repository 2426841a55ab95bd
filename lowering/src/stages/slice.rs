//! The part of a function that some instructions depend on, through values, variables and branches.
//!
//! Unlike the removal of dead code, a slice leaves out side effects that were not asked for, and loops.

use super::graph::Blocks;
use crate::state::{Lowerer, Result};
use dxilc_llvm_glue::{BasicBlock, BlockExt, FunctionExt, FunctionValue, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Slice<'c> {
    function: FunctionValue<'c>,
    kept: FxHashSet<Value<'c>>,
    /// The blocks that hold a kept instruction.
    needed: Blocks<'c>,
    /// By variable.
    stores: FxHashMap<Value<'c>, Vec<Value<'c>>>,
    /// For each block that leads to a needed one: a rank that falls along the way, and the block at its end.
    routes: FxHashMap<BasicBlock<'c>, (usize, BasicBlock<'c>)>,
}

impl<'c> Slice<'c> {
    pub fn new(function: FunctionValue<'c>) -> Self {
        let mut stores = FxHashMap::<_, Vec<_>>::default();
        for store in function.instructions().filter(|it| it.opcode() == Some(Opcode::Store)) {
            let address = store.operand(1);
            let is_element = address.opcode() == Some(Opcode::GetElementPtr);
            stores
                .entry(if is_element { address.operand(0) } else { address })
                .or_default()
                .push(store);
        }
        let (kept, needed, routes) = Default::default();
        Self { function, kept, needed, stores, routes }
    }

    pub fn contains(&self, instruction: Value<'c>) -> bool {
        self.kept.contains(&instruction)
    }

    /// Adds `roots`, the returns, and all that they depend on.
    pub fn keep(
        &mut self,
        lowerer: &mut Lowerer<'_, 'c>,
        roots: impl IntoIterator<Item = Value<'c>>,
    ) -> Result<()> {
        let function = self.function;
        let terminators = || function.blocks().filter_map(BasicBlock::terminator);
        let mut pending: Vec<_> =
            terminators().filter(|it| it.successors().len() == 0).chain(roots).collect();
        while !pending.is_empty() {
            while let Some(instruction) = pending.pop() {
                if !self.kept.insert(instruction) {
                    continue;
                }
                self.needed.insert(instruction.block());
                pending.extend(instruction.operands().filter(|it| it.is_instruction()));
                pending.extend(self.stores.remove(&instruction).into_iter().flatten());
                if instruction.opcode() == Some(Opcode::Phi) {
                    pending.extend(instruction.incoming().filter_map(|edge| edge.1.terminator()));
                }
            }
            self.find_routes();
            lowerer.spend(8 * self.routes.len())?;
            pending.extend(terminators().filter(|&it| !self.contains(it) && self.decides(it)));
        }
        Ok(())
    }

    fn find_routes(&mut self) {
        let mut queue: Vec<_> =
            self.function.blocks().filter(|it| self.needed.contains(it)).collect();
        self.routes = queue.iter().map(|&block| (block, (0, block))).collect();
        let mut next = 0;
        while let Some(&block) = queue.get(next) {
            next += 1;
            let end = self.routes[&block].1;
            for before in block.predecessors() {
                self.routes.entry(before).or_insert_with(|| {
                    queue.push(before);
                    (next, end)
                });
            }
        }
    }

    /// Whether it depends on this branch which needed block comes next.
    fn decides(&self, branch: Value<'c>) -> bool {
        let mut ends =
            branch.successors().filter_map(|it| self.routes.get(&it)).map(|route| route.1);
        ends.next().is_some_and(|first| ends.any(|end| end != first))
    }

    /// Erases all else.
    pub fn cut_out(self, lowerer: &Lowerer<'_, 'c>) {
        let raw = &lowerer.code.raw;
        let rank =
            |block: &BasicBlock<'c>| self.routes.get(block).map_or(usize::MAX, |route| route.0);
        let others: Vec<_> =
            self.function.instructions().filter(|&it| !self.contains(it)).collect();
        for instruction in others {
            if instruction.next().is_none() {
                if instruction.successors().len() == 1 {
                    continue;
                }
                raw.position_before(instruction);
                raw.jump(instruction.successors().min_by_key(rank).expect("returns are kept"));
            } else if instruction.is_used() {
                instruction.replace_uses(instruction.ty().undef());
            }
            instruction.erase();
        }
        self.function.remove_unreachable_blocks();
    }
}
