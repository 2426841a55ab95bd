// dxc: -T vs_6_0 -E plain
// dxc: -T vs_6_0 -validator-version 1.0 -E plain
// dxc: -T vs_6_0 -validator-version 1.3 -E plain
// dxc: -T vs_6_0 -E plain -validator-version 1.4
// dxc: -T vs_6_5 -E plain -validator-version 1.5
// dxc: -T vs_6_6 -E plain -validator-version 1.6
// dxc: -T vs_6_7 -E plain -validator-version 1.7
// dxc: -T vs_6_4 -E routed
// dxc: -T vs_6_0 -E narrow
// dxc: -T vs_6_2 -E narrow -enable-16bit-types
// dxc: -T vs_6_8 -E offsets
// dxc: -T vs_6_0 -E empty

cbuffer Camera : register(b2, space1) { float4x4 transform; uint chosen; };
StructuredBuffer<float3> shifts : register(t4);
RWByteAddressBuffer trace : register(u0);

struct Varyings {
    float2 uv : TEXCOORD0;
    float2 detail : TEXCOORD1;
    nointerpolation uint id : MATERIAL;
    float4 lights[3] : LIGHT2;
    float4 position : SV_Position;
    float2 clip : SV_ClipDistance;
    float cull : SV_CullDistance;
};

Varyings plain(float3 at : POSITION, float4 sets[2] : TEXCOORD, float unread : SPARE, uint vertex : SV_VertexID) {
    Varyings result = (Varyings)0;
    result.position = mul(transform, float4(at + shifts[vertex], 1));
    result.uv = sets[chosen].xz;
    result.lights[chosen] = sets[0];
    result.id = vertex;
    return result;
}

float4 routed(float4 at : POSITION, uint view : SV_ViewID, out uint layer : SV_RenderTargetArrayIndex,
              out uint rate : SV_ShadingRate, out float side : SIDE) : SV_Position {
    layer = view;
    rate = chosen;
    side = at.y;
    trace.Store(0, view);
    return at + view;
}

float4 narrow(min16float2 a : A, min16int b : B, min16uint c : C, bool d : D, out min16float2 e : E) : SV_Position {
    e = a * a;
    return float4(a.x, b, c, d);
}

float4 offsets(int first : SV_StartVertexLocation, uint instance : SV_StartInstanceLocation) : SV_Position {
    return first + instance;
}

void empty() {}
