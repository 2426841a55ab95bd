//! HLSL source computes and binds what DXC's own DXIL does, where a front end's SPIR-V would not.

use dxilc_harness::run::{Compiled, Level, Request, Runner, Test};

use super::*;

const HEAD: &str = "
struct Record { float3 a; float b, c; };
RWStructuredBuffer<float4> o : register(u0);
StructuredBuffer<float4> F : register(t1);
RWByteAddressBuffer R : register(u2);
StructuredBuffer<Record> S : register(t3);
Texture2D<float> T : register(t4);
SamplerComparisonState C : register(s5);
groupshared uint shared_word;
static const float ONE = asfloat(0x3F000000 + 0x800000), TWO[] = { ONE * 2 };
float at_most(float x, float limit = asfloat(0x7F800000)) { return min(x, limit); }
uint size_of(RWByteAddressBuffer raw) { uint size; raw.GetDimensions(size); return size; }
float4x4 ramp(float4 f) { return float4x4(f, f + 4, f + 8, f + 12); }
[numthreads(1, 1, 1)] void main() {
float4 f = F[0];
int k = f.w;
uint u = f.y;
";

const RESOURCES: &str = "
expected-only DXC's SPIR-V is not the measure
buffer o bind=0.0 f32 0*16
buffer F bind=0.1 f32 1..17
buffer R bind=0.2 0*8
buffer S bind=0.3 f32 0..40
texture T bind=0.4 format=depth size=2x2 0.25 0.25 0.75 0.75
sampler C bind=0.5 compare=less
dispatch 1
";

/// Runs each body as DXC compiles it and as dxilc does, and expects the same values of both.
#[track_caller]
fn expect(flags: &str, cases: &[(&str, &str)]) {
    let (folder, mut runner) = (Folder::new(), Runner::new().unwrap());
    for (body, expectation) in cases {
        let source = format!("{HEAD}{body}\n}}\n");
        let text = format!(
            "dxilc-test 1\nshader compute hlsl\n{source}end{RESOURCES}expect {expectation}\n"
        );
        let test = Test::parse(&text).unwrap();
        folder.write("b.hlsl", &source);
        let container = folder.compile(&format!("-T cs_6_6 b.hlsl {flags}"));
        let compile =
            |_: &Request| Ok(vec![Compiled { container: container.clone(), placements: vec![] }]);
        let outcome = runner
            .run_with_dxc(&test)
            .and_then(|()| runner.run(&test, &[Level::Default], &compile));
        outcome.unwrap_or_else(|error| panic!("{body}\n{error}"));
    }
}

#[test]
fn arithmetic() {
    expect("", &[
        (
            "o[0] = float4(0x80000000 * f.x, 0xFFFFFFFF >> 28, 4278190080 / 16777216, (-k & 0xFF000000) >> 24);",
            "o f32 2147483648 15 255 -1",
        ),
        (
            "int2 a = k, b[2] = { a, a }; a *= 0.5; b[u - 1].y -= f.x / 2; for (; k > 1; k /= 1.5) u += 1;
            o[0] = float4(a.x, b[1].y, k, u);",
            "o f32 2 3 1 4",
        ),
        ("int a[2] = { 1, 2 }; u = 0; a[u++] += 5; o[0] = float4(a[0], a[1], u, 0);", "o f32 6 2 1 0"),
        (
            "o[0] = float4(asint(-3), asuint(5), asfloat(1.5), at_most(TWO[0]));
            o[1] = float4(any(float2(0, 4.5)), all(int2(1, 2)), fmod(-5.5, 2), any(0.0));",
            "o f32 -3 5 1.5 2  1 1 -1.5 0",
        ),
        (
            "unsigned int n = mad(u, 3u, 1u); o[0] = float4(n, ldexp(f.z, 2), and(k > 0, u > 2), or(k > 0, u > 2));
            o[1] = select(f > 2, f, -1);",
            "o f32 7 12 0 1  -1 -1 3 4",
        ),
        ("o[0] = float4(WavePrefixSum(f.z), WavePrefixProduct(f.z), WavePrefixSum(k), 0);", "o f32 0 1 0 0"),
        ("u = 0; o[0] = f16tof32(f32tof16(F[u++])); o[1] = u;", "o f32 1 2 3 4 1"),
    ]);
}

#[test]
fn intrinsics_convert_their_arguments() {
    expect("", &[
        (
            "o[0] = float4(log2(max(k, 8)), length(int2(k, 3)), saturate(all(f)), lerp(-4, 0, u));
            o[1] = float4(any(double2(0, f.x)), WaveActiveCountBits(max(k, 1)), abs(any(f)), all(u >> 1));",
            "o abs=0.001 f32 3 5 1 4  1 1 1 1",
        ),
        ("o[0] = sqrt(uint4(k, 9, u * 8, 1));", "o abs=0.001 f32 2 3 4 1"),
    ]);
}

#[test]
fn matrices() {
    expect("", &[
        (
            "float2x2 m = float2x2(f); o[0] = float4(m * m); o[1] = float4(mul(m, m));
            o[2] = float4(mul(m, m) * m); m *= m; o[3] = float4(m);",
            "o f32 1 4 9 16  7 10 15 22  7 20 45 88  1 4 9 16",
        ),
        (
            "typedef float2x2 Turn; const int three = 3;
            o[0] = ((float4x4)0)[1] + 5; o[1] = float4((Turn)-2); o[2] = float4((float2x2)three); o[3] = 7.5 % 2;",
            "o f32 5*4 -2*4 3*4 1.5*4",
        ),
        (
            "float2x2 m = float2x2(f); o[0] = float4(lerp(m, m * 3, 0.5)); o[1] = float4(saturate(m / 2));",
            "o f32 2 4 6 8  0.5 1 1 1",
        ),
        (
            "float4x4 m[1] = { ramp(f) }; o[0] = float4(m[0]._m03_m13_m23, 0); o[1] = ramp(f)._11_22_33_44;
            m[0]._m00_m10 = (m[0] * 2)._41_42; o[2] = mul(m[0], ramp(0))._m00_m10.xyxy;",
            "o f32 4 8 12 0  1 6 11 16  80 176 80 176",
        ),
    ]);
}

#[test]
fn buffers_and_textures() {
    expect(
        "",
        &[
            (
                "uint n, size; S.GetDimensions(n, size); R.GetDimensions(u);
            o[0] = float4(n, size, u, size_of(R));",
                "o f32 8 20 32 32",
            ),
            (
                "u = 0; R.Store(0, f.x); R.Store(4, f.yz); R.Store<float>(12, 4); R.Store4(16, asuint(F[++u]));",
                "R f32 1..9",
            ),
            (
                "R.Store4(0, asuint(f)); R.Store<int>(16, -k); o[0] = float4(R.Load<float3>(4), R.Load<int>(16));",
                "o f32 2 3 4 -4",
            ),
            (
                "shared_word = 1; InterlockedCompareStore(shared_word, 1, 7); R.InterlockedCompareStore(4, 0, shared_word);",
                "R 0 7",
            ),
            ("o[0] = T.GatherCmp(C, 0.5, 0.5);", "o f32 1 1 0 0"),
        ],
    );
}

#[test]
fn lit_raises_to_the_power() {
    for flags in ["", "--frontend dxc"] {
        expect(
            flags,
            &[(
                "o[0] = lit(f.x, f.y, f.z); o[1] = lit(-f.x, f.y, 2);",
                "o abs=0.001 f32 1 1 8 1  1 0 0 1",
            )],
        );
    }
}

#[test]
fn unorm_and_snorm_are_kept() {
    let source = "typedef snorm float2 Pair;
        RWTexture2D<unorm float4> colors[2]; RWBuffer<Pair> pairs; RWTexture3D<unorm float> grey;
        RWTexture2D<float4> plain;
        void put(RWTexture2D<unorm float4> into, uint2 at) { into[at] = pairs[at.x].xyxy; }
        [numthreads(1, 1, 1)] void main(uint3 at : SV_DispatchThreadID) {
            put(colors[1], at.xy); plain[at.xy] = grey[at];
        }";
    let folder = Folder::new();
    folder.write("b.hlsl", source);
    for frontend in ["glslang", "dxc"] {
        folder.compile(&format!("-T cs_6_0 b.hlsl -WX --frontend {frontend}"));
        folder.run(
            &format!("compare b.hlsl -T cs_6_0 --frontend {frontend} --must-match bindings"),
            0,
        );
    }
}

#[test]
fn intrinsics_take_halves() {
    let folder = Folder::new();
    folder.write(
        "b.hlsl",
        "half4 h; float4 main() : SV_Target { return abs(h) + sqrt(h) + any(h); }",
    );
    folder.compile("-T ps_6_2 b.hlsl -enable-16bit-types");
}

#[test]
fn evaluating_an_attribute_is_refused_by_name() {
    let folder = Folder::new();
    folder.write(
        "b.hlsl",
        "float main(float x : X) : SV_Target { return EvaluateAttributeAtSample(x, 1); }",
    );
    assert_has(
        &folder.run("-T ps_6_0 b.hlsl", 1).stderr,
        "`EvaluateAttributeAtSample` needs `--frontend dxc`",
    );
}

#[test]
fn the_shading_rate_is_a_system_value() {
    let folder = Folder::new();
    folder.write(
        "b.hlsl",
        "uint main(uint rate : SV_ShadingRate, uint n : N) : SV_Target { return rate + n; }",
    );
    folder.run("-T ps_6_4 b.hlsl -Fo b.dxil", 0);
    assert_has(&folder.listing("b.dxil"), "SHDINGRATE");
}

#[test]
fn a_vertex_input_may_be_named_like_a_system_value() {
    let folder = Folder::new();
    folder.write("b.hlsl", "float4 main(float4 p : SV_Position) : SV_Position { return p; }");
    folder.run("compare b.hlsl -T vs_6_0 --must-match signatures", 0);
}

#[test]
fn the_position_is_taken_where_the_source_says() {
    let folder = Folder::new();
    for inputs in ["centroid float4 p : SV_Position", "float4 p : SV_Position, sample float4 x : X"]
    {
        let sum = if inputs.ends_with('X') { "p + x" } else { "p" };
        folder.write("b.hlsl", format!("float4 main({inputs}) : SV_Target {{ return {sum}; }}"));
        folder.run("compare b.hlsl -T ps_6_0 --must-match signatures", 0);
    }
}

/// A run cannot tell, since lavapipe clears its memory.
#[test]
fn a_static_array_starts_as_zeros() {
    let folder = Folder::new();
    folder.write(
        "b.hlsl",
        "RWBuffer<uint> o; static uint counts[40];
        [numthreads(1, 1, 1)] void main() { counts[o[0]] += 5; o[0] = counts[o[1]]; }",
    );
    folder.run("-T cs_6_0 b.hlsl -Fo b.dxil", 0);
    assert_has(&folder.listing("b.dxil"), "store i32 0,");
}

#[test]
fn an_index_that_is_a_float_stays_non_uniform() {
    let folder = Folder::new();
    folder.write(
        "a.hlsl",
        "Texture2D all[] : register(t0);
        float4 main(float at : AT) : SV_Target { return all[NonUniformResourceIndex(at)].Load(0); }",
    );
    folder.run("a.hlsl -T ps_6_0 -o a.dxil", 0);
    assert_has(&folder.listing("a.dxil"), ", i1 true)  ; CreateHandle");
}
