//! `each_file!("FOLDER", check)` makes a test of every file but the Rust in a folder that `build.rs`
//! names, with a module for each folder in it. A test calls `check` with its file's path from its
//! package. This is a crate of its own so that a changed test does not rebuild the compiler.

include!(concat!(env!("OUT_DIR"), "/listing.rs"));
