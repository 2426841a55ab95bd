//! The resources of a shader, as the source declared them. Registers are assigned later.

use crate::Component;
use serde::{Deserialize, Serialize};

/// An intrinsic names a resource by its index in [`crate::Interface::resources`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Resource {
    #[serde(default)]
    pub name: String,
    pub binding: Binding,
    /// How many descriptors it has; `None` for an unsized array.
    #[serde(default = "one")]
    pub count: Option<u32>,
    pub kind: ResourceKind,
    #[serde(default)]
    pub access: Access,
    /// Writes are visible to other workgroups.
    #[serde(default)]
    pub coherent: bool,
    /// Fragments that cover one pixel access it in the order of their primitives.
    #[serde(default)]
    pub rasterizer_ordered: bool,
    /// No other binding reaches its memory.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub restrict: bool,
    /// The two words that DXIL annotated its handles with, where they follow from no declaration.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub properties: Option<[u32; 2]>,
}

fn one() -> Option<u32> {
    Some(1)
}

impl Resource {
    /// A single read-only resource.
    pub fn new(name: impl Into<String>, binding: Binding, kind: ResourceKind) -> Self {
        let access = Access::ReadOnly;
        Self {
            name: name.into(),
            binding,
            count: Some(1),
            kind,
            access,
            coherent: false,
            rasterizer_ordered: false,
            restrict: false,
            properties: None,
        }
    }

    /// Whether it is a uniform buffer that a host could bind as root constants, which are 256 bytes in all.
    pub fn fits_in_root(&self) -> bool {
        self.count == Some(1) && matches!(self.kind, ResourceKind::Uniforms { size: ..=256 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Binding {
    Descriptor {
        set: u32,
        binding: u32,
    },
    /// Takes the lowest register that is free in its class and set, as in HLSL without `register`.
    /// `order` ranks such resources.
    Unassigned {
        set: u32,
        order: u32,
    },
    /// The resource with this index in the [original](crate::Original), whose declaration stays.
    Declared(u32),
    PushConstants,
    /// What Vulkan gives a shader and D3D12 does not: see [`crate::runtime_data`].
    RuntimeData,
    ShaderRecord,
    /// The buffer that debug printf appends to.
    Printf,
    /// The descriptor heap itself, of samplers or of resources. The intrinsic's index counts from its start.
    Heap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// Uniforms, samplers, sampled images and storage buffers declared read-only.
    #[default]
    ReadOnly,
    /// A storage image declared read-only, or such a buffer that others may write.
    /// It is a UAV unless the options say otherwise.
    ReadOnlyStorage,
    ReadWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ResourceKind {
    /// `size` is in bytes.
    Uniforms {
        size: u32,
    },
    /// Addressed by bytes.
    Buffer,
    /// Addressed by element, and by bytes within it.
    StructuredBuffer {
        stride: u32,
    },
    /// `channels` is 1 to 4.
    Image {
        shape: ImageShape,
        texel: Component,
        channels: u8,
        range: TexelRange,
    },
    Sampler {
        compare: bool,
    },
    AccelerationStructure,
}

impl ResourceKind {
    /// DXIL's number for it.
    pub fn number(self) -> u8 {
        use ImageShape::*;
        match self {
            Self::Image { shape, .. } => match shape {
                D1 => 1,
                D2 => 2,
                D2Multisampled => 3,
                D3 => 4,
                Cube => 5,
                D1Array => 6,
                D2Array => 7,
                D2MultisampledArray => 8,
                CubeArray => 9,
                Buffer => 10,
            },
            Self::Buffer => 11,
            Self::StructuredBuffer { .. } => 12,
            Self::Uniforms { .. } => 13,
            Self::Sampler { .. } => 14,
            Self::AccelerationStructure => 16,
        }
    }
}

/// What a storage image's format says of its float texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TexelRange {
    Any,
    Unorm,
    Snorm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ImageShape {
    Buffer,
    D1,
    D1Array,
    D2,
    D2Array,
    D2Multisampled,
    D2MultisampledArray,
    D3,
    Cube,
    CubeArray,
}

/// Byte offsets in the [`Binding::RuntimeData`] buffer, which the host fills. They are Mesa's.
pub mod runtime_data {
    pub const FIRST_VERTEX: u32 = 0;
    pub const BASE_INSTANCE: u32 = 4;
    /// A bit for each viewport: 16 for Y, then 16 for Z.
    pub const FLIP_MASKS: u32 = 12;
    pub const DRAW_INDEX: u32 = 16;
    pub const VIEWPORT_SIZE: u32 = 20;
    pub const VIEW_INDEX: u32 = 28;

    pub const GROUP_COUNT: u32 = 0;
    pub const BASE_GROUP: u32 = 16;
}
