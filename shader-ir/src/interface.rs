//! Everything about a shader that is not code: its entry points, their modes, and its resources.

use crate::{Resource, Varying};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Interface {
    /// One, except in a ray-tracing library.
    pub entries: Vec<Entry>,
    /// May hold resources that no call uses; the passes drop them.
    pub resources: Vec<Resource>,
    pub spec_constants: Vec<SpecConstant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The name of its function in the module.
    pub name: String,
    pub stage: Stage,
    /// Every declared output, written or not, so that the next stage links. Unread inputs are dropped later.
    #[serde(default)]
    pub varyings: Vec<Varying>,
    #[serde(default)]
    pub modes: Modes,
}

impl Entry {
    /// Its own function, then a control shader's patch function.
    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        let tessellation =
            self.modes.tessellation.as_ref().filter(|_| self.stage == Stage::TessellationControl);
        [&*self.name]
            .into_iter()
            .chain(tessellation.and_then(|mode| mode.patch_function.as_deref()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

impl Stage {
    pub fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }

    pub fn is_ray_tracing(self) -> bool {
        use Stage::*;
        matches!(self, RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable)
    }

    /// Such as "an any-hit shader".
    pub fn a_shader(self) -> String {
        let article = if matches!(self, Self::AnyHit | Self::Intersection) { "an" } else { "a" };
        format!("{article} {} shader", self.name())
    }

    /// As in "a tessellation control shader".
    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::TessellationControl => "tessellation control",
            Self::TessellationEvaluation => "tessellation evaluation",
            Self::Geometry => "geometry",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
            Self::Task => "task",
            Self::Mesh => "mesh",
            Self::RayGeneration => "ray generation",
            Self::Intersection => "intersection",
            Self::AnyHit => "any-hit",
            Self::ClosestHit => "closest-hit",
            Self::Miss => "miss",
            Self::Callable => "callable",
        }
    }
}

/// A stage ignores the modes of other stages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Modes {
    pub workgroup_size: Option<[u32; 3]>,
    pub wave_size: Option<u32>,
    pub early_depth_stencil: bool,
    /// Whether a fragment shader's helper lanes take part in wave operations.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub helpers_join_waves: bool,
    /// For 32-bit floats; `None` leaves it to the driver.
    pub denormals: Option<Denormals>,
    /// The host may capture the outputs, which Direct3D calls stream output.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub transform_feedback: bool,
    pub geometry: Option<Geometry>,
    pub tessellation: Option<Tessellation>,
    pub mesh: Option<Mesh>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Denormals {
    Preserve,
    Flush,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Primitive {
    Points,
    Lines,
    Triangles,
    LinesWithAdjacency,
    TrianglesWithAdjacency,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Geometry {
    pub input: Primitive,
    /// Lines and triangles come in strips.
    pub output: Primitive,
    pub max_vertices: u32,
    pub instances: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Domain {
    Isolines,
    Triangles,
    Quads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spacing {
    Equal,
    FractionalEven,
    FractionalOdd,
}

/// An evaluation shader uses only `domain` and `input_points`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tessellation {
    pub domain: Domain,
    pub spacing: Spacing,
    /// With the domain's origin at its upper left, as in Direct3D.
    pub clockwise: bool,
    pub point_mode: bool,
    pub input_points: u32,
    pub output_points: u32,
    /// The function that writes a control shader's per-patch outputs.
    pub patch_function: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mesh {
    pub output: Primitive,
    pub max_vertices: u32,
    pub max_primitives: u32,
    /// The size of the task shader's payload, which counts even if nothing reads it.
    #[serde(default)]
    pub payload_bytes: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpecConstant {
    pub id: u32,
    pub name: String,
    pub kind: SpecKind,
    /// 32 for a boolean.
    pub bits: u8,
    /// The bit pattern that was compiled in: the module's default, or the caller's value.
    pub value: u64,
    /// It reaches the code only through `shader.spec.constant`, and decides no size or layout.
    pub patchable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpecKind {
    Bool,
    Signed,
    Unsigned,
    Float,
}
