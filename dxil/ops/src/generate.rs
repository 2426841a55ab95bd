//! Writes a table as a constant Rust expression, for build scripts.

use crate::semantics::*;
use crate::{
    Argument, Call, List, Memory, Op, OpFile, OpTable, Operand, OverloadSet, Rule, Scalar,
    ShaderFlag, ShaderModel, Since, SpirvBinding, Stage, Struct, StructOverload, Text, Trait, Type,
};

impl OpTable {
    /// An expression that can initialize a `static` with this table, in a crate that depends on
    /// `dxilc_ops`. Such a table costs no parsing and no allocation.
    pub fn to_rust(&self) -> String {
        format!(
            "{{\nuse dxilc_ops::{{semantics::*, *}};\nuse std::borrow::Cow::Borrowed;\n{}\n}}\n",
            self.source()
        )
    }
}

trait Source {
    fn source(&self) -> String;
}

macro_rules! literals {
    ($($ty:ty),*) => {$(
        impl Source for $ty {
            fn source(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

macro_rules! plain_enums {
    ($($ty:ident),*) => {$(
        impl Source for $ty {
            fn source(&self) -> String {
                format!("{}::{self:?}", stringify!($ty))
            }
        }
    )*};
}

macro_rules! structs {
    ($($ty:ident { $($field:ident),* })*) => {$(
        impl Source for $ty {
            fn source(&self) -> String {
                let Self { $($field),* } = self;
                let fields = [$(format!("{}: {}", stringify!($field), $field.source())),*];
                format!("\n{} {{ {} }}", stringify!($ty), fields.join(", "))
            }
        }
    )*};
}

literals!(bool, u8, u32, u64, usize);
plain_enums!(Effects, Memory, Scalar, Stage, StructOverload, Trait);
structs! {
    Call { opcode, arguments }
    IntrinsicInfo { name, variant, doc, parameters, result, effects, exact, across_wave, own_state }
    Op {
        name, opcode, class, doc, result, operands, overloads, later_overloads, vector_overloads,
        struct_overload, further_overloads, memory, traits, flags, available
    }
    OpFile { name, text }
    OpSemantics { roles, operations }
    OpTable { ops, ops_by_name, rules, structs, flags, spirv_bindings, extensions, semantics }
    Operand { name, ty, constant }
    OverloadSet { scalars, vectors, matrix }
    Parameter { name, ty, constant, role, position }
    Rule { intrinsic, operands, call }
    Semantics { ops, intrinsics, flag_models }
    ShaderFlag { name, doc, bit, feature_bit }
    ShaderModel { major, minor }
    Since { model, stages }
    SpirvBinding { set, number, intrinsic }
    Struct { name, doc, fields, separator, fills_row }
}

impl Source for Text {
    fn source(&self) -> String {
        format!("Borrowed({self:?})")
    }
}

impl<T: Source + Clone> Source for List<T> {
    fn source(&self) -> String {
        let items: Vec<String> = self.iter().map(Source::source).collect();
        format!("Borrowed(&[{}])", items.join(", "))
    }
}

impl<T: Source> Source for Option<T> {
    fn source(&self) -> String {
        self.as_ref().map_or("None".into(), |value| format!("Some({})", value.source()))
    }
}

impl<A: Source, B: Source> Source for (A, B) {
    fn source(&self) -> String {
        format!("({}, {})", self.0.source(), self.1.source())
    }
}

impl Source for Type {
    fn source(&self) -> String {
        match self {
            Self::Void | Self::Overload | Self::Element | Self::Further(_) | Self::Shared(_) => {
                format!("Type::{self:?}")
            }
            Self::Vector(element, length) => {
                format!("Type::Vector({}, {length})", element.source())
            }
            Self::Scalar(scalar) => format!("Type::Scalar({})", scalar.source()),
            Self::Pointer(scalar) => format!("Type::Pointer({})", scalar.source()),
            Self::Lanes(scalar) => format!("Type::Lanes({})", scalar.source()),
            Self::Struct(name) => format!("Type::Struct({})", name.source()),
        }
    }
}

impl Source for Role {
    fn source(&self) -> String {
        match self {
            Self::Resource(usage, kinds) => format!("Role::Resource(Use::{usage:?}, {kinds})"),
            _ => format!("Role::{self:?}"),
        }
    }
}

impl Source for Argument {
    fn source(&self) -> String {
        match self {
            Self::Operand(_) | Self::Const(_) | Self::Undef => format!("Argument::{self:?}"),
            Self::Call(call) => format!("Argument::Call({})", call.source()),
        }
    }
}
