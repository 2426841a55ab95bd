//! Control flow inside the lowering of one instruction. No variable's slot may be written in it.

use super::{Code, Lanes, Scope};
use dxilc_llvm_glue::{BasicBlock, BlockExt, FunctionExt, IntPredicate, Value};
use dxilc_shader_ir::Intrinsic;

/// A chain of `if`s, one of which runs. Each arm gives the same kinds of value.
pub struct Arms<'c> {
    after: BasicBlock<'c>,
    results: Vec<(Lanes<'c>, BasicBlock<'c>)>,
    /// While an arm is open: the scope around it, and the block that tests for the next.
    open: Option<(Scope, Option<BasicBlock<'c>>)>,
}

impl<'c> Code<'_, 'c> {
    pub fn new_block(&self) -> BasicBlock<'c> {
        self.count(self.word(0));
        self.raw.block().function().append_block()
    }

    /// Goes on in `block`, which is placed so that blocks stand in the order in which they are filled.
    pub fn start_block(&self, block: BasicBlock<'c>) {
        let last = block.function().get_last_basic_block().filter(|&last| last != block);
        last.into_iter().for_each(|last| block.place_after(last));
        self.raw.position_at_end(block);
    }

    pub fn arms(&self) -> Arms<'c> {
        Arms { after: self.new_block(), results: Vec::new(), open: None }
    }

    /// Starts an arm; the last has no condition. Conditions are made before the first arm starts.
    pub fn start_arm(&self, arms: &mut Arms<'c>, condition: Option<Value<'c>>) {
        let otherwise = condition
            .filter(|condition| self.require(condition.ty() == self.raw.i1))
            .map(|condition| {
                let (then, otherwise) = (self.new_block(), self.new_block());
                self.raw.branch(condition, then, otherwise);
                self.start_block(then);
                otherwise
            });
        arms.open = Some((self.enter_scope(), otherwise));
    }

    pub fn end_arm(&self, arms: &mut Arms<'c>, results: Lanes<'c>) {
        let (outer, otherwise) = arms.open.take().expect("an arm was started");
        self.leave_scope(outer);
        arms.results.push((results, self.raw.block()));
        self.raw.jump(arms.after);
        if let Some(otherwise) = otherwise {
            self.start_block(otherwise);
        }
    }

    /// Returns the results of whichever arm ran.
    pub fn end_arms(&self, arms: Arms<'c>) -> Lanes<'c> {
        self.start_block(arms.after);
        self.merge_values(
            arms.after,
            &arms.results.iter().map(|(lanes, from)| (&lanes[..], *from)).collect::<Vec<_>>(),
        )
    }

    /// A phi for each lane in which the edges differ.
    pub fn merge_values(
        &self,
        block: BasicBlock<'c>,
        edges: &[(&[Value<'c>], BasicBlock<'c>)],
    ) -> Lanes<'c> {
        let first = edges[0].0;
        let alike = |lanes: &[Value<'c>]| {
            lanes.iter().map(|lane| lane.ty()).eq(first.iter().map(|lane| lane.ty()))
        };
        if !self.require(edges.iter().all(|edge| alike(edge.0))) {
            return first.into();
        }
        let merge = |(lane, &value): (usize, &Value<'c>)| {
            if edges.iter().all(|edge| edge.0[lane] == value) {
                return value;
            }
            let phi = self.count(block.prepend_phi(value.ty(), edges.len()));
            edges.iter().for_each(|edge| phi.add_incoming(edge.0[lane], edge.1));
            phi
        };
        first.iter().enumerate().map(merge).collect()
    }

    pub fn when(&self, condition: Value<'c>, emit: impl FnOnce()) {
        match condition.as_int() {
            Some(0) => {}
            Some(_) => emit(),
            None => {
                let mut arms = self.arms();
                self.start_arm(&mut arms, Some(condition));
                emit();
                self.end_arm(&mut arms, Lanes::new());
                self.raw.jump(arms.after);
                self.start_block(arms.after);
            }
        }
    }

    /// A loop that runs at least once. `body` turns the carried values into the next ones and says whether
    /// to go on. Returns the last ones.
    pub fn repeat<const N: usize>(
        &self,
        initial: [Value<'c>; N],
        body: impl FnOnce([Value<'c>; N]) -> ([Value<'c>; N], Value<'c>),
    ) -> [Value<'c>; N] {
        let (before, header, after) = (self.raw.block(), self.new_block(), self.new_block());
        self.raw.jump(header);
        self.start_block(header);
        let phis = initial.map(|value| header.prepend_phi(value.ty(), 2));
        // What the body computes from the phis must not be reused as if it came before the loop ended.
        let outer = self.enter_scope();
        let (next, again) = body(phis);
        self.leave_scope(outer);
        for ((phi, first), next) in phis.into_iter().zip(initial).zip(next) {
            phi.add_incoming(first, before);
            phi.add_incoming(
                if self.require(next.ty() == phi.ty()) { next } else { first },
                self.raw.block(),
            );
        }
        self.raw.branch(again, header, after);
        self.start_block(after);
        next
    }

    /// Has the `threads` of a workgroup take turns at the numbers below `count`.
    pub fn take_turns(&self, threads: u32, count: Value<'c>, emit: impl FnOnce(Value<'c>)) {
        let is_inside = |index| self.compare(IntPredicate::ULT, index, count);
        self.repeat([self.call(Intrinsic::ThreadIndexInGroup, &[])], |[index]| {
            self.when(is_inside(index), || emit(index));
            let next = self.plus(index, threads);
            ([next], is_inside(next))
        });
    }
}
