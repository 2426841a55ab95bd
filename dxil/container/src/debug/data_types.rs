//! Types as a source declares them, for reflection and for variables.

use rustc_hash::FxHashMap;

use crate::enums::ComponentType;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DataId(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    Number(Number),
    /// The length is 0 where it is not known, and the stride outside buffers.
    Array {
        element: DataId,
        length: u32,
        stride: u32,
    },
    Struct {
        name: String,
        members: Vec<Member>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub scalar: ComponentType,
    /// A scalar of 16 bits that is stored in 32.
    pub is_minimum: bool,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u32),
    /// `stride` lies between the vectors that are stored, and is 0 if it is Direct3D's.
    Matrix {
        rows: u32,
        columns: u32,
        row_major: bool,
        stride: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: String,
    pub ty: DataId,
    /// In bytes, and 0 outside buffers.
    pub offset: u32,
}

/// Holds each type once. A type names only earlier ones.
#[derive(Clone, Debug, Default)]
pub struct DataTypes {
    /// Each with the count and the bits of its scalars, which saturate, and with its depth.
    all: Vec<(DataType, [u32; 2], u32)>,
    ids: FxHashMap<DataType, DataId>,
}

impl std::ops::Index<DataId> for DataTypes {
    type Output = DataType;

    fn index(&self, id: DataId) -> &DataType {
        &self.all[id.0 as usize].0
    }
}

impl DataTypes {
    pub fn add(&mut self, ty: DataType) -> DataId {
        if let Some(&known) = self.ids.get(&ty) {
            return known;
        }
        let size_of = |id: DataId| self.all[id.0 as usize].1;
        let size = match &ty {
            DataType::Number(number) => {
                [1, 8 * number.bytes()].map(|it| it.saturating_mul(number.shape.scalars()))
            }
            DataType::Array { element, length, .. } => {
                size_of(*element).map(|it| it.saturating_mul(*length))
            }
            DataType::Struct { members, .. } => [0, 1]
                .map(|at| members.iter().map(|it| size_of(it.ty)[at]).fold(0, u32::saturating_add)),
        };
        let inner = match &ty {
            DataType::Number(_) => None,
            DataType::Array { element, .. } => Some(self.depth(*element)),
            DataType::Struct { members, .. } => members.iter().map(|it| self.depth(it.ty)).max(),
        };
        let id = DataId(self.all.len() as u32);
        self.all.push((ty.clone(), size, inner.map_or(0, |depth| depth + 1)));
        self.ids.insert(ty, id);
        id
    }

    pub fn scalars(&self, ty: DataId) -> u32 {
        self.all[ty.0 as usize].1[0]
    }

    /// How many arrays and structs lie around its innermost number.
    pub fn depth(&self, ty: DataId) -> u32 {
        self.all[ty.0 as usize].2
    }

    /// With no padding between its scalars.
    pub fn bits(&self, ty: DataId) -> u32 {
        self.all[ty.0 as usize].1[1]
    }

    /// The type of a member, an element, a row or a component, and how many scalars come before it.
    pub fn part(&mut self, ty: DataId, index: u32) -> Option<(DataId, u32)> {
        let (part, count) = match self[ty] {
            DataType::Struct { ref members, .. } => {
                let (member, before) = members.get(..=index as usize)?.split_last()?;
                let before = before.iter().map(|it| self.scalars(it.ty));
                return Some((member.ty, before.fold(0, u32::saturating_add)));
            }
            DataType::Array { element, length, .. } => (element, length),
            DataType::Number(number) => {
                let (shape, count) = match number.shape {
                    Shape::Scalar => return None,
                    Shape::Vector(length) => (Shape::Scalar, length),
                    Shape::Matrix { rows, columns, .. } => (Shape::Vector(columns), rows),
                };
                (self.add(DataType::Number(Number { shape, ..number })), count)
            }
        };
        (index < count).then(|| (part, self.scalars(part).saturating_mul(index)))
    }

    /// One scalar of a type, counting a matrix by rows, and how many bits come before it.
    pub(super) fn scalar_at(&self, mut ty: DataId, mut index: u32) -> Option<(Number, u32)> {
        let mut bits = 0;
        while index < self.scalars(ty) {
            match &self[ty] {
                DataType::Number(it) => return Some((*it, bits + 8 * it.bytes() * index)),
                &DataType::Array { element, .. } => {
                    bits += index / self.scalars(element) * self.bits(element);
                    (ty, index) = (element, index % self.scalars(element));
                }
                DataType::Struct { members, .. } => {
                    for member in members {
                        ty = member.ty;
                        let Some(later) = index.checked_sub(self.scalars(ty)) else { break };
                        (index, bits) = (later, bits + self.bits(ty));
                    }
                }
            }
        }
        None
    }
}

impl Shape {
    pub fn scalars(self) -> u32 {
        match self {
            Self::Scalar => 1,
            Self::Vector(length) => length,
            Self::Matrix { rows, columns, .. } => rows.saturating_mul(columns),
        }
    }
}

/// HLSL's names.
const SCALARS: [(&str, ComponentType, bool); 13] = [
    ("bool", ComponentType::I1, false),
    ("int16_t", ComponentType::I16, false),
    ("uint16_t", ComponentType::U16, false),
    ("float16_t", ComponentType::F16, false),
    ("int64_t", ComponentType::I64, false),
    ("uint64_t", ComponentType::U64, false),
    ("double", ComponentType::F64, false),
    ("int", ComponentType::I32, false),
    ("uint", ComponentType::U32, false),
    ("float", ComponentType::F32, false),
    ("min16int", ComponentType::I16, true),
    ("min16uint", ComponentType::U16, true),
    ("min16float", ComponentType::F16, true),
];

impl Number {
    /// From HLSL's spelling, as in `bool`, `min16float3` or `row_major int1x4`.
    pub fn parse(text: &str) -> Option<Self> {
        let name = text.trim_start_matches("row_major ");
        let (rest, scalar, is_minimum) = SCALARS
            .iter()
            .find_map(|&(known, scalar, min)| Some((name.strip_prefix(known)?, scalar, min)))?;
        let count = |digit: u8| u32::from(digit - b'0');
        let shape = match *rest.as_bytes() {
            [] => Shape::Scalar,
            [length @ b'1'..=b'4'] => Shape::Vector(count(length)),
            [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                let (rows, columns) = (count(rows), count(columns));
                Shape::Matrix { rows, columns, row_major: name != text, stride: 0 }
            }
            _ => return None,
        };
        Some(Self { scalar, is_minimum, shape })
    }

    /// Of one scalar.
    pub(super) fn bytes(self) -> u32 {
        match self.scalar {
            scalar if scalar.is_64_bit() => 8,
            scalar if scalar.is_16_bit() && !self.is_minimum => 2,
            _ => 4,
        }
    }

    pub(super) fn scalar_name(self) -> &'static str {
        let is_it = |it: &&(_, _, _)| (it.1, it.2) == (self.scalar, self.is_minimum);
        SCALARS.iter().find(is_it).map_or("", |it| it.0)
    }

    /// LLVM's type for one scalar in memory.
    pub(super) fn stored_type(self) -> dxilc_bitcode::TypeId {
        use dxilc_bitcode::TypeId;
        match (self.scalar.is_float(), self.bytes()) {
            (true, 2) => TypeId::HALF,
            (true, 4) => TypeId::FLOAT,
            (true, _) => TypeId::DOUBLE,
            (false, 2) => TypeId::I16,
            (false, 4) => TypeId::I32,
            (false, _) => TypeId::I64,
        }
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.scalar_name())?;
        match self.shape {
            Shape::Scalar => Ok(()),
            Shape::Vector(length) => write!(f, "{length}"),
            Shape::Matrix { rows, columns, .. } => write!(f, "{rows}x{columns}"),
        }
    }
}
