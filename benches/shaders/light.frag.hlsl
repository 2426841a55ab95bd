// Shades a textured surface by a list of point lights, with a cut-out and fog.
struct Light {
    float4 position_and_range;
    float4 color;
};

cbuffer Scene : register(b0) {
    float3 eye;
    uint light_count;
    float4 fog;
    Light lights[16];
};
Texture2D albedo : register(t1);
SamplerState trilinear : register(s2);

float3 shine(Light light, float3 world, float3 normal, float3 view) {
    float3 to_light = light.position_and_range.xyz - world;
    float fade = saturate(1 - length(to_light) / light.position_and_range.w);
    float3 direction = normalize(to_light);
    float highlight = pow(saturate(dot(normal, normalize(direction + view))), 32);
    return light.color.rgb * fade * fade * (saturate(dot(normal, direction)) + highlight);
}

float4 main(float3 world : TEXCOORD0, float3 normal : TEXCOORD1, float2 uv : TEXCOORD2) : SV_Target {
    float4 surface = albedo.Sample(trilinear, uv);
    clip(surface.a - 0.5);
    float3 total = 0.03;
    for (uint i = 0; i < light_count; i++) total += shine(lights[i], world, normalize(normal), normalize(eye - world));
    return float4(lerp(fog.rgb, surface.rgb * total, exp(-fog.w * distance(eye, world))), 1);
}
