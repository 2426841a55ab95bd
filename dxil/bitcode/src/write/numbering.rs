//! Finds what a module uses, and gives each used thing the number that DXC would give it.
//!
//! Types and metadata are numbered as they are first met, each after its parts. The module holds
//! the constants that its globals and metadata name, and each body those that only code names.

use rustc_hash::FxHashMap;

use crate::codes::FIXED_KINDS;
use crate::model::*;

/// The number of something that is not written.
pub const UNUSED: u32 = u32::MAX;

/// A row of the type table. The module need not hold the type of a global's or function's address.
#[derive(Clone, Copy)]
pub enum TableType {
    Pointer { pointee: TypeId, address_space: u32 },
    Other(TypeId),
}

pub struct Numbering<'m> {
    module: &'m Module,
    /// By id.
    types: Vec<u32>,
    pointers: FxHashMap<(TypeId, u32), u32>,
    pub type_order: Vec<TableType>,
    /// The value number of each constant of the module and of the current body, by id.
    pub constants: Vec<u32>,
    /// The constants of the block that is written next, each with how often it is named.
    pub pending: Vec<(ConstantId, u32)>,
    /// The number of the first of those.
    first_pending: u32,
    /// How many globals, functions and constants the module has.
    pub value_count: u32,
    /// By id. Each function numbers its own local metadata.
    pub metadata: Vec<u32>,
    pub metadata_order: Vec<MetadataId>,
    /// By id, counted from 1.
    attributes: Vec<u32>,
    pub attribute_order: Vec<AttributesId>,
    /// By id.
    pub kinds: Vec<u32>,
    /// Metadata to visit, and whether its operands have been.
    stack: Vec<(MetadataId, bool)>,
}

impl<'m> Numbering<'m> {
    pub fn new(module: &'m Module) -> Self {
        let first_function = module.globals.len() as u32;
        let constants = module.constants().iter().map(|constant| match constant.kind {
            ConstantKind::Global(global) => global.0,
            ConstantKind::Function(function) => first_function + function.0,
            _ => UNUSED,
        });
        let mut own_kinds = FIXED_KINDS.len()..;
        let kinds = module.metadata_kinds().iter().map(|name| {
            let fixed = FIXED_KINDS.iter().position(|fixed| *fixed == &**name);
            fixed.or_else(|| own_kinds.next()).unwrap_or_default() as u32
        });
        let mut numbering = Self {
            module,
            types: vec![UNUSED; module.types().len()],
            pointers: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            type_order: Vec::with_capacity(module.types().len() + module.functions.len()),
            constants: constants.collect(),
            pending: Vec::with_capacity(module.constants().len()),
            first_pending: first_function + module.functions.len() as u32,
            value_count: 0,
            metadata: vec![UNUSED; module.metadata().len()],
            metadata_order: Vec::with_capacity(module.metadata().len()),
            attributes: vec![UNUSED; module.attribute_lists().len()],
            attribute_order: Vec::new(),
            kinds: kinds.collect(),
            stack: Vec::with_capacity(32),
        };
        numbering.visit_module();
        numbering.value_count = numbering.order_constants();
        numbering
    }

    /// Numbers the constants that only this body names, from `first`. Gives the next number.
    pub fn enter_body(&mut self, body: &Body, first: u32) -> u32 {
        self.pending.clear();
        self.first_pending = first;
        for instruction in body.instructions() {
            in_llvm_order(instruction.op, body.operands(instruction), |operand| {
                if let Value::Constant(id) = operand {
                    self.add_constant(id);
                }
            });
        }
        self.order_constants()
    }

    pub fn leave_body(&mut self) {
        self.pending.iter().for_each(|(id, _)| self.constants[id.index()] = UNUSED);
    }

    fn visit_module(&mut self) {
        let module = self.module;
        for global in &module.globals {
            self.add_pointer(global.ty, global.address_space);
        }
        for function in &module.functions {
            self.add_pointer(function.ty, 0);
            self.add_attributes(function.attributes);
        }
        for initializer in module.globals.iter().filter_map(|global| global.initializer) {
            self.add_constant(initializer);
        }
        self.add_type(TypeId::METADATA);
        for &node in module.named_metadata.iter().flat_map(|named| &named.operands) {
            self.add_metadata(node);
        }
        for body in module.functions.iter().filter_map(|function| function.body.as_ref()) {
            self.visit_body(body);
        }
    }

    fn visit_body(&mut self, body: &Body) {
        body.function_attachments.iter().for_each(|&(_, node)| self.add_metadata(node));
        let mut attachments = body.attachments.iter().peekable();
        for (id, instruction, operands) in body.iter() {
            in_llvm_order(instruction.op, operands, |operand| match operand {
                Value::Constant(id) => self.visit_operand(id),
                Value::Metadata(id) => self.add_metadata(id),
                Value::Block(_) if instruction.op != Op::Phi => self.add_type(TypeId::LABEL),
                _ => {}
            });
            self.add_type(instruction.ty);
            if let Op::Call { attributes, .. } = instruction.op {
                self.add_attributes(attributes);
            }
            while let Some(attachment) = attachments.next_if(|it| it.instruction == id) {
                self.add_metadata(attachment.node);
            }
        }
        for (_, location) in &body.locations {
            location
                .scope
                .into_iter()
                .chain(location.inlined_at)
                .for_each(|n| self.add_metadata(n));
        }
    }

