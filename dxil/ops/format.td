// The facts of DXIL beside its ops: enumerations, metadata layouts and container parts.
// They go into the JSON grammar and are not needed to compile.

include "dxil-ops.td"

// A set of named numbers. Those of a mask can be combined.
class Enumeration<string n, string d, dag v> {
  string name = n;
  string doc = d;
  dag values = v;
  bit mask = false;
}
class Mask<string n, string d, dag v> : Enumeration<n, d, v> { let mask = true; }

// A metadata node. Each entry's type is an LLVM type, `string`, `function`, `global`, `node`, or the
// name of an enumeration (stored as an i32) or of a layout. `[X]` is a node of any number of X,
// `i8:X` an enumeration in an i8, and a final `?` allows null.
class Entry<string n, string t, string d> { string name = n;  string type = t;  string doc = d; }
class Layout<string n, string d, list<Entry> e> {
  string name = n;
  string doc = d;
  list<Entry> entries = e;
  bit tagged = false;
}

// A node of pairs: an i32 tag, then the value that the tag stands for.
class Tag<int v, string n, string t, string d> : Entry<n, t, d> { int tag = v; }
class TagList<string n, string d, list<Tag> e> : Layout<n, d, e> { let tagged = true; }

// Named metadata, and metadata attached to an instruction.
class Named<string n, string t, string d> : Entry<n, t, d>;
class Attachment<string n, string t, string d> : Entry<n, t, d>;

// A part of the container, and whether shaders and libraries have it.
class Presence;
def Required : Presence;  def Optional : Presence;  def Forbidden : Presence;
class Part<string c, Presence s, Presence l, string d> {
  string fourCC = c;
  Presence inShader = s;
  Presence inLibrary = l;
  string doc = d;
}

//===-- Enumerations in metadata --------------------------------------------------------------===//

def : Enumeration<"ShaderKind", "A stage, or a library.",
  (ins 0:$Pixel, 1:$Vertex, 2:$Geometry, 3:$Hull, 4:$Domain, 5:$Compute, 6:$Library,
       7:$RayGeneration, 8:$Intersection, 9:$AnyHit, 10:$ClosestHit, 11:$Miss, 12:$Callable,
       13:$Mesh, 14:$Amplification, 15:$Node)>;

def : Enumeration<"ResourceClass", "The register file: t, u, b or s.",
  (ins 0:$SRV, 1:$UAV, 2:$CBuffer, 3:$Sampler)>;

def : Enumeration<"ResourceKind", "The shape of a resource.",
  (ins 0:$Invalid, 1:$Texture1D, 2:$Texture2D, 3:$Texture2DMS, 4:$Texture3D, 5:$TextureCube,
       6:$Texture1DArray, 7:$Texture2DArray, 8:$Texture2DMSArray, 9:$TextureCubeArray,
       10:$TypedBuffer, 11:$RawBuffer, 12:$StructuredBuffer, 13:$CBuffer, 14:$Sampler, 15:$TBuffer,
       16:$RTAccelerationStructure, 17:$FeedbackTexture2D, 18:$FeedbackTexture2DArray)>;

def : Enumeration<"SamplerKind", "What a sampler is used for.",
  (ins 0:$Default, 1:$Comparison, 2:$Mono)>;

def : Enumeration<"SamplerFeedbackType", "What a feedback map records.",
  (ins 0:$MinMip, 1:$MipRegionUsed)>;

def : Enumeration<"ComponentType", "The scalar of a signature element or a typed resource.",
  (ins 0:$Invalid, 1:$I1, 2:$I16, 3:$U16, 4:$I32, 5:$U32, 6:$I64, 7:$U64, 8:$F16, 9:$F32, 10:$F64,
       11:$SNormF16, 12:$UNormF16, 13:$SNormF32, 14:$UNormF32, 15:$SNormF64, 16:$UNormF64,
       17:$PackedS8x32, 18:$PackedU8x32)>;

