//! Calls, which are always inlined, and the blocks and branches of a function.
//!
//! Blocks are lowered in a preorder of the dominator tree. Each branch leaves an [`Edge`] at its target,
//! and the target starts by joining its edges. A block that no edge reached is never lowered.

use super::dispatch::unknown;
use crate::limits;
use crate::read::{self, Function, Instruction};
use crate::state::{
    Carried, Changes, Lanes, Lowerer, Result, Scope, Stages, Stop, Val, too_large, wrong_types,
};
use dxilc_llvm_glue::{BasicBlock, BlockExt, Value};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::{LoopControl, Op, SelectionControl};
use smallvec::SmallVec;

struct Edge<'c> {
    from: BasicBlock<'c>,
    /// Since the end of the target's dominator.
    changes: Changes<'c>,
    /// The operands of the target's phis, or the returned value.
    values: Lanes<'c>,
}

struct Loop<'c> {
    header: BasicBlock<'c>,
    carried: Carried,
    phis: Lanes<'c>,
    control: LoopControl,
}

#[derive(Default)]
struct Target<'c> {
    edges: Vec<Edge<'c>>,
    /// Made when a conditional branch needs it. Otherwise a lone edge goes on in the block that it left.
    block: Option<BasicBlock<'c>>,
    /// The slots' mark at the block's end.
    mark: usize,
    entered_loop: Option<Box<Loop<'c>>>,
}

/// One inlined call. There is a target for each block, and a last one for the return.
struct Frame<'f, 'c> {
    function: &'f Function,
    targets: SmallVec<[Target<'c>; 2]>,
    first_slot: u32,
}

impl<'a, 'c> Lowerer<'a, 'c> {
    pub(crate) fn call(&mut self, inst: Instruction<'_>) -> Result<()> {
        let callee = self.function(inst.word(3)?, 0)?;
        if callee.parameters.len() != inst.rest(4).len() {
            return Err(wrong_types());
        }
        for (&(parameter, ty), &argument) in callee.parameters.iter().zip(inst.rest(4)) {
            self.alias(parameter, ty, argument)?;
        }
        match self.inline(&callee)? {
            Some(result) => self.define(inst, &result),
            None => Ok(()),
        }
    }

    /// Returns what the function returns; `None` if it never does.
    pub(crate) fn inline(&mut self, function: &Function) -> Result<Option<Lanes<'c>>> {
        if self.call_depth > limits::CALL_DEPTH {
            return Err(super::scan::too_deep());
        }
        if self.options.place_code {
            self.note_call(function);
        }
        self.call_depth += 1;
        self.spend(function.blocks.len())?;
        let (first_slot, first_mark, first_variable) =
            (self.slots.count(), self.slots.mark(), self.memory.variable_count());
        let targets =
            std::iter::repeat_with(Target::default).take(function.blocks.len() + 1).collect();
        let mut frame = Frame { function, targets, first_slot };

        // The first block shares the caller's scope, so that what it computes serves the code after the call.
        let callers_scope = std::mem::replace(&mut self.frame_scope, self.code.scope());
        self.lower_block(&mut frame, 0)?;
        let mut path: Vec<(u32, Scope)> = Vec::new();
        for &index in &function.order[1..] {
            let dominator = function.blocks[index as usize].dominator;
            while let Some((_, outer)) = path.pop_if(|(open, _)| *open != dominator) {
                self.code.leave_scope(outer);
            }
            self.slots.wind_back(frame.targets[dominator as usize].mark);
            path.push((index, self.code.enter_scope()));
            match self.start_block(&mut frame, index as usize)? {
                true => self.lower_block(&mut frame, index as usize)?,
                false => frame.targets[index as usize].mark = self.slots.mark(),
            }
        }
        path.into_iter().rev().for_each(|(_, outer)| self.code.leave_scope(outer));
        self.slots.wind_back(frame.targets[0].mark);
        self.slots.release(first_slot, first_mark);
        self.memory.end_locals(first_variable);

        let result = self.join(&mut frame.targets[function.blocks.len()])?;
        if self.options.place_code {
            self.note_return();
        }
        self.reachable = result.is_some();
        (self.call_depth, self.frame_scope) = (self.call_depth - 1, callers_scope);
        Ok(result)
    }

