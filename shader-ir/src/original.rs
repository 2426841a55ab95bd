//! What a shader keeps of the DXIL that it was made from, so that the result fits wherever that did.

use crate::{Denormals, ShaderModel};
use dxilc_container::Program;
use serde::{Deserialize, Serialize};

/// It decides over the modes and varyings of the entry points, which then only describe it.
///
/// An entry point has one varying for each row of each element: its inputs, its outputs, and then its
/// patch constants or primitive outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Original {
    /// Its entry points are those of the interface, in the same order.
    pub program: Program,
    /// DXC made it for dxilc. So the model is free, and varyings get dxilc's registers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_from_source: bool,
    /// Its code has `half` or `i16`. The program says whether those are minimum-precision types.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_16_bits: bool,
    /// The words of its RTS0 part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub root_signature: Vec<u32>,
    /// A library's functions that are no entry points.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exports: Vec<Export>,
    /// The functions that another library must define, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<String>,
}

/// Like an import, it may take and give vectors and structs, and take `byref` pointers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Export {
    pub name: String,
    #[serde(default)]
    pub denormals: Option<Denormals>,
    /// It initializes static variables, and only the linker calls it.
    #[serde(default)]
    pub is_constructor: bool,
}

impl Original {
    /// Makes it one that [`is_from_source`](Self::is_from_source), which asks for no type that it does not use.
    pub fn free_model(&mut self) {
        let program = &mut self.program;
        let elements = program.entry_points.iter().flat_map(|it| it.signatures()).flatten();
        let mut types = elements
            .map(|it| it.component_type)
            .chain(program.resources.iter().map(|it| it.element_type));
        let has_16_bits = self.has_16_bits || types.any(|it| it.is_16_bit());
        program.native_16_bit &= has_16_bits;
        self.is_from_source = true;
    }

    /// The model that the result has unless another is asked for.
    pub fn kept_model(&self) -> Option<ShaderModel> {
        (!self.is_from_source).then_some(ShaderModel(self.program.shader_model.minor))
    }
}
