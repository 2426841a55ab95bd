//! The parts of a shader's reflection, as the structs that C reads. Their sizes are set as they are written.

use std::ffi::c_char;
use std::mem::offset_of;

use dxilc::{Origin, ResourceKind, Scalar};

use crate::boundary::Growing;
use crate::options::{CLASSES, Register, STAGES, number_of};
use crate::strings::Strings;

const NONE: u32 = u32::MAX;

/// In these lists the header's number for a member is its index plus 1.
const SCALARS: [Scalar; 4] = [Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float];
const KINDS: [ResourceKind; 19] = [
    ResourceKind::ConstantBuffer,
    ResourceKind::RawBuffer,
    ResourceKind::StructuredBuffer,
    ResourceKind::TypedBuffer,
    ResourceKind::Texture1D,
    ResourceKind::Texture1DArray,
    ResourceKind::Texture2D,
    ResourceKind::Texture2DArray,
    ResourceKind::Texture2DMs,
    ResourceKind::Texture2DMsArray,
    ResourceKind::Texture3D,
    ResourceKind::TextureCube,
    ResourceKind::TextureCubeArray,
    ResourceKind::Sampler,
    ResourceKind::ComparisonSampler,
    ResourceKind::AccelerationStructure,
    ResourceKind::TextureBuffer,
    ResourceKind::FeedbackTexture2D,
    ResourceKind::FeedbackTexture2DArray,
];

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Resource {
    size: usize,
    name: *const c_char,
    origin: u32,
    set: u32,
    binding: u32,
    class: u32,
    first: Register,
    count: u32,
    bytes: u32,
    kind: u32,
    has_counter: u32,
}

// SAFETY: it has only numbers and raw pointers, after its size.
unsafe impl Growing for Resource {
    const FIRST_SIZE: usize = offset_of!(Self, kind);
}

impl Resource {
    pub fn new(resource: &dxilc::Resource, strings: &mut Strings) -> Self {
        let (origin, set, binding) = match resource.origin {
            Origin::Descriptor { set, binding } => (1, set, binding),
            Origin::PushConstants => (2, 0, 0),
            Origin::RuntimeData => (3, 0, 0),
            Origin::ShaderRecord => (4, 0, 0),
            Origin::PrintfBuffer => (5, 0, 0),
            Origin::Unassigned => (6, 0, 0),
            _ => (0, 0, 0),
        };
        Self {
            size: 0,
            name: strings.keep(&resource.name),
            origin,
            set,
            binding,
            class: number_of(&CLASSES, resource.class),
            first: Register { space: resource.space, index: resource.register },
            count: resource.count.unwrap_or(0),
            bytes: resource.size.unwrap_or(0),
            kind: number_of(&KINDS, resource.kind),
            has_counter: resource.has_counter.into(),
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct EntryPoint {
    size: usize,
    name: *const c_char,
    pub stage: u32,
    pub workgroup_size: [u32; 3],
    element_counts: [usize; 3],
}

// SAFETY: it has only numbers and raw pointers, after its size.
unsafe impl Growing for EntryPoint {}

impl EntryPoint {
    /// With its three signatures.
    pub fn new(entry: &dxilc::EntryPoint, strings: &mut Strings) -> (Self, [Vec<Element>; 3]) {
        let signatures = [&entry.inputs, &entry.outputs, &entry.patch_or_primitive]
            .map(|rows| Vec::from_iter(rows.iter().map(|row| Element::new(row, strings))));
        let entry = Self {
            size: 0,
            name: strings.keep(&entry.name),
            stage: number_of(&STAGES, entry.stage),
            workgroup_size: entry.workgroup_size.unwrap_or_default(),
            element_counts: signatures.each_ref().map(Vec::len),
        };
        (entry, signatures)
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Element {
    size: usize,
    name: *const c_char,
    semantic: *const c_char,
    semantic_index: u32,
    location: u32,
    register: u32,
    mask: u32,
    scalar: u32,
    stream: u32,
}

// SAFETY: it has only numbers and raw pointers, after its size.
unsafe impl Growing for Element {}

impl Element {
    fn new(element: &dxilc::SignatureElement, strings: &mut Strings) -> Self {
        Self {
            size: 0,
            name: strings.keep(&element.name),
            semantic: strings.keep(&element.semantic),
            semantic_index: element.semantic_index,
            location: element.location.unwrap_or(NONE),
            register: element.register.unwrap_or(NONE),
            mask: element.mask.into(),
            scalar: number_of(&SCALARS, element.scalar),
            stream: element.stream,
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Constant {
    size: usize,
    name: *const c_char,
    bit_offsets: *const u64,
    bit_offset_count: usize,
    value: u64,
    id: u32,
    scalar: u32,
    bits: u32,
    patchable: u32,
}

// SAFETY: it has only numbers and raw pointers, after its size.
unsafe impl Growing for Constant {}

impl Constant {
    /// It points at `bit_offsets`.
    pub fn new(constant: &dxilc::SpecConstant, bit_offsets: &[u64], strings: &mut Strings) -> Self {
        Self {
            size: 0,
            name: strings.keep(&constant.name),
            bit_offsets: bit_offsets.as_ptr(),
            bit_offset_count: bit_offsets.len(),
            value: constant.value,
            id: constant.id,
            scalar: number_of(&SCALARS, constant.scalar),
            bits: constant.bits,
            patchable: constant.patchable.into(),
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Timing {
    size: usize,
    step: *const c_char,
    nanoseconds: u64,
}

// SAFETY: it has only numbers and raw pointers, after its size.
unsafe impl Growing for Timing {}

impl Timing {
    pub fn new(timing: &dxilc::Timing, strings: &mut Strings) -> Self {
        Self {
            size: 0,
            step: strings.keep(&timing.step),
            nanoseconds: timing.duration.as_nanos() as u64,
        }
    }
}
