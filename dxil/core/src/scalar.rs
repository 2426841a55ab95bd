//! Single numbers.

/// The kind of a number, whatever its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ScalarKind {
    Bool,
    Int,
    Uint,
    Float,
}

/// A number type of DXIL, where integers have no sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    F16,
    F32,
    F64,
    I1,
    I8,
    I16,
    I32,
    I64,
}

impl Scalar {
    pub const ALL: [Scalar; 8] =
        [Self::F16, Self::F32, Self::F64, Self::I1, Self::I8, Self::I16, Self::I32, Self::I64];

    /// The name in op files, which is also the suffix of an overload.
    pub const fn name(self) -> &'static str {
        ["f16", "f32", "f64", "i1", "i8", "i16", "i32", "i64"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|scalar| scalar.name() == name)
    }

    pub const fn bits(self) -> u32 {
        [16, 32, 64, 1, 8, 16, 32, 64][self as usize]
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }
}
