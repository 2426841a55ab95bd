//! Hit objects, of `SPV_EXT_shader_invocation_reorder` and NVIDIA's form of it: which variables their
//! instructions use, and the questions. `stages/reordering.rs` has those that make or run one.

use crate::instructions::dispatch::unknown;
use crate::read::{Block, Instruction, Kind};
use crate::state::{Lanes, Lowerer, Result, Stop, wrong_types};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::Op::{self, *};

pub fn is_hit_object(op: Op) -> bool {
    let families = [
        HitObjectRecordHitMotionNV..=ReorderThreadWithHintNV,
        HitObjectRecordFromQueryEXT..=HitObjectGetRayTMaxEXT,
        HitObjectGetClusterIdNV..=HitObjectIsMissEXT,
    ];
    families.iter().any(|family| family.contains(&op))
}

pub fn is_question(op: Op) -> bool {
    question(op).is_some() || is_preview(op)
}

fn is_preview(op: Op) -> bool {
    matches!(op, HitObjectGetIntersectionTriangleVertexPositionsEXT | HitObjectGetClusterIdNV)
}

/// The intrinsic that answers, and how many scalars the answer has.
#[rustfmt::skip]
fn question(op: Op) -> Option<(Intrinsic, u32)> {
    use Intrinsic::*;
    Some(match op {
        HitObjectIsEmptyNV | HitObjectIsEmptyEXT => (OutcomeIsNothing, 1),
        HitObjectIsHitNV | HitObjectIsHitEXT => (OutcomeIsHit, 1),
        HitObjectIsMissNV | HitObjectIsMissEXT => (OutcomeIsMiss, 1),
        HitObjectGetRayFlagsEXT => (OutcomeFlags, 1),
        HitObjectGetRayTMinNV | HitObjectGetRayTMinEXT => (OutcomeNear, 1),
        HitObjectGetRayTMaxNV | HitObjectGetRayTMaxEXT => (OutcomeFar, 1),
        HitObjectGetWorldRayOriginNV | HitObjectGetWorldRayOriginEXT => (OutcomeRayOrigin, 3),
        HitObjectGetWorldRayDirectionNV | HitObjectGetWorldRayDirectionEXT => (OutcomeRayDirection, 3),
        HitObjectGetObjectRayOriginNV | HitObjectGetObjectRayOriginEXT => (OutcomeOrigin, 3),
        HitObjectGetObjectRayDirectionNV | HitObjectGetObjectRayDirectionEXT => (OutcomeDirection, 3),
        HitObjectGetObjectToWorldNV | HitObjectGetObjectToWorldEXT => (OutcomeToWorld, 12),
        HitObjectGetWorldToObjectNV | HitObjectGetWorldToObjectEXT => (OutcomeToObject, 12),
        HitObjectGetGeometryIndexNV | HitObjectGetGeometryIndexEXT => (OutcomeGeometry, 1),
        HitObjectGetInstanceIdNV | HitObjectGetInstanceIdEXT => (OutcomeInstance, 1),
        HitObjectGetInstanceCustomIndexNV | HitObjectGetInstanceCustomIndexEXT => (OutcomeCustomIndex, 1),
        HitObjectGetPrimitiveIndexNV | HitObjectGetPrimitiveIndexEXT => (OutcomePrimitive, 1),
        HitObjectGetHitKindNV | HitObjectGetHitKindEXT => (OutcomeKind, 1),
        HitObjectGetShaderBindingTableRecordIndexNV
        | HitObjectGetShaderBindingTableRecordIndexEXT => (OutcomeRecord, 1),
        _ => return None,
    })
}

impl<'c> Lowerer<'_, 'c> {
    pub(super) fn read_hit_object_uses(
        &mut self,
        inst: Instruction<'_>,
        block: &mut Block,
    ) -> Result<()> {
        let (read, written): (&[usize], &[usize]) = match inst.op {
            op if is_question(op) => (&[3], &[]),
            ReorderThreadWithHintNV | ReorderThreadWithHintEXT => (&[], &[]),
            ReorderThreadWithHitObjectNV | ReorderThreadWithHitObjectEXT => (&[1], &[]),
            HitObjectTraceRayNV | HitObjectTraceRayEXT | HitObjectTraceReorderExecuteEXT => {
                (&[], &[1, 12])
            }
            HitObjectExecuteShaderNV
            | HitObjectExecuteShaderEXT
            | HitObjectReorderExecuteShaderEXT
            | HitObjectGetAttributesNV
            | HitObjectGetAttributesEXT => (&[1], &[2]),
            HitObjectRecordFromQueryEXT => (&[2, 4], &[1]),
            HitObjectRecordEmptyNV
            | HitObjectRecordEmptyEXT
            | HitObjectRecordMissNV
            | HitObjectRecordMissEXT
            | HitObjectSetShaderBindingTableRecordIndexEXT => (&[], &[1]),
            _ => return Err(unknown(inst)),
        };
        for &word in read {
            self.analysis.note_use(inst.word(word)?);
        }
        for &word in written {
            self.analysis.note_write(block, inst.word(word)?);
        }
        Ok(())
    }

    /// The token of the hit object that the pointer `id` leads to.
    pub(crate) fn hit_object(&mut self, id: u32) -> Result<Value<'c>> {
        let pointer = self.pointer(id)?;
        match self.types[pointer.ty].kind {
            Kind::HitObject => Ok(self.load(&pointer)?[0]),
            _ => Err(wrong_types()),
        }
    }

    pub(super) fn ask_hit_object(&mut self, inst: Instruction<'_>) -> Result<()> {
        let preview = || Stop::needs_preview(format_args!("Op{:?}", inst.op));
        let (intrinsic, scalars) = question(inst.op).ok_or_else(preview)?;
        let (code, object) = (self.code, self.hit_object(inst.word(3)?)?);
        let ask = |scalar| match scalars {
            1 => code.call(intrinsic, &[object]),
            3 => code.call(intrinsic, &[object, code.word(scalar)]),
            _ => code.call(intrinsic, &[object, code.word(scalar % 3), code.word(scalar / 3)]),
        };
        self.define(inst, &(0..scalars).map(ask).collect::<Lanes<'c>>())
    }
}
