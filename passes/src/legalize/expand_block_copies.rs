//! `expand-block-copies`: writes `llvm.memset`, `llvm.memcpy` and `llvm.memmove` as loads and stores.
//!
//! They go a word at a time where the length and the pointers allow it, so that the memory keeps its type.

use crate::analysis::pointers::object_type;
use crate::editor::Editor;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{BlockExt, FunctionExt, FunctionValue, IntPredicate, Opcode, Type, Value};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass =
    Pass { name: "expand-block-copies", has_work: |unit| declarations(unit).next().is_some(), run };

/// Up to this many elements are copied without a loop.
const UNROLLED: u64 = 16;

fn declarations<'c>(unit: &Unit<'_, 'c>) -> impl Iterator<Item = FunctionValue<'c>> {
    let unknown = unit.survey.declarations.iter().filter(|it| it.1.is_none()).map(|it| it.0);
    unknown.filter(|it| {
        ["llvm.memset.", "llvm.memcpy.", "llvm.memmove."]
            .iter()
            .any(|name| it.name().starts_with(name))
    })
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let editor = unit.editor();
    for function in declarations(unit) {
        for call in function.as_value().users().collect::<Vec<_>>() {
            expand(&editor, call, function.name().starts_with("llvm.memmove."));
            call.erase();
        }
    }
    Ok(true)
}

fn expand<'c>(editor: &Editor<'_, 'c>, call: Value<'c>, may_overlap: bool) {
    editor.position_before(call);
    let (target, source) = (call.operand(0), call.operand(1));
    let length = editor.resize_int(call.operand(2), editor.i32, false);
    let is_fill = source.ty().is_int();
    let mut unit = 1 << length.known_zero_bits(editor.module).trailing_ones().min(3);
    for (position, pointer) in
        [target, source].into_iter().enumerate().take(if is_fill { 1 } else { 2 })
    {
        unit = unit.min(call.argument_alignment(position)).min(scalar_size(editor, pointer));
    }
    let ty = editor.context.int(8 * unit as u32);
    let count = editor.with(Opcode::LShr, length, unit.trailing_zeros().into());
    let pattern = is_fill
        .then(|| editor.with(Opcode::Mul, editor.resize_int(source, ty, false), u64::MAX / 0xff));
    let element = |pointer, index| editor.gep(ty, pointer, &[index]);
    let read = |index| pattern.unwrap_or_else(|| editor.load(ty, element(source, index)));

    if let Some(count @ ..=UNROLLED) = count.as_int() {
        let indices = || (0..count as u32).map(|index| editor.word(index));
        let values: Vec<_> = indices().map(read).collect();
        for (index, value) in indices().zip(values) {
            editor.store(value, element(target, index));
        }
        return;
    }

    let backward = may_overlap.then(|| editor.compare_ints(IntPredicate::UGT, target, source));
    let (before, after) = (call.block(), call.split_block());
    let (header, body) = (before.function().append_block(), before.function().append_block());
    header.place_after(before);
    body.place_after(header);
    before.terminator().expect("the split made one").set_successor(0, header);
    let step = header.prepend_phi(editor.i32, 2);
    editor.position_at_end(header);
    editor.branch(editor.compare_ints(IntPredicate::ULT, step, count), body, after);

    editor.position_at_end(body);
    let next = editor.with(Opcode::Add, step, 1);
    let index =
        backward.map_or(step, |backward| editor.select(backward, editor.sub(count, next), step));
    editor.store(read(index), element(target, index));
    editor.jump(header);
    step.add_incoming(editor.word(0), before);
    step.add_incoming(next, body);
}

/// The size of the first scalar of the object that a pointer points into; a word where that is not plain.
fn scalar_size<'c>(editor: &Editor<'_, 'c>, mut pointer: Value<'c>) -> u64 {
    while pointer.opcode().or(pointer.expression_opcode()) == Some(Opcode::GetElementPtr) {
        pointer = pointer.operand(0);
    }
    let first = |ty: &Type<'c>| ty.element().or_else(|| ty.fields().next());
    let leaf = std::iter::successors(object_type(pointer), first).last();
    leaf.filter(|ty| ty.bits() >= 16).map_or(4, |ty| editor.module.size_of(ty))
}
