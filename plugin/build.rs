//! Builds the C++ that registers the passes, with the flags of the LLVM that will load it.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo:rerun-if-changed=src/register.cpp");
    println!("cargo:rerun-if-env-changed=LLVM_SYS_221_PREFIX");
    let llvm_config = env::var("LLVM_SYS_221_PREFIX")
        .map_or("llvm-config-22".into(), |prefix| format!("{prefix}/bin/llvm-config"));
    let ask = |question: &str| {
        let output = Command::new(&llvm_config).arg(question).output().expect("llvm-config runs");
        String::from_utf8(output.stdout).expect("llvm-config prints text")
    };
    let (flags, prefix) = (ask("--cxxflags"), ask("--prefix"));

    let mut build = cc::Build::new();
    build.cpp(true).debug(false).extra_warnings(true).file("src/register.cpp");
    // The folders may have spaces in their names, and are not quoted.
    for flag in flags.replace(prefix.trim_end(), "\0").split_whitespace() {
        let flag = flag.replace('\0', prefix.trim_end());
        match flag.strip_prefix("-I") {
            Some(folder) => build.flag("-isystem").flag(folder),
            None => build.flag(flag),
        };
    }
    build.compile("dxilc_register");
}
