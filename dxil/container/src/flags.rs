//! The shader flags of the metadata, and the feature bits that the SFI0 and RDAT parts make of them.

use bitflags::bitflags;

bitflags! {
    /// The 64-bit word in an entry point's properties.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ShaderFlags: u64 {
        const DISABLE_OPTIMIZATIONS = 1 << 0;
        const DISABLE_MATH_REFACTORING = 1 << 1;
        const DOUBLES = 1 << 2;
        const EARLY_DEPTH_STENCIL = 1 << 3;
        const RAW_AND_STRUCTURED_BUFFERS = 1 << 4;
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const MSAD = 1 << 7;
        const ALL_RESOURCES_BOUND = 1 << 8;
        const LAYER_OR_VIEWPORT_FROM_ANY_STAGE = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const STENCIL_REF = 1 << 11;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_UAV_LOAD_FORMATS = 1 << 13;
        const LEVEL_9_COMPARISON_FILTERING = 1 << 14;
        const MANY_UAVS = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const MODEL_4_RAW_BUFFERS = 1 << 17;
        const RASTERIZER_ORDERED_VIEWS = 1 << 18;
        const WAVE_OPS = 1 << 19;
        const INT64_OPS = 1 << 20;
        const VIEW_ID = 1 << 21;
        const BARYCENTRICS = 1 << 22;
        const NATIVE_16_BIT = 1 << 23;
        const SHADING_RATE = 1 << 24;
        const RAYTRACING_TIER_1_1 = 1 << 25;
        const SAMPLER_FEEDBACK = 1 << 26;
        const ATOMIC64_ON_TYPED = 1 << 27;
        const ATOMIC64_ON_GROUP_SHARED = 1 << 28;
        const DERIVATIVES_IN_MESH_STAGES = 1 << 29;
        const RESOURCE_HEAP_INDEXING = 1 << 30;
        const SAMPLER_HEAP_INDEXING = 1 << 31;
        const ATOMIC64_ON_HEAP = 1 << 32;
        const UAVS_DO_NOT_ALIAS = 1 << 33;
        const ADVANCED_TEXTURE_OPS = 1 << 34;
        const WRITABLE_MSAA_TEXTURES = 1 << 35;
        const COMPARE_WITH_GRADIENT_OR_BIAS = 1 << 37;
        const EXTENDED_COMMAND_INFO = 1 << 38;
        /// Only for a function of a library, never in metadata.
        const USES_DERIVATIVES = 1 << 39;
        /// Only for a function of a library, never in metadata.
        const REQUIRES_GROUP = 1 << 40;
    }

    /// What a device must support to run a shader.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        const DOUBLES = 1 << 0;
        const MODEL_4_RAW_BUFFERS = 1 << 1;
        const UAVS_AT_EVERY_STAGE = 1 << 2;
        const MANY_UAVS = 1 << 3;
        const MINIMUM_PRECISION = 1 << 4;
        const DOUBLE_EXTENSIONS = 1 << 5;
        const MSAD = 1 << 6;
        const LEVEL_9_COMPARISON_FILTERING = 1 << 7;
        const TILED_RESOURCES = 1 << 8;
        const STENCIL_REF = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const TYPED_UAV_LOAD_FORMATS = 1 << 11;
        const RASTERIZER_ORDERED_VIEWS = 1 << 12;
        const LAYER_OR_VIEWPORT_FROM_ANY_STAGE = 1 << 13;
        const WAVE_OPS = 1 << 14;
        const INT64_OPS = 1 << 15;
        const VIEW_ID = 1 << 16;
        const BARYCENTRICS = 1 << 17;
        const NATIVE_16_BIT = 1 << 18;
        const SHADING_RATE = 1 << 19;
        const RAYTRACING_TIER_1_1 = 1 << 20;
        const SAMPLER_FEEDBACK = 1 << 21;
        const ATOMIC64_ON_TYPED = 1 << 22;
        const ATOMIC64_ON_GROUP_SHARED = 1 << 23;
        const DERIVATIVES_IN_MESH_STAGES = 1 << 24;
        const RESOURCE_HEAP_INDEXING = 1 << 25;
        const SAMPLER_HEAP_INDEXING = 1 << 26;
        const ATOMIC64_ON_HEAP = 1 << 28;
        const ADVANCED_TEXTURE_OPS = 1 << 29;
        const WRITABLE_MSAA_TEXTURES = 1 << 30;
        const COMPARE_WITH_GRADIENT_OR_BIAS = 1 << 31;
        const EXTENDED_COMMAND_INFO = 1 << 32;
        const USES_DERIVATIVES = 1 << 40;
        const REQUIRES_GROUP = 1 << 41;
    }
}

