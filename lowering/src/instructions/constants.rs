//! Constants, and specialization constants with the caller's values.
//!
//! `OpSpecConstantOp` is lowered as the instruction that it wraps, and folds since its operands are constants.

use super::dispatch::unknown;
use crate::SpecValue;
use crate::memory::HEAP_DESCRIPTOR_BYTES;
use crate::read::{Instruction, Kind};
use crate::state::{Lowerer, Result, Stop, wrong_types};
use dxilc_llvm_glue::Type;
use dxilc_shader_ir::{Intrinsic, ScalarKind, SpecConstant};
use rspirv::spirv::{Decoration, Op};

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn declare_constant(&mut self, inst: Instruction<'_>) -> Result<()> {
        match inst.op {
            Op::ConstantTrue | Op::ConstantFalse | Op::Constant => {
                let value = self.code.raw.constant(self.result_leaf(inst)?, literal_bits(inst)?);
                self.define(inst, &[value])
            }
            Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant => {
                self.specialize(inst)
            }
            Op::ConstantNull | Op::Undef => {
                self.zeros(self.result_type(inst)?).and_then(|zeros| self.define(inst, &zeros))
            }
            Op::ConstantComposite | Op::SpecConstantComposite => self.construct(inst),
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                self.replicate(inst)
            }
            Op::ConstantSizeOfEXT => {
                let size = self.result_leaf(inst)?.with_bits(HEAP_DESCRIPTOR_BYTES.into());
                self.define(inst, &[size])
            }
            Op::SpecConstantOp => {
                let op = Op::from_u32(inst.word(3)?).filter(|&op| is_constant_operation(op));
                let op = op.ok_or_else(|| {
                    Stop::invalid("shaders cannot use this operation in a specialization constant")
                })?;
                let words = [&[op as u32], &inst.words[1..3], inst.rest(4)].concat();
                self.lower(Instruction { op, words: &words, at: inst.at })
            }
            _ => Err(unknown(inst)),
        }
    }

    fn specialize(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, leaf) = (self.code, self.result_leaf(inst)?);
        let kind = match self.types[self.result_type(inst)?].kind {
            Kind::Bool => ScalarKind::Bool,
            Kind::Int { signed: true, .. } => ScalarKind::Int,
            Kind::Int { .. } => ScalarKind::Uint,
            Kind::Float { .. } => ScalarKind::Float,
            _ => return Err(wrong_types()),
        };
        let default = literal_bits(inst)?;
        let Some(id) = self.binary.decorations.value(inst.word(2)?, Decoration::SpecId) else {
            return self.define(inst, &[leaf.with_bits(default)]);
        };
        let given = self.options.specializations.iter().rev().find(|given| given.0 == id);
        let bits = given.map_or(Ok(default), |&(_, value)| convert(id, value, kind, leaf))?
            & (u64::MAX >> (64 - leaf.bits()));
        let patchable =
            self.options.patchable && leaf.bits() <= 32 && !self.shared.fixed_specs.contains(&id);

        self.spend(self.shared.interface.spec_constants.len() / 8)?;
        let listed = &mut self.shared.interface.spec_constants;
        match listed.iter().find(|constant| constant.id == id) {
            // Two constants with one id and two defaults cannot share a patch.
            Some(twin) if twin.patchable && (twin.value != bits || !patchable) => {
                return Err(self.respecialize(&[id]));
            }
            Some(_) => {}
            None => {
                let (name, width) = (
                    self.binary.decorations.name(inst.word(2)?),
                    if kind == ScalarKind::Bool { 32 } else { leaf.bits() },
                );
                listed.push(SpecConstant {
                    id,
                    name,
                    kind,
                    bits: width as u8,
                    value: bits,
                    patchable,
                });
            }
        }
        let value = match patchable
            .then(|| code.call(Intrinsic::SpecConstant, &[code.word(id), code.word(bits as u32)]))
        {
            None => leaf.with_bits(bits),
            Some(word) if kind == ScalarKind::Bool => code.is_nonzero(word),
            Some(word) => code.bitcast(code.resize(word, code.int_type(leaf.bits()), false), leaf),
        };
        self.define(inst, &[value])
    }
}

fn literal_bits(inst: Instruction<'_>) -> Result<u64> {
    Ok(match inst.op {
        Op::ConstantTrue | Op::SpecConstantTrue => 1,
        Op::ConstantFalse | Op::SpecConstantFalse => 0,
        _ => u64::from(inst.word(3)?) | u64::from(inst.optional(4).unwrap_or(0)) << 32,
    })
}

fn convert(id: u32, value: SpecValue, kind: ScalarKind, leaf: Type<'_>) -> Result<u64> {
    let float = |number: f64| leaf.float(number).as_float_bits();
    let bits = match (kind, value) {
        (ScalarKind::Bool, SpecValue::Bits(bits)) => Some(u64::from(bits as u32 != 0)),
        (_, SpecValue::Bits(bits)) => Some(bits),
        (ScalarKind::Bool, SpecValue::Bool(flag)) => Some(flag.into()),
        (ScalarKind::Bool, SpecValue::Int(number @ (0 | 1))) => Some(number as u64),
        // Front ends disagree on signedness, so either reading of the bits will do.
        (ScalarKind::Int | ScalarKind::Uint, SpecValue::Int(number)) => {
            (-(1 << (leaf.bits() - 1))..1 << leaf.bits()).contains(&number).then_some(number as u64)
        }
        (ScalarKind::Float, SpecValue::Int(number)) => float(number as f64),
        (ScalarKind::Float, SpecValue::Float(number)) => float(number),
        _ => None,
    };
    bits.ok_or_else(|| {
        let ty = match kind {
            ScalarKind::Bool => "a boolean".to_owned(),
            ScalarKind::Float => "a float".to_owned(),
            _ => format!("an integer of {} bits", leaf.bits()),
        };
        Stop::invalid(format!(
            "specialization constant {id} is {ty}, and the value given for it does not fit"
        ))
    })
}

fn is_constant_operation(op: Op) -> bool {
    use Op::*;
    let families = [
        VectorShuffle..=CompositeInsert,
        ConvertFToU..=QuantizeToF16,
        Bitcast..=FMod,
        LogicalEqual..=Not,
    ];
    families.iter().any(|family| family.contains(&op))
}
