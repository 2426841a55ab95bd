//! Reads a function's block. `instruction.rs` decodes the instructions in it.

use super::stream::Entry;
use super::{Fault, Reader, SHORT_RECORD, ensure, item, narrow, text_of, unknown};
use crate::codes::{block, instruction as code, metadata, symbol};
use crate::model::*;

/// Marks the id of an operand that is filled in at the function's end. The other bits index
/// [`FunctionReader::forward`] for an instruction, and `local_metadata` for metadata.
const PENDING: u32 = 1 << 31;

pub(super) const WRONG_TYPE: &str = "an operand has the wrong type";

pub(super) struct FunctionReader<'r, 'b> {
    pub reader: &'r mut Reader<'b>,
    pub body: Body,
    pub block_count: u32,
    /// The number and type of each value that was named before it was made.
    forward: Vec<(u64, TypeId)>,
    /// The number and type of each value that the function wraps as metadata.
    local_metadata: Vec<(u64, TypeId)>,
    /// The instruction that each record made last.
    by_record: Vec<InstructionId>,
}

impl Reader<'_> {
    pub(super) fn read_function(&mut self) -> Result<(), Fault> {
        let id = self.bodies_due.pop_front().ok_or("a body belongs to no function")?;
        let outer_values = self.values.len();
        let (_, parameters) = self.module.signature(self.module[id].ty).expect("checked");
        self.stream.charge(parameters.len() as u64)?;
        self.values.extend((0..).map(Value::Argument).zip(parameters.iter().copied()));
        let mut function = FunctionReader {
            reader: self,
            body: Body::default(),
            block_count: 0,
            forward: Vec::new(),
            local_metadata: Vec::new(),
            by_record: Vec::new(),
        };
        function.read()?;
        let body = function.finish()?;
        self.module[id].body = Some(body);
        self.values.truncate(outer_values);
        Ok(())
    }
}

impl FunctionReader<'_, '_> {
    fn read(&mut self) -> Result<(), Fault> {
        self.reader.stream.enter_block(block::FUNCTION)?;
        let mut operands = Vec::new();
        loop {
            match self.reader.stream.next(&mut operands)? {
                Entry::Record(code) => self.record(code, &operands)?,
                Entry::Block(block::CONSTANTS) => self.reader.read_constants()?,
                Entry::Block(id @ (block::METADATA | block::SYMBOLS | block::ATTACHMENTS)) => {
                    self.reader.stream.enter_block(id)?;
                    while let Some(code) = self.reader.stream.next_record(&mut operands)? {
                        self.inner_record(id, code, &operands)?;
                    }
                }
                Entry::Block(id) => self.reader.stream.skip_block(id)?,
                Entry::End => return Ok(()),
            }
        }
    }

    fn record(&mut self, code: u32, operands: &[u64]) -> Result<(), Fault> {
        match (code, operands) {
            (code::BLOCK_COUNT, &[count]) if self.block_count == 0 => {
                self.block_count = narrow(count)?;
            }
            (code::LOCATION, &[line, column, scope, inlined_at]) => {
                let node = |n: u64| n.checked_sub(1).map(|n| self.reader.node(n)).transpose();
                let (scope, inlined_at) = (node(scope)?, node(inlined_at)?);
                let (line, column) = (narrow(line)?, narrow(column)?);
                self.locate(Location { line, column, scope, inlined_at })?;
            }
            (code::SAME_LOCATION, _) => {
                let (_, last) = *self.body.locations.last().ok_or("no location can be repeated")?;
                self.locate(last)?;
            }
            _ => {
                ensure(self.body.block_count() < self.block_count, "there are too many blocks")?;
                let id = self.instruction(code, operands)?;
                self.by_record.push(id);
                if self.body[id].ty != TypeId::VOID {
                    self.reader.values.push((id.into(), self.body[id].ty));
                }
            }
        }
        Ok(())
    }

    fn locate(&mut self, location: Location) -> Result<(), Fault> {
        let id = *self.by_record.last().ok_or("a location belongs to no instruction")?;
        self.body.locations.pop_if(|(located, _)| *located == id);
        self.body.locations.push((id, location));
        Ok(())
    }

