//! Writes the macro that `src/lib.rs` describes.

use std::path::Path;
use std::{env, fs, io};

const FOLDERS: [&str; 7] = [
    "downgrade/tests/downgrade/cases",
    "dxil/ops/tests/fail",
    "frontends/tests/hlsl",
    "lowering/tests/files",
    "passes/tests",
    "tests/lean",
    "tests/run",
];

fn main() -> io::Result<()> {
    let mut arms = String::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed=../../{folder}");
        let (package, inner) = folder.split_at(folder.find("tests").unwrap_or_default());
        let items = items(&Path::new("../..").join(package), inner.as_ref())?;
        arms += &format!("({folder:?}, $check:ident) => {{ {items} }};\n");
    }
    let path = Path::new(&env::var("OUT_DIR").map_err(io::Error::other)?).join("listing.rs");
    fs::write(path, format!("#[macro_export] macro_rules! each_file {{ {arms} }}"))
}

fn items(package: &Path, folder: &Path) -> io::Result<String> {
    let mut text = String::new();
    for entry in fs::read_dir(package.join(folder))? {
        let path = folder.join(entry?.file_name());
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if package.join(&path).is_dir() {
            let inner = items(package, &path)?;
            if !inner.is_empty() {
                text += &format!("mod r#{name} {{ use super::$check; {inner} }}\n");
            }
        } else if !stem.starts_with('.') && path.extension().is_some_and(|it| it != "rs") {
            text += &format!("#[test] fn r#{name}() {{ $check({path:?}.as_ref()) }}\n");
        }
    }
    Ok(text)
}
