//! The subcommands, a file each. `compile` is what runs without one.

pub mod compile;
mod completions;
mod man;
mod outputs;

use clap::Subcommand;

use crate::failure::Result;
use crate::report::Reporter;

#[derive(Subcommand)]
pub enum Command {
    /// Prints the script that completes dxilc's arguments in a shell
    Completions(completions::Arguments),
    /// Prints the manual page
    Man,
}

impl Command {
    pub fn run(self, _reporter: &Reporter) -> Result<()> {
        match self {
            Self::Completions(arguments) => completions::run(&arguments),
            Self::Man => man::run(),
        }
    }
}
