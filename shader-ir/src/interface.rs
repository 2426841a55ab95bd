//! Everything about a shader that is not code: its entry points, their modes, and its resources.

use crate::{Export, Original, Resource, ScalarKind, Stage, Varying};
use dxilc_container::stated::Stated;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Interface {
    /// One, except in a library.
    pub entries: Vec<Entry>,
    /// May hold resources that no call uses; the passes drop them.
    pub resources: Vec<Resource>,
    pub spec_constants: Vec<SpecConstant>,
    /// For a shader that was DXIL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<Box<Original>>,
    /// What HLSL source says of its entry points beyond their SPIR-V.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stated: Vec<Stated>,
    /// Vectors have no padding in memory, as in Clang's IR for HLSL.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub packs_vectors: bool,
    /// The length of the input's longest vector, if that is over 4. Model 6.9 gets none that is longer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest_vector: Option<u32>,
}

impl Interface {
    pub fn is_library(&self) -> bool {
        match &self.original {
            Some(original) => original.program.is_library(),
            None if self.stated.iter().any(|it| it.in_library) => true,
            None => self.entries.iter().all(|entry| entry.stage.is_ray_tracing()),
        }
    }

    pub fn stated_of(&self, entry: &Entry) -> Option<&Stated> {
        self.stated.iter().find(|stated| stated.entry == entry.name)
    }

    pub fn exports(&self) -> &[Export] {
        self.original.as_ref().map_or(&[], |original| &original.exports)
    }

    pub fn is_import(&self, function: &str) -> bool {
        let imports = self.original.as_ref().map_or(&[][..], |original| &original.imports);
        imports.binary_search_by(|name| (**name).cmp(function)).is_ok()
    }

    pub fn note_vector(&mut self, length: u32) {
        self.longest_vector = self.longest_vector.max((length > 4).then_some(length));
    }

    pub fn data_layout(&self) -> &'static str {
        if self.original.is_some() || self.packs_vectors {
            crate::PACKED_DATA_LAYOUT
        } else {
            crate::DATA_LAYOUT
        }
    }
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

/// A tessellation domain, as SPIR-V names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Domain {
    Isolines,
    Triangles,
    Quads,
}

/// A tessellation spacing, as SPIR-V names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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
    #[serde(with = "StoredKind")]
    pub kind: ScalarKind,
    /// 32 for a boolean.
    pub bits: u8,
    /// The bit pattern that was compiled in: the module's default, or the caller's value.
    pub value: u64,
    /// It reaches the code only through `shader.spec.constant`, and decides no size or layout.
    pub patchable: bool,
}

/// How the text of shader IR spells a [`ScalarKind`].
#[derive(Serialize, Deserialize)]
#[serde(remote = "ScalarKind", rename_all = "snake_case")]
#[non_exhaustive]
enum StoredKind {
    Bool,
    #[serde(rename = "signed")]
    Int,
    #[serde(rename = "unsigned")]
    Uint,
    Float,
}
