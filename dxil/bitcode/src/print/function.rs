//! Prints functions and their instructions.

use std::fmt::{self, Display, Formatter, from_fn};

use rustc_hash::FxHashMap;

use super::slots::Node;
use super::values::{comparison, ellipsis, label, metadata_name, name};
use super::{Printer, alignment, attributes, linkage, list, word_if};
use crate::model::*;

/// The column of the comment that lists a block's predecessors.
const COMMENT_COLUMN: usize = 50;

struct FunctionPrinter<'p, 'm> {
    printer: &'p Printer<'m>,
    function: &'m Function,
    /// The name of each local value, or the number that stands in for it.
    locals: FxHashMap<Value, (&'m str, u32)>,
}

impl Printer<'_> {
    pub(super) fn function(&self, f: &mut Formatter<'_>, id: FunctionId) -> fmt::Result {
        let function = &self.module[id];
        let mut printer = FunctionPrinter { printer: self, function, locals: FxHashMap::default() };
        if let Some(body) = &function.body {
            printer.number_locals(body);
        }
        printer.header(f, id)?;
        match &function.body {
            Some(body) => printer.body(f, body),
            None => writeln!(f),
        }
    }

    /// ` #N`, or nothing.
    fn attribute_set(&self, list: Option<AttributesId>) -> impl Display {
        let number = list.and_then(|list| self.slots.attribute_numbers.get(&list));
        from_fn(move |f| number.map_or(Ok(()), |number| write!(f, " #{number}")))
    }

    /// The attributes of a result or parameter, after a space.
    fn slot(&self, list: Option<AttributesId>, slot: u32) -> impl Display {
        attributes::suffix(self.module.slot_attributes(list, slot))
    }

    fn attachment(&self, kind: KindId, node: MetadataId) -> impl Display {
        let kind = metadata_name(&self.module[kind]);
        from_fn(move |f| write!(f, "!{kind} {}", self.metadata(Some(node))))
    }
}

/// A space and the keyword; nothing for the usual convention.
fn convention(function: &Function) -> impl Display {
    from_fn(|f| match function.calling_convention {
        0 => Ok(()),
        8 => f.write_str(" fastcc"),
        number => write!(f, " cc{number}"),
    })
}

/// A space and the ordering, or nothing.
fn ordering(ordering: Option<Ordering>) -> impl Display {
    from_fn(move |f| ordering.map_or(Ok(()), |ordering| write!(f, " {}", ordering.name())))
}

/// Each instruction, with the block that it opens, if any.
fn with_blocks(body: &Body) -> impl Iterator<Item = (Option<BlockId>, InstructionId)> {
    let (mut next, mut opens) = (0, true);
    body.iter().map(move |(id, instruction, _)| {
        let block = opens.then_some(BlockId(next));
        opens = instruction.op.is_terminator();
        next += u32::from(opens);
        (block, id)
    })
}

