//! DXC's output for `tests/shaders`, where each `// dxc:` line gives one way to compile its file.
//! `DXILC_DXIL_FOLDER` adds every `.dxil` file of a folder. The `inspect` crate's tests share this.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use dxilc_harness::Dxc;

pub static DXC: LazyLock<Dxc> = LazyLock::new(|| Dxc::new().unwrap());
pub static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(load);

pub struct Sample {
    /// The file and its flags.
    pub name: String,
    /// Signed.
    pub bytes: Vec<u8>,
}

/// The first sample whose name ends so.
pub fn sample(ending: &str) -> &'static [u8] {
    &SAMPLES.iter().find(|sample| sample.name.ends_with(ending)).expect(ending).bytes
}

/// Compiles and signs.
pub fn compile(hlsl: &str, flags: &str) -> Vec<u8> {
    let compiled = DXC.compile(hlsl, &flags.split_whitespace().collect::<Vec<_>>());
    let mut bytes = compiled.unwrap_or_else(|error| panic!("{flags}: {error}"));
    dxilc_container::sign(&mut bytes).unwrap();
    bytes
}

fn files(folder: &Path, extension: &str) -> Vec<(String, PathBuf)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    let mut files: Vec<_> =
        paths.map(|path| (path.file_name().unwrap().display().to_string(), path)).collect();
    assert!(!files.is_empty(), "{} has no .{extension} file", folder.display());
    files.sort();
    files
}

fn load() -> Vec<Sample> {
    let mut samples = Vec::new();
    for (name, path) in
        files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../container/tests/shaders"), "hlsl")
    {
        let source = fs::read_to_string(path).unwrap();
        for flags in source.lines().filter_map(|line| line.strip_prefix("// dxc: ")) {
            samples
                .push(Sample { name: format!("{name} {flags}"), bytes: compile(&source, flags) });
        }
    }
    for (name, path) in
        env::var_os("DXILC_DXIL_FOLDER").map_or(Vec::new(), |folder| files(folder.as_ref(), "dxil"))
    {
        let mut bytes = fs::read(path).unwrap();
        dxilc_container::sign(&mut bytes).unwrap();
        samples.push(Sample { name, bytes });
    }
    samples
}

/// Runs `test` on every sample, and reports all that fail.
pub fn for_each(test: impl Fn(&[u8]) -> Result<(), String>) {
    let failures = SAMPLES
        .iter()
        .filter_map(|sample| Some(format!("{}: {}", sample.name, test(&sample.bytes).err()?)));
    let failures: Vec<_> = failures.collect();
    assert!(
        failures.is_empty(),
        "{} of {} fail:\n{}",
        failures.len(),
        SAMPLES.len(),
        failures.join("\n")
    );
}
