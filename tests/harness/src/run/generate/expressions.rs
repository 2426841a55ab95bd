//! Random expressions without side effects, made from patterns.
//!
//! In a pattern `$u`, `$i`, `$f`, `$l`, `$s`, `$y` and `$b` stand for new operands of a type, and `$0`
//! and `$1` repeat the first two. Many patterns are idioms that LLVM turns into intrinsics.

use super::Generator;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ty {
    Bool,
    Uint,
    Int,
    Float,
    Long,
    Short,
    Byte,
}

/// Each type's letter in patterns, its name, the prefix of its vectors, and its patterns.
const TYPES: [(Ty, char, &str, &str, &[&str]); 7] = [
    (Ty::Bool, 'b', "bool", "b", BOOL),
    (Ty::Uint, 'u', "uint", "u", UINT),
    (Ty::Int, 'i', "int", "i", INT),
    (Ty::Float, 'f', "float", "", FLOAT),
    (Ty::Long, 'l', "uint64_t", "u64", LONG),
    (Ty::Short, 's', "int16_t", "i16", SHORT),
    (Ty::Byte, 'y', "uint8_t", "u8", BYTE),
];

const BOOL: &[&str] = &[
    "$u < $u",
    "($u & 1u) == 0u",
    "($u & 3u) != 1u",
    "$u % 3u == 0u",
    "$i >= $i",
    "$i < 0",
    "$f > $f",
    "$f <= $f",
    "$f == $f",
    "$b && $b",
    "$b || $b",
    "$b ^^ $b",
    "!$b",
    "any(lessThan(uvec3($u, $u, $u), uvec3($0 >> 1, 9u, $1 ^ 5u)))",
    "all(notEqual(ivec2($i, $i) & 3, ivec2(1, 2)))",
];

const UINT: &[&str] = &[
    "$u + $u",
    "$u - $u",
    "$u * $u",
    "$u ^ $u",
    "$u & $u",
    "$u | $u",
    "~$u",
    "$u * $u + $u",
    "$u / (($u & 255u) + 1u)",
    "$u % ($u | 1u)",
    "$u / 7u",
    "$u << ($u & 31u)",
    "$u >> ($u & 31u)",
    "($u << 7) | ($0 >> 25)",
    "($u << ($u & 31u)) | ($0 >> (-$1 & 31u))",
    "($u << 24) | (($0 & 0xff00u) << 8) | (($0 >> 8) & 0xff00u) | ($0 >> 24)",
    "$u > $u ? $0 - $1 : 0u",
    "$u + $u < $0 ? ~0u : $0 + $1",
    "$b ? $u : $u",
    "min($u, $u)",
    "max($u, $u)",
    "bitfieldExtract($u, $i & 15, int($u % 17u))",
    "bitfieldExtract($u, 0, int($u % 33u))",
    "bitfieldInsert($u, $u, $i & 15, int($u % 17u))",
    "bitfieldReverse($u)",
    "uint($i)",
    "uint($b)",
    "uint(abs($f))",
    "floatBitsToUint($f + 64.0)",
    "packHalf2x16(vec2($f, $f) + 64.0)",
    "(uvec3($u, $u, 3u) * uvec3(5u, $u, 7u)).zxy[$u % 3u]",
];

const INT: &[&str] = &[
    "$i + $i",
    "$i - $i",
    "$i * $i",
    "-$i",
    "$i / (($i & 63) + 1)",
    "$i / (-2 - ($i & 63))",
    "$i / 4",
    "($i & 0x7fffffff) % (($i & 63) + 1)",
    "$i >> ($u & 31u)",
    "($i << 24) >> 24",
    "abs($i | 1)",
    "sign($i)",
    "int($i > $i) - int($0 < $1)",
    "$i < $i ? $0 : $1",
    "clamp($i, -100, 1000)",
    "max($i, $i)",
    "findLSB($u)",
    "findMSB($u)",
    // Lavapipe folds `findMSB(-1)` wrongly. tests/run/traps/bit_scans.test has that value.
    "findMSB($i & -2)",
    "bitCount($u)",
    "bitfieldExtract($i, $i & 15, int($u % 17u))",
    "int($u)",
    "int($f)",
];

/// An operand has at most 5 bits before the point and 2 after it, so three may be multiplied.
const FLOAT: &[&str] = &[
    "$f + $f",
    "$f - $f",
    "$f * $f",
    "$f * $f - $f",
    "fma($f, $f, $f)",
    "$f * 0.5",
    "-$f",
    "abs($f)",
    "sign($f) * $f",
    "$f < 0.0 ? -abs($f) : abs($1)",
    "min($f, $f)",
    "max($f, $f)",
    "clamp($f, 0.0, 1.0)",
    "floor($f)",
    "ceil($f)",
    "trunc($f)",
    "roundEven($f)",
    "fract($f)",
    "step($f, $f)",
    "mix($f, $f, 0.25)",
    "ldexp($f, $i & 3)",
    "$b ? $f : $f",
    "dot(vec3($f, $f, 0.5), vec3(2.0, $f, $0))",
    "cross(vec3($f, 1.0, $f), vec3(0.5, $f, -2.0))[$u % 3u]",
    "(mat2($f, 1.0, $f, -0.5) * vec2($f, 3.0))[$u & 1u]",
    "determinant(mat2($f, $f, 1.5, $f))",
    "float($u & 31u)",
    "float($i >> 27)",
];

