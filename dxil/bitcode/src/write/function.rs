//! Writes a function's block.

use super::Writer;
use super::bits::Abbreviation;
use super::numbering::UNUSED;
use crate::codes::{block, encode_signed, instruction as code, metadata, symbol};
use crate::model::*;

impl Writer<'_> {
    pub(super) fn write_function(&mut self, function: &Function, body: &Body) {
        let (_, parameters) = self.module.signature(function.ty).expect("a function type");
        let first_constant = self.numbers.value_count + parameters.len() as u32;
        let mut next = self.numbers.enter_body(body, first_constant);
        let positions = body.instructions().iter().map(|instruction| {
            let position = next;
            next += u32::from(instruction.ty != TypeId::VOID);
            position
        });
        let positions = positions.collect();
        FunctionWriter { writer: self, function, body, positions, current: 0 }.write();
        self.numbers.leave_body();
    }
}

struct FunctionWriter<'w, 'm> {
    writer: &'w mut Writer<'m>,
    function: &'w Function,
    body: &'w Body,
    /// For each instruction, the number that its result has or would have.
    positions: Vec<u32>,
    /// The position of the instruction being written.
    current: u32,
}

impl FunctionWriter<'_, '_> {
    fn write(&mut self) {
        let body = self.body;
        let open = self.writer.out.enter_block(block::FUNCTION, 4, 0);
        self.writer.out.record(code::BLOCK_COUNT, &[body.block_count().into()]);
        self.writer.write_constants(false);

        let locals = self.write_local_metadata();
        let mut locations = body.locations.iter().peekable();
        let mut last_location = None;
        for (id, instruction, operands) in body.iter() {
            self.current = self.positions[id.index()];
            if !self.write_common(instruction.op, operands) {
                let code = self.gather(instruction, operands);
                self.writer.flush_as(code, self.abbreviation(code, operands));
            }
            if let Some((_, location)) = locations.next_if(|(at, _)| *at == id) {
                self.write_location(location, last_location.replace(location));
            }
        }
        self.write_names();
        self.write_attachments();
        self.writer.out.end_block(open);
        for id in locals {
            self.writer.numbers.metadata[id.index()] = UNUSED;
        }
    }

    /// Numbers and writes the metadata that wraps this function's values, and returns it.
    fn write_local_metadata(&mut self) -> Vec<MetadataId> {
        let module = self.writer.module;
        let mut locals = Vec::new();
        let mut open = None;
        for &operand in self.body.all_operands() {
            if let Value::Metadata(id) = operand
                && let Metadata::Local(value) = module[id]
                && self.writer.numbers.metadata[id.index()] == UNUSED
            {
                let record = [self.type_of(value), self.absolute(value).into()];
                let Writer { out, numbers, .. } = self.writer;
                open.get_or_insert_with(|| out.enter_block(block::METADATA, 3, 0));
                out.record(metadata::VALUE, &record);
                numbers.metadata[id.index()] = (numbers.metadata_order.len() + locals.len()) as u32;
                locals.push(id);
            }
        }
        if let Some(open) = open {
            self.writer.out.end_block(open);
        }
        locals
    }

    #[inline]
    fn absolute(&self, value: Value) -> u32 {
        let numbers = &self.writer.numbers;
        match value {
            Value::Instruction(id) => self.positions[id.index()],
            Value::Constant(id) => numbers.constants[id.index()],
            Value::Argument(index) => numbers.value_count + index,
            Value::Metadata(id) => numbers.metadata[id.index()],
            Value::Block(BlockId(number)) | Value::Index(number) => number,
        }
    }

    #[inline]
    fn relative(&self, value: Value) -> u64 {
        self.current.wrapping_sub(self.absolute(value)).into()
    }

    #[inline]
    fn is_forward(&self, value: Value) -> bool {
        self.absolute(value) >= self.current
    }

    fn type_of(&self, value: Value) -> u64 {
        self.writer.numbers.ty(self.writer.module.value_type(self.function, value))
    }

    fn pointee(&self, pointer: TypeId) -> u64 {
        self.writer.numbers.ty(self.writer.module.pointee(pointer).expect("a pointer").0)
    }

    fn relative_callee(&self, callee: FunctionId) -> u64 {
        (self.current - self.writer.module.globals.len() as u32 - callee.0).into()
    }