def : Enumeration<"InterpolationMode", "How the rasterizer interpolates an element.",
  (ins 0:$Undefined, 1:$Constant, 2:$Linear, 3:$LinearCentroid, 4:$LinearNoperspective,
       5:$LinearNoperspectiveCentroid, 6:$LinearSample, 7:$LinearNoperspectiveSample)>;

def : Enumeration<"SemanticKind", "The system value in an element, if any.",
  (ins 0:$Arbitrary, 1:$VertexID, 2:$InstanceID, 3:$Position, 4:$RenderTargetArrayIndex,
       5:$ViewPortArrayIndex, 6:$ClipDistance, 7:$CullDistance, 8:$OutputControlPointID,
       9:$DomainLocation, 10:$PrimitiveID, 11:$GSInstanceID, 12:$SampleIndex, 13:$IsFrontFace,
       14:$Coverage, 15:$InnerCoverage, 16:$Target, 17:$Depth, 18:$DepthLessEqual,
       19:$DepthGreaterEqual, 20:$StencilRef, 21:$DispatchThreadID, 22:$GroupID, 23:$GroupIndex,
       24:$GroupThreadID, 25:$TessFactor, 26:$InsideTessFactor, 27:$ViewID, 28:$Barycentrics,
       29:$ShadingRate, 30:$CullPrimitive, 31:$StartVertexLocation, 32:$StartInstanceLocation)>;

def : Enumeration<"InputPrimitive", "What a geometry shader reads.",
  (ins 0:$Undefined, 1:$Point, 2:$Line, 3:$Triangle, 6:$LineWithAdjacency, 7:$TriangleWithAdjacency,
       8:$ControlPointPatch1, 9:$ControlPointPatch2, 10:$ControlPointPatch3, 11:$ControlPointPatch4,
       12:$ControlPointPatch5, 13:$ControlPointPatch6, 14:$ControlPointPatch7,
       15:$ControlPointPatch8, 16:$ControlPointPatch9, 17:$ControlPointPatch10,
       18:$ControlPointPatch11, 19:$ControlPointPatch12, 20:$ControlPointPatch13,
       21:$ControlPointPatch14, 22:$ControlPointPatch15, 23:$ControlPointPatch16,
       24:$ControlPointPatch17, 25:$ControlPointPatch18, 26:$ControlPointPatch19,
       27:$ControlPointPatch20, 28:$ControlPointPatch21, 29:$ControlPointPatch22,
       30:$ControlPointPatch23, 31:$ControlPointPatch24, 32:$ControlPointPatch25,
       33:$ControlPointPatch26, 34:$ControlPointPatch27, 35:$ControlPointPatch28,
       36:$ControlPointPatch29, 37:$ControlPointPatch30, 38:$ControlPointPatch31,
       39:$ControlPointPatch32)>;

def : Enumeration<"PrimitiveTopology", "What a geometry shader writes.",
  (ins 0:$Undefined, 1:$PointList, 2:$LineList, 3:$LineStrip, 4:$TriangleList, 5:$TriangleStrip)>;

def : Enumeration<"TessellatorDomain", "The shape of a patch.",
  (ins 0:$Undefined, 1:$IsoLine, 2:$Tri, 3:$Quad)>;

def : Enumeration<"TessellatorPartitioning", "How factors are rounded.",
  (ins 0:$Undefined, 1:$Integer, 2:$Pow2, 3:$FractionalOdd, 4:$FractionalEven)>;

def : Enumeration<"TessellatorOutputPrimitive", "What the tessellator makes.",
  (ins 0:$Undefined, 1:$Point, 2:$Line, 3:$TriangleCW, 4:$TriangleCCW)>;

def : Enumeration<"MeshOutputTopology", "What a mesh shader makes.",
  (ins 0:$Undefined, 1:$Line, 2:$Triangle)>;

