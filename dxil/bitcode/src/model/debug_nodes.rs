//! Builds and reads the nodes of debug information by the names that their text has.

use super::{DebugField, Metadata, MetadataId, Module};
use crate::debug_info::{EXPRESSION, Form, LAST_CODE, Layout, dwarf_number, layout};

/// The value of a field. Those that are not given are 0, null or their kind's default.
#[derive(Clone, Copy, Debug)]
pub enum DebugValue<'a> {
    Number(u64),
    Node(Option<MetadataId>),
    Text(&'a str),
    /// A DWARF constant, such as `DW_TAG_member`.
    Dwarf(&'a str),
}

impl From<u32> for DebugValue<'_> {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<MetadataId> for DebugValue<'_> {
    fn from(node: MetadataId) -> Self {
        Self::Node(Some(node))
    }
}

impl<'a> From<&'a str> for DebugValue<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl Module {
    /// Adds a node of a kind such as `DIFile`.
    ///
    /// # Panics
    /// If there is no such kind, field or DWARF constant.
    pub fn md_debug(
        &mut self,
        kind: &str,
        distinct: bool,
        values: &[(&str, DebugValue<'_>)],
    ) -> MetadataId {
        let named = |code| Some((code, layout(code).filter(|it| it.name == kind)?));
        let (code, Layout { fields: all, .. }) = (0..=LAST_CODE).find_map(named).expect("a kind");
        let mut fields = vec![DebugField::Node(None); all.len()];
        for field in all.iter().filter(|it| !matches!(it.form, Form::Node | Form::Text)) {
            fields[field.position] = DebugField::Number(field.default.unwrap_or(0));
        }
        let id = self.push_metadata(Metadata::Debug { code, distinct, fields: fields.into() });
        self.set_debug_fields(id, values);
        id
    }

    /// Changes a node that [`Self::md_debug`] made, so that it can name nodes that name it.
    ///
    /// # Panics
    /// As that does.
    pub fn set_debug_fields(&mut self, node: MetadataId, values: &[(&str, DebugValue<'_>)]) {
        let Metadata::Debug { code, distinct, mut fields } = self[node].clone() else {
            panic!("no node of debug information")
        };
        let all = layout(code).expect("a known kind").fields;
        for &(name, value) in values {
            let field = all.iter().find(|it| it.name == name).expect("a field of this kind");
            fields[field.position] = match (value, field.form) {
                (DebugValue::Number(number), _) => DebugField::Number(number),
                (DebugValue::Node(node), _) => DebugField::Node(node),
                (DebugValue::Text(text), _) => {
                    DebugField::Node((!text.is_empty()).then(|| self.md_string(text)))
                }
                (DebugValue::Dwarf(name), Form::Dwarf(set)) => {
                    DebugField::Number(dwarf_number(set, name).expect("a constant of this set"))
                }
                (DebugValue::Dwarf(_), _) => panic!("`{name}` takes no DWARF constant"),
            };
        }
        self.fill_metadata(node, Metadata::Debug { code, distinct, fields });
    }

    /// A `DIExpression` for the whole of a variable, or for the bits of this offset and size.
    pub fn md_piece(&mut self, bits: Option<[u32; 2]>) -> MetadataId {
        let piece = dwarf_number("DW_OP_", "DW_OP_bit_piece").expect("it is listed");
        let numbers = bits.into_iter().flat_map(|[first, size]| [piece, first.into(), size.into()]);
        let fields = numbers.map(DebugField::Number).collect();
        let node = Metadata::Debug { code: EXPRESSION, distinct: false, fields };
        MetadataId(self.metadata.intern(node))
    }

    /// The field of this name, in a node of any kind that has one.
    pub fn debug_field(&self, node: MetadataId, name: &str) -> Option<DebugField> {
        let Metadata::Debug { code, fields, .. } = &self[node] else { return None };
        fields.get(layout(*code)?.fields.iter().find(|it| it.name == name)?.position).copied()
    }
}
