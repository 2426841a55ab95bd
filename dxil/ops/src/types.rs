//! The types in op signatures: as the table states them, and as one overload resolves them.

use crate::{List, Scalar, Text};
use std::fmt;

/// The type of an operand, a result or a struct field. It may depend on the overload.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// A pointer to a scalar, in address space 0.
    Pointer(Scalar),
    /// The overload itself: `T` in op files.
    Overload,
    /// The element of a vector overload.
    Element,
    /// This scalar, or a vector of it that is as long as a vector overload.
    Lanes(Scalar),
    /// A [`Struct`], by its name.
    Struct(Text),
    /// One of [`Op::further_overloads`](crate::Op::further_overloads), counted from 1.
    Further(u8),
    /// A pointer into groupshared memory, to such an overload.
    Shared(u8),
    /// A vector of this length, of a scalar or else of the overload.
    Vector(Option<Scalar>, u32),
}

/// What a further overload of an op may be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OverloadSet {
    pub scalars: List<Scalar>,
    /// The elements of vectors.
    pub vectors: List<Scalar>,
    pub matrix: bool,
}

impl OverloadSet {
    pub fn contains(&self, overload: Overload<'_>) -> bool {
        match overload {
            Overload::Scalar(scalar) => self.scalars.contains(&scalar),
            Overload::Vector(scalar, _) => self.vectors.contains(&scalar),
            Overload::Matrix(_) => self.matrix,
            Overload::None | Overload::Struct(_) => false,
        }
    }
}

/// What the name of a matrix's type starts with. Its shape follows.
pub const MATRIX_TYPE: &str = "dx.types.LinAlgMatrix";

/// One of the `dx.types` structs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Struct {
    /// The name after `dx.types.`, such as `ResRet`.
    pub name: Text,
    pub doc: Text,
    pub fields: List<Operand>,
    /// What stands between the name and an overload's suffix: a dot, or nothing.
    pub separator: Text,
    /// The struct is one row of a constant buffer: its only field repeats to fill 16 bytes.
    pub fills_row: bool,
}

impl Struct {
    /// Whether each overload has a struct of its own, named with the overload's suffix.
    pub fn is_overloaded(&self) -> bool {
        self.fields.iter().any(|field| field.ty == Type::Overload)
    }

    /// Whether it is opaque, as a hit object is, and no resource.
    pub fn is_object(&self) -> bool {
        matches!(self.fields[..], [Operand { ty: Type::Pointer(_), .. }]) && self.name != "Handle"
    }
}

/// A named operand of an op, or a field of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    pub name: Text,
    pub ty: Type,
    /// Only a constant is allowed here.
    pub constant: bool,
}

/// What a call puts in place of [`Type::Overload`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overload<'a> {
    /// For an op that has no overloads.
    None,
    Scalar(Scalar),
    /// A vector with this element and length.
    Vector(Scalar, u32),
    /// A struct of the shader's own, by its LLVM name.
    Struct(&'a str),
    /// A matrix, by its shape: `C8M4N4U0S0` gives its component type, rows, columns, use and scope.
    Matrix(&'a str),
}

impl<'a> Overload<'a> {
    /// The scalar, vector or matrix that one part of a function's name stands for.
    pub fn named(part: &'a str) -> Option<Self> {
        let vector = || {
            let rest = part.strip_prefix('v')?;
            let (length, element) = rest.split_at(rest.find(['f', 'i'])?);
            Some(Self::Vector(Scalar::from_name(element)?, length.parse().ok()?))
        };
        let matrix = || part.strip_prefix('m').filter(|shape| matrix_shape(shape).is_some());
        Scalar::from_name(part).map(Self::Scalar).or_else(vector).or(matrix().map(Self::Matrix))
    }

    /// What ends the name of the function, dot included: `.f32`, `.v4i32`, `.struct.Payload`.
    pub fn suffix(self) -> String {
        match self {
            Self::None => String::new(),
            Self::Scalar(scalar) => [".", scalar.name()].concat(),
            Self::Vector(scalar, length) => format!(".v{length}{}", scalar.name()),
            Self::Struct(name) => format!(".{name}"),
            Self::Matrix(shape) => format!(".m{shape}"),
        }
    }
}

/// The five numbers of an [`Overload::Matrix`].
pub fn matrix_shape(shape: &str) -> Option<[u32; 5]> {
    let numbers = shape.split(char::is_alphabetic).skip(1).map(|number| number.parse().ok());
    let numbers @ [c, m, n, u, s] = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    (shape == format!("C{c}M{m}N{n}U{u}S{s}")).then_some(numbers)
}

/// A [`Type`] with the overload filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ValueType {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u32),
    Pointer(Scalar),
    /// A pointer into groupshared memory.
    Shared(Box<ValueType>),
    /// A `dx.types` struct under its full name, such as `dx.types.ResRet.f32`.
    Struct {
        name: String,
        fields: Vec<ValueType>,
    },
    /// The struct that [`Overload::Struct`] names, or a pointer to it.
    UserStruct {
        name: String,
        pointer: bool,
    },
}

/// The declaration that a call to an op needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// Such as `dx.op.unary.f32`.
    pub name: String,
    pub result: ValueType,
    /// The opcode's `i32`, then the op's operands.
    pub parameters: Vec<ValueType>,
}

/// The spelling in the grammar and the op reference.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Pointer(scalar) => write!(f, "{}*", scalar.name()),
            Self::Overload => f.write_str("T"),
            Self::Element => f.write_str("Element"),
            Self::Lanes(scalar) => write!(f, "Lanes<{}>", scalar.name()),
            Self::Struct(name) => write!(f, "dx.types.{name}"),
            Self::Further(position) => write!(f, "T{position}"),
            Self::Shared(position) => write!(f, "groupshared T{position}*"),
            Self::Vector(element, length) => {
                write!(f, "<{length} x {}>", element.map_or("T", Scalar::name))
            }
        }
    }
}

/// LLVM 3.7's spelling.
impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Scalar(Scalar::F16) => f.write_str("half"),
            Self::Scalar(Scalar::F32) => f.write_str("float"),
            Self::Scalar(Scalar::F64) => f.write_str("double"),
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Vector(scalar, length) => write!(f, "<{length} x {}>", Self::Scalar(*scalar)),
            Self::Pointer(scalar) => write!(f, "{}*", Self::Scalar(*scalar)),
            Self::Shared(pointee) => write!(f, "{pointee} addrspace(3)*"),
            Self::Struct { name, .. } => write!(f, "%{name}"),
            Self::UserStruct { name, pointer } => {
                write!(f, "%{name}{}", if *pointer { "*" } else { "" })
            }
        }
    }
}
