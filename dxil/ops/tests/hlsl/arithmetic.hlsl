// dxc: -T cs_6_0
// dxc: -T cs_6_8 -enable-16bit-types
cbuffer Constants { float4 f, g; int4 i; uint4 u; double3 d; int64_t l; min16float2 h; min16int s; };
RWByteAddressBuffer results;
static uint at;
void keep(float x) { results.Store(at += 4, asuint(x)); }

[numthreads(64, 1, 1)]
void main(uint a : SV_DispatchThreadID, uint b : SV_GroupID, uint c : SV_GroupThreadID, uint e : SV_GroupIndex) {
  float x = f.x;
  keep(a + b + c + e);
  keep(abs(x) + saturate(x) + isnan(x) + isinf(x) + isfinite(x));
  keep(cos(x) + sin(x) + tan(x) + acos(x) + asin(x) + atan(x) + cosh(x) + sinh(x) + tanh(x));
  keep(exp2(x) + frac(x) + log2(x) + sqrt(x) + rsqrt(x) + round(x) + floor(x) + ceil(x) + trunc(x));
  keep(reversebits(u.x) + countbits(u.x) + firstbitlow(u.x) + firstbithigh(u.x) + firstbithigh(i.x));
  keep(max(x, f.y) + min(x, f.y) + max(i.x, i.y) + min(i.x, i.y) + max(u.x, u.y) + min(u.x, u.y));
  keep(mad(x, f.y, f.z) + (float)fma(d.x, d.y, d.z) + mad(i.x, i.y, i.z) + mad(u.x, u.y, u.z));
  keep(msad4(u.x, u.yz, u).y + AddUint64(u.xy, u.zw).y + countbits((uint64_t)l));
  keep(dot(f.xy, g.xy) + dot(f.xyz, g.xyz) + dot(f, g) + sin(h.x) + max(s, (min16int)i.x));
  keep(f32tof16(x) + f16tof32(u.x) + (float)asdouble(u.x, u.y));
  uint low, high;
  asuint(d.x, low, high);
  keep(low + high);

  keep(WaveIsFirstLane() + WaveGetLaneIndex() + WaveGetLaneCount());
  keep(WaveActiveAnyTrue(a > 1) + WaveActiveAllTrue(a > 2) + WaveActiveAllEqual(a) + WaveActiveBallot(a > 3).x);
  keep(WaveReadLaneAt(a, b) + WaveReadLaneFirst(a) + WaveActiveSum(x) + WaveActiveBitOr(a) + WavePrefixSum(a));
  keep(QuadReadLaneAt(a, 1) + QuadReadAcrossX(a) + WaveActiveCountBits(a > 4) + WavePrefixCountBits(a > 5));
  GroupMemoryBarrierWithGroupSync();
#if __SHADER_TARGET_MINOR >= 8
  keep(dot2add(h, h.yx, x) + dot4add_i8packed(u.x, u.y, i.x) + dot4add_u8packed(u.x, u.y, u.z));
  keep(WaveMatch(a).x + WaveMultiPrefixSum(a, u) + WaveMultiPrefixCountBits(a > 6, u));
  keep(unpack_u8u32((uint8_t4_packed)u.x).y + unpack_s8s16((int8_t4_packed)u.x).z + (uint)pack_u8(u));
  keep(QuadAny(a > 7));
  Barrier(results, DEVICE_SCOPE);
  Barrier(UAV_MEMORY, DEVICE_SCOPE);
#endif
}
