// check -T vs_6_0 -E vertex
// check -T vs_6_0 -E vertex -Zpr
// check -T ps_6_0 -E pixel
// check -T gs_6_0 -E geometry
// check -T hs_6_0 -E hull
// check -T ds_6_0 -E domain
struct Pair { float2 first; float3 second; };
struct Skin { uint4 bones : BlendIndices; float4 weights[2] : BLENDWEIGHT3; };
struct Vertex {
  [[vk::location(7)]] float3 position : POSITION;
  Skin skin;
  Pair pair : PAIR1;
  float4x3 world : WORLD;
  row_major float2x4 rows : ROWS;
  column_major float2x4 columns : COLUMNS2;
  float unread : UNREAD;
};
struct Varyings { float4 position : SV_Position; float2 uv : TexCoord4; nointerpolation uint id : ID; };
struct Targets { float4 second : SV_Target1; [[vk::location(5)]] float2 first : SV_Target0; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; };

Varyings vertex(Vertex input, uint n : SV_VertexID, float extra : EXTRA, out float3 normal : NORMAL) {
  Varyings output = (Varyings)0;
  output.position.xyz = mul(float4(input.position, 1), input.world) + input.rows[1].x + input.columns[1].x;
  normal = input.pair.second + input.skin.weights[1].x + n + extra;
  return output;
}

Targets pixel(Varyings input, out float third : SV_Target2) {
  Targets output = {input.position, input.uv};
  third = input.id;
  return output;
}

[maxvertexcount(1)]
void geometry(triangle Varyings corners[3], inout PointStream<Varyings> stream) { stream.Append(corners[1]); }

Factors factors(InputPatch<Varyings, 3> points) {
  Factors output = {{1, 1, 1}, 1, points[0].position.xyz};
  return output;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Varyings hull(InputPatch<Varyings, 3> patch, uint n : SV_OutputControlPointID) {
  Varyings output = patch[n];
  output.uv *= 2;
  return output;
}

[domain("tri")]
Varyings domain(Factors constants, float3 at : SV_DomainLocation, const OutputPatch<Varyings, 3> patch) {
  Varyings output = patch[0];
  output.position.xyz += constants.centre * at;
  return output;
}
