// dxilc-ops 1
//
// Every DXIL operation through shader model 6.9, the intrinsics of shader IR, and the rules from one
// to the other.
//
// This file is valid for llvm-tblgen. docs/op-files.md explains its classes, and docs/ops.md is
// generated from it.

//===-- Types ---------------------------------------------------------------------------------===//

class Type;
class Scalar : Type;
def f16 : Scalar;  def f32 : Scalar;  def f64 : Scalar;
def i1 : Scalar;  def i8 : Scalar;  def i16 : Scalar;  def i32 : Scalar;  def i64 : Scalar;
def void : Type;

// The overload, and the element of a vector overload.
def T : Type;
def Element : Type;

// Overloads that are a struct of the shader's own, passed by pointer or by value.
def StructPointer : Type;
def StructValue : Type;
// An overload that is a matrix of model 6.10. Its type's name states its shape.
def MatrixObject : Type;
// The op's second, third or fourth overload, counted from 1.
class FurtherT<int n> : Type { int position = n; }
// What a further overload may be: scalars or `MatrixObject`, and the elements of vectors.
class OverloadSet<list<Type> o, list<Scalar> v = []> {
  list<Type> overloads = o;
  list<Scalar> vectorOverloads = v;
}
// A vector of a fixed length, of a scalar or of T.
class VectorOfLength<int n, Type t> : Type { int length = n;  Type element = t; }
// A pointer into groupshared memory, to a further overload.
class GroupSharedPointer<FurtherT t> : Type { FurtherT pointee = t; }

// A scalar, or a vector of it that is as long as a vector overload.
class Lanes<Scalar s> : Type { Scalar element = s; }
class Pointer<Scalar s> : Type { Scalar pointee = s; }

// An operand that must be a constant.
class Imm<Type t> : Type { Type base = t; }
def imm1 : Imm<i1>;  def imm8 : Imm<i8>;  def imm32 : Imm<i32>;

def ins;

// The struct dx.types.<name>. If a field is T, each overload has its own, with a suffix.
class Struct<string n, dag f, string d> : Type {
  string name = n;
  dag fields = f;
  string doc = d;
  string separator = ".";  // before the suffix
  bit fillsRow = false;    // the only field repeats to fill 16 bytes
}

def Handle : Struct<"Handle", (ins Pointer<i8>:$opaque), "A resource or a sampler.">;
def ResRet : Struct<"ResRet", (ins T:$x, T:$y, T:$z, T:$w, i32:$status),
  "What a read gives. With a vector overload, one vector replaces the four values.">;
def CBufRet : Struct<"CBufRet", (ins T:$value),
  "A row of a constant buffer: 2 or 4 values, or 8 true 16-bit ones under a name that ends in `.8`."> {
  let fillsRow = true;
}
def Dimensions : Struct<"Dimensions", (ins i32:$width, i32:$height, i32:$depth, i32:$levels),
  "A resource's size. The layer count follows the last dimension; samples take the place of levels.">;
def SamplePos : Struct<"SamplePos", (ins f32:$x, f32:$y), "A sample's offset, in pixels.">;
def WithCarry : Struct<"i32c", (ins i32:$value, i1:$carry), "A word with its carry or borrow.">;
def TwoWords : Struct<"twoi32", (ins i32:$first, i32:$second), "Two results of one op.">;
def Halves : Struct<"splitdouble", (ins i32:$low, i32:$high), "The bits of a double.">;
def LaneMask : Struct<"fouri32", (ins i32:$x, i32:$y, i32:$z, i32:$w),
  "A bit for each of 128 lanes, lowest first.">;
def Four : Struct<"four", (ins T:$x, T:$y, T:$z, T:$w), "Four integers, as `fouri16` or `fouri32`."> {
  let separator = "";
}
def ResBind : Struct<"ResBind", (ins i32:$first, i32:$last, i32:$space, i8:$resourceClass),
  "A range of registers. `last` is -1 if it has no bound.">;
def ResourceProperties : Struct<"ResourceProperties", (ins i32:$kindAndFlags, i32:$detail),
  "A resource's kind and flags, then its element type, stride or size.">;
def NodeHandle : Struct<"NodeHandle", (ins Pointer<i8>:$opaque), "An output of a node.">;
def NodeRecordHandle : Struct<"NodeRecordHandle", (ins Pointer<i8>:$opaque),
  "Input or output records of a node.">;
def NodeInfo : Struct<"NodeInfo", (ins i32:$flags, i32:$recordSize), "Describes a node's output.">;
def NodeRecordInfo : Struct<"NodeRecordInfo", (ins i32:$flags, i32:$recordSize),
  "Describes a node's records.">;
def HitObject : Struct<"HitObject", (ins Pointer<i8>:$opaque), "The outcome of tracing a ray.">;

//===-- Roles of operands ---------------------------------------------------------------------===//

// A role stands in place of a type. It says what the operand is for, and so which values are legal,
// when it must be undefined, and which shader flags it implies.
class Role<Type t> : Type { Type base = t; }

class Optional<Type t> : Role<t>;  // may be undefined
class Range<Type t, int n> : Role<t> { int last = n; }  // from 0 to `last`
class Index<Type t, int n> : Role<t> { int last = n; }  // the same, but the validator never looks
def finite : Role<T>;           // no constant infinity, of which the result is NaN
def finiteLogarithm : Role<T>;  // the same, but positive infinity gives itself
def counterStep : Role<i8>;     // 1 or -1
def heapChoice : Role<imm1>;    // true for the heap of samplers
def barrierMode : Role<imm32>;  def barrierMemory : Role<imm32>;  def barrierSemantics : Role<imm32>;

// An element of a signature, which a row and a column follow.
class ElementOf<int n> : Role<i32> { int signature = n; }
def inputElement : ElementOf<0>;  def outputElement : ElementOf<1>;  def patchElement : ElementOf<2>;

class ResourceKind<int n> { int number = n; }
def tex1D : ResourceKind<1>;    def tex1DArray : ResourceKind<6>;    def tex3D : ResourceKind<4>;
def tex2D : ResourceKind<2>;    def tex2DArray : ResourceKind<7>;
def tex2DMS : ResourceKind<3>;  def tex2DMSArray : ResourceKind<8>;
def texCube : ResourceKind<5>;  def texCubeArray : ResourceKind<9>;
def typedBuffer : ResourceKind<10>;  def rawBuffer : ResourceKind<11>;
def structuredBuffer : ResourceKind<12>;  def cbuffer : ResourceKind<13>;
def tbuffer : ResourceKind<15>;  def accelerationStructure : ResourceKind<16>;
def feedback2D : ResourceKind<17>;  def feedback2DArray : ResourceKind<18>;

// `readOnlyUse` takes no UAV, and the last two nothing else.
class ResourceUse;
def readOnlyUse : ResourceUse;  def sizeUse : ResourceUse;  def loadUse : ResourceUse;
def storeUse : ResourceUse;  def atomicUse : ResourceUse;

class HandleTo<ResourceUse u, list<ResourceKind> k> : Role<Handle> {
  ResourceUse use = u;
  list<ResourceKind> kinds = k;
}
def uniformBuffer : HandleTo<readOnlyUse, [cbuffer]>;
def rayScene : HandleTo<readOnlyUse, [accelerationStructure]>;
def sampledTexture : HandleTo<readOnlyUse,
  [tex1D, tex1DArray, tex2D, tex2DArray, tex3D, texCube, texCubeArray]>;
def comparedTexture : HandleTo<readOnlyUse,
  [tex1D, tex1DArray, tex2D, tex2DArray, texCube, texCubeArray]>;
def gatheredTexture : HandleTo<readOnlyUse, [tex2D, tex2DArray, texCube, texCubeArray]>;
def loadedTexture : HandleTo<loadUse,
  [tex1D, tex1DArray, tex2D, tex2DArray, tex2DMS, tex2DMSArray, tex3D]>;
def storedTexture : HandleTo<storeUse,
  [tex1D, tex1DArray, tex2D, tex2DArray, tex3D, texCube, texCubeArray]>;
def loadedBuffer : HandleTo<loadUse, [typedBuffer, rawBuffer, structuredBuffer, tbuffer]>;
def storedBuffer : HandleTo<storeUse, [typedBuffer, rawBuffer, structuredBuffer]>;
def loadedBytes : HandleTo<loadUse, [rawBuffer, structuredBuffer]>;
def storedBytes : HandleTo<storeUse, [rawBuffer, structuredBuffer]>;
def atomicResource : HandleTo<atomicUse,
  [tex1D, tex1DArray, tex2D, tex2DArray, tex3D, texCube, texCubeArray, typedBuffer, rawBuffer,
   structuredBuffer]>;
def sizedResource : HandleTo<sizeUse,
  [tex1D, tex1DArray, tex2D, tex2DArray, tex2DMS, tex2DMSArray, tex3D, texCube, texCubeArray,
   typedBuffer, rawBuffer, structuredBuffer, tbuffer, feedback2D, feedback2DArray]>;
def plainSampler : Role<Handle>;  def comparingSampler : Role<Handle>;
def levelSampler : Role<Handle>;  // only asked for a level; it may compare from model 6.8 on

// These are defined just where the first resource has the axis. A coordinate may be an array's
// layer or the offset in a structured buffer's element; a dimension may not.
class Coordinate<Type t, int n> : Role<t> { int axis = n; }
class Dimension<Type t, int n> : Role<t> { int axis = n; }
def mipLevel : Role<i32>;     // or a sample; defined just where the resource has either
def constantRow : Role<i32>;  // a constant one lies within its buffer
def texelOffset : Role<i32>;  // from -8 to 7, and a constant before model 6.7
def overlookedOffset : Role<i32>;  // the same, but the validator sets no flag if it varies
def gatherOffset : Role<i32>;
def levelBias : Role<f32>;   // a constant one is from -16 to 15.99
def levelClamp : Role<f32>;  // unless it is undefined or 0, it needs tiled resources

// The values of a store are defined just where its mask or its count has them.
class Channel<int n> : Role<T> { int axis = n; }
class ChannelMask<Type t> : Role<t>;
def channelCount : Role<imm32>;  // from 1 to 4

//===-- Stages, effects and flags -------------------------------------------------------------===//

class Stage;
def Pixel : Stage;  def Vertex : Stage;  def Geometry : Stage;  def Hull : Stage;
def Domain : Stage;  def Compute : Stage;  def Mesh : Stage;  def Amplification : Stage;
def RayGeneration : Stage;  def Intersection : Stage;  def AnyHit : Stage;
def ClosestHit : Stage;  def Miss : Stage;  def Callable : Stage;  def Node : Stage;
def Library : Stage;  // a library function that is not an entry point

// The model from which these stages have an op. No stages listed: all of them.
class Since<int major, int minor, list<Stage> s = []> {
  list<int> model = [major, minor];
  list<Stage> stages = s;
}

// An overload that came later than its op.
class OverloadSince<int major, int minor, Scalar s> {
  list<int> model = [major, minor];
  Scalar overload = s;
}

// What the declaration admits to: readnone, readonly, argmemonly, or no attribute.
class Memory;
def NoMemory : Memory;  def ReadsMemory : Memory;  def ArgumentMemory : Memory;
def AnyMemory : Memory;

// What LLVM may do with a call. Hidden memory is what no pointer reaches: resources, outputs, and
// the set of lanes that are active.
class Effects;
def MathEffects : Effects;        // none, and it may run where it was not asked for
def ConstantEffects : Effects;    // reads what does not change while the shader runs
def DerivativeEffects : Effects;  // the same, with the neighbours in its quad
def ReadsHiddenEffects : Effects;
def WaveEffects : Effects;        // depends on which lanes run it together, and writes nothing
def WritesHiddenEffects : Effects;
def BarrierEffects : Effects;     // orders all memory
def OnceEffects : Effects;        // the same, and may not be duplicated
def ExitEffects : Effects;        // ends the shader

class Trait;
def Derivative : Trait;     // is a screen-space derivative
def Gradient : Trait;       // takes derivatives of its operands, so it needs the whole quad
def Wave : Trait;           // depends on the other lanes of the wave
def UniformInputs : Trait;  // its operands must be the same in all lanes
def BarrierTrait : Trait;   // is a barrier; the plain name is the op's
def Feedback : Trait;       // writes sampler feedback
def NoReturn : Trait;
def NoDuplicate : Trait;
def Translatable : Trait;   // linking a library for an older model rewrites it
def Experimental : Trait;   // is in no released model, so retail runtimes refuse it

// A bit of an entry point's flags, and the bit of the SFI0 part that stands for it, if any.
class ShaderFlag<int p, int f, string d, Since s = Since<6, 0>> {
  int position = p;
  int feature = f;
  string doc = d;
  Since since = s;
}

def DisableOptimizationsFlag : ShaderFlag<0, ?, "The driver should not optimize.">;
def DisableMathRefactoringFlag : ShaderFlag<1, ?, "The driver may not reorder arithmetic.">;
def DoublesFlag : ShaderFlag<2, 0, "Uses doubles.">;
def EarlyDepthStencilFlag : ShaderFlag<3, ?, "Depth and stencil tests run before the shader.">;
def RawAndStructuredBuffersFlag : ShaderFlag<4, ?, "Declares a raw or structured buffer.">;
def LowPrecisionFlag : ShaderFlag<5, 4,
  "Uses 16-bit types. The feature bit is set only if they are minimum precision.">;
def DoubleExtensionsFlag : ShaderFlag<6, 5, "Divides or fuses doubles, or converts them to or from integers.">;
def MsadFlag : ShaderFlag<7, 6, "Uses `Msad`.">;
def AllResourcesBoundFlag : ShaderFlag<8, ?, "Every declared resource is bound when it runs.">;
def ViewportAndRTArrayIndexFlag : ShaderFlag<9, 13,
  "A stage other than the geometry shader selects the viewport or the layer.">;
def InnerCoverageFlag : ShaderFlag<10, 10, "Reads inner coverage.">;
def StencilRefFlag : ShaderFlag<11, 9, "Writes the stencil reference.">;
def TiledResourcesFlag : ShaderFlag<12, 8, "Checks residency, or clamps the level when sampling.">;
def TypedUAVLoadFormatsFlag : ShaderFlag<13, 11, "Reads a typed UAV that has several components.">;
def Level9ComparisonFilteringFlag : ShaderFlag<14, 7, "Comparison filtering at feature level 9.">;
def ManyUAVsFlag : ShaderFlag<15, 3, "Declares more than eight UAVs.">;
def UAVsAtEveryStageFlag : ShaderFlag<16, 2, "Has a UAV in a stage other than pixel or compute.">;
def Shader4RawBuffersFlag : ShaderFlag<17, 1, "Raw or structured buffers in a model 4 compute shader.">;
def ROVsFlag : ShaderFlag<18, 12, "Declares a rasterizer-ordered view.">;
def WaveOpsFlag : ShaderFlag<19, 14, "Uses wave or quad ops.">;
def Int64Flag : ShaderFlag<20, 15, "Uses 64-bit integers.">;
def ViewIDFlag : ShaderFlag<21, 16, "Reads the view's number.", Since<6, 1>>;
def BarycentricsFlag : ShaderFlag<22, 17, "Reads barycentrics, or an input at a vertex.", Since<6, 1>>;
def NativeLowPrecisionFlag : ShaderFlag<23, 18,
  "16-bit types have exactly 16 bits. The feature bit is set only if they are used.">;
def ShadingRateFlag : ShaderFlag<24, 19, "Reads or writes the shading rate.", Since<6, 4>>;
def RaytracingTier1_1Flag : ShaderFlag<25, 20,
  "Uses a ray query or the geometry's index.", Since<6, 5>>;
def SamplerFeedbackFlag : ShaderFlag<26, 21,
  "Writes sampler feedback. Validators before 1.9 want it clear.", Since<6, 5>>;
def AtomicInt64OnTypedResourceFlag : ShaderFlag<27, 22,
  "64-bit atomics on a typed resource.", Since<6, 6>>;
def AtomicInt64OnGroupSharedFlag : ShaderFlag<28, 23,
  "64-bit atomics on groupshared memory.", Since<6, 6>>;
def DerivativesInMeshAndAmpFlag : ShaderFlag<29, 24, "Derivatives in a mesh or amplification shader.">;
def ResourceHeapIndexingFlag : ShaderFlag<30, 25,
  "Makes a handle from the resource heap.", Since<6, 6>>;
def SamplerHeapIndexingFlag : ShaderFlag<31, 26, "Makes a handle from the sampler heap.", Since<6, 6>>;
def AtomicInt64OnHeapResourceFlag : ShaderFlag<32, 28,
  "64-bit atomics on a resource from the heap.", Since<6, 6>>;
def ResourcesMayNotAliasFlag : ShaderFlag<33, ?, "No two UAVs share memory.">;
def AdvancedTextureOpsFlag : ShaderFlag<34, 29,
  "Uses the texture ops of model 6.7, or offsets that vary.", Since<6, 7>>;
def WriteableMSAATexturesFlag : ShaderFlag<35, 30, "Uses a multisampled UAV.", Since<6, 7>>;
def SampleCmpGradientOrBiasFlag : ShaderFlag<37, 31,
  "Samples with a comparison and a bias or derivatives.", Since<6, 8>>;
def ExtendedCommandInfoFlag : ShaderFlag<38, 32,
  "Reads the draw's first vertex or instance.", Since<6, 8>>;
// The validator keeps these two for each function of a library, and never in an entry's metadata.
def UsesDerivativesFlag : ShaderFlag<39, 40, "A library function takes derivatives. Only in RDAT.">;
def RequiresGroupFlag : ShaderFlag<40, 41, "A library function needs a thread group. Only in RDAT.">;

