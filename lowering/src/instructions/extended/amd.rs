//! AMD's extended instruction sets.

use super::FIRST;
use crate::instructions::subgroup;
use crate::read::Instruction;
use crate::state::{Ballot, Lowerer, Result};
use dxilc_llvm_glue::{FloatPredicate, Value};
use dxilc_shader_ir::Intrinsic;

impl<'c> Lowerer<'_, 'c> {
    /// The instructions are numbered from 1: least, greatest and middle, each for floats, unsigned and signed.
    pub(super) fn amd_trinary(&mut self, inst: Instruction<'_>) -> Result<()> {
        use Intrinsic::*;
        let code = self.code;
        let number = inst
            .word(4)?
            .checked_sub(1)
            .filter(|&number| number < 9)
            .ok_or_else(|| self.unknown_extended(inst))?;
        let (min, max) = [(FMin, FMax), (UMin, UMax), (SMin, SMax)][number as usize % 3];
        let apply = |intrinsic, a, b| {
            if min == FMin {
                code.float_call(intrinsic, &[a, b])
            } else {
                code.int_call(intrinsic, &[a, b])
            }
        };
        self.map(inst, FIRST, |[a, b, c]| match number / 3 {
            0 => apply(min, apply(min, a, b), c),
            1 => apply(max, apply(max, a, b), c),
            _ => apply(max, apply(min, a, b), apply(min, apply(max, a, b), c)),
        })
    }

    pub(super) fn amd_gcn(&mut self, inst: Instruction<'_>) -> Result<()> {
        const CUBE_FACE_INDEX: u32 = 1;
        const CUBE_FACE_COORD: u32 = 2;
        let (code, number @ (CUBE_FACE_INDEX | CUBE_FACE_COORD)) = (self.code, inst.word(4)?)
        else {
            return Err(self.unknown_extended(inst));
        };
        let [x, y, z] = self.vector(inst, FIRST)?;
        let [size_x, size_y, size_z] = [x, y, z].map(|a| code.unary(Intrinsic::FAbs, a));
        let at_least = |a, b| code.fcompare(FloatPredicate::OGE, a, b);
        let (is_z, is_y) = (
            code.and(at_least(size_z, size_x), at_least(size_z, size_y)),
            at_least(size_y, size_x),
        );
        let by_axis = |[along_x, along_y, along_z]: [Value<'c>; 3]| {
            code.select(is_z, along_z, code.select(is_y, along_y, along_x))
        };
        let is_back = code.is_below(by_axis([x, y, z]), 0.0);
        if number == CUBE_FACE_INDEX {
            let front = by_axis([0.0, 2.0, 4.0].map(|face| code.float_like(x, face)));
            return self.define(inst, &[code.select(is_back, code.offset(front, 1.0), front)]);
        }
        let mirrored = |a| code.select(is_back, code.fneg(a), a);
        let across = [
            by_axis([code.fneg(mirrored(z)), x, mirrored(x)]),
            by_axis([code.fneg(y), mirrored(z), code.fneg(y)]),
        ];
        let width = code.scale(by_axis([size_x, size_y, size_z]), 2.0);
        self.define(inst, &across.map(|a| code.offset(code.fdiv(a, width), 0.5)))
    }

    pub(super) fn amd_ballot(&mut self, inst: Instruction<'_>) -> Result<()> {
        const SWIZZLE: u32 = 1;
        const SWIZZLE_MASKED: u32 = 2;
        const WRITE_INVOCATION: u32 = 3;
        const COUNT_BELOW: u32 = 4;
        let code = self.code;
        let lane = code.call(Intrinsic::LaneIndex, &[]);
        let source = match inst.word(4)? {
            SWIZZLE => code.add(
                code.mask(lane, !3),
                code.pick(&self.vector::<4>(inst, FIRST + 1)?, code.mask(lane, 3)),
            ),
            SWIZZLE_MASKED => {
                let [and, or, xor] = self.vector(inst, FIRST + 1)?;
                code.or(
                    code.mask(code.xor(code.or(code.and(lane, and), or), xor), 31),
                    code.mask(lane, !31),
                )
            }
            WRITE_INVOCATION => {
                let is_target = code.equals(code.xor(lane, self.scalar(inst, FIRST + 2)?), 0);
                return self
                    .map(inst, FIRST, |[kept, written]| code.select(is_target, written, kept));
            }
            COUNT_BELOW => {
                let mask = self.scalar(inst, FIRST)?;
                let [low, high] =
                    if mask.ty().bits() == 64 { code.split(mask) } else { [mask, code.word(0)] };
                let below = Ballot([low, high, code.word(0), code.word(0)])
                    .and(code, Ballot::below(code, lane));
                return self.define(inst, &[below.count(code)]);
            }
            _ => return Err(self.unknown_extended(inst)),
        };
        let is_active = Ballot::active(code).bit(code, source);
        self.map(inst, FIRST, |[a]| {
            code.select(
                is_active,
                subgroup::exchange(code, Intrinsic::WaveReadLane, a, Some(source)),
                a.ty().zero(),
            )
        })
    }
}
