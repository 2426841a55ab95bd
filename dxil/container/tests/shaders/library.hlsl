// dxc: -T lib_6_3 -DOTHER_STAGES
// dxc: -T lib_6_3 -validator-version 1.4
// dxc: -T lib_6_5 -validator-version 1.5
// dxc: -T lib_6_6 -validator-version 1.6
// dxc: -T lib_6_6 -validator-version 1.7 -DOTHER_STAGES
// dxc: -T lib_6_6 -DOTHER_STAGES
// dxc: -T lib_6_6
// dxc: -T lib_6_8 -disable-payload-qualifiers

struct Payload { float3 color; uint depth; };
struct Sphere { float radius; };
struct Question { double value; };

RaytracingAccelerationStructure scene : register(t0);
Texture2D<float4> colors[] : register(t0, space1);
SamplerState smooth : register(s0);
RWTexture2D<float4> image : register(u0);
RWTexture2D<float2> history[2] : register(u1);
RWByteAddressBuffer counts : register(u3);
cbuffer Light : register(b0) { float3 sun; };
groupshared float shared_sum;

float brightness(float3 color);

[noinline] export float across(float value) { return WaveActiveSum(value); }

export float sloped(float value) { return ddx(value) + across(value); }

[shader("raygeneration")]
void start() {
    RayDesc ray = { sun, 0, 0, 0, 1, 100 };
    Payload payload = (Payload)0;
    TraceRay(scene, 0, 255, 0, 1, 0, ray, payload);
    uint2 at = DispatchRaysIndex().xy;
    image[at] += float4(payload.color, history[at.x][at].y);
}

[shader("intersection")]
void sphere() {
    Sphere found = { ObjectRayOrigin().x };
    ReportHit(RayTMin(), 1, found);
}

[shader("anyhit")]
void sift(inout Payload payload, Sphere found) {
    if (found.radius < 0) IgnoreHit();
#if __SHADER_TARGET_MINOR >= 6
    counts.InterlockedAdd64(0, (uint64_t)GeometryIndex());
#endif
}

[shader("closesthit")]
void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    Question question = { 2 };
    CallShader(0, question);
    payload.color = colors[InstanceID()].SampleLevel(smooth, hit.barycentrics, (float)question.value).rgb;
}

[shader("miss")]
void sky(inout Payload payload) { payload.color = across(brightness(sun)); }

[shader("callable")]
void answer(inout Question question) { question.value *= question.value; }

#ifdef OTHER_STAGES
[shader("compute")] [numthreads(4, 1, 1)]
#if __SHADER_TARGET_MINOR >= 6
[WaveSize(16)]
#endif
void gather(uint id : SV_GroupIndex) {
    shared_sum = id;
    GroupMemoryBarrierWithGroupSync();
    counts.Store(0, shared_sum);
}

[shader("pixel")] [earlydepthstencil]
float4 paint(float2 uv : UV) : SV_Target { return colors[0].Sample(smooth, uv); }
#endif
