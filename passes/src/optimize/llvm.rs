//! LLVM's own passes, each with what a shader must hold for it to be worth its time.

use crate::pass::Pass;
use dxilc_llvm_glue::{Block, Census, Opcode, Pass as Llvm, TypeKind, Value};
use dxilc_shader_ir::{Effects, GROUP_SHARED, Intrinsic};

macro_rules! llvm_passes {
    ($($id:ident = $name:literal, $pass:ident, if $needs:expr;)*) => {$(
        pub(crate) const $id: Pass = Pass {
            name: $name,
            has_work: |unit| unit.survey.census.contains($needs),
            run: |unit| unit.run_llvm(&[Llvm::$pass]),
        };
    )*};
}

llvm_passes! {
    SROA = "sroa", Sroa, if Census::ALLOCAS;
    SIMPLIFY_CFG = "simplifycfg", SimplifyCfg, if Census::BRANCHES;
    SCCP = "sccp", Sccp, if Census::BRANCHES;
    GVN = "gvn", Gvn, if Census::empty();
    ROTATE = "loop-rotate", RotateLoops, if Census::LOOPS;
    LICM = "licm", Licm, if Census::LOOPS;
    ADCE = "adce", Adce, if Census::LOOPS;
}

/// `remove-repeats` does the rest of its job.
pub(crate) const EARLY_CSE: Pass = Pass {
    name: "early-cse",
    has_work: |unit| {
        let reads = |intrinsic: Intrinsic| intrinsic.effects() == Effects::ReadsHidden;
        let is_shared = |global: Value<'_>| global.ty().kind() == TypeKind::Pointer(GROUP_SHARED);
        unit.survey.declarations.iter().any(|it| it.1.is_some_and(reads))
            || unit.module.globals().any(is_shared)
    },
    run: |unit| unit.run_llvm(&[Llvm::EarlyCse]),
};

/// Without a hint, LLVM's limit on size lets no loop with more rounds than this be unrolled.
const MAX_ROUNDS: u64 = 32;

pub(crate) const UNROLL: Pass = Pass {
    name: "loop-unroll",
    has_work: |unit| {
        let blocks = unit.module.definitions().flat_map(|function| function.blocks());
        unit.survey.census.contains(Census::LOOPS)
            && blocks.filter_map(Block::terminator).any(|branch| {
                let is_hinted = branch.has_metadata()
                    && branch.metadata(unit.module.context().metadata_kind("llvm.loop")).is_some();
                is_hinted
                    || branch
                        .condition()
                        .and_then(rounds)
                        .is_some_and(|rounds| rounds <= MAX_ROUNDS)
            })
    },
    run: |unit| unit.run_llvm(&[Llvm::UnrollLoops]),
};

/// A guess at how often a loop runs, if this compares a counter with a constant start to a constant.
/// LLVM's own analysis takes longer than all of the other passes together.
fn rounds(condition: Value<'_>) -> Option<u64> {
    let number = |value: Value<'_>| value.as_signed().map(|it| it as f64).or(value.as_float());
    let is_phi = |value: &Value<'_>| value.opcode() == Some(Opcode::Phi);
    matches!(condition.opcode()?, Opcode::ICmp | Opcode::FCmp).then_some(())?;
    let bound = condition.operands().find_map(number)?;
    let counter = condition.operands().find(|it| it.is_instruction())?;
    let phi = [counter].into_iter().chain(counter.operands()).find(is_phi)?;
    let start = phi.operands().find_map(number)?;
    let next = phi.operands().find(|it| it.is_instruction())?;
    Some(match next.opcode()? {
        Opcode::Add | Opcode::Sub | Opcode::FAdd | Opcode::FSub => {
            ((bound - start) / next.operands().find_map(number)?).abs() as u64
        }
        // A counter that doubles or halves.
        _ => (bound - start).abs().log2() as u64,
    })
}

/// A bare `instcombine` ends the process if one round does not reach a fixed point.
#[cfg(feature = "pipelines")]
pub(crate) fn without_aborts(pipeline: &str) -> String {
    let pieces = pipeline.split_inclusive([',', '(', ')']).map(|piece| {
        let name = piece.trim_end_matches([',', '(', ')']);
        let end = &piece[name.len()..];
        match name.strip_prefix("instcombine") {
            Some("") => format!("instcombine<no-verify-fixpoint>{end}"),
            Some(options) if options.starts_with('<') && options.ends_with('>') => {
                let options = options[1..options.len() - 1].split(';').filter(|it| !it.is_empty());
                let options: Vec<_> = options.chain(["no-verify-fixpoint"]).collect();
                format!("instcombine<{}>{end}", options.join(";"))
            }
            _ => piece.to_owned(),
        }
    });
    pieces.collect()
}
