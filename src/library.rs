//! Compiles several modules of ray-tracing shaders to one library.

use dxilc_lowering::{LibraryModule, lower_library};

use crate::compilation::Compilation;
use crate::compiler::Session;
use crate::{Compiler, Error, Form, Options, Output, Result, hook};

impl Compiler {
    /// Compiles modules of ray-tracing shaders to one DXIL library. Each module comes with a name, which
    /// its entry point `main` takes; an empty one leaves that `main`. Other entry points keep their names.
    ///
    /// A module's options choose its entry points and say how it is read: `entry_point`, `stage`,
    /// `specializations`, `patchable`, `hlsl_conventions` and `device_address`. All else is the first's.
    pub fn library(&mut self, modules: &[(&str, &[u32], &Options)]) -> Result<Output> {
        self.with_library(modules, |session, shader| session.finish(shader))
    }

    /// As [`emit`](Self::emit), for a [`library`](Self::library).
    pub fn emit_library(
        &mut self,
        modules: &[(&str, &[u32], &Options)],
        form: Form,
    ) -> Result<String> {
        self.with_library(modules, |session, shader| session.print(shader, form))
    }

    fn with_library<T>(
        &mut self,
        modules: &[(&str, &[u32], &Options)],
        work: impl FnOnce(&mut Session<'_>, Compilation<'_, '_>) -> Result<T>,
    ) -> Result<T> {
        let &(_, _, first) =
            modules.first().ok_or_else(|| Error::invalid("a library needs at least one module"))?;
        let dxilc_lowering::Options {
            model,
            printf,
            ops,
            place_code,
            follow_variables,
            describe_buffers,
            ..
        } = first.for_lowering();
        let sources = modules.iter().map(|&(name, words, options)| {
            let options = dxilc_lowering::Options {
                model,
                printf,
                ops,
                place_code,
                follow_variables,
                describe_buffers,
                ..options.for_lowering()
            };
            LibraryModule { name, words, options }
        });
        let sources: Vec<_> = sources.collect();
        let result = self.session(first, |session, context| {
            let lowered =
                lower_library(context, &sources).map_err(|(index, error)| error.in_stage(index))?;
            session.stopwatch.lap("lower");
            hook::print(&first.hooks, "lower", &lowered.module, &lowered.interface);
            work(session, Compilation::from_lowered(lowered, None))
        });
        result.map_err(|error| match error.stage_index() {
            Some(_) => error,
            None => self.blame(first, &sources, error),
        })
    }

    /// The passes do not know which module an error came from. One that fails alone tells, with a place.
    fn blame(&mut self, options: &Options, sources: &[LibraryModule<'_>], error: Error) -> Error {
        let alone = sources.iter().enumerate().find_map(|(index, source)| {
            let result = self.session(options, |session, context| {
                let lowered = dxilc_lowering::lower(context, source.words, &source.options)?;
                session.finish(Compilation::from_lowered(lowered, Some(source.words)))
            });
            Some(result.err()?.in_stage(index))
        });
        alone.unwrap_or(error)
    }
}
