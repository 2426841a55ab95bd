// check-dxc -T cs_6_6
enum class Mode : uint { Plain, Twice };
using Words = RWStructuredBuffer<uint>;

template <typename T, int N = 2> T scale(T value) { return value * N; }
template <typename T> struct Box { T inside; Box operator+(Box other) { return other; } };

namespace scene {
RaytracingAccelerationStructure world : register(t3, space2);
}
Words results;
StructuredBuffer<vector<uint, 3> > triples;

[numthreads(1, 1, 1)]
void main() {
  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(scene::world, 0, 1, (RayDesc)1);
  results[0] = scale(triples[(uint)Mode::Twice].y) + query.Proceed();
}
