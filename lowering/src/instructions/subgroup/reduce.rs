//! Reductions and scans. DXIL reduces whole waves and scans sums and products; the rest is a loop in
//! which every lane reads the others in turn.

use crate::read::Instruction;
use crate::state::{Ballot, Code, Lowerer, Result, wrong_types};
use dxilc_llvm_glue::{IntPredicate, Type, Value};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::{GroupOperation, Op};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Combine {
    Sum,
    Product,
    Min { signed: bool },
    Max { signed: bool },
    And,
    Or,
    Xor,
}

pub fn is_reduction(op: Op) -> bool {
    Combine::of(op).is_some()
}

impl Combine {
    /// Floats count as signed.
    fn of(op: Op) -> Option<Self> {
        use Op::*;
        Some(match op {
            GroupNonUniformIAdd
            | GroupNonUniformFAdd
            | GroupIAdd
            | GroupFAdd
            | GroupIAddNonUniformAMD
            | GroupFAddNonUniformAMD => Self::Sum,
            GroupNonUniformIMul | GroupNonUniformFMul => Self::Product,
            GroupNonUniformSMin
            | GroupNonUniformFMin
            | GroupSMin
            | GroupFMin
            | GroupSMinNonUniformAMD
            | GroupFMinNonUniformAMD => Self::Min { signed: true },
            GroupNonUniformSMax
            | GroupNonUniformFMax
            | GroupSMax
            | GroupFMax
            | GroupSMaxNonUniformAMD
            | GroupFMaxNonUniformAMD => Self::Max { signed: true },
            GroupNonUniformUMin | GroupUMin | GroupUMinNonUniformAMD => Self::Min { signed: false },
            GroupNonUniformUMax | GroupUMax | GroupUMaxNonUniformAMD => Self::Max { signed: false },
            GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => Self::And,
            GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => Self::Or,
            GroupNonUniformBitwiseXor | GroupNonUniformLogicalXor => Self::Xor,
            _ => return None,
        })
    }

    fn is_signed(self) -> bool {
        matches!(self, Self::Min { signed: true } | Self::Max { signed: true })
    }

    fn over_wave(self) -> Intrinsic {
        match self {
            Self::Sum => Intrinsic::WaveSum,
            Self::Product => Intrinsic::WaveProduct,
            Self::Min { signed: true } => Intrinsic::WaveMin,
            Self::Min { signed: false } => Intrinsic::WaveUMin,
            Self::Max { signed: true } => Intrinsic::WaveMax,
            Self::Max { signed: false } => Intrinsic::WaveUMax,
            Self::And => Intrinsic::WaveAnd,
            Self::Or => Intrinsic::WaveOr,
            Self::Xor => Intrinsic::WaveXor,
        }
    }

    fn identity(self, ty: Type<'_>) -> Value<'_> {
        let lowest_signed = 1 << (ty.bits() - 1);
        match self {
            Self::Product if ty.is_float() => ty.float(1.0),
            Self::Min { .. } if ty.is_float() => ty.float(f64::INFINITY),
            Self::Max { .. } if ty.is_float() => ty.float(f64::NEG_INFINITY),
            Self::Product => ty.int(1),
            Self::Min { signed: true } => ty.int(lowest_signed - 1),
            Self::Max { signed: true } => ty.int(lowest_signed),
            Self::Min { .. } | Self::And => ty.with_bits(u64::MAX),
            _ => ty.zero(),
        }
    }

    fn apply<'c>(self, code: &Code<'_, 'c>, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        match (self, a.ty().is_float()) {
            (Self::Sum, true) => code.fadd(a, b),
            (Self::Product, true) => code.fmul(a, b),
            (Self::Min { .. }, true) => code.float_call(Intrinsic::FMin, &[a, b]),
            (Self::Max { .. }, true) => code.float_call(Intrinsic::FMax, &[a, b]),
            (Self::Sum, _) => code.add(a, b),
            (Self::Product, _) => code.mul(a, b),
            (Self::Min { signed }, _) => {
                code.int_call(if signed { Intrinsic::SMin } else { Intrinsic::UMin }, &[a, b])
            }
            (Self::Max { signed }, _) => {
                code.int_call(if signed { Intrinsic::SMax } else { Intrinsic::UMax }, &[a, b])
            }
            (Self::And, _) => code.and(a, b),
            (Self::Or, _) => code.or(a, b),
            (Self::Xor, _) => code.xor(a, b),
        }
    }
}

