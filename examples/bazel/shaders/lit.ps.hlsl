#include "light.hlsli"

cbuffer Lights : register(b0) { float4 directions[LIGHTS]; };
Texture2DArray layers : register(t0);
SamplerState smooth : register(s0);

float4 main(float3 normal : NORMAL, float2 uv : TEXCOORD) : SV_Target {
    float light = 0.0;
    for (int index = 0; index < LIGHTS; index++) light += diffuse(normal, directions[index].xyz);
    float4 color = floor(light * BANDS) / BANDS;
    for (int layer = 0; layer < LAYERS; layer++) color *= layers.Sample(smooth, float3(uv, layer));
    return color;
}
