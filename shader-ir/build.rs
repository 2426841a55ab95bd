//! Checks `dxil-ops.td` and writes it as Rust, so that the compiler parses nothing at start-up.

use dxilc_ops::OpTable;
use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    // The file is part of `dxilc_ops`, so this script is rebuilt when it changes.
    println!("cargo::rerun-if-changed=build.rs");
    let (table, folder) = (OpTable::standard(), PathBuf::from(env::var("OUT_DIR")?));
    let variants = table.semantics.intrinsics.iter().filter_map(|intrinsic| {
        Some(format!("{} = {:?},\n", intrinsic.variant.as_ref()?, intrinsic.name))
    });
    fs::write(
        folder.join("intrinsics.rs"),
        format!("intrinsics! {{\n{}}}", String::from_iter(variants)),
    )?;
    Ok(fs::write(folder.join("op_table.rs"), table.to_rust())?)
}
