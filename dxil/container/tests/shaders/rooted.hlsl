// dxc: -T ps_6_0 -E main
// dxc: -T ps_6_0 -E main -force-rootsig-ver rootsig_1_0

#define ROOT "RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), RootConstants(num32BitConstants = 3, b1, space = 2)," \
             "DescriptorTable(SRV(t0, numDescriptors = 2), UAV(u4, offset = 7, numDescriptors = unbounded)," \
             "                visibility = SHADER_VISIBILITY_PIXEL)," \
             "CBV(b0), SRV(t9), UAV(u0), DescriptorTable(Sampler(s1)), StaticSampler(s0, maxAnisotropy = 4)"

Texture2D<float4> colors : register(t1);
ByteAddressBuffer words : register(t9);
SamplerState smooth : register(s0);

[RootSignature(ROOT)]
float4 main(float2 uv : UV) : SV_Target { return colors.Sample(smooth, uv) + words.Load(0); }
