//! Runs every file under `tests/run`, and some generated shaders, at all levels.
//! `docs/running-shaders.md` describes the files.

use std::path::Path;
use std::sync::Mutex;

use dxilc_harness::run::{Error, Level, Request, Runner, Test, compile_with_command, generate};

/// Runners that no test is using. Starting one costs as much as a test.
static IDLE: Mutex<Vec<Runner>> = Mutex::new(Vec::new());

fn run(name: &str, text: &str, levels: &[Level]) -> Result<(), Error> {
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
    let outcome = Test::parse(text).and_then(|test| runner.run(&test, levels, &compile));
    IDLE.lock().unwrap().push(runner);
    outcome
}

fn run_file(name: &str, levels: &[Level]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run").join(name);
    run(name, &std::fs::read_to_string(path).unwrap(), levels)
        .unwrap_or_else(|error| panic!("{name}: {error}"));
}

macro_rules! file_test {
    ($name:ident, $path:literal) => {
        #[test]
        fn $name() {
            crate::run_files::run_file($path, dxilc_harness::run::Level::ALL);
        }
    };
}
dxilc_test_listing::each_run_file!(file_test);

#[test]
fn generated_shaders() {
    // The last ones have shapes that dxil-spirv gets wrong unless they are legalized.
    for seed in (0..36).chain([1410, 1753, 1779, 2526, 2828, 3295, 1096, 1276]) {
        run(&format!("seed {seed}"), &generate(seed), Level::ALL)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

/// `dxilc-execute --level pipelines` runs all files under all of these.
#[test]
fn other_pipelines() {
    let levels: Vec<_> = [Level::LlvmOs].into_iter().chain((0..20).map(Level::Random)).collect();
    for name in [
        "pitfalls/handles_in_branches.test",
        "rays/several_queries.test",
        "stages/barrier_in_loop.test",
    ] {
        run_file(name, &levels);
    }
}
