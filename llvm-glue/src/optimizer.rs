//! Running LLVM's passes: a chosen few through managers that are kept, or any by name.

use crate::{Function, Module, llvm, shim};
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use llvm_sys::transforms::pass_builder::*;
use std::ffi::{CStr, CString};

/// Mirrors `PassKind` in `shim/passes.cpp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Pass {
    Sroa,
    EarlyCse,
    SimplifyCfg,
    Sccp,
    /// Without partial redundancy elimination, which makes phis of calls.
    Gvn,
    Licm,
    RotateLoops,
    /// Those with a hint.
    UnrollLoops,
    /// Short loops without one.
    UnrollSmall,
    Adce,
    LowerSwitch,
    /// Takes no switch.
    FixIrreducible,
    /// Takes no switch.
    UnifyLoopExits,
}

/// The pass and analysis managers, which are costly to make and so serve many compiles.
pub struct Optimizer(*mut shim::DxilcOptimizer);

// SAFETY: between calls of `run` the managers refer to no context, and LLVM ties them to no thread.
unsafe impl Send for Optimizer {}

impl Default for Optimizer {
    fn default() -> Self {
        Self(llvm!(shim::dxilc_optimizer_new()))
    }
}

impl Drop for Optimizer {
    fn drop(&mut self) {
        llvm!(shim::dxilc_optimizer_delete(self.0));
    }
}

impl Optimizer {
    /// Runs the passes in order. They share analyses, which are dropped at the end.
    /// Returns whether the function may have changed.
    pub fn run(&mut self, function: Function<'_>, passes: &[Pass]) -> bool {
        assert!(!function.is_declaration());
        let mut changed = false;
        for &pass in passes {
            changed |= llvm!(shim::dxilc_optimizer_run(self.0, function.raw(), pass as u8));
        }
        llvm!(shim::dxilc_optimizer_forget(self.0));
        changed
    }
}

/// Runs a pipeline in the syntax of `opt -passes`. A program that calls this links all of LLVM's passes.
pub fn run_pipeline(module: &Module<'_>, pipeline: &str) -> Result<(), String> {
    let pipeline =
        CString::new(pipeline).map_err(|_| "the pipeline has a NUL character".to_owned())?;
    // SAFETY: the options live across the call, LLVM allows a null target machine, and the message is
    // copied before it is freed.
    unsafe {
        let options = LLVMCreatePassBuilderOptions();
        LLVMPassBuilderOptionsSetLoopVectorization(options, 0);
        LLVMPassBuilderOptionsSetLoopInterleaving(options, 0);
        LLVMPassBuilderOptionsSetSLPVectorization(options, 0);
        let error = LLVMRunPasses(module.raw(), pipeline.as_ptr(), std::ptr::null_mut(), options);
        LLVMDisposePassBuilderOptions(options);
        if error.is_null() {
            return Ok(());
        }
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}
