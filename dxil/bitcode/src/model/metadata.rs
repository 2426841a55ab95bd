//! Metadata. Constructors give equal strings, values and tuples the same id.

use super::{ConstantId, FunctionId, KindId, MetadataId, Module, Value};
use crate::codes::FIXED_KINDS;

/// A metadata string, value or node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    /// Not always UTF-8: debug information holds source files.
    String(Box<[u8]>),
    Constant(ConstantId),
    /// An argument or instruction of the function that passes this to a call.
    Local(Value),
    /// `None` is a null operand.
    Tuple {
        distinct: bool,
        operands: Box<[Option<MetadataId>]>,
    },
    /// A node of debug information: its record code, and its fields in the record's order.
    Debug {
        code: u8,
        distinct: bool,
        fields: Box<[DebugField]>,
    },
}

/// One field of a node of debug information.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugField {
    Number(u64),
    Node(Option<MetadataId>),
}

/// A list of nodes that the module holds under a name, such as `dx.entryPoints`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedMetadata {
    pub name: String,
    pub operands: Vec<MetadataId>,
}

impl Metadata {
    /// Whether it is neither a string nor a value.
    pub fn is_node(&self) -> bool {
        matches!(self, Metadata::Tuple { .. } | Metadata::Debug { .. })
    }

    /// The metadata that this node names, without the nulls.
    pub fn references(&self) -> impl DoubleEndedIterator<Item = MetadataId> {
        let (operands, fields): (&[_], &[_]) = match self {
            Metadata::Tuple { operands, .. } => (operands, &[]),
            Metadata::Debug { fields, .. } => (&[], fields),
            _ => (&[], &[]),
        };
        operands.iter().flatten().copied().chain(fields.iter().filter_map(|field| match field {
            DebugField::Node(node) => *node,
            DebugField::Number(_) => None,
        }))
    }
}

impl Module {
    /// All metadata, used or not, by id.
    pub fn metadata(&self) -> &[Metadata] {
        self.metadata.items()
    }

    /// Adds metadata that is merged with no other. It may name ids that are added later.
    pub fn push_metadata(&mut self, metadata: Metadata) -> MetadataId {
        MetadataId(self.metadata.push(metadata))
    }

    /// Gives other contents to what [`Self::push_metadata`] added.
    pub(crate) fn fill_metadata(&mut self, id: MetadataId, metadata: Metadata) {
        self.metadata.replace(id.index(), metadata);
    }

    pub fn md_string(&mut self, text: &str) -> MetadataId {
        self.md_bytes(text.as_bytes())
    }

    pub(crate) fn md_bytes(&mut self, bytes: &[u8]) -> MetadataId {
        MetadataId(self.metadata.intern(Metadata::String(bytes.into())))
    }

    pub fn md_constant(&mut self, constant: ConstantId) -> MetadataId {
        MetadataId(self.metadata.intern(Metadata::Constant(constant)))
    }

    pub fn md_bool(&mut self, value: bool) -> MetadataId {
        let constant = self.const_bool(value);
        self.md_constant(constant)
    }

    pub fn md_i8(&mut self, value: u8) -> MetadataId {
        let constant = self.const_i8(value);
        self.md_constant(constant)
    }

    pub fn md_i32(&mut self, value: u32) -> MetadataId {
        let constant = self.const_i32(value);
        self.md_constant(constant)
    }

    pub fn md_i64(&mut self, value: u64) -> MetadataId {
        let constant = self.const_i64(value);
        self.md_constant(constant)
    }

    pub fn md_f32(&mut self, value: f32) -> MetadataId {
        let constant = self.const_f32(value);
        self.md_constant(constant)
    }

    pub fn md_function(&mut self, function: FunctionId) -> MetadataId {
        let constant = self.function_address(function);
        self.md_constant(constant)
    }

    /// A tuple of `MetadataId`s, or of `Option<MetadataId>`s where some are null.
    pub fn md_tuple<T: Copy + Into<Option<MetadataId>>>(&mut self, operands: &[T]) -> MetadataId {
        let operands = operands.iter().map(|&operand| operand.into()).collect();
        MetadataId(self.metadata.intern(Metadata::Tuple { distinct: false, operands }))
    }

    /// `!{i32 a, i32 b, ...}`.
    pub fn md_i32_tuple(&mut self, values: &[u32]) -> MetadataId {
        let operands = values.iter().map(|&value| Some(self.md_i32(value))).collect();
        MetadataId(self.metadata.intern(Metadata::Tuple { distinct: false, operands }))
    }

    /// `distinct !{itself, rest...}`, the shape of a loop's hints.
    pub fn md_self_tuple(&mut self, rest: &[MetadataId]) -> MetadataId {
        let itself = MetadataId(self.metadata().len() as u32);
        let operands = [itself].iter().chain(rest).map(|&id| Some(id)).collect();
        self.push_metadata(Metadata::Tuple { distinct: true, operands })
    }

    /// Appends nodes to the list of that name, which is made if need be.
    pub fn add_named_metadata(&mut self, name: &str, operands: &[MetadataId]) {
        match self.named_metadata.iter_mut().find(|named| named.name == name) {
            Some(named) => named.operands.extend(operands),
            None => self
                .named_metadata
                .push(NamedMetadata { name: name.into(), operands: operands.into() }),
        }
    }

    /// The nodes of the list of that name.
    pub fn named(&self, name: &str) -> Option<&[MetadataId]> {
        self.named_metadata.iter().find(|named| named.name == name).map(|n| &n.operands[..])
    }

    /// The id under which metadata of that name is attached.
    pub fn metadata_kind(&mut self, name: &str) -> KindId {
        KindId(self.kinds.intern(name.into()))
    }

    /// The name of every kind, by id.
    pub fn metadata_kinds(&self) -> &[Box<str>] {
        self.kinds.items()
    }

    /// The kinds that LLVM itself does not have.
    pub fn own_metadata_kinds(&self) -> impl Iterator<Item = &str> {
        self.kinds.items().iter().map(|name| &**name).filter(|name| !FIXED_KINDS.contains(name))
    }

    pub fn as_tuple(&self, id: MetadataId) -> Option<&[Option<MetadataId>]> {
        match &self[id] {
            Metadata::Tuple { operands, .. } => Some(operands),
            _ => None,
        }
    }

    pub fn as_str(&self, id: MetadataId) -> Option<&str> {
        match &self[id] {
            Metadata::String(bytes) => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    pub fn as_constant(&self, id: MetadataId) -> Option<ConstantId> {
        match self[id] {
            Metadata::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// The zero-extended value of metadata that is an integer.
    pub fn as_int(&self, id: MetadataId) -> Option<u64> {
        self.int_value(self.as_constant(id)?)
    }
}
