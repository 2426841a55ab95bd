//! A load or store through a pointer into one element of a typed buffer.

use crate::editor::Editor;
use dxilc_llvm_glue::{IntPredicate, Opcode, Type, Value};
use dxilc_shader_ir::{Access, Component, Error, Intrinsic, Resource, ResourceKind, Result};

/// `element` is the resource's three operands and the element's index. Returns what a load gives.
pub(super) fn access<'c>(
    editor: &Editor<'_, 'c>,
    resource: &Resource,
    has_halves: bool,
    element: [Value<'c>; 4],
    access: Value<'c>,
    offset: Value<'c>,
) -> Result<Option<Value<'c>>> {
    let ResourceKind::Image { texel, channels, .. } = resource.kind else {
        unreachable!("the caller has matched the kind")
    };
    let (bits, is_float) = (if has_halves { 16 } else { 32 }, texel == Component::F32);
    let number =
        |bits| if is_float { editor.context.float(bits) } else { editor.context.int(bits) };
    let (channel, wide) = (number(bits), number(32));
    let resize = |value: Value<'c>, to: Type<'c>| match (is_float, has_halves) {
        (_, false) => value,
        (true, _) => {
            editor.cast(if to == wide { Opcode::FPExt } else { Opcode::FPTrunc }, value, to)
        }
        (false, _) => editor.resize_int(value, to, texel == Component::I32),
    };
    let stored = (access.opcode() == Some(Opcode::Store)).then(|| access.operand(0));
    let ty = stored.unwrap_or(access).ty();
    let bits = ty.lanes().0.bits() * ty.lanes().1;
    let (count, channels) = (bits / channel.bits(), u32::from(channels));
    let is_plain = stored.is_some() || access.opcode() == Some(Opcode::Load);
    if !is_plain || !bits.is_multiple_of(channel.bits()) || !(1..=channels).contains(&count) {
        return Err(Error::unsupported(
            "a typed buffer is only read and written, in whole channels",
        ));
    }
    let parts = if count == 1 { channel } else { channel.vector(count) };
    let first = editor.with(Opcode::LShr, offset, (channel.bits() / 8).ilog2().into());
    let is_first = |at: u32| editor.is(first, IntPredicate::EQ, at.into());
    let load = || {
        let is_constant = resource.access == Access::ReadOnly;
        let read = if is_constant { Intrinsic::TexelLoadConstant } else { Intrinsic::TexelLoad };
        let loaded = editor.overloaded(read, wide, &element);
        Vec::from_iter((0..channels).map(|at| resize(editor.extract(loaded, at), channel)))
    };
    let Some(stored) = stored else {
        let all = load();
        let lane = |at| {
            let choose =
                |found, start| editor.select(is_first(start), all[(start + at) as usize], found);
            (1..=channels - count).fold(all[at as usize], choose)
        };
        return Ok(Some(
            editor.bitcast(editor.vector(parts, &Vec::from_iter((0..count).map(lane))), ty),
        ));
    };
    let new = editor.lanes(editor.bitcast(stored, parts));
    let mut all = if count == channels { new.clone() } else { load() };
    for start in (0..=channels - count).filter(|_| count < channels) {
        for (old, &new) in all[start as usize..].iter_mut().zip(&new) {
            *old = editor.select(is_first(start), new, *old);
        }
    }
    all.iter_mut().for_each(|it| *it = resize(*it, wide));
    all.resize(4, all[0]);
    editor.overloaded(Intrinsic::TexelStore, wide, &[&element[..], &all].concat());
    Ok(None)
}
