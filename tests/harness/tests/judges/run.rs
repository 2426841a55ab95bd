//! The runner must notice each kind of fault. DXC stands in for a compiler, so that a test can choose
//! what the DXIL does apart from its SPIR-V.

use dxilc_harness::Dxc;
use dxilc_harness::run::{Compiled, Error, Level, Request, Route, Runner, Test, generate};

fn compute(body: &str) -> String {
    format!(
        "RWByteAddressBuffer data : register(u0); [numthreads(1, 1, 1)] void main() {{ {body} }}"
    )
}

fn compute_test(body: &str, rest: &str) -> Test {
    let shader = format!("shader compute hlsl\n{}\nend", compute(body));
    Test::parse(&format!("dxilc-test 1\n{shader}\nbuffer data bind=0.0 size=8\ndispatch 1\n{rest}"))
        .unwrap()
}

fn compiled(hlsl: &str, profile: &str) -> Compiled {
    let container = Dxc::new().unwrap().compile(hlsl, &["-T", profile]).unwrap();
    Compiled { container, placements: Vec::new() }
}

fn run_as(runner: &mut Runner, test: &Test, dxil: &[Compiled]) -> Result<(), Error> {
    runner.run(test, &[Level::Default], &|_: &Request| Ok(dxil.to_vec()))
}

fn run_body(test: &Test, body: &str) -> Result<(), Error> {
    run_as(&mut Runner::new().unwrap(), test, &[compiled(&compute(body), "cs_6_0")])
}

#[test]
fn a_wrong_value_is_named() {
    let test = compute_test("data.Store(4, 7);", "expect data at=4 7");
    run_body(&test, "data.Store(4, 7);").unwrap();
    let Err(Error::Wrong(report)) = run_body(&test, "data.Store(4, 8);") else { panic!() };
    assert!(report.contains("data at byte 4: 8 (0x8), expected 7"), "{report}");
}

#[test]
fn what_no_expectation_covers_is_compared_with_the_original() {
    let stray = "data.Store2(0, uint2(1, 7));";
    let test = compute_test("data.Store(4, 7);", "expect data at=4 7");
    assert!(matches!(run_body(&test, stray), Err(Error::Wrong(_))));
    run_body(&compute_test("data.Store(4, 7);", "expect data _ 7"), stray).unwrap();
}

#[test]
fn a_tolerance_has_a_limit() {
    let test = compute_test("data.Store(0, 0x3f800000);", "tolerance data ulp=2");
    run_body(&test, "data.Store(0, 0x3f800002);").unwrap();
    assert!(matches!(run_body(&test, "data.Store(0, 0x3f800003);"), Err(Error::Wrong(_))));
}

#[test]
fn a_test_that_is_wrong_or_empty_is_blamed() {
    for test in [compute_test("data.Store(0, 1);", "expect data 2"), compute_test("", "")] {
        assert!(matches!(run_body(&test, "data.Store(0, 2);"), Err(Error::Test(_))));
    }
}

#[test]
fn invalid_dxil_is_not_run() {
    let test = compute_test("data.Store(0, 1);", "");
    let mut dxil = compiled(&compute("data.Store(0, 1);"), "cs_6_0");
    let features = dxil.container.windows(4).position(|name| name == b"SFI0").unwrap();
    dxil.container[features + 8] ^= 1;
    assert!(matches!(run_as(&mut Runner::new().unwrap(), &test, &[dxil]), Err(Error::Invalid(_))));
}

#[test]
fn a_crash_of_the_driver_fails_one_test() {
    let null_store = "dxilc-test 1
shader compute glsl
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Cell { uint value; };
layout(push_constant) uniform Push { Cell cell; };
void main() { cell.value = 1u; }
end
push u64 16
dispatch 1";
    let mut runner = Runner::new().unwrap();
    let error = run_as(&mut runner, &Test::parse(null_store).unwrap(), &[]).unwrap_err();
    assert!(error.to_string().contains("crashed"), "{error}");
    runner.run_with_dxc(&compute_test("data.Store(0, 1);", "expect data 1")).unwrap();
}

