// dxc: -T lib_6_9

struct [raypayload] Payload {
  float3 color : read(caller, closesthit) : write(caller, closesthit, miss);
};
struct Sphere { float radius; };

RaytracingAccelerationStructure scene : register(t0);
reordercoherent RWStructuredBuffer<float> notes : register(u0);
reordercoherent RWTexture2D<float4> image : register(u1);
RaytracingPipelineConfig1 pipeline = { 1, RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS };

export void settle() { Barrier(UAV_MEMORY, REORDER_SCOPE); }

[shader("raygeneration")]
void generate() {
  uint2 pixel = DispatchRaysIndex().xy;
  RayDesc ray = { float3(pixel, 0), 0, float3(0, 0, 1), 100 };
  Payload payload = { float3(1, 1, 1) };
  dx::HitObject hit = dx::HitObject::TraceRay(scene, 0, 0xff, 0, 1, 0, ray, payload);
  if (hit.IsMiss()) hit = dx::HitObject::MakeMiss(0, 1, ray);

  RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
  query.TraceRayInline(scene, 0, 0xff, ray);
  if (query.Proceed()) hit = dx::HitObject::FromRayQuery(query);

  notes[pixel.x] = hit.GetRayTCurrent();
  Barrier(notes, REORDER_SCOPE);
  dx::MaybeReorderThread(hit, hit.LoadLocalRootTableConstant(8), 3);
  hit.SetShaderTableIndex(hit.GetInstanceID());
  dx::HitObject::Invoke(hit, payload);

  Sphere sphere;
  hit.GetAttributes(sphere);
  float place = hit.GetWorldRayOrigin().z + hit.GetObjectToWorld3x4()[1][3];
  image[pixel] = float4(payload.color, notes[pixel.x] + sphere.radius + place);
}
