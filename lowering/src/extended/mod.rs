//! `OpExtInst`: the extended instruction sets.

mod amd;
mod geometric;
mod glsl;
mod packing;
mod transcendental;

use crate::binary::Instruction;
use crate::lowerer::{Lowerer, Val};
use dxilc_shader_ir::{Error, Result};

/// The word of an extended instruction's first operand.
const FIRST: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Set {
    Glsl,
    AmdTrinaryMinMax,
    AmdGcnShader,
    AmdShaderBallot,
    AmdExplicitVertex,
    DebugPrintf,
    /// Debug information and the like, which a compiler may drop.
    NonSemantic,
    Unknown,
}

impl Set {
    pub fn named(name: &str) -> Self {
        match name {
            "GLSL.std.450" => Self::Glsl,
            "SPV_AMD_shader_trinary_minmax" => Self::AmdTrinaryMinMax,
            "SPV_AMD_gcn_shader" => Self::AmdGcnShader,
            "SPV_AMD_shader_ballot" => Self::AmdShaderBallot,
            "SPV_AMD_shader_explicit_vertex_parameter" => Self::AmdExplicitVertex,
            "NonSemantic.DebugPrintf" => Self::DebugPrintf,
            "DebugInfo" | "OpenCL.DebugInfo.100" => Self::NonSemantic,
            _ if name.starts_with("NonSemantic.") => Self::NonSemantic,
            _ => Self::Unknown,
        }
    }

    pub fn is_non_semantic(self) -> bool {
        matches!(self, Self::NonSemantic | Self::DebugPrintf)
    }
}

impl Lowerer<'_, '_> {
    pub(crate) fn extended(&mut self, inst: Instruction<'_>) -> Result<()> {
        let Val::Set(set) = self.def(inst.word(3)?).val else {
            return Err(Error::invalid(format!(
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
    fn unknown_extended(&self, inst: Instruction<'_>) -> Error {
        let is_import = |import: &&Instruction<'_>| {
            import.op == rspirv::spirv::Op::ExtInstImport && import.optional(1) == inst.optional(3)
        };
        let set = self
            .binary
            .declarations
            .iter()
            .find(is_import)
            .map(|import| crate::binary::string(import.rest(2)));
        Error::unsupported(format!(
            "instruction {} of the set {:?} has no form in DXIL, unless an op file gives it one (--ops)",
            inst.optional(4).unwrap_or(0),
            set.unwrap_or_default()
        ))
    }
}
