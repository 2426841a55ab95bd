//! Root signatures that fit compiled shaders.

use dxilc_container::root_signature::{
    self as dxil, CbvRegister, DeriveOptions, RootBinding, RootFlags,
};
use dxilc_shader_ir::Binding;

use crate::description::Description;
use crate::{Error, Register, RegisterClass, Result};

/// A version 1.1 root signature.
///
/// Push constants and runtime data come first, as root constants. Then each space has a table of
/// views and a table of samplers, and each unsized array a table of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootSignature(pub(crate) dxil::RootSignature);

/// One root parameter. Its index is its place in [`RootSignature::parameters`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RootParameter {
    /// A constant buffer that is set as this many 32-bit words.
    Constants { at: Register, words: u32 },
    /// A buffer that is set by its address: constants for which the root has no room.
    Descriptor { class: RegisterClass, at: Register },
    /// A descriptor table.
    Table(Vec<DescriptorRange>),
}

/// Registers that follow each other in a descriptor table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DescriptorRange {
    /// The class of the registers.
    pub class: RegisterClass,
    /// The first register.
    pub first: Register,
    /// `None` for an unsized array.
    pub count: Option<u32>,
    /// In descriptors from the start of the table.
    pub offset: u32,
}

impl RootSignature {
    pub(crate) fn covering<'a>(shaders: impl Iterator<Item = &'a Description>) -> Result<Self> {
        let (mut programs, mut constants, mut local) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_stream_output = false;
        for description in shaders {
            has_stream_output |= description.has_stream_output;
            programs.push((&description.program, description.flags));
            for (source, resource) in description.resources() {
                let register = CbvRegister { space: resource.space, register: resource.register };
                match source.binding {
                    Binding::PushConstants | Binding::RuntimeData => constants.push(register),
                    Binding::ShaderRecord => local.push(register),
                    _ => {}
                }
            }
        }
        let options = DeriveOptions { constants: &constants, local: &local };
        let mut signature =
            dxil::RootSignature::derive(&programs, options).map_err(Error::unsupported)?;
        signature.flags.set(RootFlags::ALLOW_STREAM_OUTPUT, has_stream_output);
        Ok(Self(signature))
    }

    /// A signed container, as `ID3D12Device::CreateRootSignature` takes it.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_container().expect("64 words of parameters fit a container")
    }

    /// What the host must set before a draw or dispatch.
    pub fn parameters(&self) -> Vec<RootParameter> {
        let range = |range: &dxil::DescriptorRange| DescriptorRange {
            class: RegisterClass::from_dxil(range.class),
            first: Register { space: range.space, register: range.register },
            count: range.count,
            offset: range.offset.expect("a derived range has its offset"),
        };
        let parameter = |parameter: &dxil::RootParameter| match parameter.binding {
            RootBinding::Table(ref ranges) => {
                RootParameter::Table(ranges.iter().map(range).collect())
            }
            RootBinding::Constants { space, register, count } => {
                RootParameter::Constants { at: Register { space, register }, words: count }
            }
            RootBinding::Descriptor { class, space, register, .. } => RootParameter::Descriptor {
                class: RegisterClass::from_dxil(class),
                at: Register { space, register },
            },
        };
        self.0.parameters.iter().map(parameter).collect()
    }
}
