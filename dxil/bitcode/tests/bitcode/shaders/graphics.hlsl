// One entry point for each stage of the graphics pipelines.
// dxc: -T vs_6_0 -E vertex
// dxc: -T ps_6_6 -E pixel -enable-16bit-types
// dxc: -T gs_6_0 -E geometry
// dxc: -T hs_6_0 -E hull
// dxc: -T ds_6_0 -E domain
// dxc: -T as_6_5 -E amplification
// dxc: -T ms_6_5 -E mesh
namespace scene {
enum Kind { Flat = -1, Shaded = 2 };
template <typename T, int N> struct Stack { T items[N]; };
struct Base { float4 position : SV_Position; };
}
using namespace scene;
typedef float2 Coordinate;
struct Vertex : Base {
    Coordinate uv : TEXCOORD0;
    nointerpolation uint layer : LAYER;
    float brightness() { return uv.x + uv.y; }
};
cbuffer Camera : register(b2, space1) { float4x4 projection; Stack<float4, 3> tints; };
Texture2D textures[] : register(t0, space2);
SamplerState plain;

Vertex vertex(float3 position : POSITION, uint id : SV_VertexID) {
    Vertex result;
    result.position = mul(projection, float4(position, 1));
    result.uv = position.xy;
    result.layer = id;
    return result;
}

float4 pixel(Vertex input, out float depth : SV_Depth) : SV_Target {
    Kind kind = input.layer > 2 ? Flat : Shaded;
    if (input.brightness() < 0) discard;
    depth = half(input.uv.x) * half(0.333);
    float4 color = textures[NonUniformResourceIndex(input.layer)].Sample(plain, input.uv);
    return kind == Flat ? color : color * tints.items[input.layer];
}

[maxvertexcount(3)]
void geometry(triangle Vertex corners[3], inout TriangleStream<Vertex> stream) {
    for (int i = 2; i >= 0; --i) stream.Append(corners[i]);
}

struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors factors(InputPatch<Vertex, 3> patch) {
    Factors result = { 1, 2, 3, patch[1].uv.x };
    return result;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Vertex hull(InputPatch<Vertex, 3> patch, uint id : SV_OutputControlPointID) { return patch[2 - id]; }

[domain("tri")]
float4 domain(Factors f, float3 at : SV_DomainLocation, const OutputPatch<Vertex, 3> patch) : SV_Position {
    return patch[0].position * at.x + f.inside;
}

struct Payload { uint first; float sizes[4]; };
groupshared Payload shared_payload;

[numthreads(4, 1, 1)]
void amplification(uint lane : SV_GroupIndex) {
    shared_payload.first = 5;
    shared_payload.sizes[lane] = lane;
    DispatchMesh(2, 1, 1, shared_payload);
}

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint lane : SV_GroupIndex, in payload Payload given, out vertices Base points[3],
          out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    points[lane].position = given.sizes[lane] + given.first;
    triangles[0] = uint3(0, 1, 2);
}