#[test]
fn a_wrong_draw_leaves_three_pictures() {
    let vertex = "float4 main(uint i : SV_VertexID) : SV_Position {
        return float4(float2(i & 1, i >> 1) * 4 - 1, 0, 1); }";
    let fragment = |colour: f32| format!("float4 main() : SV_Target {{ return {colour}; }}");
    let test = format!(
        "dxilc-test 1\nshader vertex hlsl\n{vertex}\nend\nshader fragment hlsl\n{}\nend\n\
         texture picture format=rgba8 size=4x4\ndraw 3 targets=picture",
        fragment(1.0)
    );
    let folder = tempfile::tempdir().unwrap();
    let mut runner = Runner::new().unwrap();
    runner.leave_pictures_in(folder.path());
    let dxil = [compiled(vertex, "vs_6_0"), compiled(&fragment(0.5), "ps_6_0")];
    assert!(matches!(
        run_as(&mut runner, &Test::parse(&test).unwrap(), &dxil),
        Err(Error::Wrong(_))
    ));
    for kind in ["spirv", "dxil", "difference"] {
        let png = std::fs::read(folder.path().join(format!("picture.{kind}.png"))).unwrap();
        assert!(png.starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_test_of_the_offload_suite_is_judged_by_its_expected_buffer() {
    let suite_test = |expected: &str| {
        format!(
            "#--- source.hlsl
RWStructuredBuffer<float> Out : register(u3);
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {{ Out[i] = i + 0.5; }}
//--- pipeline.yaml
Shaders: [{{ Stage: Compute, Entry: main }}]
Buffers:
  - {{ Name: Out, Format: Float32, FillSize: 8 }}
  - {{ Name: Wanted, Format: Float32, Data: [0x1.0p-1, {expected}] }}
Results: [{{ Result: Sum, Rule: BufferFloatULP, ULPT: 1, Actual: Out, Expected: Wanted }}]
DescriptorSets:
  - Resources:
    - {{ Name: Out, Kind: RWStructuredBuffer, DirectXBinding: {{ Register: 3 }}, VulkanBinding: {{ Binding: 3 }} }}
#--- end
# RUN: %dxc_target -T cs_6_0 -Fo %t.o %t/source.hlsl"
        )
    };
    let mut runner = Runner::new().unwrap();
    for route in [Route::DxilSpirv, Route::Direct3d] {
        runner.take_route(route).unwrap();
        let mut run =
            |expected| runner.run_with_dxc(&Test::from_offload_suite(&suite_test(expected))?);
        run("1.5").unwrap();
        assert!(matches!(run("1.501"), Err(Error::Wrong(_))));
    }
}

#[test]
fn direct3d_tells_a_wrong_value_from_a_refusal_and_from_a_lack() {
    let signed = |body: &str, profile| {
        [Compiled { container: crate::vkd3d::signed(&compute(body), profile), placements: vec![] }]
    };
    let (right, wrong) = ("data.Store(0, 7);", "data.Store(0, 8);");
    let test = compute_test(right, "");
    let mut runner = Runner::new().unwrap();
    runner.take_route(Route::Direct3d).unwrap();
    let mut outcome = |test: &Test, dxil: [Compiled; 1]| {
        run_as(&mut runner, test, &dxil).map_or_else(|error| error.to_string(), |()| "right".into())
    };
    let mut says = |test: &Test, dxil, start: &str| {
        let outcome = outcome(test, dxil);
        assert!(outcome.starts_with(start), "{outcome}");
    };
    says(&test, signed(wrong, "cs_6_0"), "wrong results at the default level, on vkd3d");
    // Only a runtime looks at the digest.
    says(&test, [compiled(&compute(right), "cs_6_0")], "not run at the default level, on vkd3d");
    says(&test, signed(right, "cs_6_0"), "right");
    says(&test, signed(right, "cs_6_6"), "vkd3d lacks shader model 6.6");
    let heap = "RWByteAddressBuffer any = ResourceDescriptorHeap[1]; any.Store(0, 7);";
    says(&test, signed(heap, "cs_6_6"), "vkd3d lacks the feature RESOURCE_HEAP_INDEXING");
    let excused = compute_test(right, "vkd3d-fault it adds one");
    says(&excused, signed(wrong, "cs_6_0"), "vkd3d is at fault: it adds one");
}

#[test]
fn faults_in_the_text_name_their_line() {
    for (statement, message) in [
        ("bufer a 1", "not a statement"),
        ("buffer a bind=3 1", "a set and a binding"),
        ("buffer a sise=4", "no option `sise=4`"),
        ("buffer a u8 256", "not a value of this type"),
        ("buffer a 0*999999999", "more than"),
        ("buffer a @nowhere", "no `nowhere`"),
        ("texture t format=r8 size=2x2 1 2", "not one texel"),
        ("texture t format=r8 size=2x2 mips=3", "no texture has"),
        ("expect a 1", "no `a`"),
        ("dispatch 1", "do not form a pipeline"),
        ("shader compute glsl", "no `end`"),
    ] {
        let error = Test::parse(&format!("dxilc-test 1\n{statement}")).unwrap_err().to_string();
        assert!(error.starts_with("line 2: ") && error.contains(message), "{statement}: {error}");
    }
    assert!(Test::parse("dxilc-test 2").unwrap_err().to_string().contains("version 1"));
}

#[test]
fn a_seed_gives_one_test() {
    assert_eq!(generate(7), generate(7));
    assert_ne!(generate(7).replace("seed 7", "seed 8"), generate(8));
}

#[test]
fn hlsl_as_text_or_container_is_held_against_dxcs_dxil() {
    let (right, wrong) = ("data.Store(0, 7);", "data.Store(0, 8);");
    // DXC makes no SPIR-V of this.
    let body = format!("#ifdef __spirv__\n#error\n#endif\n{right}");
    let mut runner = Runner::new().unwrap();
    for (input, ending, flags) in
        [("source", "hlsl", ""), ("dxc", "hlsl", "--frontend=dxc"), ("dxil", "dxil", "")]
    {
        let mut run = |rest: &str, ours: &str| {
            let test = compute_test(&format!("\n{body}"), &format!("inputs {input}\n{rest}"));
            runner.run(&test, &[Level::Default], &|request: &Request| {
                let file = &request.files[0];
                assert_eq!(file.ending, format!("comp.{ending}"));
                assert_eq!(file.bytes.starts_with(b"DXBC"), ending == "dxil");
                assert_eq!(file.flags.concat(), flags);
                Ok(vec![compiled(&compute(ours), "cs_6_0")])
            })
        };
        run("", right).unwrap();
        assert!(matches!(run("", wrong), Err(Error::Wrong(_))));
        assert!(matches!(run("expect data 8", wrong), Err(Error::Test(_))));
    }
}

#[test]
fn a_refusal_must_come_and_have_its_text() {
    let body = "data.Store(0, 7);";
    let test = compute_test(body, "inputs source\nrefused source no bit fields");
    let mut runner = Runner::new().unwrap();
    let mut refuse =
        |with: &str| runner.run(&test, &[Level::Default], &|_: &Request| Err(with.into()));
    refuse("it has no bit fields").unwrap();
    assert!(matches!(refuse("it has no enums"), Err(Error::Compiler(_))));
    assert!(matches!(run_body(&test, body), Err(Error::Test(_))));
}
