//! `NonSemantic.DebugPrintf`. A call becomes a message of words, which goes to a buffer or to an op.
//! Its format goes to a table. `docs/printf.md` has the layouts.

use crate::Printf;
use crate::read::{self, HEADER_WORDS, Instruction, Kind, Lines, Position};
use crate::state::{Lowerer, Result, Shared, Stop, wrong_types};
use dxilc_llvm_glue::Value;
use dxilc_printf::{Format, ValueKind, ValueType, layout};
use dxilc_shader_ir::{Diagnostic, Effects, Location, printf};
use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashMap;

/// The set's only instruction.
const DEBUG_PRINTF: u32 = 1;
/// About how many instructions append a message.
const APPENDING: usize = 32;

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
        self.spend(text.len() + file.len() + values.len() + APPENDING)?;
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

        let header = printf::header(&format, line);
        let mut message = Vec::from(header.map(|word| self.code.word(word)));
        for &value in &values[..format.value_count()] {
            self.append_value(&mut message, value)?;
        }
        if message.len() != header[0] as usize {
            return Err(wrong_types());
        }
        if self.options.printf == Printf::Op {
            return self.print_by_op(&message, inst);
        }
        let (code, buffer) = (self.code, printf::resource(&mut self.shared.interface));
        printf::append(&code.raw, buffer, &message, &|condition, build| {
            code.when(condition, build)
        });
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

    fn print_by_op(&mut self, message: &[Value<'c>], inst: Instruction<'_>) -> Result<()> {
        let (code, [begin, more]) = (self.code, printf::INTRINSICS);
        let (header, values) = message.split_at(layout::MESSAGE_HEADER_WORDS as usize);
        let token = self.call_added(begin, Effects::WritesHidden, code.raw.i32, header, inst.at)?;
        for arguments in printf::in_fours(&code.raw, token, values) {
            self.call_added(
                more,
                Effects::WritesHidden,
                code.raw.context.void(),
                &arguments,
                inst.at,
            )?;
        }
        Ok(())
    }
}
