//! Parses metadata.

use super::{Kind, Name, Parser, Result, Token, define, look_up};
use crate::codes::metadata::{LOCATION, is_location_scope};
use crate::debug_info::{self, ACCESS_NAMES, FLAG_NAMES, Form, Layout, dwarf_number};
use crate::model::*;

impl Parser<'_> {
    /// Gives a numbered node its id before anything names it.
    pub(super) fn reserve_metadata(&mut self, name: Token) -> Result<()> {
        if let Name::Text(_) = name.name()? {
            return define(&mut self.lists, name, ());
        }
        let empty = Metadata::Tuple { distinct: false, operands: Box::default() };
        define(&mut self.nodes, name, self.module.push_metadata(empty))
    }

    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let token = self.at.take()?;
        self.at.expect("=")?;
        if let Name::Text(name) = token.name()? {
            self.at.expect("!")?;
            self.at.expect("{")?;
            let operands = self.list("}", Self::node)?;
            self.module.named_metadata.push(NamedMetadata { name, operands });
        } else {
            let node = self.node_contents()?;
            self.module.fill_metadata(*look_up(&self.nodes, token)?, node);
        }
        Ok(())
    }

    /// A node by its number, or spelled out.
    pub(super) fn node(&mut self) -> Result<MetadataId> {
        if self.at.next.kind == Kind::Metadata && self.at.next.text.parse::<u32>().is_ok() {
            return look_up(&self.nodes, self.at.take()?).copied();
        }
        let node = self.nested(Self::node_contents)?;
        Ok(self.module.push_metadata(node))
    }

    /// Whether a node or a string is next.
    pub(super) fn is_at_metadata(&self) -> bool {
        self.at.next.kind == Kind::Metadata || self.at.next.is("!")
    }

    /// A node, a string or a constant.
    pub(super) fn metadata(&mut self) -> Result<MetadataId> {
        if !self.is_at_metadata() {
            let constant = self.typed_constant()?;
            return Ok(self.module.md_constant(constant));
        } else if !self.at.next.is("!") || self.at.second()?.kind != Kind::String {
            return self.node();
        }
        self.at.take()?;
        Ok(self.module.md_bytes(&self.at.take()?.bytes()?))
    }

    fn optional_metadata(&mut self) -> Result<Option<MetadataId>> {
        if self.at.eat("null")? { Ok(None) } else { self.metadata().map(Some) }
    }

    fn node_contents(&mut self) -> Result<Metadata> {
        let distinct = self.at.eat("distinct")?;
        if self.at.eat("!")? {
            self.at.expect("{")?;
            let operands = self.list("}", Self::optional_metadata)?.into();
            return Ok(Metadata::Tuple { distinct, operands });
        }
        let name = self.at.of_kind(Kind::Metadata, "a node")?;
        let mut layouts =
            (0..=debug_info::LAST_CODE).filter_map(|code| Some((code, debug_info::layout(code)?)));
        let Some((code, layout)) = layouts.find(|(_, layout)| layout.name == name.text) else {
            return name.instead_of("`!{` or a node of debug information that DXIL uses");
        };
        self.at.expect("(")?;
        let fields = match code {
            debug_info::EXPRESSION => {
                self.list(")", |parser| parser.debug_field(Form::Dwarf("DW_OP_")))?
            }
            _ => self.debug_fields(&layout)?,
        };
        let lacks_scope =
            |(at, &field)| is_location_scope(code.into(), at) && field == DebugField::Node(None);
        if fields.iter().enumerate().any(lacks_scope) {
            return name.error("a location needs a scope");
        }
        Ok(Metadata::Debug { code, distinct, fields: fields.into() })
    }

    fn debug_fields(&mut self, layout: &Layout) -> Result<Vec<DebugField>> {
        let mut fields = vec![DebugField::Node(None); layout.fields.len()];
        for field in layout.fields.iter().filter(|it| !matches!(it.form, Form::Node | Form::Text)) {
            fields[field.position] = DebugField::Number(field.default.unwrap_or(0));
        }
        self.list(")", |parser| {
            let name = parser.at.of_kind(Kind::Label, "a field's name and a colon")?;
            let Some(field) = layout.fields.iter().find(|field| field.name == name.text) else {
                return name.error(format_args!("a `{}` has no field {name}", layout.name));
            };
            fields[field.position] = parser.debug_field(field.form)?;
            Ok(())
        })?;
        Ok(fields)
    }

    fn debug_field(&mut self, form: Form) -> Result<DebugField> {
        Ok(DebugField::Number(match form {
            Form::Text if self.at.next.kind == Kind::String => {
                let text = self.at.take()?.bytes()?;
                return Ok(DebugField::Node(
                    (!text.is_empty()).then(|| self.module.md_bytes(&text)),
                ));
            }
            Form::Text | Form::Node => return self.optional_metadata().map(DebugField::Node),
            Form::Number => self.at.number()?,
            Form::Signed => self.at.number::<i64>()? as u64,
            Form::Zigzag => {
                self.at.number().map(|number: i64| (number << 1 ^ number >> 63) as u64)?
            }
            Form::Bool => {
                self.at.word("`true` or `false`", |word| word.parse::<bool>().ok())?.into()
            }
            Form::Dwarf(prefix) => {
                self.at.word(&format!("a number, or a known name in `{prefix}`"), |word| {
                    word.parse().ok().or_else(|| dwarf_number(prefix, word))
                })?
            }
            Form::Flags => {
                let mut bits = self.at.word("a flag", debug_flag)?;
                while self.at.eat("|")? {
                    bits |= self.at.word("a flag", debug_flag)?;
                }
                bits
            }
        }))
    }

    /// What follows `!dbg` on an instruction.
    pub(super) fn location(&mut self) -> Result<Location> {
        use DebugField::{Node, Number};
        let (start, id) = (self.at.next, self.node()?);
        let as_node =
            |id: Option<MetadataId>| id.is_none_or(|id| self.module[id].is_node()).then_some(id);
        if let Metadata::Debug { code, fields, .. } = &self.module[id]
            && u32::from(*code) == LOCATION
            && let [Number(line), Number(column), Node(scope), Node(inlined_at)] = fields[..]
            && let (Ok(line), Ok(column)) = (line.try_into(), column.try_into())
            && let (Some(scope), Some(inlined_at)) = (as_node(scope), as_node(inlined_at))
        {
            return Ok(Location { line, column, scope, inlined_at });
        }
        start.instead_of("a `DILocation`")
    }
}

fn debug_flag(word: &str) -> Option<u64> {
    let Some(name) = word.strip_prefix("DIFlag") else { return word.parse().ok() };
    let mut all = (1..).zip(ACCESS_NAMES).chain((2..).map(|bit| 1 << bit).zip(FLAG_NAMES));
    all.find(|&(_, known)| known == name).map(|(bits, _)| bits)
}