    /// Goes on where a target's edges meet, and returns their merged values; `None` if it has none.
    fn join(&mut self, target: &mut Target<'c>) -> Result<Option<Lanes<'c>>> {
        let (code, edges) = (self.code, std::mem::take(&mut target.edges));
        let block = match (&edges[..], target.block) {
            ([], _) => return Ok(None),
            ([only], None) => only.from,
            (_, block) => block.unwrap_or_else(|| code.new_block()),
        };
        for edge in
            edges.iter().filter(|edge| edge.from != block && edge.from.terminator().is_none())
        {
            code.raw.position_at_end(edge.from);
            code.raw.jump(block);
        }
        code.start_block(block);
        let changes: SmallVec<[_; 4]> =
            edges.iter().map(|edge| (&edge.changes, edge.from)).collect();
        let steps = self
            .slots
            .join(block, &changes, self.last_step.saturating_sub(self.shared.steps))
            .ok_or_else(too_large)?;
        self.spend(4 * steps)?;
        let values: SmallVec<[_; 4]> =
            edges.iter().map(|edge| (&edge.values[..], edge.from)).collect();
        Ok(Some(code.merge_values(block, &values)))
    }

    /// Returns whether anything leads to the block.
    fn start_block(&mut self, frame: &mut Frame<'_, 'c>, index: usize) -> Result<bool> {
        let Some(mut values) = self.join(&mut frame.targets[index])? else { return Ok(false) };
        let (code, block) = (self.code, &frame.function.blocks[index]);
        if block.is_loop_header {
            let (before, header) = (code.raw.block(), code.new_block());
            code.raw.jump(header);
            code.start_block(header);
            for value in &mut values {
                let phi = code.count(header.prepend_phi(value.ty(), 2));
                phi.add_incoming(std::mem::replace(value, phi), before);
            }
            let written = self.slots_behind(&block.writes)?;
            let carried = self.slots.enter_loop(header, before, &written);
            self.choices.loop_headers.insert(header);
            frame.targets[index].entered_loop = Some(Box::new(Loop {
                header,
                carried,
                phis: values.clone(),
                control: LoopControl::NONE,
            }));
        }
        let mut rest = &values[..];
        for phi in self.phis(block) {
            let ty = self.result_type(phi)?;
            let (lanes, later) =
                rest.split_at_checked(self.types[ty].scalars as usize).ok_or_else(wrong_types)?;
            self.define(phi, lanes).map_err(|stop| self.locate(stop, phi.at))?;
            if self.binary.decorations.has(phi.word(2)?, rspirv::spirv::Decoration::NonUniform) {
                self.non_uniform.extend(lanes);
            }
            rest = later;
        }
        Ok(true)
    }

    fn phis(&self, block: &read::Block) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        let instructions = read::instructions(self.binary.words, block.words.clone());
        instructions.take_while(|inst| may_precede_phi(inst.op)).filter(|inst| inst.op == Op::Phi)
    }

    fn lower_block(&mut self, frame: &mut Frame<'_, 'c>, index: usize) -> Result<()> {
        let words = frame.function.blocks[index].words.clone();
        let (mut at_top, mut hint) = (index != 0, SelectionControl::NONE);
        self.reachable = true;
        for inst in read::instructions(self.binary.words, words.clone()) {
            self.code.origin.set(inst.at);
            if self.options.place_code {
                self.note_instruction(inst);
            }
            at_top &= may_precede_phi(inst.op);
            let done = match inst.op {
                Op::Phi if at_top => Ok(()),
                Op::SelectionMerge | Op::LoopMerge => {
                    note_hint(inst, &mut hint, &mut frame.targets[index])
                }
                _ if inst.end() == words.end => {
                    frame.targets[index].mark = self.slots.mark();
                    return self
                        .terminate(frame, index, inst, hint)
                        .map_err(|stop| self.locate(stop, inst.at));
                }
                _ => self.lower(inst),
            };
            done.map_err(|stop| self.locate(stop, inst.at))?;
            if !self.reachable {
                break;
            }
        }
        frame.targets[index].mark = self.slots.mark();
        Ok(())
    }

