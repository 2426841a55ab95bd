//! Splits the calls of model 6.9's vector overloads into calls on scalars, which the rules know.

use super::op_of;
use crate::editor::Editor;
use dxilc_llvm_glue::{FunctionExt, Opcode, Type, TypeKind, Value};
use dxilc_ops::{Op, OpTable};
use dxilc_shader_ir::{Error, Result, place_of, suffix};

pub(super) fn split_calls(editor: &Editor<'_, '_>, table: &OpTable) -> Result<()> {
    let has_vector = |call: Value<'_>| call.operands().chain([call]).any(|it| is_vector(it.ty()));
    for call in Vec::from_iter(editor.module.definitions().flat_map(|it| it.instructions())) {
        let Some(op) = op_of(table, call) else { continue };
        let splitter = Splitter { editor, table, call };
        editor.in_place_of(call);
        match &*op.name {
            "RawBufferVectorLoad" => splitter.load().map_err(|it| it.at(|| place_of(call)))?,
            "RawBufferVectorStore" => splitter.store(),
            "VectorReduceAnd" => splitter.reduce(Opcode::And, editor.lanes(call.operand(1))),
            "VectorReduceOr" => splitter.reduce(Opcode::Or, editor.lanes(call.operand(1))),
            "FDot" => {
                let [a, b] = [1, 2].map(|at| editor.lanes(call.operand(at)));
                let products = a.into_iter().zip(b).map(|(a, b)| editor.fmul(a, b));
                splitter.reduce(Opcode::FAdd, products.collect());
            }
            _ if has_vector(call) && !op.vector_overloads.is_empty() => splitter.each_lane(op),
            _ => {}
        }
    }
    Ok(())
}

fn is_vector(ty: Type<'_>) -> bool {
    matches!(ty.kind(), TypeKind::Vector(_))
}

/// It leaves what it replaces unused, or erases just the call, since the walk holds what follows.
struct Splitter<'a, 'c> {
    editor: &'a Editor<'a, 'c>,
    table: &'a OpTable,
    call: Value<'c>,
}

impl<'c> Splitter<'_, 'c> {
    fn call_op(
        &self,
        op: &Op,
        overload: Type<'c>,
        result: Type<'c>,
        operands: &[Value<'c>],
    ) -> Value<'c> {
        let (editor, name) = (self.editor, ["dx.op.", &op.class, suffix(overload)].concat());
        let arguments = [&[editor.word(op.opcode)], operands].concat();
        let ty = result.function(&Vec::from_iter(arguments.iter().map(|it| it.ty())));
        let declare = || editor.module.add_function(&name, ty);
        editor
            .flagged(editor.call(editor.module.function(&name).unwrap_or_else(declare), &arguments))
    }

    fn each_lane(&self, op: &Op) {
        let operands =
            Vec::from_iter(self.call.arguments().skip(1).map(|it| self.editor.lanes(it)));
        let overloaded = op.operands.iter().position(|it| it.ty == dxilc_ops::Type::Overload);
        let (result, length) = self.call.ty().lanes();
        let overload = overloaded.map_or(result, |at| operands[at][0].ty());
        let lanes = (0..length as usize).map(|lane| {
            let operands =
                Vec::from_iter(operands.iter().map(|it| *it.get(lane).unwrap_or(&it[0])));
            self.call_op(op, overload, result, &operands)
        });
        self.call.replace(self.editor.vector(self.call.ty(), &Vec::from_iter(lanes)));
    }

    fn reduce(&self, opcode: Opcode, lanes: Vec<Value<'c>>) {
        self.call.replace(lanes[1..].iter().fold(lanes[0], |a, &b| self.editor.op(opcode, a, b)));
    }

    /// An access to `count` lanes from `first` on, with the values that a store has.
    fn piece(
        &self,
        name: &str,
        ty: Type<'c>,
        first: u32,
        count: u32,
        values: &[Value<'c>],
    ) -> Value<'c> {
        let (editor, call) = (self.editor, self.call);
        let mut address = [1, 2, 3].map(|at| call.operand(at));
        let offset = &mut address[if call.operand(3).is_undefined() { 1 } else { 2 }];
        *offset = editor.with(Opcode::Add, *offset, (first * ty.bits() / 8).into());
        let ending = [editor.i8.int((1 << count) - 1), editor.word(ty.bits() / 8)];
        let result = match values {
            [] => editor.context.structure(&[ty, ty, ty, ty, editor.i32]),
            _ => editor.context.void(),
        };
        let op = self.table.op_named(name).expect("it is a standard op");
        self.call_op(op, ty, result, &[&address, values, &ending].concat())
    }

    fn load(&self) -> Result<()> {
        let whole = self.call.ty().fields().next().expect("it gives a value and a status");
        let ((ty, length), mut lanes, mut pieces) = (whole.lanes(), Vec::new(), Vec::new());
        for first in (0..length).step_by(4) {
            let count = (length - first).min(4);
            let piece = self.piece("RawBufferLoad", ty, first, count, &[]);
            lanes.extend((0..count).map(|field| self.editor.extract(piece, field)));
            pieces.push(piece);
        }
        let value = self.editor.vector(whole, &lanes);
        for field in self.call.users() {
            let index = (field.opcode() == Some(Opcode::ExtractValue))
                .then(|| field.aggregate_indices()[0]);
            field.replace_uses(match index {
                Some(0) => value,
                Some(_) => self.status(field, &pieces)?,
                None => return Err(Error::unsupported("dxilc cannot take a load's whole result")),
            });
        }
        self.call.replace(self.call.ty().undef());
        Ok(())
    }

    /// A status tells only whether all was mapped, so its tests become tests of every piece.
    fn status(&self, old: Value<'c>, pieces: &[Value<'c>]) -> Result<Value<'c>> {
        let editor = self.editor;
        let statuses = Vec::from_iter(pieces.iter().map(|&piece| editor.extract(piece, 4)));
        for test in old.users().filter(|_| pieces.len() > 1) {
            let op = op_of(self.table, test).filter(|op| op.name == "CheckAccessFullyMapped");
            let op = op.ok_or_else(|| {
                Error::unsupported("the status of a long vector's load can only be tested")
            })?;
            let tests = statuses.iter().map(|&it| self.call_op(op, editor.i32, test.ty(), &[it]));
            let all = tests.reduce(|a, b| editor.op(Opcode::And, a, b));
            test.replace_uses(all.expect("there are several"));
        }
        Ok(statuses[0])
    }

    fn store(&self) {
        for (values, first) in
            self.editor.lanes(self.call.operand(4)).chunks(4).zip((0..).step_by(4))
        {
            let ty = values[0].ty();
            let padded = [0, 1, 2, 3].map(|at| values.get(at).copied().unwrap_or(ty.undef()));
            self.piece("RawBufferStore", ty, first, values.len() as u32, &padded);
        }
        self.call.erase();
    }
}
