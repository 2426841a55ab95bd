//! Runs several invocations in one thread. Their code is cut at its barriers, and the pieces are chained so
//! that every invocation ends a phase before any starts the next.

use super::graph;
use crate::state::Code;
use dxilc_llvm_glue::{BasicBlock, BlockExt, FunctionExt, Value};
use rustc_hash::FxHashMap;

/// A jump to a fresh block, which can be sent elsewhere.
#[derive(Clone, Copy)]
pub struct Cut<'c> {
    jump: Value<'c>,
    resume: BasicBlock<'c>,
}

impl<'c> Cut<'c> {
    pub fn here(code: &Code<'_, 'c>) -> Self {
        let resume = code.new_block();
        let jump = code.raw.jump(resume);
        code.start_block(resume);
        Self { jump, resume }
    }
}

pub struct Invocation<'c> {
    pub start: Cut<'c>,
    pub barriers: Vec<Cut<'c>>,
    pub end: Cut<'c>,
}

/// For each block, how many barriers come before it.
pub type Phases<'c> = FxHashMap<BasicBlock<'c>, usize>;

impl<'c> Invocation<'c> {
    /// The barriers in order and then the end, if every path passes each of them once.
    pub fn straight_path(&self, phases: &mut Phases<'c>) -> Option<Vec<Cut<'c>>> {
        let cuts: FxHashMap<_, _> =
            self.barriers.iter().chain([&self.end]).map(|cut| (cut.jump.block(), *cut)).collect();
        let (mut path, mut last) = (Vec::new(), self.start);
        while last.jump != self.end.jump {
            let blocks = graph::closure([last.resume], |block| {
                let goes_on = !cuts.contains_key(&block) && !phases.contains_key(&block);
                block.successors().filter(move |_| goes_on)
            });
            let mut reached = blocks.iter().filter_map(|block| cuts.get(block));
            last = *reached.next()?;
            if reached.next().is_some() || blocks.iter().any(|block| phases.contains_key(block)) {
                return None;
            }
            phases.extend(blocks.into_iter().map(|block| (block, path.len())));
            path.push(last);
        }
        Some(path)
    }
}

/// `invocations` follow one another in a finished function. Returns the phases, if they are fixed.
pub fn interleave<'c>(code: &Code<'_, 'c>, invocations: &[Invocation<'c>]) -> Option<Phases<'c>> {
    let (first, last) = (invocations.first()?, invocations.last()?);
    let mut phases = Phases::default();
    let paths: Option<Vec<_>> =
        invocations.iter().map(|it| it.straight_path(&mut phases)).collect();
    let Some(paths) = paths.filter(|paths| paths.iter().all(|it| it.len() == paths[0].len()))
    else {
        take_turns(code, invocations, first.start, last.end.resume);
        return None;
    };
    let mut before = first.start;
    for phase in 0..paths[0].len() {
        for (invocation, path) in invocations.iter().zip(&paths) {
            let start = if phase == 0 { invocation.start } else { path[phase - 1] };
            before.jump.set_successor(0, start.resume);
            before = path[phase];
        }
    }
    Some(phases)
}

/// For barriers in loops and branches. Each invocation notes where it stopped, and a loop resumes them in
/// turn until all have ended.
fn take_turns<'c>(
    code: &Code<'_, 'c>,
    invocations: &[Invocation<'c>],
    entry: Cut<'c>,
    after: BasicBlock<'c>,
) {
    const ENDED: u32 = u32::MAX;
    let (raw, function) = (&code.raw, after.function());
    graph::keep_values_in_memory(code, function);
    let places: Vec<_> =
        invocations.iter().map(|_| graph::variable(code, function, raw.i32)).collect();
    let turns: Vec<_> = (0..=invocations.len()).map(|_| function.append_block()).collect();
    entry.jump.set_successor(0, turns[0]);
    for ((invocation, &place), turn) in invocations.iter().zip(&places).zip(turns.windows(2)) {
        raw.position_at_end(turn[0]);
        let cuts = [&invocation.start].into_iter().chain(&invocation.barriers);
        let cases = cuts.zip(0..).map(|(cut, number)| (code.word(number), cut.resume));
        raw.switch(raw.load(raw.i32, place), turn[1], cases);
        for (cut, number) in invocation.barriers.iter().zip(1..).chain([(&invocation.end, ENDED)]) {
            raw.position_before(cut.jump);
            raw.store(code.word(number), place);
            cut.jump.set_successor(0, turn[1]);
        }
    }
    raw.position_at_end(turns[invocations.len()]);
    let all =
        places.iter().fold(code.word(ENDED), |all, &place| code.and(all, raw.load(raw.i32, place)));
    raw.branch(code.equals(all, ENDED.into()), after, turns[0]);
}
