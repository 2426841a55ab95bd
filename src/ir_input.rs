//! Shader IR as an input. `docs/shader-ir.md` describes it.

use dxilc_llvm_glue::{Context, Module};
use dxilc_passes as passes;
use dxilc_shader_ir as ir;

use crate::compilation::Compilation;
use crate::compiler::Session;
use crate::{Compiler, Diagnostic, Error, Flip, Form, Options, Output, Result, Stage};

impl Compiler {
    /// Compiles shader IR or what Clang makes of HLSL, given as LLVM's text or bitcode, to a signed DXIL container.
    ///
    /// LLVM's readers are not hardened: bytes that are no well-formed module may crash them.
    pub fn compile_ir(&mut self, ir: &[u8], options: &Options) -> Result<Output> {
        self.with_ir(ir, options, |session, shader| session.finish(shader))
    }

    /// As [`emit`](Self::emit), for shader IR.
    pub fn emit_ir(&mut self, ir: &[u8], options: &Options, form: Form) -> Result<String> {
        self.with_ir(ir, options, |session, shader| session.print(shader, form))
    }

    /// Compiles shader IR that was built with [`inkwell`](crate::inkwell). The module is not changed.
    #[cfg(feature = "extension")]
    pub fn compile_module(
        &mut self,
        module: &crate::inkwell::module::Module<'_>,
        options: &Options,
    ) -> Result<Output> {
        module.verify().map_err(|problem| Error::invalid(problem.to_string().trim_end()))?;
        self.compile_ir(module.write_bitcode_to_memory().as_slice(), options)
    }

    /// Runs `passes` over shader IR, and prints the result. They are in the syntax of `opt -passes`,
    /// and dxilc's own may stand among LLVM's at the top level.
    #[cfg(feature = "pipelines")]
    pub fn run_passes(&mut self, ir: &[u8], options: &Options, passes: &str) -> Result<String> {
        self.with_ir(ir, options, |session, mut shader| {
            let mut depth = 0;
            let is_separator = |letter| {
                depth += i32::from("(<".contains(letter)) - i32::from(")>".contains(letter));
                letter == ',' && depth == 0
            };
            let mut names = passes.split(is_separator).map(str::trim).filter(|it| !it.is_empty());
            while let Some(name) = names.next() {
                if name == "lower-ops" && names.next().is_some() {
                    return Err(Error::options(
                        "`lower-ops` leaves no shader IR, so it comes last",
                    ));
                }
                session.run_named(&mut shader, name)?;
            }
            session.print(shader, Form::ShaderIr)
        })
    }

    fn with_ir<T>(
        &mut self,
        ir: &[u8],
        options: &Options,
        work: impl FnOnce(&mut Session<'_>, Compilation<'_, '_>) -> Result<T>,
    ) -> Result<T> {
        self.session(options, |session, _| {
            // Not the compiler's own context, where a foreign module's types would outlive it.
            let context = Context::default();
            let shader = session.import(&context, ir)?;
            work(session, shader)
        })
    }
}

impl Session<'_> {
    fn import<'c>(
        &mut self,
        context: &'c Context,
        bytes: &[u8],
    ) -> Result<Compilation<'static, 'c>> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let module = Module::read_foreign(context, bytes).map_err(|error| {
            Error::invalid(error.message.trim_end())
                .at(|| ir::Location::in_file("", error.line, error.column))
        })?;
        context.discard_value_names(true);
        let of_clang = passes::clang_interface(&module)?;
        let is_clangs = of_clang.is_some();
        let mut interface = of_clang.map_or_else(|| ir::natural::stated_interface(&module), Ok)?;
        choose_entry(&mut interface, self.options)?;
        let mut shader = Compilation::new(module, interface);
        shader.warnings = ignored_options(self.options, "shader IR");
        if is_clangs {
            let warnings = passes::clang_warnings(&shader.module);
            shader.warnings.extend(warnings.into_iter().map(Diagnostic::new));
            self.run_stage("clang", &mut shader, passes::Pipeline::import_clang)?;
        }
        shader.expand_printf(self.options)?;
        self.run_stage("import", &mut shader, passes::Pipeline::import)?;
        if let Some(semantic) = &self.options.vertex_semantic {
            shader.name_vertex_inputs(semantic);
        }
        Ok(shader)
    }

    #[cfg(feature = "pipelines")]
    fn run_named(&mut self, shader: &mut Compilation<'_, '_>, name: &str) -> Result<()> {
        match name {
            "optimize" => self.optimize(shader),
            "legalize" => self.legalize(shader).map(drop),
            _ if passes::Pipeline::pass_names().any(|known| known == name) => {
                self.run_stage("opt", shader, |passes, job| passes.run_pass(job, name))
            }
            _ => {
                let result =
                    self.run_stage("opt", shader, |passes, job| passes.optimize_with(job, name));
                result.map_err(|error| match error.kind() {
                    crate::ErrorKind::InvalidInput => Error::options(format_args!(
                        "{error}; dxilc's own passes are optimize, legalize, {}",
                        crate::hook::pass_names()
                    )),
                    _ => error,
                })
            }
        }
    }
}

