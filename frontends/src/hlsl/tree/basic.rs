//! HLSL's basic types, and their values while they are constants.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Bool,
    Int,
    Uint,
    Float,
}

/// Of two widths in one expression, the later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Width {
    /// A number without a suffix, which takes the type of what it meets. Until then it has 64 bits.
    Literal,
    /// `min16float` and the like, which are computed with 32 bits.
    Minimum,
    Short,
    /// `half` where it has 32 bits.
    Partial,
    Word,
    Long,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Basic {
    pub family: Family,
    pub width: Width,
}

impl Basic {
    pub const BOOL: Self = Self::new(Family::Bool, Width::Word);
    pub const INT: Self = Self::new(Family::Int, Width::Word);
    pub const UINT: Self = Self::new(Family::Uint, Width::Word);
    pub const FLOAT: Self = Self::new(Family::Float, Width::Word);
    pub const LITERAL_INT: Self = Self::new(Family::Int, Width::Literal);
    pub const LITERAL_FLOAT: Self = Self::new(Family::Float, Width::Literal);

    pub const fn new(family: Family, width: Width) -> Self {
        Self { family, width }
    }

    pub fn named(name: &str, has_16_bits: bool) -> Option<Self> {
        use {Family::*, Width::*};
        let narrow = |otherwise| if has_16_bits { Short } else { otherwise };
        let (family, width) = match name {
            "bool" => (Bool, Word),
            "int" | "int32_t" => (Int, Word),
            "uint" | "dword" | "uint32_t" | "int8_t4_packed" | "uint8_t4_packed" => (Uint, Word),
            "float" | "float32_t" => (Float, Word),
            "double" | "float64_t" => (Float, Long),
            "int64_t" => (Int, Long),
            "uint64_t" => (Uint, Long),
            "half" => (Float, narrow(Partial)),
            "min16float" | "min10float" => (Float, narrow(Minimum)),
            "min16int" | "min12int" => (Int, narrow(Minimum)),
            "min16uint" => (Uint, narrow(Minimum)),
            "float16_t" if has_16_bits => (Float, Short),
            "int16_t" if has_16_bits => (Int, Short),
            "uint16_t" if has_16_bits => (Uint, Short),
            _ => return None,
        };
        Some(Self { family, width })
    }

    pub fn bits(self) -> u32 {
        match self.width {
            Width::Short => 16,
            Width::Literal | Width::Long => 64,
            _ => 32,
        }
    }

    pub fn is_float(self) -> bool {
        self.family == Family::Float
    }

    pub fn is_integer(self) -> bool {
        matches!(self.family, Family::Int | Family::Uint)
    }

    pub fn is_literal(self) -> bool {
        self.width == Width::Literal
    }

    /// What a literal is where nothing else decides.
    pub fn settled(self) -> Self {
        if self.is_literal() { Self { width: Width::Word, ..self } } else { self }
    }

    /// The type in which values of the two types are combined.
    pub fn common(self, other: Self) -> Self {
        use Family::*;
        match (self.family, other.family) {
            _ if self == other => self,
            _ if self.is_literal() && other.is_literal() => Self::LITERAL_FLOAT,
            (Bool, _) => other.settled(),
            (_, Bool) => self.settled(),
            (Float, Int | Uint) => self.settled(),
            (Int | Uint, Float) => other.settled(),
            (first, second) => {
                Self::new(if second == Uint { Uint } else { first }, self.width.max(other.width))
            }
        }
    }
}

impl fmt::Display for Basic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = ["bool", "int", "uint", "float"][self.family as usize];
        match (self.family, self.width) {
            (_, Width::Literal | Width::Word) => f.write_str(family),
            (_, Width::Minimum) => write!(f, "min16{family}"),
            (Family::Float, Width::Long) => f.write_str("double"),
            (Family::Float, _) => f.write_str("half"),
            _ => write!(f, "{family}{}_t", self.bits()),
        }
    }
}

/// A value within the range and precision of its [`Basic`] type. A `bool` is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Number {
    Int(i128),
    Float(f64),
}

impl Number {
    pub fn truth(value: bool) -> Self {
        Self::Int(value.into())
    }

    pub fn is_true(self) -> bool {
        self.as_float() != 0.0
    }

    pub fn as_float(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    pub fn as_int(self) -> i128 {
        match self {
            Self::Int(value) => value,
            Self::Float(value) => value as i128,
        }
    }

    /// An integer wraps around, and a float that becomes one stops at the ends of the range.
    pub fn to(self, basic: Basic) -> Self {
        let count = 1i128 << basic.bits();
        let least = if basic.family == Family::Int { -count / 2 } else { 0 };
        match (basic.family, self) {
            (Family::Bool, _) => Self::truth(self.is_true()),
            (Family::Float, _) => Self::Float(match basic.bits() {
                16 => half::f16::from_f64(self.as_float()).to_f64(),
                32 => (self.as_float() as f32).into(),
                _ => self.as_float(),
            }),
            (_, Self::Float(_)) => Self::Int(self.as_int().clamp(least, least + count - 1)),
            (_, Self::Int(value)) => Self::Int(value.wrapping_sub(least).rem_euclid(count) + least),
        }
    }

    pub fn bits(self, basic: Basic) -> u64 {
        match (self, basic.bits()) {
            (Self::Int(value), _) => value as u64,
            (Self::Float(value), 16) => half::f16::from_f64(value).to_bits().into(),
            (Self::Float(value), 32) => (value as f32).to_bits().into(),
            (Self::Float(value), _) => value.to_bits(),
        }
    }
}
