//! Runs every file under `tests/run`, and some generated shaders, at all three levels.
//! `docs/running-shaders.md` describes the files.

use std::path::Path;
use std::sync::Mutex;

use dxilc_harness::run::{Error, Level, Request, Runner, Test, compile_with_command, generate};

/// Runners that no test is using. Starting one costs as much as a test.
static IDLE: Mutex<Vec<Runner>> = Mutex::new(Vec::new());

fn run(name: &str, text: &str) -> Result<(), Error> {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let idle = IDLE.lock().unwrap().pop();
    let mut runner =
        idle.unwrap_or_else(|| Runner::new().unwrap_or_else(|error| panic!("{error}")));
    runner.leave_pictures_in(scratch.join("pictures").join(name));
    runner.cache_spirv_in(scratch.join("spirv"));
    let compile = |request: &Request| {
        let compiled = compile_with_command(env!("CARGO_BIN_EXE_dxilc").as_ref(), request)?;
        compiled.iter().for_each(|shader| crate::support::check(&shader.container));
        Ok(compiled)
    };
    let outcome = Test::parse(text).and_then(|test| runner.run(&test, Level::ALL, &compile));
    IDLE.lock().unwrap().push(runner);
    outcome
}

fn run_file(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run").join(name);
    run(name, &std::fs::read_to_string(path).unwrap())
        .unwrap_or_else(|error| panic!("{name}: {error}"));
}

macro_rules! file_test {
    ($name:ident, $path:literal) => {
        #[test]
        fn $name() {
            crate::run_files::run_file($path);
        }
    };
}
dxilc_test_listing::each_run_file!(file_test);

#[test]
fn generated_shaders() {
    // dxil-spirv cannot structure about one in a hundred of the graphs that LLVM's O3 leaves.
    // That is the last level, so the other two have agreed by then.
    let mut unjudged = Vec::new();
    for seed in 0..36 {
        match run(&format!("seed {seed}"), &generate(seed)) {
            Err(Error::Untranslated(why)) if why.starts_with("at default<O3>") => {
                unjudged.push(seed)
            }
            outcome => outcome.unwrap_or_else(|error| panic!("seed {seed}: {error}")),
        }
    }
    assert!(unjudged.len() <= 2, "dxil-spirv fails on seeds {unjudged:?}");
}
