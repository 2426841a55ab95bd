//! A shader's stage, and the kinds of program that DXIL tells apart.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// A stage, by its name in Vulkan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    Vertex,
    /// Direct3D's hull shader.
    TessellationControl,
    /// Direct3D's domain shader.
    TessellationEvaluation,
    Geometry,
    /// Direct3D's pixel shader.
    Fragment,
    Compute,
    /// Direct3D's amplification shader.
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

crate::enumerations! {
    /// DXIL's number for a stage. A whole program may also be a `Library`; ray-tracing stages and
    /// nodes exist only inside one.
    ShaderKind {
        Pixel = 0,
        Vertex = 1,
        Geometry = 2,
        Hull = 3,
        Domain = 4,
        #[default]
        Compute = 5,
        Library = 6,
        RayGeneration = 7,
        Intersection = 8,
        AnyHit = 9,
        ClosestHit = 10,
        Miss = 11,
        Callable = 12,
        Mesh = 13,
        Amplification = 14,
        Node = 15,
    }
}

/// In the order of [`Stage`]: the kind, the name in prose, and what files call it besides the
/// kind's name and profile, with glslang's extension first.
const STAGES: [(ShaderKind, &str, &[&str]); 14] = [
    (ShaderKind::Vertex, "vertex", &["vert", "vsh"]),
    (ShaderKind::Hull, "tessellation control", &["tesc", "tesscontrol", "tess-ctrl"]),
    (ShaderKind::Domain, "tessellation evaluation", &["tese", "tesseval", "tess-eval"]),
    (ShaderKind::Geometry, "geometry", &["geom", "gsh"]),
    (ShaderKind::Pixel, "fragment", &["frag", "fs", "psh", "fsh", "fragment"]),
    (ShaderKind::Compute, "compute", &["comp", "csh"]),
    (ShaderKind::Amplification, "task", &["task"]),
    (ShaderKind::Mesh, "mesh", &["mesh"]),
    (ShaderKind::RayGeneration, "ray generation", &["rgen", "raygen"]),
    (ShaderKind::Intersection, "intersection", &["rint", "intersect"]),
    (ShaderKind::AnyHit, "any-hit", &["rahit"]),
    (ShaderKind::ClosestHit, "closest-hit", &["rchit", "closest"]),
    (ShaderKind::Miss, "miss", &["rmiss"]),
    (ShaderKind::Callable, "callable", &["rcall"]),
];

#[doc(hidden)]
impl Stage {
    pub fn kind(self) -> ShaderKind {
        STAGES[self as usize].0
    }

    pub fn of_kind(kind: ShaderKind) -> Option<Self> {
        use Stage::*;
        let graphics =
            [Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment, Task, Mesh];
        let others = [Compute, RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
        graphics.into_iter().chain(others).find(|stage| stage.kind() == kind)
    }

    /// As in "a tessellation control shader".
    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    /// Such as "an any-hit shader".
    pub fn a_shader(self) -> String {
        let article = if matches!(self, Self::AnyHit | Self::Intersection) { "an" } else { "a" };
        format!("{article} {self} shader")
    }

    pub fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }

    #[inline]
    pub fn is_ray_tracing(self) -> bool {
        STAGES[self as usize].0.is_ray_tracing()
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl ShaderKind {
    /// Takes Direct3D's and Vulkan's names and the usual short ones, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| {
            let mut names = kind.file_names().iter().copied().chain(kind.profile());
            kind.name().eq_ignore_ascii_case(name) || names.any(|it| it.eq_ignore_ascii_case(name))
        })
    }

    /// From one of the last two extensions: `a.frag`, `a.frag.glsl`, `A.PS.HLSL`.
    pub fn from_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        let extensions = name.split_once('.')?.1.rsplit('.').take(2);
        extensions.filter_map(Self::from_name).find(|&kind| kind != Self::Node)
    }

    /// The prefix of the profile name (`ps` in `ps_6_0`), for the kinds that a whole program can be.
    pub fn profile(self) -> Option<&'static str> {
        Some(match self {
            Self::Pixel => "ps",
            Self::Vertex => "vs",
            Self::Geometry => "gs",
            Self::Hull => "hs",
            Self::Domain => "ds",
            Self::Compute => "cs",
            Self::Library => "lib",
            Self::Mesh => "ms",
            Self::Amplification => "as",
            _ => return None,
        })
    }

    #[doc(hidden)]
    pub fn glslang_extension(self) -> Option<&'static str> {
        self.file_names().first().copied()
    }

    #[inline]
    pub fn is_ray_tracing(self) -> bool {
        (Self::RayGeneration..=Self::Callable).contains(&self)
    }

    fn file_names(self) -> &'static [&'static str] {
        STAGES.iter().find(|row| row.0 == self).map_or(&[], |row| row.2)
    }
}