def : Enumeration<"NodeLaunchType", "How a node's records become threads.",
  (ins 0:$Invalid, 1:$Broadcasting, 2:$Coalescing, 3:$Thread)>;

def : Mask<"NodeIOFlags", "The kind of a node's input or output.",
  (ins 0x1:$Input, 0x2:$Output, 0x4:$ReadWrite, 0x8:$EmptyRecord, 0x10:$NodeArray,
       0x20:$ThreadRecord, 0x40:$GroupRecord, 0x60:$DispatchRecord, 0x100:$TrackRWInputSharing,
       0x200:$GloballyCoherent)>;

def : Enumeration<"ControlFlowHint", "Advice on a branch or a switch.",
  (ins 0:$Undefined, 1:$Branch, 2:$Flatten, 3:$FastOpt, 4:$AllowUavCondition, 5:$ForceCase,
       6:$Call)>;

//===-- Enumerations in operands and results --------------------------------------------------===//

def : Enumeration<"AtomicBinOpCode", "The `kind` of `AtomicBinOp`.",
  (ins AtomicAdd:$Add, AtomicAnd:$And, AtomicOr:$Or, AtomicXor:$Xor, AtomicIMin:$IMin,
       AtomicIMax:$IMax, AtomicUMin:$UMin, AtomicUMax:$UMax, AtomicExchange:$Exchange)>;

def : Enumeration<"WaveOpKind", "The `kind` of `WaveActiveOp` and `WavePrefixOp`.",
  (ins WaveSum:$Sum, WaveProduct:$Product, WaveMin:$Min, WaveMax:$Max)>;

def : Enumeration<"WaveBitOpKind", "The `kind` of `WaveActiveBit`.",
  (ins WaveAnd:$And, WaveOr:$Or, WaveXor:$Xor)>;

def : Enumeration<"WaveMultiPrefixOpKind", "The `kind` of `WaveMultiPrefixOp`.",
  (ins MultiSum:$Sum, MultiAnd:$And, MultiOr:$Or, MultiXor:$Xor, MultiProduct:$Product)>;

def : Enumeration<"SignedOpKind", "The `sign` of a wave op.",
  (ins Signed:$Signed, Unsigned:$Unsigned)>;

def : Enumeration<"QuadOpKind", "The `kind` of `QuadOp`.",
  (ins QuadAcrossX:$ReadAcrossX, QuadAcrossY:$ReadAcrossY, QuadAcrossDiagonal:$ReadAcrossDiagonal)>;

def : Enumeration<"QuadVoteOpKind", "The `kind` of `QuadVote`.",
  (ins QuadAny:$Any, QuadAll:$All)>;

def : Enumeration<"PackMode", "The `mode` of `Pack4x8`.",
  (ins PackTruncate:$Trunc, PackClampUnsigned:$UClamp, PackClampSigned:$SClamp)>;

def : Enumeration<"UnpackMode", "The `mode` of `Unpack4x8`.",
  (ins UnpackUnsigned:$Unsigned, UnpackSigned:$Signed)>;

def : Mask<"BarrierMode", "The `mode` of `Barrier`.",
  (ins 0x1:$SyncThreadGroup, 0x2:$UAVFenceGlobal, 0x4:$UAVFenceThreadGroup, 0x8:$TGSMFence)>;

def : Mask<"MemoryTypeFlag", "The memory that `BarrierByMemoryType` orders.",
  (ins 0x1:$UavMemory, 0x2:$GroupSharedMemory, 0x4:$NodeInputMemory, 0x8:$NodeOutputMemory)>;

def : Mask<"BarrierSemanticFlag", "The `semanticFlags` of a barrier.",
  (ins 0x1:$GroupSync, 0x2:$GroupScope, 0x4:$DeviceScope, 0x8:$ReorderScope)>;

