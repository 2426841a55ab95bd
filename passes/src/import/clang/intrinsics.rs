//! The `llvm.dx.*` intrinsics that touch no resource.
//!
//! The op table gives most of them an op, and each op an intrinsic of shader IR. The rest are formulas.

use crate::editor::Editor;
use crate::import::raise::rules::{Operand, Rules};
use dxilc_llvm_glue::{
    FloatPredicate, FunctionExt, FunctionValue, IntPredicate, Opcode, Type, Value,
};
use dxilc_ops::{Argument, Call, OpTable};
use dxilc_shader_ir::{Error, Interface, Intrinsic, Result, attributes_of, place_of, suffix};

struct Rewriter<'a, 'c> {
    editor: &'a Editor<'a, 'c>,
    table: &'a OpTable,
    interface: &'a Interface,
    rules: Rules<'a>,
}

pub(super) fn rewrite<'c>(
    editor: &Editor<'_, 'c>,
    table: &OpTable,
    interface: &Interface,
    function: FunctionValue<'c>,
) -> Result<()> {
    let rewriter = Rewriter { editor, table, interface, rules: Rules::of(table) };
    for call in Vec::from_iter(function.instructions()) {
        let full = call.callee().map_or("", |callee| callee.name());
        let Some(name) = full.strip_prefix("llvm.dx.").filter(|it| !it.starts_with("resource."))
        else {
            continue;
        };
        editor.in_place_of(call);
        let name = dxilc_shader_ir::added_stem(name);
        let operands = Vec::from_iter(call.arguments().map(|it| editor.lanes(it)));
        let made = rewriter.whole(name, call.ty(), &operands).or_else(|| {
            let (result, length) = call.ty().lanes();
            let lanes = (0..length as usize).map(|lane| {
                let operands =
                    Vec::from_iter(operands.iter().map(|it| *it.get(lane).unwrap_or(&it[0])));
                rewriter
                    .by_rule(name, result, &operands)
                    .or_else(|| rewriter.formula(name, &operands))
            });
            Some(editor.vector(call.ty(), &lanes.collect::<Option<Vec<_>>>()?))
        });
        let unknown = || Error::unsupported(format!("no rule turns `{full}` into a DXIL op"));
        let made = made
            .filter(|it| it.ty() == call.ty())
            .ok_or_else(|| unknown().at(|| place_of(call)))?;
        if call.is_used() { call.replace(made) } else { call.erase() }
    }
    Ok(())
}