//===-- Ops and rules -------------------------------------------------------------------------===//

// A call passes the opcode as an i32, then the operands.
class Op<int n, string c> {
  int opcode = n;
  string opClass = c;  // called as dx.op.<opClass>.<overload>
  string doc = ?;
  Type result = void;
  dag operands = (ins);
  list<Type> overloads = [];
  list<OverloadSince> laterOverloads = [];
  list<Scalar> vectorOverloads = [];  // elements; all need model 6.9
  list<OverloadSet> furtherOverloads = [];
  Memory memory = AnyMemory;
  list<Trait> traits = [];
  list<ShaderFlag> flags = [];  // what every call implies, whatever its operands
  list<Since> available = [Since<6, 0>];
  Effects effects = ?;     // where memory, traits and roles give less freedom than the op allows
  bit exact = false;       // a driver has no freedom in its result, so it is never marked precise
  bit withinQuad = false;  // a wave op that helper lanes always join
  bit ownState = false;    // touches only what belongs to the lane, as a ray query does
  int operations = 1;      // what `dxilc compare` counts a call as
}

// Of an intrinsic's rules, the first applies whose op has the overload in the shader model.
// The intrinsic takes its types, roles and effects from its ops.
class Mapping<string name> {
  string intrinsic = name;  // without an overload suffix
  string doc = ?;
  Effects effects = ?;
}
class Rule<string name, dag from, dag to> : Mapping<name> { dag operands = from;  dag call = to; }
class Direct<string name, Op o> : Mapping<name> { Op op = o; }  // the operands are the op's

// An intrinsic that has no rule, or other types than its op.
class Intrinsic<string name, Type r, dag o, Effects e, string d = ""> {
  string intrinsic = name;
  Type result = r;
  dag operands = o;
  Effects effects = e;
  string doc = d;
}

// Arguments of an op in a rule, beside $names, plain numbers and calls to other ops.
class Const<int v> { int value = v; }
def Undef;

// Makes a SPIR-V instruction a call to an intrinsic.
class SpirvBinding<string s, int n, string name> {
  string set = s;
  int number = n;
  string intrinsic = name;
}
class SpirvExtInst<string s, int n, string name> : SpirvBinding<s, n, name>;
class SpirvOpcode<int n, string name> : SpirvBinding<?, n, name>;
// The same for a ray-tracing built-in, and for a question to a ray query about either of its hits.
class SpirvRayBuiltIn<int n, string name> : SpirvBinding<"(built-in)", n, name>;
class SpirvCandidateHit<int n, string name> : SpirvBinding<"(candidate)", n, name>;
class SpirvCommittedHit<int n, string name> : SpirvBinding<"(committed)", n, name>;

//===-- Constants that ops take ---------------------------------------------------------------===//

def WaveSum : Const<0>;  def WaveProduct : Const<1>;
def WaveMin : Const<2>;  def WaveMax : Const<3>;
def Signed : Const<0>;  def Unsigned : Const<1>;
def WaveAnd : Const<0>;  def WaveOr : Const<1>;  def WaveXor : Const<2>;
def MultiSum : Const<0>;  def MultiAnd : Const<1>;  def MultiOr : Const<2>;
def MultiXor : Const<3>;  def MultiProduct : Const<4>;
def QuadAcrossX : Const<0>;  def QuadAcrossY : Const<1>;  def QuadAcrossDiagonal : Const<2>;
def QuadAny : Const<0>;  def QuadAll : Const<1>;
def AtomicAdd : Const<0>;  def AtomicAnd : Const<1>;  def AtomicOr : Const<2>;
def AtomicXor : Const<3>;  def AtomicIMin : Const<4>;  def AtomicIMax : Const<5>;
def AtomicUMin : Const<6>;  def AtomicUMax : Const<7>;  def AtomicExchange : Const<8>;
def PackTruncate : Const<0>;  def PackClampUnsigned : Const<1>;  def PackClampSigned : Const<2>;
def UnpackUnsigned : Const<0>;  def UnpackSigned : Const<1>;

//===-- Where ops are available ---------------------------------------------------------------===//

defvar WithDerivatives = [Since<6, 0, [Pixel, Library]>,
                          Since<6, 6, [Compute, Mesh, Amplification]>, Since<6, 8, [Node]>];
defvar WithQuads = [Pixel, Compute, Library, Mesh, Amplification, Node];
defvar WithGroups = [Compute, Mesh, Amplification, Node];
defvar WithHit = [Library, Intersection, AnyHit, ClosestHit];
defvar WithRay = [Library, Intersection, AnyHit, ClosestHit, Miss];
defvar Tracing = [Library, RayGeneration, ClosestHit, Miss];
defvar RayStages = [Library, RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];

//===-- Registers, inputs and outputs ---------------------------------------------------------===//

def TempRegLoad : Op<0, "tempRegLoad"> {
  let doc = "Reads a temporary register. Only code converted from DXBC has it, and the validator "
            "refuses it.";
  let result = T;
  let operands = (ins i32:$index);
  let overloads = [f16, f32, i16, i32];
  let memory = ReadsMemory;
}

def TempRegStore : Op<1, "tempRegStore"> {
  let doc = "Writes a temporary register. Only code converted from DXBC has it, and the validator "
            "refuses it.";
  let operands = (ins i32:$index, T:$value);
  let overloads = [f16, f32, i16, i32];
}

def MinPrecXRegLoad : Op<2, "minPrecXRegLoad"> {
  let doc = "Reads an indexable register of minimum precision, during conversion from DXBC.";
  let result = T;
  let operands = (ins Pointer<f32>:$regIndex, i32:$index, i8:$component);
  let overloads = [f16, i16];
  let memory = ReadsMemory;
}

def MinPrecXRegStore : Op<3, "minPrecXRegStore"> {
  let doc = "Writes an indexable register of minimum precision, during conversion from DXBC.";
  let operands = (ins Pointer<f32>:$regIndex, i32:$index, i8:$component, T:$value);
  let overloads = [f16, i16];
}

def LoadInput : Op<4, "loadInput"> {
  let doc = "Reads one component of an input. `vertex` is undefined unless the stage sees several "
            "vertices.";
  let result = T;
  let operands = (ins inputElement:$element, i32:$row, i8:$column, Optional<i32>:$vertex);
  let overloads = [f16, f32, i16, i32];
  let memory = NoMemory;
}

def StoreOutput : Op<5, "storeOutput"> {
  let doc = "Writes one component of an output.";
  let operands = (ins outputElement:$element, i32:$row, i8:$column, T:$value);
  let overloads = [f16, f32, i16, i32];
}

//===-- Arithmetic ----------------------------------------------------------------------------===//

class Unary<int n, string d, list<Scalar> o = []> : Op<n, "unary"> {
  let doc = d;
  let overloads = o;
  let vectorOverloads = o;
  let result = T;
  let operands = (ins T:$value);
  let memory = NoMemory;
}

def FAbs : Unary<6, "Clears the sign of a float.", [f16, f32, f64]> {
  let exact = true;
}

def Saturate : Unary<7, "Clamps to the range from 0 to 1; NaN becomes 0.", [f16, f32, f64]>;

class IsSpecialFloat<int n, string d> : Op<n, "isSpecialFloat"> {
  let doc = d;
  let result = Lanes<i1>;
  let operands = (ins T:$value);
  let overloads = [f16, f32];
  let vectorOverloads = [f16, f32];
  let laterOverloads = [OverloadSince<6, 9, f16>];
  let memory = NoMemory;
}

def IsNaN : IsSpecialFloat<8, "True for NaN.">;
def IsInf : IsSpecialFloat<9, "True for either infinity.">;
def IsFinite : IsSpecialFloat<10, "True for anything but NaN and the infinities.">;
def IsNormal : IsSpecialFloat<11, "True for a finite number that is neither zero nor denormal.">;

class UnaryFloat<int n, string d> : Op<n, "unary"> {
  let doc = d;
  let result = T;
  let operands = (ins T:$value);
  let overloads = [f16, f32];
  let vectorOverloads = [f16, f32];
  let memory = NoMemory;
}

def Cos : UnaryFloat<12, "Cosine of an angle in radians.">;
def Sin : UnaryFloat<13, "Sine of an angle in radians.">;
def Tan : UnaryFloat<14, "Tangent of an angle in radians.">;
def Acos : UnaryFloat<15, "The angle, from 0 to pi, that has this cosine."> {
  let operands = (ins finite:$value);
}
def Asin : UnaryFloat<16, "The angle, from -pi/2 to pi/2, that has this sine."> {
  let operands = (ins finite:$value);
}
def Atan : UnaryFloat<17, "The angle, from -pi/2 to pi/2, that has this tangent.">;
def Hcos : UnaryFloat<18, "Hyperbolic cosine.">;
def Hsin : UnaryFloat<19, "Hyperbolic sine.">;
def Htan : UnaryFloat<20, "Hyperbolic tangent.">;
def Exp : UnaryFloat<21, "Two to the power of the value.">;
def Frc : UnaryFloat<22, "The value less its floor.">;
def Log : UnaryFloat<23, "Logarithm to base two."> { let operands = (ins finiteLogarithm:$value); }
def Sqrt : UnaryFloat<24, "Square root.">;
def Rsqrt : UnaryFloat<25, "One over the square root.">;
def Round_ne : UnaryFloat<26, "Rounds to the nearest whole number; ties go to the even one."> {
  let exact = true;
}
def Round_ni : UnaryFloat<27, "Rounds down."> { let exact = true; }
def Round_pi : UnaryFloat<28, "Rounds up."> { let exact = true; }
def Round_z : UnaryFloat<29, "Rounds toward zero."> { let exact = true; }

def Bfrev : Unary<30, "Mirrors the order of the bits.", [i16, i32, i64]>;

class UnaryBits<int n, string d> : Op<n, "unaryBits"> {
  let doc = d;
  let result = Lanes<i32>;
  let operands = (ins T:$value);
  let overloads = [i16, i32, i64];
  let vectorOverloads = [i16, i32, i64];
  let memory = NoMemory;
}

def Countbits : UnaryBits<31, "How many bits are set.">;
def FirstbitLo : UnaryBits<32, "Position of the lowest set bit, or -1 for zero.">;
def FirstbitHi : UnaryBits<33, "How many zeros stand above the highest set bit, or -1 for zero.">;
def FirstbitSHi : UnaryBits<34,
  "Position, counted from the top, of the first bit that differs from the sign; -1 if none does.">;

class BinaryFloat<int n, string d> : Op<n, "binary"> {
  let doc = d;
  let result = T;
  let operands = (ins T:$a, T:$b);
  let overloads = [f16, f32, f64];
  let vectorOverloads = [f16, f32, f64];
  let memory = NoMemory;
}

def FMax : BinaryFloat<35, "The greater float; a NaN loses to a number.">;
def FMin : BinaryFloat<36, "The lesser float; a NaN loses to a number.">;

class BinaryInt<int n, string d> : Op<n, "binary"> {
  let doc = d;
  let result = T;
  let operands = (ins T:$a, T:$b);
  let overloads = [i16, i32, i64];
  let vectorOverloads = [i16, i32, i64];
  let memory = NoMemory;
}

def IMax : BinaryInt<37, "The greater signed integer.">;
def IMin : BinaryInt<38, "The lesser signed integer.">;
def UMax : BinaryInt<39, "The greater unsigned integer.">;
def UMin : BinaryInt<40, "The lesser unsigned integer.">;

class BinaryWithTwoOuts<int n, string d> : Op<n, "binaryWithTwoOuts"> {
  let doc = d;
  let result = TwoWords;
  let operands = (ins T:$a, T:$b);
  let overloads = [i32];
  let memory = NoMemory;
}

def IMul : BinaryWithTwoOuts<41, "Both halves of a signed product.">;
def UMul : BinaryWithTwoOuts<42, "Both halves of an unsigned product.">;
def UDiv : BinaryWithTwoOuts<43,
  "Unsigned quotient and remainder; both are all ones if `b` is zero.">;

class BinaryWithCarryOrBorrow<int n, string d> : Op<n, "binaryWithCarryOrBorrow"> {
  let doc = d;
  let result = WithCarry;
  let operands = (ins T:$a, T:$b);
  let overloads = [i32];
  let memory = NoMemory;
}

def UAddc : BinaryWithCarryOrBorrow<44, "Unsigned sum and its carry.">;
def USubb : BinaryWithCarryOrBorrow<45, "Unsigned difference and its borrow.">;

class Tertiary<int n, string d, list<Scalar> o = []> : Op<n, "tertiary"> {
  let doc = d;
  let overloads = o;
  let vectorOverloads = o;
  let result = T;
  let operands = (ins T:$a, T:$b, T:$c);
  let memory = NoMemory;
}

def FMad : Tertiary<46,
  "`a * b + c`. The driver may fuse it unless the call is precise.", [f16, f32, f64]> {
  let operations = 2;
}

def Fma : Tertiary<47, "`a * b + c` on doubles, rounded once.", [f64]> {
  let flags = [DoubleExtensionsFlag];
  let operations = 2;
}

def IMad : Tertiary<48, "`a * b + c` on signed integers.", [i16, i32, i64]> {
  let operations = 2;
}

def UMad : Tertiary<49, "`a * b + c` on unsigned integers.", [i16, i32, i64]> {
  let operations = 2;
}

def Msad : Tertiary<50,
  "Adds to `c` the absolute differences between the bytes of `a` and `b`, skipping zero bytes of"
  " `a`."> {
  let overloads = [i32];
  let flags = [MsadFlag];
}

def Ibfe : Tertiary<51,
  "Takes `a` bits of `c` from bit `b` up and extends their sign. Width and offset count modulo "
  "32."> {
  let overloads = [i32];
}

def Ubfe : Tertiary<52,
  "Takes `a` bits of `c` from bit `b` up and fills with zeros. Width and offset count modulo 32."> {
  let overloads = [i32];
}

def Bfi : Op<53, "quaternary"> {
  let doc = "Puts the low `width` bits of `value` into `base` at `offset`. Width and offset count "
            "modulo 32.";
  let result = T;
  let operands = (ins T:$width, T:$offset, T:$value, T:$base);
  let overloads = [i32];
  let memory = NoMemory;
}

def Dot2 : Op<54, "dot2"> {
  let doc = "Dot product of two pairs.";
  let result = T;
  let operands = (ins T:$ax, T:$ay, T:$bx, T:$by);
  let overloads = [f16, f32];
  let memory = NoMemory;
  let operations = 3;
}

def Dot3 : Op<55, "dot3"> {
  let doc = "Dot product of two triples.";
  let result = T;
  let operands = (ins T:$ax, T:$ay, T:$az, T:$bx, T:$by, T:$bz);
  let overloads = [f16, f32];
  let memory = NoMemory;
  let operations = 5;
}

def Dot4 : Op<56, "dot4"> {
  let doc = "Dot product of two quadruples.";
  let result = T;
  let operands = (ins T:$ax, T:$ay, T:$az, T:$aw, T:$bx, T:$by, T:$bz, T:$bw);
  let overloads = [f16, f32];
  let memory = NoMemory;
  let operations = 7;
}

//===-- Resources -----------------------------------------------------------------------------===//

def CreateHandle : Op<57, "createHandle"> {
  let doc = "Makes the handle of a declared resource. `index` is the absolute register. Refused "
            "from model 6.6 on.";
  let result = Handle;
  let operands = (ins imm8:$resourceClass, imm32:$rangeId, i32:$index, imm1:$nonUniform);
  let memory = ReadsMemory;
}

def CBufferLoad : Op<58, "cbufferLoad"> {
  let doc = "Reads one value of a constant buffer at a byte offset. Drivers expect "
            "`CBufferLoadLegacy` instead.";
  let result = T;
  let operands = (ins uniformBuffer:$buffer, i32:$byteOffset, imm32:$alignment);
  let overloads = [f16, f32, f64, i8, i16, i32, i64];
  let memory = ReadsMemory;
}

def CBufferLoadLegacy : Op<59, "cbufferLoadLegacy"> {
  let doc = "Reads one 16-byte row of a constant buffer.";
  let result = CBufRet;
  let operands = (ins uniformBuffer:$buffer, constantRow:$row);
  let overloads = [f16, f32, f64, i16, i32, i64];
  let memory = ReadsMemory;
}

def Sample : Op<60, "sample"> {
  let doc = "Filters a texture at the level that the coordinates' derivatives select.";
  let result = ResRet;
  let operands = (ins sampledTexture:$texture, plainSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, texelOffset:$offset0, texelOffset:$offset1,
                      texelOffset:$offset2, levelClamp:$clamp);
  let overloads = [f16, f32, i16, i32];
  let memory = ReadsMemory;
  let traits = [Gradient];
  let available = WithDerivatives;
}

def SampleBias : Op<61, "sampleBias"> {
  let doc = "As `Sample`, with a bias added to the level.";
  let result = ResRet;
  let operands = (ins sampledTexture:$texture, plainSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, texelOffset:$offset0, texelOffset:$offset1,
                      texelOffset:$offset2, levelBias:$bias, levelClamp:$clamp);
  let overloads = [f16, f32, i16, i32];
  let memory = ReadsMemory;
  let traits = [Gradient];
  let available = WithDerivatives;
}

def SampleLevel : Op<62, "sampleLevel"> {
  let doc = "Filters a texture at a given level.";
  let result = ResRet;
  let operands = (ins sampledTexture:$texture, plainSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, texelOffset:$offset0, texelOffset:$offset1,
                      texelOffset:$offset2, f32:$level);
  let overloads = [f16, f32, i16, i32];
  let memory = ReadsMemory;
}

