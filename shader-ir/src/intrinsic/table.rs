//! The list of intrinsics.

use super::{Effects, Operand, Returns};

macro_rules! intrinsics {
    ($($(#[doc = $doc:literal])* $id:ident = $name:literal($($operand:ident: $ty:ident),*) -> $returns:ident, $effects:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic { $($(#[doc = $doc])* $id),* }

        impl Intrinsic {
            pub const ALL: &[Self] = &[$(Self::$id),*];

            /// Without the overload.
            pub fn name(self) -> &'static str {
                match self { $(Self::$id => $name),* }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$id),)* _ => None }
            }

            pub fn operands(self) -> &'static [(&'static str, Operand)] {
                match self { $(Self::$id => &[$((stringify!($operand), Operand::$ty)),*]),* }
            }

            pub fn returns(self) -> Returns {
                match self { $(Self::$id => Returns::$returns),* }
            }

            pub fn effects(self) -> Effects {
                match self { $(Self::$id => Effects::$effects),* }
            }

            /// What the name and the operands leave unsaid.
            pub fn doc(self) -> &'static str {
                match self { $(Self::$id => concat!($($doc),*).trim_ascii()),* }
            }
        }
    };
}

intrinsics! {
    Sqrt = "llvm.sqrt"(x: T) -> T, Llvm;
    FAbs = "llvm.fabs"(x: T) -> T, Llvm;
    Floor = "llvm.floor"(x: T) -> T, Llvm;
    Ceil = "llvm.ceil"(x: T) -> T, Llvm;
    Trunc = "llvm.trunc"(x: T) -> T, Llvm;
    RoundEven = "llvm.roundeven"(x: T) -> T, Llvm;
    Sin = "llvm.sin"(x: T) -> T, Llvm;
    Cos = "llvm.cos"(x: T) -> T, Llvm;
    Tan = "llvm.tan"(x: T) -> T, Llvm;
    Asin = "llvm.asin"(x: T) -> T, Llvm;
    Acos = "llvm.acos"(x: T) -> T, Llvm;
    Atan = "llvm.atan"(x: T) -> T, Llvm;
    Sinh = "llvm.sinh"(x: T) -> T, Llvm;
    Cosh = "llvm.cosh"(x: T) -> T, Llvm;
    Tanh = "llvm.tanh"(x: T) -> T, Llvm;
    Exp2 = "llvm.exp2"(x: T) -> T, Llvm;
    Log2 = "llvm.log2"(x: T) -> T, Llvm;
    FMin = "llvm.minnum"(a: T, b: T) -> T, Llvm;
    FMax = "llvm.maxnum"(a: T, b: T) -> T, Llvm;
    /// Fused or not, as the driver likes.
    FMad = "llvm.fmuladd"(a: T, b: T, c: T) -> T, Llvm;
    /// Fused; for doubles only.
    Fma = "llvm.fma"(a: T, b: T, c: T) -> T, Llvm;
    SMin = "llvm.smin"(a: T, b: T) -> T, Llvm;
    SMax = "llvm.smax"(a: T, b: T) -> T, Llvm;
    UMin = "llvm.umin"(a: T, b: T) -> T, Llvm;
    UMax = "llvm.umax"(a: T, b: T) -> T, Llvm;
    CountBits = "llvm.ctpop"(x: T) -> T, Llvm;
    ReverseBits = "llvm.bitreverse"(x: T) -> T, Llvm;

    Rsqrt = "shader.rsqrt"(x: T) -> T, Math;
    Fract = "shader.fract"(x: T) -> T, Math;
    /// Clamps to [0, 1]; NaN gives 0.
    Saturate = "shader.saturate"(x: T) -> T, Math;
    Dot2 = "shader.dot2"(ax: T, ay: T, bx: T, by: T) -> T, Math;
    Dot3 = "shader.dot3"(ax: T, ay: T, az: T, bx: T, by: T, bz: T) -> T, Math;
    Dot4 = "shader.dot4"(ax: T, ay: T, az: T, aw: T, bx: T, by: T, bz: T, bw: T) -> T, Math;
    /// For `float` only.
    IsNan = "shader.isnan"(x: T) -> I1, Math;
    /// For `float` only.
    IsInf = "shader.isinf"(x: T) -> I1, Math;
    /// As `udiv`, but a zero divisor gives some value and is no undefined behaviour.
    UDiv = "shader.udiv"(a: T, b: T) -> T, Math;
    /// As `shader.udiv`; overflow gives some value too.
    SDiv = "shader.sdiv"(a: T, b: T) -> T, Math;
    URem = "shader.urem"(a: T, b: T) -> T, Math;
    SRem = "shader.srem"(a: T, b: T) -> T, Math;
    /// The high and the low word of the product.
    UMulWide = "shader.umul.wide"(a: I32, b: I32) -> TwoI32, Math;
    SMulWide = "shader.smul.wide"(a: I32, b: I32) -> TwoI32, Math;
    /// The position of the lowest set bit, or -1.
    FirstBitLow = "shader.firstbit.low"(x: T) -> I32, Math;
    /// How many bits lie above the highest set bit, or -1.
    FirstBitHigh = "shader.firstbit.high"(x: T) -> I32, Math;
    /// How many bits lie above the highest bit that differs from the sign, or -1.
    FirstBitSignedHigh = "shader.firstbit.signed.high"(x: T) -> I32, Math;
    /// Four products of signed bytes, added to `sum`.
    DotPackedSigned = "shader.dot.packed.signed"(sum: I32, a: I32, b: I32) -> I32, Math;
    DotPackedUnsigned = "shader.dot.packed.unsigned"(sum: I32, a: I32, b: I32) -> I32, Math;
    /// The bits of a half, in the low 16 of the result. Needs no 16-bit types.
    PackHalf = "shader.pack.half"(x: F32) -> I32, Math;
    /// Reads the low 16 bits as a half. Needs no 16-bit types.
    UnpackHalf = "shader.unpack.half"(bits: I32) -> F32, Math;
    MakeDouble = "shader.double.make"(low: I32, high: I32) -> F64, Math;
    /// The low and the high word.
    SplitDouble = "shader.double.split"(x: F64) -> TwoI32, Math;
    /// A constant that can be set in the finished container.
    SpecConstant = "shader.spec.constant"(id: Imm32, default: Imm32) -> I32, Constant;
    /// True, but LLVM does not know it. A branch on it keeps a wave operation inside its loop.
    OpaqueTrue = "shader.opaque.true"() -> I1, Wave;

    /// `vertex` is `undef` where the stage has one vertex. Reads per-patch inputs too.
    Input = "shader.input"(varying: Imm32, component: Imm32, vertex: I32) -> T, Constant;
    /// `element` is a mesh shader's vertex or primitive, and elsewhere `undef`.
    Output = "shader.output"(varying: Imm32, component: Imm32, value: T, element: I32) -> Void, WritesHidden;
    /// In a patch function, what the control shader wrote for a vertex.
    OutputOfVertex = "shader.output.of.vertex"(varying: Imm32, component: Imm32, vertex: I32) -> T, Constant;
    InputAtCentroid = "shader.input.at.centroid"(varying: Imm32, component: Imm32) -> T, Derivative;
    InputAtSample = "shader.input.at.sample"(varying: Imm32, component: Imm32, sample: I32) -> T, Derivative;
    /// The offset is in sixteenths of a pixel, -8 to 7.
    InputAtOffset = "shader.input.at.offset"(varying: Imm32, component: Imm32, x: I32, y: I32) -> T, Derivative;
    /// A flat fragment input, as one of the primitive's vertices wrote it.
    InputAtVertex = "shader.input.at.vertex"(varying: Imm32, component: Imm32, vertex: Imm8) -> T, Constant;

    ThreadId = "shader.thread.id"(axis: Imm32) -> I32, Constant;
    GroupId = "shader.group.id"(axis: Imm32) -> I32, Constant;
    ThreadIdInGroup = "shader.thread.id.in.group"(axis: Imm32) -> I32, Constant;
    ThreadIndexInGroup = "shader.thread.index.in.group"() -> I32, Constant;
    ViewId = "shader.view.id"() -> I32, Constant;
    StartVertex = "shader.start.vertex"() -> I32, Constant;
    StartInstance = "shader.start.instance"() -> I32, Constant;
    /// In tessellation and geometry shaders.
    PrimitiveId = "shader.primitive.id"() -> I32, Constant;
    GeometryInstance = "shader.geometry.instance"() -> I32, Constant;
    ControlPoint = "shader.control.point"() -> I32, Constant;
    DomainLocation = "shader.domain.location"(axis: Imm8) -> F32, Constant;
    SampleIndex = "shader.sample.index"() -> I32, Constant;
    /// From the pixel's centre.
    SamplePosition = "shader.sample.position"(sample: I32) -> TwoF32, Constant;
    Coverage = "shader.coverage"() -> I32, Constant;
    InnerCoverage = "shader.inner.coverage"() -> I32, Constant;
    /// True also after `shader.discard`.
    IsHelperLane = "shader.is.helper.lane"() -> I1, ReadsHidden;
    /// The lane goes on as a helper.
    Discard = "shader.discard"(condition: I1) -> Void, WritesHidden;
    /// `mode` holds the bits of `Barrier`.
    Barrier = "shader.barrier"(mode: Imm32) -> Void, Barrier;
    EmitVertex = "shader.emit.vertex"(stream: Imm8) -> Void, WritesHidden;
    EndPrimitive = "shader.end.primitive"(stream: Imm8) -> Void, WritesHidden;
    /// One call, which dominates every store to a mesh shader's outputs.
    MeshCounts = "shader.mesh.counts"(vertices: I32, primitives: I32) -> Void, Once;
    /// `c` is `undef` for a line.
    MeshIndices = "shader.mesh.indices"(primitive: I32, a: I32, b: I32, c: I32) -> Void, WritesHidden;

    DdxCoarse = "shader.ddx.coarse"(x: T) -> T, Derivative;
    DdyCoarse = "shader.ddy.coarse"(x: T) -> T, Derivative;
    DdxFine = "shader.ddx.fine"(x: T) -> T, Derivative;
    DdyFine = "shader.ddy.fine"(x: T) -> T, Derivative;

    /// A row is 16 bytes. For `float` and `i32`.
    UniformRow = "shader.uniform.row"(uniforms: Resource, row: I32) -> FourT, Constant;
    /// `count` is 1 to 4 values of 16 or 32 bits. `position` is a byte offset and `within` is `undef`, or in a
    /// structured buffer they are an element and a byte offset in it.
    BufferLoad = "shader.buffer.load"(buffer: Resource, position: I32, within: I32, count: Imm32) -> Texel, ReadsHidden;
    /// From a buffer that nothing writes.
    BufferLoadConstant = "shader.buffer.load.constant"(buffer: Resource, position: I32, within: I32, count: Imm32) -> Texel, Constant;
    /// Read anew each time.
    BufferLoadVolatile = "shader.buffer.load.volatile"(buffer: Resource, position: I32, within: I32, count: Imm32) -> Texel, WritesHidden;
    /// Values past `count` are `undef`.
    BufferStore = "shader.buffer.store"(buffer: Resource, position: I32, within: I32, x: T, y: T, z: T, w: T, count: Imm32) -> Void, WritesHidden;
    /// Adds 1 and gives the old count, or adds -1 and gives the new one.
    UpdateCounter = "shader.counter.update"(buffer: Resource, step: Imm8) -> I32, WritesHidden;
    /// Width, height, depth or layers, then mip levels or samples. A buffer's width is in bytes or elements.
    /// `level` is `undef` for buffers and multisampled images.
    Dimensions = "shader.dimensions"(resource: Resource, level: I32) -> FourI32, Constant;

    /// `level` is the sample of a multisampled image, and `undef` for other storage images.
    ImageLoad = "shader.image.load"(image: Resource, level: I32, x: I32, y: I32, z: I32, dx: I32, dy: I32, dz: I32) -> Texel, ReadsHidden;
    ImageLoadConstant = "shader.image.load.constant"(image: Resource, level: I32, x: I32, y: I32, z: I32, dx: I32, dy: I32, dz: I32) -> Texel, Constant;
    ImageLoadVolatile = "shader.image.load.volatile"(image: Resource, level: I32, x: I32, y: I32, z: I32, dx: I32, dy: I32, dz: I32) -> Texel, WritesHidden;
    ImageStore = "shader.image.store"(image: Resource, x: I32, y: I32, z: I32, r: T, g: T, b: T, a: T) -> Void, WritesHidden;
    ImageStoreSample = "shader.image.store.sample"(image: Resource, x: I32, y: I32, z: I32, r: T, g: T, b: T, a: T, sample: I32) -> Void, WritesHidden;
    /// From an image of the shape `Buffer`.
    TexelLoad = "shader.texel.load"(image: Resource, x: I32) -> Texel, ReadsHidden;
    TexelLoadConstant = "shader.texel.load.constant"(image: Resource, x: I32) -> Texel, Constant;
    TexelLoadVolatile = "shader.texel.load.volatile"(image: Resource, x: I32) -> Texel, WritesHidden;
    TexelStore = "shader.texel.store"(image: Resource, x: I32, r: T, g: T, b: T, a: T) -> Void, WritesHidden;

    /// In every sampling intrinsic, coordinates and offsets that the shape lacks are `undef`, as is an absent `min_lod`.
    Sample = "shader.sample"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, dz: I32, min_lod: F32) -> Texel, Derivative;
    SampleBias = "shader.sample.bias"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, dz: I32, bias: F32, min_lod: F32) -> Texel, Derivative;
    SampleLevel = "shader.sample.level"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, dz: I32, lod: F32) -> Texel, Constant;
    SampleGrad = "shader.sample.grad"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, dz: I32, dsdx: F32, dtdx: F32, dudx: F32, dsdy: F32, dtdy: F32, dudy: F32, min_lod: F32) -> Texel, Constant;
    Compare = "shader.compare"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, dz: I32, reference: F32, min_lod: F32) -> Texel, Derivative;
    CompareBias = "shader.compare.bias"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, dz: I32, reference: F32, bias: F32, min_lod: F32) -> Texel, Derivative;
    CompareLevelZero = "shader.compare.level.zero"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, dz: I32, reference: F32) -> Texel, Constant;
    CompareLevel = "shader.compare.level"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, dz: I32, reference: F32, lod: F32) -> Texel, Constant;
    CompareGrad = "shader.compare.grad"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, dz: I32, reference: F32, dsdx: F32, dtdx: F32, dudx: F32, dsdy: F32, dtdy: F32, dudy: F32, min_lod: F32) -> Texel, Constant;
    Gather = "shader.gather"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, channel: Imm32) -> Texel, Constant;
    GatherCompare = "shader.gather.compare"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, v: F32, dx: I32, dy: I32, channel: Imm32, reference: F32) -> Texel, Constant;
    CalculateLod = "shader.calculate.lod"(image: Resource, sampler: Resource, s: F32, t: F32, u: F32, clamped: Imm1) -> F32, Derivative;
    /// `status` comes straight from the last field of a texel.
    IsResident = "shader.is.resident"(status: I32) -> I1, Constant;

    /// Every atomic gives the old value. A buffer takes `position` and `within` as `x` and `y`.
    AtomicAdd = "shader.atomic.add"(resource: Resource, x: I32, y: I32, z: I32, value: T) -> T, WritesHidden;
    AtomicAnd = "shader.atomic.and"(resource: Resource, x: I32, y: I32, z: I32, value: T) -> T, WritesHidden;
    AtomicOr = "shader.atomic.or"(resource: Resource, x: I32, y: I32, z: I32, value: T) -> T, WritesHidden;
    AtomicXor = "shader.atomic.xor"(resource: Resource, x: I32, y: I32, z: I32, value: T) -> T, WritesHidden;
    AtomicSMin = "shader.atomic.smin"(resource: Resource, x: I32, y: I32, z: I32, value: T) -> T, WritesHidden;
    AtomicSMax = "shader.atomic.smax"(resource: Resource, x: I32, y: I32, z: I32, value: T) -> T, WritesHidden;
    AtomicUMin = "shader.atomic.umin"(resource: Resource, x: I32, y: I32, z: I32, value: T) -> T, WritesHidden;
    AtomicUMax = "shader.atomic.umax"(resource: Resource, x: I32, y: I32, z: I32, value: T) -> T, WritesHidden;
    AtomicExchange = "shader.atomic.exchange"(resource: Resource, x: I32, y: I32, z: I32, value: T) -> T, WritesHidden;
    AtomicCompareExchange = "shader.atomic.compare.exchange"(resource: Resource, x: I32, y: I32, z: I32, expected: T, value: T) -> T, WritesHidden;

    LaneIndex = "shader.wave.lane.index"() -> I32, ReadsHidden;
    LaneCount = "shader.wave.lane.count"() -> I32, Constant;
    WaveIsFirst = "shader.wave.is.first"() -> I1, Wave;
    WaveAny = "shader.wave.any"(x: I1) -> I1, Wave;
    WaveAll = "shader.wave.all"(x: I1) -> I1, Wave;
    WaveAllEqual = "shader.wave.all.equal"(x: T) -> I1, Wave;
    WaveBallot = "shader.wave.ballot"(x: I1) -> FourI32, Wave;
    WaveCount = "shader.wave.count"(x: I1) -> I32, Wave;
    WavePrefixCount = "shader.wave.prefix.count"(x: I1) -> I32, Wave;
    WaveReadLane = "shader.wave.read.lane"(x: T, lane: I32) -> T, Wave;
    WaveReadFirst = "shader.wave.read.first"(x: T) -> T, Wave;
    WaveSum = "shader.wave.sum"(x: T) -> T, Wave;
    WaveProduct = "shader.wave.product"(x: T) -> T, Wave;
    /// For signed integers and floats.
    WaveMin = "shader.wave.min"(x: T) -> T, Wave;
    WaveMax = "shader.wave.max"(x: T) -> T, Wave;
    WaveUMin = "shader.wave.umin"(x: T) -> T, Wave;
    WaveUMax = "shader.wave.umax"(x: T) -> T, Wave;
    WaveAnd = "shader.wave.and"(x: T) -> T, Wave;
    WaveOr = "shader.wave.or"(x: T) -> T, Wave;
    WaveXor = "shader.wave.xor"(x: T) -> T, Wave;
    /// Over the lanes below this one.
    WavePrefixSum = "shader.wave.prefix.sum"(x: T) -> T, Wave;
    WavePrefixProduct = "shader.wave.prefix.product"(x: T) -> T, Wave;
    /// The lanes that hold the same value.
    WaveMatch = "shader.wave.match"(x: T) -> FourI32, Wave;
    QuadRead = "shader.quad.read"(x: T, lane: Imm32) -> T, Wave;
    QuadAcrossX = "shader.quad.across.x"(x: T) -> T, Wave;
    QuadAcrossY = "shader.quad.across.y"(x: T) -> T, Wave;
    QuadAcrossDiagonal = "shader.quad.across.diagonal"(x: T) -> T, Wave;

    LaunchId = "shader.ray.launch.id"(axis: Imm8) -> I32, Constant;
    LaunchSize = "shader.ray.launch.size"(axis: Imm8) -> I32, Constant;
    RayOrigin = "shader.ray.origin"(axis: Imm8) -> F32, Constant;
    RayDirection = "shader.ray.direction"(axis: Imm8) -> F32, Constant;
    RayNear = "shader.ray.near"() -> F32, Constant;
    /// The distance of the nearest hit so far. A reported hit may change it.
    RayFar = "shader.ray.far"() -> F32, ReadsHidden;
    RayFlags = "shader.ray.flags"() -> I32, Constant;
    /// The ray's, in the space of the instance.
    HitOrigin = "shader.hit.origin"(axis: Imm8) -> F32, Constant;
    HitDirection = "shader.hit.direction"(axis: Imm8) -> F32, Constant;
    /// Three rows of four.
    HitToWorld = "shader.hit.to.world"(row: Imm32, column: Imm8) -> F32, Constant;
    HitToObject = "shader.hit.to.object"(row: Imm32, column: Imm8) -> F32, Constant;
    /// The instance's place in its acceleration structure.
    HitInstance = "shader.hit.instance"() -> I32, Constant;
    HitCustomIndex = "shader.hit.custom.index"() -> I32, Constant;
    HitGeometry = "shader.hit.geometry"() -> I32, Constant;
    HitPrimitive = "shader.hit.primitive"() -> I32, Constant;
    HitKind = "shader.hit.kind"() -> I32, Constant;
    IgnoreHit = "shader.hit.ignore"() -> Void, Exit;
    /// Accepts the hit.
    EndSearch = "shader.hit.end.search"() -> Void, Exit;

    /// Gives the token that stands for a ray query. `flags` apply to each of its rays.
    QueryAllocate = "shader.query.allocate"(flags: Imm32) -> I32, WritesHidden;
    QueryStart = "shader.query.start"(query: I32, scene: Resource, flags: I32, mask: I32, origin_x: F32, origin_y: F32, origin_z: F32, near: F32, direction_x: F32, direction_y: F32, direction_z: F32, far: F32) -> Void, WritesHidden;
    QueryProceed = "shader.query.proceed"(query: I32) -> I1, WritesHidden;
    QueryAbort = "shader.query.abort"(query: I32) -> Void, WritesHidden;
    QueryCommitTriangle = "shader.query.commit.triangle"(query: I32) -> Void, WritesHidden;
    QueryCommitBox = "shader.query.commit.box"(query: I32, distance: F32) -> Void, WritesHidden;
    QueryFlags = "shader.query.flags"(query: I32) -> I32, ReadsHidden;
    QueryNear = "shader.query.near"(query: I32) -> F32, ReadsHidden;
    QueryOrigin = "shader.query.origin"(query: I32, axis: Imm8) -> F32, ReadsHidden;
    QueryDirection = "shader.query.direction"(query: I32, axis: Imm8) -> F32, ReadsHidden;
    /// For a box.
    CandidateIsNotOpaque = "shader.query.candidate.is.not.opaque"(query: I32) -> I1, ReadsHidden;
    /// 0 for a triangle, 1 for a box.
    CandidateType = "shader.query.candidate.type"(query: I32) -> I32, ReadsHidden;
    CandidateDistance = "shader.query.candidate.distance"(query: I32) -> F32, ReadsHidden;
    CandidateInstance = "shader.query.candidate.instance"(query: I32) -> I32, ReadsHidden;
    CandidateCustomIndex = "shader.query.candidate.custom.index"(query: I32) -> I32, ReadsHidden;
    CandidateGroupOffset = "shader.query.candidate.group.offset"(query: I32) -> I32, ReadsHidden;
    CandidateGeometry = "shader.query.candidate.geometry"(query: I32) -> I32, ReadsHidden;
    CandidatePrimitive = "shader.query.candidate.primitive"(query: I32) -> I32, ReadsHidden;
    CandidateIsFront = "shader.query.candidate.is.front"(query: I32) -> I1, ReadsHidden;
    CandidateWeight = "shader.query.candidate.weight"(query: I32, axis: Imm8) -> F32, ReadsHidden;
    CandidateOrigin = "shader.query.candidate.origin"(query: I32, axis: Imm8) -> F32, ReadsHidden;
    CandidateDirection = "shader.query.candidate.direction"(query: I32, axis: Imm8) -> F32, ReadsHidden;
    CandidateToWorld = "shader.query.candidate.to.world"(query: I32, row: Imm32, column: Imm8) -> F32, ReadsHidden;
    CandidateToObject = "shader.query.candidate.to.object"(query: I32, row: Imm32, column: Imm8) -> F32, ReadsHidden;
    /// 0 for no hit, 1 for a triangle, 2 for a box.
    CommittedType = "shader.query.committed.type"(query: I32) -> I32, ReadsHidden;
    CommittedDistance = "shader.query.committed.distance"(query: I32) -> F32, ReadsHidden;
    CommittedInstance = "shader.query.committed.instance"(query: I32) -> I32, ReadsHidden;
    CommittedCustomIndex = "shader.query.committed.custom.index"(query: I32) -> I32, ReadsHidden;
    CommittedGroupOffset = "shader.query.committed.group.offset"(query: I32) -> I32, ReadsHidden;
    CommittedGeometry = "shader.query.committed.geometry"(query: I32) -> I32, ReadsHidden;
    CommittedPrimitive = "shader.query.committed.primitive"(query: I32) -> I32, ReadsHidden;
    CommittedIsFront = "shader.query.committed.is.front"(query: I32) -> I1, ReadsHidden;
    CommittedWeight = "shader.query.committed.weight"(query: I32, axis: Imm8) -> F32, ReadsHidden;
    CommittedOrigin = "shader.query.committed.origin"(query: I32, axis: Imm8) -> F32, ReadsHidden;
    CommittedDirection = "shader.query.committed.direction"(query: I32, axis: Imm8) -> F32, ReadsHidden;
    CommittedToWorld = "shader.query.committed.to.world"(query: I32, row: Imm32, column: Imm8) -> F32, ReadsHidden;
    CommittedToObject = "shader.query.committed.to.object"(query: I32, row: Imm32, column: Imm8) -> F32, ReadsHidden;
}
