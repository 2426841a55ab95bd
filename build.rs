//! Checks `dxil-ops.td` and writes it as constant data, so that the compiler parses nothing at start-up.

use dxilc_ops::OpTable;
use std::{env, error::Error, fs, path::Path, process::ExitCode};

const OP_FILE: &str = "dxil-ops.td";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed={OP_FILE}");
    gather_initializers();
    match generate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// LLVM has some 350 static initializers. Unless told to gather them, as GNU ld does, lld leaves each
/// beside its pass, and the command maps 20 MB of code that it does not use before it starts.
fn gather_initializers() {
    if env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,keep-text-section-prefix");
    }
}

fn generate() -> Result<(), Box<dyn Error>> {
    let table = OpTable::read(OP_FILE, &fs::read_to_string(OP_FILE)?)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("op_table.rs"), table.to_rust())?)
}