def : Mask<"RayFlag", "How a ray is traced.",
  (ins 0x1:$ForceOpaque, 0x2:$ForceNonOpaque, 0x4:$AcceptFirstHitAndEndSearch,
       0x8:$SkipClosestHitShader, 0x10:$CullBackFacingTriangles, 0x20:$CullFrontFacingTriangles,
       0x40:$CullOpaque, 0x80:$CullNonOpaque, 0x100:$SkipTriangles, 0x200:$SkipProceduralPrimitives,
       0x400:$ForceOMM2State)>;

def : Mask<"RayQueryFlag", "The `queryFlags` of `AllocateRayQuery2`.",
  (ins 0x1:$AllowOpacityMicromaps)>;

def : Enumeration<"HitKind", "What `HitKind` gives for a triangle.",
  (ins 0xFE:$TriangleFrontFace, 0xFF:$TriangleBackFace)>;

def : Enumeration<"CommittedStatus", "What `RayQuery_CommittedStatus` gives.",
  (ins 0:$CommittedNothing, 1:$CommittedTriangleHit, 2:$CommittedProceduralPrimitiveHit)>;

def : Enumeration<"CandidateType", "What `RayQuery_CandidateType` gives.",
  (ins 0:$CandidateNonOpaqueTriangle, 1:$CandidateProceduralPrimitive)>;

//===-- Metadata ------------------------------------------------------------------------------===//

def : Named<"dx.version", "Version", "DXIL's version: 1.N goes with shader model 6.N.">;
def : Named<"dx.valver", "Version", "The validator version that the module is written for.">;
def : Named<"dx.shaderModel", "ShaderModel", "The profile.">;
def : Named<"dx.resources", "Resources", "Every resource. Left out if there are none.">;
def : Named<"dx.entryPoints", "EntryPoint",
  "One operand for a shader. A library has one for itself, then one for each entry.">;
def : Named<"dx.viewIdState", "node",
  "One i32 array that tells which outputs depend on which inputs and on the view.">;
def : Named<"dx.typeAnnotations", "node",
  "Names, offsets and types of fields and parameters, for reflection.">;
def : Named<"dx.dxrPayloadAnnotations", "node",
  "Which stages read and write each field of a payload.">;
def : Named<"dx.subobjects", "node", "Parts of a ray-tracing state object that a library defines.">;
def : Named<"llvm.ident", "node", "A string that names the compiler.">;

def : Attachment<"dx.precise", "[i32]", "With the value 1: the driver may not refactor this call.">;
def : Attachment<"dx.nonuniform", "[i32]",
  "With the value 1: an index into a resource array differs between lanes.">;
def : Attachment<"dx.controlflow.hints", "node",
  "The node itself, this name as a string, then each `ControlFlowHint`.">;
def : Attachment<"llvm.loop", "node", "The node itself, then at most one hint on unrolling.">;

def : Layout<"Version", "A version number.", [
  Entry<"major", "i32", "Always 1.">,
  Entry<"minor", "i32", "The revision.">,
]>;

def : Layout<"ShaderModel", "A profile such as ps_6_0.", [
  Entry<"kind", "string", "One of ps, vs, gs, hs, ds, cs, ms, as and lib.">,
  Entry<"major", "i32", "Always 6.">,
  Entry<"minor", "i32", "The revision.">,
]>;

def : Layout<"EntryPoint", "An entry point.", [
  Entry<"function", "function?", "Null in a library's own record.">,
  Entry<"name", "string", "Its name.">,
  Entry<"signatures", "Signatures?", "Null if all are empty.">,
  Entry<"resources", "Resources?", "The node of `dx.resources`.">,
  Entry<"properties", "EntryProperties?", "Flags and the stage's state.">,
]>;

def : Layout<"Signatures", "An entry point's signatures.", [
  Entry<"inputs", "[SignatureElement]?", "What it reads.">,
  Entry<"outputs", "[SignatureElement]?", "What it writes.">,
  Entry<"patchConstants", "[SignatureElement]?", "Patch constants, or per-primitive outputs.">,
]>;

