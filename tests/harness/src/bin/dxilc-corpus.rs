//! The corpus runner's command line.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use dxilc_harness::Result;
use dxilc_harness::corpus::{Linkage, Runner, STAGES, Verdict, find_containers, find_shaders};

/// Compiles every .spv file below a folder and validates the results.
///
/// Exits with 1 if any shader is invalid, crashed or has a changed interface, and with 2 if the run could not be made.
#[derive(Parser)]
struct Arguments {
    folder: PathBuf,
    /// The path of the dxilc command
    dxilc: PathBuf,
    /// Flags for dxilc
    #[arg(last = true)]
    flags: Vec<OsString>,
    /// Also validate with Microsoft's dxil.dll, and compare its digest with ours
    #[arg(long)]
    microsoft: bool,
    /// Also convert with vkd3d, and count what it lacks
    #[arg(long)]
    vkd3d: bool,
    /// Take the folder's .dxil files, from any compiler: sign and judge them, and compile nothing
    #[arg(long, conflicts_with_all = ["flags", "stage"])]
    containers: bool,
    /// Compile the folder's .dxil files, and compare each output with its input
    #[arg(long, conflicts_with_all = ["containers", "pipelines", "stage"])]
    recompile: bool,
    /// Instead check that the stages of each pipeline link, compiled together and apart
    #[arg(long, conflicts_with_all = ["microsoft", "vkd3d", "containers", "keep", "list"])]
    pipelines: bool,
    /// Only shaders of these stages
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(STAGES.map(|s| s.0)))]
    stage: Vec<String>,
    /// Only shaders whose name contains this
    #[arg(long, default_value = "", hide_default_value = true)]
    name: String,
    /// Keep the outputs in this folder
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Print a line for each shader: verdict, name, cause
    #[arg(long)]
    list: bool,
    /// Time for one shader, after which it counts as crashed
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    time_limit: u64,
    /// Shaders to compile at once
    #[arg(short, long, default_value_t = 2)]
    jobs: usize,
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let takes_containers = arguments.containers || arguments.recompile;
    let mut shaders =
        if takes_containers { find_containers } else { find_shaders }(&arguments.folder)?;
    shaders.retain(|shader| {
        shader.name.contains(&arguments.name)
            && (arguments.stage.is_empty() || arguments.stage.iter().any(|s| s == shader.stage))
    });
    if shaders.is_empty() {
        let extension = if takes_containers { "dxil" } else { "spv" };
        return Err(io::Error::other(format!("no .{extension} file matches")).into());
    }

    let mut runner = Runner::new(arguments.dxilc);
    runner.flags = arguments.flags;
    runner.recompile = arguments.recompile;
    runner.microsoft = arguments.microsoft;
    runner.vkd3d = arguments.vkd3d;
    runner.keep = arguments.keep;
    runner.time_limit = Duration::from_secs(arguments.time_limit);
    runner.threads = arguments.jobs;
    if arguments.pipelines {
        let report = runner.run_pipelines(&shaders)?;
        write!(io::stdout(), "{report}")?;
        return Ok(ExitCode::from(u8::from(report.count(Linkage::Broken) != [0; 2])));
    }
    let report = runner.run(&shaders)?;

    let mut out = io::stdout().lock();
    if arguments.list {
        for outcome in &report.outcomes {
            writeln!(out, "{}\t{}\t{}", outcome.verdict, outcome.shader.name, outcome.cause())?;
        }
    }
    write!(out, "{report}")?;
    let faults =
        report.count(Verdict::Invalid) + report.count(Verdict::Crashed) + report.changed().count();
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
