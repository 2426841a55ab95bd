//! Writes the module's two metadata blocks: the nodes, and the kinds of attachment.

use std::sync::LazyLock;

use super::Writer;
use super::bits::Recording;
use crate::codes::Encoding::{Array, Fixed, Vbr};
use crate::codes::{FIXED_KINDS, block, metadata};
use crate::model::*;

impl Writer<'_> {
    pub(super) fn write_metadata(&mut self) {
        let Self { module, numbers, out, record, .. } = self;
        if numbers.metadata_order.is_empty() && module.named_metadata.is_empty() {
            return;
        }
        let nodes = || numbers.metadata_order.iter().map(|&id| &module[id]);
        let is_location = |node: &Metadata| match *node {
            Metadata::Debug { code, .. } => u32::from(code) == metadata::LOCATION,
            _ => false,
        };
        let open = out.enter_block(block::METADATA, 3, 0);
        let string = nodes()
            .any(|node| matches!(node, Metadata::String(_)))
            .then(|| out.define(metadata::STRING, &[Array, Fixed(8)]));
        let location = nodes()
            .any(is_location)
            .then(|| out.define(metadata::LOCATION, &[Fixed(1), Vbr(6), Vbr(8), Vbr(6), Vbr(6)]));
        let name = (!module.named_metadata.is_empty())
            .then(|| out.define(metadata::NAME, &[Array, Fixed(8)]));

        for node in nodes() {
            match node {
                Metadata::String(text) => {
                    out.abbreviated_text(string.as_ref().expect("defined above"), &[], text);
                }
                Metadata::Constant(id) => {
                    out.record(
                        metadata::VALUE,
                        &[numbers.ty(module[*id].ty), numbers.constant(*id)],
                    );
                }
                Metadata::Tuple { distinct, operands } => {
                    let code = if *distinct { metadata::DISTINCT_TUPLE } else { metadata::TUPLE };
                    out.start_record(code, operands.len());
                    operands.iter().for_each(|&operand| out.vbr6(numbers.optional_node(operand)));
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
                    match &location {
                        Some(location) if is_location(node) => out.abbreviated(location, record),
                        _ => out.record(code, record),
                    }
                    record.clear();
                }
                Metadata::Local(_) => unreachable!("a function writes its own"),
            }
        }

        for named in &module.named_metadata {
            out.abbreviated_text(name.as_ref().expect("defined above"), &[], named.name.as_bytes());
            out.start_record(metadata::NAMED, named.operands.len());
            named.operands.iter().for_each(|&operand| out.vbr6(numbers.node(operand)));
        }
        out.end_block(open);
    }

    pub(super) fn write_kinds(&mut self) {
        static FIXED: LazyLock<Recording> = LazyLock::new(|| {
            Recording::new(3, |out| {
                for (number, name) in (0..).zip(FIXED_KINDS) {
                    out.text_record(metadata::KIND, &[number], name.as_bytes());
                }
            })
        });
        let open = self.out.enter_block(block::METADATA, 3, 0);
        self.out.append(&FIXED);
        for (number, name) in (FIXED_KINDS.len() as u64..).zip(self.module.own_metadata_kinds()) {
            self.out.text_record(metadata::KIND, &[number], name.as_bytes());
        }
        self.out.end_block(open);
    }
}
