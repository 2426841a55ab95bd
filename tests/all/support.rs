//! Compiles shaders that tests give as text. Every container goes before the judges.

use dxilc::{Compiler, Error, Optimization, Options, Output, Pipeline};
use dxilc_harness::run::Level;
pub use dxilc_harness::suite::DXC;
use dxilc_harness::tools;
use dxilc_ops::OpTable;

/// SPIR-V from GLSL. `stage` is a file extension: `vert`, `frag`, `comp`, ...
#[track_caller]
pub fn glsl(stage: &str, source: &str) -> Vec<u32> {
    tools::compile_glsl(source, stage).unwrap()
}

/// SPIR-V from assembly, which need not be valid.
#[track_caller]
pub fn asm(source: &str) -> Vec<u32> {
    tools::assemble(source).unwrap()
}

/// The SPIR-V of a file in `examples/shaders`.
#[track_caller]
pub fn example(name: &str) -> Vec<u32> {
    let path = format!("{}/examples/shaders/{name}", env!("CARGO_MANIFEST_DIR"));
    glsl(name.rsplit('.').next().unwrap(), &std::fs::read_to_string(path).unwrap())
}

/// The default options, with some changed.
pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

/// What a level of the harness is to the library.
pub fn optimization(level: Level) -> Optimization {
    match level {
        Level::Unoptimized => Optimization::O0,
        Level::O1 => Optimization::O1,
        Level::O3 => Optimization::O3,
        Level::LlvmO3 => Optimization::Pipeline(Pipeline::new("default<O3>")),
        _ => Optimization::O2,
    }
}

/// Compiles with the default options, and has the result judged.
#[track_caller]
pub fn compile(spirv: &[u32]) -> Output {
    compile_with(spirv, &Options::default())
}

/// Compiles, and has the result judged.
#[track_caller]
pub fn compile_with(spirv: &[u32], options: &Options) -> Output {
    let output = Compiler::new().compile(spirv, options).unwrap_or_else(|error| panic!("{error}"));
    judge(output.bytes());
    output
}

/// The error for a shader that must be refused, and not through a bug of ours.
#[track_caller]
pub fn refusal(spirv: &[u32], options: &Options) -> Error {
    let Err(error) = Compiler::new().compile(spirv, options) else { panic!("it compiled") };
    assert_ne!(error.kind(), dxilc::ErrorKind::Internal, "{error}");
    error
}

/// Requires that DXC's validator takes a container, and that our own checker finds no fault.
#[track_caller]
pub fn judge(container: &[u8]) {
    validate(container).unwrap();
    check(container);
}

/// Asks a validator that knows the container's model.
pub fn validate(container: &[u8]) -> dxilc_harness::Result<()> {
    match dxilc_harness::Dxc::is_too_old_for(container) {
        true => dxilc_harness::suite::WINE.validate(container),
        false => DXC.validate(container),
    }
}

/// Requires that our own checker finds no fault.
#[track_caller]
pub fn check(container: &[u8]) {
    let faults = dxilc_inspect::check(container, OpTable::standard(), Default::default());
    assert!(faults.is_empty(), "{faults:#?}");
}

/// DXC's disassembly.
#[track_caller]
pub fn listing(output: &Output) -> String {
    DXC.disassemble(output.bytes()).unwrap()
}

/// DXC's disassembly from the first function on. Unlike the bytes, it is the same whatever order
/// the constants are stored in.
#[track_caller]
pub fn code(container: &[u8]) -> String {
    DXC.disassemble(container).unwrap().split_once("\ndefine ").unwrap().1.into()
}

/// The first register of each resource in a container, such as `t1 space0`, in sorted order. It is
/// read from DXC's disassembly, and so does not rest on our reflection.
#[track_caller]
pub fn registers(container: &[u8]) -> Vec<String> {
    let listing = DXC.disassemble(container).unwrap();
    let table = listing.lines().skip_while(|line| !line.contains("Resource Bindings:")).skip(4);
    let mut found = Vec::new();
    for row in table.take_while(|line| line.len() > 1) {
        // The ID runs into a long register, which starts with a small letter.
        let (row, _count) = row.rsplit_once(' ').unwrap_or((row, ""));
        let place = row.split_whitespace().last().unwrap();
        let place = place.trim_start_matches(|letter: char| !letter.is_ascii_lowercase());
        let (register, space) = place.split_once(',').unwrap_or((place, "space0"));
        found.push(format!("{} {space}", register.replace("cb", "b")));
    }
    found.sort();
    found
}
