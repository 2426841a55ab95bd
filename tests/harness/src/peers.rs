//! Builds Mesa 24.1's `spirv_to_dxil` as a shared library with Mesa's own C API.
//!
//! This needs `tests/peers` from dxilc's repository. The first call takes minutes; the library is then
//! kept beside the judges.

use std::env;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, tools};

const EXPORTS: [&str; 3] = ["spirv_to_dxil", "spirv_to_dxil_free", "spirv_to_dxil_get_version"];

/// As Mesa is shipped: without asserts, and free to inline its own functions.
const C_FLAGS: &str = "-DNDEBUG -fno-semantic-interposition";

/// The path of `libspirv_to_dxil.so` for tests: not optimized, which builds several times faster.
pub fn mesa_library() -> Result<PathBuf> {
    build("dev", "debug")
}

/// The path of `libspirv_to_dxil.so` for benchmarks.
pub fn optimized_mesa_library() -> Result<PathBuf> {
    build("release", "release")
}

fn build(profile: &str, profile_folder: &str) -> Result<PathBuf> {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("../peers/Cargo.toml");
    let mut hasher = DefaultHasher::new();
    (fs::read(&manifest)?, C_FLAGS, EXPORTS).hash(&mut hasher);

    let peers = tools::folder()?.join("peers");
    let folder = peers.join(format!("mesa-{profile}-{:016x}", hasher.finish()));
    fs::create_dir_all(&folder)?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;

    let library = folder.join("libspirv_to_dxil.so");
    if !library.exists() {
        let target = peers.join("target");
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["build", "--quiet", "--locked", "--profile", profile]);
        cargo.arg("--manifest-path").arg(manifest).arg("--target-dir").arg(&target);
        tools::run(cargo.env("CFLAGS", C_FLAGS).env("CXXFLAGS", C_FLAGS))?;
        link(&target.join(profile_folder).join("libdxilc_peers.a"), &library)?;
    }
    Ok(library)
}

fn link(archive: &Path, library: &Path) -> Result<()> {
    let (script, partial) = (library.with_extension("exports"), library.with_extension("partial"));
    fs::write(&script, format!("{{ global: {}; local: *; }};", EXPORTS.join("; ")))?;
    let mut linker = Command::new(tools::on_path("c++")?);
    linker.args(["-shared", "-Wl,--gc-sections,-z,defs,-soname,libspirv_to_dxil.so"]);
    linker.args(EXPORTS.map(|name| format!("-Wl,--undefined={name}")));
    linker.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(script);
    tools::run(linker.arg(archive).args(["-lm", "-lpthread", "-ldl", "-o"]).arg(&partial))?;
    Ok(fs::rename(partial, library)?)
}
