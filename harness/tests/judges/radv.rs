//! RADV's statistics follow the work that a shader does, in each stage.

use std::env;
use std::process::Command;

use dxilc_harness::radv::Radv;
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

#[test]
fn more_work_costs_more() {
    if env::var_os("RADV_FORCE_FAMILY").is_none() {
        let mut again = Command::new(env::current_exe().unwrap());
        again.arg("radv::more_work_costs_more").envs(Radv::environment().unwrap());
        let printed = tools::run(&mut again).unwrap();
        return assert!(String::from_utf8_lossy(&printed).contains("1 passed"));
    }
    let (dxc, radv) = (Dxc::new().unwrap(), Radv::new().unwrap());
    for (profile, source) in SHADERS {
        let [light, heavy] = ["-DWORK(x)=x", "-DWORK(x)=sin(exp2(x))"].map(|work| {
            radv.statistics(&dxc.compile(source, &["-T", profile, work]).unwrap()).unwrap()
        });
        assert!(heavy.instructions >= light.instructions + 8, "{profile}: {light:?} {heavy:?}");
        assert!(heavy.cycles > light.cycles, "{profile}: {light:?} {heavy:?}");
    }
}
