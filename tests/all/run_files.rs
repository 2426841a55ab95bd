//! Runs every file under `tests/run`, and some generated shaders, at all levels. The files also run
//! through Direct3D 12.
//! `docs/running-shaders.md` describes the files.

use std::path::Path;
use std::sync::Mutex;

use dxilc_harness::run::{
    Error, Level, Request, Route, Runner, Test, compile_with_command, generate,
};

/// Runners that no test is using. Starting one costs as much as a test.
static IDLE: Mutex<Vec<Runner>> = Mutex::new(Vec::new());

/// What a test's own statements show to be beyond vkd3d.
const PLAIN_LACKS: [&str; 3] =
    ["vkd3d lacks mesh shaders", "vkd3d lacks ray tracing", "vkd3d lacks view instancing"];

fn run(name: &str, text: &str, levels: &[Level], route: Route) -> Result<(), Error> {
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
    let outcome =
        Test::parse(text).and_then(|test| runner.take_route(route)?.run(&test, levels, &compile));
    IDLE.lock().unwrap().push(runner);
    outcome
}

fn run_file(path: &Path, levels: &[Level], route: Route) {
    let name = &*path.strip_prefix("tests/run").unwrap().to_string_lossy();
    let text = std::fs::read_to_string(path).unwrap();
    match run(name, &text, levels, route) {
        // A compiler that came to need more than vkd3d has would otherwise lose a judge unseen.
        Err(Error::LeftOut(reason)) if reason.starts_with("vkd3d lacks") => assert!(
            PLAIN_LACKS.contains(&&*reason) || text.contains(&format!("# {reason}.")),
            "{name}: if the shader must need that, say so in the file: `# {reason}.`"
        ),
        Ok(()) | Err(Error::LeftOut(_)) => {}
        Err(error) => panic!("{name}: {error}"),
    }
}

fn check(path: &Path) {
    run_file(path, Level::ALL, Route::Both);
}

dxilc_test_listing::each_file!("tests/run", check);

#[test]
fn generated_shaders() {
    // The last ones have shapes that dxil-spirv gets wrong unless they are legalized.
    for seed in (0..36)
        .chain([1410, 1753, 1779, 2526, 2828, 3295, 1096, 1276, 20488, 21090, 100480, 104094])
    {
        run(&format!("seed {seed}"), &generate(seed), Level::ALL, Route::DxilSpirv)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
fn llvms_unroller_leaves_a_last_round_in_its_loop() {
    let text = include_str!("../run/traps/wave_in_last_round.test");
    let text = text.replace("\ndispatch", "\nflags --passes default<O3>,loop-unroll\ndispatch");
    run("last round", &text, &[Level::Default], Route::Both).unwrap();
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
        run_file(&Path::new("tests/run").join(name), &levels, Route::DxilSpirv);
    }
}
