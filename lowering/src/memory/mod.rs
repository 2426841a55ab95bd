//! Where each variable lives, and loads and stores, which are sent on by that.

mod array;
mod buffer;
mod columns;
mod descriptors;
mod explicit;
mod io;
mod pointer;
mod variable;

pub use buffer::counter_misused;
pub use descriptors::HEAP_DESCRIPTOR_BYTES;
pub use explicit::{word_around, word_index};
pub use io::ray::selectors;
pub use pointer::stored_bytes;

use crate::read::Kind;
use crate::state::{
    Home, Lanes, Lowerer, Pointer, Result, Slot, Stages, Stop, Unit, Variable, wrong_types,
};
use dxilc_llvm_glue::{Type, Value};
use smallvec::SmallVec;

pub type Leaves<'c> = SmallVec<[Type<'c>; 16]>;

impl<'c> Lowerer<'_, 'c> {
    /// The variable that a pointer leads into, with its home settled.
    pub(crate) fn target_of(&mut self, pointer: &Pointer<'c>) -> Result<Variable<'c>> {
        self.target_for(pointer, false)
    }

    /// As [`Self::target_of`]. A pointer through which the shader `writes` leads into no read-only buffer.
    #[inline]
    pub(crate) fn target_for(
        &mut self,
        pointer: &Pointer<'c>,
        writes: bool,
    ) -> Result<Variable<'c>> {
        let number = self.decide(pointer.root, |this, number| {
            this.may_point_into(pointer, number) && !(writes && this.is_read_only_buffer(number))
        })?;
        let variable = self.settled(number)?;
        let agrees = variable.unit == pointer.unit
            || pointer.unit == Unit::Texel
            || matches!(variable.home, Home::Null | Home::Descriptor(_));
        if agrees {
            Ok(variable)
        } else {
            Err(Stop::invalid(
                "a pointer that went through a variable or a phi leads into memory that allows neither",
            ))
        }
    }

    pub(crate) fn leaves(&mut self, pointer: &Pointer<'c>) -> Result<Leaves<'c>> {
        let mut leaves = Leaves::with_capacity(self.scalars_in(pointer.ty)?);
        self.types.for_each_leaf(pointer.ty, &mut |leaf| leaves.push(leaf));
        Ok(leaves)
    }

    /// Pointers to the elements of the outermost array.
    fn outer_elements(&mut self, pointer: &Pointer<'c>) -> Result<Vec<Pointer<'c>>> {
        self.scalars_in(pointer.ty)?;
        let Kind::Array { length: Some(length), .. } = self.types[pointer.ty].kind else {
            return Err(wrong_types());
        };
        self.spend(16 * length as usize)?;
        let element = |index| {
            let mut element = pointer.clone();
            self.step(&mut element, self.code.word(index)).map(|()| element)
        };
        (0..length).map(element).collect()
    }

    pub(crate) fn load(&mut self, pointer: &Pointer<'c>) -> Result<Lanes<'c>> {
        if pointer.outer_levels > 0 {
            let mut lanes = Lanes::new();
            for element in self.outer_elements(pointer)? {
                lanes.extend(self.load(&element)?);
            }
            return Ok(lanes);
        }
        let variable = self.target_of(pointer)?;
        if variable.volatile && !pointer.volatile {
            return self.load(&Pointer { volatile: true, ..pointer.clone() });
        }
        match variable.home {
            Home::Slots(first) => self.gather(pointer, &variable, |this, place, leaf| {
                this.slots.read(first + place, leaf).ok_or_else(wrong_types)
            }),
            Home::Constant(Some(start)) => self.gather(pointer, &variable, |this, place, _| {
                Ok(this.scalars_at(start, variable.ty)[place as usize])
            }),
            Home::Constant(None) | Home::Null => self.zeros(pointer.ty),
            Home::Input(input) => self.gather(pointer, &variable, |this, place, leaf| {
                this.read_input(input, place, pointer.index, leaf)
            }),
            Home::Array(array) if pointer.unit != Unit::Bytes => {
                Ok(array.load(self.code, pointer, &self.leaves(pointer)?))
            }
            Home::Columns(number) => self.load_columns(number, pointer),
            Home::Array(_) | Home::Buffer(_) => self.load_explicit(pointer, &variable),
            Home::Descriptor(descriptor) => self.load_descriptor(pointer, descriptor),
            Home::SharedOutput(index) => self.load_shared_output(index, pointer, &variable),
            Home::Unsettled => unreachable!("`target_of` settles it"),
        }
    }

    /// Reads scalars that have no address. A dynamic offset selects among all that it may mean.
    pub(crate) fn gather(
        &mut self,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
        mut read: impl FnMut(&mut Self, u32, Type<'c>) -> Result<Value<'c>>,
    ) -> Result<Lanes<'c>> {
        let leaves = self.leaves(pointer)?;
        let starts = self.starts_within(variable, leaves.len());
        let mut read_at = |this: &mut Self, start: u32| {
            leaves
                .iter()
                .zip(start..)
                .map(|(&leaf, place)| read(this, place, leaf))
                .collect::<Result<Lanes<'c>>>()
        };
        if pointer.offset.terms.is_empty() && pointer.offset.constant < starts {
            return read_at(self, pointer.offset.constant);
        }
        let result = pointer.offset.choose(self.code, starts, &mut |start| {
            self.spend(leaves.len()).and_then(|()| read_at(self, start)).map(Some)
        })?;
        result.map_or_else(|| self.zeros(pointer.ty), Ok)
    }

    /// At how many offsets `count` scalars fit into one vertex's part of a variable.
    fn starts_within(&self, variable: &Variable<'c>, count: usize) -> u32 {
        (self.types[variable.inner].scalars + 1).saturating_sub(count as u32)
    }

    pub(crate) fn store(&mut self, pointer: &Pointer<'c>, lanes: &[Value<'c>]) -> Result<()> {
        self.check_lanes(pointer.ty, lanes)?;
        if self.types[pointer.ty].kind == Kind::RayQuery {
            return Err(Stop::invalid("a ray query cannot be copied"));
        }
        if pointer.outer_levels > 0 {
            let elements = self.outer_elements(pointer)?;
            let parts = lanes.chunks((lanes.len() / elements.len()).max(1));
            return elements
                .iter()
                .zip(parts)
                .try_for_each(|(element, part)| self.store(element, part));
        }
        let variable = self.target_for(pointer, true)?;
        if variable.volatile && !pointer.volatile {
            return self.store(&Pointer { volatile: true, ..pointer.clone() }, lanes);
        }
        match variable.home {
            Home::Slots(first) => self.store_in_slots(
                pointer,
                first,
                self.starts_within(&variable, lanes.len()),
                lanes,
            ),
            Home::Array(array) if pointer.unit != Unit::Bytes => {
                array.store(self.code, pointer, lanes);
                Ok(())
            }
            Home::Columns(number) => {
                self.store_columns(number, pointer, lanes);
                Ok(())
            }
            Home::Array(_) | Home::Buffer(_) => self.store_explicit(pointer, &variable, lanes),
            Home::SharedOutput(index) => self.store_shared_output(index, pointer, lanes),
            Home::Null => Ok(()),
            _ => Err(read_only()),
        }
    }

    fn store_in_slots(
        &mut self,
        pointer: &Pointer<'c>,
        first: u32,
        starts: u32,
        lanes: &[Value<'c>],
    ) -> Result<()> {
        if pointer.offset.terms.is_empty() && pointer.offset.constant < starts {
            lanes
                .iter()
                .zip(first + pointer.offset.constant..)
                .for_each(|(&lane, slot)| self.slots.write(slot, Slot::Known(lane)));
            return Ok(());
        }
        for (condition, start) in pointer.offset.candidates(self.code, starts) {
            self.spend(lanes.len())?;
            for (&lane, slot) in lanes.iter().zip(first + start..) {
                let before = self.slots.read(slot, lane.ty()).ok_or_else(wrong_types)?;
                self.slots.write(slot, Slot::Known(self.code.select(condition, lane, before)));
            }
        }
        Ok(())
    }
}

pub fn read_only() -> Stop {
    Stop::invalid("the instruction writes to memory that is read-only")
}
