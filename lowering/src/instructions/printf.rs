//! `NonSemantic.DebugPrintf`. A call becomes a message of words, which goes to a buffer or to an op.
//! Its format goes to a table. `docs/printf.md` has the layouts.

use crate::Printf;
use crate::read::{self, HEADER_WORDS, Instruction, Kind, Lines, Position};
use crate::state::{Code, Lowerer, Result, Shared, Stop, wrong_types};
use dxilc_llvm_glue::{IntPredicate, Value};
use dxilc_printf::{Format, ValueKind, ValueType, layout};
use dxilc_shader_ir::{
    Access, Binding, Diagnostic, Effects, Intrinsic, Location, Resource, ResourceKind,
};
use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashMap;

/// The intrinsics of [`Printf::Op`]. An op file must have rules for them.
pub const PRINTF_INTRINSICS: [&str; 2] = ["debug.printf.begin", "debug.printf.values"];

/// The set's only instruction.
const DEBUG_PRINTF: u32 = 1;

impl<'c> Lowerer<'_, 'c> {
    #[cold]
    pub(crate) fn printf(&mut self, inst: Instruction<'_>) -> Result<()> {
        if self.options.printf == Printf::Strip || inst.word(4)? != DEBUG_PRINTF {
            return Ok(());
        }
        let text = self.binary.strings.get(&inst.word(5)?).map(|words| read::string(words));
        let text = text.ok_or_else(|| Stop::invalid("the format of a printf is no OpString"))?;
        let (place, values) = (self.place_of_printf(inst), inst.rest(6));
        let (file, line) = (place.file.as_deref().unwrap_or_default(), place.line.unwrap_or(0));
        self.spend(text.len() + file.len() + values.len())?;
        let types = values.iter().map(|&id| self.printed_type(id)).collect::<Result<Vec<_>>>()?;
        let format = match Format::parse(&text).and_then(|mut it| it.fit(&types).map(|()| it)) {
            Ok(format) => format,
            Err(problem) => {
                let Shared { printf, warnings, .. } = &mut *self.shared;
                if printf.skipped.insert(inst.at) {
                    let message = format!("this printf is skipped: {problem}");
                    warnings.push(Diagnostic::new(message).at(place));
                }
                return Ok(());
            }
        };
        let table = &mut self.shared.printf.table;
        table.add(&format, file, line).map_err(Stop::unsupported)?;

        let (id, length) =
            (format.id(), layout::MESSAGE_HEADER_WORDS + format.value_words() as u32);
        let header = [length, id as u32, (id >> 32) as u32, line];
        let mut message = Vec::from(header.map(|word| self.code.word(word)));
        for &value in &values[..format.value_count()] {
            self.append_value(&mut message, value)?;
        }
        if message.len() != length as usize {
            return Err(wrong_types());
        }
        if self.options.printf == Printf::Op {
            return self.print_by_op(&message, inst);
        }
        let resource = self.printf_resource();
        Buffer { code: self.code, handle: self.handle(resource, self.code.word(0)) }
            .append(&message);
        Ok(())
    }

    fn place_of_printf(&mut self, inst: Instruction<'_>) -> Location {
        let words = self.binary.words;
        let positions = self.shared.printf.positions.get_or_insert_with(|| {
            let (mut lines, mut positions) = (Lines::default(), FxHashMap::default());
            for each in read::instructions(words, HEADER_WORDS..words.len()) {
                lines.read(each);
                if each.op == Op::ExtInst && each.optional(4) == Some(DEBUG_PRINTF) {
                    positions.insert(each.at, lines.position);
                }
            }
            positions
        });
        let Position { file, line, column } = positions.get(&inst.at).copied().unwrap_or_default();
        let file = self.binary.strings.get(&file).map(|text| read::string(text));
        Location::in_file(&file.unwrap_or_default(), line, column).of_instruction(inst.describe())
    }

    fn printed_type(&self, id: u32) -> Result<Option<ValueType>> {
        // A string is no value to the rest of the lowering, and `%s` deserves its own message.
        if self.binary.strings.contains_key(&id) {
            return Ok(None);
        }
        let ty = self.operand(id)?.ty;
        let (scalar, components) = match self.types[ty].kind {
            Kind::Vector { element, count } => (element, count),
            _ => (ty, 1),
        };
        let kind = match self.types[scalar].kind {
            Kind::Int { bits: 64, .. } => ValueKind::Int64,
            Kind::Bool | Kind::Int { .. } => ValueKind::Int,
            Kind::Float { bits: 64 } => ValueKind::Double,
            Kind::Float { .. } => ValueKind::Float,
            Kind::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => ValueKind::Address,
            _ => return Ok(None),
        };
        Ok(Some(ValueType { kind, components }))
    }

    /// Narrow values are widened as C widens them. A buffer pointer is two words already.
    fn append_value(&mut self, message: &mut Vec<Value<'c>>, id: u32) -> Result<()> {
        let (code, ty) = (self.code, self.operand(id)?.ty);
        let scalar = self.types.sequence(ty).map_or(ty, |(element, _)| element);
        let is_signed = matches!(self.types[scalar].kind, Kind::Int { signed: true, .. });
        for lane in self.lanes(id)? {
            match lane.ty() {
                ty if ty.bits() == 64 => message.extend(code.split(lane)),
                ty if ty.is_float() => message.push(code.bits_of(code.to_f32(lane))),
                _ => message.push(code.to_word(lane, is_signed)),
            }
        }
        Ok(())
    }

    fn printf_resource(&mut self) -> u32 {
        let resources = &mut self.shared.interface.resources;
        let known = resources.iter().position(|resource| resource.binding == Binding::Printf);
        known.unwrap_or_else(|| {
            let buffer = Resource::new("printf_buffer", Binding::Printf, ResourceKind::Buffer);
            resources.push(Resource { access: Access::ReadWrite, ..buffer });
            resources.len() - 1
        }) as u32
    }

    /// One call starts the message, and each further one gives four words of it.
    fn print_by_op(&mut self, message: &[Value<'c>], inst: Instruction<'_>) -> Result<()> {
        let (code, [begin, more]) = (self.code, PRINTF_INTRINSICS);
        let (header, values) = message.split_at(layout::MESSAGE_HEADER_WORDS as usize);
        let token = self.call_added(begin, Effects::WritesHidden, code.raw.i32, header, inst)?;
        for (four, first) in values.chunks(4).zip((0..).step_by(4)) {
            let mut arguments = [code.word(0); 6];
            arguments[..2].copy_from_slice(&[token, code.word(first)]);
            arguments[2..][..four.len()].copy_from_slice(four);
            self.call_added(
                more,
                Effects::WritesHidden,
                code.raw.context.void(),
                &arguments,
                inst,
            )?;
        }
        Ok(())
    }
}