def : Layout<"SignatureElement", "One input or output.", [
  Entry<"id", "i32", "Its index in the signature, which ops name it by.">,
  Entry<"name", "string", "The semantic, without its index.">,
  Entry<"type", "i8:ComponentType", "The type of each component.">,
  Entry<"systemValue", "i8:SemanticKind", "What the pipeline uses it for.">,
  Entry<"indices", "[i32]", "The semantic index of each row.">,
  Entry<"interpolation", "i8:InterpolationMode", "The same for all that share a row.">,
  Entry<"rows", "i32", "How many rows it takes.">,
  Entry<"columns", "i8", "How many components it takes in each.">,
  Entry<"startRow", "i32", "Its first register, or -1 if it is not packed.">,
  Entry<"startColumn", "i8", "Its first component, or -1 if it is not packed.">,
  Entry<"properties", "ElementProperties?", "The rest.">,
]>;

def : TagList<"ElementProperties", "More about a signature element.", [
  Tag<0, "stream", "i32", "The geometry stream, if not 0.">,
  Tag<2, "dynamicIndexMask", "i32", "The components whose row is chosen at run time.">,
  Tag<3, "usageMask", "i32", "The components that are read or written.">,
]>;

def : Layout<"Resources", "The resources of each class.", [
  Entry<"srvs", "[SRV]?", "The t registers.">,
  Entry<"uavs", "[UAV]?", "The u registers.">,
  Entry<"cbuffers", "[CBuffer]?", "The b registers.">,
  Entry<"samplers", "[Sampler]?", "The s registers.">,
]>;

def : Layout<"SRV", "A read-only resource.", [
  Entry<"id", "i32", "Its index within its class.">,
  Entry<"variable", "global", "A pointer to its type; undef outside libraries.">,
  Entry<"name", "string", "May be empty.">,
  Entry<"space", "i32", "The register space.">,
  Entry<"register", "i32", "The first register.">,
  Entry<"count", "i32", "How many registers, or -1 for no bound.">,
  Entry<"kind", "ResourceKind", "Its shape.">,
  Entry<"samples", "i32", "The sample count, or 0 if not stated.">,
  Entry<"properties", "ResourceProperties?", "The rest.">,
]>;

def : Layout<"UAV", "A writable resource.", [
  Entry<"id", "i32", "Its index within its class.">,
  Entry<"variable", "global", "A pointer to its type; undef outside libraries.">,
  Entry<"name", "string", "May be empty.">,
  Entry<"space", "i32", "The register space.">,
  Entry<"register", "i32", "The first register.">,
  Entry<"count", "i32", "How many registers, or -1 for no bound.">,
  Entry<"kind", "ResourceKind", "Its shape.">,
  Entry<"coherent", "i1", "Writes are visible to the whole device.">,
  Entry<"hasCounter", "i1", "`BufferUpdateCounter` is used on it.">,
  Entry<"rasterizerOrdered", "i1", "Accesses follow the order of primitives.">,
  Entry<"properties", "ResourceProperties?", "The rest.">,
]>;

def : Layout<"CBuffer", "A constant buffer.", [
  Entry<"id", "i32", "Its index within its class.">,
  Entry<"variable", "global", "A pointer to its type; undef outside libraries.">,
  Entry<"name", "string", "May be empty.">,
  Entry<"space", "i32", "The register space.">,
  Entry<"register", "i32", "The first register.">,
  Entry<"count", "i32", "How many registers, or -1 for no bound.">,
  Entry<"size", "i32", "In bytes.">,
  Entry<"properties", "node?", "Null in finished modules.">,
]>;

