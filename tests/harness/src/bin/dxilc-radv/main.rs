//! `dxilc-radv FILE.dxil...` tells what a real GPU compiler makes of DXIL. dxil-spirv turns it into
//! SPIR-V, and RADV, Mesa's driver for AMD, compiles that for a Radeon RX 6800 that need not be there.
//!
//! This is a program of its own because both can crash, and RADV is set up by the environment.

mod device;
mod pipeline;
mod translate;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use clap::Parser;
use dxilc_harness::{Result, tools};

use device::{Radv, Statistics};

/// Prints a line for each container: instructions, vector registers and estimated cycles on a
/// Radeon RX 6800, or `error:` and a reason. Then comes the file's name.
#[derive(Parser)]
struct Arguments {
    /// Valid vertex, pixel or compute shaders
    #[arg(required = true)]
    containers: Vec<PathBuf>,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let manifest = tools::radv_manifest()?;
    // SAFETY: there is no other thread yet.
    unsafe {
        env::set_var("VK_DRIVER_FILES", manifest);
        env::set_var("RADV_FORCE_FAMILY", "navi21");
        // Primitive assembly and culling in the vertex shader would dwarf its own code.
        env::set_var("RADV_DEBUG", "nongg");
        env::set_var("MESA_SHADER_CACHE_DISABLE", "true");
    }
    let radv = Radv::new()?;
    let mut status = ExitCode::SUCCESS;
    for path in arguments.containers {
        let name = path.display();
        match fs::read(&path).map_err(Into::into).and_then(|bytes| radv.statistics(&bytes)) {
            Ok(Statistics { instructions, vector_registers, cycles }) => {
                println!("{instructions}\t{vector_registers}\t{cycles}\t{name}");
            }
            Err(error) => {
                println!("error: {}\t{name}", error.to_string().replace('\n', " "));
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}
