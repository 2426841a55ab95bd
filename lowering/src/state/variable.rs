//! Variables, and the homes that they may have.

use super::{Array, IoVariable, Unit};
use crate::read::TypeId;
use dxilc_llvm_glue::{Type, Value};
use dxilc_shader_ir::{Access, Binding, ResourceKind};
use rspirv::spirv::StorageClass;
use rustc_hash::{FxHashMap, FxHashSet};

/// The variable that every buffer device address, and every storage buffer from the heap, points into.
pub const ADDRESSES: u32 = 1;

/// The variable that every uniform buffer from the heap points into.
pub const HEAP_UNIFORMS: u32 = 2;

#[derive(Clone, Copy)]
pub enum Home<'c> {
    /// One of the module's that nothing has used yet.
    Unsettled,
    /// Variable 0, where a null pointer leads.
    Null,
    /// SSA values, from this slot on.
    Slots(u32),
    /// Never written: its initializer's place among the scalars, or zeros.
    Constant(Option<u32>),
    Array(Array<'c>),
    /// An array for each scalar of its elements, by their number in [`Memory::columns`].
    Columns(u32),
    Buffer(Buffer),
    Descriptor(Descriptor),
    Input(IoVariable),
    /// An output of a control or mesh shader, by its place among them.
    SharedOutput(u32),
}

#[derive(Clone, Copy)]
pub struct Variable<'c> {
    pub id: u32,
    pub class: StorageClass,
    pub ty: TypeId,
    /// `ty` without the levels of array that select a descriptor or a vertex.
    pub inner: TypeId,
    pub outer_levels: u8,
    pub initializer: Option<u32>,
    pub home: Home<'c>,
    pub unit: Unit,
    pub volatile: bool,
}

impl Variable<'_> {
    pub fn new(id: u32, class: StorageClass, ty: TypeId, initializer: Option<u32>) -> Self {
        Self {
            id,
            class,
            ty,
            inner: ty,
            outer_levels: 0,
            initializer,
            home: Home::Unsettled,
            unit: Unit::Scalars,
            volatile: false,
        }
    }
}

/// A variable of images, samplers or acceleration structures. It may become several resources.
#[derive(Clone, Copy)]
pub struct Descriptor {
    pub binding: Binding,
    pub count: Option<u32>,
    pub read_only: bool,
}

impl Descriptor {
    pub const HEAP: Self = Self { binding: Binding::Heap, count: None, read_only: true };
}

/// Variables that alias one binding in one way share a resource.
#[derive(Default)]
pub struct ResourceTable {
    pub numbers: FxHashMap<(Binding, ResourceKind, bool), u32>,
    /// The bindings through which some storage buffer may be written. Filled when first needed.
    pub written: Option<FxHashSet<Binding>>,
    /// Where the ranks of this module's resources without a register start.
    pub first_order: u32,
}

impl ResourceTable {
    /// Makes way for the next module of a library.
    pub fn end_module(&mut self, declarations: usize) {
        self.written = None;
        self.first_order = self.first_order.saturating_add(declarations as u32);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addressing {
    /// A uniform buffer, read 16 bytes at a time.
    Rows,
    Bytes,
    /// A structured buffer with this stride.
    Elements(u32),
    /// The hidden counter of a structured buffer.
    Counter,
}

#[derive(Clone, Copy)]
pub struct Buffer {
    pub resource: u32,
    pub addressing: Addressing,
    pub access: Access,
}

#[derive(Default)]
pub struct Columns<'c> {
    /// For each scalar of the variable, its column and its index there.
    pub places: Vec<(u32, u32)>,
    pub columns: Vec<Column<'c>>,
}

pub struct Column<'c> {
    pub leaf: Type<'c>,
    pub length: u32,
    /// Made when it is first used.
    pub array: Option<Array<'c>>,
}

pub struct Memory<'c> {
    /// The module's, then those of the functions being inlined.
    pub variables: Vec<Variable<'c>>,
    /// By variable id. All inlined copies of a function share their arrays, since no two run at once.
    pub local_arrays: FxHashMap<u32, Array<'c>>,
    pub local_columns: FxHashMap<u32, u32>,
    pub columns: Vec<Columns<'c>>,
    /// By the place of their values among the scalars.
    pub tables: FxHashMap<(u32, TypeId), Array<'c>>,
    /// What all workgroup blocks with an explicit layout alias.
    pub shared_blocks: Option<Array<'c>>,
    /// By variable id and offset: a ray query's token, and the flags that all its rays have.
    pub queries: FxHashMap<(u32, u32), (Value<'c>, u64)>,
}

impl Memory<'_> {
    pub fn new() -> Self {
        let special = |class| Variable {
            unit: Unit::Bytes,
            ..Variable::new(0, class, TypeId::default(), None)
        };
        let mut variables = Vec::with_capacity(32);
        variables.push(Variable { home: Home::Null, ..special(StorageClass::Generic) });
        variables.extend([StorageClass::PhysicalStorageBuffer, StorageClass::Uniform].map(special));
        Self {
            variables,
            local_arrays: FxHashMap::default(),
            local_columns: FxHashMap::default(),
            columns: Vec::new(),
            tables: FxHashMap::default(),
            shared_blocks: None,
            queries: FxHashMap::default(),
        }
    }

    pub fn variable_count(&self) -> u32 {
        self.variables.len() as u32
    }

    /// Gives the functions new arrays, for an invocation that runs beside the earlier ones.
    pub fn forget_local_arrays(&mut self) {
        self.local_arrays.clear();
        self.local_columns.clear();
        self.queries.clear();
    }

    pub fn end_locals(&mut self, first: u32) {
        self.variables.truncate(first as usize);
    }
}
