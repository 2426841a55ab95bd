//! `OpExtInst`: the extended instruction sets.

mod amd;
mod geometric;
mod glsl;
mod packing;
mod transcendental;

use crate::read::{self, Instruction, Set};
use crate::state::{Lowerer, Result, Stop, Val};

/// The word of an extended instruction's first operand.
const FIRST: usize = 5;

impl Lowerer<'_, '_> {
    pub(crate) fn extended(&mut self, inst: Instruction<'_>) -> Result<()> {
        let Val::Set(set) = self.def(inst.word(3)?).val else {
            return Err(Stop::invalid(format!(
                "%{} is not an extended instruction set",
                inst.word(3)?
            )));
        };
        match set {
            Set::Glsl => self.glsl(inst),
            Set::AmdTrinaryMinMax => self.amd_trinary(inst),
            Set::AmdGcnShader => self.amd_gcn(inst),
            Set::AmdShaderBallot => self.amd_ballot(inst),
            Set::AmdExplicitVertex => self.input_at_vertex(inst),
            Set::DebugPrintf => self.printf(inst),
            Set::NonSemantic => Ok(()),
            Set::Unknown => Err(self.unknown_extended(inst)),
        }
    }

    #[cold]
    fn unknown_extended(&self, inst: Instruction<'_>) -> Stop {
        let is_import = |import: &&Instruction<'_>| {
            import.op == rspirv::spirv::Op::ExtInstImport && import.optional(1) == inst.optional(3)
        };
        let set = self
            .binary
            .declarations
            .iter()
            .find(is_import)
            .map(|import| read::string(import.rest(2)));
        Stop::unsupported(format!(
            "instruction {} of the set {:?} has no form in DXIL, unless an op file gives it one (--ops)",
            inst.optional(4).unwrap_or(0),
            set.unwrap_or_default()
        ))
    }
}
