//! Replaces one call of an op by a call of an intrinsic.

use super::handles::Handles;
use super::rules::{Operand, Rules, Values, effects_of_load, resource_of};
use crate::editor::Editor;
use dxilc_llvm_glue::{FunctionExt, Opcode, Type, TypeKind, Value};
use dxilc_ops::{Op, OpTable};
use dxilc_shader_ir::{
    Effects, Error, Interface, Intrinsic, IntrinsicInfo, ResourceKind, Result, Role, attributes_of,
    suffix,
};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// For each of an entry point's three signatures, the varyings of each element.
type Elements = [Vec<Range<u32>>; 3];

pub(super) struct Raiser<'a, 'c> {
    editor: &'a Editor<'a, 'c>,
    table: &'a OpTable,
    interface: &'a mut Interface,
    rules: Rules<'a>,
    handles: Handles<'a, 'c>,
    is_native_16_bit: bool,
    /// By the name of a function of an entry point.
    of_functions: FxHashMap<String, Elements>,
    elements: Elements,
}

impl<'a, 'c> Raiser<'a, 'c> {
    pub fn new(
        editor: &'a Editor<'a, 'c>,
        table: &'a OpTable,
        interface: &'a mut Interface,
    ) -> Self {
        let program = &interface.original.as_ref().expect("it was DXIL").program;
        let mut of_functions = FxHashMap::default();
        for (entry, declared) in interface.entries.iter().zip(&program.entry_points) {
            let mut next = 0;
            let elements = declared.signatures().map(|elements| {
                let rows = |it: &dxilc_container::Element| {
                    next += it.rows();
                    next - it.rows()..next
                };
                elements.iter().map(rows).collect::<Vec<_>>()
            });
            for name in entry.function_names() {
                of_functions.entry(name.to_owned()).or_insert_with(|| elements.clone());
            }
        }
        Self {
            editor,
            table,
            rules: Rules::of(table),
            handles: Handles::new(editor, table, program.resources.clone()),
            is_native_16_bit: program.native_16_bit,
            of_functions,
            elements: Elements::default(),
            interface,
        }
    }

    pub fn start_function(&mut self, name: &str) {
        self.elements = self.of_functions.remove(name).unwrap_or_default();
    }

    pub fn raise(&mut self, call: Value<'c>, op: &Op) -> Result<()> {
        let mut operands = Vec::<Operand<'c>>::new();
        for (value, operand) in call.arguments().skip(1).zip(op.operands.iter()) {
            operands.push(match operand.ty.is_handle() {
                true => self.handles.operands(value, self.interface)?.into(),
                false => [value].into_iter().collect(),
            });
        }
        self.editor.in_place_of(call);
        let made = match self.table.semantics_of(op).roles.first() {
            Some(&Role::Element(signature)) => {
                self.varying(call, op, signature, &operands.concat())?
            }
            _ if let Some(made) = self.buffer(call, op, &operands.concat())? => made,
            _ => {
                let mut fitting = self.rules.fitting(op.opcode, &operands, self.interface);
                let made =
                    fitting.find_map(|(info, arguments)| self.call(call, op, info, arguments));
                made.ok_or_else(|| {
                    Error::unsupported(format_args!(
                        "no rule of the op table gives this call of {}",
                        op.name
                    ))
                })?
            }
        };
        self.take_over(call, self.editor.flagged(made))
    }

