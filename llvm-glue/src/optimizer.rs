//! Running LLVM's passes: a chosen few through managers that are kept, or any by name.

use crate::{FunctionExt, FunctionValue, Module, Pass, shim};
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use std::ffi::CStr;

/// The pass and analysis managers, which are costly to make and so serve many compiles.
pub struct Optimizer(*mut shim::DxilcOptimizer);

// SAFETY: between calls of `run` the managers refer to no context, and LLVM ties them to no thread.
unsafe impl Send for Optimizer {}

impl Default for Optimizer {
    fn default() -> Self {
        Self(shim::dxilc_optimizer_new())
    }
}

impl Drop for Optimizer {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `dxilc_optimizer_new`, and has no other owner.
        unsafe { shim::dxilc_optimizer_delete(self.0) }
    }
}

impl Optimizer {
    /// Runs the passes in order. They share analyses, which are dropped at the end.
    /// Returns whether the function may have changed. **Frees** any of its instructions and blocks.
    pub fn run(&mut self, function: FunctionValue<'_>, passes: &[Pass]) -> bool {
        assert!(!function.is_declaration());
        let mut changed = false;
        for &pass in passes {
            // SAFETY: the function has a body, and the build asserts that the shim has each `Pass`.
            changed |= unsafe { shim::dxilc_optimizer_run(self.0, function, pass) };
        }
        // SAFETY: `&mut self` means that no pass is running.
        unsafe { shim::dxilc_optimizer_forget(self.0) };
        changed
    }
}

/// Runs a pipeline in the syntax of `opt -passes`. A program that calls this links all of LLVM's passes.
/// **Frees** anything in the module.
pub fn run_pipeline(module: &Module<'_>, pipeline: &str) -> Result<(), String> {
    // SAFETY: the text is passed with its length, and the message is copied before it is freed.
    unsafe {
        let error = shim::dxilc_run_pipeline(module.raw(), pipeline.as_ptr(), pipeline.len());
        if error.is_null() {
            return Ok(());
        }
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}
