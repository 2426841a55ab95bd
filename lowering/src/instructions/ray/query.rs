//! Ray queries.
//!
//! SPIR-V never copies a query, so its place in its variable says which one is meant, and the variable
//! itself holds nothing. Each place gets a token at the top of the function. No token passes through a
//! phi or through memory, so a driver always knows whose state an op touches.

use crate::instructions::dispatch::unknown;
use crate::memory::selectors;
use crate::read::{Instruction, Kind};
use crate::state::{Code, Lanes, Lowerer, Result, Stop, wrong_types};
use dxilc_llvm_glue::{BlockExt, FunctionExt, Opcode, Value};
use dxilc_ops::SpirvBinding;
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::{Capability, Op, StorageClass};

/// The ray flags that Direct3D has. SPIR-V numbers them alike.
const KNOWN_FLAGS: u64 = 0x7ff;
/// The ray flag that speaks of opacity micromaps, and the flag of a query that may meet one.
const FORCE_TWO_STATES: u64 = 0x400;
const ALLOW_MICROMAPS: u32 = 1;

/// The questions that only an op file can give an op.
pub fn is_preview(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        RayQueryGetIntersectionTriangleVertexPositionsKHR | RayQueryGetIntersectionClusterIdNV
    )
}

fn has_result(op: Op) -> bool {
    !(Op::RayQueryInitializeKHR..=Op::RayQueryConfirmIntersectionKHR).contains(&op)
}

pub fn query_operand(inst: Instruction<'_>) -> Result<u32> {
    Ok(inst.word(if has_result(inst.op) { 3 } else { 1 })?)
}

/// The intrinsics that ask about the candidate and the committed hit, and how many scalars they give.
fn hit_question(op: Op) -> Option<([Intrinsic; 2], u32)> {
    use {Intrinsic::*, Op::*};
    Some(match op {
        RayQueryGetIntersectionTypeKHR => ([CandidateType, CommittedType], 1),
        RayQueryGetIntersectionTKHR => ([CandidateDistance, CommittedDistance], 1),
        RayQueryGetIntersectionInstanceIdKHR => ([CandidateInstance, CommittedInstance], 1),
        RayQueryGetIntersectionInstanceCustomIndexKHR => {
            ([CandidateCustomIndex, CommittedCustomIndex], 1)
        }
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => {
            ([CandidateGroupOffset, CommittedGroupOffset], 1)
        }
        RayQueryGetIntersectionGeometryIndexKHR => ([CandidateGeometry, CommittedGeometry], 1),
        RayQueryGetIntersectionPrimitiveIndexKHR => ([CandidatePrimitive, CommittedPrimitive], 1),
        RayQueryGetIntersectionFrontFaceKHR => ([CandidateIsFront, CommittedIsFront], 1),
        RayQueryGetIntersectionBarycentricsKHR => ([CandidateWeight, CommittedWeight], 2),
        RayQueryGetIntersectionObjectRayOriginKHR => ([CandidateOrigin, CommittedOrigin], 3),
        RayQueryGetIntersectionObjectRayDirectionKHR => {
            ([CandidateDirection, CommittedDirection], 3)
        }
        RayQueryGetIntersectionObjectToWorldKHR => ([CandidateToWorld, CommittedToWorld], 12),
        RayQueryGetIntersectionWorldToObjectKHR => ([CandidateToObject, CommittedToObject], 12),
        _ => return None,
    })
}

/// What an instruction asks of whichever query it is given.
struct Request<'c> {
    intrinsic: Intrinsic,
    operands: Lanes<'c>,
    scalars: u32,
}

