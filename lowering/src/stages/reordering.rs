//! The instructions that make, reorder by and run a hit object.

use crate::read::{Instruction, Kind};
use crate::state::{Lanes, Lowerer, Result, wrong_types};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::Op::*;
use smallvec::smallvec;

impl<'c> Lowerer<'_, 'c> {
    pub(super) fn change_hit_object(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, id) = (self.code, inst.word(1)?);
        let made = match inst.op {
            HitObjectRecordEmptyNV | HitObjectRecordEmptyEXT => {
                code.call(Intrinsic::OutcomeNothing, &[])
            }
            HitObjectRecordMissNV | HitObjectRecordMissEXT => {
                // NVIDIA's form has no flags.
                let has_flags = inst.op == HitObjectRecordMissEXT;
                let flags = if has_flags { self.index(inst.word(2)?)? } else { code.word(0) };
                let at = 2 + usize::from(has_flags);
                let (record, ray) = (self.index(inst.word(at)?)?, self.ray(inst, at + 1)?);
                code.call(Intrinsic::OutcomeMissing, &[&[flags, record], &ray[..]].concat())
            }
            HitObjectTraceRayNV | HitObjectTraceRayEXT | HitObjectTraceReorderExecuteEXT => {
                let (operands, payload) = (self.trace_operands(inst, 2)?, inst.word(12)?);
                let made =
                    self.exchange("shader.outcome.trace", code.raw.i32, operands, payload)?;
                if inst.op == HitObjectTraceReorderExecuteEXT {
                    self.reorder(made, inst, 13)?;
                    self.invoke_hit_object(made, payload)?;
                }
                made
            }
            HitObjectRecordFromQueryEXT => self.hit_object_of_query(inst)?,
            HitObjectSetShaderBindingTableRecordIndexEXT => {
                let operands = [self.hit_object(id)?, self.index(inst.word(2)?)?];
                code.call(Intrinsic::OutcomeWithRecord, &operands)
            }
            ReorderThreadWithHintNV | ReorderThreadWithHintEXT => {
                return self.reorder(code.call(Intrinsic::OutcomeNothing, &[]), inst, 1);
            }
            _ => return self.hit_object(id).and_then(|object| self.use_hit_object(object, inst)),
        };
        let pointer = self.pointer(id)?;
        code.require(self.types[pointer.ty].kind == Kind::HitObject);
        self.store(&pointer, &[made])
    }

    fn use_hit_object(&mut self, object: Value<'c>, inst: Instruction<'_>) -> Result<()> {
        match inst.op {
            ReorderThreadWithHitObjectNV | ReorderThreadWithHitObjectEXT => {
                self.reorder(object, inst, 2)
            }
            HitObjectGetAttributesNV | HitObjectGetAttributesEXT => {
                let (void, id) = (self.code.raw.context.void(), inst.word(2)?);
                self.exchange("shader.outcome.attributes", void, smallvec![object], id).map(drop)
            }
            HitObjectReorderExecuteShaderEXT => {
                self.reorder(object, inst, 3)?;
                self.invoke_hit_object(object, inst.word(2)?)
            }
            HitObjectExecuteShaderNV | HitObjectExecuteShaderEXT => {
                self.invoke_hit_object(object, inst.word(2)?)
            }
            _ => Err(wrong_types()),
        }
    }

    fn invoke_hit_object(&mut self, object: Value<'c>, payload: u32) -> Result<()> {
        let void = self.code.raw.context.void();
        self.exchange("shader.outcome.invoke", void, smallvec![object], payload).map(drop)
    }

    /// The hint and its number of bits, if there are any, start at word `first`.
    fn reorder(&mut self, object: Value<'c>, inst: Instruction<'_>, first: usize) -> Result<()> {
        let [hint, bits] = match *inst.rest(first) {
            [hint, bits] => [self.index(hint)?, self.index(bits)?],
            _ => [self.code.word(0); 2],
        };
        self.code.call(Intrinsic::Reorder, &[object, hint, bits]);
        Ok(())
    }

    /// The attributes and the kind count only where the query has committed a box.
    fn hit_object_of_query(&mut self, inst: Instruction<'_>) -> Result<Value<'c>> {
        let (code, pointer) = (self.code, self.pointer(inst.word(4)?)?);
        let (layout, lanes) = (self.payload_layout(pointer.ty)?, self.load(&pointer)?);
        let kind = inst.optional(5).map_or(Ok(code.word(0)), |id| self.index(id))?;
        let made = self.with_query(inst.word(2)?, None, |this, query| {
            let (name, before) = ("shader.outcome.of.query.with", smallvec![query, kind]);
            let (_, made) = this.send(name, code.raw.i32, before, &layout, &lanes)?;
            Ok(Lanes::from_slice(&[made]))
        })?;
        Ok(code.call(Intrinsic::OutcomeWithRecord, &[made[0], self.index(inst.word(3)?)?]))
    }
}