def SampleGrad : Op<63, "sampleGrad"> {
  let doc = "Filters a texture at the level that the given derivatives select.";
  let result = ResRet;
  let operands = (ins sampledTexture:$texture, plainSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, texelOffset:$offset0, texelOffset:$offset1,
                      texelOffset:$offset2, f32:$ddx0, Dimension<f32, 1>:$ddx1,
                      Dimension<f32, 2>:$ddx2, f32:$ddy0, Dimension<f32, 1>:$ddy1,
                      Dimension<f32, 2>:$ddy2, levelClamp:$clamp);
  let overloads = [f16, f32, i16, i32];
  let memory = ReadsMemory;
}

def SampleCmp : Op<64, "sampleCmp"> {
  let doc = "Compares texels with a reference and filters the outcomes, at the level that "
            "derivatives select.";
  let result = ResRet;
  let operands = (ins comparedTexture:$texture, comparingSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, texelOffset:$offset0, texelOffset:$offset1,
                      texelOffset:$offset2, f32:$reference, levelClamp:$clamp);
  let overloads = [f16, f32];
  let memory = ReadsMemory;
  let traits = [Gradient];
  let available = WithDerivatives;
}

def SampleCmpLevelZero : Op<65, "sampleCmpLevelZero"> {
  let doc = "Compares texels of level 0 with a reference and filters the outcomes.";
  let result = ResRet;
  let operands = (ins comparedTexture:$texture, comparingSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, texelOffset:$offset0, texelOffset:$offset1,
                      texelOffset:$offset2, f32:$reference);
  let overloads = [f16, f32];
  let memory = ReadsMemory;
}

def TextureLoad : Op<66, "textureLoad"> {
  let doc = "Reads one texel, or one sample of it, at integer coordinates.";
  let result = ResRet;
  let operands = (ins loadedTexture:$texture, mipLevel:$levelOrSample, i32:$coord0,
                      Coordinate<i32, 1>:$coord1, Coordinate<i32, 2>:$coord2, texelOffset:$offset0,
                      overlookedOffset:$offset1, texelOffset:$offset2);
  let overloads = [f16, f32, i16, i32];
  let memory = ReadsMemory;
}

def TextureStore : Op<67, "textureStore"> {
  let doc = "Writes one texel of a UAV.";
  let operands = (ins storedTexture:$texture, i32:$coord0, Coordinate<i32, 1>:$coord1,
                      Coordinate<i32, 2>:$coord2, Channel<0>:$value0, Channel<1>:$value1,
                      Channel<2>:$value2, Channel<3>:$value3, ChannelMask<i8>:$mask);
  let overloads = [f16, f32, i16, i32];
}

def BufferLoad : Op<68, "bufferLoad"> {
  let doc = "Reads an element of a typed buffer, or up to four words of a raw or structured one.";
  let result = ResRet;
  let operands = (ins loadedBuffer:$buffer, i32:$index, Coordinate<i32, 1>:$elementOffset);
  let overloads = [f16, f32, i16, i32];
  let memory = ReadsMemory;
}

def BufferStore : Op<69, "bufferStore"> {
  let doc = "Writes an element of a typed buffer, or up to four words of a raw or structured one.";
  let operands = (ins storedBuffer:$buffer, i32:$index, Coordinate<i32, 1>:$elementOffset,
                      Channel<0>:$value0, Channel<1>:$value1, Channel<2>:$value2,
                      Channel<3>:$value3, ChannelMask<i8>:$mask);
  let overloads = [f16, f32, i16, i32];
}

def BufferUpdateCounter : Op<70, "bufferUpdateCounter"> {
  let doc = "Adds 1 or -1 to a structured buffer's counter. Gives the count before a rise, or "
            "after a fall.";
  let result = i32;
  let operands = (ins HandleTo<storeUse, [structuredBuffer]>:$buffer, counterStep:$step);
}

def CheckAccessFullyMapped : Op<71, "checkAccessFullyMapped"> {
  let doc = "Whether the read that gave this status touched mapped tiles only.";
  let result = i1;
  let operands = (ins T:$status);
  let overloads = [i32];
  let memory = ReadsMemory;
  let flags = [TiledResourcesFlag];
  let effects = ConstantEffects;
}

def GetDimensions : Op<72, "getDimensions"> {
  let doc = "The size of a resource, at one level for a texture.";
  let result = Dimensions;
  let operands = (ins sizedResource:$resource, mipLevel:$level);
  let memory = ReadsMemory;
  let effects = ConstantEffects;
}

def TextureGather : Op<73, "textureGather"> {
  let doc = "One channel of the four texels that bilinear filtering would blend.";
  let result = ResRet;
  let operands = (ins gatheredTexture:$texture, plainSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, gatherOffset:$offset0, gatherOffset:$offset1,
                      Index<i32, 3>:$channel);
  let overloads = [f16, f32, i16, i32];
  let memory = ReadsMemory;
}

def TextureGatherCmp : Op<74, "textureGatherCmp"> {
  let doc = "The outcomes of comparing, with a reference, the four texels that bilinear filtering "
            "would blend.";
  let result = ResRet;
  let operands = (ins gatheredTexture:$texture, comparingSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, gatherOffset:$offset0, gatherOffset:$offset1,
                      Index<i32, 3>:$channel, f32:$reference);
  let overloads = [f16, f32, i16, i32];
  let memory = ReadsMemory;
}

def Texture2DMSGetSamplePosition : Op<75, "texture2DMSGetSamplePosition"> {
  let doc = "Where a sample of a multisampled texture lies, relative to the texel's centre.";
  let result = SamplePos;
  let operands = (ins Handle:$texture, i32:$index);
  let memory = ReadsMemory;
}

def RenderTargetGetSamplePosition : Op<76, "renderTargetGetSamplePosition"> {
  let doc = "Where a sample of the render target lies, relative to the pixel's centre.";
  let result = SamplePos;
  let operands = (ins i32:$index);
  let memory = ReadsMemory;
  let available = [Since<6, 0, [Pixel]>];
  let effects = ConstantEffects;
}

def RenderTargetGetSampleCount : Op<77, "renderTargetGetSampleCount"> {
  let doc = "How many samples a pixel of the render target has.";
  let result = i32;
  let memory = ReadsMemory;
  let available = [Since<6, 0, [Pixel]>];
}

def AtomicBinOp : Op<78, "atomicBinOp"> {
  let doc = "Combines a value atomically with a UAV's element, and gives the element's former "
            "value.";
  let result = T;
  let operands = (ins atomicResource:$resource, Range<i32, 8>:$kind, i32:$coord0,
                      Coordinate<i32, 1>:$coord1, Coordinate<i32, 2>:$coord2, T:$value);
  let overloads = [i32, i64];
  let laterOverloads = [OverloadSince<6, 6, i64>];
}

def AtomicCompareExchange : Op<79, "atomicCompareExchange"> {
  let doc = "Atomically replaces a UAV's element if it equals `expected`, and gives its former "
            "value.";
  let result = T;
  let operands = (ins atomicResource:$resource, i32:$coord0, Coordinate<i32, 1>:$coord1,
                      Coordinate<i32, 2>:$coord2, T:$expected, T:$value);
  let overloads = [i32, i64];
  let laterOverloads = [OverloadSince<6, 6, i64>];
}

//===-- Barriers and pixel shading ------------------------------------------------------------===//

def Barrier : Op<80, "barrier"> {
  let doc = "Orders memory accesses and, if the mode says so, waits for the whole thread group.";
  let operands = (ins barrierMode:$mode);
  let traits = [BarrierTrait, NoDuplicate];
  let effects = BarrierEffects;
}

def CalculateLOD : Op<81, "calculateLOD"> {
  let doc = "The level that sampling at these coordinates would select.";
  let result = f32;
  let operands = (ins sampledTexture:$texture, levelSampler:$sampler, T:$coord0,
                      Dimension<T, 1>:$coord1, Dimension<T, 2>:$coord2, Index<i1, 1>:$clamped);
  let overloads = [f32];
  let memory = ReadsMemory;
  let traits = [Gradient];
  let available = WithDerivatives;
}

def Discard : Op<82, "discard"> {
  let doc = "If the condition holds, drops the pixel. The lane runs on as a helper.";
  let operands = (ins i1:$condition);
  let available = [Since<6, 0, [Pixel]>];
}

class DerivativeOp<int n, string d> : Op<n, "unary"> {
  let doc = d;
  let result = T;
  let operands = (ins finite:$value);
  let overloads = [f16, f32];
  let vectorOverloads = [f16, f32];
  let memory = NoMemory;
  let traits = [Derivative, Gradient];
  let available = WithDerivatives;
}

def DerivCoarseX : DerivativeOp<83, "Change of a value along x, one result for the whole quad.">;
def DerivCoarseY : DerivativeOp<84, "Change of a value along y, one result for the whole quad.">;
def DerivFineX : DerivativeOp<85,
  "Change of a value along x, within the pixel's own row of the quad.">;
def DerivFineY : DerivativeOp<86,
  "Change of a value along y, within the pixel's own column of the quad.">;

def EvalSnapped : Op<87, "evalSnapped"> {
  let doc = "Interpolates an input at an offset from the pixel's centre, in sixteenths of a "
            "pixel.";
  let result = T;
  let operands = (ins inputElement:$element, i32:$row, i8:$column, i32:$offsetX, i32:$offsetY);
  let overloads = [f16, f32];
  let memory = NoMemory;
  let available = [Since<6, 0, [Pixel]>];
}

def EvalSampleIndex : Op<88, "evalSampleIndex"> {
  let doc = "Interpolates an input at one of the pixel's samples.";
  let result = T;
  let operands = (ins inputElement:$element, i32:$row, i8:$column, i32:$sample);
  let overloads = [f16, f32];
  let memory = NoMemory;
  let available = [Since<6, 0, [Pixel]>];
}

def EvalCentroid : Op<89, "evalCentroid"> {
  let doc = "Interpolates an input at a point that the primitive covers.";
  let result = T;
  let operands = (ins inputElement:$element, i32:$row, i8:$column);
  let overloads = [f16, f32];
  let memory = NoMemory;
  let available = [Since<6, 0, [Pixel]>];
}

// A value that does not change while the shader runs.
class SystemValue<int n, string c, Scalar s> : Op<n, c> {
  let result = T;
  let overloads = [s];
  let memory = NoMemory;
}

def SampleIndex : SystemValue<90, "sampleIndex", i32> {
  let doc = "The sample being shaded. Using it makes the shader run per sample.";
  let available = [Since<6, 0, [Pixel]>];
}

def Coverage : SystemValue<91, "coverage", i32> {
  let doc = "A bit for each sample of the pixel that the primitive covers.";
  let available = [Since<6, 0, [Pixel]>];
}

def InnerCoverage : SystemValue<92, "innerCoverage", i32> {
  let doc = "Bit 0 tells that the primitive covers the whole pixel, under conservative "
            "rasterization.";
  let flags = [InnerCoverageFlag];
  let available = [Since<6, 0, [Pixel]>];
}

//===-- Compute, geometry and tessellation ----------------------------------------------------===//

def ThreadId : SystemValue<93, "threadId", i32> {
  let doc = "One coordinate of the thread within the whole dispatch.";
  let operands = (ins Index<i32, 2>:$component);
  let available = [Since<6, 0, WithGroups>];
}

def GroupId : SystemValue<94, "groupId", i32> {
  let doc = "One coordinate of the thread's group within the dispatch.";
  let operands = (ins Index<i32, 2>:$component);
  let available = [Since<6, 0, WithGroups>];
}

def ThreadIdInGroup : SystemValue<95, "threadIdInGroup", i32> {
  let doc = "One coordinate of the thread within its group.";
  let operands = (ins Index<i32, 2>:$component);
  let available = [Since<6, 0, WithGroups>];
}

def FlattenedThreadIdInGroup : SystemValue<96, "flattenedThreadIdInGroup", i32> {
  let doc = "The thread's place in its group as one number, with x varying fastest.";
  let available = [Since<6, 0, WithGroups>];
}

def EmitStream : Op<97, "emitStream"> {
  let doc = "Appends the current outputs to a stream as a vertex.";
  let operands = (ins Index<i8, 3>:$stream);
  let available = [Since<6, 0, [Geometry]>];
}

def CutStream : Op<98, "cutStream"> {
  let doc = "Ends a stream's current strip.";
  let operands = (ins Index<i8, 3>:$stream);
  let available = [Since<6, 0, [Geometry]>];
}

def EmitThenCutStream : Op<99, "emitThenCutStream"> {
  let doc = "Appends a vertex to a stream and ends the strip.";
  let operands = (ins Index<i8, 3>:$stream);
  let available = [Since<6, 0, [Geometry]>];
}

def GSInstanceID : SystemValue<100, "gsInstanceID", i32> {
  let doc = "Which of the geometry shader's instances this is.";
  let available = [Since<6, 0, [Geometry]>];
}

def MakeDouble : Op<101, "makeDouble"> {
  let doc = "The double with these two halves.";
  let result = T;
  let operands = (ins i32:$low, i32:$high);
  let overloads = [f64];
  let memory = NoMemory;
  let exact = true;
}

def SplitDouble : Op<102, "splitDouble"> {
  let doc = "The two halves of a double.";
  let result = Halves;
  let operands = (ins T:$value);
  let overloads = [f64];
  let memory = NoMemory;
}

def LoadOutputControlPoint : Op<103, "loadOutputControlPoint"> {
  let doc = "Reads one component of a control point that the hull shader wrote.";
  let result = T;
  let operands = (ins outputElement:$element, i32:$row, i8:$column, i32:$point);
  let overloads = [f16, f32, i16, i32];
  let memory = NoMemory;
  let available = [Since<6, 0, [Hull, Domain]>];
}

def LoadPatchConstant : Op<104, "loadPatchConstant"> {
  let doc = "Reads one component of a patch constant.";
  let result = T;
  let operands = (ins patchElement:$element, i32:$row, i8:$column);
  let overloads = [f16, f32, i16, i32];
  let memory = NoMemory;
  let available = [Since<6, 0, [Hull, Domain]>];
}

def DomainLocation : SystemValue<105, "domainLocation", f32> {
  let doc = "One coordinate of the tessellated point within its patch.";
  let operands = (ins Index<imm8, 2>:$component);
  let available = [Since<6, 0, [Domain]>];
}

def StorePatchConstant : Op<106, "storePatchConstant"> {
  let doc = "Writes one component of a patch constant.";
  let operands = (ins patchElement:$element, i32:$row, i8:$column, T:$value);
  let overloads = [f16, f32, i16, i32];
  let available = [Since<6, 0, [Hull]>];
}

def OutputControlPointID : SystemValue<107, "outputControlPointID", i32> {
  let doc = "The control point that this hull shader thread computes.";
  let available = [Since<6, 0, [Hull]>];
}

def PrimitiveID : SystemValue<108, "primitiveID", i32> {
  let doc = "The primitive's number within the draw's instance.";
  let available = [Since<6, 0, [Geometry, Hull, Domain]>];
}

def CycleCounterLegacy : Op<109, "cycleCounterLegacy"> {
  let doc = "The low and high words of a clock whose rate is up to the driver.";
  let result = TwoWords;
}

//===-- Waves and quads -----------------------------------------------------------------------===//

class WaveOp<int n, string c> : Op<n, c> {
  let traits = [Wave];
  let flags = [WaveOpsFlag];
  let effects = WaveEffects;
}

def WaveIsFirstLane : WaveOp<110, "waveIsFirstLane"> {
  let doc = "True in the active lane with the lowest index.";
  let result = i1;
}

def WaveGetLaneIndex : WaveOp<111, "waveGetLaneIndex"> {
  let doc = "This lane's index in its wave.";
  let result = i32;
  let memory = ReadsMemory;
  let effects = ReadsHiddenEffects;
}

def WaveGetLaneCount : WaveOp<112, "waveGetLaneCount"> {
  let doc = "How many lanes a wave has.";
  let result = i32;
  let memory = NoMemory;
  let effects = ConstantEffects;
}

def WaveAnyTrue : WaveOp<113, "waveAnyTrue"> {
  let doc = "Whether the condition holds in some active lane.";
  let result = i1;
  let operands = (ins i1:$condition);
}

def WaveAllTrue : WaveOp<114, "waveAllTrue"> {
  let doc = "Whether the condition holds in every active lane.";
  let result = i1;
  let operands = (ins i1:$condition);
}

def WaveActiveAllEqual : WaveOp<115, "waveActiveAllEqual"> {
  let doc = "Whether every active lane has the same value.";
  let result = Lanes<i1>;
  let operands = (ins T:$value);
  let overloads = [f16, f32, f64, i1, i8, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i1, i8, i16, i32, i64];
}

def WaveActiveBallot : WaveOp<116, "waveActiveBallot"> {
  let doc = "A 128-bit mask of the active lanes in which the condition holds.";
  let result = LaneMask;
  let operands = (ins i1:$condition);
}

def WaveReadLaneAt : WaveOp<117, "waveReadLaneAt"> {
  let doc = "The value that another lane has.";
  let result = T;
  let operands = (ins T:$value, i32:$lane);
  let overloads = [f16, f32, f64, i1, i8, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i1, i8, i16, i32, i64];
}

