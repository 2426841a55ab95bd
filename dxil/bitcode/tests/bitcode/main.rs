//! Tests of the reader, the writer, the printer and the parser, with DXC as the judge.

mod annotated;
mod damage;
mod judge;
mod parsing;
mod round_trip;
mod specification;
mod writer;

use std::sync::LazyLock;

use dxilc_harness::suite::{self, Sample};

const MODES: [&str; 3] = ["-O3", "-O3 -Zi -Qembed_debug", "-Od -Zi -Qembed_debug"];

static SAMPLES: LazyLock<Vec<Sample>> =
    LazyLock::new(|| suite::compile_folder("tests/bitcode/shaders", &MODES));
