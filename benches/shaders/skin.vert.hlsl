// Skins a vertex by four bones.
cbuffer Scene : register(b0) {
    float4x4 view_projection;
    float4x4 bones[64];
};

struct Varyings {
    float4 position : SV_Position;
    float3 world : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float2 uv : TEXCOORD2;
};

Varyings main(float3 position : TEXCOORD0, float3 normal : TEXCOORD1, float2 uv : TEXCOORD2,
              uint4 joints : TEXCOORD3, float4 weights : TEXCOORD4) {
    float4x4 skin = 0;
    for (int i = 0; i < 4; i++) skin += weights[i] * bones[joints[i]];

    Varyings result;
    result.world = mul(skin, float4(position, 1)).xyz;
    result.position = mul(view_projection, float4(result.world, 1));
    result.normal = normalize(mul((float3x3)skin, normal));
    result.uv = uv;
    return result;
}
