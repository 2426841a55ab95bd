//! Functions and methods: their declarations, and the choice among overloads.

use super::Parser;
use super::scopes::{Callee, ScopeId, Symbol};
use super::templates::Argument;
use super::types::Specifiers;
use crate::Result;
use crate::hlsl::tokens::is_name;
use crate::hlsl::tree::{
    Attribute, Expr, Field, Function, Modifiers, Parameter, Signature, Storage, Type, Variable,
};
use crate::hlsl::typing::{self, calls, needs_dxc};
use std::rc::Rc;

/// A call whose function is still to be chosen.
pub struct Call<'c> {
    pub name: &'c str,
    pub at: usize,
    pub callees: Vec<Callee>,
    pub object: Option<Expr>,
    /// What stands in angle brackets after the name.
    pub stated: Option<Vec<Argument>>,
    pub arguments: &'c [Expr],
}

impl<'a> Parser<'a> {
    /// From `operator` on. Its sign is its name.
    pub(super) fn operator_name(&mut self) -> Result<&'a str> {
        self.take();
        match (self.take(), self.peek()) {
            ("(", ")") => self.expect(")").map(|()| "()"),
            ("[", "]") => self.expect("]").map(|()| "[]"),
            (sign, "(") if !is_name(sign) && !sign.is_empty() => Ok(sign),
            _ => self.refuse(self.at - 1, needs_dxc("this operator")),
        }
    }

    /// From the parameters on. Returns the scope that has them.
    pub(super) fn signature(
        &mut self,
        result: &Specifiers,
        attributes: &[Attribute],
        owner: ScopeId,
        (name, at): (&str, usize),
    ) -> Result<(Signature, ScopeId)> {
        // The scope of a template's arguments lies between a method and its struct.
        let record =
            self.enclosing(owner).take(2).find_map(|scope| self.scopes[scope].record.clone());
        let this = record.filter(|_| !result.modifiers.contains(Modifiers::STATIC)).map(|record| {
            Variable::new("this", Type::Record(record), Modifiers::empty(), Storage::This)
        });
        let scope = self.new_scope(owner);
        self.expect("(")?;
        self.at += usize::from((self.peek(), self.ahead(1)) == ("void", ")"));
        let parameters = self.within(scope, |this| this.list(")", Self::parameter))?;
        self.eat("const");
        let ty = self.dimensions(result.ty.clone())?;
        let result = Field {
            name: name.to_owned(),
            semantic: self.clauses()?.semantic,
            at,
            ..Field::unnamed(ty, self.ordered(result.modifiers))
        };
        Ok((Signature { result, this, parameters, attributes: attributes.to_vec() }, scope))
    }

    fn parameter(&mut self) -> Result<Parameter> {
        self.attributes()?;
        let Specifiers { ty, mut modifiers } = self.required_specifiers()?;
        let at = self.at;
        let name = if is_name(self.peek()) { self.take() } else { "" };
        let mut ty = self.dimensions(ty)?;
        if ty == Type::Void || modifiers.contains(Modifiers::GROUPSHARED) {
            return self.refuse(at, "a parameter cannot be `void` or `groupshared`");
        }
        if !modifiers.contains(Modifiers::OUT) {
            modifiers |= Modifiers::IN;
        }
        let semantic = self.clauses()?.semantic;
        let default = self.initializer(&mut ty)?;
        let storage =
            if modifiers.contains(Modifiers::OUT) { Storage::Reference } else { Storage::Local };
        let variable = Variable::new(name, ty.clone(), modifiers, storage);
        if !name.is_empty() {
            self.declare(name, at, Symbol::Value(typing::variable(&variable)))?;
        }
        let field = Field {
            name: name.to_owned(),
            semantic,
            at,
            ..Field::unnamed(ty, self.ordered(modifiers))
        };
        Ok(Parameter { field, variable, default })
    }

    /// Notes where the body is, if there is one, and passes it.
    pub(super) fn add_function(&mut self, signature: Signature, scope: ScopeId) -> usize {
        let is_free = !self.scopes[scope].is_instance
            && self.enclosing(scope).all(|scope| self.scopes[scope].record.is_none());
        self.program.functions.push(Function {
            signature: Rc::new(signature),
            body: None,
            is_free,
        });
        let function = self.program.functions.len() - 1;
        self.note_body(function, scope);
        function
    }

    fn note_body(&mut self, function: usize, scope: ScopeId) {
        if self.peek() == "{" {
            self.bodies.insert(function, (self.at, scope));
            // What a template has may be wrong for these arguments, as long as nothing calls it.
            self.wanted.extend((!self.scopes[scope].is_instance).then_some(function));
            self.skip();
        }
    }

    /// From the parameters on. `qualifier` is the scope that has declared it already.
    pub(super) fn function(
        &mut self,
        result: &Specifiers,
        attributes: &[Attribute],
        qualifier: Option<ScopeId>,
        (name, at): (&'a str, usize),
    ) -> Result<()> {
        let owner = qualifier.unwrap_or(self.scope);
        let (mut signature, scope) = self.signature(result, attributes, owner, (name, at))?;
        let key = |it: &Parameter| {
            (it.field.ty.clone(), it.field.modifiers & (Modifiers::IN | Modifiers::OUT))
        };
        let is_same = |callee: &Callee| match *callee {
            Callee::Function(index) => {
                let known = &self.program.functions[index].signature.parameters;
                known.iter().map(key).eq(signature.parameters.iter().map(key)).then_some(index)
            }
            Callee::Template(_) => None,
        };
        let earlier = match self.scopes[owner].names.get(name) {
            Some(Symbol::Functions(callees)) => callees.iter().find_map(is_same),
            _ => None,
        };
        let Some(index) = earlier else {
            let callee = Callee::Function(self.add_function(signature, scope));
            return self
                .within(owner, |this| this.declare(name, at, Symbol::Functions(vec![callee])));
        };
        if self.peek() != "{" {
            return Ok(());
        }
        let known = &self.program.functions[index];
        if known.body.is_some() || self.bodies.contains_key(&index) {
            return self.refuse(at, format!("`{name}` is defined twice"));
        }
        if known.signature.result.ty != signature.result.ty {
            return self.refuse(at, format!("`{name}` was declared with another result"));
        }
        for (parameter, declared) in
            signature.parameters.iter_mut().zip(&known.signature.parameters)
        {
            parameter.default = parameter.default.take().or(declared.default.clone());
        }
        signature.attributes.splice(..0, known.signature.attributes.clone());
        signature.this = known.signature.this.clone();
        self.program.functions[index].signature = Rc::new(signature);
        self.note_body(index, scope);
        Ok(())
    }

    pub(super) fn read_wanted_bodies(&mut self) -> Result<()> {
        while let Some(function) = self.wanted.pop() {
            let Some((at, scope)) = self.bodies.remove(&function) else { continue };
            let signature = self.program.functions[function].signature.clone();
            let body = self.elsewhere(at, scope, |this| {
                this.signature = Some(signature);
                this.block()
            })?;
            self.program.functions[function].body = Some(body);
        }
        Ok(())
    }

    /// The functions of this name in the namespaces of the arguments' structs.
    pub(super) fn associated(&self, name: &str, arguments: &[Expr]) -> Vec<Callee> {
        let of = |argument: &Expr| {
            let scope = match argument.ty.without_arrays() {
                Type::Record(record) => record.scope,
                Type::Enum(_, scope) => *scope,
                _ => return None,
            };
            let mut around = self.enclosing(scope).skip(1).map(|scope| &self.scopes[scope]);
            match around.find(|it| it.record.is_none() && !it.is_instance)?.names.get(name)? {
                Symbol::Functions(callees) => Some(callees.clone()),
                _ => None,
            }
        };
        arguments.iter().filter_map(of).flatten().collect()
    }

    pub(super) fn resolve(&mut self, call: Call<'_>) -> Result<Expr> {
        let Call { name, at, callees, object, stated, arguments } = call;
        let (mut fitting, mut failure) = (vec![], None);
        for callee in callees {
            let (function, is_template) = match callee {
                Callee::Function(function) if stated.is_none() => (function, false),
                Callee::Function(_) => continue,
                Callee::Template(template) => {
                    let stated = stated.as_deref().unwrap_or_default();
                    match self.function_instance(template, stated, arguments, at) {
                        Ok(Some(function)) => (function, true),
                        // A signature that is wrong for these arguments only leaves the choice to the others.
                        unfit => {
                            failure = unfit.err().or(failure);
                            continue;
                        }
                    }
                }
            };
            let cost = calls::cost(&self.program.functions[function].signature, arguments);
            // A template that is declared and then defined is there twice.
            let is_defined = self.bodies.contains_key(&function)
                || self.program.functions[function].body.is_some();
            fitting.extend(
                cost.map(|cost| ((cost, is_template, is_template && !is_defined), function)),
            );
        }
        fitting.sort();
        fitting.dedup();
        let types = || arguments.iter().map(|it| it.ty.to_string()).collect::<Vec<_>>().join(", ");
        let function = match fitting[..] {
            [] => {
                return Err(failure.unwrap_or_else(|| {
                    self.error(at, format!("no `{name}` takes ({})", types()))
                }));
            }
            [(best, _), (next, _), ..] if best == next => {
                return self
                    .refuse(at, format!("more than one `{name}` fits ({}) equally well", types()));
            }
            [(_, function), ..] => function,
        };
        self.wanted.push(function);
        let signature = &self.program.functions[function].signature;
        self.located(at, calls::call(function, signature, object.as_ref(), arguments))
    }
}
