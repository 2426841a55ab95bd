// dxc: -T lib_6_9

// Validator 1.9.2602 describes each of these in the RDAT part.

struct Corner { float4 position : SV_Position; sample float2 uv[2] : UV3; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
struct Face { uint layer : SV_RenderTargetArrayIndex; };
struct Parcel { uint count; };

RWByteAddressBuffer counts : register(u0);
groupshared uint votes[6];
groupshared Parcel parcel;

[shader("vertex")]
Corner place(float4 position : POSITION, uint view : SV_ViewID) {
  Corner corner = { position, float2(view, 0), position.xy };
  return corner;
}

Factors divide() { return (Factors)2; }

[shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("divide")]
Corner control(InputPatch<Corner, 4> patch, uint at : SV_OutputControlPointID) { return patch[at]; }

[shader("domain")] [domain("tri")]
Corner evaluate(Factors factors, OutputPatch<Corner, 3> patch) { return patch[factors.inside]; }

[shader("geometry")] [maxvertexcount(300)]
void split(point Corner corners[1], inout LineStream<Face> stream) {
  Face face = { corners[0].position.x };
  stream.Append(face);
}

[shader("pixel")]
float4 shade(Corner corner, uint row : ROW, out float depth : SV_Depth) : SV_Target {
  depth = corner.position.z;
  return corner.uv[row].xyxy;
}

[shader("compute")] [numthreads(6, 1, 1)]
void vote(uint lane : SV_GroupIndex) {
  votes[lane] = lane;
  counts.Store(0, votes[5 - lane]);
}

[shader("amplification")] [numthreads(2, 1, 1)]
void amplify() {
  parcel.count = 1;
  DispatchMesh(1, 1, 1, parcel);
}

[shader("mesh")] [numthreads(1, 2, 3)] [outputtopology("line")]
void draw(in payload Parcel given, out vertices Corner corners[2], out primitives Face faces[1],
          out indices uint2 lines[1]) {
  SetMeshOutputCounts(2, given.count);
  corners[0] = (Corner)0;
  faces[0].layer = 1;
  lines[0] = uint2(0, 1);
}

#ifndef COMPILED_AGAIN
[shader("node")] [NodeLaunch("coalescing")] [NumThreads(2, 1, 1)]
void gather([MaxRecords(2)] GroupNodeInputRecords<Parcel> parcels) { counts.Store(4, parcels[1].count); }
#endif
