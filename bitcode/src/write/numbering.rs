//! Finds what a module uses, and gives each used thing its number in the bitcode.

use crate::model::*;

/// The number of something that is not written.
pub const UNUSED: u32 = u32::MAX;
/// Stands in for the number of something that is used, until it gets one.
const USED: u32 = 0;

pub struct Numbering {
    /// By id. The used ones keep their order, in which a type follows its parts.
    pub types: Vec<u32>,
    pub type_count: u32,
    /// The value number of each constant, by id.
    pub constants: Vec<u32>,
    pub constant_order: Vec<ConstantId>,
    /// How many globals, functions and constants there are.
    pub value_count: u32,
    /// By id. Each function numbers its own local metadata.
    pub metadata: Vec<u32>,
    pub metadata_order: Vec<MetadataId>,
    /// By id, counted from 1.
    pub attributes: Vec<u32>,
    pub attribute_order: Vec<AttributesId>,
    /// By id. A kind is written under its id.
    pub kind_is_used: Vec<bool>,
    /// Metadata to visit, and whether its operands have been.
    stack: Vec<(MetadataId, bool)>,
}

impl Numbering {
    pub fn new(module: &Module) -> Self {
        let mut numbering = Self {
            types: vec![UNUSED; module.types().len()],
            type_count: 0,
            constants: vec![UNUSED; module.constants().len()],
            constant_order: Vec::new(),
            value_count: 0,
            metadata: vec![UNUSED; module.metadata().len()],
            metadata_order: Vec::with_capacity(module.metadata().len()),
            attributes: vec![UNUSED; module.attribute_lists().len()],
            attribute_order: Vec::new(),
            kind_is_used: vec![false; module.metadata_kinds().len()],
            stack: Vec::with_capacity(32),
        };
        numbering.visit_module(module);
        numbering.number_constants(module);
        numbering.number_types(module);
        numbering
    }

    fn visit_module(&mut self, module: &Module) {
        for named in &module.named_metadata {
            for &node in &named.operands {
                self.visit_metadata(module, node);
            }
        }
        for global in &module.globals {
            self.types[global.ty.index()] = USED;
            if let Some(initializer) = global.initializer {
                self.constants[initializer.index()] = USED;
            }
        }
        for function in &module.functions {
            self.types[function.ty.index()] = USED;
            self.visit_attributes(function.attributes);
            if let Some(body) = &function.body {
                self.visit_body(module, body);
            }
        }
    }

    fn visit_body(&mut self, module: &Module, body: &Body) {
        for instruction in body.instructions() {
            if instruction.ty != TypeId::VOID {
                self.types[instruction.ty.index()] = USED;
            }
            if let Op::Call { attributes, .. } = instruction.op {
                self.visit_attributes(attributes);
            }
        }
        for &operand in body.all_operands() {
            match operand {
                Value::Constant(id) => self.constants[id.index()] = USED,
                Value::Metadata(id) => self.visit_metadata(module, id),
                _ => {}
            }
        }
        let on_instructions = body.attachments.iter().map(|a| (a.kind, a.node));
        for (kind, node) in on_instructions.chain(body.function_attachments.iter().copied()) {
            self.kind_is_used[kind.index()] = true;
            self.visit_metadata(module, node);
        }
        for (_, location) in &body.locations {
            for node in location.scope.into_iter().chain(location.inlined_at) {
                self.visit_metadata(module, node);
            }
        }
    }

    #[inline]
    fn visit_attributes(&mut self, list: Option<AttributesId>) {
        if let Some(list) = list.filter(|list| self.attributes[list.index()] == UNUSED) {
            self.attribute_order.push(list);
            self.attributes[list.index()] = self.attribute_order.len() as u32;
        }
    }

    /// Numbers a node after its operands: dxil-spirv reads a forward reference as null.
    fn visit_metadata(&mut self, module: &Module, root: MetadataId) {
        self.stack.push((root, false));
        while let Some((id, operands_done)) = self.stack.pop() {
            if !operands_done {
                if self.metadata[id.index()] != UNUSED {
                    continue;
                }
                match &module[id] {
                    Metadata::Local(_) => continue,
                    Metadata::String(_) => {}
                    Metadata::Constant(constant) => self.constants[constant.index()] = USED,
                    node => {
                        self.metadata[id.index()] = USED;
                        self.stack.push((id, true));
                        self.stack.extend(node.references().rev().map(|id| (id, false)));
                        continue;
                    }
                }
            }
            self.metadata[id.index()] = self.metadata_order.len() as u32;
            self.metadata_order.push(id);
        }
    }

    /// Constants without operands come first, grouped by type, since a change of type costs a
    /// record. The others follow by id, so that none needs a forward reference.
    fn number_constants(&mut self, module: &Module) {
        let compound = module.types().len();
        let group = |constant: &Constant| match &constant.kind {
            ConstantKind::Global(_) | ConstantKind::Function(_) => None,
            kind if kind.operands().is_empty() => Some(constant.ty.index()),
            _ => Some(compound),
        };

        let mut next_in_group = vec![0; compound + 1];
        for (index, constant) in module.constants().iter().enumerate().rev() {
            if self.constants[index] == UNUSED {
                continue;
            }
            self.types[constant.ty.index()] = USED;
            for operand in constant.kind.operands() {
                self.constants[operand.index()] = USED;
            }
            if let Some(group) = group(constant) {
                next_in_group[group] += 1;
            }
        }
        let mut count = 0;
        for next in &mut next_in_group {
            count += std::mem::replace(next, count);
        }

        let first_function = module.globals.len() as u32;
        let first_constant = first_function + module.functions.len() as u32;
        self.value_count = first_constant + count;
        self.constant_order = vec![ConstantId(0); count as usize];
        for ((id, constant), number) in (0..).zip(module.constants()).zip(&mut self.constants) {
            match (&constant.kind, group(constant)) {
                (ConstantKind::Global(global), _) => *number = global.0,
                (ConstantKind::Function(function), _) => *number = first_function + function.0,
                (_, Some(group)) if *number != UNUSED => {
                    let position = next_in_group[group];
                    next_in_group[group] += 1;
                    self.constant_order[position as usize] = ConstantId(id);
                    *number = first_constant + position;
                }
                _ => {}
            }
        }
    }

    fn number_types(&mut self, module: &Module) {
        for (index, ty) in module.types().iter().enumerate().rev() {
            if self.types[index] != UNUSED {
                ty.parts().for_each(|part| self.types[part.index()] = USED);
            }
        }
        for number in self.types.iter_mut().filter(|number| **number != UNUSED) {
            *number = self.type_count;
            self.type_count += 1;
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
