//! Tests of the front ends through the crate's public interface.

mod binding;
mod detection;
mod dxc;
mod errors;
mod files;
mod hlsl;
mod languages;
mod reflect;

use dxilc_frontends::{Error, HlslFrontend, Options, Translation, Translator};
use dxilc_harness::tools;
use std::path::Path;
use std::sync::LazyLock;

const BOTH: [HlslFrontend; 2] = [HlslFrontend::Glslang, HlslFrontend::Dxc];

static TRANSLATOR: LazyLock<Translator> =
    LazyLock::new(|| Translator::with_dxc(tools::dxc_library().unwrap()));

fn through(frontend: HlslFrontend) -> Options {
    let mut options = Options::default();
    options.hlsl_frontend = frontend;
    options
}

fn attempt(
    path: impl AsRef<Path>,
    source: impl AsRef<[u8]>,
    options: &Options,
) -> Result<Translation, Error> {
    TRANSLATOR.translate(path.as_ref(), source.as_ref(), options)
}

/// Translates, and has spirv-val check the result.
fn translate(path: impl AsRef<Path>, source: impl AsRef<[u8]>, options: &Options) -> Translation {
    let translation = attempt(path, source, options).unwrap_or_else(|error| panic!("{error}"));
    // spirv-val judges the same modules on Linux.
    if cfg!(windows) {
        return translation;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, tools::bytes(&translation.spirv)).unwrap();
    // Direct3D's layouts are not Vulkan's, and the lowering takes resources in variables.
    let flags = ["--target-env", "vulkan1.3", "--skip-block-layout", "--before-hlsl-legalization"];
    let mut command = std::process::Command::new(tools::spirv_tool("spirv-val").unwrap());
    tools::run(command.args(flags).arg(file.path())).unwrap_or_else(|error| panic!("{error}"));
    translation
}
