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
}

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
}

impl Overload<'_> {
    /// What ends the name of the function, dot included: `.f32`, `.v4i32`, `.struct.Payload`.
    pub fn suffix(self) -> String {
        match self {
            Self::None => String::new(),
            Self::Scalar(scalar) => [".", scalar.name()].concat(),
            Self::Vector(scalar, length) => format!(".v{length}{}", scalar.name()),
            Self::Struct(name) => format!(".{name}"),
        }
    }
}

/// A [`Type`] with the overload filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ValueType {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u32),
    Pointer(Scalar),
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
            Self::Struct { name, .. } => write!(f, "%{name}"),
            Self::UserStruct { name, pointer } => {
                write!(f, "%{name}{}", if *pointer { "*" } else { "" })
            }
        }
    }
}
