//! Makes the handles that ops take, each once.
//!
//! A handle with a constant index is made at the top of the function. Any other is made where it is
//! first used, since its index may be uniform only there, and serves the uses that this one dominates.

use super::ops::{Declared, OpWriter};
use super::registers::Slot;
use crate::analysis::cfg::Cfg;
use dxilc_container::{Program, Resource, ResourceClass, Version};
use dxilc_llvm_glue::{BlockExt, FunctionExt, FunctionValue, Opcode, Value};
use dxilc_ops::Overload;
use dxilc_shader_ir::{self as ir, Error, Result};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The ops that make handles, by their names in the table.
#[derive(Clone, Copy)]
enum Maker {
    Legacy,
    Binding,
    Heap,
    Annotate,
}

const MAKER_NAMES: [&str; 4] =
    ["CreateHandle", "CreateHandleFromBinding", "CreateHandleFromHeap", "AnnotateHandle"];

/// A declared resource, or past those a heap or another annotation; an index; and whether the index is non-uniform.
type Key<'c> = (usize, Value<'c>, bool);

pub(super) struct Handles<'a, 'c> {
    slots: &'a [Slot],
    program: &'a Program,
    /// The ID of each declared resource: its rank within its class.
    ids: Vec<u32>,
    /// In a library, the global that stands for each declared resource.
    symbols: Vec<Option<Value<'c>>>,
    resources: &'a [ir::Resource],
    makers: [Option<Declared<'a, 'c>>; 4],
    /// The rest is about the function at hand.
    made: FxHashMap<Key<'c>, SmallVec<[Value<'c>; 1]>>,
    last_at_top: Option<Value<'c>>,
    cfg: Option<Cfg<'c>>,
}

/// Adds the globals through which a library names the resources that it uses.
pub(super) fn add_symbols<'c>(
    writer: &OpWriter<'_, 'c>,
    program: &mut Program,
    slots: &[Slot],
) -> Vec<Option<Value<'c>>> {
    if !program.is_library() {
        return Vec::new();
    }
    let context = writer.module.context();
    let mut is_used = vec![false; program.resources.len()];
    slots.iter().filter_map(Slot::index).for_each(|index| is_used[index] = true);
    let is_annotated = program.shader_model >= Version::model(6);
    let add = |(resource, is_used): (&mut Resource, bool)| {
        let symbol = resource.symbol.take();
        let name = ["struct.Resource.", resource.class.name(), ".", resource.kind.name()].concat();
        let mut ty = match resource.components {
            _ if !is_used => return None,
            // DXC's linker wants one type for a name that two libraries share.
            _ if is_annotated && symbol.is_some() => {
                context.named_structure("dx.types.Handle", &[context.pointer(0)])
            }
            // The validator takes the number of components from the first field.
            count @ 2.. => context.named_structure(
                &format!("{name}.{count}"),
                &[context.int(32).vector(count.into())],
            ),
            _ => context.named_structure(&name, &[context.int(32)]),
        };
        if resource.count != Some(1) {
            ty = ty.array(resource.count.unwrap_or(0));
        }
        let name = symbol.as_ref().unwrap_or(&resource.name);
        let global =
            writer.module.add_global(if name.is_empty() { "resource" } else { name }, ty, 0);
        global.as_global().set_constant(true);
        resource.symbol = Some(global.name().to_owned());
        Some(global)
    };
    program.resources.iter_mut().zip(is_used).map(add).collect()
}

impl<'a, 'c> Handles<'a, 'c> {
    pub fn new(
        program: &'a Program,
        resources: &'a [ir::Resource],
        slots: &'a [Slot],
        symbols: Vec<Option<Value<'c>>>,
    ) -> Self {
        let mut counts = [0; 4];
        let next_id = |resource: &Resource| {
            counts[resource.class as usize] += 1;
            counts[resource.class as usize] - 1
        };
        let ids = program.resources.iter().map(next_id).collect();
        Self {
            slots,
            program,
            ids,
            symbols,
            resources,
            makers: Default::default(),
            made: FxHashMap::default(),
            last_at_top: None,
            cfg: None,
        }
    }

    pub fn start_function(&mut self) {
        self.made.clear();
        (self.last_at_top, self.cfg) = (None, None);
    }

