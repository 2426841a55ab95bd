//! The example that reports NaNs, on a shader that DXC built.

use std::cell::RefCell;

use dxilc::{Options, PrintfTable};
use dxilc_harness::run::{Compiled, Level, Request, Runner, Test};
use dxilc_harness::suite;

use crate::report_nans;

const SHADER: &str = "StructuredBuffer<float> numbers : register(t0);
[RootSignature(\"DescriptorTable(SRV(t0))\")]
float4 main(float4 at : SV_Position) : SV_Target { return float4(1, sqrt(numbers[at.x]), 2, 3); }";

#[test]
fn each_nan_that_reaches_an_output_is_printed() {
    let test = "dxilc-test 1
shader fragment glsl
#version 450
layout(binding = 0) readonly buffer B { float numbers[]; };
layout(location = 0) out vec4 color;
void main() { color = vec4(numbers[0]); }
end
buffer numbers bind=0.0 f32 4 -1 9 -2
buffer log bind=28.0 0*64
texture target format=rgba32f size=4x1
draw 3 targets=target";
    let table = RefCell::new(PrintfTable::default());
    // The GLSL only gives the harness a pipeline, in which DXC's shader takes its place.
    let compile = |request: &Request| {
        let vertex = crate::support::compile(request.modules[0].1);
        let pixel =
            report_nans::instrument(&suite::compile(SHADER, "-T ps_6_0"), Options::default())
                .unwrap();
        table.replace(pixel.printf_table().clone());
        Ok([vertex, pixel]
            .map(|it| Compiled { container: it.into_bytes(), placements: Vec::new() })
            .into())
    };
    let bytes = Runner::new().unwrap().read_back(
        &Test::parse(test).unwrap(),
        Level::Default,
        &compile,
        "log",
    );
    let (bytes, table) = (bytes.unwrap_or_else(|error| panic!("{error}")), table.take());
    let messages: Vec<_> = table.decode(&bytes).unwrap().map(|it| it.unwrap().text).collect();
    assert_eq!(messages, ["NaN in SV_Target0.y"; 2]);
}
