//! The order of the passes.

use crate::analysis::survey::Survey;
use crate::legalize::*;
use crate::optimize::*;
use crate::pass::{Pass, Unit};
use crate::workarounds::*;
use crate::{Emitted, Job, emit, import};
use Reason::*;
use dxilc_llvm_glue::{FunctionExt, Optimizer};
use dxilc_shader_ir::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Removes only dead code.
    O0,
    /// Also removes repeated code.
    O1,
    #[default]
    O2,
    O3,
}

/// Passes that run from some level up, and those that tidy up if they change anything.
struct Step(Level, &'static [&'static Pass], &'static [&'static Pass]);

const OPTIMIZE: &[Step] = {
    use Level::*;
    use llvm::*;
    const COMBINE: Pass = combine::PASS;
    const REPEATS: Pass = remove_repeats::PASS;
    const DEAD_CODE: Pass = remove_dead_code::PASS;
    const AFTER_UNROLLING: &[&Pass] =
        &[&COMBINE, &SROA, &SIMPLIFY_CFG, &COMBINE, &REPEATS, &EARLY_CSE];
    const FOLD: Step =
        Step(O2, &[&fold_branches::PASS], &[&COMBINE, &ADCE, &SIMPLIFY_CFG, &COMBINE, &REPEATS]);
    &[
        Step(O0, &[&mark_invariant::PASS, &DEAD_CODE], &[]),
        Step(O1, &[&forward_copies::PASS], &[&DEAD_CODE]),
        Step(O1, &[&SROA], &[]),
        Step(O2, &[&bound_ids::PASS], &[&COMBINE]),
        Step(O2, &[&SIMPLIFY_CFG, &COMBINE], &[]),
        Step(O1, &[&REPEATS], &[]),
        FOLD,
        Step(O2, &[&EARLY_CSE], &[]),
        Step(O3, &[&inform_llvm::PASS, &SCCP], &[]),
        Step(O2, &[&UNROLL, &UNROLL_SMALL], AFTER_UNROLLING),
        // Again, for the loops around those.
        Step(O2, &[&UNROLL_SMALL], AFTER_UNROLLING),
        Step(O3, &[&UNROLL_COUNTED], AFTER_UNROLLING),
        Step(O3, &[&UNROLL_COUNTED], AFTER_UNROLLING),
        Step(
            O2,
            &[&hoist_constant_arrays::PASS, &flatten_discards::PASS],
            &[&COMBINE, &SIMPLIFY_CFG],
        ),
        Step(O2, &[&ROTATE, &hoist_invariants::PASS], &[&COMBINE, &REPEATS, &EARLY_CSE]),
        FOLD,
        Step(O3, &[&SCCP, &LICM, &GVN], &[&ADCE, &SIMPLIFY_CFG, &COMBINE, &REPEATS]),
        Step(O2, &[&drop_uniform_marks::PASS, &merge_buffer_accesses::PASS], &[]),
    ]
};

/// These add nothing that another optimization looks for, so the survey is not taken again after them.
const KEEP_SURVEY: [&str; 7] = [
    bound_ids::PASS.name,
    llvm::ROTATE.name,
    hoist_invariants::PASS.name,
    remove_dead_code::PASS.name,
    combine::PASS.name,
    remove_repeats::PASS.name,
    llvm::EARLY_CSE.name,
];

#[derive(PartialEq)]
enum Reason {
    /// DXIL cannot say it otherwise, or lanes would not meet where they must.
    Required,
    Workaround,
}