def : Layout<"Sampler", "A sampler.", [
  Entry<"id", "i32", "Its index within its class.">,
  Entry<"variable", "global", "A pointer to its type; undef outside libraries.">,
  Entry<"name", "string", "May be empty.">,
  Entry<"space", "i32", "The register space.">,
  Entry<"register", "i32", "The first register.">,
  Entry<"count", "i32", "How many registers, or -1 for no bound.">,
  Entry<"kind", "SamplerKind", "Plain or comparison.">,
  Entry<"properties", "node?", "Always null.">,
]>;

def : TagList<"ResourceProperties", "More about an SRV or a UAV.", [
  Tag<0, "elementType", "ComponentType", "Of a typed resource.">,
  Tag<1, "stride", "i32", "Of a structured buffer, in bytes.">,
  Tag<2, "feedback", "SamplerFeedbackType", "Of a feedback map.">,
  Tag<3, "atomic64", "i32", "1 if 64-bit atomics are used on it.">,
  Tag<4, "reorderCoherent", "i1", "Writes stay visible when threads are reordered.">,
]>;

def : TagList<"EntryProperties", "Flags and state of an entry point.", [
  Tag<0, "flags", "i64", "The shader flags.">,
  Tag<1, "geometry", "GeometryState", "Of a geometry shader.">,
  Tag<2, "domain", "DomainState", "Of a domain shader.">,
  Tag<3, "hull", "HullState", "Of a hull shader.">,
  Tag<4, "threads", "Dimensions", "The size of a compute or node shader's group.">,
  Tag<5, "autoBindingSpace", "[i32]", "The space for a library's resources that have no register.">,
  Tag<6, "payloadSize", "i32", "Of a ray's payload or a callable's parameter, in bytes.">,
  Tag<7, "attributeSize", "i32", "Of a hit's attributes, in bytes.">,
  Tag<8, "kind", "ShaderKind", "Of an entry point in a library.">,
  Tag<9, "mesh", "MeshState", "Of a mesh shader.">,
  Tag<10, "amplification", "AmplificationState", "Of an amplification shader.">,
  Tag<11, "waveSize", "[i32]", "The required wave size, before model 6.8.">,
  Tag<12, "rootSignature", "node", "A serialized root signature.">,
  Tag<13, "nodeLaunch", "NodeLaunchType", "Of a node.">,
  Tag<14, "nodeIsProgramEntry", "i1", "The application may send records to the node.">,
  Tag<15, "nodeId", "NodeId", "Of a node.">,
  Tag<16, "nodeLocalRootIndex", "i32", "The node's record in the local root arguments, or -1.">,
  Tag<17, "nodeSharesInputOf", "NodeId", "The node whose input this one also gets.">,
  Tag<18, "nodeDispatchGrid", "Dimensions", "A broadcasting node's fixed grid.">,
  Tag<19, "nodeMaxRecursion", "i32", "How often a node may send work to itself.">,
  Tag<20, "nodeInputs", "[NodeIO]", "A node's input.">,
  Tag<21, "nodeOutputs", "[NodeIO]", "A node's outputs.">,
  Tag<22, "nodeMaxDispatchGrid", "Dimensions", "The bound on a grid that the record gives.">,
  Tag<23, "waveSizeRange", "[i32]", "The least, greatest and preferred wave size; 0 if not stated.">,
]>;

def : Layout<"Dimensions", "A size in threads or groups.", [
  Entry<"x", "i32", "The width.">,
  Entry<"y", "i32", "The height.">,
  Entry<"z", "i32", "The depth.">,
]>;

def : Layout<"GeometryState", "The state of a geometry shader.", [
  Entry<"input", "InputPrimitive", "What it reads.">,
  Entry<"maxVertices", "i32", "How many vertices it may emit.">,
  Entry<"streams", "i32", "A bit for each stream in use.">,
  Entry<"output", "PrimitiveTopology", "What it writes.">,
  Entry<"instances", "i32", "How often it runs for a primitive.">,
]>;

def : Layout<"DomainState", "The state of a domain shader.", [
  Entry<"domain", "TessellatorDomain", "The shape of a patch.">,
  Entry<"inputPoints", "i32", "Control points that it reads.">,
]>;

