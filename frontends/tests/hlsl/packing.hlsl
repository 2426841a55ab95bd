// check -T cs_6_0
// check -T cs_6_0 -Zpr
struct Small { float a; float2 b; };
struct Mixed { float3 c; float2x3 d; float e; Small f; float g[2]; double h; float3 i[2]; uint j; };

cbuffer Rules {
  float k; float3 l; float2 m; float3 n; float o;
  float p[2]; float q; Small r; float s; Small t[2]; float u;
  float3x2 v; float w; row_major float3x2 x; float y; column_major float2x2 z[2]; bool flag;
  double wide; double3 wider; int2 last; Mixed mixed;
};
cbuffer Placed { float4 high : packoffset(c3); float low : packoffset(c0.z); float2 middle : packoffset(c1.y); };
ConstantBuffer<Mixed> constants;
float looseA; float3 looseB; float4x3 looseC;

StructuredBuffer<Mixed> inputs;
StructuredBuffer<float3> points;
RWStructuredBuffer<Small> outputs;

#pragma pack_matrix(row_major)
struct ByRows { float2x4 rows; float afterRows; };
#pragma pack_matrix(column_major)
struct ByColumns { float2x4 columns; float afterColumns; };
cbuffer Pragmas { ByRows byRows; ByColumns byColumns; float4x2 direct; };

[numthreads(1, 1, 1)]
void main() {
  outputs[0].a = k + high.x + constants.e + looseA + inputs[0].e + points[0].x + byRows.afterRows;
}
