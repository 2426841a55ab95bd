//! Measures dxilc beside Mesa's `spirv_to_dxil` and DXC. `docs/testing.md` explains each figure.

mod code;
mod compilers;
mod endurance;
mod inputs;
mod measure;
mod mesa;
mod plot;
mod scaling;
mod speed;
mod worker;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use compilers::{Compilers, Settings};
use inputs::Set;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mode {
    /// Time to compile, beside Mesa and DXC
    Time,
    /// Peak memory of one compile, beside Mesa and DXC
    Memory,
    /// dxilc's time by stage
    Stages,
    /// Operations and container size, beside DXC on HLSL at shader model 6.5, and beside Mesa
    Code,
    /// What AMD's compiler makes of the same
    Radv,
    /// Throughput of two threads over one
    Threads,
    /// Memory over 100,000 compiles
    Endurance,
    /// The cost of a shader ten times as large
    Scaling,
    /// The command on the smallest shader, beside `true`
    Startup,
    All,
}

#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Arguments {
    /// Each folder is a set of .spv files, GLSL (NAME.frag) and HLSL (NAME.frag.hlsl).
    /// The default is the shaders in examples/shaders and benches/shaders
    folders: Vec<PathBuf>,
    #[arg(long, value_delimiter = ',', default_value = "time")]
    mode: Vec<Mode>,
    /// How often each measurement is taken; the best counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Take only every Nth shader, for a quick look
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// Write an SVG plot of time against size
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Time this build of the drop-in for Mesa 24.1, in place of the Rust library
    #[arg(long, value_name = "LIBRARY")]
    drop_in: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    if std::env::args_os().any(|word| word == worker::FLAG) {
        worker::serve();
        return Ok(());
    }
    let arguments = Arguments::parse();
    let Arguments { settings, rounds, .. } = arguments;
    let wanted = |mode| arguments.mode.contains(&mode) || arguments.mode.contains(&Mode::All);
    let timed = wanted(Mode::Time) || arguments.plot.is_some();
    let with_mesa = timed || wanted(Mode::Memory) || wanted(Mode::Code);

    let mut compilers = Compilers::new(settings);
    arguments.drop_in.iter().try_for_each(|library| compilers.use_drop_in(library))?;
    let mut points = Vec::new();
    for mut set in Set::load_all(&arguments.folders, arguments.every.get())? {
        set.screen(settings, with_mesa)?;
        if arguments.drop_in.is_some() {
            set.inputs.retain(|input| input.mesa.is_some());
        }
        if timed {
            points.extend(speed::compare_time(&set, &mut compilers, rounds)?);
        }
        if wanted(Mode::Memory) {
            speed::compare_memory(&set, settings)?;
        }
        if wanted(Mode::Stages) {
            speed::stages(&set, settings, rounds)?;
        }
        if wanted(Mode::Code) {
            code::compare_size(&set, settings)?;
            code::compare_with_mesa(&set, settings)?;
        }
        if wanted(Mode::Radv) {
            code::compare_on_radv(&set, settings)?;
        }
        if wanted(Mode::Threads) {
            endurance::threads(&set, settings, rounds)?;
        }
        if wanted(Mode::Endurance) {
            endurance::memory_over_time(&set, &mut compilers)?;
        }
        if wanted(Mode::Startup) {
            speed::startup(&set)?;
        }
    }
    if wanted(Mode::Scaling) {
        scaling::run(settings, rounds)?;
    }
    if let Some(path) = arguments.plot {
        std::fs::write(path, plot::time_against_size(&points))?;
    }
    Ok(())
}