    fn terminate(
        &mut self,
        frame: &mut Frame<'_, 'c>,
        index: usize,
        inst: Instruction<'_>,
        hint: SelectionControl,
    ) -> Result<()> {
        let (code, block) = (self.code, &frame.function.blocks[index]);
        if let Some(header) = block.leaves_loop {
            self.pretend_to_repeat(frame, header as usize)?;
        }
        match (inst.op, &block.successors[..]) {
            (Op::Return | Op::ReturnValue, _) => {
                let values =
                    if inst.op == Op::Return { Lanes::new() } else { self.lanes(inst.word(1)?)? };
                self.check_lanes(frame.function.result, &values)?;
                let mark = frame.targets[0].mark;
                self.spend(self.slots.mark() - mark)?;
                let changes = self.slots.changes_since(mark, frame.first_slot);
                frame.targets[frame.function.blocks.len()].edges.push(Edge {
                    from: code.raw.block(),
                    changes,
                    values,
                });
            }
            (_, &[only]) => self.jump(frame, index, only)?,
            (Op::BranchConditional, &[yes, no]) => {
                let condition = self.scalar(inst, 1)?;
                match condition.as_int() {
                    _ if condition.ty() != code.raw.i1 => return Err(wrong_types()),
                    Some(0) => self.jump(frame, index, no)?,
                    known if known.is_some() || yes == no => self.jump(frame, index, yes)?,
                    _ => {
                        let (then, otherwise) = (
                            self.branch_target(frame, index, yes)?,
                            self.branch_target(frame, index, no)?,
                        );
                        self.hint_branch(
                            code.raw.branch(condition, then, otherwise),
                            hint,
                            frame,
                            &[yes, no],
                        );
                    }
                }
            }
            (Op::Switch, _) => self.switch(frame, index, inst, hint)?,
            (Op::Kill | Op::TerminateInvocation, _) => {
                self.discard()?;
                code.raw.ret(None);
            }
            (Op::Unreachable, _) => _ = code.raw.ret(None),
            (Op::IgnoreIntersectionKHR | Op::TerminateRayKHR | Op::EmitMeshTasksEXT, _) => {
                self.stage_instruction(inst)?
            }
            _ => return Err(unknown(inst)),
        }
        if code.is_ill_typed() { Err(wrong_types()) } else { Ok(()) }
    }

    fn switch(
        &mut self,
        frame: &mut Frame<'_, 'c>,
        index: usize,
        inst: Instruction<'_>,
        hint: SelectionControl,
    ) -> Result<()> {
        let selector = self.scalar(inst, 1)?;
        let successors = &frame.function.blocks[index].successors;
        let step = if selector.ty().bits() == 64 { 3 } else { 2 };
        if !selector.ty().is_int() || inst.rest(3).len() != step * (successors.len() - 1) {
            return Err(wrong_types());
        }
        let literal = |case: &[u32]| {
            selector
                .ty()
                .int(u64::from(case[0]) | if step == 3 { u64::from(case[1]) << 32 } else { 0 })
        };
        let cases: Vec<_> =
            inst.rest(3).chunks(step).map(literal).zip(successors[1..].iter().copied()).collect();
        if cases.iter().map(|case| case.0).collect::<rustc_hash::FxHashSet<_>>().len()
            != cases.len()
        {
            return Err(Stop::invalid("the switch has two cases with one value"));
        }
        if selector.is_constant() {
            return self.jump(
                frame,
                index,
                cases.iter().find(|case| case.0 == selector).map_or(successors[0], |case| case.1),
            );
        }
        let default = self.branch_target(frame, index, successors[0])?;
        let blocks = cases
            .iter()
            .map(|case| self.branch_target(frame, index, case.1))
            .collect::<Result<Vec<_>>>()?;
        let switch =
            self.code.raw.switch(selector, default, cases.iter().map(|it| it.0).zip(blocks));
        self.hint_branch(switch, hint, frame, successors);
        Ok(())
    }

    fn jump(&mut self, frame: &mut Frame<'_, 'c>, from: usize, to: u32) -> Result<()> {
        if let Some(header) = self.leave(frame, from, to as usize)? {
            self.hint_branch(self.code.raw.jump(header), SelectionControl::NONE, frame, &[to]);
        }
        Ok(())
    }

