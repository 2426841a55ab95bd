//! One DXIL operation: its signature, its effects and where it may be used.

use crate::{List, Operand, Overload, OverloadSet, Scalar, ShaderModel, Stage, Text, Type};

/// Declares an enum whose variants op files spell by name.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in op files.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!($variant),)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name() == name)
            }
        }
    };
}
pub(crate) use named_enum;

named_enum! {
    /// The memory that an op's declaration admits to touching.
    Memory {
        NoMemory,
        ReadsMemory,
        /// Only what its pointer operands point to.
        ArgumentMemory,
        AnyMemory,
    }
}

named_enum! {
    /// A property of an op beyond its signature.
    Trait {
        /// It is a screen-space derivative.
        Derivative,
        /// It takes derivatives of its operands, so it needs the whole quad.
        Gradient,
        /// Its result depends on the other lanes of the wave.
        Wave,
        /// Its operands must be the same in all lanes.
        UniformInputs,
        Barrier,
        /// It writes sampler feedback.
        Feedback,
        NoReturn,
        NoDuplicate,
        /// Linking a library for an older model rewrites it, so it does not raise the least model
        /// that the library reports.
        Translatable,
        /// It belongs to no released shader model, and retail runtimes refuse it.
        Experimental,
    }
}

/// The function attribute that a declaration carries beside `nounwind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    ReadNone,
    ReadOnly,
    ArgMemOnly,
    NoDuplicate,
    NoReturn,
}

impl Attribute {
    /// LLVM 3.7's spelling.
    pub const fn name(self) -> &'static str {
        ["readnone", "readonly", "argmemonly", "noduplicate", "noreturn"][self as usize]
    }
}

/// How an op takes a struct of the shader's own as its overload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StructOverload {
    /// By a pointer into any address space, as with a payload.
    Pointer,
    /// By value, as with a resource's global.
    Value,
    /// Not a struct of the shader's own, but a matrix.
    Matrix,
}

/// The model from which some stages may use an op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Since {
    pub model: ShaderModel,
    /// Empty means every stage.
    pub stages: List<Stage>,
}

/// One DXIL operation. A call passes the opcode as an `i32`, then the operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Op {
    pub name: Text,
    pub opcode: u32,
    /// The op is called as `dx.op.<class>.<overload>`.
    pub class: Text,
    pub doc: Text,
    pub result: Type,
    /// Without the opcode.
    pub operands: List<Operand>,
    pub overloads: List<Scalar>,
    /// Those of `overloads` that came later than the op.
    pub later_overloads: List<(Scalar, ShaderModel)>,
    /// Elements of the vector overloads, which need [`ShaderModel::VECTORS`].
    pub vector_overloads: List<Scalar>,
    pub struct_overload: Option<StructOverload>,
    /// For an op with several overloaded types, those after the first.
    pub further_overloads: List<OverloadSet>,
    pub memory: Memory,
    pub traits: List<Trait>,
    /// The shader flags that any call implies, as the mask in an entry point's metadata.
    pub flags: u64,
    /// Never empty.
    pub available: List<Since>,
}

impl Op {
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    /// The attribute that DXC declares the op's function with.
    pub fn attribute(&self) -> Option<Attribute> {
        match self.memory {
            Memory::NoMemory => Some(Attribute::ReadNone),
            Memory::ReadsMemory => Some(Attribute::ReadOnly),
            Memory::ArgumentMemory => Some(Attribute::ArgMemOnly),
            Memory::AnyMemory if self.has(Trait::NoReturn) => Some(Attribute::NoReturn),
            Memory::AnyMemory if self.has(Trait::NoDuplicate) => Some(Attribute::NoDuplicate),
            Memory::AnyMemory => None,
        }
    }

    pub fn is_overloaded(&self) -> bool {
        !self.overloads.is_empty()
            || !self.vector_overloads.is_empty()
            || self.struct_overload.is_some()
    }

    pub fn has_overload(&self, overload: Overload<'_>) -> bool {
        match overload {
            Overload::None => !self.is_overloaded(),
            Overload::Scalar(scalar) => self.overloads.contains(&scalar),
            Overload::Vector(scalar, _) => self.vector_overloads.contains(&scalar),
            Overload::Struct(_) => self.takes_struct(),
            Overload::Matrix(_) => self.struct_overload == Some(StructOverload::Matrix),
        }
    }

    /// Whether its overload is a struct of the shader's own.
    pub fn takes_struct(&self) -> bool {
        self.struct_overload.is_some_and(|how| how != StructOverload::Matrix)
    }

    /// The overloads that the end of a function's name states, as in `.v4f32.mC8M4N4U0S0`.
    pub fn overloads_named<'a>(&self, suffix: &'a str) -> Option<Vec<Overload<'a>>> {
        match suffix.strip_prefix('.') {
            None => suffix.is_empty().then(|| vec![Overload::None]),
            Some(name) if self.takes_struct() => Some(vec![Overload::Struct(name)]),
            Some(parts) => parts.split('.').map(Overload::named).collect(),
        }
    }

    /// Such as `dx.op.unary.f32`.
    pub fn function_name(&self, overload: Overload<'_>) -> String {
        ["dx.op.", &self.class, &overload.suffix()].concat()
    }

    /// The first model in which any stage has the op.
    pub fn first_model(&self) -> ShaderModel {
        self.available.iter().map(|since| since.model).min().unwrap_or(ShaderModel::new(6, 0))
    }

    /// The first model in which `stage` has the op, or `None` if it never does.
    pub fn least_model(&self, stage: Stage) -> Option<ShaderModel> {
        let applies = |since: &&Since| since.stages.is_empty() || since.stages.contains(&stage);
        self.available.iter().filter(applies).map(|since| since.model).min()
    }

    /// The first model that has this overload in any stage, or `None` if the op lacks it.
    pub fn overload_model(&self, overload: Overload<'_>) -> Option<ShaderModel> {
        let later = match overload {
            Overload::Vector(..) => Some(ShaderModel::VECTORS),
            Overload::Scalar(scalar) => {
                self.later_overloads.iter().find(|later| later.0 == scalar).map(|later| later.1)
            }
            Overload::None | Overload::Struct(_) | Overload::Matrix(_) => None,
        };
        let first = self.first_model();
        self.has_overload(overload).then(|| later.map_or(first, |later| later.max(first)))
    }

    /// The stages that have the op in some model.
    pub fn stages(&self) -> impl Iterator<Item = Stage> + '_ {
        Stage::ALL.iter().copied().filter(|&stage| self.least_model(stage).is_some())
    }
}
