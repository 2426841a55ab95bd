//! Compiles all of `shaders/` into `OUT_DIR`, on all cores. `DXILC` names the command, if it is not
//! on `PATH`.

use std::env;
use std::error::Error;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo watches the whole folder, included files and new shaders too.
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-env-changed=DXILC");

    let dxilc = env::var_os("DXILC").unwrap_or("dxilc".into());
    let out_dir = env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?;
    let finished = Command::new(dxilc).args(["shaders", "--quiet", "-o"]).arg(out_dir).output()?;
    for line in String::from_utf8_lossy(&finished.stderr).lines() {
        println!("cargo::warning={line}");
    }
    if finished.status.success() { Ok(()) } else { Err("a shader did not compile".into()) }
}
