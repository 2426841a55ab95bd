//! Spells attributes.

use std::fmt::{Display, from_fn};

use super::joined;
use super::values::quoted;
use crate::codes::attribute::{ALIGN, NAMES};
use crate::model::Attribute;

fn keyword(kind: u8) -> impl Display {
    from_fn(move |f| match NAMES.get(usize::from(kind).wrapping_sub(1)) {
        Some(name) => f.write_str(name),
        None => write!(f, "attribute{kind}"),
    })
}

/// The attributes, with spaces between them.
pub fn spelled<'a>(
    attributes: impl IntoIterator<Item = &'a Attribute, IntoIter: Clone>,
) -> impl Display {
    let spell = |attribute: &'a Attribute| {
        from_fn(move |f| match attribute {
            Attribute::Flag(kind) => keyword(*kind).fmt(f),
            Attribute::Int(ALIGN, bytes) => write!(f, "align {bytes}"),
            Attribute::Int(kind, value) => write!(f, "{}({value})", keyword(*kind)),
            Attribute::String(key, value) if value.is_empty() => quoted(key.as_bytes()).fmt(f),
            Attribute::String(key, value) => {
                write!(f, "{}={}", quoted(key.as_bytes()), quoted(value.as_bytes()))
            }
        })
    };
    joined(attributes.into_iter().map(spell), " ")
}

/// The attributes after a space, or nothing.
pub fn suffix(attributes: &[Attribute]) -> impl Display {
    from_fn(move |f| match attributes {
        [] => Ok(()),
        _ => write!(f, " {}", spelled(attributes)),
    })
}
