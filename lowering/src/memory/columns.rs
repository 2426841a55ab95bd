//! A thread's own arrays of structs and vectors, kept as one array for each of their scalars.
//!
//! DXC does the same, so it is what drivers know: AMD's is reported to crash on one long array.
//!
//! ```text
//! struct { vec2 place; int tags[3]; } joints[8];      [8 x float], [8 x float], [24 x i32]
//! ```

use crate::read::{Kind, Reach, TypeId, Types, Usage};
use crate::state::{Array, Column, Columns, Lanes, Lowerer, Pointer, Result, Unit, decode};
use dxilc_llvm_glue::Value;

impl<'c> Columns<'c> {
    /// Places the scalars of a value, from the column `first` on. Gives the column after its last.
    fn place(&mut self, types: &Types<'c>, ty: TypeId, reach: Reach, first: usize) -> usize {
        let info = &types[ty];
        match (types.sequence(ty), info.kind, info.leaf) {
            _ if info.scalars == 0 => first,
            (Some((element, length)), kind, _) => {
                let shares = reach == Reach::Components || matches!(kind, Kind::Array { .. });
                (0..length.unwrap_or(0)).fold(first, |next, _| {
                    self.place(types, element, reach, if shares { first } else { next })
                })
            }
            (None, Kind::Struct { .. }, _) | (None, _, None) => {
                let members = types.members(ty).iter();
                members.fold(first, |next, member| self.place(types, member.ty, reach, next))
            }
            (None, _, Some(leaf)) => {
                let end = first + info.scalars as usize;
                for at in first..end {
                    if at == self.columns.len() {
                        self.columns.push(Column { leaf, length: 0, array: None });
                    }
                    self.places.push((at as u32, self.columns[at].length));
                    self.columns[at].length += 1;
                }
                end
            }
        }
    }
}

impl<'c> Lowerer<'_, 'c> {
    /// The number of a variable's columns, unless its pointers may leave the part that they name.
    pub(super) fn columns_for(&mut self, id: u32, ty: TypeId, usage: Usage) -> Option<u32> {
        if usage.escapes || usage.reach == Reach::Anywhere {
            return None;
        }
        let memory = &mut self.memory;
        Some(*memory.local_columns.entry(id).or_insert_with(|| {
            let mut columns = Columns::default();
            columns.place(&self.types, ty, usage.reach, 0);
            memory.columns.push(columns);
            memory.columns.len() as u32 - 1
        }))
    }

    /// The array and index of the scalar `lane` of what a pointer names; `None` past the end.
    fn cell(
        &mut self,
        number: u32,
        pointer: &Pointer<'c>,
        lane: usize,
    ) -> Option<(Array<'c>, Value<'c>)> {
        let Columns { places, columns } = &self.memory.columns[number as usize];
        let first = pointer.offset.constant as usize + lane;
        let &(column, start) = places.get(first)?;
        let mut index = self.code.word(0);
        for term in pointer.offset.terms.iter().filter(|term| term.length != Some(1)) {
            let step = places.get(first + term.stride as usize)?.1.wrapping_sub(start);
            index = self.code.add(index, self.code.times(term.index, step));
        }
        let Column { leaf, length, array } = columns[column as usize];
        let array = array.unwrap_or_else(|| {
            let element = if leaf.bits() >= 16 { leaf } else { self.code.raw.i32 };
            self.new_local_array(element, Unit::Scalars, length)
        });
        self.memory.columns[number as usize].columns[column as usize].array = Some(array);
        Some((array, self.code.plus(index, start)))
    }

    pub(super) fn load_columns(&mut self, number: u32, pointer: &Pointer<'c>) -> Result<Lanes<'c>> {
        let leaves = self.leaves(pointer)?.into_iter().enumerate();
        let lanes = leaves.map(|(lane, leaf)| match self.cell(number, pointer, lane) {
            Some((array, index)) => decode(self.code, array.read(self.code, index, false), leaf),
            None => leaf.zero(),
        });
        Ok(lanes.collect())
    }

    pub(super) fn store_columns(
        &mut self,
        number: u32,
        pointer: &Pointer<'c>,
        lanes: &[Value<'c>],
    ) {
        for (lane, &value) in lanes.iter().enumerate() {
            if let Some((array, index)) = self.cell(number, pointer, lane) {
                array.write(self.code, index, array.encode(self.code, &[value])[0], false);
            }
        }
    }
}
