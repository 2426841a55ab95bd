//! LLVM's own passes, each with what a shader must hold for it to be worth its time.

use crate::pass::Pass;
use dxilc_llvm_glue::{Census, Pass as Llvm};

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
    EARLY_CSE = "early-cse", EarlyCse, if Census::empty();
    SCCP = "sccp", Sccp, if Census::BRANCHES;
    GVN = "gvn", Gvn, if Census::empty();
    UNROLL = "loop-unroll", UnrollLoops, if Census::LOOPS;
    ROTATE = "loop-rotate", RotateLoops, if Census::LOOPS;
    LICM = "licm", Licm, if Census::LOOPS;
    ADCE = "adce", Adce, if Census::LOOPS;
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
