//! Builds the C++ shim with the flags of the LLVM that llvm-sys links.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo:rerun-if-changed=shim");
    // llvm-sys names none where it links no LLVM, as in the plugin.
    let in_prefix = || Some(format!("{}/bin/llvm-config", env::var("LLVM_SYS_221_PREFIX").ok()?));
    let llvm_config = env::var("DEP_LLVM_22_CONFIG_PATH").ok().or_else(in_prefix);
    let llvm_config = llvm_config.unwrap_or("llvm-config-22".into());
    let ask = |question: &str| {
        let output = Command::new(&llvm_config).arg(question).output().expect("llvm-config runs");
        String::from_utf8(output.stdout).expect("llvm-config prints text")
    };

    let mut build = cc::Build::new();
    build.cpp(true).debug(false).extra_warnings(true).files([
        "shim/census.cpp",
        "shim/foreign.cpp",
        "shim/ir.cpp",
        "shim/passes.cpp",
        "shim/unroll.cpp",
    ]);
    let is_msvc = build.get_compiler().is_like_msvc();
    for flag in ask("--cxxflags").split_whitespace() {
        match flag.strip_prefix("-I") {
            // As system headers, LLVM's own raise no warnings.
            Some(folder) if !is_msvc => build.flag("-isystem").flag(folder),
            _ => build.flag(flag),
        };
    }
    build.compile("dxilc_shim");
}
