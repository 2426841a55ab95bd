//! The `dxilc` command. `docs/command.md` is its manual.
//!
//! `commands/` has a file for each subcommand, and `options.rs` the flags that decide the DXIL.

#![deny(unsafe_code)]

mod batch;
mod commands;
mod debug_flags;
mod dialects;
mod failure;
mod files;
mod foreign;
mod formats;
mod input;
#[expect(unsafe_code, reason = "the standard library has no signals")]
mod interrupts;
mod op_files;
mod options;
mod report;
mod response_files;
mod statistics;
mod values;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use failure::{Failure, Result, Status};
use report::Reporter;

const EXIT_STATUS: &str = "\
DXC's and glslc's everyday flags work too: -Fo -Fc -Fh -Vn -Frs -Od -Zpr -Zpc -HV -WX -enable-16bit-types
-Zi -Zs -Fd -Fre -Qembed_debug -MD -MF -MT -fshader-stage -fentry-point -Werror -w. @FILE reads arguments from a file.

Exit status: 0 for success, 1 for input that is refused, 2 for a wrong call, 70 for a bug in dxilc.";

/// Compiles SPIR-V, GLSL, HLSL and WGSL to signed DXIL, the shader format of Direct3D 12
#[derive(Parser)]
#[command(name = "dxilc", version, after_help = EXIT_STATUS, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(args_override_self = true, disable_help_subcommand = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<commands::Command>,
    #[command(flatten)]
    compile: commands::compile::Arguments,
    #[command(flatten)]
    reporter: Reporter,
}

fn main() -> ExitCode {
    // A panic becomes an ordinary message, so the default report would only say it twice.
    if std::env::var_os("RUST_BACKTRACE").is_none() && !cfg!(debug_assertions) {
        std::panic::set_hook(Box::new(|_| {}));
    }
    let mut reporter = Reporter::default();
    let result = Failure::catch(|| run(std::env::args_os().collect(), &mut reporter));
    foreign::end_children();
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            reporter.failure(&failure);
            ExitCode::from(failure.status as u8)
        }
    }
}

fn run(mut words: Vec<OsString>, reporter: &mut Reporter) -> Result<()> {
    if words.get(1).is_some_and(|word| word == foreign::CHILD_FLAG) {
        foreign::serve();
        return Ok(());
    }
    let name = words.first().and_then(|program| Path::new(program).file_stem());
    if name.is_some_and(|name| name.eq_ignore_ascii_case("spirv2dxil")) {
        return commands::spirv2dxil::run(words, reporter);
    }
    let program = if words.is_empty() { OsString::new() } else { words.remove(0) };
    let words = response_files::expand(words)?;
    let command = Arguments::command();
    let subcommand = words.first().and_then(|word| command.find_subcommand(word));
    let words = dialects::respell(words, subcommand.unwrap_or(&command))?;
    let matches = command.try_get_matches_from([program].into_iter().chain(words));
    let arguments =
        match matches.and_then(|mut matches| Arguments::from_arg_matches_mut(&mut matches)) {
            Ok(arguments) => arguments,
            Err(error) => return print_usage(&error),
        };
    *reporter = arguments.reporter;
    match arguments.command {
        Some(command) => command.run(reporter),
        None => commands::compile::run(&arguments.compile, reporter),
    }
}

/// clap reports `--help` and `--version` as errors too.
fn print_usage(error: &clap::Error) -> Result<()> {
    let _ = error.print();
    if error.use_stderr() { Err(Failure::silent(Status::WrongCall)) } else { Ok(()) }
}
