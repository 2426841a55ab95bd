// dxilc-ops 1
//
// The ops of the preview of shader model 6.10. Load them with `--ops`; docs/preview.md explains them.
// They may change before the model is released, and no released validator or runtime takes them.

include "dxil-ops.td"

class PreviewOp<int n, string c, string d, list<Stage> s = []> : Op<n, c> {
  let doc = d;
  let traits = [Experimental];
  let available = [Since<6, 10, s>];
}

defvar PreviewHitStages = [Library, AnyHit, ClosestHit];

//===-- Debugging and waves -------------------------------------------------------------------===//

def ExperimentalNop : PreviewOp<0x80000000, "nop", "Does nothing. It tests the preview itself."> {
  let memory = NoMemory;
  let effects = WritesHiddenEffects;
}

def DebugBreak : PreviewOp<0x80000021, "debugBreak", "Stops in a debugger, if there is one."> {
  let traits = [Experimental, NoDuplicate];
}

def IsDebuggingEnabled : PreviewOp<0x80000022, "isDebuggingEnabled",
  "Whether a debugger watches the shader now."> {
  let result = i1;
}

let result = i32, memory = NoMemory, traits = [Experimental, Wave], effects = ConstantEffects in {
  def GetGroupWaveIndex : PreviewOp<0x80000001, "getGroupWaveIndex",
    "The number of this wave in its thread group.", WithGroups>;
  def GetGroupWaveCount : PreviewOp<0x80000002, "getGroupWaveCount",
    "How many waves the thread group has.", WithGroups>;
}

//===-- Rays ----------------------------------------------------------------------------------===//

def ClusterID : PreviewOp<0x80000003, "clusterID", "The cluster that was hit.", PreviewHitStages> {
  let result = i32;
  let memory = NoMemory;
}

let operands = (ins i32:$query), memory = ReadsMemory, ownState = true in {
  let result = T, overloads = [i32] in {
    def RayQuery_CandidateClusterID : PreviewOp<0x80000004, "rayQuery_StateScalar",
      "The cluster of a query's candidate.">;
    def RayQuery_CommittedClusterID : PreviewOp<0x80000005, "rayQuery_StateScalar",
      "The cluster of a query's committed hit.">;
  }
  let result = VectorOfLength<9, T>, overloads = [f32] in {
    def RayQuery_CandidateTriangleObjectPosition : PreviewOp<0x80000008,
      "rayQuery_CandidateTriangleObjectPosition", "The three vertices of a query's candidate.">;
    def RayQuery_CommittedTriangleObjectPosition : PreviewOp<0x80000009,
      "rayQuery_CommittedTriangleObjectPosition", "The three vertices of a query's committed hit.">;
  }
}

def HitObject_ClusterID : PreviewOp<0x80000006, "hitObject_StateScalar",
  "The cluster of a hit object.", Tracing> {
  let result = T;
  let operands = (ins HitObject:$hitObject);
  let overloads = [i32];
  let memory = NoMemory;
}

let result = VectorOfLength<9, T>, overloads = [f32], memory = NoMemory in {
  def TriangleObjectPosition : PreviewOp<0x80000007, "triangleObjectPosition",
    "The three vertices of the triangle that was hit, in the instance's space.", PreviewHitStages>;
  def HitObject_TriangleObjectPosition : PreviewOp<0x8000000A, "hitObject_TriangleObjectPosition",
    "The three vertices of a hit object's triangle.", Tracing> {
    let operands = (ins HitObject:$hitObject);
  }
}

//===-- Linear algebra ------------------------------------------------------------------------===//

defvar PreviewNumbers = [f16, f32, f64, i16, i32, i64];
def PreviewT1 : FurtherT<1>;  def PreviewT2 : FurtherT<2>;  def PreviewT3 : FurtherT<3>;
def PreviewMatrix : OverloadSet<[MatrixObject]>;
def PreviewNumber : OverloadSet<PreviewNumbers>;
def PreviewVector : OverloadSet<[], PreviewNumbers>;
def PreviewNumberOrVector : OverloadSet<PreviewNumbers, PreviewNumbers>;

// A matrix may be spread over a wave or a group, so a call stays with the lanes that make it.
class PreviewMatrixOp<int n, string c, string d, list<Stage> s = [Compute]> : PreviewOp<n, c, d, s> {
  let overloads = [MatrixObject];
  let effects = BarrierEffects;
}

def LinAlgMatrixMultiplyAccumulate : PreviewMatrixOp<0x8000000B, "linAlgMatrixMultiplyAccumulate",
  "The product of two matrices, plus a third."> {
  let result = T;
  let operands = (ins PreviewT1:$a, PreviewT2:$b, PreviewT3:$c);
  let furtherOverloads = [PreviewMatrix, PreviewMatrix, PreviewMatrix];
}

def LinAlgFillMatrix : PreviewMatrixOp<0x8000000C, "linAlgFillMatrix",
  "A matrix whose elements all have one value."> {
  let result = T;
  let operands = (ins PreviewT1:$value);
  let furtherOverloads = [PreviewNumber];
}

