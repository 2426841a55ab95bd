//! A bound resource, and the two words that describe one to `annotateHandle`.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::enums::{ComponentType, FeedbackKind, ResourceClass, ResourceKind};

/// One range of registers. Fields that do not apply to its kind stay at their defaults.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resource {
    /// For reflection; may be empty. A library's RDAT part stores it.
    pub name: String,
    /// In a library, the name of the global variable that code loads to call
    /// `createHandleForLib`. `None` elsewhere, and for a resource that no code uses.
    pub symbol: Option<String>,
    pub class: ResourceClass,
    pub kind: ResourceKind,
    pub space: u32,
    /// All ones in a library that leaves the binding to a linker; the space may then be so too.
    pub register: u32,
    /// `None` for an unbounded array.
    pub count: Option<u32>,
    /// For textures and typed buffers.
    pub element_type: ComponentType,
    /// Components in an element of a texture or typed buffer, 1 to 4.
    pub components: u8,
    /// Bytes in an element of a structured buffer.
    pub stride: u32,
    /// Log2 of a structured buffer's alignment; 0 when unknown.
    pub alignment_log2: u8,
    /// For multisampled textures; 0 when unknown.
    pub sample_count: u32,
    /// Bytes in a constant buffer. For a texture buffer, only `annotateHandle` states them.
    pub cbuffer_size: u32,
    pub feedback: FeedbackKind,
    pub comparison_sampler: bool,
    pub globally_coherent: bool,
    /// Writes stay visible when a thread is reordered. From model 6.9.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reorder_coherent: bool,
    pub has_counter: bool,
    pub rasterizer_ordered: bool,
    /// Whether a 64-bit atomic works on this UAV.
    pub atomic64_use: bool,
}

impl Default for Resource {
    fn default() -> Self {
        Self::new(ResourceClass::Srv, ResourceKind::Invalid, 0, 0)
    }
}

impl Resource {
    /// A single nameless resource. A typed one has four floats in an element.
    pub fn new(class: ResourceClass, kind: ResourceKind, space: u32, register: u32) -> Self {
        Self {
            name: String::new(),
            symbol: None,
            class,
            kind,
            space,
            register,
            count: Some(1),
            element_type: if kind.is_typed() { ComponentType::F32 } else { ComponentType::Invalid },
            components: if kind.is_typed() { 4 } else { 0 },
            stride: 0,
            alignment_log2: 0,
            sample_count: 0,
            cbuffer_size: 0,
            feedback: FeedbackKind::MinMip,
            comparison_sampler: false,
            globally_coherent: false,
            reorder_coherent: false,
            has_counter: false,
            rasterizer_ordered: false,
            atomic64_use: false,
        }
    }

    /// Whether it has registers. In a library it need not.
    pub fn is_bound(&self) -> bool {
        self.register != u32::MAX
    }

    /// The last register, as `createHandleFromBinding` and the parts give it: all ones if unbounded.
    pub fn upper_bound(&self) -> u32 {
        self.count.map_or(u32::MAX, |count| self.register.wrapping_add(count).wrapping_sub(1))
    }

    pub fn registers(&self) -> RangeInclusive<u32> {
        self.register..=self.upper_bound()
    }

    /// The two words of `dx.types.ResourceProperties`, the constant that `annotateHandle` takes.
    pub fn properties(&self) -> [u32; 2] {
        let is_uav = self.class == ResourceClass::Uav;
        let is_structured = self.kind == ResourceKind::StructuredBuffer;
        let comparison_or_counter = match self.class {
            ResourceClass::Sampler => self.comparison_sampler,
            _ => is_uav && self.has_counter,
        };
        let basic = self.kind as u32
            | u32::from(if is_structured { self.alignment_log2 & 0xf } else { 0 }) << 8
            | u32::from(is_uav) << 12
            | u32::from(is_uav && self.rasterizer_ordered) << 13
            | u32::from(is_uav && self.globally_coherent) << 14
            | u32::from(comparison_or_counter) << 15
            | u32::from(is_uav && self.reorder_coherent) << 16;
        let detail = match self.kind {
            _ if self.class == ResourceClass::Cbv => self.cbuffer_size,
            ResourceKind::TBuffer => self.cbuffer_size,
            ResourceKind::StructuredBuffer => self.stride,
            kind if kind.is_feedback() => self.feedback as u32,
            kind if kind.is_typed() => u32::from_le_bytes([
                self.element_type as u8,
                self.components,
                self.sample_count as u8,
                0,
            ]),
            _ => 0,
        };
        [basic, detail]
    }

    /// What the two words say about a resource. They hold no name and no binding.
    pub fn from_properties([basic, detail]: [u32; 2]) -> Option<Self> {
        let kind = ResourceKind::from_number(basic & 0xff)?;
        let bit = |index: u32| basic >> index & 1 != 0;
        let class = match kind {
            ResourceKind::Invalid => return None,
            ResourceKind::CBuffer => ResourceClass::Cbv,
            ResourceKind::Sampler => ResourceClass::Sampler,
            _ if bit(12) => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        };
        let mut resource = Self {
            alignment_log2: (basic >> 8 & 0xf) as u8,
            rasterizer_ordered: bit(13),
            globally_coherent: bit(14),
            reorder_coherent: bit(16),
            comparison_sampler: bit(15) && class == ResourceClass::Sampler,
            has_counter: bit(15) && class == ResourceClass::Uav,
            ..Self::new(class, kind, 0, 0)
        };
        match kind {
            ResourceKind::CBuffer | ResourceKind::TBuffer => resource.cbuffer_size = detail,
            ResourceKind::StructuredBuffer => resource.stride = detail,
            _ if kind.is_feedback() => resource.feedback = FeedbackKind::from_number(detail)?,
            _ if kind.is_typed() => {
                let [element_type, components, samples, _] = detail.to_le_bytes();
                resource.element_type = ComponentType::from_number(element_type.into())?;
                resource.components = components;
                resource.sample_count = samples.into();
            }
            _ => {}
        }
        Some(resource)
    }
}