/// The lanes that a loop combines: those of `members` among `count` from `first` on.
#[derive(Clone, Copy)]
struct Walk<'c> {
    members: Ballot<'c>,
    first: Value<'c>,
    count: Value<'c>,
    /// This lane, if the others are a cluster around it.
    in_cluster: Option<Value<'c>>,
}

impl<'c> Walk<'c> {
    /// All lanes make the same number of rounds, so each stays active for the others to read.
    fn combine(
        self,
        code: &Code<'_, 'c>,
        combine: Combine,
        value: Value<'c>,
        identity: Value<'c>,
    ) -> Value<'c> {
        // A lane may start from its own value, unless the order would make the lanes round differently.
        let rounds = value.ty().is_float() && matches!(combine, Combine::Sum | Combine::Product);
        let own = self.in_cluster.filter(|_| !rounds);
        if self.count.as_int() == Some(1) {
            return value;
        }
        let start = own.map_or([code.word(0), identity], |_| [code.word(1), value]);
        let [_, total] = code.repeat(start, |[round, total]| {
            let lane = code.xor(own.unwrap_or(self.first), round);
            let with_lane =
                combine.apply(code, total, code.call(Intrinsic::WaveReadLane, &[value, lane]));
            let next = code.plus(round, 1);
            (
                [next, code.select(self.members.bit(code, lane), with_lane, total)],
                code.compare(IntPredicate::ULT, next, self.count),
            )
        });
        total
    }
}

impl<'c> Lowerer<'_, 'c> {
    pub(super) fn reduce(&mut self, inst: Instruction<'_>) -> Result<()> {
        use GroupOperation::*;
        let code = self.code;
        let (combine, operation) = Combine::of(inst.op)
            .zip(GroupOperation::from_u32(inst.word(4)?))
            .ok_or_else(wrong_types)?;
        let prefix = match combine {
            Combine::Sum => Some(Intrinsic::WavePrefixSum),
            Combine::Product => Some(Intrinsic::WavePrefixProduct),
            _ => None,
        };
        let walk = match operation {
            Reduce => None,
            InclusiveScan | ExclusiveScan if prefix.is_some() => None,
            _ => Some(self.walk(inst, operation)?),
        };
        self.map(inst, 5, |[narrow]| {
            if narrow.ty().is_float()
                && matches!(combine, Combine::And | Combine::Or | Combine::Xor)
            {
                code.require(false);
                return narrow;
            }
            let widen = |value| super::widened(code, value, combine.is_signed());
            let value = widen(narrow);
            let total = match (walk, prefix) {
                (Some(walk), _) => {
                    walk.combine(code, combine, value, widen(combine.identity(narrow.ty())))
                }
                (None, Some(prefix)) if operation == ExclusiveScan => code.call(prefix, &[value]),
                (None, Some(prefix)) if operation == InclusiveScan => {
                    combine.apply(code, code.call(prefix, &[value]), value)
                }
                _ => code.call(combine.over_wave(), &[value]),
            };
            if total.ty() == narrow.ty() { total } else { code.resize(total, narrow.ty(), false) }
        })
    }

    fn walk(&mut self, inst: Instruction<'_>, operation: GroupOperation) -> Result<Walk<'c>> {
        use GroupOperation::*;
        let code = self.code;
        let lane = code.call(Intrinsic::LaneIndex, &[]);
        let mut walk = Walk {
            members: Ballot::active(code),
            first: code.word(0),
            count: code.call(Intrinsic::LaneCount, &[]),
            in_cluster: None,
        };
        if matches!(
            operation,
            PartitionedReduceEXT | PartitionedInclusiveScanEXT | PartitionedExclusiveScanEXT
        ) {
            walk.members = walk.members.and(code, Ballot(self.vector(inst, 6)?));
        }
        match operation {
            ClusteredReduce => {
                let size = self.constant_word(inst.word(6)?)?.clamp(1, 128);
                (walk.count, walk.in_cluster) = (code.word(size), Some(lane));
                if size <= 32 {
                    walk.members = Ballot([code.pick(&walk.members.0, code.shr_by(lane, 5)); 4]);
                }
                walk.first = code.and(lane, code.negate(walk.count));
            }
            InclusiveScan | PartitionedInclusiveScanEXT => {
                walk.members = walk.members.and(code, Ballot::below(code, code.plus(lane, 1)))
            }
            ExclusiveScan | PartitionedExclusiveScanEXT => {
                walk.members = walk.members.and(code, Ballot::below(code, lane))
            }
            Reduce | PartitionedReduceEXT => {}
        }
        Ok(walk)
    }
}
