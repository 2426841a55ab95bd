//! Attributes of functions, their results and their parameters.

use super::{AttributesId, Module};
use crate::codes::attribute::{WITH_NUMBER, number_of};

/// One attribute.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Attribute {
    /// By its number in bitcode.
    Flag(u8),
    /// A number in bitcode and an argument, as in `align 4`.
    Int(u8, u64),
    /// `"key"="value"`, or `"key"` alone when the value is empty.
    String(Box<str>, Box<str>),
}

impl Attribute {
    pub const NO_DUPLICATE: Self = Self::Flag(12);
    pub const NO_RETURN: Self = Self::Flag(17);
    pub const NO_UNWIND: Self = Self::Flag(18);
    pub const READ_NONE: Self = Self::Flag(20);
    pub const READ_ONLY: Self = Self::Flag(21);

    /// The attribute without an argument that has this keyword.
    pub fn from_name(name: &str) -> Option<Self> {
        number_of(name).filter(|kind| !WITH_NUMBER.contains(kind)).map(Self::Flag)
    }
}

/// The attributes of one slot of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AttributeGroup {
    /// [`Self::FUNCTION`], [`Self::RESULT`], or a parameter counted from 1.
    pub slot: u32,
    pub attributes: Vec<Attribute>,
}

impl AttributeGroup {
    pub const FUNCTION: u32 = u32::MAX;
    pub const RESULT: u32 = 0;

    /// Takes attributes that may be repeated and unsorted, as Mesa's and a hand's are.
    pub(crate) fn ordered(slot: u32, mut attributes: Vec<Attribute>) -> Self {
        // Up to 34, numbers are in LLVM's order.
        if attributes.iter().all(|one| matches!(one, Attribute::Flag(..=34))) {
            attributes.sort();
        }
        attributes.dedup();
        Self { slot, attributes }
    }
}

impl Module {
    /// Every list of groups, used or not, by id.
    pub fn attribute_lists(&self) -> &[Vec<AttributeGroup>] {
        self.attributes.items()
    }

    pub fn intern_attributes(&mut self, groups: Vec<AttributeGroup>) -> AttributesId {
        AttributesId(self.attributes.intern(groups))
    }

    /// A list that gives these attributes to the function itself; none if there are none.
    pub fn function_attributes(&mut self, attributes: Vec<Attribute>) -> Option<AttributesId> {
        let group = AttributeGroup { slot: AttributeGroup::FUNCTION, attributes };
        (!group.attributes.is_empty()).then(|| self.intern_attributes(vec![group]))
    }

    /// What a list says about one slot.
    pub fn slot_attributes(&self, list: Option<AttributesId>, slot: u32) -> &[Attribute] {
        list.and_then(|list| self[list].iter().find(|group| group.slot == slot))
            .map_or(&[], |group| &group.attributes)
    }
}
