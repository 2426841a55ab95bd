//! Pipelines in the syntax of `opt -passes`. They link all of LLVM's passes, so they are a feature.

#[cfg(not(feature = "pipelines"))]
pub use absent::*;
#[cfg(feature = "pipelines")]
pub use present::*;

#[cfg(feature = "pipelines")]
mod present {
    use dxilc::{Compiler, Optimization, Options, Pipeline};

    use crate::boundary::Result;

    pub fn optimization(passes: String) -> Result<Optimization> {
        Ok(Optimization::Pipeline(Pipeline::new(passes)))
    }

    pub fn run(
        compiler: &mut Compiler,
        ir: &[u8],
        options: &Options,
        passes: &str,
    ) -> Result<String> {
        Ok(compiler.run_passes(ir, options, passes)?)
    }
}

#[cfg(not(feature = "pipelines"))]
mod absent {
    use dxilc::{Compiler, Optimization, Options};

    use crate::boundary::{Result, Status, failure};

    const MISSING: &str = "this library was built without the feature `pipelines`";

    pub fn optimization(_: String) -> Result<Optimization> {
        Err(failure(Status::Unsupported, MISSING))
    }

    pub fn run(_: &mut Compiler, _: &[u8], _: &Options, _: &str) -> Result<String> {
        Err(failure(Status::Unsupported, MISSING))
    }
}
