//! What dxilc says of Clang's HLSL. `tests/run/clang` runs it.

use std::process::Command;

use dxilc_harness::tools;

use crate::folder::{Folder, assert_has};

/// What the command prints for the IR of a shader that needs nothing from `hlsl.h`.
fn messages(hlsl: &str, profile: &str, status: i32) -> String {
    let folder = Folder::new();
    folder.write("a.hlsl", format!("typedef vector<float, 3> float3;\n{hlsl}"));
    folder.write("hlsl.h", "");
    let mut clang = Command::new(tools::llvm_tool("clang").unwrap());
    clang.args(
        format!("--driver-mode=dxc -T {profile} -I . -Xclang -emit-llvm a.hlsl -Fc a.ll")
            .split(' '),
    );
    tools::run(clang.current_dir(folder.path(""))).unwrap();
    folder.run("a.ll -o a.dxil", status).stderr
}

#[test]
fn layouts_that_are_not_direct3ds_are_warned_of() {
    let shader = |declarations, value| {
        let main = format!("[numthreads(1, 1, 1)] void main() {{ data[0].b = {value}; }}");
        messages(&format!("{declarations} RWStructuredBuffer<S> data; {main}"), "cs_6_0", 0)
    };
    assert_eq!(shader("struct S { float a, b; }; cbuffer C { float f[2]; };", "f[1]"), "");
    assert_has(&shader("struct S { float a; float3 b; };", "1"), "padded a structured buffer");
    let matrix = "struct S { float b; }; cbuffer C { matrix<float, 2, 2> m; };";
    assert_has(&shader(matrix, "m[1][1]"), "packed a matrix");
}

#[test]
fn other_stages_are_refused_by_name() {
    let hlsl = "vector<float, 4> main(float3 color : COLOR) : SV_Target { return color.xyzz; }";
    assert_has(&messages(hlsl, "ps_6_0", 1), "`main` is a pixel shader");
}
