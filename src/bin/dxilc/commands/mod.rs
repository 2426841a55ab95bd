//! The subcommands, a file each. `compile` is what runs without one, and `build` and `outputs` hold
//! what it shares with `link` and `library`. What only those two share is in `group`.

mod assemble;
mod build;
mod check;
mod compare;
pub mod compile;
mod completions;
mod dis;
mod grammar;
mod group;
mod library;
mod link;
mod man;
#[cfg(feature = "pipelines")]
mod opt;
mod outputs;
mod printf;
mod reflect;
#[cfg(feature = "run")]
mod run;
mod sign;
pub mod spirv2dxil;

use clap::Subcommand;

use crate::failure::Result;
use crate::report::Reporter;

#[derive(Subcommand)]
pub enum Command {
    /// Compiles the stages of one graphics pipeline together
    Link(Box<link::Arguments>),
    /// Compiles ray-tracing shaders from several files to one library
    Library(Box<library::Arguments>),
    /// Runs the passes that --passes names, dxilc's and LLVM's, and prints the shader IR
    #[cfg(feature = "pipelines")]
    Opt(Box<opt::Arguments>),
    /// Prints a container as text
    Dis(dis::Arguments),
    /// Turns a listing, ours or DXC's, back into a signed container
    As(assemble::Arguments),
    /// Prints a container's resources, signatures and flags
    Reflect(reflect::Arguments),
    /// Finds faults in containers, also some that DXC's validator lets through, and between stages
    Check(check::Arguments),
    /// Shows how two containers differ, or DXC's and dxilc's for one HLSL file
    Compare(Box<compare::Arguments>),
    /// Gives containers their digest, without validating them
    Sign(sign::Arguments),
    /// Prints DXIL's ops, types, enumerations and layouts as JSON
    Grammar(grammar::Arguments),
    /// Prints the messages in a buffer that shaders have printed to
    Printf(printf::Arguments),
    /// Runs shader tests on lavapipe, and checks their results
    #[cfg(feature = "run")]
    Run(run::Arguments),
    /// Prints the script that completes dxilc's arguments in a shell
    Completions(completions::Arguments),
    /// Prints the manual page
    Man,
}

impl Command {
    pub fn run(self, reporter: &Reporter) -> Result<()> {
        match self {
            Self::Link(arguments) => link::run(&arguments, reporter),
            Self::Library(arguments) => library::run(&arguments, reporter),
            #[cfg(feature = "pipelines")]
            Self::Opt(arguments) => opt::run(&arguments),
            Self::Dis(arguments) => dis::run(&arguments),
            Self::As(arguments) => assemble::run(&arguments, reporter),
            Self::Reflect(arguments) => reflect::run(&arguments),
            Self::Check(arguments) => check::run(&arguments, reporter),
            Self::Compare(arguments) => compare::run(&arguments, reporter),
            Self::Sign(arguments) => sign::run(&arguments, reporter),
            Self::Grammar(arguments) => grammar::run(&arguments),
            Self::Printf(arguments) => printf::run(&arguments, reporter),
            #[cfg(feature = "run")]
            Self::Run(arguments) => run::run(&arguments, reporter),
            Self::Completions(arguments) => completions::run(&arguments),
            Self::Man => man::run(),
        }
    }
}
