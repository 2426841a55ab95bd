//! The caller's code between the passes: printing the shader, and passes of their own.

use std::fmt;
use std::sync::Arc;

use dxilc_llvm_glue::Module;
use dxilc_shader_ir as ir;

use crate::{Error, Result};

/// The steps that are made of passes, or that come before them.
const STEPS: [&str; 4] = ["lower", "import", "optimize", "legalize"];

/// Something to do during each compile: see [`Options::hooks`](crate::Options::hooks).
#[derive(Clone)]
pub struct Hook(Action);

type Printer = dyn Fn(&str, &str) + Send + Sync;
#[cfg(feature = "extension")]
type Pass = dyn Fn(&crate::inkwell::module::Module<'_>) -> Result<(), String> + Send + Sync;

#[derive(Clone)]
enum Action {
    Print(String, Arc<Printer>),
    #[cfg(feature = "extension")]
    Pass(Moment, Arc<Pass>),
}

#[cfg(feature = "extension")]
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Moment {
    BeforeOptimizing,
    AfterOptimizing,
}

impl Hook {
    /// Gives `print` a pass's name and the shader IR that it left, each time that pass has work to do.
    /// `pass` may also be `lower`, `import`, `optimize`, `legalize` or `all`.
    pub fn print_after(
        pass: &str,
        print: impl Fn(&str, &str) + Send + Sync + 'static,
    ) -> Result<Self> {
        let mut names = dxilc_passes::Pipeline::pass_names().chain(STEPS).chain(["all"]);
        if !names.any(|name| name == pass) {
            let (steps, passes) = (STEPS.join(", "), pass_names());
            let message = format!("no pass is named `{pass}`: choose all, {steps}, {passes}");
            return Err(Error::options(message));
        }
        Ok(Self(Action::Print(pass.to_owned(), Arc::new(print))))
    }

    /// Runs `pass` over shader IR in the scalar form, before dxilc optimizes it. What the pass leaves is
    /// verified as any shader IR is. An error from it ends the compile, with that message.
    #[cfg(feature = "extension")]
    pub fn before_optimizing(
        pass: impl Fn(&crate::inkwell::module::Module<'_>) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self(Action::Pass(Moment::BeforeOptimizing, Arc::new(pass)))
    }

    /// As [`before_optimizing`](Self::before_optimizing), between optimizing and legalizing.
    #[cfg(feature = "extension")]
    pub fn after_optimizing(
        pass: impl Fn(&crate::inkwell::module::Module<'_>) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self(Action::Pass(Moment::AfterOptimizing, Arc::new(pass)))
    }
}

impl fmt::Debug for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hook").finish_non_exhaustive()
    }
}

pub(crate) fn pass_names() -> String {
    dxilc_passes::Pipeline::pass_names().collect::<Vec<_>>().join(", ")
}

/// Shows the shader to the hooks that ask for it after `pass`.
pub(crate) fn print(hooks: &[Hook], pass: &str, module: &Module<'_>, interface: &ir::Interface) {
    for Hook(action) in hooks {
        match action {
            // `opt` and `emit` end with a pass that has just been shown.
            Action::Print(wanted, print)
                if wanted == pass || (wanted == "all" && !["opt", "emit"].contains(&pass)) =>
            {
                ir::write_interface(module, interface);
                print(pass, &module.to_string());
            }
            _ => {}
        }
    }
}

/// The caller's passes for this moment.
#[cfg(feature = "extension")]
pub(crate) fn passes(hooks: &[Hook], now: Moment) -> impl Iterator<Item = &Pass> {
    hooks.iter().filter_map(move |Hook(action)| match action {
        Action::Pass(moment, pass) if *moment == now => Some(&**pass),
        _ => None,
    })
}
