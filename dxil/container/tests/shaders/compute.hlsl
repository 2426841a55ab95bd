// dxc: -T cs_6_0 -E typed
// dxc: -T cs_6_7 -E typed
// dxc: -T cs_6_0 -E many
// dxc: -T cs_6_0 -E many -validator-version 1.5
// dxc: -T cs_6_0 -E wide
// dxc: -T cs_6_7 -E wide -res-may-alias
// dxc: -T cs_6_6 -E atomics
// dxc: -T cs_6_6 -E heap
// dxc: -T cs_6_6 -E waves
// dxc: -T cs_6_8 -E waves
// dxc: -T cs_6_8 -E wave_range
// dxc: -T cs_6_5 -E query
// dxc: -T cs_6_7 -E multisampled
// dxc: -T cs_6_7 -E multisampled -validator-version 1.7

RWTexture2D<float> single : register(u0);
globallycoherent RWTexture3D<uint4> volume : register(u1);
RWBuffer<uint> lists[9] : register(u2);
RWStructuredBuffer<float3> points : register(u0, space1);
RWByteAddressBuffer raw : register(u1, space1);
RWTexture2D<uint64_t> stamps : register(u2, space1);
RWTexture2DMS<float4> layers : register(u3, space1);
RaytracingAccelerationStructure scene : register(t0);
groupshared uint64_t total;

[numthreads(8, 4, 2)]
void typed(uint3 id : SV_DispatchThreadID) { single[id.xy] += 1; }

[numthreads(1, 1, 1)]
void many(uint3 id : SV_DispatchThreadID) {
    lists[id.x][0] = volume[id].y + msad4(id.x, id.yz, 0).x;
    points[points.IncrementCounter()] = id;
}

[numthreads(64, 1, 1)]
void wide(uint id : SV_GroupIndex) {
    uint2 words = raw.Load2(0);
    double ratio = asdouble(words.x, words.y) / id;
    for (uint step = 0; step < words.x; step++) raw.Store(8, (uint)((uint64_t)ratio * id >> step));
}

[numthreads(4, 1, 1)]
void atomics(uint id : SV_GroupIndex) {
    InterlockedAdd(total, id);
    GroupMemoryBarrierWithGroupSync();
    InterlockedMax(stamps[id.xx], total);
    raw.InterlockedAdd64(0, total);
}

#if __SHADER_TARGET_MINOR >= 6
[numthreads(2, 2, 1)]
void heap(uint3 id : SV_DispatchThreadID) {
    RWStructuredBuffer<uint64_t> sums = ResourceDescriptorHeap[id.x];
    Texture2D<float> heights = ResourceDescriptorHeap[id.y];
    SamplerState smooth = SamplerDescriptorHeap[0];
    InterlockedAdd(sums[0], (uint64_t)heights.Sample(smooth, id.xy));
}

[numthreads(32, 1, 1)] [WaveSize(32)]
void waves(uint id : SV_GroupIndex) { raw.Store(0, WavePrefixSum(id)); }
#endif

#if __SHADER_TARGET_MINOR >= 8
[numthreads(32, 1, 1)] [WaveSize(16, 64, 32)]
void wave_range() { raw.Store(0, WaveGetLaneCount()); }
#endif

[numthreads(1, 1, 1)]
void query() {
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 10 };
    RayQuery<RAY_FLAG_FORCE_OPAQUE> search;
    search.TraceRayInline(scene, 0, 255, ray);
    raw.Store(0, search.Proceed());
}

[numthreads(1, 1, 1)]
void multisampled(uint3 id : SV_DispatchThreadID) { layers.sample[id.z][id.xy] = 1; }
