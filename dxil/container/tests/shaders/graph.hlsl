// dxc: -T lib_6_8 -DGRAPH

struct Tile { uint weight; uint2 groups : SV_DispatchGrid; };
struct Spark { float3 place; uint bounces; };
struct [NodeTrackRWInputSharing] Tally { uint hits; };

RWByteAddressBuffer totals : register(u0);
groupshared uint weights[32];
groupshared float spare[3];

[noinline] uint heaviest(uint lane) { return weights[lane ^ 1]; }

[Shader("node")] [NodeLaunch("broadcasting")] [NodeIsProgramEntry] [NodeMaxDispatchGrid(16, 16, 1)]
[NumThreads(32, 1, 1)] [WaveSize(16, 64, 32)] [NodeLocalRootArgumentsTableIndex(2)]
void spread(DispatchNodeInputRecord<Tile> tile, uint lane : SV_GroupIndex, uint3 group : SV_GroupID,
            [MaxRecords(32)] [NodeID("bounce", 1)] NodeOutput<Spark> sparks,
            [MaxRecordsSharedWith(sparks)] [AllowSparseNodes] [UnboundedSparseNodes] NodeOutputArray<Tally> tallies,
            [MaxRecords(3)] [NodeArraySize(5)] EmptyNodeOutputArray ticks) {
  weights[lane] = tile.Get().weight + group.x;
  Barrier(GROUP_SHARED_MEMORY | NODE_INPUT_MEMORY, GROUP_SCOPE | GROUP_SYNC);
  ThreadNodeOutputRecords<Spark> spark = sparks.GetThreadNodeOutputRecords(1);
  spark.Get().place = ddx(float(lane));
  spark.Get().bounces = heaviest(lane);
  spark.OutputComplete();
  GroupNodeOutputRecords<Tally> tally = tallies[group.y].GetGroupNodeOutputRecords(1);
  InterlockedAdd(tally.Get().hits, 1);
  tally.OutputComplete();
  ticks[4].GroupIncrementOutputCount(2);
}

[Shader("node")] [NodeLaunch("thread")] [NodeID("bounce", 1)] [NodeMaxRecursionDepth(7)]
void again(ThreadNodeInputRecord<Spark> spark, [MaxRecords(1)] [NodeID("bounce", 1)] NodeOutput<Spark> next) {
  ThreadNodeOutputRecords<Spark> more = next.GetThreadNodeOutputRecords(GetRemainingRecursionLevels() > 0);
  if (GetRemainingRecursionLevels() > 0) more.Get() = spark.Get();
  more.OutputComplete();
}

[Shader("node")] [NodeLaunch("thread")] [NodeShareInputOf("bounce", 1)]
void watch(ThreadNodeInputRecord<Spark> spark) { totals.Store(0, spark.Get().bounces); }

[Shader("node")] [NodeLaunch("broadcasting")] [NodeDispatchGrid(2, 3, 1)] [NumThreads(1, 1, 1)]
void tallies(globallycoherent RWDispatchNodeInputRecord<Tally> tally) {
  InterlockedAdd(tally.Get().hits, 1);
  Barrier(tally, DEVICE_SCOPE);
  if (tally.FinishedCrossGroupSharing()) totals.Store(4, tally.Get().hits);
}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(3, 1, 1)]
void ticks([MaxRecords(9)] EmptyNodeInput count, uint lane : SV_GroupIndex) {
  spare[lane] = count.Count();
  totals.Store(8, spare[2 - lane]);
}
