//! Expressions with prefix and infix operators.

use super::Parser;
use super::functions::Call;
use super::scopes::Symbol;
use crate::Result;
use crate::hlsl::tree::{Expr, Modifiers, Number, Packing, Type};
use crate::hlsl::typing::convert::{cast, settle};
use crate::hlsl::typing::operators::{assign, binary, choice, compound, short_circuit, unary};
use crate::hlsl::typing::{Steps, Typed, literal, word};

fn precedence(sign: &str) -> Option<u8> {
    Some(match sign {
        "||" => 0,
        "&&" => 1,
        "|" => 2,
        "^" => 3,
        "&" => 4,
        "==" | "!=" => 5,
        "<" | ">" | "<=" | ">=" => 6,
        "<<" | ">>" => 7,
        "+" | "-" => 8,
        "*" | "/" | "%" => 9,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        let (mut steps, mut last) = (Steps::default(), self.assignment()?);
        while self.eat(",") {
            steps.run(settle(std::mem::replace(&mut last, self.assignment()?)));
        }
        Ok(steps.finish(last))
    }

    pub(super) fn constant_number(&mut self) -> Result<Number> {
        let (at, value) = (self.at, self.conditional_expression()?);
        let number = value.number().filter(|_| value.ty.lanes() == 1);
        number.ok_or_else(|| self.error(at, "expected a constant number"))
    }

    pub(super) fn assignment(&mut self) -> Result<Expr> {
        let target = self.conditional_expression()?;
        let (at, sign) = (self.at, self.peek());
        let is_assignment = sign.ends_with('=') && precedence(sign).is_none();
        if !is_assignment || self.is_in_angles {
            return Ok(target);
        }
        self.take();
        let value = self.nested(Self::assignment)?;
        self.apply(sign, at, &target, std::slice::from_ref(&value), || match sign {
            "=" => assign(&target, &value),
            _ => compound(&sign[..sign.len() - 1], &target, &value),
        })
    }

    pub(super) fn conditional_expression(&mut self) -> Result<Expr> {
        let test = self.operation(0)?;
        let at = self.at;
        if !self.eat("?") {
            return Ok(test);
        }
        let yes = self.nested(Self::expression)?;
        self.expect(":")?;
        let no = self.nested(Self::assignment)?;
        self.located(at, choice(&test, &yes, &no, self.is_2021()))
    }

    fn operation(&mut self, least: u8) -> Result<Expr> {
        let mut left = self.prefixed()?;
        while let Some(level) = precedence(self.peek()).filter(|&level| level >= least)
            && !(self.is_in_angles && self.ahead(0) == ">")
        {
            let (at, sign) = (self.at, self.take());
            let right = self.operation(level + 1)?;
            let operate = if level <= 1 && self.is_2021() { short_circuit } else { binary };
            let own = || operate(sign, &left, &right);
            left = self.apply(sign, at, &left, std::slice::from_ref(&right), own)?;
        }
        Ok(left)
    }

    /// Calls the operator of `first` if that is a struct with one, and else takes HLSL's own.
    pub(super) fn apply(
        &mut self,
        sign: &str,
        at: usize,
        first: &Expr,
        arguments: &[Expr],
        own: impl FnOnce() -> Typed<Expr>,
    ) -> Result<Expr> {
        if let Type::Record(record) = &first.ty
            && let Some(Symbol::Functions(callees)) = self.find_in(record.scope, sign)
        {
            let object = Some(first.clone());
            return self.resolve(Call { name: sign, at, callees, object, stated: None, arguments });
        }
        self.located(at, own())
    }

    /// Reads `(type)`, or nothing.
    fn type_in_parentheses(&mut self) -> Result<Option<Type>> {
        let start = self.at;
        if self.eat("(")
            && let Some(specifiers) = self.specifiers()?.filter(|_| self.peek() != "(")
        {
            let ty = self.dimensions(specifiers.ty)?;
            return self.expect(")").map(|()| Some(ty));
        }
        self.at = start;
        Ok(None)
    }

    fn prefixed(&mut self) -> Result<Expr> {
        let (at, sign) = (self.at, self.peek());
        if let Some(ty) = self.type_in_parentheses()? {
            let value = self.nested(Self::prefixed)?;
            return self.located(at, cast(&value, &ty));
        }
        if self.eat("sizeof") {
            let ty = match self.type_in_parentheses()? {
                Some(ty) => ty,
                None => settle(self.nested(Self::prefixed)?).ty.clone(),
            };
            if ty.holds_objects() || !ty.is_complete() {
                return self.refuse(at, format!("`{ty}` has no size"));
            }
            return Ok(word(Packing::Natural.extent(&ty, Modifiers::empty()).size as u32));
        }
        if !["+", "-", "!", "~", "++", "--"].contains(&sign) {
            return self.postfixed();
        }
        self.take();
        let value = self.nested(Self::prefixed)?;
        self.apply(sign, at, &value, &[], || match sign {
            "++" | "--" => compound(&sign[1..], &value, &literal(1)),
            _ => unary(sign, &value),
        })
    }
}
