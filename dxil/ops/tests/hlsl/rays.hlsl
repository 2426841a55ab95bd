// dxc: -T lib_6_5
RaytracingAccelerationStructure scene;
struct Data { float value; };

[shader("closesthit")]
void closest(inout Data data, Data hit) {
  data.value = InstanceID() + InstanceIndex() + HitKind() + RayFlags() + PrimitiveIndex() + GeometryIndex()
    + DispatchRaysIndex().x + DispatchRaysDimensions().x + WorldRayOrigin().x + WorldRayDirection().x
    + ObjectRayOrigin().x + ObjectRayDirection().x + ObjectToWorld3x4()._11 + WorldToObject3x4()._11
    + RayTMin() + RayTCurrent();
  TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)1, data);
  CallShader(0, data);
}

[shader("anyhit")]
void judge(inout Data data, Data hit) {
  if (hit.value > 0) IgnoreHit();
  AcceptHitAndEndSearch();
}

[shader("intersection")]
void intersect() { Data found = { 1 }; ReportHit(1, 0, found); }

#define HIT(Kind) query.Kind##ObjectToWorld3x4()._11 + query.Kind##WorldToObject3x4()._11 \
  + query.Kind##TriangleFrontFace() + query.Kind##TriangleBarycentrics().x + query.Kind##InstanceIndex() \
  + query.Kind##InstanceID() + query.Kind##GeometryIndex() + query.Kind##PrimitiveIndex() \
  + query.Kind##ObjectRayOrigin().x + query.Kind##ObjectRayDirection().x \
  + query.Kind##InstanceContributionToHitGroupIndex()

[shader("miss")]
void missed(inout Data data) {
  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(scene, 0, 1, (RayDesc)1);
  while (query.Proceed()) {
    data.value += HIT(Candidate) + query.CandidateProceduralPrimitiveNonOpaque() + query.CandidateTriangleRayT();
    if (query.CandidateType() == 0) query.CommitNonOpaqueTriangleHit();
    else query.CommitProceduralPrimitiveHit(1);
    if (data.value > 9) query.Abort();
  }
  data.value += HIT(Committed) + query.CommittedStatus() + query.CommittedRayT() + query.RayFlags()
    + query.WorldRayOrigin().x + query.WorldRayDirection().x + query.RayTMin();
}
