//! Refuses the constant buffers that Clang 22 reads wrongly, where its IR shows that.

use crate::analysis::pointers::gep_terms;
use dxilc_llvm_glue::{Module, Opcode, Type, TypeKind, Value};
use dxilc_shader_ir::{Error, Result};
use rustc_hash::FxHashSet;

/// Whether `ty`, or any type in it, is odd. Each is looked at once.
pub(super) fn holds<'c>(ty: Type<'c>, is_odd: impl Fn(Type<'c>) -> bool) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        if is_odd(ty) {
            return true;
        }
        pending.extend(ty.element().into_iter().chain(ty.fields()).filter(|&it| seen.insert(it)));
    }
    false
}

/// Direct3D gives each column a row of the buffer. Clang packs them into an array of scalars, which
/// nothing else is in a constant buffer, and its length tells the shape only if it is 16.
pub(super) fn refuse_packed_matrices(layout: Type<'_>, name: &str) -> Result<()> {
    let is_packed = |ty: Type<'_>| match (ty.kind(), ty.element().map_or(0, Type::bits)) {
        (TypeKind::Array(16), 32 | 64) => false,
        (TypeKind::Array(2..), 1..) => true,
        _ => false,
    };
    if holds(layout, is_packed) {
        return Err(Error::unsupported(format!(
            "Clang 22 packs a matrix of the constant buffer `{name}`, and its IR has lost the shape: \
             use a `float4x4` or an array of vectors, or pass the HLSL itself"
        )));
    }
    Ok(())
}

/// Clang forgets padding when it numbers a struct's members. `member` is at `start` in `layout`.
pub(super) fn refuse_stray_reads<'c>(
    module: &Module<'c>,
    layout: Type<'c>,
    member: Value<'c>,
    start: u64,
) -> Result<()> {
    let mut pending = vec![(member, start)];
    while let Some((pointer, offset)) = pending.pop() {
        for user in pointer.users() {
            match user.opcode().or(user.expression_opcode()) {
                Some(Opcode::GetElementPtr) if user != pointer => {
                    let (step, terms) = gep_terms(module, user);
                    pending
                        .extend(terms.is_empty().then(|| (user, offset.wrapping_add_signed(step))));
                }
                Some(Opcode::Load) if !is_member(module, layout, offset) => {
                    return Err(Error::unsupported(format!(
                        "Clang 22 reads `{}` where its constant buffer has no member, as it does for a \
                         struct with padding: fill the gaps with members, or pass the HLSL itself",
                        member.name()
                    )));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn is_member<'c>(module: &Module<'c>, mut ty: Type<'c>, mut offset: u64) -> bool {
    while offset < module.size_of(ty) && ty.target().is_none() {
        let fields = ty.fields().enumerate().map(|(at, field)| (module.offset_of(ty, at), field));
        (offset, ty) = match (ty.element(), fields.take_while(|it| it.0 <= offset).last()) {
            (Some(element), _) => (offset % module.size_of(element), element),
            (_, Some((start, field))) => (offset - start, field),
            _ => return true,
        };
    }
    false
}
