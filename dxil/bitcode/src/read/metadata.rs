//! Reads a metadata block at module level.

use super::{Fault, Reader, SHORT_RECORD, bytes_of, ensure, narrow, text_of, unknown};
use crate::codes::{block, metadata};
use crate::debug_info::{self, Form};
use crate::model::*;

const UNDEFINED: &str = "metadata is not defined";
const NO_NODES: &str = "named metadata has only a name";

impl Reader<'_> {
    pub(super) fn read_metadata(&mut self) -> Result<(), Fault> {
        let first = self.module.metadata().len();
        let first_named = self.module.named_metadata.len();
        let mut name = None;
        self.records(block::METADATA, |reader, code, operands| {
            let is_due = name.is_none() || code == metadata::NAMED;
            reader.stream.strictly(is_due, NO_NODES)?;
            match (code, operands) {
                (metadata::NAME, _) => name = Some(text_of(operands)?),
                (metadata::NAMED, _) => {
                    let name = name.take().ok_or("named metadata has no name")?;
                    let operands = operands.iter().map(|&number| narrow(number).map(MetadataId));
                    let operands = operands.collect::<Result<_, _>>()?;
                    reader.module.named_metadata.push(NamedMetadata { name, operands });
                }
                (metadata::KIND, &[number, ref name @ ..]) => {
                    let kind = reader.module.metadata_kind(&text_of(name)?);
                    let is_new = reader.kinds.insert(number, kind).is_none();
                    reader.stream.strictly(is_new, "two kinds of metadata have one number")?;
                }
                _ => {
                    let made = reader.metadata_record(code, operands)?;
                    let id = reader.module.push_metadata(made);
                    ensure(id.0 == reader.metadata_count, "metadata follows a function's own")?;
                    reader.metadata_count += 1;
                }
            }
            Ok(())
        })?;

        self.stream.strictly(name.is_none(), NO_NODES)?;
        let mut references = self.module.metadata()[first..].iter().flat_map(Metadata::references);
        ensure(references.all(|id| id.0 < self.metadata_count), UNDEFINED)?;
        let mut made = self.module.metadata()[first..].iter();
        self.stream.strictly(made.all(|it| self.has_strings(it)), "a name is no string")?;
        let mut named = self.module.named_metadata[first_named..].iter().flat_map(|n| &n.operands);
        named.try_for_each(|id| self.node(id.0.into()).map(drop))
    }

    /// Whether each field of debug information that is for text has a string, or nothing.
    fn has_strings(&self, node: &Metadata) -> bool {
        let Metadata::Debug { code, fields, .. } = node else { return true };
        let known = debug_info::layout(*code).map_or(&[][..], |layout| layout.fields);
        known.iter().filter(|field| field.form == Form::Text).all(|field| {
            match fields[field.position] {
                DebugField::Node(Some(id)) => matches!(self.module[id], Metadata::String(_)),
                _ => true,
            }
        })
    }

    /// Metadata of the module that is neither a string nor a value.
    pub(super) fn node(&self, number: u64) -> Result<MetadataId, Fault> {
        ensure(number < self.metadata_count.into(), UNDEFINED)?;
        let id = MetadataId(number as u32);
        ensure(self.module[id].is_node(), "metadata that must be a node is not")?;
        Ok(id)
    }

    fn metadata_record(&self, code: u32, operands: &[u64]) -> Result<Metadata, Fault> {
        Ok(match (code, operands) {
            (metadata::STRING, _) => Metadata::String(bytes_of(operands)?.into()),
            (metadata::VALUE, &[ty, value]) => {
                let constant = self.constant(value)?;
                ensure(self.module[constant].ty == self.ty(ty)?, "a value has the wrong type")?;
                Metadata::Constant(constant)
            }
            (metadata::TUPLE | metadata::DISTINCT_TUPLE, _) => Metadata::Tuple {
                distinct: code == metadata::DISTINCT_TUPLE,
                operands: operands.iter().map(|&n| optional(n)).collect::<Result<_, _>>()?,
            },
            (_, &[distinct, ref numbers @ ..]) => debug_node(code, distinct != 0, numbers)?,
            _ => return Err(SHORT_RECORD.into()),
        })
    }
}

fn optional(number: u64) -> Result<Option<MetadataId>, Fault> {
    number.checked_sub(1).map(|number| narrow(number).map(MetadataId)).transpose()
}

fn debug_node(code: u32, distinct: bool, numbers: &[u64]) -> Result<Metadata, Fault> {
    let Some(layout) = u8::try_from(code).ok().and_then(debug_info::layout) else {
        return unknown("metadata record", code);
    };
    let is_expression = code == debug_info::EXPRESSION.into();
    ensure(is_expression || numbers.len() == layout.fields.len(), SHORT_RECORD)?;
    let mut fields: Box<[_]> = numbers.iter().map(|&number| DebugField::Number(number)).collect();
    for field in layout.fields.iter().filter(|field| matches!(field.form, Form::Node | Form::Text))
    {
        let bias = metadata::is_location_scope(code, field.position).into();
        let node = optional(numbers[field.position].saturating_add(bias))?;
        fields[field.position] = DebugField::Node(node);
    }
    Ok(Metadata::Debug { code: code as u8, distinct, fields })
}
