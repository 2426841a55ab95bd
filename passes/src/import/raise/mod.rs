//! `raise`: turns a module of `dx.op` calls into shader IR, by the rules of the op table read backwards.
//!
//! ```text
//! %h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
//! %r = call {..} @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %h, i32 5)
//! ```
//! becomes
//! ```text
//! %r = call {..} @shader.uniform.row.f32(i32 2, i32 0, i1 false, i32 5)
//! ```

mod calls;
mod handles;
mod interface;
pub(super) mod rules;
mod vectors;

use crate::analysis::cfg::in_dominance_order;
use crate::analysis::pointers::object_type;
use crate::editor::Editor;
use dxilc_container::Program;
use dxilc_llvm_glue::{FunctionExt, IntPredicate, Module, Opcode, TypeKind, Value};
use dxilc_ops::{Op, OpTable};
use dxilc_shader_ir::{Error, Interface, Intrinsic, Result, place_of};

/// Raises an upgraded module of `program`, which must have passed `dxilc check`. Import it afterwards.
pub fn raise(module: &Module<'_>, program: Program, table: &OpTable) -> Result<Interface> {
    let mut interface = interface::describe(module, program)?;
    let editor = Editor::new(module);
    expose_break_conditions(&editor);
    vectors::split_calls(&editor, table)?;
    let mut raiser = calls::Raiser::new(&editor, table, &mut interface);
    let mut makers = Vec::new();
    for function in module.definitions() {
        raiser.start_function(function.name());
        for instruction in in_dominance_order(function) {
            match op_of(table, instruction) {
                Some(op) if op.result.is_handle() => makers.push(instruction),
                Some(op) => {
                    raiser.raise(instruction, op).map_err(|it| it.at(|| place_of(instruction)))?
                }
                None => {}
            }
        }
    }
    for maker in makers.into_iter().rev() {
        erase_with_sources(maker)?;
    }
    for function in module.functions().filter(|it| it.name().starts_with("dx.op.")) {
        if let Some(call) = function.as_value().users().next() {
            return Err(Error::unsupported(format_args!(
                "the op of `{call:?}` is unknown: pass its --ops file"
            )));
        }
    }
    module.definitions().flat_map(|it| it.instructions()).for_each(|it| hide_indices(&editor, it));
    Ok(interface)
}

fn op_of<'t>(table: &'t OpTable, call: Value<'_>) -> Option<&'t Op> {
    call.callee().filter(|callee| callee.name().starts_with("dx.op."))?;
    table.op(call.arguments().next()?.as_int()?.try_into().ok()?)
}

/// Erases a handle, and in a library the load and the address that it was made from.
fn erase_with_sources(handle: Value<'_>) -> Result<()> {
    if let Some(user) = handle.users().next() {
        return Err(handles::escaped().at(|| place_of(user)));
    }
    let mut next = Some(handle);
    while let Some(dead) = next.filter(|it| it.is_instruction() && !it.is_used()) {
        next = dead
            .operands()
            .find(|it| matches!(it.opcode(), Some(Opcode::Load | Opcode::GetElementPtr)));
        next = next.filter(|it| it.ty().bits() == 0);
        dead.erase();
    }
    Ok(())
}

/// Undoes `hide-break-conditions`. Each branch gets a call of its own, or one would tell LLVM about the next.
fn expose_break_conditions(editor: &Editor<'_, '_>) {
    let Some(global) = editor.module.globals().find(|it| it.name() == "dx.break.cond") else {
        return;
    };
    let is_test = |test: &Value<'_>| {
        test.opcode() == Some(Opcode::ICmp)
            && test.int_predicate() == IntPredicate::EQ
            && test.operand(1).as_int() == Some(0)
    };
    let loads = global.users().filter(|it| it.opcode() == Some(Opcode::Load));
    let uses = loads
        .flat_map(Value::users)
        .filter(is_test)
        .flat_map(|test| test.users().map(move |user| (test, user)));
    for (test, user) in uses.collect::<Vec<_>>() {
        editor.position_before(if user.opcode() == Some(Opcode::Phi) { test } else { user });
        let position = user.operands().position(|it| it == test).expect("it is a use");
        user.set_operand(position, editor.intrinsic(Intrinsic::OpaqueTrue, &[]));
    }
}

/// An address in a payload is rebuilt from its offset, whose constant part must then tell the field.
fn hide_indices<'c>(editor: &Editor<'_, 'c>, gep: Value<'c>) {
    let is_gep =
        |it: &Value<'_>| it.opcode().or(it.expression_opcode()) == Some(Opcode::GetElementPtr);
    let Some(object) =
        std::iter::successors(Some(gep), |it| is_gep(it).then(|| it.operand(0))).last()
    else {
        return;
    };
    let is_flat = |ty: dxilc_llvm_glue::Type<'_>| {
        matches!(ty.kind(), TypeKind::Array(_)) && ty.element().is_some_and(|it| it.bits() > 0)
    };
    if !is_gep(&gep) || object_type(object).is_some_and(is_flat) {
        return;
    }
    editor.position_before(gep);
    for (position, index) in gep.operands().enumerate().skip(1).filter(|it| !it.1.is_constant()) {
        let index = editor.resize_int(index, editor.i32, true);
        gep.set_operand(position, editor.intrinsic(Intrinsic::OpaqueIndex, &[index]));
    }
}
