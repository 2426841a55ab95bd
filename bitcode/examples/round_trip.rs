//! Reads every `.dxil` file in the given folders, writes it again, and asks DXC whether the result
//! is valid and whether the listings agree.
//!
//! ```text
//! cargo run -p dxilc-bitcode --example round_trip -- FOLDER...
//! ```

use std::fs;
use std::process::ExitCode;

#[path = "../tests/bitcode/judge.rs"]
mod judge;

fn bitcode_size(container: &[u8]) -> judge::Result<usize> {
    Ok(judge::modules(container)?.iter().map(|bitcode| bitcode.len()).sum())
}

fn main() -> judge::Result<ExitCode> {
    let dxc = dxilc_harness::Dxc::new()?;
    let mut paths = Vec::new();
    for folder in std::env::args_os().skip(1) {
        for entry in fs::read_dir(folder)? {
            paths.push(entry?.path());
        }
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "dxil"));
    paths.sort();
    if paths.is_empty() {
        return Err("give at least one folder with .dxil files".into());
    }

    let (mut passed, mut size_before, mut size_after) = (0, 0, 0);
    for path in &paths {
        let original = fs::read(path)?;
        match judge::round_trip(&dxc, &original) {
            Ok(rewritten) => {
                passed += 1;
                size_before += bitcode_size(&original)?;
                size_after += bitcode_size(&rewritten)?;
            }
            Err(error) => println!("{}: {error}", path.display()),
        }
    }
    println!("{passed} of {} pass", paths.len());
    println!("their bitcode went from {size_before} to {size_after} bytes");
    Ok(if passed == paths.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
