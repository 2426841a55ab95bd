//! What is known of the inputs and outputs. Each scalar of an interface variable has a [`Wire`] that says
//! where it travels.

use dxilc_llvm_glue::Value;
use dxilc_shader_ir::{Meaning, Modes, Varying};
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
pub struct Io<'c> {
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
    /// Whether ray queries may meet opacity micromaps, if an execution mode says.
    pub meets_micromaps: Option<bool>,
    pub per_sample: bool,
    pub depth_bound: Option<Meaning>,
    /// The id of the control shader's invocation that is being lowered.
    pub invocation: Option<Value<'c>>,
}