impl<'c> Request<'c> {
    fn make(&self, code: &Code<'_, 'c>, token: Value<'c>) -> Lanes<'c> {
        if self.scalars == 0 {
            code.call(self.intrinsic, &[&[token], &self.operands[..]].concat());
        }
        let ask = |scalar| {
            let selectors = selectors(code, self.scalars, scalar);
            code.call(self.intrinsic, &[&[token], &selectors[..]].concat())
        };
        (0..self.scalars).map(ask).collect()
    }
}

impl<'c> Lowerer<'_, 'c> {
    pub(super) fn query_instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, query) = (self.code, query_operand(inst)?);
        if is_preview(inst.op) {
            let set = SpirvBinding::HITS[self.which_hit(inst)?];
            let bound = self.bound_question(set, inst.opcode(), 1)?;
            let (function, effects) =
                bound.ok_or_else(|| Stop::needs_preview(format_args!("Op{:?}", inst.op)))?;
            let ask = |_: &mut Self, token| {
                Ok(code.lanes_of(code.call_added(function, effects, &[token])))
            };
            return self.with_query(query, None, ask).and_then(|it| self.define(inst, &it));
        }
        let request = self.request(inst)?;
        let flags = (inst.op == Op::RayQueryInitializeKHR)
            .then(|| request.operands[3].as_int().unwrap_or(0));
        let mut results =
            self.with_query(query, flags, |_, token| Ok(request.make(code, token)))?;
        if inst.op == Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR {
            results[0] = code.not(results[0]);
        }
        if has_result(inst.op) { self.define(inst, &results) } else { Ok(()) }
    }

    /// Has `ask` emit its code for the token of each query that the pointer `id` may lead to.
    pub(crate) fn with_query(
        &mut self,
        id: u32,
        flags: Option<u64>,
        ask: impl Fn(&mut Self, Value<'c>) -> Result<Lanes<'c>>,
    ) -> Result<Lanes<'c>> {
        let (code, pointer) = (self.code, self.pointer(id)?);
        let variable = self.target_of(&pointer)?;
        if self.types[pointer.ty].kind != Kind::RayQuery
            || !matches!(variable.class, StorageClass::Private | StorageClass::Function)
        {
            return Err(wrong_types());
        }
        let places = pointer.offset.candidates(code, self.types[variable.ty].words);
        self.spend(16 * places.len())?;
        let mut ask = |place| {
            let token = self.token(variable.id, place, flags);
            ask(self, token)
        };
        match places[..] {
            [] => Err(Stop::invalid("the ray query lies past the end of its array")),
            [(_, place)] => ask(place),
            _ => {
                let mut arms = code.arms();
                for (at, &(condition, place)) in places.iter().enumerate() {
                    code.start_arm(&mut arms, (at + 1 < places.len()).then_some(condition));
                    code.end_arm(&mut arms, ask(place)?);
                }
                Ok(code.end_arms(arms))
            }
        }
    }

    /// 0 for the candidate, 1 for the committed hit.
    fn which_hit(&mut self, inst: Instruction<'_>) -> Result<usize> {
        match self.constant_word(inst.word(4)?)? {
            which @ (0 | 1) => Ok(which as usize),
            _ => Err(Stop::invalid("the hit is neither the candidate nor committed")),
        }
    }

    fn request(&mut self, inst: Instruction<'_>) -> Result<Request<'c>> {
        use {Intrinsic::*, Op::*};
        let mut operands = Lanes::new();
        let (intrinsic, scalars) = match inst.op {
            RayQueryInitializeKHR => {
                operands.extend(self.scene(inst.word(2)?)?);
                operands.extend([self.index(inst.word(3)?)?, self.index(inst.word(4)?)?]);
                operands.extend(self.ray(inst, 5)?);
                (QueryStart, 0)
            }
            RayQueryGenerateIntersectionKHR => {
                operands.push(self.scalar(inst, 2)?);
                (QueryCommitBox, 0)
            }
            RayQueryConfirmIntersectionKHR => (QueryCommitTriangle, 0),
            RayQueryTerminateKHR => (QueryAbort, 0),
            RayQueryProceedKHR => (QueryProceed, 1),
            RayQueryGetRayTMinKHR => (QueryNear, 1),
            RayQueryGetRayFlagsKHR => (QueryFlags, 1),
            RayQueryGetWorldRayOriginKHR => (QueryOrigin, 3),
            RayQueryGetWorldRayDirectionKHR => (QueryDirection, 3),
            RayQueryGetIntersectionCandidateAABBOpaqueKHR => (CandidateIsNotOpaque, 1),
            op => {
                let (both, scalars) = hit_question(op).ok_or_else(|| unknown(inst))?;
                (both[self.which_hit(inst)?], scalars)
            }
        };
        Ok(Request { intrinsic, operands, scalars })
    }

    /// `flags` are those that are sure to be set for a ray that the query starts. A token is told the
    /// flags that all its rays have, by which a driver can leave out parts of the traversal.
    fn token(&mut self, variable: u32, place: u32, flags: Option<u64>) -> Value<'c> {
        let code = self.code;
        // In Direct3D only a query that says so may meet micromaps.
        let has_micromaps = flags.is_some_and(|flags| {
            flags & FORCE_TWO_STATES != 0
                || self.io.meets_micromaps.unwrap_or_else(|| {
                    self.binary.declares(Capability::RayTracingOpacityMicromapEXT)
                })
        });
        let (token, common) = self.memory.queries.entry((variable, place)).or_insert_with(|| {
            let token = code.call(Intrinsic::QueryAllocate, &[code.word(0)]);
            let mut instructions = token.block().function().instructions();
            let top = instructions.find(|it| it.opcode() != Some(Opcode::Alloca));
            top.filter(|&top| top != token).inspect(|&top| token.move_before(top));
            (token, KNOWN_FLAGS)
        });
        if let Some(flags) = flags {
            *common &= flags;
            token.set_operand(0, code.word(*common as u32));
        }
        if has_micromaps && token.arguments().len() == 1 {
            let here = code.raw.block();
            code.raw.position_before(*token);
            let flags = [token.operand(0), code.word(ALLOW_MICROMAPS)];
            let allowing = code.call(Intrinsic::QueryAllocateWith, &flags);
            code.raw.position_at_end(here);
            token.replace(allowing);
            *token = allowing;
        }
        *token
    }
}
