//! `import`: takes in shader IR that dxilc's lowering did not make, and leaves it in the scalar form.
//!
//! It verifies the module, inlines helper functions, and turns accesses to the natural form's globals
//! into intrinsics. A module that is in the scalar form already keeps its code as it is.
//!
//! ```text
//! %p = getelementptr float, ptr addrspace(1) @data, i32 %i     %at = mul i32 %i, 4
//! %v = load float, ptr addrspace(1) %p                         %r = call {..} @shader.buffer.load.f32(i32 0, .., i32 %at, ..)
//! ```

mod buffers;
pub(crate) mod clang;
mod objects;
mod pointers;
mod printf;
mod raise;
mod texels;

pub use clang::{clang_interface, clang_warnings};
pub use printf::expand_printf;
pub use raise::raise;

use crate::Job;
use crate::analysis::{cfg::in_dominance_order, mesh};
use crate::editor::Editor;
use dxilc_llvm_glue::{
    Attributes, Census, FunctionExt, FunctionValue, Linkage, Module, Opcode, TypeKind, Value,
};
use dxilc_shader_ir::natural::is_bound_pointer;
use dxilc_shader_ir::{self as ir, Effects, Error, Interface, Result};

/// Verifies and inlines a module that has passed LLVM's verifier. Returns whether it has the natural form.
pub(crate) fn admit(job: &Job<'_, '_>) -> Result<bool> {
    let (module, table) = (job.module, job.table);
    ir::verify(module, job.interface, &|name| !table.rules_for(name).is_empty())?;
    let entries = ir::entry_functions(module, job.interface)?;
    let is_natural = module.data_layout() != job.interface.data_layout()
        || job.interface.original.is_some() && module.census().contains(Census::COMPOSITES)
        || module.definitions().count() > entries.len()
        || module.globals().any(|global| is_bound_pointer(global.ty()));
    if module.data_layout().is_empty() {
        ir::set_target(module, job.interface.data_layout());
    }
    if let Some(entry) = entries.iter().find(|entry| !entry.inline_calls()) {
        return Err(Error::unsupported(format!(
            "LLVM cannot inline the calls in `@{}`",
            entry.name()
        )));
    }
    module.drop_host_details();
    module.keep_only(&entries);
    settle_declarations(module, job.interface, table);
    Ok(is_natural)
}

/// Gives the module shader IR's target, if that changes the layout of nothing that is still used.
pub(crate) fn retarget(module: &Module<'_>, data_layout: &'static str) -> Result<()> {
    module.definitions().flat_map(FunctionValue::instructions).try_for_each(ir::verify_pointers)?;
    module.keep_only(&module.definitions().collect::<Vec<_>>());
    if let Some(ty) = module.type_laid_out_otherwise(data_layout) {
        return Err(Error::unsupported(format!(
            "`{ty:?}` is laid out otherwise by the module's target than by shader IR's, {data_layout:?}"
        )));
    }
    ir::set_target(module, data_layout);
    Ok(())
}

/// Turns the accesses to buffers, inputs and outputs into intrinsics.
pub(crate) fn replace_globals(module: &Module<'_>, interface: &mut Interface) -> Result<()> {
    let globals: Vec<_> = module.globals().filter(|it| is_bound_pointer(it.ty())).collect();
    globals.iter().for_each(|global| global.expand_constant_users());
    let editor = Editor::new(module);
    let objects = objects::declare(&editor, &globals, interface)?;
    for function in module.definitions() {
        pointers::rewrite(&editor, function, &objects, interface)?;
    }
    for global in globals {
        assert!(global.erase_global_if_unused(), "each access was rewritten");
    }
    Ok(())
}

/// Checks the scalar form, and leaves it as the lowering would.
pub(crate) fn finish(job: &Job<'_, '_>) -> Result<()> {
    let module = job.module;
    ir::set_target(module, job.interface.data_layout());
    unpoison_operands(module);
    ir::verify_scalar_form(module, job.interface)?;
    mesh::check(module, job.interface)?;
    ir::mark_flushing(module, job.interface);
    module.drop_debug_info();
    Ok(())
}

/// Folds what inlining has made constant, as some operands of intrinsics must be.
pub(crate) fn simplify(module: &Module<'_>) {
    for instruction in module.definitions().flat_map(in_dominance_order) {
        if instruction.is_used()
            && let Some(simpler) = instruction.simplified().filter(|&it| it != instruction)
        {
            instruction.replace_uses(simpler);
        }
        if !instruction.is_used() && instruction.is_removable() {
            instruction.erase();
        }
    }
}

/// A vector of booleans lies in memory bit by bit, so it is read and written as the integers that hold those.
pub(crate) fn pack_bit_vectors(module: &Module<'_>) -> Result<()> {
    let editor = Editor::new(module);
    for access in Vec::from_iter(module.definitions().flat_map(FunctionValue::instructions)) {
        let value = match access.opcode() {
            Some(Opcode::Load) => access,
            Some(Opcode::Store) => access.operand(0),
            _ => continue,
        };
        let (lane, length) = value.ty().lanes();
        let packed = match lane.bits() * length {
            _ if length == 1 || lane.bits() % 8 == 0 => continue,
            bits @ ..=64 => editor.context.int(bits),
            bits if bits % 32 == 0 => editor.i32.vector(bits / 32),
            _ => {
                let message = format!("a `{:?}` cannot lie in memory", value.ty());
                return Err(Error::unsupported(message).at(|| ir::place_of(access)));
            }
        };
        editor.position_before(access);
        if value == access {
            let load = editor.load(packed, access.operand(0));
            load.set_alignment(access.alignment());
            access.replace(editor.bitcast(load, value.ty()));
        } else {
            access.set_operand(0, editor.bitcast(value, packed));
        }
    }
    Ok(())
}

/// Only `undef` marks an operand as unused, but optimizers prefer `poison`.
fn unpoison_operands(module: &Module<'_>) {
    for call in module
        .definitions()
        .flat_map(FunctionValue::instructions)
        .filter(|it| it.callee().is_some())
    {
        for (position, argument) in call.arguments().enumerate().filter(|it| it.1.is_undefined()) {
            call.set_operand(position, argument.ty().undef());
        }
    }
}

/// Gives intrinsics their effects and globals their linkage, whatever the front end said of them.
fn settle_declarations(module: &Module<'_>, interface: &Interface, table: &dxilc_ops::OpTable) {
    let is_ours = |it: &FunctionValue<'_>| it.is_declaration() && !it.name().starts_with("llvm.");
    for function in module.functions().filter(|it| is_ours(it) && !interface.is_import(it.name())) {
        let stated = function.known_attributes();
        match ir::info_of(table, function) {
            Some(info) => function.set_attributes(ir::attributes_of(info.effects)),
            None if stated.intersects(Attributes::NO_MEMORY | Attributes::NO_MERGE) => {}
            None => function.set_attributes(stated | ir::attributes_of(Effects::Barrier)),
        }
    }
    // The libraries that DXC makes below model 6.6 share one such variable.
    let is_own =
        |it: &Value<'_>| it.ty().kind() == TypeKind::Pointer(0) && it.name() != "dx.ishelper";
    for global in module.globals().filter(is_own) {
        global.as_global().set_linkage(Linkage::Internal);
    }
}