    /// `None` if the intrinsic does not have the types of the call.
    fn call(
        &self,
        old: Value<'c>,
        op: &Op,
        info: &IntrinsicInfo,
        mut arguments: Values<'c>,
    ) -> Option<Value<'c>> {
        let editor = self.editor;
        let of_operand = info.parameters.iter().find(|it| it.ty == dxilc_ops::Type::Overload);
        let overload = of_operand.map_or(first_scalar(old.ty()), |it| arguments[it.position].ty());
        let function = match Intrinsic::named(&info.name) {
            Some(intrinsic) => editor
                .declaration(intrinsic, if overload.bits() == 0 { editor.i32 } else { overload }),
            None => {
                let ending =
                    match old.callee()?.name().strip_prefix("dx.op.")?.strip_prefix(&*op.class)? {
                        _ if op.struct_overload.is_none() && op.overloads.len() < 2 => {
                            String::new()
                        }
                        _ if op.struct_overload.is_none() => suffix(overload).into(),
                        name if name.starts_with(".struct.") => name.into(),
                        name => [".struct", name].concat(),
                    };
                let (name, module) = ([&info.name, &*ending].concat(), editor.module);
                let ty = old.ty().function(&Vec::from_iter(arguments.iter().map(|it| it.ty())));
                module.function(&name).unwrap_or_else(|| match info.effects {
                    Effects::Llvm => module.add_function(&name, ty),
                    effects => module.add_function_with(&name, ty, attributes_of(effects)),
                })
            }
        };
        let signature = function.signature();
        if signature.result().fields().len() < old.ty().fields().len() {
            return None;
        }
        for (argument, &ty) in arguments.iter_mut().zip(signature.parameters()) {
            if argument.ty() != ty {
                *argument = (argument.ty().is_int() && ty.is_int())
                    .then(|| editor.resize_int(*argument, ty, false))?;
            }
        }
        Some(editor.call(function, &arguments))
    }

    /// An element, a row and a column become a varying and a component.
    fn varying(
        &self,
        call: Value<'c>,
        op: &Op,
        signature: u8,
        operands: &[Value<'c>],
    ) -> Result<Value<'c>> {
        let editor = self.editor;
        let mut intrinsic = match &*op.name {
            "LoadInput" | "LoadPatchConstant" => Intrinsic::Input,
            "StoreOutput" | "StorePatchConstant" | "StoreVertexOutput" | "StorePrimitiveOutput" => {
                Intrinsic::Output
            }
            "LoadOutputControlPoint" => Intrinsic::OutputOfVertex,
            "EvalCentroid" => Intrinsic::InputAtCentroid,
            "EvalSampleIndex" => Intrinsic::InputAtSample,
            "EvalSnapped" => Intrinsic::InputAtOffset,
            "AttributeAtVertex" => Intrinsic::InputAtVertex,
            name => {
                return Err(Error::unsupported(format_args!(
                    "no intrinsic reaches a varying as {name} does"
                )));
            }
        };
        let &[element, row, column, ref rest @ ..] = operands else {
            unreachable!("the op has these")
        };
        let place =
            element.as_int().and_then(|it| self.elements[usize::from(signature)].get(it as usize));
        let (rows, column) = place.zip(column.as_int()).ok_or_else(|| {
            Error::invalid(format_args!("{} names no element of its entry point", op.name))
        })?;
        let mut arguments =
            Values::from_slice(&[editor.word(rows.start), editor.word(column as u32)]);
        arguments.extend(rest.iter().copied());
        arguments.resize(intrinsic.operands().len(), editor.i32.undef());
        match row.as_int().filter(|&row| row < rows.len() as u64) {
            Some(row) => arguments[0] = editor.word(rows.start + row as u32),
            None => {
                intrinsic = intrinsic.indexed().expect("each has such a form");
                arguments.push(row);
            }
        }
        let overload = if call.ty().bits() == 0 { rest[0].ty() } else { call.ty() };
        Ok(editor.overloaded(intrinsic, overload, &arguments))
    }

    /// The mask of an access to a raw or structured buffer becomes a count. `None` for any other call.
    fn buffer(
        &self,
        call: Value<'c>,
        op: &Op,
        operands: &[Value<'c>],
    ) -> Result<Option<Value<'c>>> {
        const ADDRESS: usize = 5;
        let (is_store, mask) = match &*op.name {
            "BufferLoad" => (false, None),
            "RawBufferLoad" => (false, operands[ADDRESS].as_int()),
            "BufferStore" | "RawBufferStore" => (true, operands[ADDRESS + 4].as_int()),
            _ => return Ok(None),
        };
        let resource = resource_of(operands[0], self.interface);
        if !matches!(resource.kind, ResourceKind::Buffer | ResourceKind::StructuredBuffer { .. }) {
            return Ok(None);
        }
        let ty = if is_store { operands[ADDRESS].ty() } else { first_scalar(call.ty()) };
        if ty.bits() == 16 && !self.is_native_16_bit {
            return Err(Error::unsupported(
                "dxilc cannot take a minimum-precision type in a raw or structured buffer",
            ));
        }
        let read = call.users().filter(|it| it.opcode() == Some(Opcode::ExtractValue));
        let read = read.map(|it| it.aggregate_indices()[0]).filter(|&field| field < 4);
        let mask = mask.unwrap_or_else(|| read.fold(0, |mask, field| mask | 1 << field)) & 15;
        if is_store && !(mask + 1).is_power_of_two() {
            return Err(Error::invalid("a store to a buffer skips a value"));
        }
        let intrinsic = match effects_of_load(resource) {
            _ if is_store => Intrinsic::BufferStore,
            Effects::Constant => Intrinsic::BufferLoadConstant,
            Effects::ReadsHidden => Intrinsic::BufferLoad,
            _ => Intrinsic::BufferLoadVolatile,
        };
        let mut arguments = Values::from_slice(&operands[..ADDRESS + if is_store { 4 } else { 0 }]);
        arguments.push(self.editor.word((mask | 1).ilog2() + 1));
        Ok(Some(self.editor.overloaded(intrinsic, ty, &arguments)))
    }

    fn take_over(&self, call: Value<'c>, made: Value<'c>) -> Result<()> {
        let (wanted, given) = (call.ty(), made.ty());
        if wanted == given {
            call.replace_uses(made);
        } else if wanted.is_int() && given.is_int() {
            call.replace_uses(self.editor.resize_int(made, wanted, false));
        } else if wanted.kind() == TypeKind::Struct
            && wanted.fields().zip(given.fields()).all(|(a, b)| a == b)
        {
            let fields = call.users().filter(|it| it.opcode() == Some(Opcode::ExtractValue));
            fields.for_each(|field| field.set_operand(0, made));
        }
        if call.is_used() {
            return Err(Error::unsupported(format_args!(
                "the intrinsic for this op gives a `{given:?}`"
            )));
        }
        call.erase();
        Ok(())
    }
}

fn first_scalar(ty: Type<'_>) -> Type<'_> {
    ty.fields().next().unwrap_or(ty)
}
