//! Names the shared library. Without a SONAME, a program records the path that it was linked by.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |key, value: &str| std::env::var(key).is_ok_and(|found| found == value);
    // Mesa's own name, which has no number.
    if is("CARGO_CFG_TARGET_FAMILY", "unix") && !is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libspirv_to_dxil.so");
    }
}