def LinAlgCopyConvertMatrix : PreviewMatrixOp<0x8000000D, "linAlgCopyConvertMatrix",
  "A matrix as one of another type or use, transposed if asked."> {
  let result = T;
  let operands = (ins PreviewT1:$matrix, i1:$transpose);
  let furtherOverloads = [PreviewMatrix];
}

def LinAlgMatrixLoadFromDescriptor : PreviewMatrixOp<0x8000000E, "linAlgMatrixLoadFromDescriptor",
  "Reads a matrix from a raw buffer.", []> {
  let result = T;
  let operands = (ins HandleTo<loadUse, [rawBuffer]>:$buffer, i32:$offset, i32:$stride, i32:$layout,
                      i32:$alignment);
}

def LinAlgMatrixLoadFromMemory : PreviewMatrixOp<0x8000000F, "linAlgMatrixLoadFromMemory",
  "Reads a matrix from groupshared memory."> {
  let result = T;
  let operands = (ins GroupSharedPointer<PreviewT1>:$memory, i32:$offset, i32:$stride, i32:$layout);
  let furtherOverloads = [PreviewNumberOrVector];
}

def LinAlgMatrixLength : PreviewMatrixOp<0x80000010, "linAlgMatrixLength",
  "How many elements of a matrix this thread holds."> {
  let result = i32;
  let operands = (ins T:$matrix);
}

def LinAlgMatrixGetCoordinate : PreviewMatrixOp<0x80000011, "linAlgMatrixGetCoordinate",
  "Where in the matrix one of this thread's elements lies."> {
  let result = VectorOfLength<2, i32>;
  let operands = (ins T:$matrix, i32:$index);
}

def LinAlgMatrixGetElement : PreviewMatrixOp<0x80000012, "linAlgMatrixGetElement",
  "One of this thread's elements."> {
  let result = T;
  let operands = (ins PreviewT1:$matrix, i32:$index);
  let overloads = PreviewNumbers;
  let furtherOverloads = [PreviewMatrix];
}

def LinAlgMatrixSetElement : PreviewMatrixOp<0x80000013, "linAlgMatrixSetElement",
  "A matrix with one of this thread's elements replaced."> {
  let result = T;
  let operands = (ins PreviewT1:$matrix, i32:$index, PreviewT2:$value);
  let furtherOverloads = [PreviewMatrix, PreviewNumber];
}

let operands = (ins T:$matrix, HandleTo<storeUse, [rawBuffer]>:$buffer, i32:$offset, i32:$stride,
                    i32:$layout, i32:$alignment) in {
  def LinAlgMatrixStoreToDescriptor : PreviewMatrixOp<0x80000014, "linAlgMatrixStoreToDescriptor",
    "Writes a matrix to a raw buffer.">;
  def LinAlgMatrixAccumulateToDescriptor : PreviewMatrixOp<0x8000001B,
    "linAlgMatrixAccumulateToDescriptor", "Adds a matrix to one in a raw buffer.", []>;
}

def LinAlgMatrixStoreToMemory : PreviewMatrixOp<0x80000015, "linAlgMatrixStoreToMemory",
  "Writes a matrix to groupshared memory."> {
  let operands = (ins T:$matrix, GroupSharedPointer<PreviewT1>:$memory, i32:$offset, i32:$stride,
                      i32:$layout);
  let furtherOverloads = [PreviewNumberOrVector];
}

def LinAlgMatrixQueryAccumulatorLayout : PreviewOp<0x80000016, "linAlgMatrixQueryAccumulatorLayout",
  "Whether the device lays an accumulator out as a left or as a right factor."> {
  let result = i32;
}

let result = T, operands = (ins PreviewT1:$a, PreviewT2:$b),
    furtherOverloads = [PreviewMatrix, PreviewMatrix] in {
  def LinAlgMatrixMultiply : PreviewMatrixOp<0x80000017, "linAlgMatrixMultiply",
    "The product of two matrices.">;
  def LinAlgMatrixAccumulate : PreviewMatrixOp<0x80000018, "linAlgMatrixAccumulate",
    "The sum of two matrices.">;
}

def LinAlgMatrixAccumulateToMemory : PreviewMatrixOp<0x8000001C, "linAlgMatrixAccumulateToMemory",
  "Adds a matrix to one in groupshared memory."> {
  let operands = (ins T:$matrix, GroupSharedPointer<PreviewT1>:$memory, i32:$targetType, i32:$offset,
                      i32:$stride, i32:$layout);
  let furtherOverloads = [PreviewNumberOrVector];
}

def LinAlgMatrixOuterProduct : PreviewMatrixOp<0x8000001D, "linAlgMatrixOuterProduct",
  "The matrix of all products of two vectors' elements.", []> {
  let result = T;
  let operands = (ins PreviewT1:$a, PreviewT2:$b);
  let furtherOverloads = [PreviewVector, PreviewVector];
}

