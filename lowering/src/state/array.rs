//! Variables that need addresses. DXIL has only flat arrays of one scalar type, so a variable whose
//! scalars differ is kept as integers.

use super::{Cell, Code, Lanes, Pointer, Unit, narrow_bits};
use dxilc_llvm_glue::{Opcode, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Local,
    Table,
    Shared,
    /// Bytes, four to an element.
    SharedBytes,
}

#[derive(Clone, Copy)]
pub struct Array<'c> {
    pub object: Value<'c>,
    pub ty: Type<'c>,
    pub element: Type<'c>,
    pub length: u32,
    /// For `Bytes`, an element is a word.
    pub unit: Unit,
    pub storage: Storage,
}

impl<'c> Array<'c> {
    /// The words at the start of `object`, which the whole workgroup sees.
    pub fn of_words(code: &Code<'_, 'c>, object: Value<'c>, length: u32) -> Self {
        let (element, ty) = (code.raw.i32, code.raw.i32.array(length));
        Self { object, ty, element, length, unit: Unit::Words, storage: Storage::Shared }
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.storage, Storage::Shared | Storage::SharedBytes)
    }

    /// `None` for a constant index past the end, which the validator refuses.
    pub fn address(&self, code: &Code<'_, 'c>, index: Value<'c>) -> Option<Value<'c>> {
        let in_range = code.require(index.ty().is_int())
            && index.as_int().is_none_or(|index| index < self.length.into());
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
        let cell = Cell::Shared(self.address(code, code.shr_by(index, 2)));
        cell.write_part(code, code.shl_by(index, 3), 8, value);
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

    pub fn encode(&self, code: &Code<'_, 'c>, lanes: &[Value<'c>]) -> Lanes<'c> {
        encode(code, lanes, self.element, self.unit)
    }
}

/// The scalar that an element holds.
pub fn decode<'c>(code: &Code<'_, 'c>, element: Value<'c>, leaf: Type<'c>) -> Value<'c> {
    match element.ty() {
        ty if ty == leaf => element,
        _ if leaf.bits() == 1 => code.is_nonzero(element),
        _ => narrow_bits(code, element, leaf),
    }
}

pub fn encode<'c>(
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
