//! What the harness asks of a compiler, and what it takes back.

use serde::{Deserialize, Serialize};

use super::pipelines::random_pipeline;

/// A shader stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stage {
    Vertex,
    TessControl,
    TessEval,
    Geometry,
    Task,
    Mesh,
    Fragment,
    Compute,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

/// Each stage's name in a test, in glslang and in a DXC profile, and its SPIR-V execution model.
const STAGES: [(Stage, &str, &str, &str, u32); 14] = [
    (Stage::Vertex, "vertex", "vert", "vs", 0),
    (Stage::TessControl, "tess-control", "tesc", "hs", 1),
    (Stage::TessEval, "tess-eval", "tese", "ds", 2),
    (Stage::Geometry, "geometry", "geom", "gs", 3),
    (Stage::Task, "task", "task", "as", 5364),
    (Stage::Mesh, "mesh", "mesh", "ms", 5365),
    (Stage::Fragment, "fragment", "frag", "ps", 4),
    (Stage::Compute, "compute", "comp", "cs", 5),
    (Stage::RayGeneration, "ray-generation", "rgen", "lib", 5313),
    (Stage::Intersection, "intersection", "rint", "lib", 5314),
    (Stage::AnyHit, "any-hit", "rahit", "lib", 5315),
    (Stage::ClosestHit, "closest-hit", "rchit", "lib", 5316),
    (Stage::Miss, "miss", "rmiss", "lib", 5317),
    (Stage::Callable, "callable", "rcall", "lib", 5318),
];

impl Stage {
    pub(super) fn named(name: &str) -> Option<Self> {
        STAGES.iter().find(|row| row.1 == name || row.2 == name).map(|row| row.0)
    }

    pub(super) fn of_execution_model(model: u32) -> Option<Self> {
        STAGES.iter().find(|row| row.4 == model).map(|row| row.0)
    }

    /// The stage as a test file spells it.
    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub(super) fn glslang_name(self) -> &'static str {
        STAGES[self as usize].2
    }

    pub(super) fn dxc_profile(self) -> &'static str {
        STAGES[self as usize].3
    }

    pub(super) fn traces_rays(self) -> bool {
        self >= Self::RayGeneration
    }
}

/// How hard the compiler optimizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// `-O0`.
    Unoptimized,
    /// The compiler's own choice of passes.
    Default,
    /// LLVM's `default<O3>` pipeline.
    LlvmO3,
    /// LLVM's `default<Os>` pipeline.
    LlvmOs,
    /// The [`random_pipeline`] with this seed.
    Random(u64),
    /// `-O1`.
    O1,
    /// `-O3`.
    O3,
}

impl Level {
    /// The levels at which every test runs: `-O0` to `-O3`, and LLVM's `default<O3>`.
    pub const ALL: &[Self] = &[Self::Unoptimized, Self::O1, Self::Default, Self::O3, Self::LlvmO3];

    /// The pipeline that this level gives to `--passes`, if it is one of LLVM's.
    pub fn pipeline(self) -> Option<String> {
        match self {
            Self::Unoptimized | Self::O1 | Self::Default | Self::O3 => None,
            Self::LlvmO3 => Some("default<O3>".into()),
            Self::LlvmOs => Some("default<Os>".into()),
            Self::Random(seed) => Some(random_pipeline(seed)),
        }
    }

    /// The words that choose this level on dxilc's command line.
    pub fn flags(self) -> Vec<String> {
        match self.pipeline() {
            Some(pipeline) => vec!["--passes".into(), pipeline],
            None if self == Self::Default => Vec::new(),
            None => vec![self.to_string()],
        }
    }
}

impl std::fmt::Display for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unoptimized => f.write_str("-O0"),
            Self::O1 => f.write_str("-O1"),
            Self::O3 => f.write_str("-O3"),
            Self::Default => f.write_str("the default level"),
            Self::LlvmO3 => f.write_str("default<O3>"),
            Self::LlvmOs => f.write_str("default<Os>"),
            Self::Random(seed) => write!(f, "random pipeline {seed}"),
        }
    }
}

/// The shaders of one dispatch, draw or trace, to be compiled.
#[derive(Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// Each shader's stage and SPIR-V. Those of a draw are in pipeline order.
    pub modules: Vec<(Stage, &'a [u32])>,
    /// The shaders as files, in place of `modules`, for every [`Input`](super::Input) but SPIR-V.
    pub files: &'a [File],
    /// Whether the test wants the stages compiled together.
    pub link: bool,
    /// The words of the test's `flags` lines.
    pub flags: &'a [String],
    /// Specialization constants.
    pub constants: &'a [Constant],
    /// The optimization level.
    pub level: Level,
}

/// One shader, as the command would read it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// The end of its name, which tells the stage and the language: `frag.hlsl`, `comp.dxil`.
    pub ending: String,
    /// Its text, its SPIR-V or its container.
    pub bytes: Vec<u8>,
    /// The flags for this file alone.
    pub flags: Vec<String>,
}

impl File {
    pub(super) fn new(stage: Stage, language: &str, bytes: Vec<u8>, flags: Vec<String>) -> Self {
        let is_library = stage.traces_rays() && language == "hlsl";
        let stage = if is_library { "lib" } else { stage.glslang_name() };
        Self { ending: format!("{stage}.{language}"), bytes, flags }
    }
}

/// The value of a specialization constant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constant {
    /// Its `SpecId`.
    pub id: u32,
    /// The value's bits.
    pub bits: u64,
}

/// One compiled shader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Compiled {
    /// The DXIL container.
    pub container: Vec<u8>,
    /// Where the resources went. One that is not listed has its set as space and its binding as register.
    pub placements: Vec<Placement>,
}

/// The first register of the resource at a Vulkan set and binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    pub set: u32,
    pub binding: u32,
    pub class: Class,
    pub space: u32,
    pub register: u32,
}

/// A class of Direct3D register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Srv,
    Uav,
    Cbv,
    Sampler,
}

impl Class {
    pub(super) fn of(class: dxilc_container::ResourceClass) -> Self {
        [Self::Srv, Self::Uav, Self::Cbv, Self::Sampler][class as usize]
    }
}

/// A compiler: gives one container for each shader of the request, in their order, or a message.
pub type Compile<'a> = dyn Fn(&Request) -> Result<Vec<Compiled>, String> + 'a;
