//! Pointers, which exist only while lowering: a variable, and a way into it.

use super::{ADDRESSES, HEAP_UNIFORMS};
use crate::binary::Instruction;
use crate::code::{Code, Lanes};
use crate::lowerer::{Lowerer, wrong_types};
use crate::types::{Kind, MatrixLayout, TypeId};
use dxilc_llvm_glue::{Opcode, Value};
use dxilc_shader_ir::{Error, Result};
use rspirv::spirv::{Capability, Op, StorageClass};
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

pub fn missing_layout() -> Error {
    Error::invalid("a type in a buffer lacks its Offset, ArrayStride or MatrixStride")
}

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn access_chain(&mut self, inst: Instruction<'_>) -> Result<()> {
        use Op::*;
        let is_untyped = !matches!(
            inst.op,
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain
        );
        let base_at = if is_untyped { 4 } else { 3 };
        let (base, mut indices) = (inst.word(base_at)?, inst.rest(base_at + 1));
        let mut pointer = self.pointer(base)?;
        if is_untyped {
            self.retype(&mut pointer, self.ty(inst.word(3)?)?)?;
        }
        if matches!(
            inst.op,
            PtrAccessChain
                | InBoundsPtrAccessChain
                | UntypedPtrAccessChainKHR
                | UntypedInBoundsPtrAccessChainKHR
        ) {
            let stride = self.element_stride(&pointer, self.def(base).ty)?;
            pointer.offset.advance(self.index(inst.word(base_at + 1)?)?, stride, None);
            indices = &indices[1..];
        }
        for &index in indices {
            self.step(&mut pointer, self.index(index)?)?;
        }
        self.define_pointer(inst.word(2)?, self.result_type(inst)?, pointer)
    }

    /// Views the same bytes as another type.
    pub(crate) fn retype(&self, pointer: &mut Pointer<'c>, ty: TypeId) -> Result<()> {
        if pointer.unit != Unit::Bytes
            && ty != pointer.ty
            && self.types[ty].leaf.is_none_or(|leaf| Some(leaf) != self.types[pointer.ty].leaf)
        {
            return Err(Error::invalid(
                "memory without an explicit layout is used as another type",
            ));
        }
        pointer.ty = ty;
        Ok(())
    }

    /// The distance between what a pointer points to and its neighbour.
    fn element_stride(&self, pointer: &Pointer<'c>, pointer_type: TypeId) -> Result<u32> {
        match (pointer.unit, self.types[pointer_type].kind) {
            (Unit::Bytes, Kind::Pointer { stride, .. }) => {
                stride.map_or_else(|| self.byte_size(pointer.ty), Ok)
            }
            (Unit::Words, _) => Ok(self.types[pointer.ty].words),
            _ => Ok(self.types[pointer.ty].scalars),
        }
    }

    /// Moves a pointer to a part of what it points to.
    pub(crate) fn step(&self, pointer: &mut Pointer<'c>, index: Value<'c>) -> Result<()> {
        let Some((element, length)) = self.types.sequence(pointer.ty) else {
            let member =
                index.as_int().and_then(|index| self.types.members(pointer.ty).get(index as usize));
            let member = member.ok_or_else(|| {
                Error::invalid(
                    "an index is past a struct's end, is no constant, or has nothing to index",
                )
            })?;
            let before = match pointer.unit {
                Unit::Bytes => member.byte_offset.ok_or_else(missing_layout)?,
                Unit::Words => member.words_before,
                _ => member.scalars_before,
            };
            pointer.offset.constant = pointer.offset.constant.wrapping_add(before);
            (pointer.ty, pointer.matrix, pointer.volatile) =
                (member.ty, member.matrix, pointer.volatile || member.coherent);
            return Ok(());
        };
        if pointer.outer_levels > 0 {
            pointer.index =
                self.code.add(self.code.times(pointer.index, length.unwrap_or(0)), index);
            pointer.outer_levels -= 1;
        } else {
            let stride = match pointer.unit {
                Unit::Bytes => {
                    self.byte_stride(pointer.ty, pointer.matrix, &mut pointer.component_stride)?
                }
                Unit::Words => self.types[element].words,
                _ => self.types[element].scalars,
            };
            pointer.offset.advance(index, stride, length);
        }
        pointer.ty = element;
        Ok(())
    }

    /// The bytes between the elements of a vector, matrix or array. Updates `component_stride` for them.
    pub(crate) fn byte_stride(
        &self,
        ty: TypeId,
        matrix: MatrixLayout,
        component_stride: &mut u32,
    ) -> Result<u32> {
        let scalar_bytes = self.types[ty].leaf.map_or(0, stored_bytes);
        match self.types[ty].kind {
            Kind::Array { stride, .. } => stride.ok_or_else(missing_layout),
            Kind::Matrix { .. } if matrix.stride == 0 => Err(missing_layout()),
            Kind::Matrix { .. } if matrix.row_major => {
                *component_stride = matrix.stride;
                Ok(scalar_bytes)
            }
            Kind::Matrix { .. } => Ok(matrix.stride),
            _ => Ok(Some(std::mem::take(component_stride))
                .filter(|&stride| stride != 0)
                .unwrap_or(scalar_bytes)),
        }
    }

    /// See the table in [`crate::types`].
    pub(crate) fn pointer_as_data(&self, pointer: &Pointer<'c>, ty: TypeId) -> Result<Lanes<'c>> {
        if pointer.unit == Unit::Texel || pointer.component_stride != 0 {
            return Err(Error::invalid(
                "a pointer to a texel, or into a row-major matrix, is used as a value",
            ));
        }
        let offset = pointer.offset.total(self.code);
        Ok(match self.types[ty].kind {
            Kind::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => {
                smallvec![offset, pointer.index]
            }
            _ => smallvec![pointer.root, pointer.index, offset],
        })
    }

    pub(crate) fn pointer_from_data(
        &mut self,
        ty: TypeId,
        lanes: &[Value<'c>],
    ) -> Result<Pointer<'c>> {
        use StorageClass::*;
        let Kind::Pointer { class, pointee, .. } = self.types[ty].kind else {
            return Err(wrong_types());
        };
        let (root, index, offset) = match *lanes {
            [root, index, offset] => (root, index, offset),
            [offset, heap_index] if self.options.device_address_heap => {
                (self.code.word(ADDRESSES), heap_index, offset)
            }
            _ => return Err(device_addresses_refused()),
        };
        let has_layout = matches!(
            class,
            StorageBuffer | Uniform | PushConstant | PhysicalStorageBuffer | ShaderRecordBufferKHR
        ) || class == Workgroup
            && self.binary.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
        let mut pointer = Pointer::new(
            root,
            index,
            pointee.unwrap_or_default(),
            if has_layout { Unit::Bytes } else { Unit::Words },
        );
        pointer.offset.advance(offset, 1, None);
        // Nothing tells whether the lanes agree on an index that came through a variable.
        self.non_uniform.insert(index);
        Ok(pointer)
    }

    pub(crate) fn compare_pointers(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, a, b) = (self.code, self.lanes(inst.word(3)?)?, self.lanes(inst.word(4)?)?);
        let result = if inst.op == Op::PtrDiff {
            let stride = self
                .pointer(inst.word(3)?)
                .and_then(|pointer| self.element_stride(&pointer, self.def(inst.word(3)?).ty))?;
            let (([a, _], [b, _]) | ([_, _, a], [_, _, b])) = (&a[..], &b[..]) else {
                return Err(wrong_types());
            };
            code.resize(
                code.divide(Opcode::SDiv, code.sub(*a, *b), code.word(stride)),
                self.result_leaf(inst)?,
                true,
            )
        } else {
            let differs = code.is_nonzero(
                a.into_iter()
                    .zip(b)
                    .fold(code.word(0), |bits, (a, b)| code.or(bits, code.xor(a, b))),
            );
            if inst.op == Op::PtrEqual { code.not(differs) } else { differs }
        };
        self.define(inst, &[result])
    }

    /// From a descriptor in the heap to the buffer that it describes.
    pub(crate) fn buffer_pointer(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (result, descriptor) = (self.result_type(inst)?, self.pointer(inst.word(3)?)?);
        let Kind::Pointer { class, pointee, .. } = self.types[result].kind else {
            return Err(wrong_types());
        };
        let root =
            self.code.word(if class == StorageClass::Uniform { HEAP_UNIFORMS } else { ADDRESSES });
        let pointer = Pointer::new(
            root,
            self.heap_index(&descriptor),
            pointee.unwrap_or_default(),
            Unit::Bytes,
        );
        self.define_pointer(inst.word(2)?, result, pointer)
    }
}

/// A boolean in a buffer is a word.
pub fn stored_bytes(leaf: dxilc_llvm_glue::Type<'_>) -> u32 {
    if leaf.bits() == 1 { 4 } else { leaf.bits() / 8 }
}

pub fn device_addresses_refused() -> Error {
    Error::unsupported(
        "DXIL cannot read memory by its address: pass --device-address heap, and give the shader heap indices",
    )
}
