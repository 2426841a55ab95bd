//! Variables as SSA values, with no memory and no pass to promote it.
//!
//! Each scalar of a variable has a slot that holds its value at the point being lowered. Writes are
//! journaled, so that the slots can be wound back to the end of a dominating block. Where paths join,
//! a slot gets only the promise of a phi, which is kept if something reads it.

use dxilc_llvm_glue::{BasicBlock, BlockExt, Type, Value};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot<'c> {
    /// Reads as zero: a branch on `undef` would let LLVM delete the shader.
    Unset,
    Known(Value<'c>),
    Promised(u32),
}

struct Promise<'c> {
    block: BasicBlock<'c>,
    incoming: SmallVec<[(Slot<'c>, BasicBlock<'c>); 2]>,
    phi: Option<Value<'c>>,
}

/// The slots that differ from some earlier point, and what they hold.
pub type Changes<'c> = Vec<(u32, Slot<'c>)>;

/// The slots that a loop writes, and their promises at its header.
pub struct Carried(Vec<(u32, u32)>);

#[derive(Default)]
pub struct Slots<'c> {
    states: Vec<Slot<'c>>,
    /// Each write's slot, and what it held before.
    journal: Vec<(u32, Slot<'c>)>,
    promises: Vec<Promise<'c>>,
    /// Zero between calls: scratch space for finding a slot in a list.
    places: Vec<u32>,
}

impl<'c> Slots<'c> {
    pub fn count(&self) -> u32 {
        self.states.len() as u32
    }

    /// Returns the first of the new slots.
    pub fn allocate(&mut self, count: u32) -> u32 {
        let first = self.count();
        self.states.resize((first + count) as usize, Slot::Unset);
        self.places.resize(self.states.len(), 0);
        first
    }

    /// Frees the slots from `first` on, all of which were allocated after `mark`.
    pub fn release(&mut self, first: u32, mark: usize) {
        let mut kept = mark;
        for index in mark..self.journal.len() {
            if self.journal[index].0 < first {
                self.journal[kept] = self.journal[index];
                kept += 1;
            }
        }
        self.journal.truncate(kept);
        self.states.truncate(first as usize);
    }

    pub fn is_set(&self, slot: u32) -> bool {
        self.states[slot as usize] != Slot::Unset
    }

    /// A slot's state, and its value if that takes no new code.
    pub fn peek(&self, slot: u32) -> (Slot<'c>, Option<Value<'c>>) {
        let state = self.states[slot as usize];
        let value = match state {
            Slot::Unset => None,
            Slot::Known(value) => Some(value),
            Slot::Promised(index) => self.promises[index as usize].phi,
        };
        (state, value)
    }

    #[inline]
    pub fn write(&mut self, slot: u32, state: Slot<'c>) {
        self.journal.push((slot, std::mem::replace(&mut self.states[slot as usize], state)));
    }

    /// `None` if the slot was written with another type, which only an invalid module does.
    #[inline]
    pub fn read(&mut self, slot: u32, ty: Type<'c>) -> Option<Value<'c>> {
        match self.states[slot as usize] {
            Slot::Known(value) => Some(value),
            state => self.value_of(state, ty),
        }
    }

    fn value_of(&mut self, state: Slot<'c>, ty: Type<'c>) -> Option<Value<'c>> {
        let mut unfilled = SmallVec::<[u32; 8]>::new();
        let value = self.value_or_empty_phi(state, ty, &mut unfilled)?;
        while let Some(index) = unfilled.pop() {
            let promise = &mut self.promises[index as usize];
            let phi = promise.phi.expect("it was made when the promise was listed");
            for (state, from) in std::mem::take(&mut promise.incoming) {
                phi.add_incoming(self.value_or_empty_phi(state, ty, &mut unfilled)?, from);
            }
        }
        Some(value)
    }

