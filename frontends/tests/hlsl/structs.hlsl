// check -T ps_6_0
struct Layer { Texture2D color; SamplerState filter; };
struct Material { Layer base; Texture2D glow; SamplerState glowFilter; };

Material placed : register(t4) : register(s2);
Layer loose;
Texture2D later;

float4 read(Layer layer) { return layer.color.Sample(layer.filter, 0.5); }

float4 main() : SV_Target {
  Layer local;
  local.color = placed.glow;
  local.filter = placed.glowFilter;
  return read(placed.base) + read(local) + read(loose) + later.Load(0);
}
