//! A small language for the forms of metadata, and its matcher.

use std::collections::HashSet;

use dxilc_bitcode::{ConstantKind, MetadataId, Module, Type, TypeId};

use super::facts::struct_name;

pub(super) enum Shape {
    Any,
    Null,
    Int,
    /// An integer that is one of these.
    OneOf(&'static [u64]),
    /// An integer with no other bits than these.
    Bits(u64),
    Float,
    Text,
    Constant,
    /// The two words that describe a resource.
    Properties,
    /// A constant array of such numbers.
    Array(TypeId),
    OrNull(&'static Shape),
    Fields(&'static [Shape]),
    List(&'static Shape),
    /// Pairs of a tag and a value, with no tag twice.
    Tags(&'static [(u32, Shape)]),
    /// A tag and a value.
    Tagged(&'static [Shape]),
}

/// What was expected and not found.
pub(super) type Expected = Result<(), &'static str>;

pub(super) fn expect(holds: bool, what: &'static str) -> Expected {
    if holds { Ok(()) } else { Err(what) }
}

pub(super) struct Matcher<'a> {
    pub module: &'a Module,
    /// Nodes can be shared, and each is matched with a shape only once.
    seen: HashSet<(MetadataId, *const Shape)>,
}

impl<'a> Matcher<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, seen: HashSet::new() }
    }

    pub fn int(&self, node: Option<MetadataId>) -> Result<u64, &'static str> {
        node.and_then(|node| self.module.as_int(node)).ok_or("an integer")
    }

    pub fn tuple(
        &self,
        node: Option<MetadataId>,
    ) -> Result<&'a [Option<MetadataId>], &'static str> {
        node.and_then(|node| self.module.as_tuple(node)).ok_or("a tuple")
    }

    /// The value of a tag, in a list that has matched [`Shape::Tags`].
    pub fn tagged(&self, list: Option<MetadataId>, tag: u32) -> Option<MetadataId> {
        let (pairs, _) = self.tuple(list).ok()?.as_chunks();
        pairs.iter().find(|&&[found, _]| self.int(found) == Ok(tag.into()))?[1]
    }

    pub fn matches(&mut self, node: Option<MetadataId>, shape: &'static Shape) -> Expected {
        let module = self.module;
        let constant = node.and_then(|node| module.as_constant(node)).map(|id| &module[id]);
        let is_tuple = self.tuple(node).is_ok();
        if node.is_some_and(|node| is_tuple && !self.seen.insert((node, shape))) {
            return Ok(());
        }
        match *shape {
            Shape::Any => Ok(()),
            Shape::Null => expect(node.is_none(), "null"),
            Shape::Int => self.int(node).map(drop),
            Shape::OneOf(known) => expect(known.contains(&self.int(node)?), "a known number"),
            Shape::Bits(known) => expect(self.int(node)? & !known == 0, "only known bits"),
            Shape::Float => expect(constant.is_some_and(|it| it.ty == TypeId::FLOAT), "a float"),
            Shape::Text => expect(node.and_then(|it| module.as_str(it)).is_some(), "a string"),
            Shape::Constant => expect(constant.is_some(), "a constant"),
            Shape::Properties => {
                let fits = constant.is_some_and(|it| {
                    struct_name(module, it.ty) == Some("dx.types.ResourceProperties")
                        && it.kind != ConstantKind::Undef
                });
                expect(fits, "a resource's properties")
            }
            Shape::Array(wanted) => {
                let fits = constant.is_some_and(|it| {
                    matches!(it.kind, ConstantKind::Data(_) | ConstantKind::Null)
                        && matches!(module[it.ty], Type::Array { element, .. } if element == wanted)
                });
                expect(fits, "an array of numbers")
            }
            Shape::OrNull(inner) => node.map_or(Ok(()), |_| self.matches(node, inner)),
            Shape::Fields(shapes) => {
                let fields = self.tuple(node)?;
                expect(fields.len() == shapes.len(), "another number of fields")?;
                fields.iter().zip(shapes).try_for_each(|(&field, shape)| self.matches(field, shape))
            }
            Shape::List(inner) => {
                self.tuple(node)?.iter().try_for_each(|&it| self.matches(it, inner))
            }
            Shape::Tags(known) => {
                let (pairs, rest) = self.tuple(node)?.as_chunks();
                expect(rest.is_empty(), "a value after each tag")?;
                let mut taken = 0u32;
                pairs.iter().try_for_each(|&[tag, value]| {
                    let tag = self.int(tag)?;
                    let at = known.iter().position(|it| u64::from(it.0) == tag);
                    let at = at.filter(|at| taken >> at & 1 == 0).ok_or("known tags, each once")?;
                    taken |= 1 << at;
                    self.matches(value, &known[at].1)
                })
            }
            Shape::Tagged(known) => {
                let &[tag, value] = self.tuple(node)? else { return Err("a tag and a value") };
                self.matches(value, known.get(self.int(tag)? as usize).ok_or("a known tag")?)
            }
        }
    }
}
