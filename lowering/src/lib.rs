//! Lowers SPIR-V to dxilc's shader IR.
//!
//! The entry point is interpreted once from start to end. Calls are inlined, variables become SSA values,
//! and every SPIR-V value becomes a list of scalars, so that LLVM starts from code that is nearly clean.
//! The module is checked on the way: what comes out is well-formed LLVM IR whatever went in.

mod analysis;
mod arithmetic;
mod atomics;
mod barrier;
mod binary;
mod bits;
mod bound;
mod code;
mod composite;
mod constants;
mod control;
mod convert;
mod declarations;
mod descriptors;
mod dispatch;
mod entry;
mod extended;
mod fragment;
mod image;
mod intel;
mod io;
mod limits;
mod lowerer;
mod matrix;
mod memory;
mod options;
mod origins;
mod outline;
mod printf;
mod ray;
mod slots;
mod stages;
mod subgroup;
mod types;

pub use options::{
    BoundInstruction, DrawBase, Flip, Neighbours, Options, Printf, SpecValue, TessellationState,
};
pub use origins::Origins;
pub use outline::{Outline, outline};
pub use printf::PRINTF_INTRINSICS;
pub use ray::{LibraryModule, lower_library};

use binary::Binary;
use dxilc_llvm_glue::{Context, Module};
use dxilc_shader_ir::{Diagnostic, Interface, Result};
use lowerer::Shared;

pub struct Lowered<'c> {
    pub module: Module<'c>,
    pub interface: Interface,
    pub warnings: Vec<Diagnostic>,
    pub origins: Origins,
    pub printf_table: dxilc_printf::Table,
}

/// `words` may be in either byte order.
pub fn lower<'c>(
    context: &'c Context,
    words: &[u32],
    options: &Options<'_>,
) -> Result<Lowered<'c>> {
    let words = binary::in_native_order(words);
    let binary = Binary::read(&words)?;
    let stripped = printf::without_calls(&binary, options);
    let binary = stripped.as_deref().map_or(Ok(binary), Binary::read)?;
    let entry_points = entry::choose(&binary, options)?;
    let mut shared = Shared::default();
    loop {
        let module = dxilc_shader_ir::new_module(context);
        let fixed_before = shared.fixed_specs.len();
        match entry_points
            .iter()
            .try_for_each(|entry| entry::lower(&binary, options, &module, entry, &mut shared))
        {
            Ok(()) => {
                ray::adopt_payloads(&module, &mut shared);
                let Shared { interface, warnings, origins, printf, .. } = shared;
                dxilc_shader_ir::mark_flushing(&module, &interface);
                return Ok(Lowered {
                    module,
                    interface,
                    warnings,
                    origins,
                    printf_table: printf.table,
                });
            }
            // A patchable constant turned out to decide a size. It is a plain constant on the next try.
            Err(_) if shared.fixed_specs.len() > fixed_before => {
                shared = Shared {
                    fixed_specs: shared.fixed_specs,
                    steps: shared.steps,
                    ..Shared::default()
                };
            }
            Err(error) => return Err(error),
        }
    }
}
