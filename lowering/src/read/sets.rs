//! The extended instruction sets, by name.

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
