//! DXC's output for `tests/shaders`, and every `.dxil` file of the folder `DXILC_DXIL_FOLDER`. The
//! `inspect` crate's tests share this.

use std::sync::LazyLock;
use std::{env, fs};

use dxilc_harness::suite::{self, Sample};

pub static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let mut samples = suite::compile_folder("../container/tests/shaders", &[""]);
    for path in env::var_os("DXILC_DXIL_FOLDER").iter().flat_map(|it| suite::files(it, "dxil")) {
        let mut bytes = fs::read(&path).unwrap();
        dxilc_container::sign(&mut bytes).unwrap();
        samples.push(Sample { name: path.display().to_string(), bytes });
    }
    samples
});

/// The first sample whose name ends so.
pub fn sample(ending: &str) -> &'static [u8] {
    &SAMPLES.iter().find(|sample| sample.name.ends_with(ending)).expect(ending).bytes
}

pub fn for_each(test: impl Fn(&[u8]) -> Result<(), String>) {
    suite::for_each(&SAMPLES, test);
}