    /// The type table comes first, so it needs the types of a body's constants too.
    #[inline]
    fn visit_operand(&mut self, id: ConstantId) {
        let constant = &self.module[id];
        self.add_type(constant.ty);
        if let ConstantKind::Patchable { .. } = constant.kind {
            // In the module's block it has one place, however many functions use it.
            self.add_constant(id);
        }
        constant.kind.operands().iter().for_each(|&operand| self.visit_operand(operand));
    }

    #[inline]
    fn add_type(&mut self, id: TypeId) {
        if self.types[id.index()] == UNUSED {
            self.add_new_type(id);
        }
    }

    fn add_new_type(&mut self, id: TypeId) {
        self.types[id.index()] = match self.module[id] {
            Type::Pointer { pointee, address_space } => self.add_pointer(pointee, address_space),
            ref ty => {
                ty.parts().for_each(|part| self.add_type(part));
                self.type_order.push(TableType::Other(id));
                self.type_order.len() as u32 - 1
            }
        };
    }

    fn add_pointer(&mut self, pointee: TypeId, address_space: u32) -> u32 {
        self.add_type(pointee);
        *self.pointers.entry((pointee, address_space)).or_insert_with(|| {
            self.type_order.push(TableType::Pointer { pointee, address_space });
            self.type_order.len() as u32 - 1
        })
    }

    #[inline]
    fn add_constant(&mut self, id: ConstantId) {
        match self.constants[id.index()] {
            UNUSED => self.add_new_constant(id),
            number if number >= self.first_pending => {
                self.pending[(number - self.first_pending) as usize].1 += 1;
            }
            _ => self.add_type(self.module[id].ty),
        }
    }

    fn add_new_constant(&mut self, id: ConstantId) {
        let constant = &self.module[id];
        self.add_type(constant.ty);
        constant.kind.operands().iter().for_each(|&operand| self.add_constant(operand));
        self.constants[id.index()] = self.first_pending + self.pending.len() as u32;
        self.pending.push((id, 1));
    }

    /// Orders the pending constants by type and then by use, most first. Integers then move to the
    /// front, the last of them changing places with the first that is none.
    fn order_constants(&mut self) -> u32 {
        let Self { module, types, pending, .. } = self;
        pending.sort_by_key(|&(id, uses)| (types[module[id].ty.index()], !uses));
        let is_integer = |(id, _): (ConstantId, u32)| match module[module[id].ty] {
            Type::Vector { element, .. } => matches!(module[element], Type::Int(_)),
            ref ty => matches!(ty, Type::Int(_)),
        };
        let mut rest = pending.iter_mut();
        while let Some(other) = rest.find(|entry| !is_integer(**entry))
            && let Some(integer) = rest.rfind(|entry| is_integer(**entry))
        {
            std::mem::swap(other, integer);
        }
        for (number, (id, _)) in (self.first_pending..).zip(&self.pending) {
            self.constants[id.index()] = number;
        }
        self.first_pending + self.pending.len() as u32
    }

    #[inline]
    fn add_attributes(&mut self, list: Option<AttributesId>) {
        if let Some(list) = list.filter(|list| self.attributes[list.index()] == UNUSED) {
            self.attribute_order.push(list);
            self.attributes[list.index()] = self.attribute_order.len() as u32;
        }
    }

    fn add_metadata(&mut self, root: MetadataId) {
        /// Marks a node whose operands are being visited, since it may be among them.
        const OPEN: u32 = 0;
        let module = self.module;
        self.stack.push((root, false));
        while let Some((id, operands_done)) = self.stack.pop() {
            if !operands_done {
                if self.metadata[id.index()] != UNUSED {
                    continue;
                }
                match &module[id] {
                    Metadata::Local(_) => continue,
                    Metadata::String(_) => {}
                    Metadata::Constant(constant) => self.add_constant(*constant),
                    node => {
                        self.metadata[id.index()] = OPEN;
                        self.stack.push((id, true));
                        let new =
                            node.references().filter(|id| self.metadata[id.index()] == UNUSED);
                        new.rev().for_each(|id| self.stack.push((id, false)));
                        continue;
                    }
                }
            }
            self.metadata[id.index()] = self.metadata_order.len() as u32;
            self.metadata_order.push(id);
        }
    }

    #[inline]
    pub fn ty(&self, id: TypeId) -> u64 {
        self.types[id.index()].into()
    }

    #[inline]
    pub fn constant(&self, id: ConstantId) -> u64 {
        self.constants[id.index()].into()
    }

    #[inline]
    pub fn node(&self, id: MetadataId) -> u64 {
        self.metadata[id.index()].into()
    }

    /// 0 for null, otherwise the number plus one.
    #[inline]
    pub fn optional_node(&self, id: Option<MetadataId>) -> u64 {
        id.map_or(0, |id| self.node(id) + 1)
    }

    #[inline]
    pub fn attribute_list(&self, id: Option<AttributesId>) -> u64 {
        id.map_or(0, |id| self.attributes[id.index()].into())
    }
}

/// LLVM holds the operands of a store and a branch in the reverse of their records' order.
#[inline]
fn in_llvm_order(op: Op, operands: &[Value], mut visit: impl FnMut(Value)) {
    let is_reversed = matches!(op, Op::Store { .. } | Op::Branch);
    for at in 0..operands.len() {
        visit(operands[if is_reversed { operands.len() - 1 - at } else { at }]);
    }
}
