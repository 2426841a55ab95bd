//! Root signatures: which registers a pipeline's root parameters and tables cover.

mod derive;
mod format;
mod rules;
mod text;

use bitflags::bitflags;

pub use derive::{CbvRegister, DeriveOptions};
pub use rules::{Fault, Item};
pub use text::TextError;

use crate::PartName;
use crate::digest::Digest;
use crate::enums::{ResourceClass, Visibility};
use crate::error::{ReadError, WriteError};
use crate::flags::ShaderFlags;
use crate::layout::{Container, write_container};

/// Spaces from here up belong to the runtime.
const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;

/// The discriminant is the first word of the part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RootVersion {
    /// Stores no [`DescriptorFlags`]: all is volatile.
    V1_0 = 1,
    #[default]
    V1_1 = 2,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RootSignature {
    pub version: RootVersion,
    pub flags: RootFlags,
    pub parameters: Vec<RootParameter>,
    pub static_samplers: Vec<StaticSampler>,
}

bitflags! {
    /// `D3D12_ROOT_SIGNATURE_FLAGS`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct RootFlags: u32 {
        const ALLOW_INPUT_LAYOUT = 0x1;
        const DENY_VERTEX = 0x2;
        const DENY_HULL = 0x4;
        const DENY_DOMAIN = 0x8;
        const DENY_GEOMETRY = 0x10;
        const DENY_PIXEL = 0x20;
        const ALLOW_STREAM_OUTPUT = 0x40;
        const LOCAL = 0x80;
        const DENY_AMPLIFICATION = 0x100;
        const DENY_MESH = 0x200;
        const RESOURCE_HEAP_INDEXED = 0x400;
        const SAMPLER_HEAP_INDEXED = 0x800;
    }

    /// What an application promises about descriptors and the data behind them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct DescriptorFlags: u32 {
        const DESCRIPTORS_VOLATILE = 0x1;
        const DATA_VOLATILE = 0x2;
        const DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4;
        const DATA_STATIC = 0x8;
        const DESCRIPTORS_STATIC_KEEPING_BOUNDS_CHECKS = 0x10000;
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootParameter {
    pub visibility: Visibility,
    pub binding: RootBinding,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RootBinding {
    Table(Vec<DescriptorRange>),
    /// A constant buffer whose `count` words lie in the root arguments themselves.
    Constants {
        space: u32,
        register: u32,
        count: u32,
    },
    /// A buffer given by its address. The class is never `Sampler`.
    Descriptor {
        class: ResourceClass,
        space: u32,
        register: u32,
        flags: DescriptorFlags,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DescriptorRange {
    pub class: ResourceClass,
    pub space: u32,
    pub register: u32,
    /// `None` for an unbounded range.
    pub count: Option<u32>,
    pub flags: DescriptorFlags,
    /// In descriptors from the start of the table; `None` to follow the range before.
    pub offset: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StaticSampler {
    /// The first ten words of a `D3D12_STATIC_SAMPLER_DESC`, from the filter to the greatest LOD.
    pub state: [u32; 10],
    pub space: u32,
    pub register: u32,
    pub visibility: Visibility,
}

impl RootFlags {
    /// What allows the heaps that a shader indexes.
    fn for_heaps(shader: ShaderFlags) -> Self {
        let mut flags = Self::empty();
        flags
            .set(Self::RESOURCE_HEAP_INDEXED, shader.contains(ShaderFlags::RESOURCE_HEAP_INDEXING));
        flags.set(Self::SAMPLER_HEAP_INDEXED, shader.contains(ShaderFlags::SAMPLER_HEAP_INDEXING));
        flags
    }
}

impl DescriptorFlags {
    /// No promises, which is how version 1.0 treats every range.
    pub fn volatile(class: ResourceClass) -> Self {
        match class {
            ResourceClass::Sampler => Self::DESCRIPTORS_VOLATILE,
            _ => Self::DESCRIPTORS_VOLATILE | Self::DATA_VOLATILE,
        }
    }
}

impl RootSignature {
    /// The most words of root arguments that Direct3D allows.
    pub const MOST_WORDS: u64 = 64;

    /// The words of root arguments that the parameters take.
    pub fn words(&self) -> u64 {
        let cost = |parameter: &RootParameter| match parameter.binding {
            RootBinding::Table(_) => 1,
            RootBinding::Constants { count, .. } => u64::from(count),
            RootBinding::Descriptor { .. } => 2,
        };
        self.parameters.iter().map(cost).sum()
    }

    /// The contents of an RTS0 part.
    pub fn to_part(&self) -> Vec<u8> {
        let mut part = Vec::new();
        self.write(&mut part);
        part
    }

    /// A signed container with nothing else in it, as `CreateRootSignature` takes.
    pub fn to_container(&self) -> Result<Vec<u8>, WriteError> {
        let mut bytes = write_container([(PartName::ROOT_SIGNATURE, &*self.to_part())])?;
        Digest::Real.store(&mut bytes);
        Ok(bytes)
    }

    /// A copy of a shader's container with this as its root signature. The bitcode moves.
    pub fn embed(&self, shader: &Container, digest: Digest) -> Result<Vec<u8>, WriteError> {
        if shader.part(PartName::RUNTIME_DATA).is_some() {
            return Err(WriteError::RootSignature("a library cannot hold one".into()));
        }
        let own = self.to_part();
        let kept = shader.parts.iter().filter(|part| part.name != PartName::ROOT_SIGNATURE);
        let mut parts: Vec<_> = kept.map(|part| (part.name, part.data)).collect();
        let place = parts
            .iter()
            .position(|&(name, _)| name == PartName::PIPELINE_STATE)
            .map_or(0, |at| at + 1);
        parts.insert(place, (PartName::ROOT_SIGNATURE, &own));
        let mut bytes = write_container(parts)?;
        digest.store(&mut bytes);
        Ok(bytes)
    }

    /// The root signature in a container, if it has one.
    pub fn of_container(container: &Container) -> Result<Option<Self>, ReadError> {
        container.part(PartName::ROOT_SIGNATURE).map(|part| Self::read(part.data)).transpose()
    }
}
