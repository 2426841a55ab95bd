//! The calls of a control shader's function that matter beyond their results.

use super::graph;
use crate::state::{Lowerer, Result};
use dxilc_llvm_glue::{BasicBlock, BlockExt, FunctionExt, FunctionValue, Opcode, Value};
use dxilc_ops::OpTable;
use dxilc_shader_ir::{Effects, Intrinsic, Role, Use, info_of};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Calls<'c> {
    /// Stores to outputs, and steps of ray queries, which touch only the invocation's own state.
    pub always_kept: Vec<Value<'c>>,
    /// What must happen once, though both functions hold it: stores, atomics and fences.
    pub writes: Vec<Value<'c>>,
    /// Loads from resources that can be written.
    pub reads: Vec<Value<'c>>,
}

/// The number of the resource that a call names.
pub fn resource(table: &OpTable, call: Value<'_>) -> Option<u64> {
    let first = info_of(table, call.callee()?)?.parameters.iter().find(|it| it.is_resource())?;
    call.operand(first.position).as_int()
}

impl<'c> Calls<'c> {
    pub fn of(table: &OpTable, function: FunctionValue<'c>) -> Self {
        let mut calls = Self::default();
        for call in function.instructions().filter(|it| it.opcode() == Some(Opcode::Call)) {
            let Some(callee) = call.callee() else { continue };
            let is_load = |role| matches!(role, Role::Resource(Use::Load, _));
            let list = match info_of(table, callee) {
                Some(info) if info.own_state || info.name == Intrinsic::Output.name() => {
                    &mut calls.always_kept
                }
                Some(info) if info.effects == Effects::ReadsHidden => &mut calls.reads,
                // A volatile load.
                Some(info)
                    if info.effects == Effects::WritesHidden && info.roles().any(is_load) =>
                {
                    &mut calls.reads
                }
                _ if call.may_write_memory() => &mut calls.writes,
                _ => continue,
            };
            list.push(call);
        }
        calls
    }
}

/// Those of `later` that may run after one of `earlier` on the same resource.
pub fn following<'c>(
    lowerer: &mut Lowerer<'_, 'c>,
    earlier: &[Value<'c>],
    later: &[Value<'c>],
) -> Result<Vec<Value<'c>>> {
    let mut by_resource = FxHashMap::<u64, [Vec<Value<'c>>; 2]>::default();
    for (side, calls) in [earlier, later].into_iter().enumerate() {
        for (resource, call) in
            calls.iter().filter_map(|&call| Some((resource(lowerer.options.table(), call)?, call)))
        {
            by_resource.entry(resource).or_default()[side].push(call);
        }
    }
    let mut found = Vec::new();
    for [earlier, later] in by_resource.into_values().filter(|sides| !sides[1].is_empty()) {
        let first_in: FxHashMap<_, _> = earlier.iter().rev().map(|&it| (it.block(), it)).collect();
        let after =
            graph::closure(first_in.keys().flat_map(|it| it.successors()), BasicBlock::successors);
        lowerer.spend(4 * after.len())?;
        found.extend(later.into_iter().filter(|&call| {
            after.contains(&call.block())
                || first_in.get(&call.block()).is_some_and(|first| first.comes_before(call))
        }));
    }
    Ok(found)
}
