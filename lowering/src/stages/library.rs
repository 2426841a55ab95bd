//! One module, or several as a library, whose shaders share the resources that have one binding.

use crate::Options;
use crate::read::{self, Binary, Directory, Origins};
use crate::state::{Described, Result, Shared, Stop};
use dxilc_llvm_glue::{Context, Module};
use dxilc_shader_ir::{Diagnostic, Error, Interface, ShaderModel};

pub struct LibraryModule<'a> {
    /// The name of its entry point `main` in the library, unless it is empty.
    pub name: &'a str,
    /// In either byte order.
    pub words: &'a [u32],
    pub options: Options<'a>,
}

pub struct Lowered<'c> {
    pub module: Module<'c>,
    pub interface: Interface,
    pub warnings: Vec<Diagnostic>,
    /// What has no op in the model, with the model that has one.
    pub emulated: Vec<(&'static str, ShaderModel)>,
    pub origins: Origins,
    pub printf_table: dxilc_printf::Table,
    /// If the options ask for any of it.
    pub described: Option<Box<Described>>,
}

/// `words` may be in either byte order.
pub fn lower<'c>(
    context: &'c Context,
    words: &[u32],
    options: &Options<'_>,
) -> Result<Lowered<'c>, Error> {
    let source = LibraryModule { name: "", words, options: options.clone() };
    lower_all(context, &[source], false).map_err(|(_, error)| error)
}

/// An error comes with the index of its module. The result has no [`Origins`].
pub fn lower_library<'c>(
    context: &'c Context,
    modules: &[LibraryModule<'_>],
) -> Result<Lowered<'c>, (usize, Error)> {
    Ok(Lowered { origins: Origins::default(), ..lower_all(context, modules, true)? })
}

fn lower_all<'c>(
    context: &'c Context,
    modules: &[LibraryModule<'_>],
    is_library: bool,
) -> Result<Lowered<'c>, (usize, Error)> {
    // Each module has a budget of its own, for all tries together.
    let (mut shared, mut steps) = (Shared::default(), vec![0; modules.len()]);
    'tries: loop {
        let module = dxilc_shader_ir::new_module(context);
        for (index, source) in modules.iter().enumerate() {
            shared.steps = steps[index];
            let outcome = add(source, is_library, &module, &mut shared);
            steps[index] = shared.steps;
            match outcome {
                Ok(()) => {}
                Err(Stop::Respecialize) => {
                    shared = Shared { fixed_specs: shared.fixed_specs, ..Shared::default() };
                    continue 'tries;
                }
                Err(Stop::Refused(error)) => return Err((index, error)),
                Err(Stop::Undecided) => {
                    return Err((index, Error::internal("no instruction took up a choice")));
                }
            }
        }
        super::payload::adopt_payloads(&module, &mut shared);
        let Shared { interface, warnings, emulated, origins, printf, describer, .. } = shared;
        let (printf_table, described) = (printf.table, describer.map(|it| Box::new(it.described)));
        dxilc_shader_ir::mark_flushing(&module, &interface);
        return Ok(Lowered {
            module,
            interface,
            warnings,
            emulated,
            origins,
            printf_table,
            described,
        });
    }
}

fn add(
    source: &LibraryModule<'_>,
    is_library: bool,
    module: &Module<'_>,
    shared: &mut Shared,
) -> Result<()> {
    let words = read::in_native_order(source.words);
    let binary = Binary::read(&words)?;
    let stripped = read::without_printf(&binary, &source.options);
    let binary = stripped.as_deref().map_or(Ok(binary), Binary::read)?;
    if source.options.place_code || source.options.describe_buffers {
        shared.describer.get_or_insert_default().start_module(&binary, source.options.place_code);
    }
    let entries = read::entry_points(&binary, &source.options)?;
    shared.directory = (entries.len() > 1).then(|| Directory::of(&binary));
    for (index, mut entry) in entries.into_iter().enumerate() {
        // The first checks every declaration, and the first ray shader finds every writable buffer.
        if index > 0 && (!entry.stage.is_ray_tracing() || shared.resources.written.is_some()) {
            entry.needs = shared.directory.as_ref().and_then(|it| it.needs(&binary, &entry));
        }
        if is_library && !entry.stage.is_ray_tracing() {
            let stage = entry.stage.name();
            return Err(Stop::invalid(format!(
                "a library holds only ray-tracing shaders, and this is a {stage} shader"
            )));
        }
        if entry.name == "main" && !source.name.is_empty() {
            entry.name = source.name.replace('\0', "_");
        }
        super::lower_entry(&binary, &source.options, module, &entry, shared)?;
    }
    shared.printf.end_module();
    shared.resources.end_module(binary.declarations.len());
    Ok(())
}
