// check -T ps_6_0
// check -T ps_6_0 -Zpr
struct Layer { Texture2D color; SamplerState filter; };
struct Tinted { float3 tint; Layer layer; float gain; };
struct Material { float2 shift; Texture2D mask; Tinted inner; row_major float2x3 turn; float3x2 back; float weights[2]; };

float before;
Material material : register(s3) : register(t8);
float after;

float4 read(Layer from) { return from.color.Sample(from.filter, material.inner.tint.xy) * material.inner.gain; }

float4 main() : SV_Target {
  float numbers = before + after + material.shift.y + material.turn[1].z + material.back[2].x + material.weights[1];
  return numbers * material.mask.Load(0) * read(material.inner.layer);
}
