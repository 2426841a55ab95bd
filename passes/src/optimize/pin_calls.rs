//! Keeps calls apart through a pipeline that the user chose.
//!
//! Some of LLVM's passes, such as `gvn-sink`, heed neither `nomerge` nor `convergent`. They would make one
//! call of two in different branches, with a phi for its resource or with the lanes of both. None joins
//! calls whose attributes differ, so while the pipeline runs each call has one that says what must stay.

use dxilc_llvm_glue::{Attributes, BlockExt, FunctionExt, Module, Value};
use std::fmt::Write;

const TAG: &str = "dxilc.pin";

fn calls<'c>(module: &Module<'c>) -> impl Iterator<Item = (Value<'c>, Attributes)> {
    let code = module.definitions().flat_map(|function| function.instructions());
    code.filter_map(|call| Some((call, call.callee()?.known_attributes())))
}

pub(crate) fn pin(module: &Module<'_>) {
    for (call, attributes) in calls(module).filter(|it| it.1.contains(Attributes::NO_MERGE)) {
        let mut tag = String::new();
        if attributes.contains(Attributes::CONVERGENT) {
            _ = write!(tag, "block {}", call.block().number());
        }
        for (position, argument) in call.arguments().enumerate() {
            if let Some(number) = argument.as_int() {
                _ = write!(tag, " {position}={number}");
            }
        }
        call.tag_call(TAG, Some(&tag));
    }
}

pub(crate) fn release(module: &Module<'_>) {
    calls(module).for_each(|(call, _)| call.tag_call(TAG, None));
}
