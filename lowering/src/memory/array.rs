//! The choice of an [`Array`] for a variable: a local one, a table of constants, or the workgroup's.

use crate::limits;
use crate::read::{TypeId, Usage};
use crate::state::{Array, Lowerer, Result, Stop, Storage, Unit, Variable, encode};
use dxilc_llvm_glue::{BlockExt, FunctionExt, Type, Value};
use dxilc_shader_ir::GROUP_SHARED;
use rspirv::spirv::{Capability, Decoration, StorageClass};

/// From this many scalars on, a narrow variable of the workgroup is packed. A smaller one is faster in words.
const PACKING_THRESHOLD: u32 = 1024;

impl<'c> Lowerer<'_, 'c> {
    /// The element type, unit and length for a variable.
    fn array_shape(&mut self, ty: TypeId, usage: Usage) -> Result<(Type<'c>, Unit, u32)> {
        self.scalars_in(ty)?;
        let (code, info) = (self.code, &self.types[ty]);
        let has_wide_atomics = usage.atomic
            && info.words > info.scalars
            && (info.leaf.is_some() || self.binary.has(Capability::Int64Atomics));
        Ok(match info.leaf.filter(|leaf| leaf.bits() >= 16) {
            // A pointer that is passed around does not know its variable, so all such count alike.
            _ if usage.escapes => (code.raw.i32, Unit::Words, info.words),
            _ if has_wide_atomics => (code.int_type(64), Unit::Scalars, info.scalars),
            Some(leaf) if !usage.atomic => (leaf, Unit::Scalars, info.scalars),
            _ => (code.raw.i32, Unit::Words, info.words),
        })
    }

    pub(crate) fn alloca(&self, ty: Type<'c>) -> Value<'c> {
        let object = self.code.raw.alloca(ty);
        let top = object.block().function().instructions().next().expect("the alloca is one");
        if top != object {
            object.move_before(top);
        }
        object
    }

    pub(crate) fn shared_words(&self, length: u32) -> Array<'c> {
        let (raw, ty) = (&self.code.raw, self.code.raw.i32.array(length));
        Array::of_words(self.code, raw.module.add_global("shared", ty, GROUP_SHARED), length)
    }

    /// Memory for `count` values of a type, with an element for each scalar.
    pub(crate) fn array_of_scalars(
        &mut self,
        ty: TypeId,
        count: u32,
        is_shared: bool,
    ) -> Result<Array<'c>> {
        let (code, info) = (self.code, self.types[ty]);
        let length = info.scalars.saturating_mul(count);
        if length > limits::SCALARS {
            return Err(Stop::unsupported("the outputs are far larger than Direct3D allows"));
        }
        self.spend(length as usize)?;
        let widest = code.int_type(if info.words > info.scalars { 64 } else { 32 });
        let element = info.leaf.filter(|leaf| leaf.bits() >= 16).unwrap_or(widest);
        let ty = element.array(length.max(1));
        let (object, storage) = match is_shared {
            true => (code.raw.module.add_global("output", ty, GROUP_SHARED), Storage::Shared),
            false => (self.alloca(ty), Storage::Local),
        };
        Ok(Array { object, ty, element, length, unit: Unit::Scalars, storage })
    }

    pub(super) fn local_array(&mut self, id: u32, ty: TypeId, usage: Usage) -> Result<Array<'c>> {
        if let Some(&array) = self.memory.local_arrays.get(&id) {
            return Ok(array);
        }
        let (element, unit, length) = self.array_shape(ty, usage)?;
        let array = self.new_local_array(element, unit, length);
        Ok(*self.memory.local_arrays.entry(id).or_insert(array))
    }

    pub(super) fn new_local_array(&self, element: Type<'c>, unit: Unit, length: u32) -> Array<'c> {
        let ty = element.array(length.max(1));
        Array { object: self.alloca(ty), ty, element, length, unit, storage: Storage::Local }
    }

    /// A constant array with the scalars from `start` on.
    pub(super) fn table(&mut self, start: u32, ty: TypeId) -> Result<Array<'c>> {
        if let Some(&array) = self.memory.tables.get(&(start, ty)) {
            return Ok(array);
        }
        let (element, unit, length) = self.array_shape(ty, Usage::default())?;
        let values =
            element.constant_array(&encode(self.code, self.scalars_at(start, ty), element, unit));
        let object = self.code.raw.module.add_table("table", values);
        Ok(*self.memory.tables.entry((start, ty)).or_insert(Array {
            object,
            ty: values.ty(),
            element,
            length,
            unit,
            storage: Storage::Table,
        }))
    }

    /// The bits for each scalar of a large variable, if a word each would waste the workgroup's memory.
    fn packed_width(&self, variable: &Variable<'c>) -> Option<u32> {
        let (info, usage) = (&self.types[variable.ty], self.analysis.usage(variable.id));
        let is_large = (PACKING_THRESHOLD..=limits::SCALARS).contains(&info.scalars);
        if !is_large
            || usage.escapes
            || usage.atomic
            || info.leaf.is_some_and(|leaf| leaf.bits() != 8)
        {
            return None;
        }
        let mut widest = 8;
        self.types.for_each_leaf(variable.ty, &mut |leaf| widest = widest.max(leaf.bits()));
        (widest <= 16).then_some(widest)
    }

    pub(super) fn shared_array(&mut self, variable: &Variable<'c>) -> Result<Array<'c>> {
        let is_block = |this: &Self, ty: TypeId| {
            this.binary.decorations.has(this.types[ty].id, Decoration::Block)
        };
        let aliases = self.binary.has(Capability::WorkgroupMemoryExplicitLayoutKHR)
            && is_block(self, variable.ty);
        let mut storage = Storage::Shared;
        let (element, unit, length) = match self.memory.shared_blocks {
            Some(array) if aliases => return Ok(array),
            None if aliases => {
                let is_shared_block = |other: &&Variable<'c>| {
                    other.class == StorageClass::Workgroup && is_block(self, other.ty)
                };
                let blocks: Vec<TypeId> = self
                    .memory
                    .variables
                    .iter()
                    .filter(is_shared_block)
                    .map(|block| block.ty)
                    .collect();
                let bytes = blocks
                    .into_iter()
                    .try_fold(0, |most, ty| self.byte_size(ty).map(|size| size.max(most)))?;
                (self.code.raw.i32, Unit::Bytes, bytes.div_ceil(4))
            }
            _ => match (self.packed_width(variable), self.types[variable.ty].scalars) {
                (Some(8), count) => {
                    storage = Storage::SharedBytes;
                    (self.code.raw.i32, Unit::Scalars, count.div_ceil(4))
                }
                (Some(bits), count) => (self.code.int_type(bits), Unit::Scalars, count),
                (None, _) => self.array_shape(variable.ty, self.analysis.usage(variable.id))?,
            },
        };
        if length > limits::SCALARS {
            return Err(Stop::unsupported(
                "the workgroup's memory is far larger than the 32 KiB that Direct3D has",
            ));
        }
        let ty = element.array(length.max(1));
        let object = self.code.raw.module.add_global("shared", ty, GROUP_SHARED);
        let array = Array { object, ty, element, length, unit, storage };
        if aliases {
            self.memory.shared_blocks = Some(array);
        }
        Ok(array)
    }

    pub(crate) fn clear_shared(&self, array: Array<'c>) {
        let (code, zero) = (self.code, array.element.zero());
        code.take_turns(self.io.workgroup_size.iter().product(), code.word(array.length), |at| {
            array.write(code, at, zero, false)
        });
    }
}
