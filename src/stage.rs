//! Shader stages.

use std::fmt;

use dxilc_shader_ir as ir;

macro_rules! stages {
    ($($(#[$doc:meta])* $name:ident,)+) => {
        /// A stage, by its name in Vulkan.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        #[allow(missing_docs)]
        pub enum Stage { $($(#[$doc])* $name,)+ }

        impl Stage {
            pub(crate) fn to_ir(self) -> ir::Stage {
                match self { $(Self::$name => ir::Stage::$name,)+ }
            }

            pub(crate) fn from_ir(stage: ir::Stage) -> Self {
                match stage { $(ir::Stage::$name => Self::$name,)+ }
            }
        }
    };
}

stages! {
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

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_ir().name())
    }
}
