//! Writes the macro that `src/lib.rs` describes.

use std::path::Path;
use std::{env, fs, io};

const TESTS: &str = "../run";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={TESTS}");
    let items = items(Path::new(""))?;
    let text =
        format!("#[macro_export] macro_rules! each_run_file {{ ($test:ident) => {{ {items} }} }}");
    fs::write(Path::new(&env::var("OUT_DIR").map_err(io::Error::other)?).join("listing.rs"), text)
}

fn items(folder: &Path) -> io::Result<String> {
    let mut text = String::new();
    for entry in fs::read_dir(Path::new(TESTS).join(folder))? {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if entry.path().is_dir() {
            text += &format!("mod r#{name} {{ {} }}\n", items(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "test") {
            text += &format!("$test!(r#{name}, {path:?});\n");
        }
    }
    Ok(text)
}
