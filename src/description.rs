//! What is known of a compiled shader, for its reflection and its root signature.

use dxilc_container as dxil;
use dxilc_shader_ir as ir;

/// Both sides of a compiled shader's interface.
#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub program: dxil::Program,
    pub flags: dxil::ShaderFlags,
    pub interface: ir::Interface,
    pub has_stream_output: bool,
    /// The root signature that the input brought along, stored in the container or not.
    pub own_root_signature: Option<dxil::RootSignature>,
    /// For each resource of the interface that is used, its index in the program.
    pub resource_indices: Vec<Option<usize>>,
}

impl Description {
    pub fn resources(&self) -> impl Iterator<Item = (&ir::Resource, &dxil::Resource)> {
        let pairs = self.interface.resources.iter().zip(&self.resource_indices);
        pairs.filter_map(|(source, index)| Some((source, &self.program.resources[(*index)?])))
    }

    pub fn requires_runtime_data(&self) -> bool {
        self.resources().any(|(source, _)| source.binding == ir::Binding::RuntimeData)
    }
}
