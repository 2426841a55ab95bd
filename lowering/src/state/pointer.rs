//! Pointers, which exist only while lowering: a variable, and a way into it.

use super::{Code, Lanes, Result};
use crate::read::{MatrixLayout, TypeId};
use dxilc_llvm_glue::Value;
use smallvec::{SmallVec, smallvec};

/// What a pointer's offset counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Scalars,
    /// Scalars, with those of 64 bits taking two.
    Words,
    /// As the `Offset` and stride decorations say.
    Bytes,
    /// The terms are an image's coordinates.
    Texel,
}

#[derive(Clone, Copy)]
pub struct Term<'c> {
    pub index: Value<'c>,
    pub stride: u32,
    /// How many values the index may have, if that is known.
    pub length: Option<u32>,
}

/// A constant plus multiples of indices. They stay apart since most uses can do better than their sum.
#[derive(Clone, Default)]
pub struct Offset<'c> {
    pub constant: u32,
    pub terms: SmallVec<[Term<'c>; 2]>,
}

impl<'c> Offset<'c> {
    pub fn advance(&mut self, index: Value<'c>, stride: u32, length: Option<u32>) {
        match index.as_int() {
            Some(steps) => {
                self.constant = self.constant.wrapping_add((steps as u32).wrapping_mul(stride))
            }
            None => self.terms.push(Term { index, stride, length }),
        }
    }

    /// Whether the dynamic part is always a multiple of `step`.
    pub fn steps_by(&self, step: u32) -> bool {
        self.terms.iter().all(|term| term.stride.is_multiple_of(step))
    }

    /// The dynamic part divided by `step`, which [`Offset::steps_by`] allows.
    pub fn dynamic(&self, code: &Code<'_, 'c>, step: u32) -> Value<'c> {
        self.terms.iter().fold(code.word(0), |sum, term| {
            code.add(sum, code.times(term.index, term.stride / step))
        })
    }

    pub fn total(&self, code: &Code<'_, 'c>) -> Value<'c> {
        code.plus(self.dynamic(code, 1), self.constant)
    }

    /// Calls `read` for each offset below `limit` that this may be, and selects among what it gives.
    pub fn choose(
        &self,
        code: &Code<'_, 'c>,
        limit: u32,
        read: &mut dyn FnMut(u32) -> Result<Option<Lanes<'c>>>,
    ) -> Result<Option<Lanes<'c>>> {
        let (Some(term), true) = (self.terms.first(), self.constant < limit) else {
            return if self.constant < limit { read(self.constant) } else { Ok(None) };
        };
        let steps = term
            .length
            .unwrap_or(u32::MAX)
            .min((limit - self.constant).div_ceil(term.stride.max(1)));
        let mut options = Vec::new();
        for step in 0..steps {
            let constant = self.constant + step * term.stride;
            options
                .push(Self { constant, terms: self.terms[1..].into() }.choose(code, limit, read)?);
        }
        let Some(any) = options.iter().flatten().next() else { return Ok(None) };
        let pick = |lane| {
            let column: Vec<_> =
                options.iter().map(|it| it.as_ref().unwrap_or(any)[lane]).collect();
            code.pick(&column, term.index)
        };
        Ok(Some((0..any.len()).map(pick).collect()))
    }

    /// Each offset below `limit` that this may be, with the condition for it.
    pub fn candidates(&self, code: &Code<'_, 'c>, limit: u32) -> SmallVec<[(Value<'c>, u32); 4]> {
        let mut candidates: SmallVec<[_; 4]> = smallvec![(code.raw.boolean(true), self.constant)];
        for term in &self.terms {
            let steps = term.length.unwrap_or(u32::MAX).min(limit.div_ceil(term.stride.max(1)));
            let step_from = |&(before, offset): &(Value<'c>, u32)| {
                (0..steps).map(move |step| {
                    (
                        code.and(before, code.equals(term.index, step.into())),
                        offset.saturating_add(step * term.stride),
                    )
                })
            };
            candidates = candidates.iter().flat_map(step_from).take(limit as usize).collect();
        }
        candidates.retain(|candidate| candidate.1 < limit);
        candidates
    }
}

#[derive(Clone)]
pub struct Pointer<'c> {
    /// The variable's number, which is a constant unless the shader chose among variables.
    pub root: Value<'c>,
    /// The descriptor in an array of them, or the vertex in an arrayed interface.
    pub index: Value<'c>,
    /// How many levels of array, from the outside of `ty`, still count toward `index`.
    pub outer_levels: u8,
    pub ty: TypeId,
    pub unit: Unit,
    pub offset: Offset<'c>,
    pub matrix: MatrixLayout,
    /// In a column of a row-major matrix, the bytes between components; else 0.
    pub component_stride: u32,
    pub volatile: bool,
}

impl<'c> Pointer<'c> {
    pub fn new(root: Value<'c>, index: Value<'c>, ty: TypeId, unit: Unit) -> Self {
        let (offset, matrix) = (Offset::default(), MatrixLayout::default());
        Self {
            root,
            index,
            outer_levels: 0,
            ty,
            unit,
            offset,
            matrix,
            component_stride: 0,
            volatile: false,
        }
    }
}
