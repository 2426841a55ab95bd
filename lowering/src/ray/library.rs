//! Several modules as one library. Their shaders share the resources that have one binding.

use crate::binary::{self, Binary};
use crate::lowerer::Shared;
use crate::{Lowered, Options, entry, printf};
use dxilc_llvm_glue::{Context, Module};
use dxilc_shader_ir::{Error, Result};

pub struct LibraryModule<'a> {
    /// The name of its entry point `main` in the library, unless it is empty.
    pub name: &'a str,
    /// In either byte order.
    pub words: &'a [u32],
    pub options: Options<'a>,
}

/// An error comes with the index of its module. The result has no [`Origins`](crate::Origins).
pub fn lower_library<'c>(
    context: &'c Context,
    modules: &[LibraryModule<'_>],
) -> std::result::Result<Lowered<'c>, (usize, Error)> {
    // Each module has a budget of its own, for all tries together.
    let (mut fixed_specs, mut steps) = (Vec::new(), vec![0; modules.len()]);
    loop {
        let (module, fixed_before) = (dxilc_shader_ir::new_module(context), fixed_specs.len());
        let mut shared = Shared { fixed_specs, ..Shared::default() };
        let lowered = modules.iter().enumerate().try_for_each(|(index, source)| {
            shared.steps = steps[index];
            let result = add(source, &module, &mut shared);
            steps[index] = shared.steps;
            result.map_err(|error| (index, error))
        });
        match lowered {
            Ok(()) => {
                super::adopt_payloads(&module, &mut shared);
                let Shared { interface, warnings, printf, .. } = shared;
                dxilc_shader_ir::mark_flushing(&module, &interface);
                let printf_table = printf.table;
                return Ok(Lowered {
                    module,
                    interface,
                    warnings,
                    origins: Default::default(),
                    printf_table,
                });
            }
            // As in `lower`: a constant that cannot stay patchable is a plain one on the next try.
            Err(_) if shared.fixed_specs.len() > fixed_before => fixed_specs = shared.fixed_specs,
            Err(error) => return Err(error),
        }
    }
}

fn add(source: &LibraryModule<'_>, module: &Module<'_>, shared: &mut Shared) -> Result<()> {
    let words = binary::in_native_order(source.words);
    let binary = Binary::read(&words)?;
    let stripped = printf::without_calls(&binary, &source.options);
    let binary = stripped.as_deref().map_or(Ok(binary), Binary::read)?;
    for mut entry in entry::choose(&binary, &source.options)? {
        if !entry.stage.is_ray_tracing() {
            let stage = entry.stage.name();
            return Err(Error::invalid(format!(
                "a library holds only ray-tracing shaders, and this is a {stage} shader"
            )));
        }
        if entry.name == "main" && !source.name.is_empty() {
            entry.name = source.name.replace('\0', "_");
        }
        entry::lower(&binary, &source.options, module, &entry, shared)?;
    }
    shared.printf.end_module();
    shared.resources.end_module(binary.declarations.len());
    Ok(())
}
