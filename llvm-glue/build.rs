//! Builds the C++ shim with the flags of the LLVM that llvm-sys links.

#[path = "src/mirrored.rs"]
mod mirrored;

use mirrored::{Attributes, Census, Pass};
use std::{env, fs, path::Path, process::Command};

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

    let asserts = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("asserts.cpp");
    fs::write(&asserts, static_asserts()).expect("the output folder is writable");

    let mut build = cc::Build::new();
    build.include("shim").file(asserts);
    build.cpp(true).debug(false).extra_warnings(true).files([
        "shim/census.cpp",
        "shim/foreign.cpp",
        "shim/ir.cpp",
        "shim/joins.cpp",
        "shim/passes.cpp",
        "shim/pipeline.cpp",
        "shim/places.cpp",
        "shim/remarks.cpp",
        "shim/rotate.cpp",
        "shim/target.cpp",
        "shim/unroll.cpp",
    ]);
    // As system headers, LLVM's own raise no warnings.
    let include = if build.get_compiler().is_like_msvc() { "-I" } else { "-isystem" };
    let (flags, prefix) = (ask("--cxxflags"), ask("--prefix"));
    // The folders may have spaces in their names, and are not quoted.
    for flag in flags.replace(prefix.trim_end(), "\0").split_whitespace() {
        let flag = flag.replace('\0', prefix.trim_end());
        match flag.strip_prefix("-I") {
            Some(folder) => build.flag(include).flag(folder),
            None => build.flag(flag),
        };
    }
    build.compile("dxilc_shim");
}

/// C++ that compiles only if `shim/mirrored.h` has just the constants of `src/mirrored.rs`.
fn static_asserts() -> String {
    let passes = Pass::ALL.iter().map(|&pass| (format!("{pass:?}"), pass as u32)).collect();
    let mut code = String::from("#include \"mirrored.h\"\n");
    for (kind, constants) in [
        ("CensusBit", bits::<Census>()),
        ("AttributeBit", bits::<Attributes>()),
        ("PassKind", passes),
    ] {
        code += &format!("static_assert({kind}Count == {});\n", constants.len());
        for (name, value) in constants {
            code += &format!("static_assert({kind}::{name} == {value});\n");
        }
    }
    code
}

/// Each flag's name in camel case, with the position of its bit.
fn bits<F: bitflags::Flags<Bits = u32>>() -> Vec<(String, u32)> {
    let capitalized = |word: &str| word[..1].to_owned() + &word[1..].to_lowercase();
    let name = |flag: &bitflags::Flag<F>| flag.name().split('_').map(capitalized).collect();
    F::FLAGS.iter().map(|flag| (name(flag), flag.value().bits().ilog2())).collect()
}