/// The printf buffer, addressed in words.
struct Buffer<'a, 'c> {
    code: &'a Code<'a, 'c>,
    handle: [Value<'c>; 3],
}

impl<'c> Buffer<'_, 'c> {
    /// Helper lanes need no test: Direct3D drops their stores and atomics.
    fn append(&self, message: &[Value<'c>]) {
        let (code, length) = (self.code, message.len() as u32);
        let is_at_most = |a, b| code.compare(IntPredicate::ULE, a, b);
        self.store(code.word(layout::VERSION_AT), &[code.word(layout::VERSION)]);
        let before = self.atomic(Intrinsic::AtomicAdd, layout::REQUESTED, length);
        let start = code.plus(before, layout::HEADER_WORDS);
        let size = self.call(Intrinsic::Dimensions, &[code.raw.i32.undef()]);
        let capacity = code.shr_by(code.extract(size, 0), 2);

        let mut arms = code.arms();
        code.start_arm(&mut arms, Some(is_at_most(code.plus(start, length), capacity)));
        for (four, first) in message.chunks(4).zip((0..).step_by(4)) {
            self.store(code.plus(start, first), four);
        }
        code.end_arm(&mut arms, Default::default());
        code.start_arm(&mut arms, None);
        self.atomic(Intrinsic::AtomicAdd, layout::DROPPED, 1);
        self.atomic(Intrinsic::AtomicUMin, layout::REQUESTED, layout::MOST_REQUESTED);
        // The first message that does not fit marks the end, so that a host clears only the header.
        code.when(is_at_most(code.plus(start, 1), capacity), || self.store(start, &[code.word(0)]));
        code.end_arm(&mut arms, Default::default());
        code.end_arms(arms);
    }

    fn call(&self, intrinsic: Intrinsic, arguments: &[Value<'c>]) -> Value<'c> {
        self.code.call(intrinsic, &[&self.handle, arguments].concat())
    }

    fn atomic(&self, intrinsic: Intrinsic, at: u32, value: u32) -> Value<'c> {
        let (code, unused) = (self.code, self.code.raw.i32.undef());
        self.call(intrinsic, &[code.word(4 * at), unused, unused, code.word(value)])
    }

    fn store(&self, at: Value<'c>, words: &[Value<'c>]) {
        let (code, unused) = (self.code, self.code.raw.i32.undef());
        let [x, y, z, w] = std::array::from_fn(|at| words.get(at).copied().unwrap_or(unused));
        let count = code.word(words.len() as u32);
        self.call(Intrinsic::BufferStore, &[code.times(at, 4), unused, x, y, z, w, count]);
    }
}
