// Sums the logarithm of luminance over each tile of a picture.
cbuffer Size : register(b0) { uint2 tiles; };
Texture2D<float4> picture : register(t1);
RWStructuredBuffer<float> sums : register(u2);

groupshared float partial[64];

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint2 tile : SV_GroupID, uint lane : SV_GroupIndex) {
    partial[lane] = log2(max(dot(picture[pixel].rgb, float3(0.2126, 0.7152, 0.0722)), 1e-4));
    for (uint stride = 32; stride > 0; stride /= 2) {
        GroupMemoryBarrierWithGroupSync();
        if (lane < stride) partial[lane] += partial[lane + stride];
    }
    if (lane == 0) sums[tile.y * tiles.x + tile.x] = partial[0];
}
