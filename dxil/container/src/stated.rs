//! What HLSL source states about an entry point, and SPIR-V has no words for.
//!
//! The front ends put it into their SPIR-V as JSON, in `OpSourceExtension`s that start with
//! [`PREFIX`]. Their strings, joined, hold one value for each entry point.

use serde::{Deserialize, Serialize};

use crate::program::Element;

pub const PREFIX: &str = "dxilc.hlsl ";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stated {
    pub entry: String,
    /// The module is a library, whatever its stages.
    pub in_library: bool,
    /// The contents of an RTS0 part.
    pub root_signature: Option<Vec<u8>>,
    pub max_tess_factor: Option<f32>,
    /// The inputs, the outputs, and the patch constants or primitive outputs; or why they are not
    /// known. A pixel shader's outputs are left out, and so is whatever takes no register.
    /// In shader IR, their presence asks for DXC's packing.
    pub signatures: Option<Result<[Vec<StatedElement>; 3], String>>,
}

/// An element as DXC would declare it, in the order of the source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StatedElement {
    /// It has no row or column yet.
    pub element: Element,
    /// For each of its scalars, row by row, the semantic index and the component that the SPIR-V
    /// gives it. The clip distances are one array there, as are the cull distances.
    pub sources: Vec<(u32, u8)>,
}
