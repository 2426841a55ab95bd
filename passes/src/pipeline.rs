//! The order of the passes.

use crate::legalize::*;
use crate::optimize::*;
use crate::pass::{Pass, Unit};
use crate::survey::Survey;
use crate::{Emitted, Job, emit};
use dxilc_llvm_glue::Optimizer;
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

/// Each pass with the lowest level that runs it.
const OPTIMIZE: &[(Level, &Pass)] = &[
    (Level::O0, &mark_invariant::PASS),
    (Level::O0, &remove_dead_code::PASS),
    (Level::O1, &llvm::SROA),
    (Level::O1, &llvm::SIMPLIFY_CFG),
    (Level::O1, &llvm::EARLY_CSE),
    (Level::O1, &llvm::ADCE),
];

/// Each may leave work for those after it, and none for those before it.
const LEGALIZE: &[&Pass] = &[
    &remove_unreachable::PASS,
    &emulate_helper_lanes::PASS,
    &expand_block_copies::PASS,
    &scalarize::PASS,
    &expand_intrinsics::PASS,
    &flatten_pointers::PASS,
    &widen_integers::PASS,
    &expand_doubles::PASS,
    &repair_loops::PASS,
    &replace_undefined::PASS,
    &hide_break_conditions::PASS,
];

/// Holds what is costly to make, and so serves many shaders, one at a time.
#[derive(Default)]
pub struct Pipeline {
    optimizer: Optimizer,
}

impl Pipeline {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn optimize(&mut self, job: &mut Job<'_, '_>, level: Level) -> Result<()> {
        self.run(job, OPTIMIZE.iter().filter(|step| step.0 <= level).map(|step| step.1))
    }

    /// Runs a pipeline in the syntax of `opt -passes`, in place of [`Pipeline::optimize`].
    #[cfg(feature = "pipelines")]
    pub fn optimize_with(&mut self, job: &mut Job<'_, '_>, pipeline: &str) -> Result<()> {
        self.run(job, [&mark_invariant::PASS])?;
        dxilc_llvm_glue::run_pipeline(job.module, &llvm::without_aborts(pipeline))
            .map_err(|message| Error::invalid(format!("the pipeline `{pipeline}`: {message}")))?;
        job.ran(pipeline)?;
        self.run(job, [&remove_dead_code::PASS])
    }

    /// Leaves shader IR that holds only what DXIL can say.
    pub fn legalize(&mut self, job: &mut Job<'_, '_>) -> Result<()> {
        self.run(job, LEGALIZE.iter().copied())
    }

    /// Turns legal shader IR into `dx.op` calls.
    pub fn emit(&mut self, job: &mut Job<'_, '_>) -> Result<Emitted> {
        let emitted = emit::run(job)?;
        job.ran(emit::NAME)?;
        Ok(emitted)
    }

    /// The names that [`Pipeline::run_pass`] takes and that an observer is given.
    pub fn pass_names() -> impl Iterator<Item = &'static str> {
        let is_new =
            |&(at, pass): &(usize, &Pass)| passes().take(at).all(|it| it.name != pass.name);
        passes().enumerate().filter(is_new).map(|(_, pass)| pass.name).chain([emit::NAME])
    }

    /// Runs one pass by its name.
    pub fn run_pass(&mut self, job: &mut Job<'_, '_>, name: &str) -> Result<()> {
        match passes().find(|pass| pass.name == name) {
            Some(pass) => self.run(job, [pass]),
            None if name == emit::NAME => self.emit(job).map(drop),
            None => Err(Error::invalid(format!("there is no pass named `{name}`"))),
        }
    }

    fn run(
        &mut self,
        job: &mut Job<'_, '_>,
        passes: impl IntoIterator<Item = &'static Pass>,
    ) -> Result<()> {
        let mut survey = None;
        for pass in passes {
            let mut unit = Unit {
                module: job.module,
                interface: job.interface,
                table: job.table,
                options: job.options,
                survey: survey.get_or_insert_with(|| Survey::of(job.module)),
                optimizer: &mut self.optimizer,
            };
            if (pass.has_work)(&unit) {
                if (pass.run)(&mut unit)? || job.observer.is_some() {
                    survey = None;
                }
                job.ran(pass.name)?;
            }
        }
        Ok(())
    }
}

fn passes() -> impl Iterator<Item = &'static Pass> {
    OPTIMIZE.iter().map(|step| step.1).chain(LEGALIZE.iter().copied())
}
