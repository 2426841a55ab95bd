//! Tells whether a pipeline that the user chose has left paths that cross, as jump threading does.
//!
//! dxil-spirv must nest such paths again to make SPIR-V. It crashes on some and gets others wrong,
//! so LLVM's structurizer does it first.

use crate::analysis::cfg::Cfg;
use dxilc_llvm_glue::{BlockExt, FunctionValue, Module};
use rustc_hash::FxHashSet;

/// For code that is reducible and can end.
pub(crate) const STRUCTURIZE: &str =
    "function(mergereturn,lower-switch,unify-loop-exits,structurizecfg)";

/// How many joins there are besides the first below each branch, and ends besides the first.
/// In nested code only early exits add any.
pub(crate) fn count(module: &Module<'_>) -> usize {
    module.definitions().map(in_function).sum()
}

fn in_function(function: FunctionValue<'_>) -> usize {
    let cfg = Cfg::of(function);
    let is_join = |&join: &_| cfg.sources(join, |from| !cfg.dominates(join, from)).len() > 1;
    let mut has_join = FxHashSet::default();
    let joins = cfg.order.iter().copied().filter(is_join);
    let ends = cfg.order.iter().filter(|block| block.successors().next().is_none());
    joins.filter(|&join| !has_join.insert(cfg.dominator(join))).count() + ends.skip(1).count()
}
