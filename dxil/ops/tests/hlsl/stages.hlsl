// dxc: -T vs_6_8 -E vertex
// dxc: -T hs_6_0 -E hull
// dxc: -T ds_6_0 -E domain
// dxc: -T gs_6_0 -E geometry
// dxc: -T ps_6_0 -E pixel
// dxc: -T as_6_5 -E amplification
// dxc: -T ms_6_5 -E mesh
struct Point { float4 position : SV_Position; };
struct Factors { float edges[2] : SV_TessFactor; };
struct Payload { float4 position; };
struct Face { float shade : SHADE; };

float4 vertex(int base : SV_StartVertexLocation, uint first : SV_StartInstanceLocation) : SV_Position {
  return base + first;
}

Factors factors(const OutputPatch<Point, 2> points) {
  Factors result = {points[0].position.xy};
  return result;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("factors")]
Point hull(InputPatch<Point, 2> points, uint n : SV_OutputControlPointID, uint patch : SV_PrimitiveID) {
  return points[n ^ (patch & 1)];
}

[domain("isoline")]
float4 domain(Factors patch, float2 at : SV_DomainLocation, const OutputPatch<Point, 2> points) : SV_Position {
  return points[0].position * at.x + patch.edges[0];
}

[maxvertexcount(2)] [instance(2)]
void geometry(line Point points[2], uint n : SV_GSInstanceID, inout PointStream<Point> stream) {
  stream.Append(points[n]);
  stream.RestartStrip();
}

float pixel(uint inner : SV_InnerCoverage) : SV_Target { return inner; }

[numthreads(1, 1, 1)]
void amplification() {
  Payload sent = {1, 2, 3, 4};
  DispatchMesh(1, 1, 1, sent);
}

[numthreads(1, 1, 1)] [outputtopology("triangle")]
void mesh(in payload Payload got, out vertices Point points[1], out indices uint3 corners[1],
          out primitives Face faces[1]) {
  SetMeshOutputCounts(1, 1);
  points[0].position = got.position;
  corners[0] = 0;
  faces[0].shade = 1;
}
