//! The order of the passes.

use crate::{Emitted, Job};
use dxilc_llvm_glue::{Optimizer, Pass};
use dxilc_shader_ir::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Removes only dead code.
    O0,
    O1,
    #[default]
    O2,
    O3,
}

/// Holds what is costly to make, and so serves many shaders, one at a time.
#[derive(Default)]
pub struct Pipeline {
    optimizer: Optimizer,
}

impl Pipeline {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn optimize(&mut self, job: &mut Job<'_, '_>, _level: Level) -> Result<()> {
        self.run_pass(job, "adce")
    }

    /// Runs a pipeline in the syntax of `opt -passes`, in place of [`Pipeline::optimize`].
    #[cfg(feature = "pipelines")]
    pub fn optimize_with(&mut self, job: &mut Job<'_, '_>, pipeline: &str) -> Result<()> {
        dxilc_llvm_glue::run_pipeline(job.module, pipeline).map_err(Error::invalid)?;
        job.ran(pipeline)
    }

    /// Leaves shader IR that holds only what DXIL can say.
    pub fn legalize(&mut self, _job: &mut Job<'_, '_>) -> Result<()> {
        Ok(())
    }

    /// Turns legal shader IR into `dx.op` calls.
    pub fn emit(&mut self, _job: &mut Job<'_, '_>) -> Result<Emitted> {
        Err(Error::internal("ops cannot be emitted yet"))
    }

    /// The names that [`Pipeline::run_pass`] takes and that an observer is given.
    pub fn pass_names() -> impl Iterator<Item = &'static str> {
        ["adce"].into_iter()
    }

    /// Runs one pass by its name.
    pub fn run_pass(&mut self, job: &mut Job<'_, '_>, name: &str) -> Result<()> {
        if name != "adce" {
            return Err(Error::invalid(format!("there is no pass named `{name}`")));
        }
        job.module.definitions().for_each(|function| self.optimizer.run(function, &[Pass::Adce]));
        job.ran(name)
    }
}