    fn value_or_empty_phi(
        &mut self,
        state: Slot<'c>,
        ty: Type<'c>,
        unfilled: &mut SmallVec<[u32; 8]>,
    ) -> Option<Value<'c>> {
        let value = match state {
            Slot::Unset => ty.zero(),
            Slot::Known(value) => value,
            Slot::Promised(index) => {
                let Promise { block, incoming, phi } = &mut self.promises[index as usize];
                *phi.get_or_insert_with(|| {
                    unfilled.push(index);
                    block.prepend_phi(ty, incoming.len().max(2))
                })
            }
        };
        (value.ty() == ty).then_some(value)
    }

    /// A point to wind back to.
    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    pub fn wind_back(&mut self, mark: usize) {
        for (slot, state) in self.journal.drain(mark..).rev() {
            self.states[slot as usize] = state;
        }
    }

    /// What was written since `mark` to the slots below `limit`.
    pub fn changes_since(&mut self, mark: usize, limit: u32) -> Changes<'c> {
        let mut changes = Changes::new();
        for &(slot, _) in &self.journal[mark..] {
            if slot < limit && std::mem::replace(&mut self.places[slot as usize], 1) == 0 {
                changes.push((slot, self.states[slot as usize]));
            }
        }
        changes.iter().for_each(|&(slot, _)| self.places[slot as usize] = 0);
        changes
    }

    /// Joins paths that parted at the current state. Each edge comes with the block that it leaves.
    /// Returns `None`, having done nothing useful, if that would take more than `budget` steps; else the steps.
    pub fn join(
        &mut self,
        block: BasicBlock<'c>,
        edges: &[(&Changes<'c>, BasicBlock<'c>)],
        budget: usize,
    ) -> Option<usize> {
        let mut slots = SmallVec::<[u32; 32]>::new();
        let mut table = Vec::new();
        for (column, (changes, _)) in edges.iter().enumerate() {
            for &(slot, state) in *changes {
                if self.places[slot as usize] == 0 {
                    slots.push(slot);
                    self.places[slot as usize] = slots.len() as u32;
                    table.resize(
                        Some(slots.len() * edges.len()).filter(|&size| size <= budget)?,
                        self.states[slot as usize],
                    );
                }
                table[(self.places[slot as usize] as usize - 1) * edges.len() + column] = state;
            }
        }
        for (&slot, row) in slots.iter().zip(table.chunks(edges.len())) {
            self.places[slot as usize] = 0;
            let state = match row.iter().all(|&state| state == row[0]) {
                true => row[0],
                false => Slot::Promised(self.promise(
                    block,
                    row.iter().zip(edges).map(|(&state, edge)| (state, edge.1)).collect(),
                )),
            };
            self.write(slot, state);
        }
        Some(table.len())
    }

    fn promise(
        &mut self,
        block: BasicBlock<'c>,
        incoming: SmallVec<[(Slot<'c>, BasicBlock<'c>); 2]>,
    ) -> u32 {
        self.promises.push(Promise { block, incoming, phi: None });
        self.promises.len() as u32 - 1
    }

    /// Starts a loop that may write `slots`.
    pub fn enter_loop(
        &mut self,
        header: BasicBlock<'c>,
        from: BasicBlock<'c>,
        slots: &[u32],
    ) -> Carried {
        let carry = |&slot: &u32| {
            let promise =
                self.promise(header, smallvec::smallvec![(self.states[slot as usize], from)]);
            self.write(slot, Slot::Promised(promise));
            (slot, promise)
        };
        Carried(slots.iter().map(carry).collect())
    }

    /// Adds an edge from the current state back to a loop's header. `None` as for [`Slots::read`].
    pub fn repeat_loop(&mut self, carried: &Carried, from: BasicBlock<'c>) -> Option<usize> {
        // Keeping one promise may keep others, so all must know of the edge before any is looked at.
        let mut kept = SmallVec::<[(Value<'c>, Slot<'c>); 16]>::new();
        for &(slot, promise) in &carried.0 {
            let (state, promise) =
                (self.states[slot as usize], &mut self.promises[promise as usize]);
            match promise.phi {
                Some(phi) => kept.push((phi, state)),
                None => promise.incoming.push((state, from)),
            }
        }
        for (phi, state) in kept {
            phi.add_incoming(self.value_of(state, phi.ty())?, from);
        }
        Some(carried.0.len())
    }
}
