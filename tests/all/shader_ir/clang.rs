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
fn constant_buffers_that_clang_misreads_are_refused_or_warned_of() {
    let shader = |members, value, status| {
        let types = "struct Gaps { float a; vector<float, 4> v; float b; }; RWBuffer<float> data;";
        let main = format!("[numthreads(1, 1, 1)] void main() {{ data[0] = {value}; }}");
        messages(&format!("{types} cbuffer C {{ {members} }}; {main}"), "cs_6_0", status)
    };
    assert_eq!(shader("float f[2]; matrix<float, 4, 4> m;", "f[1] + m[1][2]", 0), "");
    assert_has(
        &shader("matrix<float, 2, 2> m;", "m[1][1]", 1),
        "matrix of the constant buffer `C`",
    );
    assert_has(&shader("Gaps g;", "g.v.y", 1), "reads `g` where its constant buffer has no member");
    assert_has(&shader("Gaps g;", "g.b", 0), "a struct in a constant buffer has gaps");
}

#[test]
fn a_stride_that_is_clangs_own_is_warned_of() {
    let main =
        "unsigned count, stride; data.GetDimensions(count, stride); data[0].v = count * stride;";
    let hlsl = format!(
        "struct S {{ float3 v; }}; RWStructuredBuffer<S> data; [numthreads(1, 1, 1)] void main() {{ {main} }}"
    );
    assert_has(&messages(&hlsl, "cs_6_0", 0), "the stride of Clang's layout");
}

#[test]
fn other_stages_are_refused_by_name() {
    let hlsl = "vector<float, 4> main(float3 color : COLOR) : SV_Target { return color.xyzz; }";
    assert_has(&messages(hlsl, "ps_6_0", 1), "`main` is a pixel shader");
}
