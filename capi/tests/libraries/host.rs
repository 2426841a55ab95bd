//! The libraries leave their host as it was, and its state does not change their results.

use super::*;

#[test]
fn unloading_leaks_nothing_and_float_modes_change_nothing() {
    let (bench, prefix) = (Bench::new(), &PREFIXES[1]);
    let spirv = tools::compile_glsl(include_str!("../../../tests/all/host/folds.comp"), "comp");
    fs::write(bench.0.path().join("folds.spv"), tools::bytes(&spirv.unwrap())).unwrap();
    let program = bench.0.path().join("host");
    let mut cc = Command::new("cc");
    cc.args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-Iinclude", "-Imesa/include"]);
    run(cc.args(["tests/libraries/c/host.c", "-lm", "-o"]).arg(&program).current_dir(PACKAGE));
    for library in ["libdxilc_c.so", "libspirv_to_dxil.so"] {
        // Blocks in a thread's cache would count as in use.
        let without_cache = ["env", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0"];
        bench.run(&without_cache, &program, &[library], &prefix.join("lib"));
    }
}