def WaveReadLaneFirst : WaveOp<118, "waveReadLaneFirst"> {
  let doc = "The value that the first active lane has.";
  let result = T;
  let operands = (ins T:$value);
  let overloads = [f16, f32, f64, i1, i8, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i1, i8, i16, i32, i64];
}

def WaveActiveOp : WaveOp<119, "waveActiveOp"> {
  let doc = "Combines a value over the active lanes; each of them gets the result.";
  let result = T;
  let operands = (ins T:$value, Range<imm8, 3>:$kind, imm8:$sign);
  let overloads = [f16, f32, f64, i1, i8, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i1, i8, i16, i32, i64];
}

def WaveActiveBit : WaveOp<120, "waveActiveBit"> {
  let doc = "Combines the bits of a value over the active lanes; each of them gets the result.";
  let result = T;
  let operands = (ins T:$value, Range<imm8, 2>:$kind);
  let overloads = [i8, i16, i32, i64];
  let vectorOverloads = [i8, i16, i32, i64];
}

def WavePrefixOp : WaveOp<121, "wavePrefixOp"> {
  let doc = "Sum or product of a value over the active lanes below this one.";
  let result = T;
  let operands = (ins T:$value, Range<imm8, 1>:$kind, imm8:$sign);
  let overloads = [f16, f32, f64, i8, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i8, i16, i32, i64];
}

def QuadReadLaneAt : WaveOp<122, "quadReadLaneAt"> {
  let doc = "The value that one lane of the quad has.";
  let result = T;
  let operands = (ins T:$value, Index<i32, 3>:$quadLane);
  let overloads = [f16, f32, f64, i1, i8, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i1, i8, i16, i32, i64];
  let available = [Since<6, 0, WithQuads>];
  let withinQuad = true;
}

def QuadOp : WaveOp<123, "quadOp"> {
  let doc = "The value that the horizontal, vertical or diagonal neighbour in the quad has.";
  let result = T;
  let operands = (ins T:$value, Range<imm8, 2>:$kind);
  let overloads = [f16, f32, f64, i8, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i8, i16, i32, i64];
  let available = [Since<6, 0, WithQuads>];
  let withinQuad = true;
}

//===-- Conversions and bit counts ------------------------------------------------------------===//

def BitcastI16toF16 : Op<124, "bitcastI16toF16"> {
  let doc = "The half with these bits. Compilers use the `bitcast` instruction instead.";
  let result = f16;
  let operands = (ins i16:$value);
  let memory = NoMemory;
}

def BitcastF16toI16 : Op<125, "bitcastF16toI16"> {
  let doc = "The bits of a half. Compilers use the `bitcast` instruction instead.";
  let result = i16;
  let operands = (ins f16:$value);
  let memory = NoMemory;
}

def BitcastI32toF32 : Op<126, "bitcastI32toF32"> {
  let doc = "The float with these bits. Compilers use the `bitcast` instruction instead.";
  let result = f32;
  let operands = (ins i32:$value);
  let memory = NoMemory;
}

def BitcastF32toI32 : Op<127, "bitcastF32toI32"> {
  let doc = "The bits of a float. Compilers use the `bitcast` instruction instead.";
  let result = i32;
  let operands = (ins f32:$value);
  let memory = NoMemory;
}

def BitcastI64toF64 : Op<128, "bitcastI64toF64"> {
  let doc = "The double with these bits. Compilers use the `bitcast` instruction instead.";
  let result = f64;
  let operands = (ins i64:$value);
  let memory = NoMemory;
}

def BitcastF64toI64 : Op<129, "bitcastF64toI64"> {
  let doc = "The bits of a double. Compilers use the `bitcast` instruction instead.";
  let result = i64;
  let operands = (ins f64:$value);
  let memory = NoMemory;
}

def LegacyF32ToF16 : Op<130, "legacyF32ToF16"> {
  let doc = "Narrows a float to a half, in the low 16 bits of the result. It needs no 16-bit "
            "types.";
  let result = i32;
  let operands = (ins f32:$value);
  let memory = NoMemory;
}

def LegacyF16ToF32 : Op<131, "legacyF16ToF32"> {
  let doc = "Widens the half in the low 16 bits to a float. It needs no 16-bit types.";
  let result = f32;
  let operands = (ins i32:$value);
  let memory = NoMemory;
  let exact = true;
}

def LegacyDoubleToFloat : Op<132, "legacyDoubleToFloat"> {
  let doc = "Narrows a double to a float as Direct3D 11 did.";
  let result = f32;
  let operands = (ins f64:$value);
  let memory = NoMemory;
}

def LegacyDoubleToSInt32 : Op<133, "legacyDoubleToSInt32"> {
  let doc = "Converts a double to a signed integer as Direct3D 11 did.";
  let result = i32;
  let operands = (ins f64:$value);
  let memory = NoMemory;
}

def LegacyDoubleToUInt32 : Op<134, "legacyDoubleToUInt32"> {
  let doc = "Converts a double to an unsigned integer as Direct3D 11 did.";
  let result = i32;
  let operands = (ins f64:$value);
  let memory = NoMemory;
}

def WaveAllBitCount : WaveOp<135, "waveAllOp"> {
  let doc = "In how many active lanes the condition holds.";
  let result = i32;
  let operands = (ins i1:$condition);
}

def WavePrefixBitCount : WaveOp<136, "wavePrefixOp"> {
  let doc = "In how many active lanes below this one the condition holds.";
  let result = i32;
  let operands = (ins i1:$condition);
}

//===-- Shader models 6.1 and 6.2 -------------------------------------------------------------===//

def AttributeAtVertex : Op<137, "attributeAtVertex"> {
  let doc = "Reads an input as one vertex of the triangle wrote it. The input must be declared "
            "constant.";
  let result = T;
  let operands = (ins inputElement:$element, i32:$row, i8:$column, i8:$vertex);
  let overloads = [f16, f32, i16, i32];
  let memory = NoMemory;
  let flags = [BarycentricsFlag];
  let available = [Since<6, 1, [Pixel]>];
}

def ViewID : SystemValue<138, "viewID", i32> {
  let doc = "The view being drawn, under view instancing.";
  let flags = [ViewIDFlag];
  let available = [Since<6, 1, [Pixel, Vertex, Geometry, Hull, Domain, Mesh]>];
}

def RawBufferLoad : Op<139, "rawBufferLoad"> {
  let doc = "Reads up to four values of a raw or structured buffer. `elementOffset` is undefined "
            "for a raw one.";
  let result = ResRet;
  let operands = (ins loadedBytes:$buffer, i32:$index, Coordinate<i32, 1>:$elementOffset,
                      imm8:$mask, imm32:$alignment);
  let overloads = [f16, f32, f64, i16, i32, i64];
  let laterOverloads = [OverloadSince<6, 3, f64>, OverloadSince<6, 3, i64>];
  let memory = ReadsMemory;
  let traits = [Translatable];
  let available = [Since<6, 2>];
}

def RawBufferStore : Op<140, "rawBufferStore"> {
  let doc = "Writes up to four values of a raw or structured buffer. `elementOffset` is undefined "
            "for a raw one.";
  let operands = (ins storedBytes:$buffer, i32:$index, Coordinate<i32, 1>:$elementOffset,
                      Channel<0>:$value0, Channel<1>:$value1, Channel<2>:$value2,
                      Channel<3>:$value3, ChannelMask<imm8>:$mask, imm32:$alignment);
  let overloads = [f16, f32, f64, i16, i32, i64];
  let laterOverloads = [OverloadSince<6, 3, f64>, OverloadSince<6, 3, i64>];
  let traits = [Translatable];
  let available = [Since<6, 2>];
}

//===-- Shader model 6.3: ray tracing ---------------------------------------------------------===//

def InstanceID : SystemValue<141, "instanceID", i32> {
  let doc = "The number that the application gave the instance that was hit.";
  let available = [Since<6, 3, WithHit>];
}

def InstanceIndex : SystemValue<142, "instanceIndex", i32> {
  let doc = "The place, in the top-level structure, of the instance that was hit.";
  let available = [Since<6, 3, WithHit>];
}

def HitKind : SystemValue<143, "hitKind", i32> {
  let doc = "The kind that `ReportHit` gave the hit, or which face of a triangle was hit.";
  let available = [Since<6, 3, WithHit>];
}

def RayFlags : SystemValue<144, "rayFlags", i32> {
  let doc = "The flags that the ray was traced with.";
  let available = [Since<6, 3, WithRay>];
}

def DispatchRaysIndex : SystemValue<145, "dispatchRaysIndex", i32> {
  let doc = "One coordinate of this thread in the grid of rays.";
  let operands = (ins Index<i8, 2>:$column);
  let available = [Since<6, 3, RayStages>];
}

def DispatchRaysDimensions : SystemValue<146, "dispatchRaysDimensions", i32> {
  let doc = "One dimension of the grid of rays.";
  let operands = (ins Index<i8, 2>:$column);
  let available = [Since<6, 3, RayStages>];
}

def WorldRayOrigin : SystemValue<147, "worldRayOrigin", f32> {
  let doc = "One component of the ray's origin in world space.";
  let operands = (ins Index<i8, 2>:$column);
  let available = [Since<6, 3, WithRay>];
}

def WorldRayDirection : SystemValue<148, "worldRayDirection", f32> {
  let doc = "One component of the ray's direction in world space.";
  let operands = (ins Index<i8, 2>:$column);
  let available = [Since<6, 3, WithRay>];
}

def ObjectRayOrigin : SystemValue<149, "objectRayOrigin", f32> {
  let doc = "One component of the ray's origin in the instance's space.";
  let operands = (ins Index<i8, 2>:$column);
  let available = [Since<6, 3, WithHit>];
}

def ObjectRayDirection : SystemValue<150, "objectRayDirection", f32> {
  let doc = "One component of the ray's direction in the instance's space.";
  let operands = (ins Index<i8, 2>:$column);
  let available = [Since<6, 3, WithHit>];
}

def ObjectToWorld : SystemValue<151, "objectToWorld", f32> {
  let doc = "One element of the 3 by 4 matrix from the instance's space to world space.";
  let operands = (ins Index<i32, 2>:$row, Index<i8, 3>:$column);
  let available = [Since<6, 3, WithHit>];
}

def WorldToObject : SystemValue<152, "worldToObject", f32> {
  let doc = "One element of the 3 by 4 matrix from world space to the instance's space.";
  let operands = (ins Index<i32, 2>:$row, Index<i8, 3>:$column);
  let available = [Since<6, 3, WithHit>];
}

def RayTMin : SystemValue<153, "rayTMin", f32> {
  let doc = "The distance at which the ray starts.";
  let available = [Since<6, 3, WithRay>];
}

def RayTCurrent : Op<154, "rayTCurrent"> {
  let doc = "The distance at which the ray ends for now: that of the nearest hit so far.";
  let result = T;
  let overloads = [f32];
  let memory = ReadsMemory;
  let available = [Since<6, 3, WithRay>];
}

def IgnoreHit : Op<155, "ignoreHit"> {
  let doc = "Rejects the hit and ends the shader.";
  let traits = [NoReturn];
  let available = [Since<6, 3, [AnyHit]>];
  let effects = ExitEffects;
}

def AcceptHitAndEndSearch : Op<156, "acceptHitAndEndSearch"> {
  let doc = "Accepts the hit, ends the shader and stops the traversal.";
  let traits = [NoReturn];
  let available = [Since<6, 3, [AnyHit]>];
  let effects = ExitEffects;
}

def TraceRay : Op<157, "traceRay"> {
  let doc = "Traces a ray and runs the shaders that it meets, which may change the payload.";
  let operands = (ins rayScene:$scene, i32:$rayFlags, i32:$instanceMask, i32:$hitGroupOffset,
                      i32:$hitGroupStride, i32:$missShaderIndex, f32:$originX, f32:$originY,
                      f32:$originZ, f32:$tMin, f32:$directionX, f32:$directionY, f32:$directionZ,
                      f32:$tMax, T:$payload);
  let overloads = [StructPointer];
  let available = [Since<6, 3, Tracing>];
}

def ReportHit : Op<158, "reportHit"> {
  let doc = "Offers a hit from an intersection shader, and tells whether it was accepted.";
  let result = i1;
  let operands = (ins f32:$tHit, i32:$hitKind, T:$attributes);
  let overloads = [StructPointer];
  let available = [Since<6, 3, [Library, Intersection]>];
}

def CallShader : Op<159, "callShader"> {
  let doc = "Runs a callable shader from the shader table.";
  let operands = (ins i32:$shaderIndex, T:$parameter);
  let overloads = [StructPointer];
  let available = [Since<6, 3, [Library, RayGeneration, ClosestHit, Miss, Callable]>];
}

def CreateHandleForLib : Op<160, "createHandleForLib"> {
  let doc = "Makes a handle in a library, from the value loaded from a resource's global.";
  let result = Handle;
  let operands = (ins T:$resource);
  let overloads = [StructValue];
  let memory = ReadsMemory;
  let traits = [Translatable];
  let available = [Since<6, 3>];
}

def PrimitiveIndex : SystemValue<161, "primitiveIndex", i32> {
  let doc = "The place, in its geometry, of the primitive that was hit.";
  let available = [Since<6, 3, WithHit>];
}

//===-- Shader model 6.4 ----------------------------------------------------------------------===//

def Dot2AddHalf : Op<162, "dot2AddHalf"> {
  let doc = "Adds the dot product of two pairs of halves to a float.";
  let result = T;
  let operands = (ins T:$sum, f16:$ax, f16:$ay, f16:$bx, f16:$by);
  let overloads = [f32];
  let memory = NoMemory;
  let available = [Since<6, 4>];
}

class Dot4AddPacked<int n, string d> : Op<n, "dot4AddPacked"> {
  let doc = d;
  let result = T;
  let operands = (ins T:$sum, i32:$a, i32:$b);
  let overloads = [i32];
  let memory = NoMemory;
  let available = [Since<6, 4>];
}

def Dot4AddI8Packed : Dot4AddPacked<163,
  "Adds the dot product of two sets of four signed bytes to an integer.">;
def Dot4AddU8Packed : Dot4AddPacked<164,
  "Adds the dot product of two sets of four unsigned bytes to an integer.">;

//===-- Shader model 6.5 ----------------------------------------------------------------------===//

def WaveMatch : WaveOp<165, "waveMatch"> {
  let doc = "A 128-bit mask of the active lanes that have the same value as this one.";
  let result = LaneMask;
  let operands = (ins T:$value);
  let overloads = [f16, f32, f64, i8, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i8, i16, i32, i64];
  let available = [Since<6, 5>];
}

def WaveMultiPrefixOp : WaveOp<166, "waveMultiPrefixOp"> {
  let doc = "Combines a value over the active lanes that are below this one and in its mask.";
  let result = T;
  let operands = (ins T:$value, i32:$mask0, i32:$mask1, i32:$mask2, i32:$mask3, imm8:$kind,
                      imm8:$sign);
  let overloads = [f16, f32, f64, i8, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i8, i16, i32, i64];
  let available = [Since<6, 5>];
}

def WaveMultiPrefixBitCount : WaveOp<167, "waveMultiPrefixBitCount"> {
  let doc = "In how many active lanes, below this one and in its mask, the condition holds.";
  let result = i32;
  let operands = (ins i1:$condition, i32:$mask0, i32:$mask1, i32:$mask2, i32:$mask3);
  let available = [Since<6, 5>];
}

def SetMeshOutputCounts : Op<168, "setMeshOutputCounts"> {
  let doc = "States how many vertices and primitives the group makes. It must come before any "
            "output.";
  let operands = (ins i32:$vertices, i32:$primitives);
  let traits = [UniformInputs];
  let available = [Since<6, 5, [Mesh]>];
  let effects = OnceEffects;
}

def EmitIndices : Op<169, "emitIndices"> {
  let doc = "Sets the vertices of one primitive. `vertex2` is undefined for lines.";
  let operands = (ins i32:$primitive, i32:$vertex0, i32:$vertex1, Optional<i32>:$vertex2);
  let available = [Since<6, 5, [Mesh]>];
}

def GetMeshPayload : Op<170, "getMeshPayload"> {
  let doc = "A pointer to the payload that the amplification shader sent.";
  let result = T;
  let overloads = [StructPointer];
  let memory = ReadsMemory;
  let available = [Since<6, 5, [Mesh]>];
}

def StoreVertexOutput : Op<171, "storeVertexOutput"> {
  let doc = "Writes one component of an output of one vertex.";
  let operands = (ins outputElement:$element, i32:$row, i8:$column, T:$value, i32:$vertex);
  let overloads = [f16, f32, i16, i32];
  let available = [Since<6, 5, [Mesh]>];
}

def StorePrimitiveOutput : Op<172, "storePrimitiveOutput"> {
  let doc = "Writes one component of an output of one primitive.";
  let operands = (ins patchElement:$element, i32:$row, i8:$column, T:$value, i32:$primitive);
  let overloads = [f16, f32, i16, i32];
  let available = [Since<6, 5, [Mesh]>];
}

def DispatchMesh : Op<173, "dispatchMesh"> {
  let doc = "Starts mesh shader groups with a payload. It must be called exactly once.";
  let operands = (ins i32:$groupsX, i32:$groupsY, i32:$groupsZ, T:$payload);
  let overloads = [StructPointer];
  let traits = [UniformInputs];
  let available = [Since<6, 5, [Amplification]>];
}

def WriteSamplerFeedback : Op<174, "writeSamplerFeedback"> {
  let doc = "Records in a feedback map what `Sample` would read.";
  let operands = (ins Handle:$feedback, Handle:$texture, Handle:$sampler, f32:$coord0, f32:$coord1,
                      f32:$coord2, f32:$coord3, f32:$clamp);
  let traits = [Gradient, Feedback];
  let flags = [SamplerFeedbackFlag];
  let available = [Since<6, 5, [Pixel, Library]>];
}

