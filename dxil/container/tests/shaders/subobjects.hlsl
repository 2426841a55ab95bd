// dxc: -T lib_6_7 -Od -all-resources-bound -auto-binding-space 7
// dxc: -T lib_6_5 -validator-version 1.7
// dxc: -T lib_6_6

GlobalRootSignature global = { "UAV(u0), SRV(t0)" };
LocalRootSignature local = { "RootConstants(num32BitConstants = 1, b3)" };
StateObjectConfig state = { STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS };
SubobjectToExportsAssociation some = { "local", "group;other" };
SubobjectToExportsAssociation every = { "global", "" };
RaytracingShaderConfig sizes = { 16, 8 };
RaytracingPipelineConfig1 depth = { 2, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES };
TriangleHitGroup group = { "", "hit" };
ProceduralPrimitiveHitGroup other = { "any", "hit", "sphere" };

RWByteAddressBuffer unplaced[3];
tbuffer Table { uint first; };

uint imported(inout uint value);

export void store(uint at) { unplaced[at].Store(0, imported(at) + first); }

[shader("compute")] [numthreads(2, 1, 1)] [RootSignature("UAV(u0)")]
void rooted() {}
