// dxc: -T ps_6_0 -E plain
// dxc: -T ps_6_0 -E plain -validator-version 1.4
// dxc: -T ps_6_6 -E plain
// dxc: -T ps_6_0 -E early
// dxc: -T ps_6_7 -E early -validator-version 1.7
// dxc: -T ps_6_1 -E corners
// dxc: -T ps_6_1 -E corners -validator-version 1.5
// dxc: -T ps_6_0 -E clamped
// dxc: -T ps_6_0 -E clamped -validator-version 1.7
// dxc: -T ps_6_5 -E feedback
// dxc: -T ps_6_7 -E advanced
// dxc: -T ps_6_7 -E second_offset
// dxc: -T ps_6_8 -E bias_last
// dxc: -T ps_6_8 -E bias_first

Texture2D<float4> colors[4] : register(t0);
TextureCubeArray<float3> skies[] : register(t0, space2);
Texture2DMS<uint2, 4> samples : register(t5);
Texture2D<float> shadow : register(t6);
Buffer<snorm float2> pairs : register(t7);
tbuffer Rare : register(t8) { float rare; };
SamplerState smooth : register(s1);
SamplerComparisonState compare : register(s2);
RasterizerOrderedTexture2D<float4> ordered : register(u1);
FeedbackTexture2D<SAMPLER_FEEDBACK_MIP_REGION_USED> used : register(u2);

struct Targets {
    float4 color : SV_Target0;
    int2 ids : SV_Target3;
    float depth : SV_Depth;
    uint stencil : SV_StencilRef;
    uint coverage : SV_Coverage;
};

Targets plain(float2 uv : TEXCOORD0, float2 detail : TEXCOORD1, nointerpolation uint id : MATERIAL,
              bool front : SV_IsFrontFace, uint index : SV_SampleIndex) {
    Targets result;
    result.color = colors[id].Sample(smooth, uv) + skies[id].Sample(smooth, detail.xyxy).xyzz;
    result.ids = samples.Load(int2(uv), index) + front;
    result.depth = shadow.SampleCmpLevelZero(compare, uv, pairs[id].x) + rare;
    result.stencil = id;
    result.coverage = 3;
    return result;
}

[earlydepthstencil]
void early(float4 at : SV_Position, uint inner : SV_InnerCoverage) { ordered[at.xy] += inner; }

#if __SHADER_TARGET_MINOR >= 1
float4 corners(float3 weights : SV_Barycentrics, nointerpolation float4 color : COLOR, uint view : SV_ViewID) : SV_Target {
    return GetAttributeAtVertex(color, 1) * weights.y + view;
}
#endif

float4 clamped(sample float3 uv : UV) : SV_Target { return colors[0].Sample(smooth, uv.xy, 0, uv.z); }

void feedback(float2 uv : UV) { used.WriteSamplerFeedback(shadow, smooth, uv); }

float4 advanced(float2 uv : UV, int2 shift : SHIFT) : SV_Target {
    uint status;
    float4 color = colors[0].Sample(smooth, uv, shift, 0, status);
    return CheckAccessFullyMapped(status) ? color : shadow.SampleCmpLevel(compare, uv, 0.5, 2);
}

float4 second_offset(int3 at : AT) : SV_Target { return colors[0].Load(at, int2(0, at.z)); }

#if __SHADER_TARGET_MINOR >= 8
float bias_last(float2 uv : UV) : SV_Target { return shadow.SampleCmpBias(compare, uv, colors[0].Sample(smooth, uv).x, 1); }

float4 bias_first(float2 uv : UV) : SV_Target { return colors[0].Sample(smooth, shadow.SampleCmpBias(compare, uv, 0.5, 1)); }
#endif
