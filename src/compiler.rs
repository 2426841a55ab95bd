//! The way of a shader: lower, optimize, legalize, emit ops, downgrade, assemble.

use std::fmt;

use dxilc_container::Version;
use dxilc_core::with_default_floats;
use dxilc_llvm_glue::{Context, Module};
use dxilc_passes::{self as passes, Job, Level};
use dxilc_shader_ir as ir;

use crate::compilation::Compilation;
use crate::hook;
use crate::panics::catching_panics;
use crate::timing::Stopwatch;
use crate::{DebugLevel, Error, ErrorKind, Optimization, Options, Output, Result};

/// Compiles shaders, one at a time. It keeps LLVM's pass managers between compiles, so make one for
/// each thread and reuse it. Compilers share nothing, and the bytes do not depend on what came before.
#[derive(Default)]
pub struct Compiler {
    passes: passes::Pipeline,
    /// The last compile's context, and how many compiles it has served.
    context: Option<(Context, u32)>,
}

/// Making a context and its common types is a large part of a small compile. But a context never frees
/// a constant, so it is replaced this often to keep memory flat.
const COMPILES_PER_CONTEXT: u32 = 32;

/// A point on the way to DXIL, at which [`Compiler::emit`] prints the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// Shader IR, straight from SPIR-V.
    ShaderIr,
    /// Shader IR after LLVM's passes.
    Optimized,
    /// Shader IR that holds only what DXIL can say.
    Legal,
    /// The listing of the finished container.
    Dxil,
}

impl Compiler {
    /// The same as `default`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles a SPIR-V module, in either byte order, to a signed DXIL container.
    pub fn compile(&mut self, spirv: &[u32], options: &Options) -> Result<Output> {
        self.session(options, |session, context| {
            let shader = session.lower(context, spirv)?;
            session.finish(shader)
        })
    }

    /// Compiles as far as `form`, and prints the shader as it is there.
    pub fn emit(&mut self, spirv: &[u32], options: &Options, form: Form) -> Result<String> {
        self.session(options, |session, context| {
            let shader = session.lower(context, spirv)?;
            session.print(shader, form)
        })
    }

    /// Runs `work` with an LLVM context in which no other module has left a trace.
    pub(crate) fn session<T>(
        &mut self,
        options: &Options,
        work: impl FnOnce(&mut Session<'_>, &Context) -> Result<T>,
    ) -> Result<T> {
        options.check()?;
        let stopwatch = Stopwatch::new(options.record_timings);
        let (context, uses) = self.context.take().unwrap_or_default();
        context.discard_value_names(true);
        let mut session = Session { passes: &mut self.passes, options, stopwatch };
        let guarded = || Ok(with_default_floats(|| work(&mut session, &context)));
        let result = catching_panics(guarded).inspect_err(|_| {
            // The managers may still hold analyses of a module that is gone, which they would
            // touch when used or dropped.
            std::mem::forget(std::mem::take(&mut self.passes));
        })?;
        // It would keep a node for each place and for each piece of a variable.
        if uses + 1 < COMPILES_PER_CONTEXT && options.debug_info.level != DebugLevel::Full {
            self.context = context.recycled().map(|context| (context, uses + 1));
        }
        result
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").finish_non_exhaustive()
    }
}

/// One compile.
pub(crate) struct Session<'a> {
    passes: &'a mut passes::Pipeline,
    pub options: &'a Options,
    pub stopwatch: Stopwatch,
}

