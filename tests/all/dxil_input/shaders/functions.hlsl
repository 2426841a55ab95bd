// dxc: -T lib_6_3
// dxc: -T lib_6_6 -Od
// dxc: -T lib_6_7 -enable-16bit-types

struct Sample { half3 tint; float weights[3]; };
class Trail { float3 points[4]; uint length; };
struct [raypayload] Seen { float4 light : read(caller) : write(miss); };

RaytracingAccelerationStructure scene;
Texture2D<float2> layers[3][2];
RWBuffer<float4> sums : register(u2);
RWBuffer<uint> never : register(u7);
static float bias = sums[0].y;

GlobalRootSignature everything = { "DescriptorTable(UAV(u2))" };
RaytracingShaderConfig sizes = { 64, 8 };

float3x3 turned(float3x3 frame, inout float angle);
void refine(inout Sample one, out float3 total);

export float2 blend(uint2 at, half2 share, bool2 is_wanted) {
    bias += 1;
    return select(is_wanted, layers[NonUniformResourceIndex(at.x)][at.y][at] * share, bias);
}

export float3 walk(inout Sample all[4], uint first, float3x3 frame) {
    float3 total;
    refine(all[first - 1], total);
    if (first == 77) never[0] = 1;
    return mul(turned(frame, all[2].weights[first]), total);
}

[shader("callable")]
void extend(inout Trail trail) {
    if (trail.length > 2) trail.points[0].x = 1; else trail.length = 1;
    trail.points[trail.length - 1] += DispatchRaysIndex();
}

[shader("raygeneration")]
void start() {
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 100 };
    Trail trail = (Trail)0;
    CallShader(0, trail);
    Seen seen;
    TraceRay(scene, 0, 255, 0, 1, 0, ray, seen);
    sums[trail.length] = seen.light;
}
