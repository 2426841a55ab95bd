// Memory, atomics, control flow with hints, and every scalar type.
// dxc: -T cs_6_0
// dxc: -T cs_6_8 -enable-16bit-types -denorm ftz
struct Item { float3 position; uint flags; };
RWStructuredBuffer<Item> items;
RWByteAddressBuffer bytes;
cbuffer Settings { uint count; int bias; float scale; };

groupshared uint counters[8];
groupshared float weights[4][4];
groupshared uint winner;
static const float table[5] = { 0.1, -2.5, 1e-20, 3.0e38, 0 };
static const min16float coarse[3] = { 0.5, 2, -7 };
static const int offsets[4] = { -2147483648, 2147483647, -1, 77 };
static float4 scratch[2];

[noinline] float shape(float x) { return x * x - scale; }

[numthreads(8, 2, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    uint before;
    InterlockedAdd(counters[lane & 7], 1, before);
    InterlockedMax(counters[3], before);
    InterlockedCompareExchange(winner, 0, lane, before);
    weights[lane & 3][lane >> 2] = table[lane % 5] + coarse[lane % 3];
    GroupMemoryBarrierWithGroupSync();

    float local[6];
    [loop] for (uint i = 0; i < count; ++i) {
        local[i % 6] = weights[i & 3][1] / (i + 1);
        [branch] if (local[before % 6] > 4) break;
        scratch[i & 1][i & 3] += 1;
    }
    precise float exact = sqrt(local[id.y % 6]) * scale + scratch[id.y & 1].z;
    [forcecase] switch (bias) {
    case -3: exact = shape(exact); break;
    case 0: bytes.Store(0, 1); break;
    case 100000: return;
    default: exact = exact % 3;
    }
    double wide = exact * 0.1l + 1e300l;
    int64_t large = (int64_t(bias) << 33) / offsets[lane & 3] - 0x7FFFFFFFFFFFFFFFll;
    items[id.x].position = float3(wide, isnan(exact) ? asfloat(0x7FC00001) : 1.#INF, -0.0);
    items[id.x].flags = uint(large >> 7) ^ WaveActiveSum(bias >> 2) % winner;
}