    fn inner_record(&mut self, block: u32, code: u32, operands: &[u64]) -> Result<(), Fault> {
        match (block, code, operands) {
            (block::METADATA, metadata::VALUE, &[ty, number]) => {
                self.local_metadata.push((number, self.reader.value_type(ty)?));
            }
            (block::SYMBOLS, symbol::VALUE, &[number, ref name @ ..]) => {
                let (value, _) = item(&self.reader.values, number, "a name is for no value")?;
                ensure(!matches!(value, Value::Constant(_)), "a constant has a name")?;
                self.body.names.push((value, text_of(name)?));
            }
            (block::SYMBOLS, symbol::BLOCK, &[number, ref name @ ..]) => {
                self.body.names.push((self.block(number)?, text_of(name)?));
            }
            (block::ATTACHMENTS, metadata::ATTACHMENT, _) => {
                // A record for the function itself lacks the instruction's number.
                let (owner, pairs) = operands.split_at(operands.len() % 2);
                for pair in pairs.chunks(2) {
                    let kind = *self.reader.kinds.get(&pair[0]).ok_or("a kind is not defined")?;
                    let node = self.reader.node(pair[1])?;
                    let Some(&owner) = owner.first() else {
                        self.body.function_attachments.push((kind, node));
                        continue;
                    };
                    let instruction =
                        item(&self.by_record, owner, "metadata is on no instruction")?;
                    self.body.attachments.push(Attachment { instruction, kind, node });
                }
            }
            (.., []) => return Err(SHORT_RECORD.into()),
            _ => return unknown("record", code),
        }
        Ok(())
    }

    pub fn block(&self, number: u64) -> Result<Value, Fault> {
        ensure(number < self.block_count.into(), "a block is not defined")?;
        Ok(Value::Block(BlockId(number as u32)))
    }

    /// The value with this number, which may be made later.
    pub fn value(&mut self, number: u64, ty: TypeId) -> Result<Value, Fault> {
        if ty == TypeId::METADATA {
            let Some(local) = number.checked_sub(self.reader.metadata_count.into()) else {
                return Ok(Value::Metadata(MetadataId(number as u32)));
            };
            ensure(local < self.local_metadata.len() as u64, "metadata is not defined")?;
            return Ok(Value::Metadata(MetadataId(PENDING | local as u32)));
        }
        if number < self.reader.values.len() as u64 {
            return self.made(number, ty);
        }
        self.forward.push((number, ty));
        Ok(InstructionId(PENDING | (self.forward.len() as u32 - 1)).into())
    }

    fn made(&self, number: u64, ty: TypeId) -> Result<Value, Fault> {
        let (value, actual) = item(&self.reader.values, number, "a value is not defined")?;
        ensure(actual == ty, WRONG_TYPE)?;
        Ok(value)
    }

    fn finish(mut self) -> Result<Body, Fault> {
        let complete = self.block_count > 0 && self.body.block_count() == self.block_count;
        ensure(complete, "a function lacks some of its blocks")?;

        let resolve = |pending: &[(u64, TypeId)]| -> Result<Vec<_>, Fault> {
            pending.iter().map(|&(number, ty)| self.made(number, ty)).collect()
        };
        let (forward, locals) = (resolve(&self.forward)?, resolve(&self.local_metadata)?);
        let wrap = |value| match value {
            Value::Constant(id) => self.reader.module.push_metadata(Metadata::Constant(id)),
            _ => self.reader.module.push_metadata(Metadata::Local(value)),
        };
        let locals: Vec<_> = locals.into_iter().map(wrap).collect();
        for operand in self.body.all_operands_mut() {
            match *operand {
                Value::Instruction(InstructionId(id @ PENDING..)) => {
                    *operand = forward[(id - PENDING) as usize];
                }
                Value::Metadata(MetadataId(id @ PENDING..)) => {
                    *operand = Value::Metadata(locals[(id - PENDING) as usize]);
                }
                _ => {}
            }
        }
        self.body.attachments.sort_by_key(|attachment| attachment.instruction);
        Ok(self.body)
    }
}
