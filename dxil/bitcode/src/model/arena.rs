//! Typed indices, and a list that can hand out one index for equal items.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The position in the list that this id points into.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A type of a module. Equal ids mean equal types.
    TypeId,
    /// A constant of a module.
    ConstantId,
    /// A global variable of a module.
    GlobalId,
    /// A function of a module.
    FunctionId,
    /// A list of attribute groups of a module.
    AttributesId,
    /// A metadata string, value or node of a module.
    MetadataId,
    /// The name under which metadata is attached, such as `dx.precise`.
    KindId,
    /// An instruction, by its position in the body.
    InstructionId,
    /// A basic block: the one that follows this many terminators in the body.
    BlockId,
}

#[derive(Clone, Debug)]
pub(crate) struct Interner<T> {
    items: Vec<T>,
    table: HashTable<u32>,
}

impl<T: Hash + Eq> Interner<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity), table: HashTable::with_capacity(capacity) }
    }

    #[inline]
    pub fn intern(&mut self, item: T) -> u32 {
        let hash = FxBuildHasher.hash_one(&item);
        if let Some(&index) = self.table.find(hash, |&index| self.items[index as usize] == item) {
            return index;
        }
        let index = self.push(item);
        let items = &self.items;
        self.table.insert_unique(hash, index, |&i| FxBuildHasher.hash_one(&items[i as usize]));
        index
    }

    /// Adds an item that `intern` never returns.
    #[inline]
    pub fn push(&mut self, item: T) -> u32 {
        self.items.push(item);
        (self.items.len() - 1) as u32
    }

    /// Replaces an item that was pushed.
    pub fn replace(&mut self, index: usize, item: T) {
        self.items[index] = item;
    }

    /// Changes items in place. All are interned afterwards.
    pub fn change_all(&mut self, change: impl FnMut(&mut T)) {
        self.items.iter_mut().for_each(change);
        let hash = |&index: &u32| FxBuildHasher.hash_one(&self.items[index as usize]);
        self.table.clear();
        for (index, item) in (0..).zip(&self.items) {
            let is_equal = |&other: &u32| self.items[other as usize] == *item;
            self.table.entry(hash(&index), is_equal, hash).or_insert(index);
        }
    }

    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }
}
