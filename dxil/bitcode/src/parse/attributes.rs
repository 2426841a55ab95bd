//! Parses attributes.

use super::{Kind, Parser, Result, define, look_up};
use crate::codes::attribute::{ALIGN, WITH_NUMBER, number_of};
use crate::model::*;

/// More than LLVM has. A short `#0` stands for a whole group, so the size of one is bounded.
const MOST_ATTRIBUTES: usize = 64;
const LONGEST_STRING: usize = 256;

impl Parser<'_> {
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.at.take()?;
        let name = self.at.of_kind(Kind::Group, "a number after `#`")?;
        self.at.expect("=")?;
        self.at.expect("{")?;
        let attributes = self.attributes(AttributeGroup::FUNCTION)?.attributes;
        if !self.at.eat("}")? {
            return self.at.next.instead_of("an attribute or `}`");
        }
        define(&mut self.groups, name, attributes)
    }

    /// As many as are next, which may be none.
    pub(super) fn attributes(&mut self, slot: u32) -> Result<AttributeGroup> {
        let mut attributes = Vec::new();
        loop {
            let start = self.at.next;
            if start.kind == Kind::Group {
                attributes.extend_from_slice(look_up(&self.groups, self.at.take()?)?);
            } else if let Some(attribute) = self.attribute(slot)? {
                attributes.push(attribute);
            } else {
                return Ok(AttributeGroup::ordered(slot, attributes));
            }
            if attributes.len() > MOST_ATTRIBUTES {
                return start.error("these are more than 64 attributes");
            }
        }
    }

    fn attribute(&mut self, slot: u32) -> Result<Option<Attribute>> {
        if self.at.next.kind == Kind::String {
            let key = self.attribute_string()?;
            let value = if self.at.eat("=")? { self.attribute_string()? } else { "".into() };
            return Ok(Some(Attribute::String(key, value)));
        }
        // After a function, `align` is the function's own.
        let applies = |&kind: &u8| kind != ALIGN || slot != AttributeGroup::FUNCTION;
        let Some(kind) = self.at.known(|word| number_of(word).filter(applies))? else {
            return Ok(None);
        };
        if !WITH_NUMBER.contains(&kind) {
            return Ok(Some(Attribute::Flag(kind)));
        }
        let is_enclosed = !self.at.eat("=")? && self.at.eat("(")?;
        let value = self.at.number()?;
        if is_enclosed {
            self.at.expect(")")?;
        }
        Ok(Some(Attribute::Int(kind, value)))
    }

    fn attribute_string(&mut self) -> Result<Box<str>> {
        let token = self.at.of_kind(Kind::String, "a string")?;
        if token.text.len() > LONGEST_STRING {
            return token.error("an attribute may have 256 characters");
        }
        Ok(token.string()?.into())
    }

    /// Takes the groups of the result, the parameters and the function, in that order.
    pub(super) fn attribute_list(
        &mut self,
        mut groups: Vec<AttributeGroup>,
    ) -> Option<AttributesId> {
        groups.retain(|group| !group.attributes.is_empty());
        (!groups.is_empty()).then(|| self.module.intern_attributes(groups))
    }
}
