//! How Vulkan's sets and bindings become Direct3D's spaces and registers.

use dxilc_container as container;
use dxilc_passes as passes;

/// The rules that give each resource its register. By default the set is the space and the binding
/// is the register. `docs/bindings.md` has the whole of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bindings {
    /// The last mapping that fits a resource decides; `flat` and `shifts` then do not apply to it.
    pub map: Vec<Mapping>,
    /// Puts all sets in one space.
    pub flat: Option<FlatLayout>,
    /// The last shift that fits a resource applies.
    pub shifts: Vec<Shift>,
    /// Makes an SRV of each storage image that is declared read-only. A storage buffer so declared
    /// is one anyway, unless it is coherent, volatile or aliased.
    pub declared_read_only_as_srv: bool,
    /// Makes an SRV of each storage image and storage buffer that the shader never writes.
    pub inferred_read_only_as_srv: bool,
    /// Counts input attachments of one sample among the storage images that are declared read-only,
    /// as Mesa does. Otherwise they are always SRVs.
    pub input_attachments_as_storage: bool,
    /// The constant buffer of the push constants; by default b0 in space 30.
    pub push_constants: Register,
    /// The constant buffer of the runtime data; by default b0 in space 31.
    pub runtime_data: Register,
    /// The constant buffer of a ray-tracing shader's record; by default b0 in space 29.
    pub shader_record: Register,
    /// The UAV of [`Printf::Buffer`](crate::Printf::Buffer); by default u0 in space 28.
    pub printf_buffer: Register,
}

impl Default for Bindings {
    fn default() -> Self {
        let defaults = passes::Registers::default();
        let convert = |passes::Register { space, register }| Register { space, register };
        Self {
            map: Vec::new(),
            flat: None,
            shifts: Vec::new(),
            declared_read_only_as_srv: false,
            inferred_read_only_as_srv: false,
            input_attachments_as_storage: false,
            push_constants: convert(defaults.push_constants),
            runtime_data: convert(defaults.runtime_data),
            shader_record: convert(defaults.shader_record),
            printf_buffer: convert(defaults.printf_buffer),
        }
    }
}

/// A register's number and its space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Register {
    pub space: u32,
    pub register: u32,
}

/// Each class has registers of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RegisterClass {
    /// `t`: what is only read.
    Srv,
    /// `u`: what may be written.
    Uav,
    /// `b`: constant buffers.
    Cbv,
    /// `s`: samplers.
    Sampler,
}

/// The register of one descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Mapping {
    pub set: u32,
    pub binding: u32,
    /// `None` fits every class, and so both halves of a combined image sampler.
    pub class: Option<RegisterClass>,
    pub to: Register,
}

/// One space, with each descriptor at the register `set * per_set + binding * per_binding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct FlatLayout {
    pub space: u32,
    pub per_set: u32,
    pub per_binding: u32,
}

/// Adds a number to the registers of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Shift {
    pub class: RegisterClass,
    /// `None` fits every set.
    pub set: Option<u32>,
    pub by: i64,
}

impl RegisterClass {
    pub(crate) fn to_dxil(self) -> container::ResourceClass {
        match self {
            Self::Srv => container::ResourceClass::Srv,
            Self::Uav => container::ResourceClass::Uav,
            Self::Cbv => container::ResourceClass::Cbv,
            Self::Sampler => container::ResourceClass::Sampler,
        }
    }

    pub(crate) fn from_dxil(class: container::ResourceClass) -> Self {
        match class {
            container::ResourceClass::Srv => Self::Srv,
            container::ResourceClass::Uav => Self::Uav,
            container::ResourceClass::Cbv => Self::Cbv,
            container::ResourceClass::Sampler => Self::Sampler,
        }
    }
}

impl Bindings {
    /// Lends the same rules in the form that the passes take.
    pub(crate) fn with_registers<T>(&self, work: impl FnOnce(passes::Registers<'_>) -> T) -> T {
        let convert = |Register { space, register }| passes::Register { space, register };
        let mapping = |&Mapping { set, binding, class, to }| passes::RegisterMapping {
            set,
            binding,
            class: class.map(RegisterClass::to_dxil),
            to: convert(to),
        };
        let shift =
            |&Shift { class, set, by }| passes::RegisterShift { class: class.to_dxil(), set, by };
        work(passes::Registers {
            map: &self.map.iter().map(mapping).collect::<Vec<_>>(),
            flat: self.flat.map(|FlatLayout { space, per_set, per_binding }| {
                passes::FlatRegisters { space, per_set, per_binding }
            }),
            shifts: &self.shifts.iter().map(shift).collect::<Vec<_>>(),
            declared_read_only_images_as_srvs: self.declared_read_only_as_srv,
            inferred_read_only_as_srvs: self.inferred_read_only_as_srv,
            push_constants: convert(self.push_constants),
            runtime_data: convert(self.runtime_data),
            shader_record: convert(self.shader_record),
            printf_buffer: convert(self.printf_buffer),
        })
    }
}
