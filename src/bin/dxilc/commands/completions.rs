//! `dxilc completions SHELL`.

use clap::{Args, CommandFactory};

use crate::failure::Result;
use crate::files;

#[derive(Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut crate::Arguments::command(),
        "dxilc",
        &mut script,
    );
    files::print(script)
}
