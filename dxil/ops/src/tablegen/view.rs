//! Typed access to evaluated records, with errors that point at the value.

use super::records::{Kind, Record, Records, Value};
use crate::error::{Position, Result, fault};

#[derive(Clone, Copy)]
pub(crate) struct Def<'a> {
    records: &'a Records,
    record: &'a Record,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    records: &'a Records,
    value: &'a Value,
}

/// The arguments of a dag, each with its `$label`.
pub(crate) type Arguments<'a> = Vec<(Node<'a>, Option<&'a str>)>;

impl Records {
    /// The defs that derive from `class`, in the order of the files.
    pub fn defs<'a>(&'a self, class: &'a str) -> impl Iterator<Item = Def<'a>> {
        let records = self.all.iter().filter(move |record| record.is_def && record.is(class));
        records.map(|record| Def { records: self, record })
    }
}

impl<'a> Def<'a> {
    /// Empty for an anonymous record.
    pub fn name(self) -> &'a str {
        self.record.name.as_deref().unwrap_or_default()
    }

    pub fn at(self) -> Position {
        self.record.at
    }

    pub fn is(self, class: &str) -> bool {
        self.record.is(class)
    }

    /// The field's value, unless it is `?`.
    pub fn optional(self, field: &str) -> Option<Node<'a>> {
        let (_, value) = self.record.fields().find(|(name, _)| *name == field)?;
        Some(Node { records: self.records, value }).filter(|node| !node.is_unset())
    }

    pub fn bit(self, field: &str) -> Result<bool> {
        Ok(self.get(field)?.int::<u8>()? != 0)
    }

    pub fn get(self, field: &str) -> Result<Node<'a>> {
        self.optional(field).map_or_else(|| fault(self.at(), format!("`{field}` is not set")), Ok)
    }
}

impl<'a> Node<'a> {
    fn child(self, value: &'a Value) -> Self {
        Self { records: self.records, value }
    }

    pub fn at(self) -> Position {
        self.value.at
    }

    pub fn is_unset(self) -> bool {
        matches!(self.value.kind, Kind::Unset)
    }

    /// A number that must fit `T`.
    pub fn int<T: TryFrom<i64>>(self) -> Result<T> {
        let Kind::Int(number) = self.value.kind else {
            return fault(self.at(), "expected a number");
        };
        T::try_from(number).or_else(|_| fault(self.at(), format!("{number} is out of range")))
    }

    pub fn string(self) -> Result<&'a str> {
        match &self.value.kind {
            Kind::String(text) => Ok(text),
            _ => fault(self.at(), "expected a string"),
        }
    }

    pub fn text(self) -> Result<crate::Text> {
        Ok(self.string()?.to_owned().into())
    }

    pub fn def(self) -> Result<Def<'a>> {
        match self.value.kind {
            Kind::Record(index) => {
                Ok(Def { records: self.records, record: &self.records.all[index] })
            }
            _ => fault(self.at(), "expected a def"),
        }
    }

    /// Converts each item of a list.
    pub fn list<T>(self, mut convert: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        match &self.value.kind {
            Kind::List(items) => items.iter().map(|item| convert(self.child(item))).collect(),
            _ => fault(self.at(), "expected a list"),
        }
    }

    /// The operator and the arguments.
    pub fn dag(self) -> Result<(Self, Arguments<'a>)> {
        let Kind::Dag(dag) = &self.value.kind else { return fault(self.at(), "expected a dag") };
        let arguments =
            dag.arguments.iter().map(|(value, label)| (self.child(value), label.as_deref()));
        Ok((self.child(&dag.operator), arguments.collect()))
    }
}
