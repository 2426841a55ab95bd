//! Statements.

use super::Parser;
use crate::Result;
use crate::hlsl::tokens::is_name;
use crate::hlsl::tree::{Attribute, Basic, Case, Expr, Field, Loop, Statement, Type, Width};
use crate::hlsl::typing::convert::{convert, settle, settled_basic};
use crate::hlsl::typing::intrinsics::discard;
use crate::hlsl::typing::operators::{binary, compound, condition};
use crate::hlsl::typing::{Steps, literal, needs_dxc, store, temporary, word};
use spirv::{LoopControl, SelectionControl};
use std::collections::HashSet;

/// What the statement at hand lies in.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    can_break: bool,
    can_continue: bool,
}

fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.name == name)
}

impl Parser<'_> {
    /// In braces, in the scope at hand.
    pub(super) fn block(&mut self) -> Result<Vec<Statement>> {
        self.expect("{")?;
        let mut all = vec![];
        while !self.eat("}") {
            self.statement(&mut all)?;
        }
        Ok(all)
    }

    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let scope = self.new_scope(self.scope);
        self.within(scope, work)
    }

    fn inner_statement(&mut self) -> Result<Vec<Statement>> {
        let mut all = vec![];
        self.scoped(|this| this.statement(&mut all))?;
        Ok(all)
    }

    fn statement(&mut self, into: &mut Vec<Statement>) -> Result<()> {
        let attributes = self.attributes()?;
        let at = self.at;
        into.push(Statement::Line(at));
        let control = match () {
            () if has(&attributes, "flatten") => SelectionControl::FLATTEN,
            () if has(&attributes, "branch") => SelectionControl::DONT_FLATTEN,
            () => SelectionControl::NONE,
        };
        match self.peek() {
            "{" => into.append(&mut self.scoped(Self::block)?),
            "if" => self.scoped(|this| this.conditional(control, into))?,
            "switch" => self.scoped(|this| this.switch(control, into))?,
            "for" if !self.is_2021() => self.repetition(&attributes, into)?,
            "for" | "while" | "do" => self.scoped(|this| this.repetition(&attributes, into))?,
            "break" | "continue" | "discard" | "return" => into.push(self.jump()?),
            "case" | "default" => {
                return self.refuse(at, needs_dxc("a label that is not directly in its `switch`"));
            }
            _ => self.simple_statement(into)?,
        }
        Ok(())
    }

    /// A declaration or an expression, with its semicolon.
    fn simple_statement(&mut self, into: &mut Vec<Statement>) -> Result<()> {
        let start = self.at;
        match self.peek() {
            ";" | "using" | "_Static_assert" => return self.declaration_start().map(drop),
            _ => {}
        }
        if let Some(specifiers) = self.specifiers()?.filter(|_| self.peek() != "(") {
            return self.declarators(&specifiers, &[], &mut |this, name, field| {
                into.extend(this.local(name, field)?);
                Ok(())
            });
        }
        self.at = start;
        if is_name(self.peek()) && is_name(self.ahead(1)) && self.peek() != "sizeof" {
            self.required_specifiers()?;
        }
        into.push(Statement::Run(settle(self.expression()?)));
        self.expect(";")
    }

    fn jump(&mut self) -> Result<Statement> {
        let (at, keyword) = (self.at, self.take());
        let statement = match keyword {
            "break" if self.jumps.can_break => Statement::Break,
            "continue" if self.jumps.can_continue => Statement::Continue,
            "discard" => Statement::Run(discard()),
            "return" => {
                let result = self.signature.as_ref().map_or(Type::Void, |it| it.result.ty.clone());
                if self.peek() == ";" && result == Type::Void {
                    Statement::Return(None)
                } else {
                    let value = self.expression()?;
                    Statement::Return(Some(self.located(at, convert(&value, &result))?))
                }
            }
            _ => return self.refuse(at, format!("`{keyword}` is outside any loop")),
        };
        self.expect(";").map(|()| statement)
    }

    /// An expression, or the declaration of a variable that then stands for it.
    fn tested_value(&mut self) -> Result<Expr> {
        let start = self.at;
        let Some(specifiers) = self.specifiers()?.filter(|_| is_name(self.peek())) else {
            self.at = start;
            return self.expression();
        };
        let (at, name) = (self.at, self.take());
        let field = Field::unnamed(specifiers.ty, specifiers.modifiers);
        let mut steps = Steps::default();
        if let Some(Statement::Run(first)) = self.local(name, Field { at, ..field })? {
            steps.run(first);
        }
        Ok(steps.finish(self.elsewhere(at, self.scope, Self::primary)?))
    }

    fn test(&mut self) -> Result<Expr> {
        let (at, value) = (self.at, self.tested_value()?);
        if value.ty.lanes() > 1 {
            return self
                .refuse(at, format!("a condition must be a scalar, and this is `{}`", value.ty));
        }
        self.located(at, condition(&value))
    }

    fn test_in_parentheses(&mut self) -> Result<Expr> {
        self.expect("(")?;
        let test = self.test()?;
        self.expect(")").map(|()| test)
    }

    fn conditional(&mut self, control: SelectionControl, into: &mut Vec<Statement>) -> Result<()> {
        self.take();
        let (condition, yes) = (self.test_in_parentheses()?, self.inner_statement()?);
        let mut no = vec![];
        if self.eat("else") {
            self.statement(&mut no)?;
        }
        into.push(Statement::If { condition, yes, no, control });
        Ok(())
    }

    fn loop_body(&mut self) -> Result<Vec<Statement>> {
        let outer =
            std::mem::replace(&mut self.jumps, Jumps { can_break: true, can_continue: true });
        let body = self.inner_statement();
        self.jumps = outer;
        body
    }

    fn repetition(&mut self, attributes: &[Attribute], into: &mut Vec<Statement>) -> Result<()> {
        let control = match () {
            () if has(attributes, "unroll") => LoopControl::UNROLL,
            () if has(attributes, "loop") || has(attributes, "fastopt") => LoopControl::DONT_UNROLL,
            () => LoopControl::NONE,
        };
        let mut it = Loop { enters: None, body: vec![], step: None, repeats: None, control };
        match self.take() {
            "do" => {
                it.body = self.loop_body()?;
                self.expect("while")?;
                it.repeats = Some(self.test_in_parentheses()?);
                self.expect(";")?;
            }
            "while" => {
                (it.enters, it.body) = (Some(self.test_in_parentheses()?), self.loop_body()?)
            }
            _ => {
                self.expect("(")?;
                self.simple_statement(into)?;
                it.enters = (self.peek() != ";").then(|| self.test()).transpose()?;
                self.expect(";")?;
                it.step = (self.peek() != ")").then(|| self.expression()).transpose()?;
                self.expect(")")?;
                it.body = self.loop_body()?;
            }
        }
        // After the N trips of `[unroll(N)]` a loop ends, whatever its condition says.
        let unroll = attributes.iter().find(|it| it.name == "unroll" && !it.numbers.is_empty());
        if let Some(Attribute { at, numbers, .. }) = unroll.filter(|it| it.numbers[0].as_int() > 0)
        {
            let trips = temporary(&Basic::UINT.into());
            into.push(Statement::Run(store(&trips, word(0))));
            // A test that has effects is made once more, as it would be before another trip.
            let (sign, test) = match &it.enters {
                Some(enters) if !enters.is_plain => ("<=", &mut it.enters),
                _ => ("<", &mut it.repeats),
            };
            let has_more = compound("+", &trips, &word(1))
                .and_then(|done| binary(sign, &done, &literal(numbers[0].as_int())))
                .and_then(|more| test.iter().try_fold(more, |a, b| binary("&&", b, &a)));
            *test = Some(self.located(*at, has_more)?);
        }
        into.push(Statement::Loop(it));
        Ok(())
    }

    fn switch(&mut self, control: SelectionControl, into: &mut Vec<Statement>) -> Result<()> {
        self.take();
        self.expect("(")?;
        let (at, value) = (self.at, self.tested_value()?);
        let basic = match settled_basic(&value) {
            Some(basic) if basic.is_integer() && basic.width >= Width::Word => basic,
            _ => Basic::INT,
        };
        let selector = self.located(at, convert(&value, &basic.into()))?;
        self.expect(")")?;
        self.expect("{")?;
        let (outer, mut cases, mut seen) = (self.jumps, Vec::<Case>::new(), HashSet::new());
        self.jumps.can_break = true;
        while !self.eat("}") {
            let at = self.at;
            let label = match self.peek() {
                "case" => {
                    Some(self.expect("case").and_then(|()| self.constant_number())?.to(basic))
                }
                "default" => self.expect("default").map(|()| None)?,
                // What stands before the first label never runs.
                _ => {
                    self.statement(cases.last_mut().map_or(&mut vec![], |case| &mut case.body))?;
                    continue;
                }
            };
            self.expect(":")?;
            if !seen.insert(label.map(|number| number.as_int())) {
                return self.refuse(at, "the `switch` has this label already");
            }
            match cases.last_mut().filter(|case| case.body.is_empty()) {
                Some(case) => case.labels.push(label),
                None => cases.push(Case { labels: vec![label], body: vec![] }),
            }
        }
        self.jumps = outer;
        into.push(Statement::Switch { selector, cases, control });
        Ok(())
    }
}
