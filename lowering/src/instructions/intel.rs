//! The integer functions of SPV_INTEL_shader_integer_functions2.

use super::bits::{field, saturating_add};
use crate::read::Instruction;
use crate::state::{Code, Lowerer, Result, highest_bit, lowest_bit};
use dxilc_llvm_glue::{IntPredicate, Opcode, Value};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::Op;

pub fn is_integer_function(op: Op) -> bool {
    (Op::UCountLeadingZerosINTEL..=Op::UMul32x16INTEL).contains(&op)
}

impl Lowerer<'_, '_> {
    pub(crate) fn integer_function(&mut self, inst: Instruction<'_>) -> Result<()> {
        let code = self.code;
        match inst.op {
            Op::UCountLeadingZerosINTEL => self.map(inst, 3, |[a]| {
                code.resize(
                    code.sub(code.word(a.ty().bits() - 1), highest_bit(code, a, false)),
                    a.ty(),
                    false,
                )
            }),
            Op::UCountTrailingZerosINTEL => self.map(inst, 3, |[a]| {
                let zeros = code
                    .int_call(Intrinsic::UMin, &[lowest_bit(code, a), code.word(a.ty().bits())]);
                code.resize(zeros, a.ty(), false)
            }),
            op => self.map(inst, 3, |[a, b]| binary(code, op, a, b)),
        }
    }
}

fn binary<'c>(code: &Code<'_, 'c>, op: Op, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    use Op::*;
    let signed = matches!(
        op,
        AbsISubINTEL
            | IAddSatINTEL
            | IAverageINTEL
            | IAverageRoundedINTEL
            | ISubSatINTEL
            | IMul32x16INTEL
    );
    let is_less = || code.compare(if signed { IntPredicate::SLT } else { IntPredicate::ULT }, a, b);
    let half_of_differing = || {
        code.shift(if signed { Opcode::AShr } else { Opcode::LShr }, code.xor(a, b), code.word(1))
    };
    match op {
        AbsISubINTEL | AbsUSubINTEL => code.select(is_less(), code.sub(b, a), code.sub(a, b)),
        IAddSatINTEL | UAddSatINTEL => saturating_add(code, a, b, signed),
        // Flipping all bits mirrors the range, and !(!a + b) is a - b.
        ISubSatINTEL | USubSatINTEL => code.not(saturating_add(code, code.not(a), b, signed)),
        IAverageINTEL | UAverageINTEL => code.add(code.and(a, b), half_of_differing()),
        IAverageRoundedINTEL | UAverageRoundedINTEL => code.sub(code.or(a, b), half_of_differing()),
        _ => code.mul(a, field(code, b, 0, 16, signed)),
    }
}
