//! `dxilc run TEST...`. `docs/running-shaders.md` describes the test files.

use std::path::{Path, PathBuf};

use clap::Args;
use dxilc_harness::run::{Error, Input, Level, Route, Runner, Test, compile_with_command};

use crate::failure::{Failure, Result};
use crate::files;
use crate::report::Reporter;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Test files, or folders of `.test` files
    #[arg(value_name = "TEST", required = true)]
    tests: Vec<PathBuf>,
    /// Where the pictures of wrong draws go, in a folder for each test
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
    /// How the DXIL reaches a device
    #[arg(long, default_value = "dxil-spirv")]
    route: Route,
    /// What dxilc is given for the shaders [default: what each test says, or spirv]
    #[arg(long, value_delimiter = ',')]
    input: Vec<Input>,
}

pub fn run(arguments: &Arguments, reporter: &Reporter) -> Result<()> {
    let tests =
        files::expand_folders(&arguments.tests, |name| files::has_extension(name, &["test"]))?;
    let program = std::env::current_exe().map_err(Failure::refused)?;
    let mut runner = Runner::new().map_err(Failure::refused)?;
    runner.take_route(arguments.route).map_err(Failure::refused)?;
    reporter.for_each(&tests, |(path, name)| {
        if let Some(folder) = &arguments.pictures {
            runner.leave_pictures_in(folder.join(name));
        }
        let outcome =
            run_test(&mut runner, path, &arguments.input, &program).map_err(|f| f.in_file(path))?;
        files::print(format!("{}: {outcome}\n", files::name_of(path)))
    })
}

fn run_test(runner: &mut Runner, path: &Path, inputs: &[Input], program: &Path) -> Result<String> {
    let mut test = Test::parse(&files::read_text(path)?).map_err(Failure::refused)?;
    test.take_inputs(inputs);
    match runner.run(&test, Level::ALL, &|request| compile_with_command(program, request)) {
        Ok(()) => Ok("passed".into()),
        Err(Error::LeftOut(reason)) => Ok(format!("left out of Direct3D 12, as {reason}")),
        Err(error) => Err(Failure::refused(error)),
    }
}
