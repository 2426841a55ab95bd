//! The pieces of a ray-tracing state object that a library declares beside its functions.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subobject {
    /// No two subobjects of a library share one.
    pub name: String,
    pub kind: SubobjectKind,
}

/// Each mirrors the `D3D12_STATE_SUBOBJECT_TYPE` of its name, and flags are Direct3D's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    /// Laid out as an RTS0 part.
    GlobalRootSignature {
        bytes: Vec<u8>,
    },
    LocalRootSignature {
        bytes: Vec<u8>,
    },
    /// Without exports, it is the default for all.
    Association {
        subobject: String,
        exports: Vec<String>,
    },
    ShaderConfig {
        max_payload_size: u32,
        max_attribute_size: u32,
    },
    PipelineConfig {
        max_recursion_depth: u32,
    },
    /// An empty name stands for no shader.
    HitGroup {
        procedural: bool,
        any_hit: String,
        closest_hit: String,
        intersection: String,
    },
    PipelineConfig1 {
        max_recursion_depth: u32,
        flags: u32,
    },
}

pub(crate) const STATE_OBJECT_CONFIG: u32 = 0;
pub(crate) const GLOBAL_ROOT_SIGNATURE: u32 = 1;
pub(crate) const LOCAL_ROOT_SIGNATURE: u32 = 2;
pub(crate) const ASSOCIATION: u32 = 8;
pub(crate) const SHADER_CONFIG: u32 = 9;
pub(crate) const PIPELINE_CONFIG: u32 = 10;
pub(crate) const HIT_GROUP: u32 = 11;
pub(crate) const PIPELINE_CONFIG_1: u32 = 12;

impl SubobjectKind {
    /// The number that metadata and the RDAT part store.
    pub(crate) fn number(&self) -> u32 {
        match self {
            Self::StateObjectConfig { .. } => STATE_OBJECT_CONFIG,
            Self::GlobalRootSignature { .. } => GLOBAL_ROOT_SIGNATURE,
            Self::LocalRootSignature { .. } => LOCAL_ROOT_SIGNATURE,
            Self::Association { .. } => ASSOCIATION,
            Self::ShaderConfig { .. } => SHADER_CONFIG,
            Self::PipelineConfig { .. } => PIPELINE_CONFIG,
            Self::HitGroup { .. } => HIT_GROUP,
            Self::PipelineConfig1 { .. } => PIPELINE_CONFIG_1,
        }
    }

    pub(crate) fn needs_tier_1_1(&self) -> bool {
        const ALLOW_ADDITIONS: u32 = 4;
        match self {
            Self::StateObjectConfig { flags } => flags & ALLOW_ADDITIONS != 0,
            other => matches!(other, Self::PipelineConfig1 { .. }),
        }
    }

    /// The names of the subobjects and exports that this one refers to.
    pub(crate) fn references(&self) -> Vec<&String> {
        match self {
            Self::Association { subobject, exports } => {
                [subobject].into_iter().chain(exports).collect()
            }
            Self::HitGroup { any_hit, closest_hit, intersection, .. } => {
                vec![any_hit, closest_hit, intersection]
            }
            _ => Vec::new(),
        }
    }
}