impl ShaderFlags {
    /// The flags that a compiler chooses. The validator derives all others and demands a match.
    pub const CHOSEN: Self = Self::DISABLE_OPTIMIZATIONS
        .union(Self::DISABLE_MATH_REFACTORING)
        .union(Self::EARLY_DEPTH_STENCIL)
        .union(Self::ALL_RESOURCES_BOUND)
        .union(Self::LEVEL_9_COMPARISON_FILTERING)
        .union(Self::RASTERIZER_ORDERED_VIEWS)
        .union(Self::NATIVE_16_BIT);

    pub fn features(self) -> Features {
        let mut features = Features::empty();
        macro_rules! carry_over {
            ($($name:ident)+) => { $(features.set(Features::$name, self.contains(Self::$name));)+ };
        }
        carry_over! {
            DOUBLES MODEL_4_RAW_BUFFERS UAVS_AT_EVERY_STAGE MANY_UAVS DOUBLE_EXTENSIONS MSAD
            LEVEL_9_COMPARISON_FILTERING TILED_RESOURCES STENCIL_REF INNER_COVERAGE TYPED_UAV_LOAD_FORMATS
            RASTERIZER_ORDERED_VIEWS LAYER_OR_VIEWPORT_FROM_ANY_STAGE WAVE_OPS INT64_OPS VIEW_ID BARYCENTRICS
            SHADING_RATE RAYTRACING_TIER_1_1 SAMPLER_FEEDBACK ATOMIC64_ON_TYPED ATOMIC64_ON_GROUP_SHARED
            DERIVATIVES_IN_MESH_STAGES RESOURCE_HEAP_INDEXING SAMPLER_HEAP_INDEXING ATOMIC64_ON_HEAP
            ADVANCED_TEXTURE_OPS WRITABLE_MSAA_TEXTURES COMPARE_WITH_GRADIENT_OR_BIAS EXTENDED_COMMAND_INFO
            USES_DERIVATIVES REQUIRES_GROUP
        }
        if self.contains(Self::LOW_PRECISION) {
            let native = self.contains(Self::NATIVE_16_BIT);
            features |= if native { Features::NATIVE_16_BIT } else { Features::MINIMUM_PRECISION };
        }
        features
    }

    /// The minor number of the first shader model that has everything these flags stand for.
    pub fn least_model(self) -> u8 {
        let by_model = [
            (8, Self::COMPARE_WITH_GRADIENT_OR_BIAS | Self::EXTENDED_COMMAND_INFO),
            (7, Self::ADVANCED_TEXTURE_OPS | Self::WRITABLE_MSAA_TEXTURES),
            (6, Self::ATOMIC64_ON_TYPED | Self::ATOMIC64_ON_GROUP_SHARED | Self::ATOMIC64_ON_HEAP),
            (6, Self::RESOURCE_HEAP_INDEXING | Self::SAMPLER_HEAP_INDEXING),
            (5, Self::RAYTRACING_TIER_1_1 | Self::SAMPLER_FEEDBACK),
            (4, Self::SHADING_RATE),
            (1, Self::VIEW_ID | Self::BARYCENTRICS),
        ];
        let least = by_model
            .into_iter()
            .find(|&(_, flags)| self.intersects(flags))
            .map_or(0, |(minor, _)| minor);
        if self.contains(Self::LOW_PRECISION | Self::NATIVE_16_BIT) { least.max(2) } else { least }
    }
}
