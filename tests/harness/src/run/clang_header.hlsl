// Stands in for Clang's hlsl.h: HLSL's type names, and the functions that Clang 22 has built-ins for.
#pragma once
namespace hlsl {

typedef int int32_t;
typedef unsigned uint, uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef float float32_t;
typedef double float64_t;
#ifdef __HLSL_ENABLE_16_BIT
typedef short int16_t;
typedef unsigned short uint16_t;
typedef half float16_t;
#define NARROW(...) __VA_ARGS__
#else
#define NARROW(...)
#endif

#define ROW(S, N) typedef matrix<S, N, 1> S##N##x1; typedef matrix<S, N, 2> S##N##x2; \
    typedef matrix<S, N, 3> S##N##x3; typedef matrix<S, N, 4> S##N##x4;
#define NAMES(S) typedef vector<S, 2> S##2; typedef vector<S, 3> S##3; typedef vector<S, 4> S##4; \
    ROW(S, 1) ROW(S, 2) ROW(S, 3) ROW(S, 4)
NAMES(bool) NAMES(int) NAMES(uint) NAMES(half) NAMES(float) NAMES(double) NAMES(int32_t) NAMES(uint32_t)
NAMES(int64_t) NAMES(uint64_t) NAMES(float32_t) NAMES(float64_t)
NARROW(NAMES(int16_t) NAMES(uint16_t) NAMES(float16_t))

// A list is a macro of a type T, its scalar S and its length N, which is empty for a scalar.
#define LENGTHS(LIST, S) LIST(S, S, ) LIST(S##2, S, 2) LIST(S##3, S, 3) LIST(S##4, S, 4)
#define FLOATS(LIST) LENGTHS(LIST, half) LENGTHS(LIST, float)
#define SIGNED(LIST) NARROW(LENGTHS(LIST, int16_t)) LENGTHS(LIST, int) LENGTHS(LIST, int64_t)
#define UNSIGNED(LIST) NARROW(LENGTHS(LIST, uint16_t)) LENGTHS(LIST, uint) LENGTHS(LIST, uint64_t)
#define NUMBERS(LIST) FLOATS(LIST) LENGTHS(LIST, double) SIGNED(LIST) UNSIGNED(LIST)

#define IS(NAME) __attribute__((clang_builtin_alias(__builtin_##NAME)))
#define WAVE(NAME) IS(hlsl_wave_##NAME) __attribute__((convergent))
#define PLAIN(T, NAME) IS(elementwise_##NAME) T NAME(T);
#define OWN(T, NAME) IS(hlsl_elementwise_##NAME) T NAME(T);

#define CHOOSE(C, R, A, B) template <typename T, int N> IS(hlsl_select) R select(C, A, B);
#define MANY(T) vector<T, N>
template <typename T> IS(hlsl_select) T select(bool, T, T);
CHOOSE(MANY(bool), MANY(T), MANY(T), MANY(T)) CHOOSE(MANY(bool), MANY(T), T, MANY(T))
CHOOSE(MANY(bool), MANY(T), MANY(T), T) CHOOSE(MANY(bool), MANY(T), T, T)
template <typename C, typename T, int N> MANY(T) select(MANY(C) where, MANY(T) yes, MANY(T) no) {
    MANY(bool) is_set = where;
    return __builtin_hlsl_select(is_set, yes, no);
}

#define OF_ANY(T, S, N) IS(hlsl_all) bool all(T); IS(hlsl_any) bool any(T); \
    WAVE(read_lane_at) T WaveReadLaneAt(T, uint);
#define OF_BOOLS(T, S, N) OF_ANY(T, S, N) IS(hlsl_and) T and(T, T); IS(hlsl_or) T or(T, T);
#define OF_NUMBERS(T, S, N) OF_ANY(T, S, N) IS(elementwise_min) T min(T, T); IS(elementwise_max) T max(T, T); \
    IS(hlsl_elementwise_clamp) T clamp(T, T, T); IS(hlsl_mad) T mad(T, T, T); IS(hlsl_dot) S dot(T, T); \
    IS(hlsl_elementwise_sign) int##N sign(T); WAVE(active_sum) T WaveActiveSum(T); \
    WAVE(active_min) T WaveActiveMin(T); WAVE(active_max) T WaveActiveMax(T);
LENGTHS(OF_BOOLS, bool) NUMBERS(OF_NUMBERS)

#define OF_INTEGERS(T, S, N) IS(hlsl_elementwise_firstbitlow) uint##N firstbitlow(T); \
    inline uint##N countbits(T x) { return __builtin_elementwise_popcount(x); } \
    inline uint##N firstbithigh(T x) { \
        uint##N from_top = __builtin_hlsl_elementwise_firstbithigh(x); \
        bool##N is_none = from_top == ~0u; \
        return select(is_none, from_top, uint(8 * sizeof(S) - 1) - from_top); \
    }
#define OF_SIGNED(T, S, N) OF_INTEGERS(T, S, N) PLAIN(T, abs)
#define OF_UNSIGNED(T, S, N) OF_INTEGERS(T, S, N) IS(elementwise_bitreverse) T reversebits(T); \
    inline T abs(T x) { return x; }
SIGNED(OF_SIGNED) UNSIGNED(OF_UNSIGNED)

