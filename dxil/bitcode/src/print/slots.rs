//! The numbers and orders that the text uses. They follow LLVM's, so that listings can be compared.

use rustc_hash::FxHashMap;

use crate::codes::metadata::LOCATION;
use crate::debug_info;
use crate::model::*;

/// What the text lists under a number. An instruction's location is a node there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Stored(MetadataId),
    Location(Location),
}

#[derive(Default)]
pub struct Slots<'m> {
    /// The structs that are defined at the top, those without a name first.
    pub structs: Vec<TypeId>,
    /// For the structs whose name is empty.
    pub struct_numbers: FxHashMap<TypeId, u32>,
    /// For each global, then each function, the number that stands in for an empty name.
    pub symbols: Vec<u32>,
    pub attribute_sets: Vec<&'m [Attribute]>,
    pub attribute_numbers: FxHashMap<AttributesId, usize>,
    pub nodes: Vec<Node>,
    node_numbers: FxHashMap<Node, usize>,
}

impl<'m> Slots<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut slots = Self { structs: StructFinder::run(module), ..Self::default() };
        let is_named = |&ty: &TypeId| struct_name(&module[ty]).is_some_and(|name| !name.is_empty());
        slots.structs.sort_by_key(is_named);
        let unnamed = slots.structs.iter().filter(|ty| !is_named(ty));
        slots.struct_numbers = unnamed.copied().zip(0..).collect();

        let names = module.globals.iter().map(|global| &global.name);
        let mut next = 0;
        for name in names.chain(module.functions.iter().map(|function| &function.name)) {
            slots.symbols.push(next);
            next += u32::from(name.is_empty());
        }

        slots.number_attributes(module);
        for &node in module.named_metadata.iter().flat_map(|named| &named.operands) {
            slots.number_nodes(module, Node::Stored(node));
        }
        for body in module.functions.iter().filter_map(|function| function.body.as_ref()) {
            slots.number_body_nodes(module, body);
        }
        slots
    }

    fn number_attributes(&mut self, module: &'m Module) {
        let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
        let on_calls = bodies.flat_map(Body::instructions).filter_map(|one| match one.op {
            Op::Call { attributes, .. } => attributes,
            _ => None,
        });
        let mut by_content = FxHashMap::default();
        for list in module.functions.iter().filter_map(|f| f.attributes).chain(on_calls) {
            if self.attribute_numbers.contains_key(&list) {
                continue;
            }
            let set = module.slot_attributes(Some(list), AttributeGroup::FUNCTION);
            if !set.is_empty() {
                let number = *by_content.entry(set).or_insert_with(|| {
                    self.attribute_sets.push(set);
                    self.attribute_sets.len() - 1
                });
                self.attribute_numbers.insert(list, number);
            }
        }
    }

    fn number_body_nodes(&mut self, module: &Module, body: &Body) {
        for &(_, node) in &body.function_attachments {
            self.number_nodes(module, Node::Stored(node));
        }
        for (id, _, operands) in body.iter() {
            let location = body.location(id).map(Node::Location);
            let attached = body.attachments_of(id).iter().map(|a| Node::Stored(a.node));
            for node in passed_metadata(operands).map(Node::Stored).chain(location).chain(attached)
            {
                self.number_nodes(module, node);
            }
        }
    }

    /// Numbers a node before its operands.
    fn number_nodes(&mut self, module: &Module, root: Node) {
        let mut stack = vec![root];
        while let Some(node) = stack.pop() {
            let node = canonical(module, node);
            if self.node_numbers.contains_key(&node) {
                continue;
            }
            let operands: Vec<_> = match node {
                Node::Location(at) => at.scope.into_iter().chain(at.inlined_at).collect(),
                Node::Stored(id) => match &module[id] {
                    Metadata::Tuple { .. } | Metadata::Debug { .. } => {
                        operands(&module[id]).collect()
                    }
                    _ => continue,
                },
            };
            self.node_numbers.insert(node, self.nodes.len());
            self.nodes.push(node);
            stack.extend(operands.into_iter().rev().map(Node::Stored));
        }
    }

    pub fn node_number(&self, module: &Module, node: Node) -> usize {
        self.node_numbers[&canonical(module, node)]
    }
}

