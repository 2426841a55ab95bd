//! Checks `dxil-ops.td` and writes it as constant data, so that the compiler parses nothing at start-up.

use dxilc_ops::OpTable;
use std::{env, error::Error, fs, path::Path, process::ExitCode};

const OP_FILE: &str = "dxil-ops.td";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed={OP_FILE}");
    match generate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn generate() -> Result<(), Box<dyn Error>> {
    let table = OpTable::read(OP_FILE, &fs::read_to_string(OP_FILE)?)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("op_table.rs"), table.to_rust())?)
}
