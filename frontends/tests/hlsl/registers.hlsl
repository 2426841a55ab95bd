// check -T ps_6_0
#define SLOT(class, number) register(class##number)
typedef Texture2D<float4> Colors;

Texture2D unused;
Texture2D unusedWithRegister : register(t0);
Colors second, third[3];
Texture2D fixed : SLOT(t, 2);
[[vk::binding(9, 3)]] Texture2D ignoresVulkan : register(t5, space1);
Texture2D onlySpace : register(space1);
Texture2D far : register(t70000, space64);
Texture2D byProfile : register(vs, t20) : register(ps, t21);
Texture2D upperCase : register(T30);
Texture2D many[] : register(t0, space2);
Texture2D<float> depths;
Buffer<float4> typed;
ByteAddressBuffer bytes;
StructuredBuffer<uint> words;
SamplerState plain : register(s2);
SamplerComparisonState shadow { Filter = MIN_MAG_MIP_LINEAR; };
RWTexture2D<float4> image : register(u2);
RWStructuredBuffer<float4> records;
AppendStructuredBuffer<float4> appended;
ConsumeStructuredBuffer<float4> consumed : register(u5);

struct Push { float4 value; };
ConstantBuffer<Push> early;
cbuffer Block { Texture2D inside, alsoInside : register(t40); float4 inBlock; }
ConstantBuffer<Push> late;
cbuffer Fixed : register(b2) { float4 inFixed; };
[[vk::push_constant]] Push pushed;
[[vk::constant_id(0)]] const float gain = 2;
static const float notUniform = 3;

float4 read(Texture2D from) { return from.Sample(plain, 0.5); }

float4 main(uint n : N) : SV_Target {
  float4 sum = read(many[NonUniformResourceIndex(n)]) + read(upperCase) + read(byProfile) + read(far);
  sum += read(onlySpace) + read(ignoresVulkan) + read(fixed) + read(third[1]) + read(second);
  sum += depths.SampleCmp(shadow, 0.5, 0.5) + depths.Sample(plain, 0.5);
  sum += read(inside) + read(alsoInside);
  sum += words[n] + bytes.Load(n) + typed[n] + consumed.Consume();
  sum += inFixed + late.value + inBlock + early.value + pushed.value * gain * notUniform;
  appended.Append(sum);
  records[records.IncrementCounter()] = sum;
  image[n.xx] = sum;
  return sum;
}
