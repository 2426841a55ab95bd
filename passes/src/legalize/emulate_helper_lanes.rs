//! `emulate-helper-lanes`: answers `shader.is.helper.lane` without the op of model 6.6.
//!
//! A lane is a helper if it covers no sample, or once it has discarded.

use super::start_of;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, FunctionExt, IntPredicate, Pass as Llvm};
use dxilc_shader_ir::{Intrinsic, Result, ShaderModel, Stage};

pub(crate) const PASS: Pass = Pass {
    name: "emulate-helper-lanes",
    has_work: |unit| {
        unit.survey.has(Intrinsic::IsHelperLane)
            && unit
                .options
                .fixed_model(unit.interface)
                .is_none_or(|model| model < ShaderModel::V6_6)
    },
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let editor = unit.editor();
    let queries = unit.survey.calls(Intrinsic::IsHelperLane);
    if unit.interface.entries.iter().all(|entry| entry.stage != Stage::Fragment) {
        queries.iter().for_each(|query| query.replace(editor.boolean(false)));
        return Ok(true);
    }
    unit.emulated.push(("telling helper lanes", ShaderModel::V6_6));
    for function in unit.module.definitions() {
        let is_here =
            |call: &dxilc_llvm_glue::Value<'_>| call.block().function().name() == function.name();
        editor.position_before(start_of(function));
        let flag = editor.alloca(editor.i1);
        editor.store(
            editor.is(editor.intrinsic(Intrinsic::Coverage, &[]), IntPredicate::EQ, 0),
            flag,
        );
        for discard in unit.survey.calls(Intrinsic::Discard).into_iter().filter(is_here) {
            editor.position_before(discard);
            editor.store(editor.or(editor.load(editor.i1, flag), discard.operand(0)), flag);
        }
        for query in unit.survey.calls(Intrinsic::IsHelperLane).into_iter().filter(is_here) {
            editor.position_before(query);
            query.replace(editor.load(editor.i1, flag));
        }
    }
    unit.run_llvm(&[Llvm::Sroa]).map(|_| true)
}
