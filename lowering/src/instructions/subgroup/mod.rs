//! Votes, ballots and exchanges between the lanes of a subgroup, which is a wave in DXIL.

mod reduce;

use crate::read::Instruction;
use crate::state::{Ballot, Code, Lanes, Lowerer, Result, Stop, narrow_bits, wrong_types};
use dxilc_llvm_glue::{FloatPredicate, Value};
use dxilc_shader_ir::{Intrinsic, Stage};
use rspirv::spirv::{GroupOperation, Op, Scope};

pub fn is_subgroup(op: Op) -> bool {
    use Op::*;
    (GroupNonUniformElect..=GroupNonUniformQuadSwap).contains(&op)
        || (GroupIAddNonUniformAMD..=GroupSMaxNonUniformAMD).contains(&op)
        || (GroupAll..=GroupSMax).contains(&op)
        || has_no_scope(op)
        || matches!(op, GroupNonUniformRotateKHR)
}

fn has_no_scope(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        SubgroupBallotKHR
            | SubgroupFirstInvocationKHR
            | SubgroupAllKHR
            | SubgroupAnyKHR
            | SubgroupAllEqualKHR
            | SubgroupReadInvocationKHR
            | GroupNonUniformQuadAllKHR
            | GroupNonUniformQuadAnyKHR
            | GroupNonUniformPartitionEXT
    )
}

pub fn is_broadcast(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        GroupNonUniformBroadcast
            | GroupNonUniformBroadcastFirst
            | GroupNonUniformShuffle
            | GroupNonUniformUMin
            | GroupNonUniformUMax
            | GroupNonUniformSMin
            | GroupNonUniformSMax
            | SubgroupFirstInvocationKHR
            | SubgroupReadInvocationKHR
    )
}

/// A scalar as a wave op takes it. DXIL has no bytes, and drivers disagree on booleans.
fn widened<'c>(code: &Code<'_, 'c>, value: Value<'c>, signed: bool) -> Value<'c> {
    if value.ty().bits() < 16 { code.to_word(value, signed) } else { value }
}

