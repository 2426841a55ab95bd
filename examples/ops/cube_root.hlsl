// Only DXC reads this attribute: pass -T cs_6_8 --frontend dxc.
[[vk::ext_instruction(1, "NonSemantic.Example.Math")]]
float3 cubeRoot(float3 value);

RWStructuredBuffer<float4> colors : register(u0);

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    colors[id].rgb = cubeRoot(colors[id].rgb);
}
