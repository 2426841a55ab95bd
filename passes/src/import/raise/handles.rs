//! Follows a handle back to a resource of the interface, an index and whether that is non-uniform.

use super::{interface, op_of};
use crate::editor::Editor;
use dxilc_container::{self as dxil, ResourceClass};
use dxilc_llvm_glue::{Opcode, Type, TypeKind, Value, ValueKind};
use dxilc_ops::OpTable;
use dxilc_shader_ir::{Binding, Error, Interface, Resource, Result};
use rustc_hash::FxHashMap;

/// How a handle names a declared resource.
#[derive(PartialEq, Eq, Hash)]
enum Name {
    Id(ResourceClass, u32),
    /// The space and the first register.
    Range(ResourceClass, u32, u32),
    Symbol(String),
}

#[derive(Clone, Copy)]
struct Source<'c> {
    /// `None` for a heap.
    declared: Option<u32>,
    index: Value<'c>,
    is_non_uniform: bool,
    properties: Option<[u32; 2]>,
}

pub(super) struct Handles<'a, 'c> {
    editor: &'a Editor<'a, 'c>,
    table: &'a OpTable,
    declared: Vec<dxil::Resource>,
    by_name: FxHashMap<Name, u32>,
    sources: FxHashMap<Value<'c>, Source<'c>>,
    /// The numbers of the resources that an annotation describes.
    annotated: FxHashMap<(Option<u32>, [u32; 2]), u32>,
}

pub(super) fn escaped() -> Error {
    Error::unsupported(
        "dxilc cannot take a resource that is chosen by a branch, kept in memory or passed between functions",
    )
}

impl<'a, 'c> Handles<'a, 'c> {
    pub fn new(
        editor: &'a Editor<'a, 'c>,
        table: &'a OpTable,
        declared: Vec<dxil::Resource>,
    ) -> Self {
        let (mut by_name, mut counts) = (FxHashMap::default(), [0; 4]);
        for (index, it) in (0..).zip(&declared) {
            let id = &mut counts[it.class as usize];
            let names = [Name::Id(it.class, *id), Name::Range(it.class, it.space, it.register)];
            let names = names.into_iter().chain(it.symbol.clone().map(Name::Symbol));
            by_name.extend(names.map(|name| (name, index)));
            *id += 1;
        }
        Self {
            editor,
            table,
            declared,
            by_name,
            sources: FxHashMap::default(),
            annotated: FxHashMap::default(),
        }
    }

    /// The three operands that stand for it. This moves the builder.
    pub fn operands(
        &mut self,
        handle: Value<'c>,
        interface: &mut Interface,
    ) -> Result<[Value<'c>; 3]> {
        let Source { declared, index, is_non_uniform, properties } = self.source(handle, 0)?;
        let known = declared.map(|at| &self.declared[at as usize]);
        let number = match (
            declared,
            properties.filter(|&it| known.is_none_or(|known| known.properties() != it)),
        ) {
            (Some(number), None) => number,
            (None, None) => return Err(Error::invalid("a handle from a heap is not annotated")),
            (_, Some(properties))
                if let Some(&number) = self.annotated.get(&(declared, properties)) =>
            {
                number
            }
            (_, Some(properties)) => {
                let described = dxil::Resource::from_properties(properties);
                let described =
                    described.filter(|it| known.is_none_or(|known| known.class == it.class));
                let mut described = described
                    .ok_or_else(|| Error::invalid("an annotation does not fit its handle"))?;
                described.count = known.and_then(|it| it.count);
                let resource = interface::resource(
                    &described,
                    declared.map_or(Binding::Heap, Binding::Declared),
                )?;
                self.annotated.insert((declared, properties), interface.resources.len() as u32);
                interface.resources.push(Resource { properties: Some(properties), ..resource });
                interface.resources.len() as u32 - 1
            }
        };
        Ok([self.editor.word(number), index, self.editor.boolean(is_non_uniform)])
    }

