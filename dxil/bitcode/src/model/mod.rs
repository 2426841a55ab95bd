//! The part of LLVM 3.7's IR that DXIL uses, held in lists that `Copy` ids index: `module[id]`.
//!
//! Types, constants and attribute lists are interned. None of those is ever removed, and the
//! writer leaves out what no global, function or named metadata reaches.

mod absorb;
mod arena;
mod attributes;
mod body;
mod constants;
mod debug_nodes;
mod metadata;
mod opcodes;
mod removal;
mod types;

pub use absorb::Absorbed;
use arena::Interner;
pub use arena::{
    AttributesId, BlockId, ConstantId, FunctionId, GlobalId, InstructionId, KindId, MetadataId,
    TypeId,
};
pub use attributes::{Attribute, AttributeGroup};
pub use body::{Attachment, Body, Instruction, Location, Op, Value};
pub use constants::{Constant, ConstantKind};
pub use debug_nodes::DebugValue;
pub use metadata::{DebugField, Metadata, NamedMetadata};
pub use opcodes::{Align, AtomicOp, BinaryOp, CastOp, Flags, Linkage, Ordering, Predicate};
pub use types::Type;

/// The target triple of all DXIL.
pub const TRIPLE: &str = "dxil-ms-dx";

/// The two data layouts that DXC writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DataLayout {
    /// Small types take 32 bits: 16-bit types are minimum-precision ones.
    #[default]
    MinPrecision,
    /// 16-bit types take 16 bits.
    Native16Bit,
}

impl DataLayout {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::MinPrecision => {
                "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
            }
            Self::Native16Bit => {
                "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
            }
        }
    }
}

/// A global variable.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    /// The type of the variable, not of its address.
    pub ty: TypeId,
    pub address_space: u32,
    pub constant: bool,
    pub initializer: Option<ConstantId>,
    pub linkage: Linkage,
    pub align: Align,
    pub unnamed_addr: bool,
}

impl Global {
    /// An external variable in address space 0.
    pub fn new(name: impl Into<String>, ty: TypeId) -> Self {
        Self {
            name: name.into(),
            ty,
            address_space: 0,
            constant: false,
            initializer: None,
            linkage: Linkage::External,
            align: Align::NONE,
            unnamed_addr: false,
        }
    }
}

/// A function, defined or only declared.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// A [`Type::Function`].
    pub ty: TypeId,
    pub attributes: Option<AttributesId>,
    pub linkage: Linkage,
    pub align: Align,
    pub unnamed_addr: bool,
    /// LLVM's number for it. DXC writes 0, or 8 (`fastcc`) for some internal functions.
    pub calling_convention: u8,
    pub body: Option<Body>,
}

impl Function {
    /// An external declaration without attributes.
    pub fn new(name: impl Into<String>, ty: TypeId) -> Self {
        Self {
            name: name.into(),
            ty,
            attributes: None,
            linkage: Linkage::External,
            align: Align::NONE,
            unnamed_addr: false,
            calling_convention: 0,
            body: None,
        }
    }
}

/// An LLVM 3.7 module.
#[derive(Clone, Debug)]
pub struct Module {
    pub triple: String,
    pub data_layout: String,
    /// By [`GlobalId`].
    pub globals: Vec<Global>,
    /// By [`FunctionId`].
    pub functions: Vec<Function>,
    pub named_metadata: Vec<NamedMetadata>,
    types: Interner<Type>,
    constants: Interner<Constant>,
    attributes: Interner<Vec<AttributeGroup>>,
    metadata: Interner<Metadata>,
    kinds: Interner<Box<str>>,
}

impl Module {
    /// An empty DXIL module.
    pub fn new(layout: DataLayout) -> Self {
        // The capacities hold a small shader without growing.
        let mut types = Interner::with_capacity(56);
        for ty in types::BUILT_IN {
            types.intern(ty);
        }
        Self {
            triple: TRIPLE.into(),
            data_layout: layout.as_str().into(),
            globals: Vec::new(),
            functions: Vec::new(),
            named_metadata: Vec::new(),
            types,
            constants: Interner::with_capacity(112),
            attributes: Interner::with_capacity(0),
            metadata: Interner::with_capacity(112),
            kinds: Interner::with_capacity(0),
        }
    }

    pub fn add_global(&mut self, global: Global) -> GlobalId {
        self.globals.push(global);
        GlobalId(self.globals.len() as u32 - 1)
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// Searches the functions one by one.
    pub fn find_function(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().position(|f| f.name == name).map(|i| FunctionId(i as u32))
    }

    /// The type of an operand of one of `function`'s instructions.
    ///
    /// # Panics
    /// If the function has no such argument or instruction.
    #[inline]
    pub fn value_type(&self, function: &Function, value: Value) -> TypeId {
        match value {
            Value::Constant(id) => self[id].ty,
            Value::Argument(index) => {
                self.signature(function.ty).expect("a function type").1[index as usize]
            }
            Value::Instruction(id) => function.body.as_ref().expect("a definition")[id].ty,
            Value::Block(_) => TypeId::LABEL,
            Value::Metadata(_) => TypeId::METADATA,
            Value::Index(_) => TypeId::I32,
        }
    }

    /// The zero-extended value of an operand that is a constant integer.
    #[inline]
    pub fn operand_int(&self, value: Value) -> Option<u64> {
        match value {
            Value::Constant(id) => self.int_value(id),
            _ => None,
        }
    }
}

macro_rules! indexed {
    ($($id:ty => $item:ty, |$module:ident| $list:expr;)*) => {$(
        impl std::ops::Index<$id> for Module {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                let $module = self;
                &$list[id.index()]
            }
        }
    )*};
}

indexed! {
    TypeId => Type, |module| module.types.items();
    ConstantId => Constant, |module| module.constants.items();
    GlobalId => Global, |module| module.globals;
    FunctionId => Function, |module| module.functions;
    AttributesId => [AttributeGroup], |module| module.attributes.items();
    MetadataId => Metadata, |module| module.metadata.items();
    KindId => str, |module| module.kinds.items();
}

impl std::ops::IndexMut<GlobalId> for Module {
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id.index()]
    }
}

impl std::ops::IndexMut<FunctionId> for Module {
    fn index_mut(&mut self, id: FunctionId) -> &mut Function {
        &mut self.functions[id.index()]
    }
}
