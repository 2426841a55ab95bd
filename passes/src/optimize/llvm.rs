//! LLVM's passes and the shim's unroller, each with what a shader must hold for it to be worth its time.

use super::pin_joins;
use crate::pass::Pass;
use dxilc_llvm_glue::{BasicBlock, BlockExt, Census, FunctionExt, Pass as Llvm, TypeKind, Value};
use dxilc_shader_ir::{Effects, GROUP_SHARED, IntrinsicInfo};

/// These may change the shape of the control flow.
macro_rules! reshaping_passes {
    ($($id:ident = $name:literal, $pass:ident, if $needs:expr;)*) => {$(
        pub(crate) const $id: Pass = Pass {
            name: $name,
            has_work: |unit| unit.survey.census.contains($needs),
            run: |unit| pin_joins::around(unit.module, || unit.run_llvm(&[Llvm::$pass])),
        };
    )*};
}

reshaping_passes! {
    SIMPLIFY_CFG = "simplifycfg", SimplifyCfg, if Census::BRANCHES;
    SCCP = "sccp", Sccp, if Census::BRANCHES;
    GVN = "gvn", Gvn, if Census::empty();
    ADCE = "adce", Adce, if Census::BRANCHES;
}

/// It copies no convergent call, and leaves the latch as the place where lanes meet.
pub(crate) const ROTATE: Pass = Pass {
    name: "loop-rotate",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS),
    run: |unit| unit.run_llvm(&[Llvm::RotateLoops]),
};

/// `hoist-invariants` does the rest of its job.
pub(crate) const LICM: Pass = Pass {
    name: "licm",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS | Census::MEMORY),
    run: |unit| pin_joins::around(unit.module, || unit.run_llvm(&[Llvm::Licm])),
};

pub(crate) const SROA: Pass = Pass {
    name: "sroa",
    has_work: |unit| unit.survey.census.contains(Census::ALLOCAS),
    run: |unit| unit.run_llvm(&[Llvm::Sroa]),
};

/// `remove-repeats` does the rest of its job.
pub(crate) const EARLY_CSE: Pass = Pass {
    name: "early-cse",
    has_work: |unit| {
        let reads = |info: &IntrinsicInfo| info.effects == Effects::ReadsHidden;
        let is_shared = |global: Value<'_>| global.ty().kind() == TypeKind::Pointer(GROUP_SHARED);
        unit.survey.described(unit.table).any(|it| it.1.is_some_and(reads))
            || unit.module.globals().any(is_shared)
    },
    run: |unit| unit.run_llvm(&[Llvm::EarlyCse]),
};

/// Writes out short loops that have no hint, so that their indices and weights fold.
pub(crate) const UNROLL_SMALL: Pass = Pass {
    name: "unroll-small-loops",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS),
    run: |unit| unit.run_llvm(&[Llvm::UnrollSmall]),
};

/// The same for longer ones, and for those with branches.
pub(crate) const UNROLL_COUNTED: Pass = Pass {
    name: "unroll-counted-loops",
    has_work: |unit| unit.survey.census.contains(Census::LOOPS),
    run: |unit| unit.run_llvm(&[Llvm::UnrollCounted]),
};

pub(crate) const UNROLL: Pass = Pass {
    name: "loop-unroll",
    has_work: |unit| {
        let asks = |hint: Value<'_>| {
            hint.items().next().and_then(Value::as_string) == Some("llvm.loop.unroll.full")
        };
        let is_hinted = |branch: Value<'_>| {
            let hints = || branch.metadata(unit.module.context().get_kind_id("llvm.loop"));
            branch.has_metadata() && hints().is_some_and(|hints| Value::of(hints).items().any(asks))
        };
        let blocks = unit.module.definitions().flat_map(|function| function.blocks());
        unit.survey.census.contains(Census::LOOPS)
            && blocks.filter_map(BasicBlock::terminator).any(is_hinted)
    },
    run: |unit| unit.run_llvm(&[Llvm::UnrollLoops]),
};
