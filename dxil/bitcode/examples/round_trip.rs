//! Reads every `.dxil` file in the given folders, writes it again, and asks DXC whether the result
//! is valid and whether the listings agree. Also counts those whose bits stay the same.
//!
//! ```text
//! cargo run -p dxilc-bitcode --example round_trip -- FOLDER...
//! ```

use std::fs;
use std::process::ExitCode;

#[path = "../tests/bitcode/judge.rs"]
mod judge;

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

    let (mut passed, mut same) = (0, 0);
    for path in &paths {
        let original = fs::read(path)?;
        match judge::round_trip(&dxc, &original) {
            Ok(_) => passed += 1,
            Err(error) => println!("{}: {error}", path.display()),
        }
        match judge::is_rewritten_as_it_was(&original)? {
            true => same += 1,
            false => println!("{}: the bits differ", path.display()),
        }
    }
    println!("{passed} of {} pass", paths.len());
    println!("{same} are written again bit for bit");
    Ok(if passed == paths.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
