//! vkd3d's reader tells three things apart: converted, beyond vkd3d, and wrong.

use dxilc_harness::{Conversion, Dxc, Error, Vkd3d};

pub fn signed(hlsl: &str, profile: &str) -> Vec<u8> {
    let mut container = Dxc::new().unwrap().compile(hlsl, &["-T", profile]).unwrap();
    dxilc_container::sign(&mut container).unwrap();
    container
}

pub const SNAPPED: &str =
    "float main(float x : X) : SV_Target { return EvaluateAttributeSnapped(x, 1); }";

#[test]
fn waves_descriptor_arrays_and_typed_loads_are_converted() {
    let hlsl = "RWTexture2D<float4> images[] : register(u0);
        float4 main(uint i : I) : SV_Target {
            return WaveActiveSum(images[NonUniformResourceIndex(i)][uint2(0, 0)]); }";
    let conversion = Vkd3d::new().unwrap().convert(&signed(hlsl, "ps_6_0")).unwrap();
    assert!(matches!(conversion, Conversion::Converted(words) if words[0] == 0x0723_0203));
}

#[test]
fn a_lack_is_named_from_the_container() {
    let vkd3d = Vkd3d::new().unwrap();
    for (hlsl, profile, lack) in [
        (SNAPPED, "ps_6_0", "the op EvalSnapped"),
        (
            "float main(uint v : SV_ViewID) : SV_Target { return v; }",
            "ps_6_1",
            "the feature VIEW_ID",
        ),
        ("float x; float main() : SV_Target { return x; }", "ps_6_6", "shader model 6.6"),
        ("[shader(\"raygeneration\")] void main() {}", "lib_6_3", "ray tracing"),
    ] {
        assert_eq!(vkd3d.convert(&signed(hlsl, profile)).unwrap(), Conversion::Lacks(lack.into()));
    }
}

#[test]
fn a_failure_that_no_lack_explains_is_a_rejection() {
    let mut container = signed("float main() : SV_Target { return 1; }", "ps_6_0");
    container[4] ^= 1;
    let error = Vkd3d::new().unwrap().convert(&container).unwrap_err();
    assert!(
        matches!(&error, Error::Rejected { message, .. } if message.contains("checksum")),
        "{error}"
    );
}
