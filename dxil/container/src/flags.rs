//! Names for the shader flags of the metadata, and for the feature bits of the SFI0 and RDAT parts.
//! The op table says which go together, and may have more.

use bitflags::bitflags;
use dxilc_ops::OpTable;

use crate::enums::ChosenFlag;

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

impl From<ChosenFlag> for ShaderFlags {
    fn from(flag: ChosenFlag) -> Self {
        Self::from_bits_retain(1 << flag as u8)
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
        self.features_in(OpTable::standard())
    }

    /// The minor number of the first shader model that has everything these flags stand for.
    pub fn least_model(self) -> u8 {
        self.least_model_in(OpTable::standard())
    }

    #[doc(hidden)]
    pub fn features_in(self, ops: &OpTable) -> Features {
        // Each precision has a feature only if 16-bit types are used, and then just one has.
        let mut flags = self;
        if !self.contains(Self::LOW_PRECISION) {
            flags -= Self::NATIVE_16_BIT;
        } else if self.contains(Self::NATIVE_16_BIT) {
            flags -= Self::LOW_PRECISION;
        }
        let set = ops.flags.iter().filter(|flag| flags.bits() >> flag.bit & 1 != 0);
        set.filter_map(|flag| Some(Features::from_bits_retain(1 << flag.feature_bit?))).collect()
    }

    #[doc(hidden)]
    pub fn least_model_in(self, ops: &OpTable) -> u8 {
        let models = ops.flags.iter().zip(&*ops.semantics.flag_models);
        let set = models.filter(|(flag, _)| self.bits() >> flag.bit & 1 != 0);
        let for_types =
            if self.contains(Self::LOW_PRECISION | Self::NATIVE_16_BIT) { 2 } else { 0 };
        set.fold(for_types, |least, (_, &minor)| least.max(minor))
    }
}
