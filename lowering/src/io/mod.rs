//! Inputs and outputs. Each scalar of an interface variable has a [`Wire`] that says where it travels.
//!
//! Inputs are read where the shader loads them. Outputs are ordinary variables, written out at the end
//! or at each emitted vertex, since SPIR-V may read an output back and DXIL may not.

mod builtin;
mod input;
mod layout;
mod output;
mod point;

pub use output::Store;

use dxilc_shader_ir::{Modes, Varying};
use rspirv::spirv::BuiltIn;

#[derive(Clone, Copy)]
pub struct Wire {
    /// The index of its varying. A built-in that is computed, or that DXIL lacks, has none.
    pub varying: Option<u32>,
    pub component: u32,
    pub builtin: Option<BuiltIn>,
    pub signed: bool,
}

#[derive(Clone, Copy)]
pub struct IoVariable {
    pub first_wire: u32,
    /// It has an element for each vertex.
    pub arrayed: bool,
}

#[derive(Default)]
pub struct Io {
    pub varyings: Vec<Varying>,
    pub modes: Modes,
    pub wires: Vec<Wire>,
    /// Each output's variable number.
    pub outputs: Vec<(u32, IoVariable)>,
    /// As the shader declares it.
    pub workgroup_size: [u32; 3],
    /// DXIL's workgroup is one row, from which the declared shape's ids are computed.
    pub flat_workgroup: bool,
    pub has_derivatives: bool,
    pub has_interlock: bool,
    pub per_sample: bool,
    pub depth_bound: Option<dxilc_shader_ir::Meaning>,
}
