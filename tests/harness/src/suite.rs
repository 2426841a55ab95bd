//! What dxilc's own test programs share.

use std::fmt::Display;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use crate::corpus::find_files;
pub use crate::dxc::MICROSOFT_DXC;
pub use crate::random::Random;
use crate::{Dxc, Wine, tools};

pub static DXC: LazyLock<Dxc> = LazyLock::new(|| Dxc::new().unwrap());
pub static WINE: LazyLock<Wine> = LazyLock::new(|| Wine::new().unwrap());

/// The files below a folder that have this extension, in order. There must be some.
#[track_caller]
pub fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let mut found = find_files(folder.as_ref()).unwrap();
    found.retain(|path| path.extension().is_some_and(|own| own == extension));
    assert!(!found.is_empty(), "{:?} has no .{extension} file", folder.as_ref());
    found
}

/// Matches `text` against the `CHECK` lines of a file.
pub fn file_check(checks: &Path, text: &str) -> crate::Result<()> {
    let input = tempfile::NamedTempFile::new()?;
    fs::write(&input, text)?;
    let mut command = Command::new(tools::llvm_tool("FileCheck")?);
    tools::run(command.arg(checks).arg("--input-file").arg(input.path())).map(drop)
}

/// Requires that a generated page is current. `DXILC_BLESS=1` rewrites it.
#[track_caller]
pub fn expect_page(path: impl AsRef<Path>, page: &str) {
    if env::var_os("DXILC_BLESS").is_some() {
        fs::write(&path, page).unwrap();
    }
    let is_current = fs::read_to_string(&path).unwrap().replace('\r', "") == page;
    assert!(is_current, "{:?} is stale: run this test with DXILC_BLESS=1", path.as_ref());
}

/// A signed container.
pub struct Sample {
    /// Its file and its flags.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Compiles with DXC, which for model 6.9 is Microsoft's, and signs.
#[track_caller]
pub fn compile(hlsl: &str, flags: &str) -> Vec<u8> {
    let mut words = Vec::from_iter(flags.split_whitespace());
    // There DXC is Microsoft's 1.9, and the tests expect what 1.8 writes.
    if cfg!(windows) && !["_6_9", "_6_x", "-validator-version"].iter().any(|it| flags.contains(it))
    {
        words.extend(["-validator-version", "1.8"]);
    }
    let compiled = DXC.for_profile(&words).compile(hlsl, &words);
    let mut bytes = compiled.unwrap_or_else(|error| panic!("{flags}: {error}"));
    dxilc_container::sign(&mut bytes).unwrap();
    bytes
}

/// Compiles the HLSL of a folder, once for each line `// dxc: FLAGS` in it and each of `more_flags`.
pub fn compile_folder(folder: &str, more_flags: &[&str]) -> Vec<Sample> {
    let mut samples = Vec::new();
    for path in files(folder, "hlsl") {
        let (source, before) = (fs::read_to_string(&path).unwrap(), samples.len());
        for flags in source.lines().filter_map(|line| line.strip_prefix("// dxc: ")) {
            samples.extend(more_flags.iter().map(|more| Sample {
                name: format!("{} {flags} {more}", path.display()).trim_end().into(),
                bytes: compile(&source, &format!("{flags} {more}")),
            }));
        }
        assert!(samples.len() > before, "{path:?} has no `// dxc:` line");
    }
    samples
}

/// Runs `test` on every sample, and reports all that fail.
#[track_caller]
pub fn for_each<E: Display>(samples: &[Sample], test: impl Fn(&[u8]) -> Result<(), E>) {
    let failure = |it: &Sample| Some(format!("{}: {}", it.name, test(&it.bytes).err()?));
    let failures: Vec<_> = samples.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} fail:\n{}", failures.len(), failures.join("\n"));
}

/// The seeds of a test that damages its input: `DXILC_MUTATION_CASES=FIRST..END`, or else `0..count`.
pub fn cases(count: u64) -> Range<u64> {
    let Ok(cases) = env::var("DXILC_MUTATION_CASES") else { return 0..count };
    let (first, end) = cases.split_once("..").expect("the cases are FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Runs `case` for each seed of [`cases`]. It damages something, and says whether that was still
/// taken. Both answers must occur.
#[track_caller]
pub fn mutate(count: u64, mut case: impl FnMut(&mut Random) -> bool) {
    let (mut taken, mut all) = (0, 0);
    for seed in cases(count) {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| case(&mut Random(seed))));
        taken += u64::from(outcome.unwrap_or_else(|_| panic!("case {seed} fails")));
        all += 1;
    }
    println!("{taken} of {all} were taken");
    let is_mixed = 0 < taken && taken < all;
    assert!(is_mixed || all < count, "the damage must be neither harmless nor always fatal");
}
