//! Rays and acceleration structures, for ray queries and for the stages of a ray-tracing pipeline.

pub mod hit_object;
mod query;

use crate::read::{Block, Instruction, Kind};
use crate::state::{ADDRESSES, Descriptor, Lowerer, Result, Stages, Stop, wrong_types};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::{Access, ResourceKind};
use rspirv::spirv::{Decoration, Op, StorageClass};

pub fn is_ray(op: Op) -> bool {
    use Op::*;
    (TraceRayKHR..=TerminateRayKHR).contains(&op)
        || (ReportIntersectionKHR..=TraceNV).contains(&op)
        || op == ExecuteCallableNV
        || is_query(op)
        || hit_object::is_hit_object(op)
}

fn is_query(op: Op) -> bool {
    use Op::*;
    (RayQueryInitializeKHR..=RayQueryGetIntersectionTypeKHR).contains(&op)
        || (RayQueryGetRayTMinKHR..=RayQueryGetIntersectionWorldToObjectKHR).contains(&op)
        || query::is_preview(op)
}

impl<'c> Lowerer<'_, 'c> {
    /// Tells the analysis which variables an instruction uses.
    pub(crate) fn read_ray_uses(&mut self, inst: Instruction<'_>, block: &mut Block) -> Result<()> {
        if is_query(inst.op) {
            self.analysis.note_use(query::query_operand(inst)?);
        } else if hit_object::is_hit_object(inst.op) {
            self.read_hit_object_uses(inst, block)?;
        } else if let Some(payload) = self.payload_operand(inst)? {
            self.analysis.note_write(block, payload);
        }
        Ok(())
    }

    pub(crate) fn ray_instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        match inst.op {
            Op::ConvertUToAccelerationStructureKHR => self.scene_at_address(inst),
            op if is_query(op) => self.query_instruction(inst),
            op if hit_object::is_question(op) => self.ask_hit_object(inst),
            _ => self.stage_instruction(inst),
        }
    }

    /// As for a buffer, the high word of the address is an index into the descriptor heap.
    fn scene_at_address(&mut self, inst: Instruction<'_>) -> Result<()> {
        if !self.options.device_address_heap {
            return Err(Stop::unsupported(
                "DXIL cannot reach an acceleration structure by its address: pass --device-address heap, and give the shader heap indices",
            ));
        }
        let code = self.code;
        let index = match self.numbers(inst, 3)?[..] {
            [_, high] => high,
            [address] if address.ty() == code.int_type(64) => code.split(address)[1],
            _ => return Err(wrong_types()),
        };
        self.define(inst, &[code.word(ADDRESSES), index])
    }

    /// The operands that name the acceleration structure `id`.
    pub(crate) fn scene(&mut self, id: u32) -> Result<[Value<'c>; 3]> {
        let ty = self.operand(id)?.ty;
        let (Kind::AccelerationStructure, &[root, index]) =
            (self.types[ty].kind, &self.lanes(id)?[..])
        else {
            return Err(wrong_types());
        };
        let has_addresses = self.options.device_address_heap;
        let number = self.decide(root, |this, number| {
            let id = this.memory.variables[number as usize].id;
            has_addresses && number == ADDRESSES
                || this.may_hold(number, ty) && this.analysis.usage(id).reached
        })?;
        let (variable, descriptor) = match number {
            ADDRESSES => (self.memory.variables[number as usize], Descriptor::HEAP),
            _ => self.descriptor_variable(self.code.word(number), Kind::AccelerationStructure)?,
        };
        let (kind, access) = (ResourceKind::AccelerationStructure, Access::ReadOnly);
        let (_, [resource, index, _]) =
            self.descriptor_handle(&variable, descriptor, index, kind, access);
        // Vulkan lets lanes choose different acceleration structures without saying so.
        Ok([resource, index, self.code.raw.boolean(!index.is_constant())])
    }

    /// The origin, least distance, direction and greatest distance, from word `first` on.
    pub(crate) fn ray(&mut self, inst: Instruction<'_>, first: usize) -> Result<[Value<'c>; 8]> {
        let ([x, y, z], near) = (self.vector(inst, first)?, self.scalar(inst, first + 1)?);
        let ([dx, dy, dz], far) = (self.vector(inst, first + 2)?, self.scalar(inst, first + 3)?);
        Ok([x, y, z, near, dx, dy, dz, far])
    }

    /// The pointer that a trace or a call hands over. NVIDIA's forms name its variable by `Location`.
    pub(crate) fn payload_operand(&mut self, inst: Instruction<'_>) -> Result<Option<u32>> {
        use StorageClass::*;
        let (location, classes) = match inst.op {
            Op::TraceRayKHR => return Ok(Some(inst.word(11)?)),
            Op::ExecuteCallableKHR => return Ok(Some(inst.word(2)?)),
            Op::TraceNV => (inst.word(11)?, [RayPayloadKHR, IncomingRayPayloadKHR]),
            Op::ExecuteCallableNV => (inst.word(2)?, [CallableDataKHR, IncomingCallableDataKHR]),
            _ => return Ok(None),
        };
        let location = self.constant_word(location)?;
        self.spend(self.memory.variables.len())?;
        let find = |class| {
            self.memory.variables.iter().find(|variable| {
                variable.class == class
                    && self.binary.decorations.value(variable.id, Decoration::Location)
                        == Some(location)
            })
        };
        match classes.into_iter().find_map(find) {
            Some(variable) => Ok(Some(variable.id)),
            None => Err(Stop::invalid(format!("no payload has the location {location}"))),
        }
    }
}
