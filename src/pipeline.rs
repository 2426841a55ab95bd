//! Pipelines of LLVM's passes, chosen by the caller.

use dxilc_passes as passes;

/// Passes in the syntax of `opt -passes`, such as `default<O3>` or `sroa,gvn`.
#[derive(Clone, Debug)]
pub struct Pipeline {
    text: String,
    /// Reached only through [`Pipeline::new`], so that a program which never calls that does not
    /// link every pass that LLVM has, even where cargo turns the feature on for another package.
    run: fn(&mut passes::Pipeline, &mut passes::Job<'_, '_>, &str) -> crate::Result<()>,
}

impl Pipeline {
    /// A mistake in `text` is reported by the compile that uses it.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), run: passes::Pipeline::optimize_with }
    }

    pub(crate) fn run(
        &self,
        passes: &mut passes::Pipeline,
        job: &mut passes::Job<'_, '_>,
    ) -> crate::Result<()> {
        (self.run)(passes, job, &self.text)
    }
}