impl<'c> Rewriter<'_, 'c> {
    fn by_rule(&self, name: &str, result: Type<'c>, operands: &[Value<'c>]) -> Option<Value<'c>> {
        let rules = self.table.rules_for(&["llvm.dx.", name].concat());
        let rule = rules.first().filter(|rule| rule.operands.len() == operands.len())?;
        self.call(&rule.call, result, operands)
    }

    /// The intrinsic of shader IR that stands for a rule's call.
    fn call(&self, call: &Call, result: Type<'c>, given: &[Value<'c>]) -> Option<Value<'c>> {
        let editor = self.editor;
        let operand = |argument: &Argument| {
            Some(Operand::from_slice(&[match argument {
                &Argument::Operand(index) => given[index],
                &Argument::Const(number) => editor.word(number as u32),
                Argument::Undef => editor.i32.undef(),
                Argument::Call(nested) => self.call(nested, result, given)?,
            }]))
        };
        let operands: Vec<_> = call.arguments.iter().map(operand).collect::<Option<_>>()?;
        let (info, mut arguments) =
            self.rules.fitting(call.opcode, &operands, self.interface).next()?;
        let overloaded = info.parameters.iter().find(|it| it.ty == dxilc_ops::Type::Overload);
        let overload = overloaded.map_or(result, |it| arguments[it.position].ty());
        let overload = if overload.bits() == 0 { editor.i32 } else { overload };
        let function = match Intrinsic::named(&info.name) {
            Some(intrinsic) => editor.declaration(intrinsic, overload),
            None => {
                let name = [&info.name, suffix(overload)].concat();
                let ty = result.function(&Vec::from_iter(arguments.iter().map(|it| it.ty())));
                let declare =
                    || editor.module.add_function_with(&name, ty, attributes_of(info.effects));
                editor.module.function(&name).unwrap_or_else(declare)
            }
        };
        for (argument, &ty) in arguments.iter_mut().zip(function.signature().parameters()) {
            if argument.ty() != ty {
                (argument.ty().is_int() && ty.is_int()).then_some(())?;
                *argument = editor.resize_int(*argument, ty, false);
            }
        }
        Some(editor.flagged(editor.call(function, &arguments)))
    }

    /// What works lane by lane, and has no op.
    fn formula(&self, name: &str, operands: &[Value<'c>]) -> Option<Value<'c>> {
        let editor = self.editor;
        Some(match (name, operands) {
            ("lerp", &[a, b, t]) => editor.math(Intrinsic::FMad, &[editor.fsub(b, a), t, a]),
            ("degrees", &[x]) => editor.scale(x, 1f64.to_degrees()),
            ("radians", &[x]) => editor.scale(x, 1f64.to_radians()),
            ("step", &[edge, x]) => {
                let is_below = editor.compare_floats(FloatPredicate::OLT, x, edge);
                editor.select(is_below, x.ty().zero(), x.ty().float(1.0))
            }
            ("sign", &[x]) => {
                let [above, below] = match x.ty().is_float() {
                    true => [FloatPredicate::OGT, FloatPredicate::OLT]
                        .map(|it| editor.float_is(x, it, 0.0)),
                    false => [IntPredicate::SGT, IntPredicate::SLT].map(|it| editor.is(x, it, 0)),
                }
                .map(|it| editor.resize_int(it, editor.i32, false));
                editor.sub(above, below)
            }
            _ => return None,
        })
    }

    /// What works on whole vectors, or gives a struct.
    fn whole(&self, name: &str, ty: Type<'c>, operands: &[Vec<Value<'c>>]) -> Option<Value<'c>> {
        let editor = self.editor;
        let sum = |opcode, terms: &mut dyn Iterator<Item = Value<'c>>| {
            terms.reduce(|a, b| editor.op(opcode, a, b))
        };
        let dot = |a: &[Value<'c>], b: &[Value<'c>]| {
            let [add, mul] = if a[0].ty().is_float() {
                [Opcode::FAdd, Opcode::FMul]
            } else {
                [Opcode::Add, Opcode::Mul]
            };
            let op =
                [Intrinsic::Dot2, Intrinsic::Dot3, Intrinsic::Dot4].get(a.len().wrapping_sub(2));
            match op.filter(|_| add == Opcode::FAdd && a[0].ty().bits() < 64) {
                Some(&op) => Some(editor.math(op, &[a, b].concat())),
                None => sum(add, &mut a.iter().zip(b).map(|(&a, &b)| editor.op(mul, a, b))),
            }
        };
        let is_set = |&lane: &Value<'c>| match lane.ty().is_float() {
            true => editor.float_is(lane, FloatPredicate::UNE, 0.0),
            false => editor.is(lane, IntPredicate::NE, 0),
        };
        let lanes: Vec<_> = match (name, operands) {
            ("all", [a]) => return sum(Opcode::And, &mut a.iter().map(is_set)),
            ("any", [a]) => return sum(Opcode::Or, &mut a.iter().map(is_set)),
            ("fdot" | "sdot" | "udot", [a, b]) => return dot(a, b),
            ("normalize", [a]) => {
                let scale = editor.math(Intrinsic::Rsqrt, &[dot(a, a)?]);
                a.iter().map(|&lane| editor.fmul(lane, scale)).collect()
            }
            ("cross", [a, b]) if a.len() == 3 => [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| editor.fsub(editor.fmul(a[i], b[j]), editor.fmul(a[j], b[i])))
                .into(),
            ("wave.ballot", [a]) => {
                let ballot = editor.intrinsic(Intrinsic::WaveBallot, a);
                (0..4).map(|at| editor.extract(ballot, at)).collect()
            }
            ("splitdouble", [a]) => {
                let split = Vec::from_iter(
                    a.iter().map(|&it| editor.intrinsic(Intrinsic::SplitDouble, &[it])),
                );
                return Some((0..).zip(ty.fields()).fold(ty.undef(), |pair, (half, field)| {
                    let words = Vec::from_iter(split.iter().map(|&it| editor.extract(it, half)));
                    editor.insert(pair, editor.vector(field, &words), half)
                }));
            }
            _ => return None,
        };
        Some(editor.vector(ty, &lanes))
    }
}