def WriteSamplerFeedbackBias : Op<175, "writeSamplerFeedbackBias"> {
  let doc = "Records in a feedback map what `SampleBias` would read.";
  let operands = (ins Handle:$feedback, Handle:$texture, Handle:$sampler, f32:$coord0, f32:$coord1,
                      f32:$coord2, f32:$coord3, f32:$bias, f32:$clamp);
  let traits = [Gradient, Feedback];
  let flags = [SamplerFeedbackFlag];
  let available = [Since<6, 5, [Pixel, Library]>];
}

def WriteSamplerFeedbackLevel : Op<176, "writeSamplerFeedbackLevel"> {
  let doc = "Records in a feedback map what `SampleLevel` would read.";
  let operands = (ins Handle:$feedback, Handle:$texture, Handle:$sampler, f32:$coord0, f32:$coord1,
                      f32:$coord2, f32:$coord3, f32:$level);
  let traits = [Feedback];
  let flags = [SamplerFeedbackFlag];
  let available = [Since<6, 5>];
}

def WriteSamplerFeedbackGrad : Op<177, "writeSamplerFeedbackGrad"> {
  let doc = "Records in a feedback map what `SampleGrad` would read.";
  let operands = (ins Handle:$feedback, Handle:$texture, Handle:$sampler, f32:$coord0, f32:$coord1,
                      f32:$coord2, f32:$coord3, f32:$ddx0, f32:$ddx1, f32:$ddx2, f32:$ddy0,
                      f32:$ddy1, f32:$ddy2, f32:$clamp);
  let traits = [Feedback];
  let flags = [SamplerFeedbackFlag];
  let available = [Since<6, 5>];
}

def AllocateRayQuery : Op<178, "allocateRayQuery"> {
  let doc = "Makes a ray query, and gives the token that stands for it.";
  let result = i32;
  let operands = (ins imm32:$rayFlags);
  let flags = [RaytracingTier1_1Flag];
  let available = [Since<6, 5>];
  let ownState = true;
}

def RayQuery_TraceRayInline : Op<179, "rayQuery_TraceRayInline"> {
  let doc = "Starts a query afresh with a ray.";
  let operands = (ins i32:$query, rayScene:$scene, i32:$rayFlags, i32:$instanceMask, f32:$originX,
                      f32:$originY, f32:$originZ, f32:$tMin, f32:$directionX, f32:$directionY,
                      f32:$directionZ, f32:$tMax);
  let available = [Since<6, 5>];
  let ownState = true;
}

def RayQuery_Proceed : Op<180, "rayQuery_Proceed"> {
  let doc = "Traverses up to the next candidate that the shader must judge. False when the "
            "traversal is over.";
  let result = T;
  let operands = (ins i32:$query);
  let overloads = [i1];
  let available = [Since<6, 5>];
  let ownState = true;
}

def RayQuery_Abort : Op<181, "rayQuery_Abort"> {
  let doc = "Ends a query's traversal early.";
  let operands = (ins i32:$query);
  let available = [Since<6, 5>];
  let ownState = true;
}

def RayQuery_CommitNonOpaqueTriangleHit : Op<182, "rayQuery_CommitNonOpaqueTriangleHit"> {
  let doc = "Accepts the candidate triangle.";
  let operands = (ins i32:$query);
  let available = [Since<6, 5>];
  let ownState = true;
}

def RayQuery_CommitProceduralPrimitiveHit : Op<183, "rayQuery_CommitProceduralPrimitiveHit"> {
  let doc = "Accepts a hit on the candidate procedural primitive, at a distance.";
  let operands = (ins i32:$query, f32:$t);
  let available = [Since<6, 5>];
  let ownState = true;
}

class RayQuery_StateScalar<int n, string d, list<Scalar> o = []> : Op<n, "rayQuery_StateScalar"> {
  let doc = d;
  let overloads = o;
  let result = T;
  let operands = (ins i32:$query);
  let memory = ReadsMemory;
  let available = [Since<6, 5>];
  let ownState = true;
}

def RayQuery_CommittedStatus : RayQuery_StateScalar<184,
  "Whether a query has accepted nothing, a triangle or a procedural primitive.", [i32]>;
def RayQuery_CandidateType : RayQuery_StateScalar<185,
  "Whether a query's candidate is a triangle or a procedural primitive.", [i32]>;

class RayQuery_StateMatrix<int n, string d> : Op<n, "rayQuery_StateMatrix"> {
  let doc = d;
  let result = T;
  let operands = (ins i32:$query, Index<i32, 2>:$row, Index<i8, 3>:$column);
  let overloads = [f32];
  let memory = ReadsMemory;
  let available = [Since<6, 5>];
  let ownState = true;
}

def RayQuery_CandidateObjectToWorld3x4 : RayQuery_StateMatrix<186,
  "One element of the matrix from the candidate's instance to world space.">;
def RayQuery_CandidateWorldToObject3x4 : RayQuery_StateMatrix<187,
  "One element of the matrix from world space to the candidate's instance.">;
def RayQuery_CommittedObjectToWorld3x4 : RayQuery_StateMatrix<188,
  "One element of the matrix from the accepted hit's instance to world space.">;
def RayQuery_CommittedWorldToObject3x4 : RayQuery_StateMatrix<189,
  "One element of the matrix from world space to the accepted hit's instance.">;

def RayQuery_CandidateProceduralPrimitiveNonOpaque : RayQuery_StateScalar<190,
  "Whether the candidate procedural primitive counts as not opaque.", [i1]>;

def RayQuery_CandidateTriangleFrontFace : RayQuery_StateScalar<191,
  "Whether the ray meets the front of the candidate triangle.", [i1]>;
def RayQuery_CommittedTriangleFrontFace : RayQuery_StateScalar<192,
  "Whether the ray meets the front of the accepted triangle.", [i1]>;

class RayQuery_StateVector<int n, string d> : Op<n, "rayQuery_StateVector"> {
  let doc = d;
  let result = T;
  let operands = (ins i32:$query, Index<imm8, 2>:$component);
  let overloads = [f32];
  let memory = ReadsMemory;
  let available = [Since<6, 5>];
  let ownState = true;
}

def RayQuery_CandidateTriangleBarycentrics : RayQuery_StateVector<193,
  "One barycentric coordinate of the candidate hit."> {
  let operands = (ins i32:$query, Index<imm8, 1>:$component);
}
def RayQuery_CommittedTriangleBarycentrics : RayQuery_StateVector<194,
  "One barycentric coordinate of the accepted hit."> {
  let operands = (ins i32:$query, Index<imm8, 1>:$component);
}

def RayQuery_RayFlags : RayQuery_StateScalar<195,
  "A query's ray flags, constant and dynamic together.", [i32]>;

def RayQuery_WorldRayOrigin : RayQuery_StateVector<196,
  "One component of the origin of a query's ray, in world space.">;
def RayQuery_WorldRayDirection : RayQuery_StateVector<197,
  "One component of the direction of a query's ray, in world space.">;

def RayQuery_RayTMin : RayQuery_StateScalar<198,
  "The distance at which a query's ray starts.", [f32]>;

def RayQuery_CandidateTriangleRayT : RayQuery_StateScalar<199,
  "The distance to the candidate triangle.", [f32]>;
def RayQuery_CommittedRayT : RayQuery_StateScalar<200, "The distance to the accepted hit.", [f32]>;

def RayQuery_CandidateInstanceIndex : RayQuery_StateScalar<201,
  "The place of the candidate's instance in the top-level structure.", [i32]>;
def RayQuery_CandidateInstanceID : RayQuery_StateScalar<202,
  "The number that the application gave the candidate's instance.", [i32]>;

def RayQuery_CandidateGeometryIndex : RayQuery_StateScalar<203,
  "The place of the candidate's geometry in its bottom-level structure.", [i32]>;
def RayQuery_CandidatePrimitiveIndex : RayQuery_StateScalar<204,
  "The place of the candidate primitive in its geometry.", [i32]>;

def RayQuery_CandidateObjectRayOrigin : RayQuery_StateVector<205,
  "One component of the ray's origin, in the space of the candidate's instance.">;
def RayQuery_CandidateObjectRayDirection : RayQuery_StateVector<206,
  "One component of the ray's direction, in the space of the candidate's instance.">;

def RayQuery_CommittedInstanceIndex : RayQuery_StateScalar<207,
  "The place of the accepted hit's instance in the top-level structure.", [i32]>;

def RayQuery_CommittedInstanceID : RayQuery_StateScalar<208,
  "The number that the application gave the accepted hit's instance.", [i32]>;
def RayQuery_CommittedGeometryIndex : RayQuery_StateScalar<209,
  "The place of the accepted hit's geometry in its bottom-level structure.", [i32]>;
def RayQuery_CommittedPrimitiveIndex : RayQuery_StateScalar<210,
  "The place of the accepted primitive in its geometry.", [i32]>;

def RayQuery_CommittedObjectRayOrigin : RayQuery_StateVector<211,
  "One component of the ray's origin, in the space of the accepted hit's instance.">;
def RayQuery_CommittedObjectRayDirection : RayQuery_StateVector<212,
  "One component of the ray's direction, in the space of the accepted hit's instance.">;

def GeometryIndex : SystemValue<213, "geometryIndex", i32> {
  let doc = "The place, in its bottom-level structure, of the geometry that was hit.";
  let flags = [RaytracingTier1_1Flag];
  let available = [Since<6, 5, WithHit>];
}

def RayQuery_CandidateInstanceContributionToHitGroupIndex : RayQuery_StateScalar<214,
  "What the candidate's instance adds to the index of a hit group.", [i32]>;
def RayQuery_CommittedInstanceContributionToHitGroupIndex : RayQuery_StateScalar<215,
  "What the accepted hit's instance adds to the index of a hit group.", [i32]>;

//===-- Shader model 6.6 ----------------------------------------------------------------------===//

def AnnotateHandle : Op<216, "annotateHandle"> {
  let doc = "States the kind of resource behind a handle. From model 6.6 on every handle needs it "
            "before use.";
  let result = Handle;
  let operands = (ins Handle:$resource, Imm<ResourceProperties>:$properties);
  let memory = NoMemory;
  let traits = [Translatable];
  let available = [Since<6, 6>];
}

def CreateHandleFromBinding : Op<217, "createHandleFromBinding"> {
  let doc = "Makes the handle of a resource in a range of registers. `index` is the absolute "
            "register.";
  let result = Handle;
  let operands = (ins Imm<ResBind>:$bind, i32:$index, imm1:$nonUniform);
  let memory = NoMemory;
  let traits = [Translatable];
  let available = [Since<6, 6>];
}

def CreateHandleFromHeap : Op<218, "createHandleFromHeap"> {
  let doc = "Makes a handle from a place in the resource heap or the sampler heap.";
  let result = Handle;
  let operands = (ins i32:$index, heapChoice:$samplerHeap, imm1:$nonUniform);
  let memory = NoMemory;
  let available = [Since<6, 6>];
}

def Unpack4x8 : Op<219, "unpack4x8"> {
  let doc = "Widens the four bytes of a word, with zeros or with their signs.";
  let result = Four;
  let operands = (ins i8:$mode, i32:$packed);
  let overloads = [i16, i32];
  let memory = NoMemory;
  let available = [Since<6, 6>];
}

def Pack4x8 : Op<220, "pack4x8"> {
  let doc = "Narrows four integers to the bytes of a word, by truncating or by clamping.";
  let result = i32;
  let operands = (ins i8:$mode, T:$x, T:$y, T:$z, T:$w);
  let overloads = [i16, i32];
  let memory = NoMemory;
  let available = [Since<6, 6>];
}

def IsHelperLane : Op<221, "isHelperLane"> {
  let doc = "True in a lane that runs only to give its quad derivatives.";
  let result = T;
  let overloads = [i1];
  let memory = ReadsMemory;
  let available = [Since<6, 6>];
}

//===-- Shader model 6.7 ----------------------------------------------------------------------===//

def QuadVote : WaveOp<222, "quadVote"> {
  let doc = "Whether the condition holds in any, or in all, lanes of the quad.";
  let result = T;
  let operands = (ins i1:$condition, imm8:$kind);
  let overloads = [i1];
  let traits = [Wave, Translatable];
  let available = [Since<6, 7, WithQuads>];
  let withinQuad = true;
}

def TextureGatherRaw : Op<223, "textureGatherRaw"> {
  let doc = "The bits of the four texels that bilinear filtering would blend, without conversion.";
  let result = ResRet;
  let operands = (ins gatheredTexture:$texture, plainSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, gatherOffset:$offset0, gatherOffset:$offset1);
  let overloads = [i16, i32, i64];
  let memory = ReadsMemory;
  let flags = [AdvancedTextureOpsFlag];
  let available = [Since<6, 7>];
}

def SampleCmpLevel : Op<224, "sampleCmpLevel"> {
  let doc = "Compares texels of a given level with a reference and filters the outcomes.";
  let result = ResRet;
  let operands = (ins comparedTexture:$texture, comparingSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, texelOffset:$offset0, texelOffset:$offset1,
                      texelOffset:$offset2, f32:$reference, f32:$level);
  let overloads = [f16, f32];
  let memory = ReadsMemory;
  let flags = [AdvancedTextureOpsFlag];
  let available = [Since<6, 7>];
}

def TextureStoreSample : Op<225, "textureStoreSample"> {
  let doc = "Writes one sample of a multisampled UAV.";
  let operands = (ins HandleTo<storeUse, [tex2DMS, tex2DMSArray]>:$texture, i32:$coord0,
                      Coordinate<i32, 1>:$coord1, Coordinate<i32, 2>:$coord2, Channel<0>:$value0,
                      Channel<1>:$value1, Channel<2>:$value2, Channel<3>:$value3,
                      ChannelMask<imm8>:$mask, i32:$sample);
  let overloads = [f16, f32, i16, i32];
  let flags = [AdvancedTextureOpsFlag, WriteableMSAATexturesFlag];
  let available = [Since<6, 7>];
}

//===-- Shader model 6.8 ----------------------------------------------------------------------===//

def AllocateNodeOutputRecords : Op<238, "allocateNodeOutputRecords"> {
  let doc = "Reserves records in a node's output, for the thread or for the group.";
  let result = NodeRecordHandle;
  let operands = (ins NodeHandle:$output, i32:$count, imm1:$perThread);
  let available = [Since<6, 8, [Node]>];
}

def GetNodeRecordPtr : Op<239, "getNodeRecordPtr"> {
  let doc = "A pointer to one of the records behind a handle.";
  let result = T;
  let operands = (ins NodeRecordHandle:$records, i32:$arrayIndex);
  let overloads = [StructPointer];
  let memory = NoMemory;
  let available = [Since<6, 8, [Node]>];
}

def IncrementOutputCount : Op<240, "incrementOutputCount"> {
  let doc = "Adds to the count of a node's output that has empty records.";
  let operands = (ins NodeHandle:$output, i32:$count, imm1:$perThread);
  let available = [Since<6, 8, [Node]>];
}

def OutputComplete : Op<241, "outputComplete"> {
  let doc = "Hands over output records; the shader may not touch them again.";
  let operands = (ins NodeRecordHandle:$output);
  let available = [Since<6, 8, [Node]>];
}

def GetInputRecordCount : Op<242, "getInputRecordCount"> {
  let doc = "How many records a node's input holds.";
  let result = i32;
  let operands = (ins NodeRecordHandle:$input);
  let memory = ReadsMemory;
  let available = [Since<6, 8, [Node]>];
}

def FinishedCrossGroupSharing : Op<243, "finishedCrossGroupSharing"> {
  let doc = "Ends this group's writes to a shared input record. True in the last group to do so.";
  let result = i1;
  let operands = (ins NodeRecordHandle:$input);
  let available = [Since<6, 8, [Node]>];
}

def BarrierByMemoryType : Op<244, "barrierByMemoryType"> {
  let doc = "Orders accesses to kinds of memory, and may wait for the whole thread group.";
  let operands = (ins barrierMemory:$memoryTypeFlags, barrierSemantics:$semanticFlags);
  let traits = [BarrierTrait, NoDuplicate, Translatable];
  let available = [Since<6, 8>];
}

def BarrierByMemoryHandle : Op<245, "barrierByMemoryHandle"> {
  let doc = "Orders accesses to one resource, and may wait for the whole thread group.";
  let operands = (ins Handle:$object, barrierSemantics:$semanticFlags);
  let traits = [BarrierTrait, NoDuplicate];
  let available = [Since<6, 8>];
}

def BarrierByNodeRecordHandle : Op<246, "barrierByNodeRecordHandle"> {
  let doc = "Orders accesses to node records, and may wait for the whole thread group.";
  let operands = (ins NodeRecordHandle:$object, barrierSemantics:$semanticFlags);
  let traits = [BarrierTrait, NoDuplicate];
  let available = [Since<6, 8, [Node]>];
}

def CreateNodeOutputHandle : Op<247, "createNodeOutputHandle"> {
  let doc = "Makes the handle of an output that the node's metadata declares.";
  let result = NodeHandle;
  let operands = (ins imm32:$index);
  let memory = NoMemory;
  let available = [Since<6, 8, [Node]>];
}