const LONG: &[&str] = &[
    "$l + $l",
    "$l - $l",
    "$l * $l",
    "$l ^ ($l >> ($u & 63u))",
    "$l << ($u & 63u)",
    "$l / ($l | 1ul)",
    "($l << 32) | ($0 >> 32)",
    "min($l, $l)",
    "uint64_t(int64_t($i) * int64_t($i))",
    "uint64_t($u) * uint64_t($u)",
    "pack64(uvec2($u, $u))",
];

const SHORT: &[&str] =
    &["$s + $s", "$s * $s", "$s - $s", "$s >> ($u & 15u)", "$s / 5s", "max($s, $s)", "int16_t($i)"];

const BYTE: &[&str] = &[
    "$y + $y",
    "$y * $y",
    "$y >> ($u & 7u)",
    "$y / ($y | uint8_t(1))",
    "min($y, $y)",
    "uint8_t(int8_t($y) >> 2)",
    "uint8_t($u)",
];

const WAVE: &[(Ty, &str)] = &[
    (Ty::Uint, "subgroupAdd($u)"),
    (Ty::Uint, "subgroupXor($u)"),
    (Ty::Uint, "subgroupOr($u)"),
    (Ty::Uint, "subgroupMax($u)"),
    (Ty::Uint, "subgroupExclusiveAdd($u)"),
    (Ty::Uint, "subgroupInclusiveMul($u)"),
    (Ty::Uint, "subgroupBroadcastFirst($u)"),
    (Ty::Uint, "subgroupBallot($b).x"),
    (Ty::Uint, "subgroupBallot(true).x"),
    (Ty::Uint, "subgroupBallotExclusiveBitCount(subgroupBallot($b))"),
    (Ty::Int, "subgroupMin($i)"),
    (Ty::Int, "subgroupInclusiveAdd($i)"),
    (Ty::Int, "subgroupInclusiveMax($i)"),
    (Ty::Float, "subgroupAdd($f)"),
    (Ty::Float, "subgroupMax($f)"),
    (Ty::Bool, "subgroupElect()"),
    (Ty::Bool, "subgroupAny($b)"),
    (Ty::Bool, "subgroupAll($b)"),
    (Ty::Bool, "subgroupAllEqual($u & 8u)"),
];

impl Ty {
    pub fn name(self) -> &'static str {
        TYPES[self as usize].2
    }

    pub fn prefix(self) -> &'static str {
        TYPES[self as usize].3
    }
}

/// `value`, which has type `from`, as a `to`. Floats are tame before and after.
pub(super) fn convert(value: String, from: Ty, to: Ty) -> String {
    match (from, to) {
        _ if from == to => value,
        (Ty::Float, _) => convert(format!("int({value} * 4.0)"), Ty::Int, to),
        (Ty::Long, _) => convert(format!("uint({value} + ({value} >> 32))"), Ty::Uint, to),
        (_, Ty::Float) => format!("(float(int({value}) & 255) * 0.25 - 32.0)"),
        (_, Ty::Bool) => format!("((int({value}) & 1) == 1)"),
        _ => format!("{}({value})", to.name()),
    }
}

impl Generator {
    pub(super) fn number_type(&mut self) -> Ty {
        self.pick(&self.types.clone())
    }

    pub(super) fn expression(&mut self, ty: Ty, depth: usize) -> String {
        if depth == 0 || (ty != Ty::Bool && self.chance(20)) {
            return self.leaf(ty, depth);
        }
        let other = self.number_type();
        if other != ty && other as usize >= Ty::Long as usize {
            let value = self.expression(other, depth - 1);
            return convert(value, other, ty);
        }
        let waves: Vec<_> = WAVE.iter().filter(|(own, _)| self.waves && *own == ty).collect();
        let is_wave = !waves.is_empty() && self.chance(20);
        let pattern = if is_wave { self.pick(&waves).1 } else { self.pick(TYPES[ty as usize].4) };
        let value = self.expand(pattern, depth - 1);
        format!("{}({value})", if ty == Ty::Float { "tame" } else { "" })
    }

    pub(super) fn expand(&mut self, pattern: &str, depth: usize) -> String {
        let mut operands = Vec::new();
        let mut pieces = pattern.split('$');
        let mut text = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let (letter, rest) = piece.split_at(1);
            let operand = match TYPES.iter().find(|row| letter.starts_with(row.1)) {
                Some(row) => {
                    operands.push(self.expression(row.0, depth));
                    operands.len() - 1
                }
                None => usize::from(letter == "1"),
            };
            text.extend([&operands[operand], rest]);
        }
        text
    }

    fn leaf(&mut self, ty: Ty, depth: usize) -> String {
        if ty != Ty::Bool && self.chance(20) {
            return self.constant(ty);
        }
        // The first places are buffers. Variables make longer chains of dependence, and cost less to compile.
        let first = if self.chance(20) { 0 } else { 5 };
        let place = first + self.random.below(self.places.len() - first);
        let place = self.places[place].clone();
        let (path, own) = self.path(&place, depth);
        let tamed = place.raw && own == Ty::Float;
        convert(if tamed { format!("tame({path} * 32.0)") } else { path }, own, ty)
    }

    fn constant(&mut self, ty: Ty) -> String {
        if ty == Ty::Float {
            return format!("({:?})", self.random.below(65) as f32 * 0.25 - 8.0);
        }
        let any = self.random.bits() as u32;
        let edges = [0, 1, 2, 31, 255, 0xffff, 0x7fff_ffff, 0x8000_0000, u32::MAX, any, any % 20];
        convert(format!("{}u", self.pick(&edges)), Ty::Uint, ty)
    }
}
