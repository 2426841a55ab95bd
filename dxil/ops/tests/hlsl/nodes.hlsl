// dxc: -T lib_6_8
struct Record { uint value; };
struct [NodeTrackRWInputSharing] Shared { uint value; };

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(1, 1, 1)]
void gather([MaxRecords(4)] GroupNodeInputRecords<Record> input,
            [MaxRecords(4)] [NodeArraySize(2)] [AllowSparseNodes] NodeOutputArray<Record> targets,
            [MaxRecords(4)] EmptyNodeOutput ticks) {
  if (targets[1].IsValid()) ticks.GroupIncrementOutputCount(1);
  GroupNodeOutputRecords<Record> records = targets[0].GetGroupNodeOutputRecords(1);
  records.Get().value = input.Count() + input[0].value;
  Barrier(records, GROUP_SCOPE);
  records.OutputComplete();
}

[Shader("node")] [NodeLaunch("broadcasting")] [NodeDispatchGrid(2, 1, 1)] [NumThreads(1, 1, 1)]
void share(globallycoherent RWDispatchNodeInputRecord<Shared> input) {
  if (input.FinishedCrossGroupSharing()) input.Get().value = GetRemainingRecursionLevels();
}