/// Each may leave work for those after it, and none for those before it.
const LEGALIZE: &[(Reason, &Pass)] = &[
    (Required, &remove_unreachable::PASS),
    // A value that leaves a loop may get a phi here, even a pointer or a struct.
    (Required, &repair_loops::PASS),
    (Workaround, &separate_loop_exits::PASS),
    (Required, &add_loop_exits::PASS),
    (Required, &expose_results::PASS),
    (Required, &emulate_helper_lanes::PASS),
    (Required, &expand_block_copies::PASS),
    (Required, &scalarize::PASS),
    (Required, &split_wide_accesses::PASS),
    (Required, &expand_intrinsics::PASS),
    (Required, &flatten_pointers::PASS),
    (Required, &widen_integers::PASS),
    (Required, &expand_doubles::PASS),
    (Workaround, &join_fall_throughs::PASS),
    (Required, &replace_undefined::PASS),
    (Workaround, &remove_self_phis::PASS),
    (Workaround, &copy_wave_operands::PASS),
    (Workaround, &protect_loop_phis::PASS),
    (Workaround, &swap_negated_branches::PASS),
    (Workaround, &mark_uneven_copies::PASS),
    (Required, &hide_break_conditions::PASS),
];

/// How many levels of pointers to variables `import` undoes.
const MAX_INDIRECTIONS: u32 = 8;

/// What [`Pipeline::legalize`] last saw of a module, which must not change before it is emitted.
pub struct Legal<'c>(Option<Survey<'c>>);

/// Holds what is costly to make, and so serves many shaders, one at a time.
#[derive(Default)]
pub struct Pipeline {
    optimizer: Optimizer,
}

impl Pipeline {
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in shader IR that the lowering did not make. It must have passed LLVM's verifier.
    pub fn import(&mut self, job: &mut Job<'_, '_>) -> Result<()> {
        if import::admit(job)? {
            // These steps are parts of one pass, and the interface is not whole between them.
            let observer = job.observer.take();
            let result = self.make_scalar(job);
            job.observer = observer;
            result?;
        }
        import::finish(job)
    }

    /// Makes shader IR of Clang's, for [`Pipeline::import`]. The interface has its one entry point.
    pub fn import_clang(&mut self, job: &mut Job<'_, '_>) -> Result<()> {
        job.observer = None;
        import::clang::inline(job)?;
        self.promote_variables(job)?;
        import::clang::rewrite(job)
    }

    fn promote_variables(&mut self, job: &mut Job<'_, '_>) -> Result<()> {
        let module = job.module;
        // A variable that holds another's address must be in a register before that one can be.
        let count = || module.definitions().flat_map(|it| it.instructions()).count();
        for _ in 0..MAX_INDIRECTIONS {
            let before = count();
            self.run(job, &[&llvm::SROA, &remove_unreachable::PASS])?;
            import::simplify(module);
            if count() == before {
                break;
            }
        }
        self.run(job, &[&remove_dead_code::PASS])?;
        // DXC's modules give each boolean a word.
        if job.interface.original.is_some() { Ok(()) } else { import::pack_bit_vectors(module) }
    }

    fn make_scalar(&mut self, job: &mut Job<'_, '_>) -> Result<()> {
        let module = job.module;
        for instruction in module.definitions().flat_map(|it| it.instructions()) {
            job.interface.note_vector(instruction.ty().lanes().1);
        }
        self.promote_variables(job)?;
        import::retarget(module, job.interface.data_layout())?;
        self.run(job, &[&expand_block_copies::PASS, &scalarize::PASS])?;
        // Only now, since those two fold the addresses that they make into constants.
        import::replace_globals(module, job.interface)?;
        self.run(job, &[&llvm::SROA])
    }

    pub fn optimize(&mut self, job: &mut Job<'_, '_>, level: Level) -> Result<()> {
        let mut survey = None;
        for Step(_, passes, tidying) in OPTIMIZE.iter().filter(|step| step.0 <= level) {
            if self.run_with(job, &mut survey, passes)? {
                self.run_with(job, &mut survey, tidying)?;
            }
        }
        Ok(())
    }

