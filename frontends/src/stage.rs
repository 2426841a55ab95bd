//! Stages, and the names, profiles and pragmas that tell them.

use crate::{Error, ErrorKind};
use std::path::Path;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Amplification,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    /// Every function of an HLSL file that has a `shader` attribute.
    Library,
}

/// Each stage with the prefix of its profile, glslang's file extension, and its other names.
const NAMES: &[(Stage, &str, &str, &[&str])] = &[
    (Stage::Library, "lib", "lib", &["library"]),
    (Stage::Vertex, "vs", "vert", &["vs", "vsh", "vertex"]),
    (Stage::Hull, "hs", "tesc", &["hs", "hull", "tesscontrol", "tess-ctrl"]),
    (Stage::Domain, "ds", "tese", &["ds", "domain", "tesseval", "tess-eval"]),
    (Stage::Geometry, "gs", "geom", &["gs", "gsh", "geometry"]),
    (Stage::Pixel, "ps", "frag", &["ps", "fs", "psh", "fsh", "pixel", "fragment"]),
    (Stage::Compute, "cs", "comp", &["cs", "csh", "compute"]),
    (Stage::Amplification, "as", "task", &["as", "amplification"]),
    (Stage::Mesh, "ms", "mesh", &["ms"]),
    (Stage::RayGeneration, "lib", "rgen", &["raygen", "raygeneration"]),
    (Stage::Intersection, "lib", "rint", &["intersect", "intersection"]),
    (Stage::AnyHit, "lib", "rahit", &["anyhit"]),
    (Stage::ClosestHit, "lib", "rchit", &["closest", "closesthit"]),
    (Stage::Miss, "lib", "rmiss", &["miss"]),
    (Stage::Callable, "lib", "rcall", &["callable"]),
];

impl Stage {
    /// Takes Direct3D's and Vulkan's names and the usual short ones, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = &*name.to_ascii_lowercase();
        NAMES.iter().find(|row| row.2 == name || row.3.contains(&name)).map(|row| row.0)
    }

    /// From one of the last two extensions: `a.frag`, `a.frag.glsl`, `A.PS.HLSL`.
    pub fn from_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        name.split_once('.')?.1.rsplit('.').take(2).find_map(Self::from_name)
    }

    /// The `ps` of `ps_6_0`.
    pub(crate) fn profile_prefix(self) -> &'static str {
        NAMES.iter().find(|row| row.0 == self).map_or("lib", |row| row.1)
    }
}

/// Whether this is one of glslang's extensions, such as `frag`.
pub(crate) fn is_glslang_extension(extension: &str) -> bool {
    NAMES[1..].iter().any(|row| row.2 == extension)
}

/// glslc's `#pragma shader_stage(vertex)`, unless several of them disagree.
pub(crate) fn from_pragma(text: &str) -> Option<Stage> {
    let mut stages = text.lines().filter_map(|line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("pragma")?;
        let rest =
            rest.trim_start().strip_prefix("shader_stage")?.trim_start().strip_prefix('(')?;
        Stage::from_name(rest.split_once(')')?.0.trim())
    });
    stages.next().filter(|&first| stages.all(|stage| stage == first))
}

/// What `-T` names, such as `ps_6_2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    pub stage: Stage,
    /// Major and minor. Models 4 and 5 become 6.0, as in DXC.
    pub model: (u8, u8),
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let text = text.to_ascii_lowercase();
            let [prefix, major, minor] = text.split('_').collect::<Vec<_>>()[..] else {
                return None;
            };
            let stage = NAMES.iter().find(|row| row.1 == prefix)?.0;
            match (major.parse().ok()?, minor.parse().ok()?) {
                (4u8 | 5, 0 | 1) => Some(Self { stage, model: (6, 0) }),
                model @ (6, 0..16) => Some(Self { stage, model }),
                _ => None,
            }
        };
        parse().ok_or_else(|| {
            let message = format!(
                "`{text}` is not a profile: expected vs, ps, cs, gs, hs, ds, ms, as or lib and a model, as in ps_6_0"
            );
            Error::new(ErrorKind::Usage, message)
        })
    }
}
