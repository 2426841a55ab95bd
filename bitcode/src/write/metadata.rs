//! Writes the module's metadata block.

use super::bits::is_char6;
use super::{ID_WIDTH, Writer, width_of};
use crate::codes::Encoding::{Array, Char6, Fixed, Literal, Vbr};
use crate::codes::entry::FIRST_ABBREVIATION;
use crate::codes::{block, metadata};
use crate::model::*;

const STRING: u64 = FIRST_ABBREVIATION;
const VALUE: u64 = FIRST_ABBREVIATION + 1;
/// Any record that is a list of nodes.
const NODES: u64 = FIRST_ABBREVIATION + 2;
const NAME: u64 = FIRST_ABBREVIATION + 3;

impl Writer<'_> {
    /// Names and kinds come last, because dxil-spirv numbers metadata by counting all records.
    pub(super) fn write_metadata(&mut self) {
        let Self { module, numbers, out, type_width, record, .. } = self;
        if numbers.metadata_order.is_empty() && module.named_metadata.is_empty() {
            return;
        }
        let node_width = width_of(numbers.metadata_order.len() as u32);
        let open = out.enter_block(block::METADATA, ID_WIDTH);
        out.define(&[Literal(metadata::STRING.into()), Array, Fixed(8)]);
        out.define(&[Literal(metadata::VALUE.into()), Fixed(*type_width), Vbr(6)]);
        out.define(&[Fixed(4), Array, Fixed(node_width)]);
        out.define(&[Literal(metadata::NAME.into()), Array, Char6]);

        for &id in &numbers.metadata_order {
            match &module[id] {
                Metadata::String(text) => {
                    out.id(STRING);
                    out.byte_array(text, 8);
                }
                Metadata::Constant(constant) => {
                    out.id(VALUE);
                    out.fixed(numbers.ty(module[*constant].ty), *type_width);
                    out.vbr6(numbers.constant(*constant));
                }
                Metadata::Tuple { distinct, operands } => {
                    let code = if *distinct { metadata::DISTINCT_TUPLE } else { metadata::TUPLE };
                    out.id(NODES);
                    out.fixed(code.into(), 4);
                    out.vbr6(operands.len() as u64);
                    for &operand in operands {
                        out.fixed(numbers.optional_node(operand), node_width);
                    }
                }
                Metadata::Debug { code, distinct, fields } => {
                    let code = u32::from(*code);
                    record.push((*distinct).into());
                    record.extend(fields.iter().enumerate().map(|(index, field)| match *field {
                        DebugField::Number(number) => number,
                        DebugField::Node(Some(scope))
                            if metadata::is_location_scope(code, index) =>
                        {
                            numbers.node(scope)
                        }
                        DebugField::Node(node) => numbers.optional_node(node),
                    }));
                    out.record(code, record);
                    record.clear();
                }
                Metadata::Local(_) => unreachable!("a function writes its own"),
            }
        }

        for named in &module.named_metadata {
            if is_char6(named.name.as_bytes()) {
                out.id(NAME);
                out.char6_array(named.name.as_bytes());
            } else {
                out.text_record(metadata::NAME, &[], named.name.as_bytes());
            }
            out.id(NODES);
            out.fixed(metadata::NAMED.into(), 4);
            out.vbr6(named.operands.len() as u64);
            for &operand in &named.operands {
                out.fixed(numbers.node(operand), node_width);
            }
        }
        for ((id, name), &used) in (0..).zip(module.metadata_kinds()).zip(&numbers.kind_is_used) {
            if used {
                out.text_record(metadata::KIND, &[id], name.as_bytes());
            }
        }
        out.end_block(open);
    }
}
