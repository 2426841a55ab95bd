//! `hoist-invariants`: computes before a loop what each of its rounds would compute alike.
//!
//! A load moves only if the first round is sure to make it, since a descriptor or an address may be valid
//! only where it is read. Nothing convergent moves, and it holds nothing else back.

use crate::analysis::aliasing::{Region, Regions};
use crate::analysis::cfg::Cfg;
use crate::analysis::loops::{Loop, Loops};
use crate::edges::merge_edges;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{
    Attributes, BasicBlock, BlockExt, Census, FunctionExt, FunctionValue, Opcode, Value,
};
use dxilc_shader_ir::{Binding, Intrinsic, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub(crate) const PASS: Pass = Pass {
    name: "hoist-invariants",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let regions = Regions::of(unit.interface, unit.survey.described(unit.table));
    Ok(unit.module.definitions().fold(false, |changed, it| hoist(unit, &regions, it) | changed))
}

/// What an instruction needs of a loop that it is to leave.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// It does no harm where it was not asked for.
    Nothing,
    FirstRound,
    /// Also that the loop does not write here.
    Unchanged(Region),
}

/// What is known of one loop.
struct Facts<'c> {
    /// The last block that each whole round runs, and the last that comes before any exit too.
    every_round: BasicBlock<'c>,
    first_round: BasicBlock<'c>,
    /// `None` stands for any region.
    written: FxHashSet<Option<Region>>,
}

fn hoist<'c>(unit: &Unit<'_, 'c>, regions: &Regions<'_, 'c>, function: FunctionValue<'c>) -> bool {
    let cfg = Cfg::of(function);
    let loops = Loops::of(&cfg);
    let facts = gather_facts(&cfg, &loops, regions);
    // For what moves, the header before which it then stands.
    let mut moved = FxHashMap::<Value<'c>, Loop>::default();
    let mut moves = BTreeMap::<Loop, Vec<Value<'c>>>::new();
    for &block in cfg.order.iter().filter(|&&block| loops.around(block).is_some()) {
        for instruction in block.instructions() {
            let is_inside = |around: Loop, operand: Value<'c>| match moved.get(&operand) {
                Some(&left) => left != around && loops.contains(around, cfg.order[left]),
                None => operand.is_instruction() && loops.contains(around, operand.block()),
            };
            let need = std::cell::LazyCell::new(|| need_of(unit, regions, instruction));
            let mut from = block;
            let may_leave = |&around: &Loop| {
                let Facts { every_round, first_round, written } = &facts[&around];
                let from = std::mem::replace(&mut from, cfg.order[around]);
                !instruction.operands().any(|operand| is_inside(around, operand))
                    && need.is_some_and(|need| match need {
                        Need::Nothing => cfg.dominates(from, *every_round),
                        Need::Unchanged(region)
                            if written.contains(&None) || written.contains(&Some(region)) =>
                        {
                            false
                        }
                        _ => cfg.dominates(from, *first_round),
                    })
            };
            if let Some(outermost) = loops.outward(block).take_while(may_leave).last() {
                moved.insert(instruction, outermost);
                moves.entry(outermost).or_default().push(instruction);
            }
        }
    }
    let entered = |&header: &Loop| {
        let header = cfg.order[header];
        cfg.sources(header, |from| !cfg.dominates(header, from))
    };
    let sources: Vec<_> = moves.keys().map(entered).collect();
    for ((&header, instructions), sources) in moves.iter().zip(sources) {
        let end = match sources[..] {
            [only] if only.successors().count() == 1 => only.terminator().expect("it has one"),
            _ => merge_edges(&unit.editor(), &sources, cfg.order[header]),
        };
        for instruction in instructions {
            instruction.remark(c"hoist-invariants", "moved this out of its loop");
            instruction.move_before(end);
        }
    }
    !moves.is_empty()
}

fn gather_facts<'c>(
    cfg: &Cfg<'c>,
    loops: &Loops<'_, 'c>,
    regions: &Regions<'_, 'c>,
) -> FxHashMap<Loop, Facts<'c>> {
    let raise = |common: &mut BasicBlock<'c>, block| {
        while !cfg.dominates(*common, block) {
            *common = cfg.dominator(*common);
        }
    };
    let mut all = FxHashMap::default();
    for (rank, &header) in cfg.order.iter().enumerate() {
        let mut latches = header.predecessors().filter(|&from| cfg.dominates(header, from));
        if let Some(mut common) = latches.next() {
            latches.for_each(|latch| raise(&mut common, latch));
            let written = FxHashSet::default();
            all.insert(rank, Facts { every_round: common, first_round: common, written });
        }
    }
    for &block in cfg.order.iter().filter(|&&block| loops.around(block).is_some()) {
        let calls = block.instructions().filter(|it| it.opcode() == Some(Opcode::Call));
        let written: FxHashSet<_> =
            calls.filter(|it| it.may_write_memory()).map(|it| regions.touched_by(it)).collect();
        for around in loops.outward(block) {
            let facts = all.get_mut(&around).expect("a loop has a latch");
            facts.written.extend(&written);
            if block.successors().any(|to| !loops.contains(around, to)) {
                raise(&mut facts.first_round, block);
            }
        }
    }
    all
}

/// `None` for what stays.
fn need_of<'c>(unit: &Unit<'_, 'c>, regions: &Regions<'_, 'c>, it: Value<'c>) -> Option<Need> {
    let Some(callee) = it.callee() else {
        // An address belongs beside its access, and a load is for LLVM's `licm`.
        let is_about_memory = matches!(it.opcode()?, Opcode::GetElementPtr | Opcode::Load);
        return (!is_about_memory && it.is_speculatable()).then_some(Need::Nothing);
    };
    let attributes = callee.known_attributes();
    if attributes.contains(Attributes::CONVERGENT) || !it.is_removable() {
        return None;
    }
    if !attributes.contains(Attributes::NO_MEMORY) {
        return regions.touched_by(it).map(Need::Unchanged);
    }
    // Drivers read a single uniform buffer ahead too. A record may be shorter than its block.
    let is_fixed_row = || {
        let resource =
            it.operand(0).as_int().and_then(|it| unit.interface.resources.get(it as usize));
        Intrinsic::of(callee) == Some(Intrinsic::UniformRow)
            && it.operand(3).is_constant()
            && resource.is_some_and(|it| it.count == Some(1) && it.binding != Binding::ShaderRecord)
    };
    let is_harmless = attributes.contains(Attributes::SPECULATABLE)
        || (it.arguments().len() == 4 && is_fixed_row());
    Some(if is_harmless { Need::Nothing } else { Need::FirstRound })
}