def IndexNodeHandle : Op<248, "indexNodeHandle"> {
  let doc = "The handle of one output in an array of them.";
  let result = NodeHandle;
  let operands = (ins NodeHandle:$outputs, i32:$arrayIndex);
  let memory = NoMemory;
  let available = [Since<6, 8, [Node]>];
}

def AnnotateNodeHandle : Op<249, "annotateNodeHandle"> {
  let doc = "States the kind and record size of the output behind a handle.";
  let result = NodeHandle;
  let operands = (ins NodeHandle:$node, Imm<NodeInfo>:$properties);
  let memory = NoMemory;
  let available = [Since<6, 8, [Node]>];
}

def CreateNodeInputRecordHandle : Op<250, "createNodeInputRecordHandle"> {
  let doc = "Makes the handle of the records of an input that the node's metadata declares.";
  let result = NodeRecordHandle;
  let operands = (ins imm32:$index);
  let memory = NoMemory;
  let available = [Since<6, 8, [Node]>];
}

def AnnotateNodeRecordHandle : Op<251, "annotateNodeRecordHandle"> {
  let doc = "States the kind and size of the records behind a handle.";
  let result = NodeRecordHandle;
  let operands = (ins NodeRecordHandle:$records, Imm<NodeRecordInfo>:$properties);
  let memory = NoMemory;
  let available = [Since<6, 8, [Node]>];
}

def NodeOutputIsValid : Op<252, "nodeOutputIsValid"> {
  let doc = "Whether the work graph has a node behind this output.";
  let result = i1;
  let operands = (ins NodeHandle:$output);
  let memory = ReadsMemory;
  let available = [Since<6, 8, [Node]>];
}

def GetRemainingRecursionLevels : Op<253, "getRemainingRecursionLevels"> {
  let doc = "How many more times the node may send work to itself.";
  let result = i32;
  let memory = ReadsMemory;
  let available = [Since<6, 8, [Node]>];
}

def SampleCmpGrad : Op<254, "sampleCmpGrad"> {
  let doc = "Compares texels with a reference and filters the outcomes, at the level that given "
            "derivatives select.";
  let result = ResRet;
  let operands = (ins comparedTexture:$texture, comparingSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, texelOffset:$offset0, texelOffset:$offset1,
                      texelOffset:$offset2, f32:$reference, f32:$ddx0, Dimension<f32, 1>:$ddx1,
                      Dimension<f32, 2>:$ddx2, f32:$ddy0, Dimension<f32, 1>:$ddy1,
                      Dimension<f32, 2>:$ddy2, levelClamp:$clamp);
  let overloads = [f16, f32];
  let memory = ReadsMemory;
  let flags = [SampleCmpGradientOrBiasFlag];
  let available = [Since<6, 8>];
}

def SampleCmpBias : Op<255, "sampleCmpBias"> {
  let doc = "As `SampleCmp`, with a bias added to the level.";
  let result = ResRet;
  let operands = (ins comparedTexture:$texture, comparingSampler:$sampler, f32:$coord0,
                      Coordinate<f32, 1>:$coord1, Coordinate<f32, 2>:$coord2,
                      Coordinate<f32, 3>:$coord3, texelOffset:$offset0, texelOffset:$offset1,
                      texelOffset:$offset2, f32:$reference, levelBias:$bias, levelClamp:$clamp);
  let overloads = [f16, f32];
  let memory = ReadsMemory;
  let traits = [Gradient];
  let flags = [SampleCmpGradientOrBiasFlag];
  let available = [Since<6, 8, WithQuads>];
}

def StartVertexLocation : SystemValue<256, "startVertexLocation", i32> {
  let doc = "The draw's first vertex, or its base vertex if it is indexed.";
  let flags = [ExtendedCommandInfoFlag];
  let available = [Since<6, 8, [Vertex]>];
}

def StartInstanceLocation : SystemValue<257, "startInstanceLocation", i32> {
  let doc = "The draw's first instance.";
  let flags = [ExtendedCommandInfoFlag];
  let available = [Since<6, 8, [Vertex]>];
}

//===-- Shader model 6.9 ----------------------------------------------------------------------===//

def AllocateRayQuery2 : Op<258, "allocateRayQuery2"> {
  let doc = "As `AllocateRayQuery`, with flags for the query itself.";
  let result = i32;
  let operands = (ins imm32:$rayFlags, imm32:$queryFlags);
  let flags = [RaytracingTier1_1Flag];
  let available = [Since<6, 9>];
  let ownState = true;
}

def HitObject_TraceRay : Op<262, "hitObject_TraceRay"> {
  let doc = "Traces a ray and gives the outcome, without running a closest-hit or miss shader.";
  let result = HitObject;
  let operands = (ins rayScene:$scene, i32:$rayFlags, i32:$instanceMask, i32:$hitGroupOffset,
                      i32:$hitGroupStride, i32:$missShaderIndex, f32:$originX, f32:$originY,
                      f32:$originZ, f32:$tMin, f32:$directionX, f32:$directionY, f32:$directionZ,
                      f32:$tMax, T:$payload);
  let overloads = [StructPointer];
  let available = [Since<6, 9, Tracing>];
}

def HitObject_FromRayQuery : Op<263, "hitObject_FromRayQuery"> {
  let doc = "The hit object for what a query has accepted.";
  let result = HitObject;
  let operands = (ins i32:$query);
  let memory = ReadsMemory;
  let available = [Since<6, 9, Tracing>];
}

def HitObject_FromRayQueryWithAttrs : Op<264, "hitObject_FromRayQueryWithAttrs"> {
  let doc = "The hit object for the procedural hit that a query has accepted, with its kind and "
            "attributes.";
  let result = HitObject;
  let operands = (ins i32:$query, i32:$hitKind, T:$attributes);
  let overloads = [StructPointer];
  let memory = ReadsMemory;
  let available = [Since<6, 9, Tracing>];
}

def HitObject_MakeMiss : Op<265, "hitObject_MakeMiss"> {
  let doc = "A hit object for a ray that missed.";
  let result = HitObject;
  let operands = (ins i32:$rayFlags, i32:$missShaderIndex, f32:$originX, f32:$originY, f32:$originZ,
                      f32:$tMin, f32:$directionX, f32:$directionY, f32:$directionZ, f32:$tMax);
  let memory = NoMemory;
  let available = [Since<6, 9, Tracing>];
}

def HitObject_MakeNop : Op<266, "hitObject_MakeNop"> {
  let doc = "A hit object that stands for neither a hit nor a miss.";
  let result = HitObject;
  let memory = NoMemory;
  let available = [Since<6, 9, Tracing>];
}

def HitObject_Invoke : Op<267, "hitObject_Invoke"> {
  let doc = "Runs the closest-hit or miss shader of a hit object.";
  let operands = (ins HitObject:$hitObject, T:$payload);
  let overloads = [StructPointer];
  let available = [Since<6, 9, Tracing>];
}

def MaybeReorderThread : Op<268, "maybeReorderThread"> {
  let doc = "Lets the device regroup threads by hit object and by the low bits of a hint.";
  let operands = (ins HitObject:$hitObject, i32:$hint, i32:$hintBits);
  let available = [Since<6, 9, [Library, RayGeneration]>];
}

class HitObject_StateScalar<int n, string d, list<Scalar> o = []> : Op<n, "hitObject_StateScalar"> {
  let doc = d;
  let overloads = o;
  let result = T;
  let operands = (ins HitObject:$hitObject);
  let memory = NoMemory;
  let available = [Since<6, 9, Tracing>];
}

def HitObject_IsMiss : HitObject_StateScalar<269, "Whether a hit object is a miss.", [i1]>;

def HitObject_IsHit : HitObject_StateScalar<270, "Whether a hit object is a hit.", [i1]>;
def HitObject_IsNop : HitObject_StateScalar<271,
  "Whether a hit object is neither a hit nor a miss.", [i1]>;

def HitObject_RayFlags : HitObject_StateScalar<272, "The flags of a hit object's ray.", [i32]>;
def HitObject_RayTMin : HitObject_StateScalar<273,
  "The distance at which a hit object's ray starts.", [f32]>;
def HitObject_RayTCurrent : HitObject_StateScalar<274,
  "The distance at which a hit object's ray ends.", [f32]>;

class HitObject_StateVector<int n, string d> : Op<n, "hitObject_StateVector"> {
  let doc = d;
  let result = T;
  let operands = (ins HitObject:$hitObject, imm32:$component);
  let overloads = [f32];
  let memory = NoMemory;
  let available = [Since<6, 9, Tracing>];
}

def HitObject_WorldRayOrigin : HitObject_StateVector<275,
  "One component of the origin of a hit object's ray, in world space.">;
def HitObject_WorldRayDirection : HitObject_StateVector<276,
  "One component of the direction of a hit object's ray, in world space.">;
def HitObject_ObjectRayOrigin : HitObject_StateVector<277,
  "One component of the origin of a hit object's ray, in the instance's space.">;
def HitObject_ObjectRayDirection : HitObject_StateVector<278,
  "One component of the direction of a hit object's ray, in the instance's space.">;

class HitObject_StateMatrix<int n, string d> : Op<n, "hitObject_StateMatrix"> {
  let doc = d;
  let result = T;
  let operands = (ins HitObject:$hitObject, imm32:$row, imm32:$column);
  let overloads = [f32];
  let memory = NoMemory;
  let available = [Since<6, 9, Tracing>];
}

def HitObject_ObjectToWorld3x4 : HitObject_StateMatrix<279,
  "One element of the matrix from a hit object's instance to world space.">;
def HitObject_WorldToObject3x4 : HitObject_StateMatrix<280,
  "One element of the matrix from world space to a hit object's instance.">;

def HitObject_GeometryIndex : HitObject_StateScalar<281,
  "The place of a hit object's geometry in its bottom-level structure.", [i32]>;

def HitObject_InstanceIndex : HitObject_StateScalar<282,
  "The place of a hit object's instance in the top-level structure.", [i32]>;
def HitObject_InstanceID : HitObject_StateScalar<283,
  "The number that the application gave a hit object's instance.", [i32]>;

def HitObject_PrimitiveIndex : HitObject_StateScalar<284,
  "The place of a hit object's primitive in its geometry.", [i32]>;
def HitObject_HitKind : HitObject_StateScalar<285, "The kind of a hit object's hit.", [i32]>;
def HitObject_ShaderTableIndex : HitObject_StateScalar<286,
  "The record of the shader table that a hit object selects.", [i32]>;

def HitObject_SetShaderTableIndex : Op<287, "hitObject_SetShaderTableIndex"> {
  let doc = "A copy of a hit object that selects another record of the shader table.";
  let result = HitObject;
  let operands = (ins HitObject:$hitObject, i32:$shaderTableIndex);
  let memory = NoMemory;
  let available = [Since<6, 9, Tracing>];
}

def HitObject_LoadLocalRootTableConstant : Op<288, "hitObject_LoadLocalRootTableConstant"> {
  let doc = "Reads a word of the local root arguments in the record that a hit object selects.";
  let result = i32;
  let operands = (ins HitObject:$hitObject, i32:$offset);
  let memory = ReadsMemory;
  let available = [Since<6, 9, Tracing>];
}

def HitObject_Attributes : Op<289, "hitObject_Attributes"> {
  let doc = "Copies a hit object's attributes into a struct.";
  let operands = (ins HitObject:$hitObject, T:$attributes);
  let overloads = [StructPointer];
  let memory = ArgumentMemory;
  let available = [Since<6, 9, Tracing>];
}

def RawBufferVectorLoad : Op<303, "rawBufferVectorLoad"> {
  let doc = "Reads a vector from a raw or structured buffer.";
  let result = ResRet;
  let operands = (ins loadedBytes:$buffer, i32:$index, Coordinate<i32, 1>:$elementOffset,
                      imm32:$alignment);
  let overloads = [f16, f32, f64, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i16, i32, i64];
  let memory = ReadsMemory;
  let available = [Since<6, 9>];
}

def RawBufferVectorStore : Op<304, "rawBufferVectorStore"> {
  let doc = "Writes a vector to a raw or structured buffer.";
  let operands = (ins storedBytes:$buffer, i32:$index, Coordinate<i32, 1>:$elementOffset, T:$value,
                      imm32:$alignment);
  let overloads = [f16, f32, f64, i16, i32, i64];
  let vectorOverloads = [f16, f32, f64, i16, i32, i64];
  let available = [Since<6, 9>];
}

class VectorReduce<int n, string d> : Op<n, "vectorReduce"> {
  let doc = d;
  let result = Element;
  let operands = (ins T:$a);
  let vectorOverloads = [i1, i8, i16, i32, i64];
  let memory = NoMemory;
  let available = [Since<6, 9>];
}

def VectorReduceAnd : VectorReduce<309, "The bitwise and of a vector's elements.">;
def VectorReduceOr : VectorReduce<310, "The bitwise or of a vector's elements.">;

def FDot : Op<311, "dot"> {
  let doc = "Dot product of two float vectors.";
  let result = Element;
  let operands = (ins T:$a, T:$b);
  let vectorOverloads = [f16, f32];
  let memory = NoMemory;
  let available = [Since<6, 9>];
}

//===-- Intrinsics and their rules ------------------------------------------------------------===//

// A def named `int_X` is `Intrinsic::X` in the compiler's source, and part of shader IR's format.

def int_FAbs : Direct<"llvm.fabs", FAbs>;
def int_Sqrt : Direct<"llvm.sqrt", Sqrt>;
def int_Floor : Direct<"llvm.floor", Round_ni>;
def int_Ceil : Direct<"llvm.ceil", Round_pi>;
def int_Trunc : Direct<"llvm.trunc", Round_z>;
def int_RoundEven : Direct<"llvm.roundeven", Round_ne>;
def int_Sin : Direct<"llvm.sin", Sin>;
def int_Cos : Direct<"llvm.cos", Cos>;
def int_Tan : Direct<"llvm.tan", Tan>;
def int_Asin : Direct<"llvm.asin", Asin>;
def int_Acos : Direct<"llvm.acos", Acos>;
def int_Atan : Direct<"llvm.atan", Atan>;
def int_Sinh : Direct<"llvm.sinh", Hsin>;
def int_Cosh : Direct<"llvm.cosh", Hcos>;
def int_Tanh : Direct<"llvm.tanh", Htan>;
def int_Exp2 : Direct<"llvm.exp2", Exp>;
def int_Log2 : Direct<"llvm.log2", Log>;
def int_FMin : Direct<"llvm.minnum", FMin>;
def int_FMax : Direct<"llvm.maxnum", FMax>;
def int_FMad : Direct<"llvm.fmuladd", FMad> { let doc = "Fused or not, as the driver likes."; }
def int_Fma : Intrinsic<"llvm.fma", T, (ins T:$a, T:$b, T:$c), MathEffects,
  "Fused; for doubles only.">;
def : Direct<"llvm.fma", Fma>;
def : Direct<"llvm.fma", FMad>;
def int_SMin : Direct<"llvm.smin", IMin>;
def int_SMax : Direct<"llvm.smax", IMax>;
def int_UMin : Direct<"llvm.umin", UMin>;
def int_UMax : Direct<"llvm.umax", UMax>;
def int_CountBits : Intrinsic<"llvm.ctpop", T, (ins T:$value), MathEffects>;
def : Direct<"llvm.ctpop", Countbits>;
def int_ReverseBits : Direct<"llvm.bitreverse", Bfrev>;

def int_Rsqrt : Direct<"shader.rsqrt", Rsqrt>;
def int_Fract : Direct<"shader.fract", Frc>;
def int_Saturate : Direct<"shader.saturate", Saturate>;
def int_Dot2 : Direct<"shader.dot2", Dot2>;
def int_Dot3 : Direct<"shader.dot3", Dot3>;
def int_Dot4 : Direct<"shader.dot4", Dot4>;
def int_IsNan : Direct<"shader.isnan", IsNaN> { let doc = "Not for `double`."; }
def int_IsInf : Direct<"shader.isinf", IsInf> { let doc = "Not for `double`."; }
def int_IsFinite : Direct<"shader.isfinite", IsFinite>;
def int_FirstBitLow : Direct<"shader.firstbit.low", FirstbitLo>;
def int_FirstBitHigh : Direct<"shader.firstbit.high", FirstbitHi>;
def int_FirstBitSignedHigh : Direct<"shader.firstbit.signed.high", FirstbitSHi>;
def int_DotPackedSigned : Direct<"shader.dot.packed.signed", Dot4AddI8Packed>;
def int_DotPackedUnsigned : Direct<"shader.dot.packed.unsigned", Dot4AddU8Packed>;
def int_PackHalf : Direct<"shader.pack.half", LegacyF32ToF16>;
def int_UnpackHalf : Direct<"shader.unpack.half", LegacyF16ToF32>;
def int_MakeDouble : Direct<"shader.double.make", MakeDouble>;
def int_SplitDouble : Direct<"shader.double.split", SplitDouble>;

// Passes expand these, or the downgrade does.
def int_UDiv : Intrinsic<"shader.udiv", T, (ins T:$a, T:$b), MathEffects,
  "As `udiv`, but a zero divisor gives some value and is no undefined behaviour.">;
def int_SDiv : Intrinsic<"shader.sdiv", T, (ins T:$a, T:$b), MathEffects,
  "As `shader.udiv`; overflow gives some value too.">;
def int_URem : Intrinsic<"shader.urem", T, (ins T:$a, T:$b), MathEffects>;
def int_SRem : Intrinsic<"shader.srem", T, (ins T:$a, T:$b), MathEffects>;
def int_UMulWide : Intrinsic<"shader.umul.wide", TwoWords, (ins i32:$a, i32:$b), MathEffects,
  "The high and the low word of the product.">;
