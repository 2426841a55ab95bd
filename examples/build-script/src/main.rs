//! Writes the container that the build script made to standard output.

use std::io::{self, Write};

const CLEAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/clear.wgsl.dxil"));

fn main() -> io::Result<()> {
    io::stdout().write_all(CLEAR)
}
