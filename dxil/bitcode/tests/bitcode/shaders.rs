//! What DXC makes of the HLSL in `shaders/`.

use std::sync::LazyLock;

use dxilc_harness::Dxc;

const COMPUTE: &str = include_str!("shaders/compute.hlsl");
const GRAPHICS: &str = include_str!("shaders/graphics.hlsl");
const LIBRARY: &str = include_str!("shaders/library.hlsl");

const TARGETS: [(&str, &str); 11] = [
    (COMPUTE, "-T cs_6_0"),
    (COMPUTE, "-T cs_6_8 -enable-16bit-types -denorm ftz"),
    (GRAPHICS, "-T vs_6_0 -E vertex"),
    (GRAPHICS, "-T ps_6_6 -E pixel -enable-16bit-types"),
    (GRAPHICS, "-T gs_6_0 -E geometry"),
    (GRAPHICS, "-T hs_6_0 -E hull"),
    (GRAPHICS, "-T ds_6_0 -E domain"),
    (GRAPHICS, "-T as_6_5 -E amplification"),
    (GRAPHICS, "-T ms_6_5 -E mesh"),
    (LIBRARY, "-T lib_6_3"),
    (LIBRARY, "-T lib_6_6"),
];

const MODES: [&str; 3] = ["-O3", "-O3 -Zi -Qembed_debug", "-Od -Zi -Qembed_debug"];

pub static DXC: LazyLock<Dxc> = LazyLock::new(|| Dxc::new().unwrap());

/// Each container with the flags that made it.
pub static CONTAINERS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let compile = |source, flags: String| {
        let compiled = DXC.compile(source, &flags.split(' ').collect::<Vec<_>>());
        let container = compiled.unwrap_or_else(|error| panic!("{flags}: {error}"));
        (flags, container)
    };
    let in_each_mode = |(source, target)| MODES.map(|m| compile(source, format!("{target} {m}")));
    TARGETS.into_iter().flat_map(in_each_mode).collect()
});