impl<'m> FunctionPrinter<'_, 'm> {
    fn number_locals(&mut self, body: &'m Body) {
        let names = body.names.iter().filter(|(_, name)| !name.is_empty());
        self.locals.extend(names.map(|(value, name)| (*value, (name.as_str(), 0))));

        let (_, parameters) = self.printer.module.signature(self.function.ty).expect("a function");
        let in_body = with_blocks(body).flat_map(|(block, id)| {
            let result = (body[id].ty != TypeId::VOID).then_some(id.into());
            block.map(Value::Block).into_iter().chain(result)
        });
        let mut next = 0;
        for value in (0..parameters.len() as u32).map(Value::Argument).chain(in_body) {
            self.locals.entry(value).or_insert_with(|| {
                next += 1;
                ("", next - 1)
            });
        }
    }

    fn header(&self, f: &mut Formatter<'_>, id: FunctionId) -> fmt::Result {
        let (printer, function) = (self.printer, self.function);
        let Type::Function { result, parameters, variadic } = &printer.module[function.ty] else {
            panic!("a function type")
        };
        writeln!(f)?;
        let own = printer.module.slot_attributes(function.attributes, AttributeGroup::FUNCTION);
        let keywords = own.iter().filter(|one| !matches!(one, Attribute::String(..)));
        if keywords.clone().next().is_some() {
            writeln!(f, "; Function Attrs: {}", attributes::spelled(keywords))?;
        }

        let keyword = if function.body.is_some() { "define" } else { "declare" };
        let start = format!("{keyword} {}", linkage(function.linkage));
        let parameter = |(index, &ty)| {
            from_fn(move |f| {
                write!(f, "{}{}", printer.ty(ty), printer.slot(function.attributes, index + 1))?;
                match self.locals.get(&Value::Argument(index)) {
                    None | Some(("", _)) => Ok(()),
                    Some((text, _)) => write!(f, " %{}", label(text)),
                }
            })
        };
        write!(
            f,
            "{}{}{} {} {}({}{}){}{}",
            start.trim_end(),
            convention(function),
            printer.slot(function.attributes, AttributeGroup::RESULT),
            printer.ty(*result),
            printer.function_name(id),
            list((0..).zip(parameters).map(parameter)),
            ellipsis(*variadic, parameters),
            word_if(function.unnamed_addr, " unnamed_addr"),
            printer.attribute_set(function.attributes),
        )?;
        function.align.bytes().map_or(Ok(()), |bytes| write!(f, " align {bytes}"))
    }

    fn body(&self, f: &mut Formatter<'_>, body: &Body) -> fmt::Result {
        let printer = self.printer;
        for &(kind, node) in &body.function_attachments {
            write!(f, " {}", printer.attachment(kind, node))?;
        }
        writeln!(f, " {{")?;

        let mut predecessors = vec![Vec::new(); body.block_count() as usize];
        let terminators = body.instructions().iter().filter(|one| one.op.is_terminator());
        for (from, terminator) in (0..).map(BlockId).zip(terminators) {
            for operand in body.operands(terminator) {
                if let Value::Block(to) = operand {
                    predecessors[to.index()].push(from);
                }
            }
        }

        for (block, id) in with_blocks(body) {
            if let Some(block) = block {
                self.block_header(f, block, predecessors.get(block.index()).map_or(&[], |p| p))?;
            }
            f.write_str("  ")?;
            if body[id].ty != TypeId::VOID {
                write!(f, "{} = ", self.value(id.into()))?;
            }
            self.instruction(f, &body[id], body.operands(&body[id]))?;
            if let Some(location) = body.location(id) {
                let number = printer.slots.node_number(printer.module, Node::Location(location));
                write!(f, ", !dbg !{number}")?;
            }
            for attachment in body.attachments_of(id) {
                write!(f, ", {}", printer.attachment(attachment.kind, attachment.node))?;
            }
            if let Some(comment) = (printer.annotate)(body, id) {
                write!(f, "  ; {comment}")?;
            }
            writeln!(f)?;
        }
        writeln!(f, "}}")
    }

    fn block_header(&self, f: &mut Formatter<'_>, block: BlockId, from: &[BlockId]) -> fmt::Result {
        let start = match self.locals[&Value::Block(block)] {
            ("", _) if from.is_empty() => String::new(),
            ("", number) => format!("; <label>:{number}"),
            (text, _) => format!("{}:", label(text)),
        };
        if block == BlockId(0) {
            return if start.is_empty() { Ok(()) } else { writeln!(f, "{start}") };
        }
        let blank = word_if(!start.is_empty(), "\n");
        write!(f, "{blank}{start:width$} ; ", width = COMMENT_COLUMN - 1)?;
        if from.is_empty() {
            return writeln!(f, "No predecessors!");
        }
        writeln!(f, "preds = {}", list(from.iter().rev().map(|&b| self.value(Value::Block(b)))))
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.printer.module.value_type(self.function, value)
    }

    fn value(&self, value: Value) -> impl Display {
        from_fn(move |f| self.write_value(f, value))
    }

    fn write_value(&self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        match value {
            Value::Constant(id) => self.printer.constant(id).fmt(f),
            Value::Index(index) => index.fmt(f),
            Value::Metadata(id) => match self.printer.module[id] {
                Metadata::Local(local) => self.typed(local).fmt(f),
                _ => self.printer.metadata(Some(id)).fmt(f),
            },
            _ => {
                let (text, number) = self.locals[&value];
                name('%', text, number).fmt(f)
            }
        }
    }

    fn typed(&self, value: Value) -> impl Display {
        from_fn(move |f| match value {
            Value::Index(index) => index.fmt(f),
            _ => write!(f, "{} {}", self.printer.ty(self.type_of(value)), self.value(value)),
        })
    }

    fn instruction(
        &self,
        f: &mut Formatter<'_>,
        instruction: &Instruction,
        operands: &[Value],
    ) -> fmt::Result {
        let printer = self.printer;
        let ty = printer.ty(instruction.ty);
        let typed = |index: usize| self.typed(operands[index]);
        let all = list(operands.iter().map(|&operand| self.typed(operand)));
        let pair = from_fn(|f| write!(f, "{}, {}", typed(0), self.value(operands[1])));
        let volatile = |volatile| word_if(volatile, " volatile");
        match instruction.op {
            Op::Binary(op, flags) => {
                write!(f, "{} {pair}", printer.binary(op, flags, instruction.ty))
            }
            Op::Compare(predicate, flags) => write!(f, "{} {pair}", comparison(predicate, flags)),
            Op::Cast(op) => write!(f, "{} {all} to {ty}", op.name()),
            Op::Select => write!(f, "select {all}"),
            Op::Gep { inbounds } => {
                let source = printer.pointee(self.type_of(operands[0]));
                write!(f, "getelementptr{} {source}, {all}", word_if(inbounds, " inbounds"))
            }
            Op::ExtractValue => write!(f, "extractvalue {all}"),
            Op::InsertValue => write!(f, "insertvalue {all}"),
            Op::ExtractElement => write!(f, "extractelement {all}"),
            Op::InsertElement => write!(f, "insertelement {all}"),
            Op::ShuffleVector => write!(f, "shufflevector {all}"),
            Op::Phi => {
                let edges = operands.chunks_exact(2).map(|edge| {
                    from_fn(|f| write!(f, "[ {}, {} ]", self.value(edge[0]), self.value(edge[1])))
                });
                write!(f, "phi {ty} {}", list(edges))
            }
            Op::Call { callee, attributes, tail } => {
                f.write_str(word_if(tail, "tail "))?;
                self.call(f, callee, attributes, operands)
            }
            Op::Alloca { align } => {
                write!(f, "alloca {}", printer.pointee(instruction.ty))?;
                let is_one = printer.module.operand_int(operands[0]) == Some(1);
                if !is_one || self.type_of(operands[0]) != TypeId::I32 {
                    write!(f, ", {all}")?;
                }
                alignment(align).fmt(f)
            }
            Op::Load { align, volatile: is_volatile, atomic } => {
                write!(f, "load{}{}", word_if(atomic.is_some(), " atomic"), volatile(is_volatile))?;
                write!(f, " {ty}, {all}{}{}", ordering(atomic), alignment(align))
            }
            Op::Store { align, volatile: is_volatile, atomic } => {
                write!(
                    f,
                    "store{}{}",
                    word_if(atomic.is_some(), " atomic"),
                    volatile(is_volatile)
                )?;
                write!(f, " {}, {}{}{}", typed(1), typed(0), ordering(atomic), alignment(align))
            }
            Op::AtomicRmw { op, volatile: is_volatile, ordering } => {
                let volatile = volatile(is_volatile);
                write!(f, "atomicrmw{volatile} {} {all} {}", op.name(), ordering.name())
            }
            Op::CmpXchg { volatile: is_volatile, weak, success, failure } => {
                write!(f, "cmpxchg{}{}", word_if(weak, " weak"), volatile(is_volatile))?;
                write!(f, " {all} {} {}", success.name(), failure.name())
            }
            Op::Fence(ordering) => write!(f, "fence {}", ordering.name()),
            Op::Branch if operands.len() == 1 => write!(f, "br {all}"),
            Op::Branch => write!(f, "br {}, {}, {}", typed(2), typed(0), typed(1)),
            Op::Switch => {
                writeln!(f, "switch {}, {} [", typed(0), typed(1))?;
                for case in (2..operands.len()).step_by(2) {
                    writeln!(f, "    {}, {}", typed(case), typed(case + 1))?;
                }
                f.write_str("  ]")
            }
            Op::Return if operands.is_empty() => f.write_str("ret void"),
            Op::Return => write!(f, "ret {all}"),
            Op::Unreachable => f.write_str("unreachable"),
        }
    }

    fn call(
        &self,
        f: &mut Formatter<'_>,
        callee: FunctionId,
        attributes: Option<AttributesId>,
        arguments: &[Value],
    ) -> fmt::Result {
        let printer = self.printer;
        let function = &printer.module[callee];
        let ty = match printer.module[function.ty] {
            Type::Function { result, variadic: false, .. } => result,
            _ => function.ty,
        };
        let argument = |(slot, &value)| {
            let (ty, attributes) =
                (printer.ty(self.type_of(value)), printer.slot(attributes, slot));
            from_fn(move |f| write!(f, "{ty}{attributes} {}", self.value(value)))
        };
        write!(
            f,
            "call{}{} {} {}({}){}",
            convention(function),
            printer.slot(attributes, AttributeGroup::RESULT),
            printer.ty(ty),
            printer.function_name(callee),
            list((1..).zip(arguments).map(argument)),
            printer.attribute_set(attributes),
        )
    }
}
