//! Reads every `.dxil` file in the given folders, writes it again, and asks DXC whether the result
//! is valid and whether the listings agree. Also counts those whose bits stay the same.
//!
//! ```text
//! cargo run -p dxilc-bitcode --example round_trip -- FOLDER...
//! ```

use std::fs;
use std::process::ExitCode;

use dxilc_harness::suite::{DXC, files};

#[path = "../tests/bitcode/judge.rs"]
mod judge;

fn main() -> judge::Result<ExitCode> {
    let paths: Vec<_> = std::env::args_os().skip(1).flat_map(|it| files(it, "dxil")).collect();
    if paths.is_empty() {
        return Err("give at least one folder with .dxil files".into());
    }

    let (mut passed, mut same) = (0, 0);
    for path in &paths {
        let original = fs::read(path)?;
        match judge::round_trip(&DXC, &original) {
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
