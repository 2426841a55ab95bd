//! `hide-break-conditions`: turns `shader.opaque.true` into a test that a driver cannot fold early.
//!
//! It is the load from a constant array that DXC writes for the same purpose, and that drivers know:
//!
//! ```text
//! %zero = load i32, ptr @dx.break.cond
//! %true = icmp eq i32 %zero, 0
//! ```

use super::start_of;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, IntPredicate};
use dxilc_shader_ir::{Intrinsic, Result};
use rustc_hash::FxHashMap;

pub(crate) const PASS: Pass = Pass {
    name: "hide-break-conditions",
    has_work: |unit| unit.survey.has(Intrinsic::OpaqueTrue),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let editor = unit.editor();
    let array = editor.i32.array(1);
    let global = unit.module.add_table("dx.break.cond", array.zero());

    let mut tests = FxHashMap::default();
    for call in unit.survey.calls(Intrinsic::OpaqueTrue) {
        let function = call.block().function();
        call.replace(*tests.entry(function).or_insert_with(|| {
            editor.position_before(start_of(function));
            editor.is(editor.load(editor.i32, global), IntPredicate::EQ, 0)
        }));
    }
    Ok(true)
}
