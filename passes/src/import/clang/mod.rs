//! Turns the IR that Clang makes of HLSL into shader IR, which `import` then takes as any other.
//!
//! Clang keeps handles of target types in variables, reaches buffers through pointers, and calls
//! `llvm.dx.*`. Once all is inlined and in registers, each of those has one source to be found.

mod constants;
mod elements;
mod entries;
mod intrinsics;
mod resources;
mod warnings;

pub use entries::clang_interface;
pub use warnings::clang_warnings;

use super::objects::Objects;
use super::pointers;
use crate::Job;
use crate::editor::Editor;
use dxilc_llvm_glue::{FunctionExt, FunctionValue, Module, Opcode, Type, TypeKind};
use dxilc_shader_ir::{self as ir, Error, GROUP_SHARED, Result};
use resources::Resources;

/// The most bytes that one copy moves word by word.
const LONGEST_COPY: u64 = 1 << 16;

/// Leaves one function, whose handles lie in variables of its own.
pub(crate) fn inline(job: &Job<'_, '_>) -> Result<()> {
    let (module, editor) = (job.module, Editor::new(job.module));
    let entry = module.function(&job.interface.entries[0].name).expect("it was found there");
    ir::verify_call_graph(module, job.interface, entry)?;
    if !entry.inline_calls() {
        return Err(Error::unsupported("LLVM cannot inline the calls of the entry point"));
    }
    module.drop_host_details();
    module.keep_only(&[entry]);
    for global in module.globals() {
        let ty = global.global_type();
        match global.ty().kind() {
            // HLSL leaves it undefined, though Clang writes zeros.
            TypeKind::Pointer(GROUP_SHARED) => global.as_global().set_initializer(&ty.undef()),
            TypeKind::Pointer(0) if ty.target().is_none() && holds_handle(ty) => {
                global.expand_constant_users();
                editor.position_before(
                    entry.instructions().next().expect("a block has a terminator"),
                );
                let variable = editor.alloca(ty);
                for user in Vec::from_iter(global.users().filter(|it| it.is_instruction())) {
                    let uses = user.operands().enumerate().filter(|it| it.1 == global);
                    uses.for_each(|(position, _)| user.set_operand(position, variable));
                }
            }
            _ => {}
        }
    }
    // `nnan` and its like would let LLVM delete code.
    for instruction in entry.instructions() {
        instruction.set_relaxed(
            instruction.may_reassociate() && instruction.opcode() != Some(Opcode::FCmp),
        );
    }
    Ok(())
}

fn holds_handle(ty: Type<'_>) -> bool {
    ty.target().is_some_and(|it| it.name != "dx.Padding")
        || ty.element().into_iter().chain(ty.fields()).any(holds_handle)
}

/// Rewrites the intrinsics, and all that reaches a resource.
pub(crate) fn rewrite(job: &mut Job<'_, '_>) -> Result<()> {
    let (editor, entry) = (Editor::new(job.module), entry_of(job.module));
    intrinsics::rewrite(&editor, job.table, job.interface, entry)?;
    let (roots, layouts) = Resources::new(&editor, job.interface).rewrite(entry)?;
    roots.keys().filter(|it| !it.is_instruction()).for_each(|it| it.expand_constant_users());
    split_copies(&editor, &roots)?;
    pointers::rewrite(&editor, entry, &roots, job.interface)?;
    elements::move_accesses(&editor, entry, &layouts);
    resources::erase_handles(entry)?;
    job.module.keep_only(&[entry]);
    Ok(())
}

fn entry_of<'c>(module: &Module<'c>) -> FunctionValue<'c> {
    module.definitions().next().expect("`inline` has left one")
}

/// Copies from and to resources go by words, whatever alignment Clang states.
fn split_copies<'c>(editor: &Editor<'_, 'c>, roots: &Objects<'c>) -> Result<()> {
    let reached = pointers::targets(roots);
    for call in Vec::from_iter(entry_of(editor.module).instructions()) {
        let name = call.callee().map_or("", |it| it.name());
        if !name.starts_with("llvm.mem") || !call.operands().any(|it| reached.contains_key(&it)) {
            continue;
        }
        let length = call.operand(2).as_int().filter(|&it| it <= LONGEST_COPY && it % 2 == 0);
        let length = length.ok_or_else(|| {
            Error::limit(format!(
                "a copy in a buffer needs a fixed, even length of at most {LONGEST_COPY}"
            ))
            .at(|| ir::place_of(call))
        })? as u32;
        editor.position_before(call);
        let address =
            |operand, at| editor.gep(editor.i8, call.operand(operand), &[editor.word(at)]);
        let read = |at: u32| {
            let ty = editor.context.int(8 * (length - at).min(4));
            if name.starts_with("llvm.memset") {
                return editor
                    .mul(editor.resize_int(call.operand(1), ty, false), ty.int(0x0101_0101));
            }
            let load = editor.load(ty, address(1, at));
            load.set_alignment(2);
            load
        };
        for (value, at) in Vec::from_iter((0..length).step_by(4).map(|at| (read(at), at))) {
            editor.store(value, address(0, at)).set_alignment(2);
        }
        call.erase();
    }
    Ok(())
}
