// check -T ps_6_0
Texture2D first;
cbuffer Outer { float4 x; Texture2D inner; SamplerState enclosed; };
Texture2D later;
SamplerState plain;
float4 main() : SV_Target { return x + first.Sample(plain, 0) + inner.Sample(enclosed, 0) * 2 + later.Load(0) * 3; }
