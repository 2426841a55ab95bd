//! Root signatures that fit compiled shaders.

use dxilc_container::root_signature::{
    self as dxil, CbvRegister, DeriveOptions, RootBinding, RootFlags,
};
use dxilc_container::{Program, ShaderFlags};
use dxilc_shader_ir::Binding;

use crate::description::Description;
use crate::{Diagnostic, Error, Register, RegisterClass, Result};

/// A root signature: the one that a shader brought along, or else one of version 1.1 that is derived.
///
/// In a derived one, push constants and runtime data come first, as root constants. Then each space has a table of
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
    /// A buffer that is set by its address, such as constants for which the root has no room.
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

    /// Refuses a shader as the validator would. Returns warnings of what only Direct3D refuses.
    pub(crate) fn admit(&self, program: &Program, flags: ShaderFlags) -> Result<Vec<Diagnostic>> {
        let faults = self.0.faults().into_iter().map(|fault| fault.message);
        let misfits = Vec::from_iter(faults.chain(self.0.misfits(program))).join("; ");
        if !misfits.is_empty() {
            return Err(Error::invalid(format!(
                "the root signature does not fit the shader: {misfits}"
            )));
        }
        let late = self.0.runtime_faults(flags).into_iter();
        Ok(late
            .map(|it| Diagnostic::new(format!("Direct3D refuses the root signature: {it}")))
            .collect())
    }

    pub(crate) fn brought_by(shaders: &[&Description]) -> Result<Option<Self>> {
        let mut all = shaders.iter().filter_map(|shader| shader.own_root_signature.as_ref());
        let Some(first) = all.next() else { return Ok(None) };
        if all.any(|other| other != first) {
            return Err(Error::invalid("the shaders have different root signatures of their own"));
        }
        let signature = Self(first.clone());
        shaders.iter().try_for_each(|it| signature.admit(&it.program, it.flags).map(drop))?;
        Ok(Some(signature))
    }

    /// A signed container, as `ID3D12Device::CreateRootSignature` takes it.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_container().expect("it is far smaller than 4 GiB")
    }

    /// What the host must set before a draw or dispatch. Static samplers are not among them.
    pub fn parameters(&self) -> Vec<RootParameter> {
        let range = |next: &mut u32, range: &dxil::DescriptorRange| {
            let offset = range.offset.unwrap_or(*next);
            *next = offset.saturating_add(range.count.unwrap_or(u32::MAX));
            let first = Register { space: range.space, register: range.register };
            let class = RegisterClass::from_dxil(range.class);
            Some(DescriptorRange { class, first, count: range.count, offset })
        };
        let parameter = |parameter: &dxil::RootParameter| match parameter.binding {
            RootBinding::Table(ref ranges) => {
                RootParameter::Table(ranges.iter().scan(0, range).collect())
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
