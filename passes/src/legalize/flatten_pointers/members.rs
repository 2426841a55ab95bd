//! Addresses in an object that keeps its type, such as a payload: from an offset back to a member.

use crate::editor::Editor;
use dxilc_llvm_glue::{Opcode, Type, TypeKind, Value};
use smallvec::SmallVec;

/// The variable part of an offset: indices, each with its stride in bytes.
pub(super) type Terms<'c> = SmallVec<[(Value<'c>, u64); 2]>;

/// LLVM may move a stride into the index, as a shift or a product. This moves it back.
pub(super) fn unscaled((index, stride): (Value<'_>, u64)) -> (Value<'_>, u64) {
    let constant = |below| index.operand(1).as_int().filter(|it| (1..below).contains(it));
    let factor = match index.opcode() {
        Some(Opcode::Shl) => constant(24).map(|bits| 1 << bits),
        Some(Opcode::Mul) => constant(1 << 24),
        _ => None,
    };
    factor.map_or((index, stride), |factor| (index.operand(0), stride.wrapping_mul(factor)))
}

/// An object and its type.
#[derive(Clone, Copy)]
pub(super) struct Whole<'c>(pub Value<'c>, pub Type<'c>);

impl<'c> Whole<'c> {
    /// The address and type of the outermost wanted member at an offset. The constant chooses among
    /// fields, and each term goes to the first array whose stride it has.
    pub fn member_at(
        self,
        editor: &Editor<'_, 'c>,
        (mut rest, mut terms): (i64, Terms<'c>),
        is_wanted: impl Fn(Type<'c>) -> bool,
    ) -> Option<(Value<'c>, Type<'c>)> {
        let (Self(object, whole), module) = (self, editor.module);
        let (mut ty, mut indices) = (whole, vec![editor.word(0)]);
        while !(rest == 0 && terms.is_empty() && is_wanted(ty)) {
            if ty.kind() == TypeKind::Struct {
                let field = (0..ty.fields().len())
                    .rfind(|&at| at == 0 || module.offset_of(ty, at) as i64 <= rest)?;
                rest -= module.offset_of(ty, field) as i64;
                indices.push(editor.word(field as u32));
                ty = ty.fields().nth(field)?;
                continue;
            }
            let (length, element) = (length_of(ty)?, ty.element()?);
            let stride = module.size_of(element).max(1);
            let is_own =
                |term: &(Value<'c>, u64)| element.bits() > 0 || term.1.is_multiple_of(stride);
            let steps = terms.iter().copied().filter(is_own).map(|(index, bytes)| {
                let index = editor.resize_int(index, editor.i32, true);
                match bytes / stride {
                    1 => index,
                    0 => editor.with(Opcode::AShr, index, (stride / bytes.max(1)).ilog2().into()),
                    ratio => editor.with(Opcode::Mul, index, ratio),
                }
            });
            let constant = rest.div_euclid(stride as i64);
            indices.push(match steps.reduce(|a, b| editor.add(a, b)) {
                Some(variable) if constant == 0 => variable,
                Some(variable) => editor.with(Opcode::Add, variable, constant as u64),
                None => editor.word(constant.clamp(0, length.saturating_sub(1) as i64) as u32),
            });
            terms.retain(|term| !is_own(term));
            (rest, ty) = (rest.rem_euclid(stride as i64), element);
        }
        Some((editor.gep(whole, object, &indices), ty))
    }

    /// Whether all that it holds is one array of numbers, so that any offset is an index into that.
    pub fn is_one_array(self) -> bool {
        let only_field = |ty: &Type<'c>| ty.fields().next().filter(|_| ty.fields().len() == 1);
        let inner = std::iter::successors(Some(self.1), only_field).last();
        inner.and_then(Type::element).is_some_and(|element| element.bits() > 0)
    }
}

fn length_of(ty: Type<'_>) -> Option<u64> {
    match ty.kind() {
        TypeKind::Array(length) => Some(length),
        TypeKind::Vector(length) => Some(length.into()),
        _ => None,
    }
}