/// Calls an intrinsic that moves a scalar between lanes.
pub fn exchange<'c>(
    code: &Code<'_, 'c>,
    intrinsic: Intrinsic,
    value: Value<'c>,
    lane: Option<Value<'c>>,
) -> Value<'c> {
    let wide = widened(code, value, false);
    let moved = match lane {
        Some(lane) => code.call(intrinsic, &[wide, lane]),
        None => code.call(intrinsic, &[wide]),
    };
    match value.ty().bits() {
        1 => code.is_nonzero(moved),
        8 => narrow_bits(code, moved, value.ty()),
        _ => moved,
    }
}

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn subgroup(&mut self, inst: Instruction<'_>) -> Result<()> {
        use Op::*;
        let (code, first) = (self.code, if has_no_scope(inst.op) { 3 } else { 4 });
        if first == 4 && self.constant_word(inst.word(3)?)? != Scope::Subgroup as u32 {
            return Err(Stop::unsupported("DXIL has group operations for subgroups only"));
        }
        let result = match inst.op {
            GroupNonUniformElect => code.call(Intrinsic::WaveIsFirst, &[]),
            GroupNonUniformAll | SubgroupAllKHR | GroupAll => {
                code.call(Intrinsic::WaveAll, &[self.scalar(inst, first)?])
            }
            GroupNonUniformAny | SubgroupAnyKHR | GroupAny => {
                code.call(Intrinsic::WaveAny, &[self.scalar(inst, first)?])
            }
            GroupNonUniformAllEqual | SubgroupAllEqualKHR => self
                .numbers(inst, first)?
                .into_iter()
                .fold(code.raw.boolean(true), |all, lane| code.and(all, all_equal(code, lane))),
            GroupNonUniformBallot | SubgroupBallotKHR => {
                return self
                    .scalar(inst, first)
                    .and_then(|vote| self.define(inst, &Ballot::of(code, vote).0));
            }
            GroupNonUniformInverseBallot => {
                Ballot(self.vector(inst, first)?).bit(code, code.call(Intrinsic::LaneIndex, &[]))
            }
            GroupNonUniformBallotBitExtract => {
                Ballot(self.vector(inst, first)?).bit(code, self.index(inst.word(first + 1)?)?)
            }
            GroupNonUniformBallotBitCount => self
                .count_ballot(inst)
                .and_then(|count| Ok(code.resize(count, self.result_leaf(inst)?, false)))?,
            GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => {
                let lanes = Ballot(self.vector(inst, first)?)
                    .and(code, Ballot::below(code, code.call(Intrinsic::LaneCount, &[])));
                let found = if inst.op == GroupNonUniformBallotFindLSB {
                    lanes.lowest(code)
                } else {
                    lanes.highest(code)
                };
                code.resize(found, self.result_leaf(inst)?, true)
            }
            GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => {
                let merge = |a, b| {
                    if inst.op == GroupNonUniformQuadAllKHR {
                        code.and(a, b)
                    } else {
                        code.or(a, b)
                    }
                };
                let vote = self.scalar(inst, first)?;
                let row = merge(vote, self.across_quad(vote, 0));
                merge(row, self.across_quad(row, 1))
            }
            GroupNonUniformPartitionEXT => {
                let matching = |lane: Value<'c>| {
                    let words = code.call(Intrinsic::WaveMatch, &[widened(code, lane, false)]);
                    Ballot::from_result(code, words)
                };
                let alike = self
                    .numbers(inst, first)?
                    .into_iter()
                    .map(matching)
                    .reduce(|a, b| a.and(code, b));
                return self.define(inst, &alike.ok_or_else(wrong_types)?.0);
            }
            op if reduce::is_reduction(op) => return self.reduce(inst),
            _ => return self.move_between_lanes(inst, first),
        };
        self.define(inst, &[result])
    }

    fn count_ballot(&mut self, inst: Instruction<'_>) -> Result<Value<'c>> {
        let (code, ballot) = (self.code, Ballot(self.vector(inst, 5)?));
        let operation = GroupOperation::from_u32(inst.word(4)?);
        // This is how front ends spell HLSL's WaveActiveCountBits and WavePrefixCountBits.
        let source = |word: Value<'c>, field| {
            Some(word)
                .filter(|word| {
                    word.opcode() == Some(dxilc_llvm_glue::Opcode::ExtractValue)
                        && word.aggregate_indices() == [field]
                })
                .map(|word| word.operand(0))
        };
        let call = source(ballot.0[0], 0).filter(|&call| {
            (1..4).all(|field| source(ballot.0[field as usize], field) == Some(call))
        });
        let is_fresh_ballot = |call: &Value<'c>| {
            call.callee().and_then(Intrinsic::of) == Some(Intrinsic::WaveBallot)
                && call.block() == code.raw.block()
        };
        let vote = call
            .filter(is_fresh_ballot)
            .filter(|_| self.stage() != Stage::Fragment)
            .map(|call| call.operand(0));
        let limit = match (operation, vote) {
            (Some(GroupOperation::Reduce), Some(vote)) => {
                return Ok(code.call(Intrinsic::WaveCount, &[vote]));
            }
            (Some(GroupOperation::ExclusiveScan), Some(vote)) => {
                return Ok(code.call(Intrinsic::WavePrefixCount, &[vote]));
            }
            (Some(GroupOperation::Reduce), _) => code.call(Intrinsic::LaneCount, &[]),
            (Some(GroupOperation::ExclusiveScan), _) => code.call(Intrinsic::LaneIndex, &[]),
            (Some(GroupOperation::InclusiveScan), _) => {
                code.plus(code.call(Intrinsic::LaneIndex, &[]), 1)
            }
            _ => return Err(wrong_types()),
        };
        Ok(ballot.and(code, Ballot::below(code, limit)).count(code))
    }

    fn has_quads(&self) -> bool {
        self.stage() == Stage::Fragment || self.stage().has_workgroups()
    }

    /// `direction` is 0 for horizontal, 1 for vertical, 2 for diagonal.
    fn across_quad(&self, value: Value<'c>, direction: u32) -> Value<'c> {
        let code = self.code;
        if !self.has_quads() {
            return exchange(
                code,
                Intrinsic::WaveReadLane,
                value,
                Some(code.xor(code.call(Intrinsic::LaneIndex, &[]), code.word(direction + 1))),
            );
        }
        exchange(
            code,
            [Intrinsic::QuadAcrossX, Intrinsic::QuadAcrossY, Intrinsic::QuadAcrossDiagonal]
                [direction as usize],
            value,
            None,
        )
    }

    fn move_between_lanes(&mut self, inst: Instruction<'_>, first: usize) -> Result<()> {
        use Op::*;
        let (code, values) = (self.code, self.numbers(inst, first)?);
        if matches!(inst.op, GroupNonUniformBroadcastFirst | SubgroupFirstInvocationKHR) {
            return self
                .map(inst, first, |[value]| exchange(code, Intrinsic::WaveReadFirst, value, None));
        }
        let (operand, here) =
            (self.index(inst.word(first + 1)?)?, || code.call(Intrinsic::LaneIndex, &[]));
        let source = match inst.op {
            GroupNonUniformQuadSwap => {
                let direction = self.require_constant(operand)?.min(2) as u32;
                let lanes: Lanes<'c> =
                    values.into_iter().map(|value| self.across_quad(value, direction)).collect();
                return self.define(inst, &lanes);
            }
            GroupNonUniformQuadBroadcast if self.has_quads() => {
                let read =
                    |value, lane| exchange(code, Intrinsic::QuadRead, value, Some(code.word(lane)));
                return self.map(inst, first, |[value]| match operand.as_int() {
                    Some(lane) => read(value, lane as u32 % 4),
                    None => code.pick(&[0, 1, 2, 3].map(|lane| read(value, lane)), operand),
                });
            }
            GroupNonUniformQuadBroadcast => code.add(code.mask(here(), !3), operand),
            GroupNonUniformShuffleXor => code.xor(here(), operand),
            GroupNonUniformShuffleUp => code.sub(here(), operand),
            GroupNonUniformShuffleDown => code.add(here(), operand),
            GroupNonUniformRotateKHR => {
                let cluster = inst.optional(first + 2).map_or_else(
                    || Ok(code.call(Intrinsic::LaneCount, &[])),
                    |size| self.index(size),
                )?;
                let (here, within) = (here(), code.sub(cluster, code.word(1)));
                code.or(code.and(code.add(here, operand), within), code.and(here, code.not(within)))
            }
            _ => operand,
        };
        self.map(inst, first, |[value]| {
            exchange(code, Intrinsic::WaveReadLane, value, Some(source))
        })
    }
}

fn all_equal<'c>(code: &Code<'_, 'c>, value: Value<'c>) -> Value<'c> {
    if value.ty().is_float() {
        // Nothing says whether DXIL's own op compares floats or their bits.
        let first = code.call(Intrinsic::WaveReadFirst, &[value]);
        return code.call(Intrinsic::WaveAll, &[code.fcompare(FloatPredicate::OEQ, value, first)]);
    }
    code.call(Intrinsic::WaveAllEqual, &[widened(code, value, false)])
}