    fn source(&mut self, handle: Value<'c>, annotations: u32) -> Result<Source<'c>> {
        if let Some(&known) = self.sources.get(&handle) {
            return Ok(known);
        }
        let op = op_of(self.table, handle).filter(|_| annotations < 16).ok_or_else(escaped)?;
        let operands: Vec<_> = handle.arguments().skip(1).collect();
        let class = |value: Value<'c>| ResourceClass::from_number(value.as_int()? as u32);
        self.editor.position_before(handle);
        let source = match (&*op.name, &operands[..]) {
            ("AnnotateHandle", &[plain, properties]) => Some(Source {
                properties: words(properties),
                ..self.source(plain, annotations + 1)?
            }),
            ("CreateHandle", &[kind, id, register, flag]) => {
                let name =
                    class(kind).zip(id.as_int()).map(|(class, id)| Name::Id(class, id as u32));
                name.and_then(|name| self.at_register(&name, register, flag))
            }
            ("CreateHandleFromBinding", &[range, register, flag]) => {
                words(range).and_then(|[first, _, space, kind]| {
                    self.at_register(
                        &Name::Range(ResourceClass::from_number(kind)?, space, first),
                        register,
                        flag,
                    )
                })
            }
            ("CreateHandleFromHeap", &[index, _, flag]) => Some(Source {
                declared: None,
                index,
                is_non_uniform: flag.as_int() != Some(0),
                properties: None,
            }),
            ("CreateHandleForLib", &[loaded]) if loaded.opcode() == Some(Opcode::Load) => {
                Some(self.of_symbol(loaded.operand(0)).ok_or_else(escaped)?)
            }
            _ => return Err(escaped()),
        };
        let source = source.ok_or_else(|| Error::invalid("a handle names no declared resource"))?;
        self.sources.insert(handle, source);
        Ok(source)
    }

    fn at_register(&self, name: &Name, register: Value<'c>, flag: Value<'c>) -> Option<Source<'c>> {
        let declared = *self.by_name.get(name)?;
        let first = u64::from(self.declared[declared as usize].register);
        let index = match register.opcode() {
            Some(Opcode::Add) if register.operand(1).as_int() == Some(first) => register.operand(0),
            _ if first == 0 => register,
            _ => self.editor.with(Opcode::Sub, register, first),
        };
        Some(Source {
            declared: Some(declared),
            index,
            is_non_uniform: flag.as_int() != Some(0),
            properties: None,
        })
    }

    /// In a library, a resource is an element of a global, which may be an array of arrays.
    fn of_symbol(&self, mut pointer: Value<'c>) -> Option<Source<'c>> {
        let editor = self.editor;
        let (mut index, mut is_non_uniform) = (editor.word(0), false);
        let mark = editor.context.get_kind_id("dx.nonuniform");
        while pointer.opcode().or(pointer.expression_opcode()) == Some(Opcode::GetElementPtr) {
            is_non_uniform |= pointer.is_instruction() && pointer.metadata(mark).is_some();
            let types = std::iter::successors(Some(pointer.gep_source_type()), |it| it.element());
            if types.clone().count() + 1 < pointer.operand_count() {
                return None;
            }
            for (step, ty) in
                pointer.operands().skip(1).zip(types).filter(|it| it.0.as_int() != Some(0))
            {
                let step = editor.resize_int(step, editor.i32, false);
                let step = match elements_in(ty) {
                    1 => step,
                    count => editor.with(Opcode::Mul, step, count),
                };
                index = if index.as_int() == Some(0) { step } else { editor.add(index, step) };
            }
            pointer = pointer.operand(0);
        }
        let name =
            (pointer.kind() == ValueKind::Global).then(|| Name::Symbol(pointer.name().into()))?;
        Some(Source {
            declared: Some(*self.by_name.get(&name)?),
            index,
            is_non_uniform,
            properties: None,
        })
    }
}

fn elements_in(ty: Type<'_>) -> u64 {
    match (ty.kind(), ty.element()) {
        (TypeKind::Array(length), Some(element)) => length.wrapping_mul(elements_in(element)),
        _ => 1,
    }
}

/// The fields of a constant struct of integers.
fn words<const N: usize>(constant: Value<'_>) -> Option<[u32; N]> {
    let fields = (0..N as u32).map(|at| Some(constant.constant_element(at)?.as_int()? as u32));
    fields.collect::<Option<Vec<_>>>()?.try_into().ok()
}
