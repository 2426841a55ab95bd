// dxc: -T ms_6_5 -E mesh
// dxc: -T ms_6_5 -E mesh -enable-16bit-types
// dxc: -T ms_6_5 -E mesh -validator-version 1.6
// dxc: -T ms_6_6 -E mesh
// dxc: -T as_6_5 -E amplify
// dxc: -T as_6_6 -E amplify

struct Work { uint ids[5]; };
struct Vertex { float4 position : SV_Position; float2 uv : TEXCOORD; };
struct Face { uint material : MATERIAL; uint layer : SV_RenderTargetArrayIndex; bool hidden : SV_CullPrimitive; };

groupshared Work work;
groupshared half scratch[7];
RWBuffer<float> slopes : register(u0);

float slope(float value) {
#if __SHADER_TARGET_MINOR >= 6
    return ddx(value);
#else
    return value;
#endif
}

[numthreads(4, 2, 1)] [outputtopology("triangle")]
void mesh(uint id : SV_GroupIndex, uint view : SV_ViewID, in payload Work given, out vertices Vertex corners[8],
          out primitives Face faces[4], out indices uint3 triangles[4]) {
    SetMeshOutputCounts(8, 4);
    scratch[id] = given.ids[id];
    GroupMemoryBarrierWithGroupSync();
    corners[id].position = slope(scratch[view]);
    corners[id].uv = id;
    Face face = { id, view, id > 2 };
    faces[id] = face;
    triangles[id] = uint3(0, 1, id);
}

[numthreads(4, 1, 1)]
void amplify(uint id : SV_GroupIndex) {
    work.ids[id] = id;
    slopes[id] = slope(id);
    DispatchMesh(2, 1, 1, work);
}
