//! Statements, as SPIR-V's structured control flow.

use super::Emitter;
use super::builder::Id;
use crate::hlsl::tree::{Case, Expr, Loop, Statement, Type};
use spirv::{Op, SelectionControl};

/// Where `break` and `continue` lead.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    on_break: Id,
    on_continue: Id,
}

impl Emitter<'_> {
    pub(super) fn start_block(&mut self, label: Id) {
        self.out.push(Op::Label, &[label]);
        self.label = label;
        self.mark_line();
    }

    pub(super) fn line_of(&mut self, token: usize) -> Option<(Id, u32)> {
        self.tokens.line(token).map(|(file, line)| (self.out.string(Op::String, file), line))
    }

    /// Gives the line before.
    pub(super) fn go_to_line(&mut self, line: Option<(Id, u32)>) -> Option<(Id, u32)> {
        let before = std::mem::replace(&mut self.line, line);
        if before != line {
            self.mark_line();
        }
        before
    }

    fn mark_line(&mut self) {
        if let Some((file, line)) = self.line {
            self.out.push(Op::Line, &[file, line, 0]);
        }
    }

    fn labels<const N: usize>(&mut self) -> [Id; N] {
        [(); N].map(|()| self.out.module.new_id())
    }

    /// Returns whether control reaches their end.
    pub(super) fn statements(&mut self, all: &[Statement], exits: Exits) -> bool {
        for statement in all {
            match statement {
                Statement::Line(token) => {
                    let line = self.line_of(*token);
                    self.go_to_line(line);
                }
                Statement::Run(expr) => _ = self.place(expr),
                Statement::If { condition, yes, no, control } => {
                    self.conditional(condition, [yes, no], *control, exits)
                }
                Statement::Loop(it) => self.repetition(it),
                Statement::Switch { selector, cases, control } => {
                    self.switch(selector, cases, *control, exits)
                }
                Statement::Break | Statement::Continue | Statement::Return(_) => {
                    self.jump(statement, exits);
                    return false;
                }
            }
        }
        true
    }

    fn jump(&mut self, statement: &Statement, exits: Exits) {
        let (op, operand) = match statement {
            Statement::Break => (Op::Branch, Some(exits.on_break)),
            Statement::Continue => (Op::Branch, Some(exits.on_continue)),
            Statement::Return(Some(value)) => match self.whole_value(value) {
                _ if value.ty == Type::Void => (Op::Return, None),
                value => (Op::ReturnValue, Some(value)),
            },
            _ => (Op::Return, None),
        };
        self.out.push(op, operand.as_slice());
    }

    /// A block at `label` that goes on to `next`.
    fn region(&mut self, label: Id, body: &[Statement], next: Id, exits: Exits) {
        self.start_block(label);
        if self.statements(body, exits) {
            self.out.push(Op::Branch, &[next]);
        }
    }

    fn conditional(
        &mut self,
        condition: &Expr,
        [yes, no]: [&[Statement]; 2],
        control: SelectionControl,
        exits: Exits,
    ) {
        let (test, [then, otherwise, merge]) = (self.value(condition)[0], self.labels());
        self.out.push(Op::SelectionMerge, &[merge, control.bits()]);
        self.out.push(
            Op::BranchConditional,
            &[test, then, if no.is_empty() { merge } else { otherwise }],
        );
        self.region(then, yes, merge, exits);
        if !no.is_empty() {
            self.region(otherwise, no, merge, exits);
        }
        self.start_block(merge);
    }

    fn repetition(&mut self, it: &Loop) {
        let [header, test, body, on_continue, on_break] = self.labels();
        let line = self.line;
        self.out.push(Op::Branch, &[header]);
        self.start_block(header);
        self.out.push(Op::LoopMerge, &[on_break, on_continue, it.control.bits()]);
        self.out.push(Op::Branch, &[if it.enters.is_some() { test } else { body }]);
        if let Some(enters) = &it.enters {
            self.start_block(test);
            let enters = self.value(enters)[0];
            self.out.push(Op::BranchConditional, &[enters, body, on_break]);
        }
        self.region(body, &it.body, on_continue, Exits { on_break, on_continue });
        self.line = line;
        self.start_block(on_continue);
        it.step.iter().for_each(|step| _ = self.place(step));
        match it.repeats.as_ref().map(|repeats| self.value(repeats)[0]) {
            Some(repeats) => self.out.push(Op::BranchConditional, &[repeats, header, on_break]),
            None => self.out.push(Op::Branch, &[header]),
        }
        self.start_block(on_break);
    }

    fn switch(&mut self, selector: &Expr, cases: &[Case], control: SelectionControl, exits: Exits) {
        let value = self.value(selector)[0];
        let labels: Vec<Id> = (0..=cases.len()).map(|_| self.out.module.new_id()).collect();
        let merge = labels[cases.len()];
        let is_wide = selector.ty.basic().is_some_and(|basic| basic.bits() == 64);
        let mut operands = vec![value, merge];
        for (case, &label) in cases.iter().zip(&labels) {
            for number in &case.labels {
                let Some(number) = number.map(|number| number.as_int()) else {
                    operands[1] = label;
                    continue;
                };
                operands.push(number as u32);
                operands.extend(is_wide.then_some((number >> 32) as u32));
                operands.push(label);
            }
        }
        self.out.push(Op::SelectionMerge, &[merge, control.bits()]);
        self.out.push(Op::Switch, &operands);
        for (case, labels) in cases.iter().zip(labels.windows(2)) {
            self.region(labels[0], &case.body, labels[1], Exits { on_break: merge, ..exits });
        }
        self.start_block(merge);
    }
}
