// Vectors, matrices, pointer parameters, calls between functions, and ray tracing.
// dxc: -T lib_6_3
// dxc: -T lib_6_6
struct Payload { float4 color; uint depth; };
RaytracingAccelerationStructure scene;
RWTexture2D<float4> images[4];
static float3 tint = { 1, 0.5, 0.25 };
cbuffer Settings { float start; };
static float seeded = start * 2;

float imported(inout float2 pair);

export float4 swizzled(float4 v, int index, out float2x2 m) {
    m = float2x2(v.wzyx);
    v[index] = imported(v.xy);
    return v.yxwz * float4(1, 2, 3, seeded);
}

[noinline] float3 lit(float3 normal) { return saturate(normal) * tint; }

[shader("raygeneration")]
void generate() {
    RayDesc ray = { float3(0, 0, start), 0.01, float3(0, 0, 1), 100 };
    Payload payload = (Payload)0;
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    images[NonUniformResourceIndex(payload.depth)][DispatchRaysIndex().xy] = payload.color;
}

[shader("anyhit")]
void any_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    if (hit.barycentrics.x > 0.5) IgnoreHit();
    payload.color.rgb = lit(mul(ObjectToWorld3x4(), hit.barycentrics.xyxy));
}

[shader("intersection")]
void intersect() {
    BuiltInTriangleIntersectionAttributes hit = { 0.25, 0.75 };
    ReportHit(RayTCurrent(), 0, hit);
}

[shader("miss")]
void miss(inout Payload payload) { payload.depth += 1; }
