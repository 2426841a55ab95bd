//! Writes the constants block of the module or of a body.

use super::abbreviations::Shared;
use super::bits::{Abbreviation, is_char6};
use super::patch::{self, PATCH_BITS, Patch};
use super::{Writer, width_of};
use crate::codes::Encoding::{Array, Char6, Fixed};
use crate::codes::{block, constant, encode_signed, sign_extend};
use crate::model::*;

/// The abbreviations that only the module's block has.
struct Lists {
    aggregate: Abbreviation,
    string: Abbreviation,
    ascii_c_string: Abbreviation,
    char6_c_string: Abbreviation,
}

impl Writer<'_> {
    /// Writes the pending constants.
    pub(super) fn write_constants(&mut self, of_module: bool) {
        if self.numbers.pending.is_empty() {
            return;
        }
        let out = &mut self.out;
        let open = out.enter_block(block::CONSTANTS, 4, Shared::OF_CONSTANTS);
        let value = Fixed(width_of(self.numbers.value_count.into()));
        let lists = of_module.then(|| Lists {
            aggregate: out.define(constant::AGGREGATE, &[Array, value]),
            string: out.define(constant::STRING, &[Array, Fixed(8)]),
            ascii_c_string: out.define(constant::C_STRING, &[Array, Fixed(7)]),
            char6_c_string: out.define(constant::C_STRING, &[Array, Char6]),
        });
        let mut current_type = None;
        for at in 0..self.numbers.pending.len() {
            let constant = &self.module[self.numbers.pending[at].0];
            if current_type.replace(constant.ty) != Some(constant.ty) {
                self.out.abbreviated(&self.shared.set_type, &[self.numbers.ty(constant.ty)]);
            }
            self.write_constant(constant, lists.as_ref());
        }
        self.out.end_block(open);
    }

    fn write_constant(&mut self, constant: &Constant, lists: Option<&Lists>) {
        let Self { module, numbers, out, record, shared, .. } = self;
        let number = |id: &ConstantId| numbers.constant(*id);
        let type_of = |id: &ConstantId| numbers.ty(module[*id].ty);
        match &constant.kind {
            ConstantKind::Null | ConstantKind::Int(0) | ConstantKind::Float(0) => {
                out.record(constant::NULL, &[]);
            }
            ConstantKind::Undef => out.record(constant::UNDEF, &[]),
            ConstantKind::Int(value) => {
                let Type::Int(bits) = module[constant.ty] else { panic!("an integer's type") };
                out.id(shared.integer.id);
                out.vbr(encode_signed(sign_extend(*value, bits)), 8);
            }
            ConstantKind::Patchable { id, value } => {
                out.id(shared.integer.id);
                self.patches.push(Patch { id: *id, bit_offset: out.position() });
                out.fixed(patch::field(*value), PATCH_BITS);
            }
            ConstantKind::Float(bits) => out.record(constant::FLOAT, &[*bits]),
            ConstantKind::Data(elements) => match module[constant.ty] {
                Type::Array { element: TypeId::I8, .. } => self.write_string(elements, lists),
                _ => out.record(constant::DATA, elements),
            },
            ConstantKind::Aggregate(members) => {
                record.extend(members.iter().map(number));
                self.flush_as(constant::AGGREGATE, lists.map(|lists| lists.aggregate));
            }
            ConstantKind::Cast(op, value) => {
                out.abbreviated(
                    &shared.constant_cast,
                    &[*op as u64, type_of(value), number(value)],
                );
            }
            ConstantKind::Binary(op, flags, [left, right]) => {
                record.extend([*op as u64, number(left), number(right)]);
                record.extend((*flags != Flags::NONE).then_some(u64::from(flags.0)));
                self.flush(constant::BINARY);
            }
            ConstantKind::Compare(predicate, [left, right]) => {
                let operands = [type_of(left), number(left), number(right), *predicate as u64];
                out.record(constant::COMPARE, &operands);
            }
            ConstantKind::Select(operands) => {
                out.record(constant::SELECT, &operands.each_ref().map(number));
            }
            ConstantKind::Gep { inbounds, operands } => {
                let (source, _) = module.pointee(module[operands[0]].ty).expect("a pointer");
                record.push(numbers.ty(source));
                record.extend(operands.iter().flat_map(|id| [type_of(id), number(id)]));
                self.flush(if *inbounds { constant::INBOUNDS_GEP } else { constant::GEP });
            }
            ConstantKind::Global(_) | ConstantKind::Function(_) => {
                unreachable!("an address has the number of its global or function")
            }
        }
    }

    fn write_string(&mut self, elements: &[u64], lists: Option<&Lists>) {
        let bytes: Vec<u8> = elements.iter().map(|&element| element as u8).collect();
        let (code, text, abbreviation) = match bytes.split_last() {
            Some((0, text)) if !text.contains(&0) => {
                let fitting = lists.filter(|_| text.is_ascii()).map(|lists| match is_char6(text) {
                    true => &lists.char6_c_string,
                    false => &lists.ascii_c_string,
                });
                (constant::C_STRING, text, fitting)
            }
            _ => (constant::STRING, &bytes[..], lists.map(|lists| &lists.string)),
        };
        match abbreviation {
            Some(abbreviation) => self.out.abbreviated_text(abbreviation, &[], text),
            None => self.out.text_record(code, &[], text),
        }
    }
}