impl Session<'_> {
    /// For one of several shaders that are compiled together.
    pub fn with_options<'a>(&'a mut self, options: &'a Options) -> Session<'a> {
        Session { passes: self.passes, options, stopwatch: Stopwatch::new(options.record_timings) }
    }

    pub fn lower<'s, 'c>(
        &mut self,
        context: &'c Context,
        spirv: &'s [u32],
    ) -> Result<Compilation<'s, 'c>> {
        let shader = Compilation::from_spirv(context, spirv, self.options)?;
        self.stopwatch.lap("lower");
        verify_in_debug_builds(&shader.module, "lower")?;
        hook::print(&self.options.hooks, "lower", &shader.module, &shader.interface);
        Ok(shader)
    }

    /// Takes shader IR the rest of the way.
    pub fn finish(&mut self, mut shader: Compilation<'_, '_>) -> Result<Output> {
        self.optimize(&mut shader)?;
        self.finish_optimized(shader)
    }

    pub fn finish_optimized(&mut self, mut shader: Compilation<'_, '_>) -> Result<Output> {
        let legal = self.legalize(&mut shader)?;
        let emitted = self.run_stage("emit", &mut shader, |passes, job| passes.emit(job, legal))?;
        Output::assemble(shader, emitted, self.options, &mut self.stopwatch)
    }

    pub fn print(&mut self, mut shader: Compilation<'_, '_>, form: Form) -> Result<String> {
        if form == Form::Dxil {
            return self.finish(shader)?.listing();
        }
        if form != Form::ShaderIr {
            self.optimize(&mut shader)?;
        }
        self.print_optimized(shader, form)
    }

    /// Prints shader IR as it is, or legalized if `form` asks for that.
    pub fn print_optimized(
        &mut self,
        mut shader: Compilation<'_, '_>,
        form: Form,
    ) -> Result<String> {
        if form == Form::Legal {
            self.legalize(&mut shader)?;
        }
        shader.module.drop_places();
        ir::write_interface(&shader.module, &shader.interface);
        Ok(shader.module.to_string())
    }

    pub fn optimize(&mut self, shader: &mut Compilation<'_, '_>) -> Result<()> {
        self.options.wave_size.map_or(Ok(()), |size| shader.require_wave_size(size))?;
        #[cfg(feature = "extension")]
        self.run_callers_passes(shader, hook::Moment::BeforeOptimizing)?;
        let (options, context) = (self.options, shader.module.context());
        let mut optimize = || {
            self.run_stage("optimize", shader, |passes, job| match &options.optimization {
                Optimization::O0 => passes.optimize(job, Level::O0),
                Optimization::O1 => passes.optimize(job, Level::O1),
                Optimization::O2 => passes.optimize(job, Level::O2),
                Optimization::O3 => passes.optimize(job, Level::O3),
                #[cfg(feature = "pipelines")]
                Optimization::Pipeline(pipeline) => pipeline.run(passes, job),
            })
        };
        let result = if options.record_remarks {
            let (result, remarks) = context.recording_remarks(optimize);
            shader.keep_remarks(remarks);
            result
        } else {
            optimize()
        };
        // The input has been accepted by now, so only a pipeline's text can still be invalid.
        result.map_err(|error| match error.kind() {
            ErrorKind::InvalidInput => Error::options(error),
            _ => error,
        })?;
        #[cfg(feature = "extension")]
        self.run_callers_passes(shader, hook::Moment::AfterOptimizing)?;
        Ok(())
    }

    #[cfg(feature = "extension")]
    fn run_callers_passes(
        &mut self,
        shader: &mut Compilation<'_, '_>,
        now: hook::Moment,
    ) -> Result<()> {
        for pass in hook::passes(&self.options.hooks, now) {
            pass(shader.module.inkwell()).map_err(Error::unsupported)?;
            shader.module.verify().map_err(|problem| {
                Error::invalid(format!("a custom pass left broken IR: {}", problem.trim_end()))
            })?;
            shader.expand_printf(self.options)?;
            self.run_stage("import", shader, passes::Pipeline::import)?;
        }
        Ok(())
    }

    pub fn legalize<'c>(&mut self, shader: &mut Compilation<'_, 'c>) -> Result<passes::Legal<'c>> {
        self.run_stage("legalize", shader, passes::Pipeline::legalize)
    }

    /// Runs some passes, with their timing, and finds the place in the input of an error.
    pub fn run_stage<'c, T>(
        &mut self,
        stage: &str,
        shader: &mut Compilation<'_, 'c>,
        work: impl FnOnce(&mut passes::Pipeline, &mut Job<'_, 'c>) -> Result<T>,
    ) -> Result<T> {
        let Self { passes, options, stopwatch } = self;
        let hooks = &options.hooks;
        let result = options.bindings.with_registers(|registers| {
            let table = options.ops.table();
            let options = passes::Options {
                model: options.shader_model,
                validator: Version::validator(options.validator_version.0),
                registers,
                keep_unread_inputs: options.hlsl_conventions && !options.linked.is_linked,
                dxc_packing: options.packs_as_dxc(),
                workarounds: !options.no_workarounds,
            };
            let is_observed = stopwatch.is_running() || !hooks.is_empty();
            let mut observer = |pass: &str, module: &Module<'c>, interface: &mut ir::Interface| {
                hook::print(hooks, pass, module, interface);
                stopwatch.lap(format_args!("{stage}/{pass}"));
                Ok(())
            };
            let mut job = Job::new(&shader.module, &mut shader.interface, table, &options);
            if is_observed {
                job.observer = Some(&mut observer);
            }
            let result = work(passes, &mut job);
            shader.emulated.append(&mut job.emulated);
            result
        });
        let value = result.map_err(|error| shader.locate(error))?;
        stopwatch.lap(stage);
        verify_in_debug_builds(&shader.module, stage)?;
        hook::print(hooks, stage, &shader.module, &shader.interface);
        Ok(value)
    }
}

fn verify_in_debug_builds(module: &Module<'_>, stage: &str) -> Result<()> {
    match cfg!(debug_assertions).then(|| module.verify()) {
        Some(Err(problem)) => {
            Err(Error::internal(format_args!("`{stage}` left broken IR: {problem}")))
        }
        _ => Ok(()),
    }
}
