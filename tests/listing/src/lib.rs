//! `each_run_file!(test)` expands to `test!(name, "path");` for every `tests/run/**/*.test`, in a
//! module for each folder. It is a crate of its own so that a changed test does not rebuild the compiler.

include!(concat!(env!("OUT_DIR"), "/listing.rs"));
