//! LLVM's own passes, each with what a shader must hold for it to be worth its time.

use crate::pass::Pass;
use dxilc_llvm_glue::{Census, Pass as Llvm};

macro_rules! llvm_passes {
    ($($id:ident = $name:literal, $pass:ident, if $needs:ident;)*) => {$(
        pub(crate) const $id: Pass = Pass {
            name: $name,
            has_work: |unit| unit.survey.census.contains(Census::$needs),
            run: |unit| unit.run_llvm(&[Llvm::$pass]),
        };
    )*};
}

llvm_passes! {
    SROA = "sroa", Sroa, if ALLOCAS;
    SIMPLIFY_CFG = "simplifycfg", SimplifyCfg, if BRANCHES;
    EARLY_CSE = "early-cse", EarlyCse, if BRANCHES;
    ADCE = "adce", Adce, if LOOPS;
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