    /// The resource with this number, which has been checked and found to be used.
    pub fn resource(&self, number: Value<'c>) -> &'a Resource {
        match &self.slots[slot_number(number)] {
            &Slot::Bound(index) => &self.program.resources[index],
            Slot::Heap(resource) => resource,
            Slot::Unused => unreachable!("a call uses the resource"),
        }
    }

    /// The handle for the three resource operands of `call`. It may move the builder.
    pub fn get(
        &mut self,
        writer: &mut OpWriter<'a, 'c>,
        call: Value<'c>,
        operands: &[Value<'c>],
    ) -> Result<Value<'c>> {
        let (number, mut index) = (slot_number(operands[0]), operands[1]);
        let (resource, bound) = (self.resource(operands[0]), self.slots[number].index());
        // The validator refuses a constant index past the end, and any index into a single resource.
        let last = bound.and(resource.count).map(|count| u64::from(count).saturating_sub(1));
        let constant =
            if last == Some(0) || index.is_undefined() { Some(0) } else { index.as_int() };
        if let Some(constant) = constant {
            let room = u64::from(if resource.is_bound() {
                u32::MAX - resource.register
            } else {
                u32::MAX
            });
            index = writer.module.context().word(constant.min(last.unwrap_or(room)) as u32);
        }
        let non_uniform = constant.is_none() && operands[2].as_int() != Some(0);

        let properties = self.resources[number].properties;
        let key = (
            bound.filter(|_| properties.is_none()).unwrap_or(self.ids.len() + number),
            index,
            non_uniform,
        );
        let function = call.block().function();
        if let Some(known) = self.made.get(&key) {
            let mut dominates = |handle: &&Value<'c>| {
                let (here, there) = (call.block(), handle.block());
                here == there
                    || self.cfg.get_or_insert_with(|| Cfg::of(function)).dominates(there, here)
            };
            // The nearest few are enough, and keep the search linear.
            if let Some(&handle) =
                known.iter().rev().take(8).find(|it| constant.is_some() || dominates(it))
            {
                return Ok(handle);
            }
        }
        writer.builder.position_before(if constant.is_some() { self.top(function) } else { call });
        let mut handle = self.make(writer, resource, bound, index, non_uniform)?;
        if self.program.shader_model >= Version::model(6) {
            let words = properties
                .unwrap_or_else(|| resource.properties())
                .map(|it| writer.module.context().word(it));
            let maker = self.maker(writer, Maker::Annotate)?;
            handle = writer.call(maker, &[handle, maker.parameters[1].constant_struct(&words)])?;
        }
        if constant.is_some() {
            self.last_at_top = Some(handle);
        }
        self.made.entry(key).or_default().push(handle);
        writer.builder.position_before(call);
        Ok(handle)
    }

    fn top(&self, function: FunctionValue<'c>) -> Value<'c> {
        let first = || function.instructions().find(|it| it.opcode() != Some(Opcode::Alloca));
        self.last_at_top.map_or_else(first, Value::next).expect("a block ends in a terminator")
    }

    fn make(
        &mut self,
        writer: &mut OpWriter<'a, 'c>,
        resource: &Resource,
        bound: Option<usize>,
        index: Value<'c>,
        non_uniform: bool,
    ) -> Result<Value<'c>> {
        let context = writer.module.context();
        let word = |value: u32| context.word(value);
        let flag = |value: bool| context.int(1).int(value.into());
        let class = context.int(8).int(resource.class as u64);
        let register = |writer: &OpWriter<'a, 'c>| match resource.register {
            0 => index,
            first => writer.builder.binary(Opcode::Add, index, word(first)),
        };
        let is_annotated = self.program.shader_model >= Version::model(6);

        let handle = match bound {
            None => {
                let maker = self.maker(writer, Maker::Heap)?;
                writer.call(
                    maker,
                    &[index, flag(resource.class == ResourceClass::Sampler), flag(non_uniform)],
                )?
            }
            Some(at) if self.program.is_library() => {
                from_symbol(writer, self.symbols[at].expect("it is used"), index, non_uniform)?
            }
            Some(_) if is_annotated => {
                let maker = self.maker(writer, Maker::Binding)?;
                let range = [
                    word(resource.register),
                    word(resource.upper_bound()),
                    word(resource.space),
                    class,
                ];
                writer.call(
                    maker,
                    &[
                        maker.parameters[0].constant_struct(&range),
                        register(writer),
                        flag(non_uniform),
                    ],
                )?
            }
            Some(at) => {
                let id = word(self.ids[at]);
                let maker = self.maker(writer, Maker::Legacy)?;
                writer.call(maker, &[class, id, register(writer), flag(non_uniform)])?
            }
        };
        Ok(handle)
    }

    fn maker(&mut self, writer: &mut OpWriter<'a, 'c>, maker: Maker) -> Result<&Declared<'a, 'c>> {
        Ok(match &mut self.makers[maker as usize] {
            Some(declared) => declared,
            empty => {
                let op = op_named(writer, MAKER_NAMES[maker as usize])?;
                empty.insert(writer.declare(op, Overload::None, None)?)
            }
        })
    }
}

fn from_symbol<'c>(
    writer: &mut OpWriter<'_, 'c>,
    symbol: Value<'c>,
    index: Value<'c>,
    non_uniform: bool,
) -> Result<Value<'c>> {
    let (mut ty, mut pointer) = (symbol.global_type(), symbol);
    if let Some(element) = ty.element() {
        pointer = writer.builder.gep(ty, symbol, &[index.ty().zero(), index]);
        if non_uniform {
            let context = writer.module.context();
            let mark = context.metadata_node(&[index.ty().int(1).into()]);
            pointer.set_metadata(context.get_kind_id("dx.nonuniform"), Some(mark));
        }
        ty = element;
    }
    let name = ty.name().expect("a symbol's struct has a name");
    let overload = Overload::Struct(&name);
    let maker = writer.declare(op_named(writer, "CreateHandleForLib")?, overload, Some(ty))?;
    writer.call(&maker, &[writer.builder.load(ty, pointer)])
}

fn op_named<'a>(writer: &OpWriter<'a, '_>, name: &str) -> Result<&'a dxilc_ops::Op> {
    writer.table.op_named(name).ok_or_else(|| Error::internal(format!("the op table lacks {name}")))
}

fn slot_number(number: Value<'_>) -> usize {
    number.as_int().expect("resource numbers have been checked") as usize
}