def int_SMulWide : Intrinsic<"shader.smul.wide", TwoWords, (ins i32:$a, i32:$b), MathEffects>;
def int_SpecConstant : Intrinsic<"shader.spec.constant", i32,
  (ins imm32:$id, imm32:$default), ConstantEffects,
  "A constant that can be set in the finished container.">;
def int_OpaqueTrue : Intrinsic<"shader.opaque.true", i1, (ins), WaveEffects,
  "True, but LLVM does not know it. A branch on it keeps a wave operation inside its loop.">;
def int_OpaqueIndex : Intrinsic<"shader.opaque.index", i32, (ins i32:$index), MathEffects,
  "The index, but LLVM cannot move a part of it into the offset of a struct's field.">;

def int_Input : Intrinsic<"shader.input", T,
  (ins imm32:$varying, imm32:$component, i32:$vertex), ConstantEffects,
  "`vertex` is `undef` where the stage has one vertex. Reads per-patch inputs too.">;
def int_Output : Intrinsic<"shader.output", void,
  (ins imm32:$varying, imm32:$component, T:$value, i32:$element), WritesHiddenEffects,
  "`element` is a mesh shader's vertex or primitive, and elsewhere `undef`.">;
def int_OutputOfVertex : Intrinsic<"shader.output.of.vertex", T,
  (ins imm32:$varying, imm32:$component, i32:$vertex), ConstantEffects,
  "In a patch function, what the control shader wrote for a vertex.">;
def int_InputAtCentroid : Intrinsic<"shader.input.at.centroid", T,
  (ins imm32:$varying, imm32:$component), DerivativeEffects>;
def int_InputAtSample : Intrinsic<"shader.input.at.sample", T,
  (ins imm32:$varying, imm32:$component, i32:$sample), DerivativeEffects>;
def int_InputAtOffset : Intrinsic<"shader.input.at.offset", T,
  (ins imm32:$varying, imm32:$component, i32:$x, i32:$y), DerivativeEffects,
  "The offset is in sixteenths of a pixel, -8 to 7.">;
def int_InputAtVertex : Intrinsic<"shader.input.at.vertex", T,
  (ins imm32:$varying, imm32:$component, Index<imm8, 2>:$vertex), ConstantEffects,
  "A flat fragment input, as one of the primitive's vertices wrote it.">;

def int_IndexedInput : Intrinsic<"shader.input.indexed", T,
  (ins imm32:$varying, imm32:$component, i32:$vertex, i32:$row), ConstantEffects,
  "In a shader that was DXIL, each of these reaches the varying that lies `row` further on in "
  "the same element.">;
def int_IndexedOutput : Intrinsic<"shader.output.indexed", void,
  (ins imm32:$varying, imm32:$component, T:$value, i32:$element, i32:$row), WritesHiddenEffects>;
def int_IndexedOutputOfVertex : Intrinsic<"shader.output.of.vertex.indexed", T,
  (ins imm32:$varying, imm32:$component, i32:$vertex, i32:$row), ConstantEffects>;
def int_IndexedInputAtCentroid : Intrinsic<"shader.input.at.centroid.indexed", T,
  (ins imm32:$varying, imm32:$component, i32:$row), DerivativeEffects>;
def int_IndexedInputAtSample : Intrinsic<"shader.input.at.sample.indexed", T,
  (ins imm32:$varying, imm32:$component, i32:$sample, i32:$row), DerivativeEffects>;
def int_IndexedInputAtOffset : Intrinsic<"shader.input.at.offset.indexed", T,
  (ins imm32:$varying, imm32:$component, i32:$x, i32:$y, i32:$row), DerivativeEffects>;
def int_IndexedInputAtVertex : Intrinsic<"shader.input.at.vertex.indexed", T,
  (ins imm32:$varying, imm32:$component, i8:$vertex, i32:$row), ConstantEffects>;

def int_ThreadId : Direct<"shader.thread.id", ThreadId>;
def int_GroupId : Direct<"shader.group.id", GroupId>;
def int_ThreadIdInGroup : Direct<"shader.thread.id.in.group", ThreadIdInGroup>;
def int_ThreadIndexInGroup : Direct<"shader.thread.index.in.group", FlattenedThreadIdInGroup>;
def int_ViewId : Direct<"shader.view.id", ViewID>;
def int_StartVertex : Direct<"shader.start.vertex", StartVertexLocation>;
def int_StartInstance : Direct<"shader.start.instance", StartInstanceLocation>;
def int_PrimitiveId : Direct<"shader.primitive.id", PrimitiveID>;
def int_GeometryInstance : Direct<"shader.geometry.instance", GSInstanceID>;
def int_ControlPoint : Direct<"shader.control.point", OutputControlPointID>;
def int_DomainLocation : Direct<"shader.domain.location", DomainLocation>;
def int_SampleIndex : Direct<"shader.sample.index", SampleIndex>;
def int_SamplePosition : Direct<"shader.sample.position", RenderTargetGetSamplePosition>;
def int_Coverage : Direct<"shader.coverage", Coverage>;
def int_InnerCoverage : Direct<"shader.inner.coverage", InnerCoverage>;
def int_IsHelperLane : Direct<"shader.is.helper.lane", IsHelperLane> {
  let doc = "True also after `shader.discard`.";
}
def int_Discard : Direct<"shader.discard", Discard>;
def int_Barrier : Direct<"shader.barrier", Barrier>;
def int_EmitVertex : Direct<"shader.emit.vertex", EmitStream>;
def int_EndPrimitive : Direct<"shader.end.primitive", CutStream>;
def int_MeshCounts : Direct<"shader.mesh.counts", SetMeshOutputCounts> {
  let doc = "One call, which dominates every store to a mesh shader's outputs.";
}
def int_MeshIndices : Direct<"shader.mesh.indices", EmitIndices> {
  let doc = "`vertex2` is `undef` for a line.";
}
def : Direct<"shader.mesh.payload", GetMeshPayload>;
def : Direct<"shader.mesh.dispatch", DispatchMesh>;
def int_DdxCoarse : Direct<"shader.ddx.coarse", DerivCoarseX>;
def int_DdyCoarse : Direct<"shader.ddy.coarse", DerivCoarseY>;
def int_DdxFine : Direct<"shader.ddx.fine", DerivFineX>;
def int_DdyFine : Direct<"shader.ddy.fine", DerivFineY>;

// Where an op takes a handle, the intrinsic has three operands: resource, index and non-uniform bit.
def int_UniformRow : Direct<"shader.uniform.row", CBufferLoadLegacy> {
  let doc = "A row is 16 bytes. Of a 64-bit type it holds only the first two values.";
}
def int_UniformHalves : Direct<"shader.uniform.halves", CBufferLoadLegacy> {
  let doc = "A row as eight values of 16 bits.";
}
defvar BufferRead = (ins loadedBytes:$buffer, i32:$position, Coordinate<i32, 1>:$within,
                         channelCount:$count);
def int_BufferLoad : Intrinsic<"shader.buffer.load", ResRet, BufferRead, ReadsHiddenEffects,
  "`count` is 1 to 4 values of 16 or 32 bits. `position` is a byte offset and `within` is "
  "`undef`, or in a structured buffer they are an element and a byte offset in it.">;
def int_BufferLoadConstant : Intrinsic<"shader.buffer.load.constant", ResRet,
  BufferRead, ConstantEffects, "From a buffer that nothing writes.">;
def int_BufferLoadVolatile : Intrinsic<"shader.buffer.load.volatile", ResRet,
  BufferRead, WritesHiddenEffects, "Read anew each time.">;
def int_BufferStore : Intrinsic<"shader.buffer.store", void,
  (ins storedBytes:$buffer, i32:$position, Coordinate<i32, 1>:$within, Channel<0>:$x,
       Channel<1>:$y, Channel<2>:$z, Channel<3>:$w, channelCount:$count), WritesHiddenEffects,
  "Values past `count` are `undef`.">;
def int_UpdateCounter : Direct<"shader.counter.update", BufferUpdateCounter>;
def int_Dimensions : Direct<"shader.dimensions", GetDimensions> {
  let doc = "Width, height, depth or layers, then mip levels or samples. A buffer's width is in "
            "bytes or elements. `level` is `undef` for buffers and multisampled images.";
}
def int_ImageLoad : Direct<"shader.image.load", TextureLoad> {
  let doc = "`levelOrSample` is the sample of a multisampled image, and `undef` for other storage "
            "images.";
}
def int_ImageLoadConstant : Direct<"shader.image.load.constant", TextureLoad> {
  let effects = ConstantEffects;
}
def int_ImageLoadVolatile : Direct<"shader.image.load.volatile", TextureLoad> {
  let effects = WritesHiddenEffects;
}
def int_Sample : Direct<"shader.sample", Sample> {
  let doc = "In every sampling intrinsic, coordinates and offsets that the shape lacks are "
            "`undef`, as is an absent `clamp`.";
}
def int_SampleBias : Direct<"shader.sample.bias", SampleBias>;
def int_SampleLevel : Direct<"shader.sample.level", SampleLevel>;
def int_SampleGrad : Direct<"shader.sample.grad", SampleGrad>;
def int_Compare : Direct<"shader.compare", SampleCmp>;
def int_CompareBias : Direct<"shader.compare.bias", SampleCmpBias>;
def int_CompareLevelZero : Direct<"shader.compare.level.zero", SampleCmpLevelZero>;
def int_CompareLevel : Direct<"shader.compare.level", SampleCmpLevel>;
def int_CompareGrad : Direct<"shader.compare.grad", SampleCmpGrad>;
def int_Gather : Direct<"shader.gather", TextureGather>;
def int_GatherCompare : Direct<"shader.gather.compare", TextureGatherCmp>;
def int_CalculateLod : Direct<"shader.calculate.lod", CalculateLOD>;
def int_IsResident : Direct<"shader.is.resident", CheckAccessFullyMapped> {
  let doc = "`status` comes straight from the last field of a texel.";
}

// A typed store writes all four channels.
def int_ImageStore : Rule<"shader.image.store", (ins $image, $x, $y, $z, $r, $g, $b, $a),
  (TextureStore $image, $x, $y, $z, $r, $g, $b, $a, 15)>;
def int_ImageStoreSample : Rule<"shader.image.store.sample",
  (ins $image, $x, $y, $z, $r, $g, $b, $a, $sample),
  (TextureStoreSample $image, $x, $y, $z, $r, $g, $b, $a, 15, $sample)>;
def int_TexelStore : Intrinsic<"shader.texel.store", void,
  (ins HandleTo<storeUse, [typedBuffer]>:$image, i32:$x, T:$r, T:$g, T:$b, T:$a),
  WritesHiddenEffects>;
def : Rule<"shader.texel.store", (ins $image, $x, $r, $g, $b, $a),
           (BufferStore $image, $x, Undef, $r, $g, $b, $a, 15)>;
defvar TexelRead = (ins HandleTo<loadUse, [typedBuffer]>:$image, i32:$x);
def int_TexelLoad : Intrinsic<"shader.texel.load", ResRet, TexelRead, ReadsHiddenEffects,
  "From an image of the shape `Buffer`.">;
def int_TexelLoadConstant : Intrinsic<"shader.texel.load.constant", ResRet,
  TexelRead, ConstantEffects>;
def int_TexelLoadVolatile : Intrinsic<"shader.texel.load.volatile", ResRet,
  TexelRead, WritesHiddenEffects>;
def : Rule<"shader.texel.load", (ins $image, $x), (BufferLoad $image, $x, Undef)>;
def : Rule<"shader.texel.load.constant", (ins $image, $x), (BufferLoad $image, $x, Undef)>;
def : Rule<"shader.texel.load.volatile", (ins $image, $x), (BufferLoad $image, $x, Undef)>;

def int_AtomicAdd : Rule<"shader.atomic.add", (ins $resource, $x, $y, $z, $value),
  (AtomicBinOp $resource, AtomicAdd, $x, $y, $z, $value)> {
  let doc = "Every atomic gives the old value. A buffer takes `position` and `within` as `x` and "
            "`y`.";
}
def int_AtomicXor : Rule<"shader.atomic.xor", (ins $resource, $x, $y, $z, $value),
  (AtomicBinOp $resource, AtomicXor, $x, $y, $z, $value)>;
def int_AtomicSMin : Rule<"shader.atomic.smin", (ins $resource, $x, $y, $z, $value),
  (AtomicBinOp $resource, AtomicIMin, $x, $y, $z, $value)>;
def int_AtomicSMax : Rule<"shader.atomic.smax", (ins $resource, $x, $y, $z, $value),
  (AtomicBinOp $resource, AtomicIMax, $x, $y, $z, $value)>;
def int_AtomicUMin : Rule<"shader.atomic.umin", (ins $resource, $x, $y, $z, $value),
  (AtomicBinOp $resource, AtomicUMin, $x, $y, $z, $value)>;
def int_AtomicUMax : Rule<"shader.atomic.umax", (ins $resource, $x, $y, $z, $value),
  (AtomicBinOp $resource, AtomicUMax, $x, $y, $z, $value)>;
def int_AtomicExchange : Rule<"shader.atomic.exchange", (ins $resource, $x, $y, $z, $value),
  (AtomicBinOp $resource, AtomicExchange, $x, $y, $z, $value)>;
def int_AtomicAnd : Rule<"shader.atomic.and", (ins $resource, $x, $y, $z, $value),
  (AtomicBinOp $resource, AtomicAnd, $x, $y, $z, $value)>;
def int_AtomicOr : Rule<"shader.atomic.or", (ins $resource, $x, $y, $z, $value),
  (AtomicBinOp $resource, AtomicOr, $x, $y, $z, $value)>;
def int_AtomicCompareExchange : Direct<"shader.atomic.compare.exchange", AtomicCompareExchange>;

def int_LaneIndex : Direct<"shader.wave.lane.index", WaveGetLaneIndex>;
def int_LaneCount : Direct<"shader.wave.lane.count", WaveGetLaneCount>;
def int_WaveIsFirst : Direct<"shader.wave.is.first", WaveIsFirstLane>;
def int_WaveAny : Direct<"shader.wave.any", WaveAnyTrue>;
def int_WaveAll : Direct<"shader.wave.all", WaveAllTrue>;
def int_WaveAllEqual : Direct<"shader.wave.all.equal", WaveActiveAllEqual>;
def int_WaveBallot : Direct<"shader.wave.ballot", WaveActiveBallot>;
def int_WaveCount : Direct<"shader.wave.count", WaveAllBitCount>;
def int_WavePrefixCount : Direct<"shader.wave.prefix.count", WavePrefixBitCount>;
def int_WaveReadLane : Direct<"shader.wave.read.lane", WaveReadLaneAt>;
def int_WaveReadFirst : Direct<"shader.wave.read.first", WaveReadLaneFirst>;
def int_WaveMatch : Direct<"shader.wave.match", WaveMatch>;
def int_QuadRead : Direct<"shader.quad.read", QuadReadLaneAt>;
def int_WaveSum : Rule<"shader.wave.sum", (ins $x), (WaveActiveOp $x, WaveSum, Signed)>;
def int_WaveProduct : Rule<"shader.wave.product", (ins $x), (WaveActiveOp $x, WaveProduct, Signed)>;
def int_WaveMin : Rule<"shader.wave.min", (ins $x), (WaveActiveOp $x, WaveMin, Signed)> {
  let doc = "For signed integers and floats.";
}
def int_WaveMax : Rule<"shader.wave.max", (ins $x), (WaveActiveOp $x, WaveMax, Signed)>;
def int_WaveUMin : Rule<"shader.wave.umin", (ins $x), (WaveActiveOp $x, WaveMin, Unsigned)>;
def int_WaveUMax : Rule<"shader.wave.umax", (ins $x), (WaveActiveOp $x, WaveMax, Unsigned)>;
def int_WaveAnd : Rule<"shader.wave.and", (ins $x), (WaveActiveBit $x, WaveAnd)>;
def int_WaveOr : Rule<"shader.wave.or", (ins $x), (WaveActiveBit $x, WaveOr)>;
def int_WaveXor : Rule<"shader.wave.xor", (ins $x), (WaveActiveBit $x, WaveXor)>;
def int_WavePrefixSum : Rule<"shader.wave.prefix.sum", (ins $x),
  (WavePrefixOp $x, WaveSum, Signed)>;
def int_WavePrefixProduct : Rule<"shader.wave.prefix.product", (ins $x),
  (WavePrefixOp $x, WaveProduct, Signed)>;
def int_QuadAcrossX : Rule<"shader.quad.across.x", (ins $x), (QuadOp $x, QuadAcrossX)>;
def int_QuadAcrossY : Rule<"shader.quad.across.y", (ins $x), (QuadOp $x, QuadAcrossY)>;
def int_QuadAcrossDiagonal : Rule<"shader.quad.across.diagonal", (ins $x),
  (QuadOp $x, QuadAcrossDiagonal)>;

