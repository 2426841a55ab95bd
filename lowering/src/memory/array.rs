//! Variables that need addresses. DXIL has only flat arrays of one scalar type, so a variable whose
//! scalars differ is kept as integers.

use super::{Pointer, Unit, Variable};
use crate::analysis::Usage;
use crate::atomics::Cell;
use crate::code::{Code, Lanes};
use crate::convert::narrow_bits;
use crate::lowerer::Lowerer;
use crate::types::TypeId;
use dxilc_llvm_glue::{AtomicOp, IntPredicate, Opcode, Type, Value};
use dxilc_shader_ir::{Error, GROUP_SHARED, Intrinsic, Result};
use rspirv::spirv::{Capability, Decoration, StorageClass};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Local,
    Table,
    Shared,
    /// Bytes, four to an element.
    SharedBytes,
}

/// From this many scalars on, a narrow variable of the workgroup is packed. A smaller one is faster in words.
const PACKING_THRESHOLD: u32 = 1024;

#[derive(Clone, Copy)]
pub struct Array<'c> {
    object: Value<'c>,
    ty: Type<'c>,
    pub element: Type<'c>,
    length: u32,
    /// For `Bytes`, an element is a word.
    pub unit: Unit,
    storage: Storage,
}

impl<'c> Array<'c> {
    /// The words at the start of `object`, which the whole workgroup sees.
    pub fn of_words(code: &Code<'_, 'c>, object: Value<'c>, length: u32) -> Self {
        let (element, ty) = (code.raw.i32, code.raw.i32.array(length.into()));
        Self { object, ty, element, length, unit: Unit::Words, storage: Storage::Shared }
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.storage, Storage::Shared | Storage::SharedBytes)
    }

    /// `None` for a constant index past the end, which the validator refuses.
    pub fn address(&self, code: &Code<'_, 'c>, index: Value<'c>) -> Option<Value<'c>> {
        let in_range = index.as_int().is_none_or(|index| index < self.length.into());
        in_range.then(|| code.count(code.raw.gep(self.ty, self.object, &[code.word(0), index])))
    }

    pub fn read(&self, code: &Code<'_, 'c>, index: Value<'c>, volatile: bool) -> Value<'c> {
        let Some(address) = self.address(code, index) else { return self.element.zero() };
        let value = code.raw.load(self.element, address);
        if self.is_shared() {
            value.set_volatile(volatile);
            return value;
        }
        // An element that was never written, or an index out of range, gives some value in SPIR-V.
        // In LLVM it gives one that nothing may branch on, unless it is frozen.
        code.raw.freeze(value)
    }

    pub fn write(&self, code: &Code<'_, 'c>, index: Value<'c>, value: Value<'c>, volatile: bool) {
        // The only store to a table is of the values that it holds already.
        if self.storage != Storage::Table
            && let Some(address) = self.address(code, index)
        {
            code.raw.store(value, address).set_volatile(volatile && self.is_shared());
        }
    }

    /// The scalar in the low bits of the result.
    fn read_scalar(&self, code: &Code<'_, 'c>, index: Value<'c>, volatile: bool) -> Value<'c> {
        if self.storage != Storage::SharedBytes {
            return self.read(code, index, volatile);
        }
        code.shift(
            Opcode::LShr,
            self.read(code, code.shr_by(index, 2), volatile),
            code.shl_by(index, 3),
        )
    }

    fn write_scalar(
        &self,
        code: &Code<'_, 'c>,
        index: Value<'c>,
        value: Value<'c>,
        volatile: bool,
    ) {
        if self.storage != Storage::SharedBytes {
            return self.write(code, index, value, volatile);
        }
        // Other lanes may be writing the rest of the word.
        let cell = Cell::Shared(self.address(code, code.shr_by(index, 2)));
        let in_place = |bits| code.shift(Opcode::Shl, bits, code.shl_by(index, 3));
        cell.update(code, AtomicOp::And, code.not(in_place(code.word(0xff))));
        cell.update(code, AtomicOp::Or, in_place(value));
    }

    fn splits(&self, leaf: Type<'c>) -> bool {
        self.unit == Unit::Words && leaf.bits() == 64
    }

    pub fn load(
        &self,
        code: &Code<'_, 'c>,
        pointer: &Pointer<'c>,
        leaves: &[Type<'c>],
    ) -> Lanes<'c> {
        let (base, mut places) = (pointer.offset.dynamic(code, 1), 0..);
        let mut next = || {
            self.read_scalar(
                code,
                code.plus(base, pointer.offset.constant.wrapping_add(places.next().unwrap_or(0))),
                pointer.volatile,
            )
        };
        let read = |&leaf: &Type<'c>| match next() {
            low if self.splits(leaf) => code.join([low, next()], leaf),
            element => decode(code, element, leaf),
        };
        leaves.iter().map(read).collect()
    }

    pub fn store(&self, code: &Code<'_, 'c>, pointer: &Pointer<'c>, lanes: &[Value<'c>]) {
        let base = pointer.offset.dynamic(code, 1);
        for (element, place) in self.encode(code, lanes).into_iter().zip(0..) {
            self.write_scalar(
                code,
                code.plus(base, pointer.offset.constant.wrapping_add(place)),
                element,
                pointer.volatile,
            );
        }
    }

    pub(super) fn encode(&self, code: &Code<'_, 'c>, lanes: &[Value<'c>]) -> Lanes<'c> {
        encode(code, lanes, self.element, self.unit)
    }
}

/// The scalar that an element holds.
pub(super) fn decode<'c>(code: &Code<'_, 'c>, element: Value<'c>, leaf: Type<'c>) -> Value<'c> {
    match element.ty() {
        ty if ty == leaf => element,
        _ if leaf.bits() == 1 => code.is_nonzero(element),
        _ => narrow_bits(code, element, leaf),
    }
}

fn encode<'c>(
    code: &Code<'_, 'c>,
    lanes: &[Value<'c>],
    element: Type<'c>,
    unit: Unit,
) -> Lanes<'c> {
    let mut elements = Lanes::with_capacity(lanes.len());
    for &lane in lanes {
        match lane.ty() {
            ty if ty == element => elements.push(lane),
            ty if unit == Unit::Words && ty.bits() == 64 => elements.extend(code.split(lane)),
            _ => elements.push(code.resize(code.bits_of(lane), element, false)),
        }
    }
    elements
}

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
        let (raw, ty) = (&self.code.raw, self.code.raw.i32.array(length.into()));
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
        if length > crate::limits::SCALARS {
            return Err(Error::unsupported("the outputs are far larger than Direct3D allows"));
        }
        self.spend(length as usize)?;
        let widest = code.int_type(if info.words > info.scalars { 64 } else { 32 });
        let element = info.leaf.filter(|leaf| leaf.bits() >= 16).unwrap_or(widest);
        let ty = element.array(length.max(1).into());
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
        let ty = element.array(length.max(1).into());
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
        let object = self.code.raw.module.add_global("table", values.ty(), 0);
        object.set_initializer(values);
        object.set_read_only_global();
        object.set_internal(true);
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
        let is_large = (PACKING_THRESHOLD..=crate::limits::SCALARS).contains(&info.scalars);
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
        if length > crate::limits::SCALARS {
            return Err(Error::unsupported(
                "the workgroup's memory is far larger than the 32 KiB that Direct3D has",
            ));
        }
        let ty = element.array(length.max(1).into());
        let object = self.code.raw.module.add_global("shared", ty, GROUP_SHARED);
        let array = Array { object, ty, element, length, unit, storage };
        if aliases {
            self.memory.shared_blocks = Some(array);
        }
        Ok(array)
    }

    /// The workgroup's invocations take turns at the elements.
    pub(crate) fn clear_shared(&mut self, array: Array<'c>) {
        let (code, threads) = (self.code, self.io.workgroup_size.iter().product());
        let is_inside = |index| code.compare(IntPredicate::Ult, index, code.word(array.length));
        code.repeat([code.call(Intrinsic::ThreadIndexInGroup, &[])], |[index]| {
            code.when(is_inside(index), || array.write(code, index, array.element.zero(), false));
            let next = code.plus(index, threads);
            ([next], is_inside(next))
        });
    }
}