#define OF_REALS(T, S, N) PLAIN(T, abs) OWN(T, rcp) OWN(T, saturate)
#define OF_DOUBLES(T, S, N) OF_REALS(T, S, N) IS(hlsl_asdouble) T asdouble(uint##N, uint##N); \
    IS(hlsl_elementwise_splitdouble) void asuint(T, out uint##N, out uint##N);
#define OF_FLOATS(T, S, N) OF_REALS(T, S, N) PLAIN(T, acos) PLAIN(T, asin) PLAIN(T, atan) PLAIN(T, ceil) \
    PLAIN(T, cos) PLAIN(T, cosh) PLAIN(T, exp) PLAIN(T, exp2) PLAIN(T, floor) PLAIN(T, log) PLAIN(T, log10) \
    PLAIN(T, log2) PLAIN(T, sin) PLAIN(T, sinh) PLAIN(T, sqrt) PLAIN(T, tan) PLAIN(T, tanh) PLAIN(T, trunc) \
    OWN(T, degrees) OWN(T, radians) OWN(T, frac) OWN(T, rsqrt) \
    OWN(T, ddx_coarse) OWN(T, ddy_coarse) OWN(T, ddx_fine) OWN(T, ddy_fine) \
    IS(hlsl_elementwise_ddx_coarse) T ddx(T); IS(hlsl_elementwise_ddy_coarse) T ddy(T); \
    IS(elementwise_roundeven) T round(T); IS(elementwise_atan2) T atan2(T, T); IS(elementwise_pow) T pow(T, T); \
    IS(hlsl_lerp) T lerp(T, T, T); IS(hlsl_step) T step(T, T); IS(hlsl_normalize) T normalize(T); \
    IS(hlsl_elementwise_isinf) bool##N isinf(T); IS(hlsl_elementwise_isnan) bool##N isnan(T); \
    inline S length(T x) { return sqrt(dot(x, x)); } \
    inline S distance(T a, T b) { return length(a - b); } \
    inline T ldexp(T x, T power) { return x * exp2(power); } \
    inline T fmod(T x, T y) { T part = frac(abs(x / y)); bool##N flip = x / y < 0; return y * select(flip, (T)-part, part); } \
    inline T fwidth(T x) { return abs(ddx(x)) + abs(ddy(x)); } \
    inline T reflect(T ray, T normal) { return ray - normal * (dot(ray, normal) * 2); } \
    inline T faceforward(T normal, T ray, T side) { return dot(ray, side) < 0 ? normal : -normal; } \
    inline T refract(T ray, T normal, S ratio) { \
        S cosine = dot(ray, normal), square = 1 - ratio * ratio * (1 - cosine * cosine); \
        return square < 0 ? (T)0 : ray * ratio - normal * (ratio * cosine + sqrt(square)); \
    } \
    inline T smoothstep(T low, T high, T x) { T t = saturate((x - low) / (high - low)); return t * t * (3 - 2 * t); }
LENGTHS(OF_DOUBLES, double) FLOATS(OF_FLOATS)

#define BITS(NAME, TO, T) inline TO NAME(T x) { return __builtin_bit_cast(TO, x); }
// Clang's own are templates, which a matrix cannot call.
#define WORDS(NAME, TO) template <typename T> TO NAME(T x) { return __builtin_bit_cast(TO, x); } \
    template <typename T, int N> MANY(TO) NAME(MANY(T) x) { return __builtin_bit_cast(MANY(TO), x); }
WORDS(asfloat, float) WORDS(asint, int) WORDS(asuint, uint)
#define OF_HALVES(T, S, N) BITS(asint16, int16_t##N, T) BITS(asuint16, uint16_t##N, T)
#define OF_PACKED(T, S, N) IS(hlsl_elementwise_f16tof32) float##N f16tof32(T);
LENGTHS(OF_PACKED, uint)
NARROW(LENGTHS(OF_HALVES, half) LENGTHS(OF_HALVES, int16_t) LENGTHS(OF_HALVES, uint16_t))

IS(hlsl_crossf16) half3 cross(half3, half3);
IS(hlsl_crossf32) float3 cross(float3, float3);
IS(hlsl_adduint64) uint2 AddUint64(uint2, uint2);
IS(hlsl_adduint64) uint4 AddUint64(uint4, uint4);
IS(hlsl_dot4add_i8packed) int dot4add_i8packed(uint, uint, int);
IS(hlsl_dot4add_u8packed) uint dot4add_u8packed(uint, uint, uint);
inline float dot2add(half2 a, half2 b, float sum) { return __builtin_dx_dot2add(a, b, sum); }
inline int4 D3DCOLORtoUBYTE4(float4 color) { return color.zyxw * 255.001953f; }
IS(hlsl_resource_nonuniformindex) uint NonUniformResourceIndex(uint);
IS(hlsl_group_memory_barrier_with_group_sync) __attribute__((convergent)) void GroupMemoryBarrierWithGroupSync();
WAVE(active_all_true) bool WaveActiveAllTrue(bool);
WAVE(active_any_true) bool WaveActiveAnyTrue(bool);
WAVE(active_ballot) uint4 WaveActiveBallot(bool);
WAVE(active_count_bits) uint WaveActiveCountBits(bool);
WAVE(get_lane_count) uint WaveGetLaneCount();
WAVE(get_lane_index) uint WaveGetLaneIndex();
WAVE(is_first_lane) bool WaveIsFirstLane();

} // namespace hlsl