pub fn struct_name(ty: &Type) -> Option<&str> {
    match ty {
        Type::Struct { name: Some(name), .. } | Type::Opaque { name } => Some(name),
        _ => None,
    }
}

fn passed_metadata(operands: &[Value]) -> impl Iterator<Item = MetadataId> {
    operands.iter().filter_map(|operand| match operand {
        Value::Metadata(id) => Some(*id),
        _ => None,
    })
}

/// A stored location that is not distinct is the same node as an equal one on an instruction.
fn canonical(module: &Module, node: Node) -> Node {
    use DebugField::{Node as N, Number};
    if let Node::Stored(id) = node
        && let Metadata::Debug { code, distinct: false, fields } = &module[id]
        && u32::from(*code) == LOCATION
        && let [Number(line), Number(column), N(scope), N(inlined_at)] = fields[..]
        && let (Ok(line), Ok(column)) = (line.try_into(), column.try_into())
    {
        return Node::Location(Location { line, column, scope, inlined_at });
    }
    node
}

/// A node's operands in the order in which LLVM holds them: a scope or type has its file first.
fn operands(node: &Metadata) -> impl DoubleEndedIterator<Item = MetadataId> {
    let file = || {
        let Metadata::Debug { code, fields, .. } = node else { return None };
        let layout = debug_info::layout(*code).filter(|l| !l.name.ends_with("Variable"))?;
        match fields.get(layout.fields.iter().find(|field| field.name == "file")?.position)? {
            DebugField::Node(file) => *file,
            DebugField::Number(_) => None,
        }
    };
    file().into_iter().chain(node.references())
}

/// Lists the named structs in the order in which the module first mentions them.
struct StructFinder<'m> {
    module: &'m Module,
    seen_types: Vec<bool>,
    seen_constants: Vec<bool>,
    seen_metadata: Vec<bool>,
    structs: Vec<TypeId>,
}

impl<'m> StructFinder<'m> {
    fn run(module: &'m Module) -> Vec<TypeId> {
        let mut finder = Self {
            module,
            seen_types: vec![false; module.types().len()],
            seen_constants: vec![false; module.constants().len()],
            seen_metadata: vec![false; module.metadata().len()],
            structs: Vec::new(),
        };
        for global in &module.globals {
            finder.ty(global.ty);
            global.initializer.into_iter().for_each(|id| finder.constant(id));
        }
        for function in &module.functions {
            finder.ty(function.ty);
            function.body.iter().for_each(|body| finder.body(body));
        }
        let named = module.named_metadata.iter().flat_map(|named| &named.operands);
        named.for_each(|&node| finder.metadata(node));
        finder.structs
    }

    fn body(&mut self, body: &Body) {
        for (id, instruction, operands) in body.iter() {
            self.ty(instruction.ty);
            for &operand in operands {
                match operand {
                    Value::Constant(id) => self.constant(id),
                    Value::Metadata(id) => self.metadata(id),
                    _ => {}
                }
            }
            body.attachments_of(id).iter().for_each(|attachment| self.metadata(attachment.node));
        }
    }

    fn ty(&mut self, root: TypeId) {
        let mut is_new = |ty: &TypeId| !std::mem::replace(&mut self.seen_types[ty.index()], true);
        let mut stack: Vec<_> = Some(root).filter(&mut is_new).into_iter().collect();
        while let Some(ty) = stack.pop() {
            if struct_name(&self.module[ty]).is_some() {
                self.structs.push(ty);
            }
            stack.extend(self.module[ty].parts().rev().filter(&mut is_new));
        }
    }

    fn constant(&mut self, id: ConstantId) {
        let Constant { ty, kind } = &self.module[id];
        let is_symbol = matches!(kind, ConstantKind::Global(_) | ConstantKind::Function(_));
        if !is_symbol && !std::mem::replace(&mut self.seen_constants[id.index()], true) {
            self.ty(*ty);
            kind.operands().iter().for_each(|&operand| self.constant(operand));
        }
    }

    fn metadata(&mut self, root: MetadataId) {
        let mut stack = vec![root];
        while let Some(id) = stack.pop() {
            if !std::mem::replace(&mut self.seen_metadata[id.index()], true) {
                match &self.module[id] {
                    Metadata::Constant(constant) => self.constant(*constant),
                    node => stack.extend(operands(node).rev()),
                }
            }
        }
    }
}
