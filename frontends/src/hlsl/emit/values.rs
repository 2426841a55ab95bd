//! The expressions that compute a value.

use super::builder::Id;
use super::{Emitter, Lanes};
use crate::hlsl::tree::{Basic, Expr, Family, Kind, Node, Number, Operand, Type};
use spirv::{Decoration, Op, SelectionControl};

impl Emitter<'_> {
    pub(super) fn compute(&mut self, expr: &Node) -> Lanes {
        self.work += expr.ty.lanes();
        match &expr.kind {
            Kind::Constant(numbers) => {
                let basics = expr.ty.leaves().into_iter().filter_map(|leaf| leaf.basic());
                basics
                    .zip(numbers)
                    .map(|(basic, &number)| self.out.constant(basic, number))
                    .collect()
            }
            Kind::Construct(parts) => {
                let (mut targets, mut lanes) = (expr.ty.leaves().into_iter(), vec![]);
                for part in parts {
                    let given = self.value(part).into_iter().zip(part.ty.leaves());
                    for ((lane, from), to) in given.zip(targets.by_ref()) {
                        let basics = from.basic().zip(to.basic());
                        lanes.push(basics.map_or(lane, |(from, to)| self.convert(lane, from, to)));
                    }
                }
                lanes.resize(expr.ty.lanes() as usize, 0);
                lanes
            }
            Kind::Instruction { op, operands, by_lane: true } => {
                self.by_lane(*op, operands, &expr.ty)
            }
            Kind::Instruction { op, operands, .. } => {
                let words: Vec<u32> = operands.iter().map(|it| self.operand(it)).collect();
                if expr.ty == Type::Void && *op != Op::ExtInst {
                    self.out.push(*op, &words);
                    return vec![];
                }
                self.result(*op, &expr.ty, &words)
            }
            Kind::Choice { condition, yes, no, branches: true } => {
                self.branch(condition, [yes, no])
            }
            Kind::Choice { condition, yes, no, .. } => self.select(condition, [yes, no]),
            Kind::Assign { target, value } => {
                let (lanes, place) = (self.value(value), self.place(target));
                self.store(&place, &target.ty, &lanes);
                lanes
            }
            Kind::Call(function, operands) => {
                let (mut words, mut pointers) = (vec![0], vec![]);
                for operand in operands {
                    let Operand::Pointer(argument) = operand else {
                        words.push(self.operand(operand));
                        continue;
                    };
                    let place = self.place(argument);
                    let pointer = self.pointer(&place, &argument.ty);
                    words.push(pointer.id);
                    pointers.push((pointer.class, pointer.pointee));
                }
                words[0] = self.function_id(*function, pointers);
                self.result(Op::FunctionCall, &expr.ty, &words)
            }
            _ => unreachable!("`place` takes the rest"),
        }
    }

    fn result(&mut self, op: Op, ty: &Type, operands: &[u32]) -> Lanes {
        let id = self.value_type(ty);
        let whole = self.out.emit(op, id, operands);
        let mut lanes = self.take_apart(whole, id);
        lanes.resize(ty.lanes() as usize, 0);
        lanes
    }

    /// The value as one id.
    pub(super) fn whole_value(&mut self, expr: &Node) -> Id {
        let (lanes, ty) = (self.value(expr), self.value_type(&expr.ty));
        self.put_together(&lanes, ty)
    }

    fn operand(&mut self, operand: &Operand) -> u32 {
        match operand {
            Operand::Word(word) => *word,
            Operand::Set(name) => self.out.string(Op::ExtInstImport, name),
            Operand::Text(text) => self.out.string(Op::String, text),
            Operand::Value(value) => self.whole_value(value),
            Operand::Block(buffer) => self.block(buffer, 0).id,
            Operand::Pointer(target) => {
                let place = self.place(target);
                self.atomic_pointer(&place, &target.ty)
            }
        }
    }

    fn by_lane(&mut self, op: Op, operands: &[Operand], ty: &Type) -> Lanes {
        let mut evaluate = |operand: &Operand| match operand {
            Operand::Value(value) => self.value(value),
            other => vec![self.operand(other)],
        };
        let operands: Vec<Lanes> = operands.iter().map(&mut evaluate).collect();
        let scalar = self.out.scalar_type(ty.basic().unwrap_or(Basic::FLOAT));
        let lane = |lane: usize| {
            let words: Vec<u32> = operands.iter().map(|it| it[lane.min(it.len() - 1)]).collect();
            let id = self.out.emit(op, scalar, &words);
            // Only `NonUniformResourceIndex` makes a copy.
            if op == Op::CopyObject {
                self.out.decorate(id, Decoration::NonUniform, &[]);
            }
            id
        };
        (0..ty.lanes() as usize).map(lane).collect()
    }

    fn select(&mut self, condition: &Node, sides: [&Expr; 2]) -> Lanes {
        let (tests, ty) = (self.value(condition), &sides[0].ty);
        let Some(basic) = ty.basic() else {
            let [yes, no] = sides.map(|side| self.whole_value(side));
            return if *ty == Type::Void {
                vec![]
            } else {
                self.result(Op::Select, ty, &[tests[0], yes, no])
            };
        };
        let ([yes, no], scalar) = (sides.map(|side| self.value(side)), self.out.scalar_type(basic));
        let lanes = yes.into_iter().zip(no).zip(tests.into_iter().cycle());
        lanes.map(|((yes, no), test)| self.out.emit(Op::Select, scalar, &[test, yes, no])).collect()
    }

    fn branch(&mut self, condition: &Node, sides: [&Expr; 2]) -> Lanes {
        let test = self.value(condition)[0];
        let [yes, no, merge] = [(); 3].map(|()| self.out.module.new_id());
        self.out.push(Op::SelectionMerge, &[merge, SelectionControl::NONE.bits()]);
        self.out.push(Op::BranchConditional, &[test, yes, no]);
        let mut incoming = vec![];
        for (label, side) in [yes, no].into_iter().zip(sides) {
            self.start_block(label);
            incoming.extend([self.whole_value(side), self.label]);
            self.out.push(Op::Branch, &[merge]);
        }
        self.start_block(merge);
        if sides[0].ty == Type::Void {
            vec![]
        } else {
            self.result(Op::Phi, &sides[0].ty, &incoming)
        }
    }

    pub(super) fn convert(&mut self, lane: Id, from: Basic, to: Basic) -> Id {
        use Family::*;
        let (ty, is_resized) = (self.out.scalar_type(to), from.bits() != to.bits());
        let mut constant = |basic, value| self.out.constant(basic, Number::Int(value));
        let (op, operands) = match (from.family, to.family) {
            (a, b) if a == b && !is_resized => return lane,
            (Bool, _) => (Op::Select, vec![lane, constant(to, 1), constant(to, 0)]),
            (Float, Bool) => (Op::FUnordNotEqual, vec![lane, constant(from, 0)]),
            (_, Bool) => (Op::INotEqual, vec![lane, constant(from, 0)]),
            (Float, Float) => (Op::FConvert, vec![lane]),
            (Float, Int) => (Op::ConvertFToS, vec![lane]),
            (Float, Uint) => (Op::ConvertFToU, vec![lane]),
            (Int, Float) => (Op::ConvertSToF, vec![lane]),
            (Uint, Float) => (Op::ConvertUToF, vec![lane]),
            (Int, _) if is_resized => (Op::SConvert, vec![lane]),
            (Uint, Uint) => (Op::UConvert, vec![lane]),
            _ => (Op::Bitcast, vec![self.convert(lane, from, Basic { family: from.family, ..to })]),
        };
        self.out.emit(op, ty, &operands)
    }
}
