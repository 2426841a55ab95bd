// dxc: -T cs_6_9 -enable-16bit-types -E lengthy
// dxc: -T ps_6_9 -E brief

struct Row { uint count; vector<int, 6> values; };

ByteAddressBuffer source : register(t0);
RWByteAddressBuffer target : register(u0);
RWStructuredBuffer<Row> rows : register(u1);
groupshared vector<float, 7> kept[4];

[numthreads(4, 1, 1)]
void lengthy(uint lane : SV_GroupIndex) {
  vector<float, 7> a = source.Load<vector<float, 7> >(28 * lane);
  kept[lane] = max(sin(a) * a, 0.25);
  GroupMemoryBarrierWithGroupSync();
  vector<float, 7> b = WaveActiveSum(kept[3 - lane]);
  b[lane] = dot(a, b);
  target.Store(28 * lane, select(isnan(b), a, b));

  vector<int, 6> values = rows[lane].values;
  rows[lane].values = (values << 2) + (vector<int, 6>)countbits(values);
  rows[lane].count = any(values > 3) + 2 * all(values);

  vector<half, 5> small = source.Load<vector<half, 5> >(256);
  target.Store(256, select(isinf(small), half(1), sqrt(small)));
  double3 wide = source.Load<double3>(512);
  target.Store(512, fma(wide, wide, wide) / 3);
#ifdef COMPILED_AGAIN
  // The flags overlook doubles in vectors, and would differ once those are scalars.
  target.Store(600, wide.x / wide.y);
#endif
}

float4 brief(float4 color : COLOR, float3 normal : NORMAL) : SV_Target {
  return saturate(color * ddx(color)) + dot(normal, asfloat(source.Load3(0)));
}
