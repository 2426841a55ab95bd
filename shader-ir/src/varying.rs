//! The inputs and outputs that travel in signatures. Other built-ins have intrinsics of their own.

use crate::Stage;
use serde::{Deserialize, Serialize};

/// The semantic under which `PointSize` travels between linked stages. Where none is written, it is 1.
pub const POINT_SIZE_SEMANTIC: &str = "DXILC_POINT_SIZE";

/// One location, or one system value. An intrinsic names it by its index in [`crate::Entry::varyings`],
/// and a scalar of it by a constant component.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Varying {
    #[serde(default)]
    pub name: String,
    pub direction: Direction,
    #[serde(default)]
    pub rate: Rate,
    pub meaning: Meaning,
    /// An HLSL semantic and its index, to use in place of `TEXCOORD<location>`.
    #[serde(default)]
    pub semantic: Option<(String, u32)>,
    /// `F32`, `I32` or `U32`; `Bool` for [`Meaning::CullPrimitive`].
    pub scalar: Component,
    /// Counted from x. Up to 4; up to 8 for clip and cull distances.
    pub components: u8,
    #[serde(default)]
    pub interpolation: Interpolation,
    #[serde(default)]
    pub sampling: Sampling,
    /// The geometry stream.
    #[serde(default)]
    pub stream: u8,
    /// Everything that feeds this output is precise.
    #[serde(default)]
    pub invariant: bool,
}

impl Varying {
    pub fn new(
        name: impl Into<String>,
        direction: Direction,
        meaning: Meaning,
        scalar: Component,
        components: u8,
    ) -> Self {
        Self {
            name: name.into(),
            direction,
            rate: Rate::Vertex,
            meaning,
            semantic: None,
            scalar,
            components,
            interpolation: Interpolation::Perspective,
            sampling: Sampling::Center,
            stream: 0,
            invariant: false,
        }
    }

    /// Whether a stage can have a varying of this meaning, direction and rate.
    pub fn belongs_in(&self, stage: Stage) -> bool {
        use {Direction::*, Meaning::*, Stage::*};
        let routes = matches!(self.meaning, Layer | Viewport | ShadingRate);
        let of_vertex =
            matches!(self.meaning, Location(_) | Position | ClipDistance | CullDistance);
        let fits = match (stage, self.direction, self.rate) {
            (Vertex, Input, Rate::Vertex) => {
                matches!(self.meaning, Location(_) | VertexId | InstanceId)
            }
            (Geometry, Output, Rate::Vertex) => of_vertex || routes || self.meaning == PrimitiveId,
            (Vertex | TessellationEvaluation, Output, Rate::Vertex) => of_vertex || routes,
            (TessellationControl, _, Rate::Vertex)
            | (TessellationEvaluation | Geometry, Input, Rate::Vertex)
            | (Mesh, Output, Rate::Vertex) => of_vertex,
            (TessellationControl, Output, Rate::Patch)
            | (TessellationEvaluation, Input, Rate::Patch) => {
                matches!(self.meaning, Location(_) | OuterTessellation | InnerTessellation)
            }
            (Mesh, Output, Rate::Primitive) => {
                routes || matches!(self.meaning, Location(_) | PrimitiveId | CullPrimitive)
            }
            (Fragment, Input, Rate::Vertex) => {
                of_vertex
                    || routes
                    || matches!(
                        self.meaning,
                        PrimitiveId | FrontFacing | SampleIndex | Barycentrics
                    )
            }
            (Fragment, Output, Rate::Vertex) => {
                matches!(
                    self.meaning,
                    Target(_)
                        | Depth
                        | DepthGreaterEqual
                        | DepthLessEqual
                        | SampleMask
                        | StencilReference
                )
            }
            _ => false,
        };
        fits && (self.stream == 0 || (stage, self.direction) == (Geometry, Output))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Input,
    Output,
}

/// What a varying has one value for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rate {
    /// A vertex or fragment.
    #[default]
    Vertex,
    Patch,
    /// A mesh shader's primitive.
    Primitive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    /// A vertex attribute, or a value between stages.
    Location(u32),
    /// A fragment shader's colour output.
    Target(u32),
    Position,
    ClipDistance,
    CullDistance,
    VertexId,
    InstanceId,
    /// As a fragment input, or a geometry or mesh output.
    PrimitiveId,
    Layer,
    Viewport,
    /// 0 for a back face.
    FrontFacing,
    /// Declared beside calls of `shader.sample.index`, and never loaded. It makes the shader run per sample.
    SampleIndex,
    /// As an output.
    SampleMask,
    Depth,
    DepthGreaterEqual,
    DepthLessEqual,
    StencilReference,
    /// The components are the factors, in Direct3D's order.
    OuterTessellation,
    InnerTessellation,
    ShadingRate,
    /// There may be two: one with perspective and one without.
    Barycentrics,
    CullPrimitive,
}

/// What each component of a varying or a texel is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Component {
    Bool,
    I32,
    U32,
    I64,
    U64,
    F32,
}

/// Only a fragment shader's inputs are interpolated; elsewhere this is left at its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interpolation {
    #[default]
    Perspective,
    NoPerspective,
    Flat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sampling {
    #[default]
    Center,
    Centroid,
    Sample,
}
