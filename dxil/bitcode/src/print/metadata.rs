//! Prints metadata.

use std::fmt::{self, Display, Formatter, from_fn};

use super::slots::Node;
use super::values::{metadata_name, quoted};
use super::{Printer, joined, list, word_if};
use crate::codes::metadata::LOCATION;
use crate::debug_info::{self, ACCESS_NAMES, FLAG_NAMES, Field, Form, dwarf_name};
use crate::model::*;

impl Printer<'_> {
    pub(super) fn all_metadata(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(word_if(!self.module.named_metadata.is_empty(), "\n"))?;
        for named in &self.module.named_metadata {
            let operands = list(named.operands.iter().map(|&id| self.metadata(Some(id))));
            writeln!(f, "!{} = !{{{operands}}}", metadata_name(&named.name))?;
        }

        f.write_str(word_if(!self.slots.nodes.is_empty(), "\n"))?;
        for (number, &node) in self.slots.nodes.iter().enumerate() {
            write!(f, "!{number} = ")?;
            match node {
                Node::Stored(id) => self.node(f, &self.module[id])?,
                Node::Location(at) => {
                    let [line, column] = [at.line, at.column].map(|n| DebugField::Number(n.into()));
                    let [scope, inlined_at] = [at.scope, at.inlined_at].map(DebugField::Node);
                    self.debug_node(f, LOCATION as u8, &[line, column, scope, inlined_at])?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }

    /// Metadata as an operand.
    pub(super) fn metadata(&self, id: Option<MetadataId>) -> impl Display {
        from_fn(move |f| match id.map(|id| (id, &self.module[id])) {
            None => f.write_str("null"),
            Some((_, Metadata::String(text))) => write!(f, "!{}", quoted(text)),
            Some((_, Metadata::Constant(constant))) => self.typed_constant(*constant).fmt(f),
            Some((_, Metadata::Local(_))) => f.write_str("<local>"),
            Some((id, _)) => {
                write!(f, "!{}", self.slots.node_number(self.module, Node::Stored(id)))
            }
        })
    }

    fn node(&self, f: &mut Formatter<'_>, node: &Metadata) -> fmt::Result {
        match node {
            Metadata::Tuple { distinct, operands } => {
                let operands = list(operands.iter().map(|&id| self.metadata(id)));
                write!(f, "{}!{{{operands}}}", word_if(*distinct, "distinct "))
            }
            Metadata::Debug { code, distinct, fields } => {
                f.write_str(word_if(*distinct, "distinct "))?;
                self.debug_node(f, *code, fields)
            }
            _ => unreachable!("only nodes are numbered"),
        }
    }

    fn debug_node(&self, f: &mut Formatter<'_>, code: u8, fields: &[DebugField]) -> fmt::Result {
        let layout = debug_info::layout(code).expect("the code of a node");
        if code == debug_info::EXPRESSION {
            return write!(f, "!{}({})", layout.name, expression(fields).join(", "));
        }
        let is_shown = |field: &&Field| match fields[field.position] {
            DebugField::Number(0) if field.name == "arg" => fields[0] != AUTO_VARIABLE,
            DebugField::Number(number) => field.default != Some(number),
            DebugField::Node(node) => {
                field.default.is_none() || node.is_some_and(|id| self.module.as_str(id) != Some(""))
            }
        };
        let shown = layout.fields.iter().filter(is_shown).map(|field| {
            from_fn(|f| write!(f, "{}: {}", field.name, self.field(field, fields[field.position])))
        });
        write!(f, "!{}({})", layout.name, list(shown))
    }

    fn field(&self, field: &Field, value: DebugField) -> impl Display {
        from_fn(move |f| match (field.form, value) {
            (Form::Text, DebugField::Node(None)) => f.write_str("\"\""),
            (form, DebugField::Node(id)) => match id.map(|id| &self.module[id]) {
                Some(Metadata::String(text)) if form == Form::Text => quoted(text).fmt(f),
                _ => self.metadata(id).fmt(f),
            },
            (form, DebugField::Number(number)) => match form {
                Form::Signed => (number as i64).fmt(f),
                Form::Zigzag => ((number >> 1) as i64 ^ -((number & 1) as i64)).fmt(f),
                Form::Bool => (number != 0).fmt(f),
                Form::Flags => joined(flags(number).iter(), " | ").fmt(f),
                Form::Dwarf(prefix) => f.write_str(&dwarf(prefix, number)),
                _ => number.fmt(f),
            },
        })
    }
}

/// The tag of a local variable that is not an argument.
const AUTO_VARIABLE: DebugField = DebugField::Number(0x100);

fn dwarf(prefix: &str, value: u64) -> String {
    dwarf_name(prefix, value).map_or_else(|| value.to_string(), |name| format!("{prefix}{name}"))
}

fn flags(bits: u64) -> Vec<String> {
    let access = ACCESS_NAMES.get(((bits & 3) as usize).wrapping_sub(1));
    let others = (2..).zip(&FLAG_NAMES).filter(|(bit, _)| bits >> bit & 1 != 0).map(|(_, n)| n);
    let unnamed = bits & u64::MAX << (2 + FLAG_NAMES.len());
    let names = access.into_iter().chain(others).map(|name| format!("DIFlag{name}"));
    names.chain((unnamed != 0).then(|| unnamed.to_string())).collect()
}

fn expression(fields: &[DebugField]) -> Vec<String> {
    let mut arguments_due = 0;
    let spell = |field: &DebugField| {
        let DebugField::Number(number) = *field else { return "null".into() };
        if arguments_due > 0 {
            arguments_due -= 1;
            return number.to_string();
        }
        arguments_due = match dwarf_name("DW_OP_", number) {
            Some("bit_piece") => 2,
            Some("plus") => 1,
            _ => 0,
        };
        dwarf("DW_OP_", number)
    };
    fields.iter().map(spell).collect()
}
