//! What a module holds, so that a pass with nothing to do is skipped.

use dxilc_llvm_glue::{Census, FunctionExt, FunctionValue, Module, Value};
use dxilc_ops::OpTable;
use dxilc_shader_ir::{Intrinsic, IntrinsicInfo, added_info};
use smallvec::SmallVec;

pub(crate) struct Survey<'c> {
    pub census: Census,
    /// The declarations that are called.
    pub declarations: SmallVec<[(FunctionValue<'c>, Option<Intrinsic>); 24]>,
}

impl<'c> Survey<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        let called = module.functions().filter(|it| it.as_value().is_used() && it.is_declaration());
        let declarations = called.map(|function| (function, Intrinsic::of(function))).collect();
        Self { census: module.census(), declarations }
    }

    /// The declarations, each with what the table says of it.
    pub fn described<'t>(
        &self,
        table: &'t OpTable,
    ) -> impl Iterator<Item = (FunctionValue<'c>, Option<&'t IntrinsicInfo>)> {
        self.declarations.iter().map(move |&(function, intrinsic)| {
            (function, intrinsic.map(Intrinsic::info).or_else(|| added_info(table, function)))
        })
    }

    pub fn has(&self, intrinsic: Intrinsic) -> bool {
        self.declarations.iter().any(|it| it.1 == Some(intrinsic))
    }

    /// The calls of one intrinsic, in all of its overloads.
    pub fn calls(&self, intrinsic: Intrinsic) -> Vec<Value<'c>> {
        let declarations = self.declarations.iter().filter(|it| it.1 == Some(intrinsic));
        declarations.flat_map(|it| it.0.as_value().users()).collect()
    }
}