    fn branch_target(
        &mut self,
        frame: &mut Frame<'_, 'c>,
        from: usize,
        to: u32,
    ) -> Result<BasicBlock<'c>> {
        let header = self.leave(frame, from, to as usize)?;
        Ok(header.unwrap_or_else(|| {
            *frame.targets[to as usize].block.get_or_insert_with(|| self.code.new_block())
        }))
    }

    /// Records an edge from the current block. Returns the loop's header if it leads back to one.
    fn leave(
        &mut self,
        frame: &mut Frame<'_, 'c>,
        from: usize,
        to: usize,
    ) -> Result<Option<BasicBlock<'c>>> {
        let (label, block) = (frame.function.blocks[from].label, &frame.function.blocks[to]);
        let mut values = Lanes::new();
        for phi in self.phis(block) {
            self.spend(phi.words.len() / 8)?;
            let pair = phi.rest(3).chunks_exact(2).find(|pair| pair[1] == label);
            let pair = pair
                .ok_or_else(|| Stop::invalid(format!("the phi has no value for block %{label}")));
            let lanes = pair
                .and_then(|pair| self.lanes(pair[0]))
                .and_then(|lanes| self.check_lanes(self.result_type(phi)?, &lanes).map(|()| lanes));
            values.extend(lanes.map_err(|stop| self.locate(stop, phi.at))?);
        }
        if let Some(entered) = &frame.targets[to].entered_loop {
            return self.repeat_loop(entered, &values).map(Some);
        }
        let mark = frame.targets[block.dominator as usize].mark;
        self.spend(1 + (self.slots.mark() - mark) / 4)?;
        let changes = self.slots.changes_since(mark, u32::MAX);
        self.spend(changes.len())?;
        frame.targets[to].edges.push(Edge { from: self.code.raw.block(), changes, values });
        Ok(None)
    }

    fn repeat_loop(&mut self, entered: &Loop<'c>, values: &[Value<'c>]) -> Result<BasicBlock<'c>> {
        let from = self.code.raw.block();
        entered.phis.iter().zip(values).for_each(|(phi, &value)| phi.add_incoming(value, from));
        let steps = self.slots.repeat_loop(&entered.carried, from).ok_or_else(wrong_types)?;
        self.spend(steps).map(|()| entered.header)
    }

    /// A block that only leads out of its loop is outside that loop for LLVM and for drivers, and lanes that
    /// came to it in different iterations could run it together. An edge back, never taken, keeps it inside.
    fn pretend_to_repeat(&mut self, frame: &Frame<'_, 'c>, header: usize) -> Result<()> {
        let (code, Some(entered)) = (self.code, &frame.targets[header].entered_loop) else {
            return Ok(());
        };
        let (always, onward) = (code.call(Intrinsic::OpaqueTrue, &[]), code.new_block());
        let header = self.repeat_loop(entered, &entered.phis)?;
        code.raw.branch(always, onward, header);
        code.start_block(onward);
        Ok(())
    }

    /// Attaches the source's hints for a selection, and for the loops that the branch repeats.
    fn hint_branch(
        &self,
        branch: Value<'c>,
        hint: SelectionControl,
        frame: &Frame<'_, 'c>,
        targets: &[u32],
    ) {
        let context = self.code.raw.context;
        let choices = [(SelectionControl::DONT_FLATTEN, 1), (SelectionControl::FLATTEN, 2)];
        if let Some((_, number)) = choices.into_iter().find(|choice| hint.contains(choice.0)) {
            let name = "dx.controlflow.hints";
            let tuple = context.metadata_self_tuple(&[
                context.metadata_string(name).into(),
                self.code.word(number).into(),
            ]);
            branch.set_metadata(context.get_kind_id(name), Some(tuple));
        }
        for entered in targets
            .iter()
            .filter_map(|&target| frame.targets[target as usize].entered_loop.as_ref())
        {
            let choices = [
                (LoopControl::DONT_UNROLL, "llvm.loop.unroll.disable"),
                (LoopControl::UNROLL, "llvm.loop.unroll.full"),
            ];
            if let Some((_, name)) =
                choices.into_iter().find(|choice| entered.control.contains(choice.0))
            {
                let hint = context.metadata_node(&[context.metadata_string(name).into()]);
                let tuple = context.metadata_self_tuple(&[hint.into()]);
                branch.set_metadata(context.get_kind_id("llvm.loop"), Some(tuple));
            }
        }
    }

    /// The slots of the variables that these ids point into.
    fn slots_behind(&mut self, pointers: &[u32]) -> Result<Vec<u32>> {
        let mut ranges = Vec::new();
        for &id in pointers {
            if matches!(self.def(id).val, Val::Pointer(_) | Val::Global(_)) {
                let root = self.pointer(id)?.root;
                ranges.extend(self.slots_of(root));
            }
        }
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup();
        self.spend(ranges.iter().map(|range| 4 * range.len()).sum())?;
        Ok(ranges.into_iter().flatten().collect())
    }
}

fn note_hint(
    merge: Instruction<'_>,
    hint: &mut SelectionControl,
    block: &mut Target<'_>,
) -> Result<()> {
    if merge.op == Op::SelectionMerge {
        *hint = SelectionControl::from_bits_retain(merge.word(2)?);
    } else if let (control, Some(entered)) = (merge.word(3)?, &mut block.entered_loop) {
        entered.control = LoopControl::from_bits_retain(control);
    }
    Ok(())
}

/// Debug information may stand among a block's phis.
fn may_precede_phi(op: Op) -> bool {
    matches!(op, Op::Phi | Op::Line | Op::NoLine | Op::ExtInst)
}
