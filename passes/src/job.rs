//! One shader on its way through the passes, and what comes out.

use crate::Options;
use dxilc_container::{Program, RootSignature};
use dxilc_llvm_glue::Module;
use dxilc_ops::OpTable;
use dxilc_shader_ir::{Diagnostic, Interface, Result, ShaderModel};

/// Called after each pass that ran, with its name. It may change the shader.
pub type Observer<'a, 'c> = dyn FnMut(&str, &Module<'c>, &mut Interface) -> Result<()> + 'a;

pub struct Job<'a, 'c> {
    pub module: &'a Module<'c>,
    pub interface: &'a mut Interface,
    pub table: &'a OpTable,
    pub options: &'a Options<'a>,
    pub observer: Option<&'a mut Observer<'a, 'c>>,
    /// What the passes found no op for in the model, with the model that has one.
    pub emulated: Vec<(&'static str, ShaderModel)>,
}

impl<'a, 'c> Job<'a, 'c> {
    pub fn new(
        module: &'a Module<'c>,
        interface: &'a mut Interface,
        table: &'a OpTable,
        options: &'a Options<'a>,
    ) -> Self {
        Self { module, interface, table, options, observer: None, emulated: Vec::new() }
    }

    pub(crate) fn ran(&mut self, pass: &str) -> Result<()> {
        match &mut self.observer {
            Some(observer) => observer(pass, self.module, self.interface),
            None => Ok(()),
        }
    }
}

/// The description that goes with a module of `dx.op` calls.
#[derive(Clone, Debug)]
pub struct Emitted {
    pub program: Program,
    /// For each resource of the [`Interface`], its index in [`Program::resources`]. Several may share
    /// one. `None` for a descriptor heap, and for a resource that the shader does not use.
    pub resources: Vec<Option<usize>>,
    /// That of a shader which was DXIL.
    pub root_signature: Option<RootSignature>,
    pub warnings: Vec<Diagnostic>,
    /// Whether the module calls an op that belongs to no released shader model.
    pub experimental: bool,
}
