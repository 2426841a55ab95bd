//! Wine's vkd3d as a judge: a reader of DXIL that shares no code with DXC or dxil-spirv.

use std::process::Command;

use dxilc_container::{Features, ShaderKind, StageProperties};
use dxilc_inspect::{Shader, op_counts};
use dxilc_ops::OpTable;

use crate::host::{self, Hosts};
use crate::{Error, Result, tools};

/// The ops of model 6.0 that vkd3d 2.1 does not read.
const MISSING_OPS: &[&str] = &[
    "Bfi",
    "BitcastF16toI16",
    "BitcastF32toI32",
    "BitcastF64toI64",
    "BitcastI16toF16",
    "BitcastI32toF32",
    "BitcastI64toF64",
    "CBufferLoad",
    "CheckAccessFullyMapped",
    "CycleCounterLegacy",
    "EvalSnapped",
    "GSInstanceID",
    "IMul",
    "InnerCoverage",
    "IsNormal",
    "LegacyDoubleToFloat",
    "LegacyDoubleToSInt32",
    "LegacyDoubleToUInt32",
    "Msad",
    "UAddc",
    "UDiv",
    "UMul",
    "USubb",
];
/// The only ops of later models that it reads.
const LATER_OPS: &[&str] = &["RawBufferLoad", "RawBufferStore"];
/// The features that it reads.
const FEATURES: Features = Features::DOUBLES
    .union(Features::DOUBLE_EXTENSIONS)
    .union(Features::INT64_OPS)
    .union(Features::LAYER_OR_VIEWPORT_FROM_ANY_STAGE)
    .union(Features::MANY_UAVS)
    .union(Features::MINIMUM_PRECISION)
    .union(Features::MODEL_4_RAW_BUFFERS)
    .union(Features::RASTERIZER_ORDERED_VIEWS)
    .union(Features::STENCIL_REF)
    .union(Features::TYPED_UAV_LOAD_FORMATS)
    .union(Features::UAVS_AT_EVERY_STAGE)
    .union(Features::WAVE_OPS);

/// vkd3d-shader, in child processes that are kept between calls. One value can serve many threads.
pub struct Vkd3d {
    hosts: Hosts,
}

/// What vkd3d made of a container with which it finds no fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conversion {
    /// SPIR-V that spirv-val accepts.
    Converted(Vec<u32>),
    /// The container needs this stage, feature or op, which vkd3d does not have.
    Lacks(String),
}

impl Vkd3d {
    /// Uses the libraries that [`tools::vkd3d_flags`] names.
    pub fn new() -> Result<Self> {
        let command = Command::new(host::build_on_vkd3d(host::VKD3D_SHADER)?);
        Ok(Self { hosts: Hosts::new("vkd3d", command) })
    }

    /// Converts a container to SPIR-V, and validates that. vkd3d checks the digest, so DXC's
    /// containers must be signed first. A failure is an error unless the container shows a lack.
    pub fn convert(&self, container: &[u8]) -> Result<Conversion> {
        let convert = || {
            let spirv = tools::words(&self.hosts.ask(0u32, container, &[])?.output)?;
            tools::validate_spirv(&spirv).map(|()| spirv)
        };
        match convert() {
            Ok(spirv) => Ok(Conversion::Converted(spirv)),
            Err(error @ (Error::Rejected { .. } | Error::Crashed { .. })) => {
                let shader = Shader::open(container).ok();
                shader.as_ref().and_then(lack).map(Conversion::Lacks).ok_or(error)
            }
            Err(error) => Err(error),
        }
    }
}

/// The first thing that a shader needs and vkd3d's reader does not have.
pub(crate) fn lack(shader: &Shader) -> Option<String> {
    let program = &shader.declared.program;
    let ops = OpTable::standard();
    let used = op_counts(&shader.module, ops);
    let is_later = |name: &String| {
        let op = ops.op_named(name).filter(|_| !LATER_OPS.contains(&name.as_str()));
        op.is_some_and(|op| op.available.iter().all(|since| since.model.minor > 0))
    };
    let has_streams = |stage: &StageProperties| {
        matches!(stage, StageProperties::Geometry { stream_mask: 2.., .. })
    };
    let mut stages = program.entry_points.iter().map(|entry| &entry.stage);
    let missing_op = MISSING_OPS.iter().find(|&&name| used.contains_key(name));
    later_stage(program.kind)
        .or_else(|| first_name(shader.declared.flags.features() - FEATURES))
        .or_else(|| {
            used.keys().any(is_later).then(|| format!("shader model {}", program.shader_model))
        })
        .or_else(|| missing_op.map(|name| format!("the op {name}")))
        .or_else(|| stages.any(has_streams).then(|| "geometry streams".into()))
}

/// The name of a kind of shader that came after model 6.0.
pub(crate) fn later_stage(kind: ShaderKind) -> Option<String> {
    match kind {
        ShaderKind::Mesh | ShaderKind::Amplification => Some("mesh shaders".into()),
        ShaderKind::Library => Some("ray tracing".into()),
        _ => None,
    }
}

pub(crate) fn first_name(features: Features) -> Option<String> {
    features.iter_names().next().map(|(name, _)| format!("the feature {name}"))
}
