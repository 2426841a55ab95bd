//! Builds the C++ that registers the passes, with the flags of the LLVM that will load it.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo:rerun-if-changed=src/register.cpp");
    println!("cargo:rerun-if-env-changed=LLVM_SYS_221_PREFIX");
    let llvm_config = env::var("LLVM_SYS_221_PREFIX")
        .map_or("llvm-config-22".into(), |prefix| format!("{prefix}/bin/llvm-config"));
    let flags = Command::new(llvm_config).arg("--cxxflags").output().expect("llvm-config runs");

    let mut build = cc::Build::new();
    build.cpp(true).debug(false).extra_warnings(true).file("src/register.cpp");
    for flag in String::from_utf8_lossy(&flags.stdout).split_whitespace() {
        match flag.strip_prefix("-I") {
            Some(folder) => build.flag("-isystem").flag(folder),
            None => build.flag(flag),
        };
    }
    build.compile("dxilc_register");
}
