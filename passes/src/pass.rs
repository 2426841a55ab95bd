//! What a pass is, and what it is given.

use crate::Options;
use crate::analysis::survey::Survey;
use crate::editor::Editor;
use dxilc_llvm_glue::{Module, Optimizer};
use dxilc_ops::OpTable;
use dxilc_shader_ir::{Interface, Result, ShaderModel};

pub(crate) struct Pass {
    pub name: &'static str,
    /// A quick test: false only if the pass would do nothing.
    pub has_work: for<'c> fn(&Unit<'_, 'c>) -> bool,
    /// Returns whether the module may have changed.
    pub run: for<'c> fn(&mut Unit<'_, 'c>) -> Result<bool>,
}

pub(crate) struct Unit<'a, 'c> {
    pub module: &'a Module<'c>,
    pub interface: &'a Interface,
    pub table: &'a OpTable,
    pub options: &'a Options<'a>,
    /// As of the start of the pass.
    pub survey: &'a Survey<'c>,
    pub optimizer: &'a mut Optimizer,
    pub emulated: &'a mut Vec<(&'static str, ShaderModel)>,
}

impl<'a, 'c> Unit<'a, 'c> {
    pub fn editor(&self) -> Editor<'a, 'c> {
        Editor::new(self.module)
    }

    pub fn run_llvm(&mut self, passes: &[dxilc_llvm_glue::Pass]) -> Result<bool> {
        let functions = self.module.definitions();
        Ok(functions
            .fold(false, |changed, function| self.optimizer.run(function, passes) | changed))
    }
}
