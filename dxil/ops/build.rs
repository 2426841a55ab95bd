//! Finds `dxil-ops.td`, which lives at the root of the workspace.
//!
//! The file of that name in this folder is a symbolic link, so `cargo package` puts a copy in the
//! crate. Where Git cannot make links, it leaves a text file that holds the link's target.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let link = folder.join("dxil-ops.td");
    let text = fs::read_to_string(&link)?;
    let file = if text.trim().contains('\n') { link } else { folder.join(text.trim()) };
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=DXIL_OPS_TD={}", file.display());
    Ok(())
}