def : Layout<"HullState", "The state of a hull shader.", [
  Entry<"patchFunction", "function", "Computes the patch constants.">,
  Entry<"inputPoints", "i32", "Control points that it reads.">,
  Entry<"outputPoints", "i32", "Control points that it writes.">,
  Entry<"domain", "TessellatorDomain", "The shape of a patch.">,
  Entry<"partitioning", "TessellatorPartitioning", "How factors are rounded.">,
  Entry<"output", "TessellatorOutputPrimitive", "What the tessellator makes.">,
  Entry<"maxFactor", "float", "From 1 to 64.">,
]>;

def : Layout<"MeshState", "The state of a mesh shader.", [
  Entry<"threads", "Dimensions", "The size of a group.">,
  Entry<"maxVertices", "i32", "At most 256.">,
  Entry<"maxPrimitives", "i32", "At most 256.">,
  Entry<"topology", "MeshOutputTopology", "What it makes.">,
  Entry<"payloadSize", "i32", "In bytes.">,
]>;

def : Layout<"AmplificationState", "The state of an amplification shader.", [
  Entry<"threads", "Dimensions", "The size of a group.">,
  Entry<"payloadSize", "i32", "In bytes.">,
]>;

def : Layout<"NodeId", "Names a node of a work graph.", [
  Entry<"name", "string", "The name.">,
  Entry<"index", "i32", "The place in an array of nodes.">,
]>;

def : TagList<"NodeIO", "An input or output of a node.", [
  Tag<0, "target", "NodeId", "The node that gets an output.">,
  Tag<1, "flags", "NodeIOFlags", "Its kind.">,
  Tag<2, "record", "NodeRecord", "Its record type.">,
  Tag<3, "maxRecords", "i32", "How many records at most.">,
  Tag<4, "sharesLimitWith", "i32", "The output whose limit also covers this one.">,
  Tag<5, "arraySize", "i32", "Of an array of outputs, or -1 for no bound.">,
  Tag<6, "sparse", "i1", "Some nodes of the array may be missing.">,
]>;

def : TagList<"NodeRecord", "The type of a node's records.", [
  Tag<0, "size", "i32", "In bytes.">,
  Tag<1, "dispatchGrid", "[i32]", "Byte offset, component type and component count of the grid.">,
  Tag<2, "alignment", "i32", "In bytes.">,
]>;

//===-- Container parts -----------------------------------------------------------------------===//

def : Part<"SFI0", Required, Required,
  "The optional hardware features that the code needs, as 64 bits.">;
def : Part<"ISG1", Required, Forbidden, "The input signature, even if it is empty.">;
def : Part<"OSG1", Required, Forbidden, "The output signature, even if it is empty.">;
def : Part<"PSG1", Optional, Forbidden,
  "Patch constants or per-primitive outputs. Required if there are any.">;
def : Part<"PSV0", Required, Forbidden,
  "What the runtime checks a pipeline against: state, bindings, signatures.">;
def : Part<"RTS0", Optional, Forbidden, "A root signature, which must cover the bindings.">;
def : Part<"RDAT", Forbidden, Required, "A library's functions, resources and subobjects.">;
def : Part<"VERS", Forbidden, Optional, "The version of the compiler.">;
def : Part<"DXIL", Required, Required, "The program header and the bitcode.">;
def : Part<"STAT", Optional, Optional,
  "A module that keeps the names and types that reflection needs.">;
def : Part<"HASH", Optional, Optional,
  "20 bytes: flags, and an MD5 that identifies the shader to tools.">;
def : Part<"ILDB", Optional, Optional, "The program again, with debug information.">;
def : Part<"ILDN", Optional, Optional, "The name of a separate debug file.">;
def : Part<"PRIV", Optional, Optional, "Bytes of the application's own. It must come last.">;
