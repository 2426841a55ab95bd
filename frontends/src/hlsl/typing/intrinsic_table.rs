//! HLSL's intrinsic functions: what each takes, and what it does.

use spirv::{BuiltIn, GlslStd450Op as Glsl, GroupOperation, MemorySemantics, Op};

/// The basic types that may stand for `_` in a signature. Any other becomes the nearest of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// Up to 32 bits.
    Floats,
    AnyFloats,
    Integers,
    Numbers,
    Anything,
    /// Only numbers of this many bits.
    Bits(u32),
}

/// Where there are three, they are for `int`, `uint` and `float`.
#[derive(Clone, Copy)]
pub enum Body {
    /// For each lane.
    Extended([Glsl; 3]),
    Core(Op),
    /// For whole vectors.
    WholeExtended(Glsl),
    WholeCore(Op),
    /// An expression in HLSL, whose arguments are `a`, `b` and `c`.
    Formula(&'static str),
    /// A formula for each lane.
    LaneFormula(&'static str),
    Wave(Op),
    WholeWave(Op),
    /// A mask of lanes may follow the value.
    Reduction([Op; 3], GroupOperation),
    Input(BuiltIn),
    /// With whether it waits for the group.
    Barrier(MemorySemantics, bool),
    /// See `special`.
    Special,
}

/// A signature is the result and then the parameters, with `>` before those that are written. A type is a basic
/// type, or `_` for the one that the arguments share. After it comes nothing for a scalar, a length, `#` for
/// the length that the arguments share, or `*` for the shape that they share.
pub type Intrinsic = (Takes, &'static str, Body);

/// The names that start with two underscores serve the formulas.
pub fn intrinsic(name: &str, arguments: usize) -> Option<Intrinsic> {
    mathematics(name).or_else(|| bits(name, arguments)).or_else(|| lanes_and_memory(name))
}

const UNARY: &str = "_* _*";
const BINARY: &str = "_* _* _*";
const TERNARY: &str = "_* _* _* _*";

fn mathematics(name: &str) -> Option<Intrinsic> {
    use {Body::*, Glsl::*, Takes::*};
    let of_floats = |signature, op| (Floats, signature, Extended([op; 3]));
    Some(match name {
        "acos" => of_floats(UNARY, Acos),
        "asin" => of_floats(UNARY, Asin),
        "atan" => of_floats(UNARY, Atan),
        "atan2" => of_floats(BINARY, Atan2),
        "ceil" => of_floats(UNARY, Ceil),
        "cos" => of_floats(UNARY, Cos),
        "cosh" => of_floats(UNARY, Cosh),
        "degrees" => of_floats(UNARY, Degrees),
        "exp" => of_floats(UNARY, Exp),
        "exp2" => of_floats(UNARY, Exp2),
        "floor" => of_floats(UNARY, Floor),
        "frac" => of_floats(UNARY, Fract),
        "lerp" => of_floats(TERNARY, FMix),
        "log" => of_floats(UNARY, Log),
        "log2" => of_floats(UNARY, Log2),
        "pow" => of_floats(BINARY, Pow),
        "radians" => of_floats(UNARY, Radians),
        "round" => of_floats(UNARY, RoundEven),
        "rsqrt" => of_floats(UNARY, InverseSqrt),
        "sin" => of_floats(UNARY, Sin),
        "sinh" => of_floats(UNARY, Sinh),
        "smoothstep" => of_floats(TERNARY, SmoothStep),
        "sqrt" => of_floats(UNARY, Sqrt),
        "step" => of_floats(BINARY, Step),
        "tan" => of_floats(UNARY, Tan),
        "tanh" => of_floats(UNARY, Tanh),
        "trunc" => of_floats(UNARY, Trunc),
        "fma" => (Anything, "double* double* double* double*", Extended([Fma; 3])),
        "min" => (Numbers, BINARY, Extended([SMin, UMin, NMin])),
        "max" => (Numbers, BINARY, Extended([SMax, UMax, NMax])),
        "clamp" => (Numbers, TERNARY, Extended([SClamp, UClamp, NClamp])),
        "abs" => (Numbers, UNARY, Special),
        "mad" => (Numbers, TERNARY, Special),
        "dot" => (Numbers, "_ _# _#", Special),
        "any" | "all" => (Anything, "bool bool*", Special),
        "transpose" => (Anything, UNARY, Special),
        "determinant" => (Floats, "_ _*", Special),
        "clip" => (Anything, "void float*", Special),
        "cross" => (Floats, "_3 _3 _3", WholeExtended(Cross)),
        "distance" => (Floats, "_ _# _#", WholeExtended(Distance)),
        "faceforward" => (Floats, "_# _# _# _#", WholeExtended(FaceForward)),
        "length" => (Floats, "_ _#", WholeExtended(Length)),
        "normalize" => (Floats, "_# _#", WholeExtended(Normalize)),
        "reflect" => (Floats, "_# _# _#", WholeExtended(Reflect)),
        "refract" => (Floats, "_# _# _# _", WholeExtended(Refract)),
        "isinf" => (Floats, "bool* _*", Core(Op::IsInf)),
        "isnan" => (Floats, "bool* _*", Core(Op::IsNan)),
        "isfinite" => (Floats, "bool* _*", Formula("!or(isinf(a), isnan(a))")),
        "fmod" => (Floats, BINARY, Formula("a % b")),
        "ldexp" => (Floats, BINARY, Formula("a * exp2(b)")),
        "log10" => (Floats, UNARY, Formula("log2(a) * 0.30102999566398120")),
        "modf" => (Floats, "_* _* >_*", Formula("b = trunc(a), a - trunc(a)")),
        "sincos" => (Floats, "void _* >_* >_*", Formula("b = sin(a), c = cos(a)")),
        "rcp" => (AnyFloats, UNARY, Formula("1 / a")),
        "saturate" => (AnyFloats, UNARY, Formula("clamp(a, 0, 1)")),
        "sign" => (Numbers, "int* _*", Formula("(a > 0) - (a < 0)")),
        "dst" => (Numbers, "_4 _4 _4", Formula("T(1, a.y * b.y, a.z, b.w)")),
        "lit" => {
            (Floats, "_4 _ _ _", Formula("T(1, a < 0 ? 0 : a, a < 0 || b < 0 ? 0 : pow(b, c), 1)"))
        }
        "and" => (Anything, "bool* bool* bool*", Core(Op::LogicalAnd)),
        "or" => (Anything, "bool* bool* bool*", Core(Op::LogicalOr)),
        "ddx" | "ddx_coarse" => (Floats, UNARY, Core(Op::DPdxCoarse)),
        "ddy" | "ddy_coarse" => (Floats, UNARY, Core(Op::DPdyCoarse)),
        "ddx_fine" => (Floats, UNARY, Core(Op::DPdxFine)),
        "ddy_fine" => (Floats, UNARY, Core(Op::DPdyFine)),
        "fwidth" => (Floats, UNARY, Core(Op::FwidthCoarse)),
        _ => return None,
    })
}

fn bits(name: &str, arguments: usize) -> Option<Intrinsic> {
    use {Body::*, Glsl::*, Takes::*};
    let formula = |signature, text| (Anything, signature, Formula(text));
    let of_lanes = |signature, text| (Anything, signature, LaneFormula(text));
    Some(match name {
        "asuint" if arguments == 3 => {
            of_lanes("void double* >uint* >uint*", "b = __split(a).x, c = __split(a).y")
        }
        "asfloat" => (Bits(32), "float* _*", Special),
        "asint" => (Bits(32), "int* _*", Special),
        "asuint" => (Bits(32), "uint* _*", Special),
        "asfloat16" => (Bits(16), "float16_t* _*", Special),
        "asint16" => (Bits(16), "int16_t* _*", Special),
        "asuint16" => (Bits(16), "uint16_t* _*", Special),
        "asdouble" => of_lanes("double* uint* uint*", "__join(uint2(a, b))"),
        "__join" => (Anything, "double uint2", WholeCore(Op::Bitcast)),
        "__split" => (Anything, "uint2 double", WholeCore(Op::Bitcast)),
        "f16tof32" => of_lanes("float* uint*", "__unpack_halves(a).x"),
        "f32tof16" => of_lanes("uint* float*", "__pack_halves(float2(a, 0))"),
        "__unpack_halves" => (Anything, "float2 uint", WholeExtended(UnpackHalf2x16)),
        "__pack_halves" => (Anything, "uint float2", WholeExtended(PackHalf2x16)),
        "countbits" => (Integers, "uint* _*", Core(Op::BitCount)),
        "reversebits" => (Integers, UNARY, Core(Op::BitReverse)),
        "firstbitlow" => (Integers, "uint* _*", Extended([FindILsb; 3])),
        "firstbithigh" => (Integers, "uint* _*", Extended([FindSMsb, FindUMsb, FindUMsb])),
        // DXC's mantissa has no sign.
        "frexp" => formula(
            "float* float* >float*",
            "b = select(a != 0, (asint(a) >> 23 & 255) - 126, 0),
             select(a != 0, asfloat(asint(a) & 0x7FFFFF | 0x3F000000), 0)",
        ),
        "D3DCOLORtoUBYTE4" => formula("int4 float4", "a.zyxw * 255.001953"),
        "AddUint64" => (Anything, "uint# uint# uint#", Special),
        "msad4" => formula(
            "uint4 uint uint2 uint4",
            "c + uint4(__msad(a, b.x), __msad(a, b.x >> 8 | b.y << 24),
                       __msad(a, b.x >> 16 | b.y << 16), __msad(a, b.x >> 24 | b.y << 8))",
        ),
        "__msad" => formula(
            "uint uint uint",
            "dot(abs((int4)unpack_u8u32(a) - (int4)unpack_u8u32(b)), unpack_u8u32(a) != 0)",
        ),
        "dot4add_u8packed" => {
            formula("uint uint uint uint", "c + dot(unpack_u8u32(a), unpack_u8u32(b))")
        }
        "dot4add_i8packed" => {
            formula("int uint uint int", "c + dot(unpack_s8s32(a), unpack_s8s32(b))")
        }
        "dot2add" => formula("float half2 half2 float", "c + dot((float2)a, (float2)b)"),
        "unpack_u8u32" => formula("uint4 uint", "a >> uint4(0, 8, 16, 24) & 255"),
        "unpack_s8s32" => formula("int4 uint", "(int4)(a << uint4(24, 16, 8, 0)) >> 24"),
        "unpack_u8u16" => formula("uint16_t4 uint", "unpack_u8u32(a)"),
        "unpack_s8s16" => formula("int16_t4 uint", "unpack_s8s32(a)"),
        "pack_u8" | "pack_s8" => {
            formula("uint uint4", "a.x & 255 | (a.y & 255) << 8 | (a.z & 255) << 16 | a.w << 24")
        }
        "pack_clamp_u8" => formula("uint int4", "pack_u8(clamp(a, 0, 255))"),
        "pack_clamp_s8" => formula("uint int4", "pack_s8(clamp(a, -128, 127))"),
        _ => return None,
    })
}

fn lanes_and_memory(name: &str) -> Option<Intrinsic> {
    use {Body::*, GroupOperation::*, Op::*, Takes::*};
    const SUM: [Op; 3] = [GroupNonUniformIAdd, GroupNonUniformIAdd, GroupNonUniformFAdd];
    const PRODUCT: [Op; 3] = [GroupNonUniformIMul, GroupNonUniformIMul, GroupNonUniformFMul];
    const MIN: [Op; 3] = [GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin];
    const MAX: [Op; 3] = [GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax];
    let active = |takes, ops| (takes, UNARY, Reduction(ops, Reduce));
    let within = |takes, ops| (takes, "_* _* uint4", Reduction(ops, PartitionedExclusiveScanEXT));
    let across = |text| (Anything, UNARY, Formula(text));
    let (group, device) = (
        MemorySemantics::WORKGROUP_MEMORY,
        MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY,
    );
    let barrier = |memory| (Anything, "void", Barrier(memory, name.ends_with("Sync")));
    Some(match name {
        "GroupMemoryBarrier" | "GroupMemoryBarrierWithGroupSync" => barrier(group),
        "DeviceMemoryBarrier" | "DeviceMemoryBarrierWithGroupSync" => barrier(device),
        "AllMemoryBarrier" | "AllMemoryBarrierWithGroupSync" => barrier(group | device),
        "NonUniformResourceIndex" => (Anything, UNARY, Core(CopyObject)),
        "CheckAccessFullyMapped" => (Anything, "bool uint", Core(ImageSparseTexelsResident)),
        "IsHelperLane" => (Anything, "bool", Core(IsHelperInvocationEXT)),
        "WaveGetLaneIndex" => (Anything, "uint", Input(BuiltIn::SubgroupLocalInvocationId)),
        "WaveGetLaneCount" => (Anything, "uint", Input(BuiltIn::SubgroupSize)),
        "WaveIsFirstLane" => (Anything, "bool", Wave(GroupNonUniformElect)),
        "WaveActiveAnyTrue" => (Anything, "bool bool", Wave(GroupNonUniformAny)),
        "WaveActiveAllTrue" => (Anything, "bool bool", Wave(GroupNonUniformAll)),
        "WaveActiveAllEqual" => (Anything, "bool* _*", Wave(GroupNonUniformAllEqual)),
        "WaveActiveBallot" => (Anything, "uint4 bool", WholeWave(GroupNonUniformBallot)),
        "WaveReadLaneAt" => (Anything, "_* _* uint", Wave(GroupNonUniformShuffle)),
        "WaveReadLaneFirst" => (Anything, UNARY, Wave(GroupNonUniformBroadcastFirst)),
        "WaveMatch" => (Numbers, "uint4 _*", WholeCore(GroupNonUniformPartitionEXT)),
        "WaveActiveSum" => active(Numbers, SUM),
        "WaveActiveProduct" => active(Numbers, PRODUCT),
        "WaveActiveMin" => active(Numbers, MIN),
        "WaveActiveMax" => active(Numbers, MAX),
        "WaveActiveBitAnd" => active(Integers, [GroupNonUniformBitwiseAnd; 3]),
        "WaveActiveBitOr" => active(Integers, [GroupNonUniformBitwiseOr; 3]),
        "WaveActiveBitXor" => active(Integers, [GroupNonUniformBitwiseXor; 3]),
        "WavePrefixSum" => (Numbers, UNARY, Reduction(SUM, ExclusiveScan)),
        "WavePrefixProduct" => (Numbers, UNARY, Reduction(PRODUCT, ExclusiveScan)),
        "WaveMultiPrefixSum" => within(Numbers, SUM),
        "WaveMultiPrefixProduct" => within(Numbers, PRODUCT),
        "WaveMultiPrefixBitAnd" => within(Integers, [GroupNonUniformBitwiseAnd; 3]),
        "WaveMultiPrefixBitOr" => within(Integers, [GroupNonUniformBitwiseOr; 3]),
        "WaveMultiPrefixBitXor" => within(Integers, [GroupNonUniformBitwiseXor; 3]),
        "WaveActiveCountBits" | "WavePrefixCountBits" => (Anything, "uint bool", Special),
        "WaveMultiPrefixCountBits" => {
            (Anything, "uint bool uint4", Formula("WaveMultiPrefixSum((uint)a, b)"))
        }
        "QuadReadLaneAt" => (Anything, "_* _* uint", Wave(GroupNonUniformQuadBroadcast)),
        "QuadReadAcrossX" => across("__quad_swap(a, 0)"),
        "QuadReadAcrossY" => across("__quad_swap(a, 1)"),
        "QuadReadAcrossDiagonal" => across("__quad_swap(a, 2)"),
        "__quad_swap" => (Anything, "_* _* uint", Wave(GroupNonUniformQuadSwap)),
        "QuadAny" => (Anything, "bool bool", Core(GroupNonUniformQuadAnyKHR)),
        "QuadAll" => (Anything, "bool bool", Core(GroupNonUniformQuadAllKHR)),
        _ => return None,
    })
}

/// What DXC has beyond these, by how the names start.
const LACKING: &str = "EvaluateAttribute GetAttributeAtVertex GetRenderTargetSample Process2DQuadTess \
    ProcessIsolineTess ProcessQuadTess ProcessTriTess Barrier TraceRay CallShader DispatchMesh DispatchRays \
    SetMeshOutputCounts ResourceDescriptorHeap SamplerDescriptorHeap RayQuery RayDesc RAY_FLAG_ \
    RaytracingAccelerationStructure BuiltInTriangleIntersectionAttributes RasterizerOrdered Feedback \
    TextureBuffer abort vk";

pub fn is_lacking(name: &str) -> bool {
    LACKING
        .split_whitespace()
        .any(|start| name == start || start.len() > "Barrier".len() && name.starts_with(start))
}

/// What is computed at once if the arguments are constants, so that literals stay literals.
pub fn fold(name: &str, x: &[f64]) -> Option<f64> {
    Some(match (name, x) {
        ("abs", &[a]) => a.abs(),
        ("acos", &[a]) => a.acos(),
        ("asin", &[a]) => a.asin(),
        ("atan", &[a]) => a.atan(),
        ("ceil", &[a]) => a.ceil(),
        ("cos", &[a]) => a.cos(),
        ("degrees", &[a]) => a.to_degrees(),
        ("exp", &[a]) => a.exp(),
        ("exp2", &[a]) => a.exp2(),
        ("floor", &[a]) => a.floor(),
        ("log", &[a]) => a.ln(),
        ("log2", &[a]) => a.log2(),
        ("radians", &[a]) => a.to_radians(),
        ("round", &[a]) => a.round_ties_even(),
        ("rsqrt", &[a]) => a.sqrt().recip(),
        ("sin", &[a]) => a.sin(),
        ("sqrt", &[a]) => a.sqrt(),
        ("tan", &[a]) => a.tan(),
        ("trunc", &[a]) => a.trunc(),
        ("min", &[a, b]) => a.min(b),
        ("max", &[a, b]) => a.max(b),
        ("pow", &[a, b]) if a > 0.0 => a.powf(b),
        ("clamp", &[a, low, high]) => a.max(low).min(high),
        _ => return None,
    })
}
