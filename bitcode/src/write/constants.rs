//! Writes the module's constants block.

use super::patch::{self, PATCH_BITS, Patch};
use super::{ID_WIDTH, Writer};
use crate::codes::Encoding::{Fixed, Literal, Vbr};
use crate::codes::entry::FIRST_ABBREVIATION;
use crate::codes::{block, constant, encode_signed, sign_extend};
use crate::model::*;

const SET_TYPE: u64 = FIRST_ABBREVIATION;
const INTEGER: u64 = FIRST_ABBREVIATION + 1;
const FLOAT: u64 = FIRST_ABBREVIATION + 2;
const NO_OPERANDS: u64 = FIRST_ABBREVIATION + 3;

impl Writer<'_> {
    pub(super) fn write_constants(&mut self) {
        let order = std::mem::take(&mut self.numbers.constant_order);
        if order.is_empty() {
            return;
        }
        let open = self.out.enter_block(block::CONSTANTS, ID_WIDTH);
        self.out.define(&[Literal(constant::SET_TYPE.into()), Fixed(self.type_width)]);
        self.out.define(&[Literal(constant::INTEGER.into()), Vbr(8)]);
        self.out.define(&[Literal(constant::FLOAT.into()), Fixed(32)]);
        self.out.define(&[Fixed(2)]);
        let mut current_type = None;
        for id in order {
            let constant = &self.module[id];
            if current_type.replace(constant.ty) != Some(constant.ty) {
                self.out.id(SET_TYPE);
                self.out.fixed(self.numbers.ty(constant.ty), self.type_width);
            }
            self.write_constant(constant);
        }
        self.out.end_block(open);
    }

    fn write_constant(&mut self, constant: &Constant) {
        let Self { module, numbers, out, record, .. } = self;
        let number = |id: &ConstantId| numbers.constant(*id);
        let type_of = |id: &ConstantId| numbers.ty(module[*id].ty);
        match &constant.kind {
            ConstantKind::Null | ConstantKind::Int(0) | ConstantKind::Float(0) => {
                out.id(NO_OPERANDS);
                out.fixed(constant::NULL.into(), 2);
            }
            ConstantKind::Undef => {
                out.id(NO_OPERANDS);
                out.fixed(constant::UNDEF.into(), 2);
            }
            ConstantKind::Int(value) => {
                let Type::Int(bits) = module[constant.ty] else { panic!("an integer's type") };
                out.id(INTEGER);
                out.vbr(encode_signed(sign_extend(*value, bits)), 8);
            }
            ConstantKind::Patchable { id, value } => {
                out.id(INTEGER);
                self.patches.push(Patch { id: *id, bit_offset: out.position() });
                out.fixed(patch::field(*value), PATCH_BITS);
            }
            ConstantKind::Float(bits) if constant.ty == TypeId::FLOAT => {
                out.id(FLOAT);
                out.fixed(*bits, 32);
            }
            ConstantKind::Float(bits) => out.record(constant::FLOAT, &[*bits]),
            ConstantKind::Data(elements) => out.record(constant::DATA, elements),
            ConstantKind::Aggregate(members) => {
                record.extend(members.iter().map(number));
                self.flush(constant::AGGREGATE);
            }
            ConstantKind::Cast(op, value) => {
                out.record(constant::CAST, &[*op as u64, type_of(value), number(value)]);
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
}