let vectorOverloads = PreviewNumbers in {
  def LinAlgMatVecMul : PreviewOp<0x80000019, "linAlgMatVecMul", "A matrix times a vector."> {
    let result = T;
    let operands = (ins PreviewT1:$matrix, i1:$isOutputSigned, PreviewT2:$vector, i32:$interpretation);
    let furtherOverloads = [PreviewMatrix, PreviewVector];
  }

  def LinAlgMatVecMulAdd : PreviewOp<0x8000001A, "linAlgMatVecMulAdd",
    "A matrix times a vector, plus a bias."> {
    let result = T;
    let operands = (ins PreviewT1:$matrix, i1:$isOutputSigned, PreviewT2:$vector, i32:$interpretation,
                        PreviewT3:$bias);
    let furtherOverloads = [PreviewMatrix, PreviewVector, PreviewVector];
  }

  def LinAlgConvert : PreviewOp<0x8000001E, "linAlgConvert",
    "A vector's elements in another number format."> {
    let result = T;
    let operands = (ins PreviewT1:$vector, i32:$from, i32:$to);
    let furtherOverloads = [PreviewVector];
  }

  def LinAlgVectorAccumulateToDescriptor : PreviewOp<0x8000001F, "linAlgVectorAccumulateToDescriptor",
    "Adds a vector to one in a raw buffer."> {
    let operands = (ins HandleTo<storeUse, [rawBuffer]>:$buffer, i32:$offset, i32:$alignment,
                        T:$vector);
  }
}

//===-- Intrinsics ----------------------------------------------------------------------------===//

def : Direct<"preview.nop", ExperimentalNop>;
def : Direct<"preview.debug.break", DebugBreak>;
def : Direct<"preview.is.debugging", IsDebuggingEnabled>;
def : Direct<"preview.wave.index", GetGroupWaveIndex>;
def : Direct<"preview.wave.count", GetGroupWaveCount>;
def : Direct<"preview.hit.cluster", ClusterID>;
def : Direct<"preview.hit.vertices", TriangleObjectPosition>;
def : Direct<"preview.candidate.cluster", RayQuery_CandidateClusterID>;
def : Direct<"preview.candidate.vertices", RayQuery_CandidateTriangleObjectPosition>;
def : Direct<"preview.committed.cluster", RayQuery_CommittedClusterID>;
def : Direct<"preview.committed.vertices", RayQuery_CommittedTriangleObjectPosition>;
def : Direct<"preview.outcome.cluster", HitObject_ClusterID>;
def : Direct<"preview.outcome.vertices", HitObject_TriangleObjectPosition>;
def : Direct<"preview.matrix.fill", LinAlgFillMatrix>;
def : Direct<"preview.matrix.convert", LinAlgCopyConvertMatrix>;
def : Direct<"preview.matrix.load", LinAlgMatrixLoadFromDescriptor>;
def : Direct<"preview.matrix.load.shared", LinAlgMatrixLoadFromMemory>;
def : Direct<"preview.matrix.store", LinAlgMatrixStoreToDescriptor>;
def : Direct<"preview.matrix.store.shared", LinAlgMatrixStoreToMemory>;
def : Direct<"preview.matrix.add.to", LinAlgMatrixAccumulateToDescriptor>;
def : Direct<"preview.matrix.add.to.shared", LinAlgMatrixAccumulateToMemory>;
def : Direct<"preview.matrix.length", LinAlgMatrixLength>;
def : Direct<"preview.matrix.coordinate", LinAlgMatrixGetCoordinate>;
def : Direct<"preview.matrix.get", LinAlgMatrixGetElement>;
def : Direct<"preview.matrix.set", LinAlgMatrixSetElement>;
def : Direct<"preview.matrix.layout", LinAlgMatrixQueryAccumulatorLayout>;
def : Direct<"preview.matrix.add", LinAlgMatrixAccumulate>;
def : Direct<"preview.matrix.multiply", LinAlgMatrixMultiply>;
def : Direct<"preview.matrix.multiply.add", LinAlgMatrixMultiplyAccumulate>;
def : Direct<"preview.matrix.outer", LinAlgMatrixOuterProduct>;
def : Direct<"preview.vector.multiply", LinAlgMatVecMul>;
def : Direct<"preview.vector.multiply.add", LinAlgMatVecMulAdd>;
def : Direct<"preview.vector.convert", LinAlgConvert>;
def : Direct<"preview.vector.add.to", LinAlgVectorAccumulateToDescriptor>;

// SPV_KHR_ray_tracing_position_fetch.
def : SpirvRayBuiltIn<5335, "preview.hit.vertices">;
def : SpirvCandidateHit<5340, "preview.candidate.vertices">;
def : SpirvCommittedHit<5340, "preview.committed.vertices">;
def : SpirvOpcode<5307, "preview.outcome.vertices">;

// SPV_NV_cluster_acceleration_structure.
def : SpirvRayBuiltIn<5436, "preview.hit.cluster">;
def : SpirvCandidateHit<5345, "preview.candidate.cluster">;
def : SpirvCommittedHit<5345, "preview.committed.cluster">;
def : SpirvOpcode<5346, "preview.outcome.cluster">;