// These three end in the name of the struct that their last operand points to.
def : Direct<"shader.ray.trace", TraceRay>;
def : Direct<"shader.ray.call", CallShader>;
def : Direct<"shader.ray.report", ReportHit>;
def int_LaunchId : Direct<"shader.ray.launch.id", DispatchRaysIndex>;
def int_LaunchSize : Direct<"shader.ray.launch.size", DispatchRaysDimensions>;
def int_RayOrigin : Direct<"shader.ray.origin", WorldRayOrigin>;
def int_RayDirection : Direct<"shader.ray.direction", WorldRayDirection>;
def int_RayNear : Direct<"shader.ray.near", RayTMin>;
def int_RayFar : Direct<"shader.ray.far", RayTCurrent>;
def int_RayFlags : Direct<"shader.ray.flags", RayFlags>;
def int_HitOrigin : Direct<"shader.hit.origin", ObjectRayOrigin>;
def int_HitDirection : Direct<"shader.hit.direction", ObjectRayDirection>;
def int_HitToWorld : Direct<"shader.hit.to.world", ObjectToWorld>;
def int_HitToObject : Direct<"shader.hit.to.object", WorldToObject>;
def int_HitInstance : Direct<"shader.hit.instance", InstanceIndex>;
def int_HitCustomIndex : Direct<"shader.hit.custom.index", InstanceID>;
def int_HitGeometry : Direct<"shader.hit.geometry", GeometryIndex>;
def int_HitPrimitive : Direct<"shader.hit.primitive", PrimitiveIndex>;
def int_HitKind : Direct<"shader.hit.kind", HitKind>;
def int_IgnoreHit : Direct<"shader.hit.ignore", IgnoreHit>;
def int_EndSearch : Direct<"shader.hit.end.search", AcceptHitAndEndSearch>;

def int_QueryAllocate : Direct<"shader.query.allocate", AllocateRayQuery>;
def int_QueryStart : Direct<"shader.query.start", RayQuery_TraceRayInline>;
def int_QueryProceed : Direct<"shader.query.proceed", RayQuery_Proceed>;
def int_QueryAbort : Direct<"shader.query.abort", RayQuery_Abort>;
def int_QueryCommitTriangle : Direct<"shader.query.commit.triangle",
  RayQuery_CommitNonOpaqueTriangleHit>;
def int_QueryCommitBox : Direct<"shader.query.commit.box", RayQuery_CommitProceduralPrimitiveHit>;
def int_QueryFlags : Direct<"shader.query.flags", RayQuery_RayFlags>;
def int_QueryNear : Direct<"shader.query.near", RayQuery_RayTMin>;
def int_QueryOrigin : Direct<"shader.query.origin", RayQuery_WorldRayOrigin>;
def int_QueryDirection : Direct<"shader.query.direction", RayQuery_WorldRayDirection>;
def int_CandidateIsNotOpaque : Direct<"shader.query.candidate.is.not.opaque",
  RayQuery_CandidateProceduralPrimitiveNonOpaque>;
def int_CandidateType : Direct<"shader.query.candidate.type", RayQuery_CandidateType> {
  let doc = "0 for a triangle, 1 for a box.";
}
def int_CandidateDistance : Direct<"shader.query.candidate.distance",
  RayQuery_CandidateTriangleRayT>;
def int_CandidateInstance : Direct<"shader.query.candidate.instance",
  RayQuery_CandidateInstanceIndex>;
def int_CandidateCustomIndex : Direct<"shader.query.candidate.custom.index",
  RayQuery_CandidateInstanceID>;
def int_CandidateGroupOffset : Direct<"shader.query.candidate.group.offset",
  RayQuery_CandidateInstanceContributionToHitGroupIndex>;
def int_CandidateGeometry : Direct<"shader.query.candidate.geometry",
  RayQuery_CandidateGeometryIndex>;
def int_CandidatePrimitive : Direct<"shader.query.candidate.primitive",
  RayQuery_CandidatePrimitiveIndex>;
def int_CandidateIsFront : Direct<"shader.query.candidate.is.front",
  RayQuery_CandidateTriangleFrontFace>;
def int_CandidateWeight : Direct<"shader.query.candidate.weight",
  RayQuery_CandidateTriangleBarycentrics>;
def int_CandidateOrigin : Direct<"shader.query.candidate.origin",
  RayQuery_CandidateObjectRayOrigin>;
def int_CandidateDirection : Direct<"shader.query.candidate.direction",
  RayQuery_CandidateObjectRayDirection>;
def int_CandidateToWorld : Direct<"shader.query.candidate.to.world",
  RayQuery_CandidateObjectToWorld3x4>;
def int_CandidateToObject : Direct<"shader.query.candidate.to.object",
  RayQuery_CandidateWorldToObject3x4>;
def int_CommittedType : Direct<"shader.query.committed.type", RayQuery_CommittedStatus> {
  let doc = "0 for no hit, 1 for a triangle, 2 for a box.";
}
def int_CommittedDistance : Direct<"shader.query.committed.distance", RayQuery_CommittedRayT>;
def int_CommittedInstance : Direct<"shader.query.committed.instance",
  RayQuery_CommittedInstanceIndex>;
def int_CommittedCustomIndex : Direct<"shader.query.committed.custom.index",
  RayQuery_CommittedInstanceID>;
def int_CommittedGroupOffset : Direct<"shader.query.committed.group.offset",
  RayQuery_CommittedInstanceContributionToHitGroupIndex>;
def int_CommittedGeometry : Direct<"shader.query.committed.geometry",
  RayQuery_CommittedGeometryIndex>;
def int_CommittedPrimitive : Direct<"shader.query.committed.primitive",
  RayQuery_CommittedPrimitiveIndex>;
def int_CommittedIsFront : Direct<"shader.query.committed.is.front",
  RayQuery_CommittedTriangleFrontFace>;
def int_CommittedWeight : Direct<"shader.query.committed.weight",
  RayQuery_CommittedTriangleBarycentrics>;
def int_CommittedOrigin : Direct<"shader.query.committed.origin",
  RayQuery_CommittedObjectRayOrigin>;
def int_CommittedDirection : Direct<"shader.query.committed.direction",
  RayQuery_CommittedObjectRayDirection>;
def int_CommittedToWorld : Direct<"shader.query.committed.to.world",
  RayQuery_CommittedObjectToWorld3x4>;
def int_CommittedToObject : Direct<"shader.query.committed.to.object",
  RayQuery_CommittedWorldToObject3x4>;
def int_QueryAllocateWith : Direct<"shader.query.allocate.with", AllocateRayQuery2>;

// A hit object is an `i32` that only these, phis and selects may use. 0 is one that holds nothing.
def int_OutcomeNothing : Direct<"shader.outcome.nothing", HitObject_MakeNop>;
def int_OutcomeMissing : Direct<"shader.outcome.missing", HitObject_MakeMiss>;
def int_OutcomeOfQuery : Direct<"shader.outcome.of.query", HitObject_FromRayQuery>;
def int_OutcomeWithRecord : Direct<"shader.outcome.with.record", HitObject_SetShaderTableIndex>;
def int_OutcomeIsMiss : Direct<"shader.outcome.is.miss", HitObject_IsMiss>;
def int_OutcomeIsHit : Direct<"shader.outcome.is.hit", HitObject_IsHit>;
def int_OutcomeIsNothing : Direct<"shader.outcome.is.nothing", HitObject_IsNop>;
def int_OutcomeFlags : Direct<"shader.outcome.flags", HitObject_RayFlags>;
def int_OutcomeNear : Direct<"shader.outcome.near", HitObject_RayTMin>;
def int_OutcomeFar : Direct<"shader.outcome.far", HitObject_RayTCurrent>;
def int_OutcomeRayOrigin : Direct<"shader.outcome.ray.origin", HitObject_WorldRayOrigin>;
def int_OutcomeRayDirection : Direct<"shader.outcome.ray.direction", HitObject_WorldRayDirection>;
def int_OutcomeOrigin : Direct<"shader.outcome.origin", HitObject_ObjectRayOrigin>;
def int_OutcomeDirection : Direct<"shader.outcome.direction", HitObject_ObjectRayDirection>;
def int_OutcomeToWorld : Direct<"shader.outcome.to.world", HitObject_ObjectToWorld3x4>;
def int_OutcomeToObject : Direct<"shader.outcome.to.object", HitObject_WorldToObject3x4>;
def int_OutcomeGeometry : Direct<"shader.outcome.geometry", HitObject_GeometryIndex>;
def int_OutcomeInstance : Direct<"shader.outcome.instance", HitObject_InstanceIndex>;
def int_OutcomeCustomIndex : Direct<"shader.outcome.custom.index", HitObject_InstanceID>;
def int_OutcomePrimitive : Direct<"shader.outcome.primitive", HitObject_PrimitiveIndex>;
def int_OutcomeKind : Direct<"shader.outcome.kind", HitObject_HitKind>;
def int_OutcomeRecord : Direct<"shader.outcome.record", HitObject_ShaderTableIndex>;
def int_Reorder : Direct<"shader.reorder", MaybeReorderThread> { let effects = BarrierEffects; }
def : Direct<"shader.outcome.record.word", HitObject_LoadLocalRootTableConstant>;
// These four end in the name of a struct too.
def : Direct<"shader.outcome.trace", HitObject_TraceRay>;
def : Direct<"shader.outcome.of.query.with", HitObject_FromRayQueryWithAttrs>;
def : Direct<"shader.outcome.invoke", HitObject_Invoke>;
def : Direct<"shader.outcome.attributes", HitObject_Attributes>;

// These have no meaning to any pass. With them, every op up to model 6.9 can be read back from DXIL.
def : Direct<"shader.isnormal", IsNormal>;
def : Direct<"shader.smad", IMad>;
def : Direct<"shader.umad", UMad>;
def : Direct<"shader.msad", Msad>;
def : Direct<"shader.smul.words", IMul>;
def : Direct<"shader.umul.words", UMul>;
def : Direct<"shader.udiv.words", UDiv>;
def : Direct<"shader.add.carry", UAddc>;
def : Direct<"shader.sub.borrow", USubb>;
def : Direct<"shader.bits.extract.signed", Ibfe>;
def : Direct<"shader.bits.extract", Ubfe>;
def : Direct<"shader.bits.insert", Bfi>;
def : Direct<"shader.bits.to.half", BitcastI16toF16>;
def : Direct<"shader.bits.of.half", BitcastF16toI16>;
def : Direct<"shader.bits.to.float", BitcastI32toF32>;
def : Direct<"shader.bits.of.float", BitcastF32toI32>;
def : Direct<"shader.bits.to.double", BitcastI64toF64>;
def : Direct<"shader.bits.of.double", BitcastF64toI64>;
def : Direct<"shader.double.to.float", LegacyDoubleToFloat>;
def : Direct<"shader.double.to.signed", LegacyDoubleToSInt32>;
def : Direct<"shader.double.to.unsigned", LegacyDoubleToUInt32>;
def : Direct<"shader.dot.halves", Dot2AddHalf>;
def : Direct<"shader.pack.bytes", Pack4x8>;
def : Direct<"shader.unpack.bytes", Unpack4x8>;
def : Direct<"shader.uniform.value", CBufferLoad>;
def : Direct<"shader.gather.raw", TextureGatherRaw>;
def : Direct<"shader.image.sample.position", Texture2DMSGetSamplePosition>;
def : Direct<"shader.sample.count", RenderTargetGetSampleCount>;
def : Direct<"shader.feedback", WriteSamplerFeedback>;
def : Direct<"shader.feedback.bias", WriteSamplerFeedbackBias>;
def : Direct<"shader.feedback.level", WriteSamplerFeedbackLevel>;
def : Direct<"shader.feedback.grad", WriteSamplerFeedbackGrad>;
def : Direct<"shader.emit.vertex.and.end", EmitThenCutStream>;
def : Direct<"shader.clock", CycleCounterLegacy>;
def : Direct<"shader.wave.reduce", WaveActiveOp>;
def : Direct<"shader.wave.prefix", WavePrefixOp>;
def : Direct<"shader.wave.partitioned.prefix", WaveMultiPrefixOp>;
def : Direct<"shader.wave.partitioned.prefix.count", WaveMultiPrefixBitCount>;
def : Direct<"shader.quad.read.any", QuadReadLaneAt>;
def : Direct<"shader.quad.vote", QuadVote>;
def int_BarrierOfTypes : Direct<"shader.barrier.of.types", BarrierByMemoryType>;
def : Direct<"shader.barrier.of.resource", BarrierByMemoryHandle>;

// The `dxil.*` forms are no part of shader IR. They are its intrinsics after the operands that need
// arithmetic have been worked out: a buffer's count is a mask and an alignment here.
def : Direct<"dxil.buffer.load", RawBufferLoad>;
def : Rule<"dxil.buffer.load", (ins $buffer, $position, $within, $mask, $alignment),
           (BufferLoad $buffer, $position, $within)>;
def : Direct<"dxil.buffer.store", RawBufferStore>;
def : Rule<"dxil.buffer.store", (ins $buffer, $position, $within, $x, $y, $z, $w, $mask, $alignment),
           (BufferStore $buffer, $position, $within, $x, $y, $z, $w, $mask)>;

// A varying and its component are an element, a row and a column here.
def : Direct<"dxil.input", LoadInput>;
def : Direct<"dxil.input.at.centroid", EvalCentroid>;
def : Direct<"dxil.input.at.sample", EvalSampleIndex>;
def : Direct<"dxil.input.at.offset", EvalSnapped>;
def : Direct<"dxil.input.at.vertex", AttributeAtVertex>;
def : Direct<"dxil.output.of.vertex", LoadOutputControlPoint>;
def : Direct<"dxil.mesh.vertex.output", StoreVertexOutput>;
def : Direct<"dxil.mesh.primitive.output", StorePrimitiveOutput>;
def : Rule<"dxil.patch.input", (ins $element, $row, $column, $vertex),
           (LoadPatchConstant $element, $row, $column)>;
def : Rule<"dxil.output", (ins $element, $row, $column, $value, $vertex),
           (StoreOutput $element, $row, $column, $value)>;
def : Rule<"dxil.patch.output", (ins $element, $row, $column, $value, $vertex),
           (StorePatchConstant $element, $row, $column, $value)>;

//===-- Clang's intrinsics --------------------------------------------------------------------===//

// The import of Clang's IR gives each the intrinsic of shader IR that stands for its op.
def : Direct<"llvm.dx.thread.id", ThreadId>;
def : Direct<"llvm.dx.group.id", GroupId>;
def : Direct<"llvm.dx.thread.id.in.group", ThreadIdInGroup>;
def : Direct<"llvm.dx.flattened.thread.id.in.group", FlattenedThreadIdInGroup>;
def : Direct<"llvm.dx.asdouble", MakeDouble>;
def : Direct<"llvm.dx.saturate", Saturate>;
def : Direct<"llvm.dx.frac", Frc>;
def : Direct<"llvm.dx.rsqrt", Rsqrt>;
def : Direct<"llvm.dx.isinf", IsInf>;
def : Direct<"llvm.dx.isnan", IsNaN>;
def : Direct<"llvm.dx.legacyf16tof32", LegacyF16ToF32>;
def : Direct<"llvm.dx.imad", IMad>;
def : Direct<"llvm.dx.umad", UMad>;
def : Direct<"llvm.dx.dot2", Dot2>;
def : Direct<"llvm.dx.dot3", Dot3>;
def : Direct<"llvm.dx.dot4", Dot4>;
def : Direct<"llvm.dx.dot2add", Dot2AddHalf>;
def : Direct<"llvm.dx.dot4add.i8packed", Dot4AddI8Packed>;
def : Direct<"llvm.dx.dot4add.u8packed", Dot4AddU8Packed>;
def : Direct<"llvm.dx.firstbitlow", FirstbitLo>;
def : Direct<"llvm.dx.firstbituhigh", FirstbitHi>;
def : Direct<"llvm.dx.firstbitshigh", FirstbitSHi>;
def : Direct<"llvm.dx.ddx.coarse", DerivCoarseX>;
def : Direct<"llvm.dx.ddy.coarse", DerivCoarseY>;
def : Direct<"llvm.dx.ddx.fine", DerivFineX>;
def : Direct<"llvm.dx.ddy.fine", DerivFineY>;
def : Direct<"llvm.dx.wave.getlaneindex", WaveGetLaneIndex>;
def : Direct<"llvm.dx.wave.get.lane.count", WaveGetLaneCount>;
def : Direct<"llvm.dx.wave.is.first.lane", WaveIsFirstLane>;
def : Direct<"llvm.dx.wave.all", WaveAllTrue>;
def : Direct<"llvm.dx.wave.any", WaveAnyTrue>;
def : Direct<"llvm.dx.wave.active.countbits", WaveAllBitCount>;
def : Direct<"llvm.dx.wave.readlane", WaveReadLaneAt>;
def : Rule<"llvm.dx.wave.reduce.sum", (ins $x), (WaveActiveOp $x, WaveSum, Signed)>;
def : Rule<"llvm.dx.wave.reduce.usum", (ins $x), (WaveActiveOp $x, WaveSum, Signed)>;
def : Rule<"llvm.dx.wave.reduce.min", (ins $x), (WaveActiveOp $x, WaveMin, Signed)>;
def : Rule<"llvm.dx.wave.reduce.max", (ins $x), (WaveActiveOp $x, WaveMax, Signed)>;
def : Rule<"llvm.dx.wave.reduce.umin", (ins $x), (WaveActiveOp $x, WaveMin, Unsigned)>;
def : Rule<"llvm.dx.wave.reduce.umax", (ins $x), (WaveActiveOp $x, WaveMax, Unsigned)>;
def : Rule<"llvm.dx.nclamp", (ins $x, $low, $high), (FMin (FMax $x, $low), $high)>;
def : Rule<"llvm.dx.sclamp", (ins $x, $low, $high), (IMin (IMax $x, $low), $high)>;
def : Rule<"llvm.dx.uclamp", (ins $x, $low, $high), (UMin (UMax $x, $low), $high)>;
def : Rule<"llvm.dx.group.memory.barrier.with.group.sync", (ins), (Barrier 9)>;
