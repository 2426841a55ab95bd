//! The calls that choose from an array of descriptors at run time.

use crate::analysis::survey::Survey;
use dxilc_llvm_glue::{FunctionExt, Value};
use dxilc_ops::OpTable;
use dxilc_shader_ir::Interface;

/// One resource of a call, whose index is no constant.
#[derive(Clone, Copy)]
pub(crate) struct Choice<'c> {
    pub call: Value<'c>,
    /// The position of the index. The mark of a non-uniform one follows it.
    pub index: usize,
}

impl Choice<'_> {
    pub fn is_marked(&self) -> bool {
        self.call.operand(self.index + 1).as_int() != Some(0)
    }
}

pub(crate) fn has_arrays(interface: &Interface) -> bool {
    interface.resources.iter().any(|it| it.count != Some(1))
}

pub(crate) fn choices<'c>(survey: &Survey<'c>, table: &OpTable) -> Vec<Choice<'c>> {
    let mut choices = Vec::new();
    for (function, info) in survey.described(table) {
        let parameters = info.into_iter().flat_map(|info| info.parameters.iter());
        for index in parameters.filter(|it| it.is_resource()).map(|it| it.position + 1) {
            let calls = function.as_value().users().filter(|it| !it.operand(index).is_constant());
            choices.extend(calls.map(|call| Choice { call, index }));
        }
    }
    choices
}
