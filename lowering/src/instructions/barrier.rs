//! Barriers, and the ordering that an atomic's semantics ask for.

use crate::read::Instruction;
use crate::state::{Lowerer, Result, Stages};
use dxilc_shader_ir::{Barrier, Intrinsic, Stage};
use rspirv::spirv::{MemorySemantics as Semantics, Op, Scope};

impl Lowerer<'_, '_> {
    pub(crate) fn barrier(&mut self, inst: Instruction<'_>) -> Result<()> {
        let first = if inst.op == Op::ControlBarrier { 2 } else { 1 };
        let (scope, semantics) =
            (self.constant_word(inst.word(first)?)?, self.constant_word(inst.word(first + 1)?)?);
        let mut mode = self.fences(scope, semantics);
        // The lanes of a subgroup run in step, so only a workgroup has anything to wait for.
        if inst.op == Op::ControlBarrier
            && self.constant_word(inst.word(1)?)? == Scope::Workgroup as u32
            && self.stage().has_workgroups()
        {
            // DXIL has no wait without a fence, and in GLSL a bare barrier() orders shared memory.
            mode |= Barrier::WAIT_FOR_GROUP
                | if mode.is_empty() { Barrier::GROUP_SHARED } else { Barrier::empty() };
        }
        self.emit_barrier(mode);
        if inst.op == Op::ControlBarrier && self.stage() == Stage::TessellationControl {
            self.stage_instruction(inst)?;
        }
        Ok(())
    }

    pub(crate) fn shared_memory_barrier(&self) {
        self.emit_barrier(Barrier::WAIT_FOR_GROUP | Barrier::GROUP_SHARED);
    }

    pub(crate) fn order_before_atomic(&self, scope: u32, semantics: u32) {
        self.fence_for(Semantics::RELEASE, scope, semantics);
    }

    pub(crate) fn order_after_atomic(&self, scope: u32, semantics: u32) {
        self.fence_for(Semantics::ACQUIRE, scope, semantics);
    }

    fn fence_for(&self, order: Semantics, scope: u32, semantics: u32) {
        if Semantics::from_bits_retain(semantics)
            .intersects(order | Semantics::ACQUIRE_RELEASE | Semantics::SEQUENTIALLY_CONSISTENT)
        {
            self.emit_barrier(self.fences(scope, semantics));
        }
    }

    fn fences(&self, scope: u32, semantics: u32) -> Barrier {
        let (semantics, has_group) =
            (Semantics::from_bits_retain(semantics), self.stage().has_workgroups());
        let mut mode = Barrier::empty();
        if semantics.intersects(
            Semantics::UNIFORM_MEMORY
                | Semantics::IMAGE_MEMORY
                | Semantics::ATOMIC_COUNTER_MEMORY
                | Semantics::CROSS_WORKGROUP_MEMORY,
        ) {
            let is_local = has_group
                && matches!(Scope::from_u32(scope), Some(Scope::Workgroup | Scope::Subgroup));
            mode |=
                if is_local { Barrier::RESOURCES_IN_GROUP } else { Barrier::RESOURCES_IN_DEVICE };
        }
        mode.set(
            Barrier::GROUP_SHARED,
            has_group
                && semantics.intersects(
                    Semantics::WORKGROUP_MEMORY
                        | Semantics::SUBGROUP_MEMORY
                        | Semantics::OUTPUT_MEMORY,
                ),
        );
        if scope == Scope::Invocation as u32 { Barrier::empty() } else { mode }
    }

    fn emit_barrier(&self, mode: Barrier) {
        if !mode.is_empty() {
            self.code.call(Intrinsic::Barrier, &[self.code.word(mode.bits())]);
        }
    }
}