pub(crate) fn choose_entry(interface: &mut ir::Interface, options: &Options) -> Result<()> {
    if let Some(original) = &interface.original {
        return confirm_entry(&original.program, options);
    }
    let names: Vec<_> = interface.entries.iter().map(|entry| format!("`{}`", entry.name)).collect();
    interface.entries.retain(|entry| {
        options.entry_point.as_ref().is_none_or(|name| *name == entry.name)
            && options.stage.is_none_or(|stage: Stage| stage == entry.stage)
    });
    let problem = match &interface.entries[..] {
        [] => "no entry point has that name and stage",
        [_] => return Ok(()),
        _ if interface.is_library() => return Ok(()),
        _ => "the module has several entry points",
    };
    let message = format!("{problem}: choose one of {} with -E", names.join(", "));
    Err(Error::invalid(message))
}

/// What was DXIL keeps all its entry points, so the options can only name the one that it has.
fn confirm_entry(program: &dxilc_container::Program, options: &Options) -> Result<()> {
    let (name, stage) = (options.entry_point.as_ref(), options.stage);
    let is_it = |entry: &dxilc_container::EntryPoint| {
        name.is_none_or(|name| *name == entry.name)
            && stage.is_none_or(|it| it.kind() == entry.stage.kind())
    };
    // DXC takes no entry point for a library, and compiles all of it.
    if program.entry_points.iter().all(is_it) || options.hlsl_conventions {
        return Ok(());
    }
    let names = Vec::from_iter(program.entry_points.iter().map(|it| format!("`{}`", it.name)));
    let (profile, names) = (program.profile(), names.join(", "));
    Err(Error::invalid(format_args!(
        "the container is compiled whole, and is a {profile} with {names}"
    )))
}

/// Warns of the options that are applied while SPIR-V becomes shader IR.
pub(crate) fn ignored_options(options: &Options, input: &str) -> Vec<Diagnostic> {
    let asked = [
        (options.flip_y != Flip::Never || options.flip_z != Flip::Never, "flipping an axis"),
        (!options.specializations.is_empty(), "setting a specialization constant"),
        (options.draw_base != Default::default(), "choosing the base of a draw"),
        (options.dispatch_base, "adding the base of a dispatch"),
        (options.force_sample_rate, "forcing the sample rate"),
        (
            options.view_index_from_runtime_data || options.view_index_to_layer,
            "moving the view index",
        ),
        (options.tessellation != Default::default(), "setting tessellation modes"),
        (options.vertex_semantic.is_some() && input == "DXIL", "naming the vertex inputs"),
    ];
    let warning = |(_, what)| Diagnostic::new(format_args!("{what} has no effect on {input}"));
    asked.into_iter().filter(|option| option.0).map(warning).collect()
}