    /// Writes the instruction directly if it has one of the shapes that make up most of a shader.
    #[inline]
    fn write_common(&mut self, op: Op, operands: &[Value]) -> bool {
        let module = self.writer.module;
        match (op, operands) {
            (Op::Binary(op, flags), &[left, right]) if !self.is_forward(left) && flags.0 < 128 => {
                let (left, right) = (self.relative(left), self.relative(right));
                let Writer { out, shared, .. } = self.writer;
                let has_flags = flags != Flags::NONE;
                out.id(if has_flags { shared.flagged_binary.id } else { shared.binary.id });
                out.vbr6(left);
                out.vbr6(right);
                out.fixed(op as u64 | u64::from(flags.0) << 4, if has_flags { 11 } else { 4 });
            }
            (Op::Call { callee, attributes: None, tail: false }, _) => {
                let ty = module[callee].ty;
                if module[callee].calling_convention != 0
                    || matches!(module[ty], Type::Function { variadic: true, .. })
                {
                    return false;
                }
                let callee = self.relative_callee(callee);
                let Writer { out, numbers, .. } = self.writer;
                out.start_record(code::CALL, 4 + operands.len());
                out.vbr6(0);
                out.vbr(code::CALL_HAS_TYPE, 6);
                out.vbr6(numbers.ty(ty));
                out.vbr6(callee);
                for &argument in operands {
                    let argument = self.relative(argument);
                    self.writer.out.vbr6(argument);
                }
            }
            (Op::ExtractValue, &[aggregate, Value::Index(index)])
                if !self.is_forward(aggregate) =>
            {
                let aggregate = self.relative(aggregate);
                self.writer.out.record(code::EXTRACT_VALUE, &[aggregate, index.into()]);
            }
            _ => return false,
        }
        true
    }

    /// The one that fits a gathered record.
    fn abbreviation(&self, code: u32, operands: &[Value]) -> Option<Abbreviation> {
        let shared = &self.writer.shared;
        Some(match (code, operands) {
            (code::GEP, _) => shared.gep,
            (code::RETURN, []) => shared.return_nothing,
            (code::UNREACHABLE, _) => shared.unreachable,
            (_, &[first, ..]) if self.is_forward(first) => return None,
            (code::RETURN, _) => shared.return_value,
            (code::LOAD, _) => shared.load,
            (code::CAST, _) => shared.cast,
            _ => return None,
        })
    }

    fn put<const N: usize>(&mut self, numbers: [u64; N]) {
        self.writer.record.extend(numbers);
    }

    /// A value whose type the reader knows.
    fn value(&mut self, value: Value) {
        self.put([self.relative(value)]);
    }

    /// A value, and its type if the reader has not seen it yet.
    fn typed(&mut self, value: Value) {
        self.value(value);
        if self.is_forward(value) {
            self.put([self.type_of(value)]);
        }
    }

    /// Blocks, indices, and values by their own numbers.
    fn numbers(&mut self, values: &[Value]) {
        for &value in values {
            self.put([self.absolute(value).into()]);
        }
    }

    /// The fields that end a load or a store.
    fn access(&mut self, align: Align, volatile: bool, atomic: Option<Ordering>) {
        self.put([align.0.into(), volatile.into()]);
        if let Some(ordering) = atomic {
            self.put([ordering as u64, code::ALL_THREADS]);
        }
    }

    /// The fields of a binary operation or a comparison.
    fn arithmetic(&mut self, operands: &[Value], op: u64, flags: Flags) {
        self.typed(operands[0]);
        self.value(operands[1]);
        self.put([op]);
        if flags != Flags::NONE {
            self.put([flags.0.into()]);
        }
    }