    /// Runs a pipeline in the syntax of `opt -passes`, in place of [`Pipeline::optimize`].
    #[cfg(feature = "pipelines")]
    pub fn optimize_with(&mut self, job: &mut Job<'_, '_>, pipeline: &str) -> Result<()> {
        let mistake = |message| Error::invalid(format!("the pipeline `{pipeline}`: {message}"));
        let tamed = tame_pipeline::tame(pipeline).map_err(mistake)?;
        // LLVM's standard pipelines count on a target to add its own passes.
        let is_standard = pipeline.starts_with("default<O") && !pipeline.starts_with("default<O0");
        if is_standard {
            self.optimize(
                job,
                if pipeline.starts_with("default<O3") { Level::O3 } else { Level::O2 },
            )?;
        }
        self.run(job, &[&mark_invariant::PASS, &bound_ids::PASS, &inform_llvm::PASS])?;
        // One is what an early return leaves. Past that, those that were there may hide new ones.
        let crossings = crossings::count(job.module).min(1);
        pin_joins::around(job.module, || {
            pin_calls::pin(job.module);
            dxilc_llvm_glue::run_pipeline(job.module, &tamed)
        })
        .map_err(mistake)?;
        pin_calls::release(job.module);
        job.ran(pipeline)?;
        if job.options.workarounds && crossings::count(job.module) > crossings {
            self.run(job, &[&remove_unreachable::PASS, &repair_loops::PASS])?;
            self.run(job, &[&separate_loop_exits::PASS, &add_loop_exits::PASS])?;
            dxilc_llvm_glue::run_pipeline(job.module, crossings::STRUCTURIZE)
                .map_err(Error::internal)?;
            job.ran("structurizecfg")?;
        }
        if is_standard {
            self.run(job, &[&combine::PASS, &merge_buffer_accesses::PASS])?;
        }
        self.run(job, &[&remove_dead_code::PASS])
    }

    /// Leaves shader IR that holds only what DXIL can say.
    pub fn legalize<'c>(&mut self, job: &mut Job<'_, 'c>) -> Result<Legal<'c>> {
        let mut survey = None;
        for (reason, pass) in LEGALIZE {
            if *reason == Required || job.options.workarounds {
                self.run_with(job, &mut survey, &[pass])?;
            }
        }
        Ok(Legal(survey))
    }

    /// Turns legal shader IR into `dx.op` calls.
    pub fn emit<'c>(&mut self, job: &mut Job<'_, 'c>, legal: Legal<'c>) -> Result<Emitted> {
        let emitted = emit::run(job, legal.0)?;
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
            Some(pass) => self.run(job, &[pass]),
            None if name == emit::NAME => self.emit(job, Legal(None)).map(drop),
            None => Err(Error::invalid(format!("there is no pass named `{name}`"))),
        }
    }

    fn run(&mut self, job: &mut Job<'_, '_>, passes: &[&Pass]) -> Result<()> {
        self.run_with(job, &mut None, passes).map(drop)
    }

    /// Returns whether any pass changed the module. `survey` is `None` while it is out of date.
    fn run_with<'c>(
        &mut self,
        job: &mut Job<'_, 'c>,
        survey: &mut Option<Survey<'c>>,
        passes: &[&Pass],
    ) -> Result<bool> {
        let mut any_changed = false;
        for pass in passes {
            let mut unit = Unit {
                module: job.module,
                interface: job.interface,
                table: job.table,
                options: job.options,
                survey: survey.get_or_insert_with(|| Survey::of(job.module)),
                optimizer: &mut self.optimizer,
                emulated: &mut job.emulated,
            };
            if (pass.has_work)(&unit) {
                let changed = (pass.run)(&mut unit)?;
                any_changed |= changed;
                if (changed && !KEEP_SURVEY.contains(&pass.name)) || job.observer.is_some() {
                    *survey = None;
                }
                job.ran(pass.name)?;
            }
        }
        Ok(any_changed)
    }
}

fn passes() -> impl Iterator<Item = &'static Pass> {
    let optimizing = OPTIMIZE.iter().flat_map(|step| step.1.iter().chain(step.2)).copied();
    optimizing.chain(LEGALIZE.iter().map(|it| it.1))
}
