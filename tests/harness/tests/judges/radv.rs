//! RADV's statistics follow the work that a shader does, in each stage.

use std::fs;
use std::process::Command;

use dxilc_harness::{Dxc, tools};

const SHADERS: [(&str, &str); 3] = [
    (
        "vs_6_0",
        "float4 main(float4 x : X, out float4 y : Y) : SV_Position { y = WORK(x); return x; }",
    ),
    (
        "ps_6_0",
        "Texture2D t; SamplerState s;
        float4 main(float4 x : X) : SV_Target { return WORK(t.Sample(s, x.xy)); }",
    ),
    (
        "cs_6_0",
        "RWStructuredBuffer<float4> b;
        [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { b[i] = WORK(b[i + 1]); }",
    ),
];

/// Instructions, registers and cycles.
fn statistics(container: &[u8]) -> Vec<u64> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, container).unwrap();
    let printed = tools::run(Command::new(env!("CARGO_BIN_EXE_dxilc-radv")).arg(file.path()));
    String::from_utf8(printed.unwrap()).unwrap().split('\t').flat_map(str::parse).collect()
}

#[test]
fn more_work_costs_more() {
    let dxc = Dxc::new().unwrap();
    for (profile, source) in SHADERS {
        let [light, heavy] = ["-DWORK(x)=x", "-DWORK(x)=sin(exp2(x))"]
            .map(|work| statistics(&dxc.compile(source, &["-T", profile, work]).unwrap()));
        assert!(heavy[0] >= light[0] + 8 && heavy[2] > light[2], "{profile}: {light:?} {heavy:?}");
    }
}
