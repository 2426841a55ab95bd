//! Pointers as operands and as values, and the steps that lead into a variable.

use crate::read::{Kind, MatrixLayout, TypeId};
use crate::state::{ADDRESSES, Def, Lanes, Lowerer, Pointer, Result, Stop, Unit, Val, wrong_types};
use dxilc_llvm_glue::Value;
use rspirv::spirv::{Capability, StorageClass};
use smallvec::smallvec;

pub fn missing_layout() -> Stop {
    Stop::invalid("a type in a buffer lacks its Offset, ArrayStride or MatrixStride")
}

impl<'c> Lowerer<'_, 'c> {
    /// Views the same bytes as another type.
    pub(crate) fn retype(&self, pointer: &mut Pointer<'c>, ty: TypeId) -> Result<()> {
        if pointer.unit != Unit::Bytes
            && ty != pointer.ty
            && self.types[ty].leaf.is_none_or(|leaf| Some(leaf) != self.types[pointer.ty].leaf)
        {
            return Err(Stop::invalid("memory without an explicit layout is used as another type"));
        }
        pointer.ty = ty;
        Ok(())
    }

    /// The distance between what a pointer points to and its neighbour.
    pub(crate) fn element_stride(
        &self,
        pointer: &Pointer<'c>,
        pointer_type: TypeId,
    ) -> Result<u32> {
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
                Stop::invalid(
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

    /// See the table in [`crate::read::Types`].
    pub(crate) fn pointer_as_data(&self, pointer: &Pointer<'c>, ty: TypeId) -> Result<Lanes<'c>> {
        if pointer.unit == Unit::Texel || pointer.component_stride != 0 {
            return Err(Stop::invalid(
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

    #[inline]
    pub(crate) fn lanes(&mut self, id: u32) -> Result<Lanes<'c>> {
        match self.operand(id)? {
            Def { val: Val::Data(start), ty, .. } => self.data(start, ty),
            Def { ty, .. } => {
                self.pointer(id).and_then(|pointer| self.pointer_as_data(&pointer, ty))
            }
        }
    }

    #[inline]
    pub(crate) fn pointer(&mut self, id: u32) -> Result<Pointer<'c>> {
        match self.operand(id)? {
            Def { val: Val::Pointer(index), .. } => Ok(self.pointers[index as usize].clone()),
            Def { val: Val::Global(number), .. } => self.variable_pointer(number),
            Def { val: Val::Data(start), ty, .. }
                if matches!(self.types[ty].kind, Kind::Pointer { .. }) =>
            {
                self.pointer_from_data(ty, &Lanes::from_slice(self.scalars_at(start, ty)))
            }
            _ => Err(Stop::invalid(format!("%{id} is not a pointer"))),
        }
    }

    /// Makes `id` another name for the value `source`.
    pub(crate) fn alias(&mut self, id: u32, ty: TypeId, source: u32) -> Result<()> {
        let is_pointer = matches!(self.types[ty].kind, Kind::Pointer { .. });
        match self.operand(source)? {
            // naga passes an element of a binding array by value, to a function that takes a pointer.
            Def { val: Val::Data(start), ty: from, .. }
                if is_pointer
                    && self.types.pointee(ty) == Some(from)
                    && matches!(
                        self.types[from].kind,
                        Kind::Image(_) | Kind::Sampler | Kind::AccelerationStructure
                    ) =>
            {
                let [root, index] = [0, 1].map(|at| self.scalars_at(start, from)[at]);
                self.define_pointer(id, ty, Pointer::new(root, index, from, Unit::Scalars))
            }
            Def { val: Val::Data(_), ty: from, .. } if from != ty => {
                self.lanes(source).and_then(|lanes| self.define_id(id, ty, &lanes))
            }
            Def { val: val @ Val::Data(_), .. } => self.set(id, ty, val),
            _ if is_pointer => {
                self.pointer(source).and_then(|pointer| self.define_pointer(id, ty, pointer))
            }
            _ => Err(wrong_types()),
        }
    }
}

/// A boolean in a buffer is a word.
pub fn stored_bytes(leaf: dxilc_llvm_glue::Type<'_>) -> u32 {
    if leaf.bits() == 1 { 4 } else { leaf.bits() / 8 }
}

pub fn device_addresses_refused() -> Stop {
    Stop::unsupported(
        "DXIL cannot read memory by its address: pass --device-address heap, and give the shader heap indices",
    )
}