    /// Gathers the operands of an instruction's record, and returns its code.
    fn gather(&mut self, instruction: &Instruction, operands: &[Value]) -> u32 {
        let module = self.writer.module;
        match instruction.op {
            Op::Binary(op, flags) => {
                self.arithmetic(operands, op as u64, flags);
                code::BINARY
            }
            Op::Compare(predicate, flags) => {
                self.arithmetic(operands, predicate as u64, flags);
                code::COMPARE
            }
            Op::Cast(op) => {
                self.typed(operands[0]);
                self.put([self.writer.numbers.ty(instruction.ty), op as u64]);
                code::CAST
            }
            Op::Select => {
                self.typed(operands[1]);
                self.value(operands[2]);
                self.typed(operands[0]);
                code::SELECT
            }
            Op::Gep { inbounds } => {
                let source = self.pointee(module.value_type(self.function, operands[0]));
                self.put([inbounds.into(), source]);
                operands.iter().for_each(|&operand| self.typed(operand));
                code::GEP
            }
            Op::ExtractValue => {
                self.typed(operands[0]);
                self.numbers(&operands[1..]);
                code::EXTRACT_VALUE
            }
            Op::InsertValue => {
                self.typed(operands[0]);
                self.typed(operands[1]);
                self.numbers(&operands[2..]);
                code::INSERT_VALUE
            }
            Op::ExtractElement => {
                self.typed(operands[0]);
                self.typed(operands[1]);
                code::EXTRACT_ELEMENT
            }
            Op::InsertElement | Op::ShuffleVector => {
                self.typed(operands[0]);
                self.value(operands[1]);
                self.typed(operands[2]);
                match instruction.op {
                    Op::InsertElement => code::INSERT_ELEMENT,
                    _ => code::SHUFFLE_VECTOR,
                }
            }
            Op::Phi => {
                self.put([self.writer.numbers.ty(instruction.ty)]);
                for pair in operands.chunks_exact(2) {
                    let distance = i64::from(self.current) - i64::from(self.absolute(pair[0]));
                    self.put([encode_signed(distance), self.absolute(pair[1]).into()]);
                }
                code::PHI
            }
            Op::Call { callee, attributes, tail } => {
                let ty = module[callee].ty;
                let convention = u64::from(module[callee].calling_convention);
                self.put([
                    self.writer.numbers.attribute_list(attributes),
                    code::CALL_HAS_TYPE | convention << 1 | u64::from(tail),
                    self.writer.numbers.ty(ty),
                    self.relative_callee(callee),
                ]);
                let (_, parameters) = module.signature(ty).expect("a function type");
                let (fixed, variadic) = operands.split_at(parameters.len());
                fixed.iter().for_each(|&argument| self.value(argument));
                variadic.iter().for_each(|&argument| self.typed(argument));
                code::CALL
            }
            Op::Alloca { align } => {
                self.put([self.pointee(instruction.ty), self.type_of(operands[0])]);
                self.numbers(operands);
                self.put([u64::from(align.0) | code::ALLOCA_HAS_TYPE]);
                code::ALLOCA
            }
            Op::Load { align, volatile, atomic } => {
                self.typed(operands[0]);
                self.put([self.writer.numbers.ty(instruction.ty)]);
                self.access(align, volatile, atomic);
                if atomic.is_some() { code::ATOMIC_LOAD } else { code::LOAD }
            }
            Op::Store { align, volatile, atomic } => {
                self.typed(operands[0]);
                self.typed(operands[1]);
                self.access(align, volatile, atomic);
                if atomic.is_some() { code::ATOMIC_STORE } else { code::STORE }
            }
            Op::AtomicRmw { op, volatile, ordering } => {
                self.typed(operands[0]);
                self.value(operands[1]);
                self.put([op as u64, volatile.into(), ordering as u64, code::ALL_THREADS]);
                code::ATOMIC_RMW
            }
            Op::CmpXchg { volatile, weak, success, failure } => {
                self.typed(operands[0]);
                self.typed(operands[1]);
                self.value(operands[2]);
                self.put([volatile.into(), success as u64, code::ALL_THREADS]);
                self.put([failure as u64, weak.into()]);
                code::CMPXCHG
            }
            Op::Fence(ordering) => {
                self.put([ordering as u64, code::ALL_THREADS]);
                code::FENCE
            }
            Op::Branch => {
                let (targets, condition) = operands.split_at(operands.len().min(2));
                self.numbers(targets);
                condition.iter().for_each(|&condition| self.value(condition));
                code::BRANCH
            }
            Op::Switch => {
                self.put([self.type_of(operands[0])]);
                self.value(operands[0]);
                self.numbers(&operands[1..]);
                code::SWITCH
            }
            Op::Return => {
                operands.iter().for_each(|&result| self.typed(result));
                code::RETURN
            }
            Op::Unreachable => code::UNREACHABLE,
        }
    }

    fn write_location(&mut self, location: &Location, last: Option<&Location>) {
        let Writer { out, numbers, .. } = self.writer;
        if last == Some(location) {
            return out.record(code::SAME_LOCATION, &[]);
        }
        let [scope, inlined_at] =
            [location.scope, location.inlined_at].map(|node| numbers.optional_node(node));
        let record = [location.line.into(), location.column.into(), scope, inlined_at];
        out.record(code::LOCATION, &record);
    }

    fn write_names(&mut self) {
        let symbols = self.body.names.iter().map(|(value, name)| {
            let code = if let Value::Block(_) = value { symbol::BLOCK } else { symbol::VALUE };
            (code, self.absolute(*value), name)
        });
        let symbols: Vec<_> = symbols.collect();
        self.writer.write_symbols(symbols.into_iter());
    }

    fn write_attachments(&mut self) {
        let (body, writer) = (self.body, &mut *self.writer);
        if body.attachments.is_empty() && body.function_attachments.is_empty() {
            return;
        }
        let open = writer.out.enter_block(block::ATTACHMENTS, 3, 0);
        if !body.function_attachments.is_empty() {
            for &(kind, node) in &body.function_attachments {
                let kind = writer.numbers.kinds[kind.index()];
                writer.record.extend([kind.into(), writer.numbers.node(node)]);
            }
            writer.flush(metadata::ATTACHMENT);
        }
        for same in body.attachments.chunk_by(|a, b| a.instruction == b.instruction) {
            writer.record.push(same[0].instruction.0.into());
            for attachment in same {
                let kind = writer.numbers.kinds[attachment.kind.index()];
                writer.record.extend([kind.into(), writer.numbers.node(attachment.node)]);
            }
            writer.flush(metadata::ATTACHMENT);
        }
        writer.out.end_block(open);
    }
}
