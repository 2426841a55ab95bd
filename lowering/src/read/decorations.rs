//! Decorations and names, as a list for each id.

use super::string;
use crate::limits;
use dxilc_shader_ir::{Error, Result};
use rspirv::spirv::Decoration;
use rustc_hash::FxHashMap;

/// What a decoration is on: an id, or a member of a struct type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Target {
    pub id: u32,
    pub member: Option<u32>,
}

impl From<u32> for Target {
    fn from(id: u32) -> Self {
        Self { id, member: None }
    }
}

#[derive(Clone, Copy)]
pub struct Note<'a> {
    pub member: Option<u32>,
    /// `None` for a name.
    pub decoration: Option<Decoration>,
    pub operands: &'a [u32],
    /// The index of the id's previous note, plus one.
    previous: u32,
}

pub struct Decorations<'a> {
    /// For each id the index of its last note, plus one.
    last: Vec<u32>,
    notes: Vec<Note<'a>>,
    /// The buffer that each counter belongs to.
    owners: FxHashMap<u32, u32>,
}

impl<'a> Decorations<'a> {
    pub fn new(bound: u32) -> Self {
        Self {
            last: vec![0; bound as usize],
            notes: Vec::with_capacity(64),
            owners: FxHashMap::default(),
        }
    }

    pub fn add(
        &mut self,
        target: Target,
        decoration: Option<Decoration>,
        operands: &'a [u32],
    ) -> Result<()> {
        if self.notes.len() == limits::DECORATIONS {
            return Err(Error::limit(format!(
                "the module has more than {} decorations",
                limits::DECORATIONS
            )));
        }
        let last =
            self.last.get_mut(target.id as usize).ok_or_else(|| super::beyond_bound(target.id))?;
        self.notes.push(Note { member: target.member, decoration, operands, previous: *last });
        *last = self.notes.len() as u32;
        if let (Some(Decoration::CounterBuffer), &[counter]) = (decoration, operands) {
            self.owners.entry(counter).or_insert(target.id);
        }
        Ok(())
    }

    pub fn owner_of_counter(&self, counter: u32) -> Option<u32> {
        self.owners.get(&counter).copied()
    }

    pub fn apply_group(&mut self, group: u32, target: Target) -> Result<()> {
        let notes: Vec<Note<'a>> =
            self.on(group).filter(|note| note.decoration.is_some()).collect();
        notes.into_iter().try_for_each(|note| self.add(target, note.decoration, note.operands))
    }

    /// The notes of an id and of its members, last first.
    #[inline]
    pub fn on(&self, id: u32) -> impl Iterator<Item = Note<'a>> {
        let note = |link: u32| link.checked_sub(1).map(|index| self.notes[index as usize]);
        std::iter::successors(
            self.last.get(id as usize).and_then(|&link| note(link)),
            move |last| note(last.previous),
        )
    }

    fn find(&self, target: Target, decoration: Option<Decoration>) -> Option<&'a [u32]> {
        self.on(target.id)
            .find(|note| note.decoration == decoration && note.member == target.member)
            .map(|note| note.operands)
    }

    pub fn has(&self, target: impl Into<Target>, decoration: Decoration) -> bool {
        self.find(target.into(), Some(decoration)).is_some()
    }

    /// A decoration's first operand.
    pub fn value(&self, target: impl Into<Target>, decoration: Decoration) -> Option<u32> {
        self.find(target.into(), Some(decoration))?.first().copied()
    }

    pub fn text(&self, target: impl Into<Target>, decoration: Decoration) -> Option<String> {
        self.find(target.into(), Some(decoration)).map(string)
    }

    /// Empty where there is none.
    pub fn name(&self, target: impl Into<Target>) -> String {
        self.find(target.into(), None).map(string).unwrap_or_default()
    }
}
