//! What a caller can choose about the DXIL that is emitted.

use dxilc_container::{ResourceClass, Version};
use dxilc_shader_ir::{Interface, ShaderModel};

#[derive(Clone, Debug)]
pub struct Options<'a> {
    /// A fixed model. Without one, the lowest that the shader needs is taken.
    pub model: Option<ShaderModel>,
    pub validator: Version,
    pub registers: Registers<'a>,
    /// Inputs that no code reads stay in the signature, as with DXC.
    pub keep_unread_inputs: bool,
    /// Whether the DXIL that DXC made of HLSL keeps its registers.
    pub dxc_packing: bool,
    /// Whether valid code is rewritten where some reader of DXIL gets it wrong.
    pub workarounds: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            model: None,
            validator: Version::validator(8),
            registers: Registers::default(),
            keep_unread_inputs: false,
            dxc_packing: false,
            workarounds: true,
        }
    }
}

impl Options<'_> {
    /// The model that is asked for, or else the one that a shader from DXIL has.
    pub(crate) fn fixed_model(&self, interface: &Interface) -> Option<ShaderModel> {
        self.model.or_else(|| interface.original.as_ref()?.kept_model())
    }
}

/// How bindings become registers. By default the set is the space and the binding is the register.
#[derive(Clone, Debug)]
pub struct Registers<'a> {
    /// The last entry that fits a resource decides its register; `flat` and `shifts` then do not apply.
    pub map: &'a [RegisterMapping],
    pub flat: Option<FlatRegisters>,
    /// The last entry that fits a resource applies.
    pub shifts: &'a [RegisterShift],
    /// Storage images that are declared read-only become SRVs.
    pub declared_read_only_images_as_srvs: bool,
    /// Storage images and buffers that the shader never writes become SRVs.
    pub inferred_read_only_as_srvs: bool,
    pub push_constants: Register,
    pub runtime_data: Register,
    pub shader_record: Register,
    pub printf_buffer: Register,
}

impl Default for Registers<'_> {
    fn default() -> Self {
        Self {
            map: &[],
            flat: None,
            shifts: &[],
            declared_read_only_images_as_srvs: false,
            inferred_read_only_as_srvs: false,
            push_constants: Register { space: 30, register: 0 },
            runtime_data: Register { space: 31, register: 0 },
            shader_record: Register { space: 29, register: 0 },
            printf_buffer: Register { space: 28, register: 0 },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub space: u32,
    pub register: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterMapping {
    pub set: u32,
    pub binding: u32,
    /// `None` fits every class.
    pub class: Option<ResourceClass>,
    pub to: Register,
}

/// Puts every set in one space, at the register `set * per_set + binding * per_binding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlatRegisters {
    pub space: u32,
    pub per_set: u32,
    pub per_binding: u32,
}

/// Adds a number to the registers of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterShift {
    pub class: ResourceClass,
    /// `None` fits every set.
    pub set: Option<u32>,
    pub by: i64,
}
