//! Chooses how the command is linked.

use std::{env, fs, path::Path, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    link_for_a_quick_start();
    reserve_the_stack();
}

/// Windows gives the main thread 1 MB. The command's other threads have 8, as on Linux.
fn reserve_the_stack() {
    let target = env::var("TARGET").unwrap_or_default();
    if target.contains("-windows-") {
        let flag = if target.ends_with("-msvc") { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{}", 8 << 20);
    }
}

/// Most of a small compile by the command is the start of its process.
fn link_for_a_quick_start() -> Option<()> {
    let target = env::var("TARGET").ok().filter(|target| target == "x86_64-unknown-linux-gnu")?;
    // Unless told to gather LLVM's static initializers, as GNU ld does, lld leaves each beside its
    // pass, and the command maps code that it does not use.
    println!("cargo::rustc-link-arg-bins=-Wl,-z,keep-text-section-prefix");

    // Loading the shared libstdc++ is slow. The linker takes the static one from a folder that has no other.
    env::var("HOST").ok().filter(|host| *host == target)?;
    println!("cargo::rerun-if-env-changed=CXX");
    let mut compiler = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
    let archive = compiler.arg("-print-file-name=libstdc++.a").output().ok()?.stdout;
    let folder = env::var("OUT_DIR").ok()?;
    fs::copy(str::from_utf8(&archive).ok()?.trim(), Path::new(&folder).join("libstdc++.a")).ok()?;
    println!("cargo::rustc-link-arg-bins=-L{folder}");
    Some(())
}
