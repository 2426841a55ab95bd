//! What all declarations share, and those of namespaces, aliases and local variables.

use super::Parser;
use super::scopes::Symbol;
use super::types::Specifiers;
use crate::Result;
use crate::hlsl::tokens::is_name;
use crate::hlsl::tree::{
    Attribute, Basic, Expr, Field, Modifiers, Number, Statement, Storage, Type, Variable,
};
use crate::hlsl::typing::convert::{construct, convert, size};
use crate::hlsl::typing::operators::{choice, unary};
use crate::hlsl::typing::{self, Steps, constant, nothing, store};

/// Takes a variable after its name and brackets, and reads the rest of it.
type Declare<'d, 'a> = &'d mut dyn FnMut(&mut Parser<'a>, &'a str, Field) -> Result<()>;

/// The blocks of the effects framework, which DXC ignores.
const TECHNIQUES: [&str; 3] = ["technique", "technique10", "technique11"];

impl<'a> Parser<'a> {
    /// One in a file, a namespace or a `cbuffer`.
    pub(super) fn outer_declaration(&mut self) -> Result<()> {
        let start = self.at;
        let attributes = if self.peek() == "[" { self.attributes()? } else { vec![] };
        match self.peek() {
            "namespace" => self.namespace()?,
            "cbuffer" | "tbuffer" => self.cbuffer()?,
            word if TECHNIQUES.contains(&word) => self.skip_to(&["{"]),
            _ if self.is_string_variable() => self.skip_to(&[";"]),
            "template" => self.template(&attributes)?,
            _ => {
                if let Some((specifiers, _)) = self.declaration_start()? {
                    self.declarators(&specifiers, &attributes, &mut |this, name, field| {
                        this.global(name, field, &attributes)
                    })?;
                }
            }
        }
        debug_assert!(self.at > start);
        self.read_wanted_bodies()
    }

    fn is_string_variable(&self) -> bool {
        let mut words = (0..3).map(|distance| self.ahead(distance));
        words.find(|word| !["static", "const"].contains(word)) == Some("string")
            && self.find("string").is_none()
    }

    /// Passes all up to one of these tokens, and that token with its bracket.
    pub(super) fn skip_to(&mut self, ends: &[&str]) {
        while !self.ahead(0).is_empty() && !ends.contains(&self.ahead(0)) {
            self.skip();
        }
        self.skip();
    }

    fn namespace(&mut self) -> Result<()> {
        self.take();
        let at = self.at;
        let name = if is_name(self.peek()) { self.take() } else { "" };
        let scope = match self.scopes[self.scope].names.get(name) {
            Some(&Symbol::Namespace(scope)) => scope,
            _ => {
                let scope = self.new_scope(self.scope);
                self.scopes[self.scope].also.extend(name.is_empty().then_some(scope));
                self.declare(name, at, Symbol::Namespace(scope))?;
                scope
            }
        };
        self.within(scope, Self::outer_block)
    }

    pub(super) fn outer_block(&mut self) -> Result<()> {
        self.expect("{")?;
        while !self.eat("}") {
            self.outer_declaration()?;
        }
        Ok(())
    }

    pub(super) fn using(&mut self) -> Result<()> {
        self.take();
        let at = self.at;
        if self.ahead(1) == "=" {
            let name = self.name()?;
            self.take();
            let specifiers = self.abstract_type()?;
            self.declare(name, at, Symbol::Type(specifiers))?;
        } else {
            let is_directive = self.eat("namespace");
            let path = self.path()?;
            match path.symbol {
                Some(Symbol::Namespace(used)) if is_directive => {
                    self.scopes[self.scope].also.push(used)
                }
                Some(symbol) => self.declare(path.name, at, symbol)?,
                None => return self.undeclared(&path),
            }
        }
        self.expect(";")
    }

    /// `None` if that was all of the declaration.
    pub(super) fn declaration_start(&mut self) -> Result<Option<(Specifiers, Vec<Attribute>)>> {
        let attributes = self.attributes()?;
        match self.peek() {
            ";" => _ = self.take(),
            "using" => self.using()?,
            "template" => self.template(&attributes)?,
            "_Static_assert" | "static_assert" => self.skip_to(&[";"]),
            "operator" => return self.refuse(self.at, typing::needs_dxc("a conversion operator")),
            _ => return Ok(Some((self.required_specifiers()?, attributes))),
        }
        Ok(None)
    }

    /// What follows the type: a function, aliases, or variables, up to the end of the declaration.
    pub(super) fn declarators(
        &mut self,
        specifiers: &Specifiers,
        attributes: &[Attribute],
        declare: Declare<'_, 'a>,
    ) -> Result<()> {
        while !self.eat(";") {
            let (owner, at, name) = self.declared_name()?;
            if self.peek() == "(" {
                self.function(specifiers, attributes, owner, (name, at))?;
                if self.tokens.text(self.at - 1) == "}" {
                    break;
                }
            } else {
                let ty = self.dimensions(specifiers.ty.clone())?;
                let modifiers = specifiers.modifiers - Modifiers::TYPEDEF;
                let field = Field::unnamed(ty.clone(), self.ordered(modifiers));
                let field = Field { name: name.to_owned(), at, ..field };
                match owner {
                    _ if modifiers != specifiers.modifiers => {
                        self.declare(name, at, Symbol::Type(Specifiers { ty, modifiers }))?;
                    }
                    _ if ty == Type::Void => return self.refuse(at, format!("`{name}` is `void`")),
                    Some(owner) => self.within(owner, |this| this.define_member(name, field))?,
                    None => declare(self, name, field)?,
                }
            }
            if self.peek() != ";" && !self.eat(",") {
                return self.expected("`;`");
            }
        }
        Ok(())
    }

    /// With the scope that qualifies it, as in the definition of a method outside its struct.
    pub(super) fn declared_name(&mut self) -> Result<(Option<usize>, usize, &'a str)> {
        let at = self.at;
        match self.peek() {
            "operator" => Ok((None, at, self.operator_name()?)),
            _ if self.ahead(1) == "::" => self.path().map(|it| (it.qualifier, it.at, it.name)),
            _ => Ok((None, at, self.name()?)),
        }
    }

    /// What follows `=`, if that is next. It gives an array without a length its length.
    pub(super) fn initializer(&mut self, ty: &mut Type) -> Result<Option<Expr>> {
        let at = self.at;
        if !self.eat("=") {
            return Ok(None);
        }
        let is_list = self.peek() == "{";
        let parts = self.initializer_parts()?;
        if let Type::Array(element, length @ None) = ty {
            let lanes = parts.iter().map(|part| part.ty.lanes()).fold(0, u64::saturating_add);
            let count = lanes.div_ceil(element.lanes().max(1)).clamp(1, u32::MAX.into());
            *length = Some(count as u32);
        }
        let value =
            if is_list { construct(ty, parts) } else { size(ty).and(convert(&parts[0], ty)) };
        self.located(at, value).map(Some)
    }

    /// Inner braces mean nothing.
    fn initializer_parts(&mut self) -> Result<Vec<Expr>> {
        if !self.eat("{") {
            return Ok(vec![self.assignment()?]);
        }
        Ok(self.list("}", Self::initializer_parts)?.concat())
    }

    /// A constant has no need of a variable, unless it can be indexed as a table.
    pub(super) fn constant_symbol(field: &Field, value: Option<&Expr>) -> Option<Symbol> {
        let value = value.filter(|it| field.has(Modifiers::CONST) && it.numbers().is_some())?;
        if field.ty.numeric().is_some() {
            return Some(Symbol::Value(value.clone()));
        }
        let storage = Storage::Static(Some(value.clone()));
        let table = Variable::new(&field.name, field.ty.clone(), field.modifiers, storage);
        Some(Symbol::Value(typing::variable(&table)))
    }

    /// Declares a static variable. Returns what gives it its value, if that is no constant.
    pub(super) fn static_variable(
        &mut self,
        name: &'a str,
        mut field: Field,
    ) -> Result<Option<Expr>> {
        let value = self.initializer(&mut field.ty)?;
        if let Some(symbol) = Self::constant_symbol(&field, value.as_ref()) {
            return self.declare(name, field.at, symbol).map(|()| None);
        }
        self.located(field.at, size(&field.ty))?;
        let (first, later) = match value {
            Some(value) if value.numbers().is_none() => (None, Some(value)),
            constant => (constant, None),
        };
        let variable = self.new_static(&field, first);
        self.declare(name, field.at, Symbol::Value(variable.clone()))?;
        Ok(later.map(|value| store(&variable, value)))
    }

    fn new_static(&mut self, field: &Field, first: Option<Expr>) -> Expr {
        let storage = Storage::Static(first);
        let variable = Variable::new(&field.name, field.ty.clone(), field.modifiers, storage);
        self.program.statics.push(variable.clone());
        typing::variable(&variable)
    }

    pub(super) fn local(&mut self, name: &'a str, mut field: Field) -> Result<Option<Statement>> {
        let at = field.at;
        self.clauses()?;
        if field.has(Modifiers::GROUPSHARED) {
            return self.refuse(at, "a `groupshared` variable must be global");
        }
        if field.has(Modifiers::STATIC) {
            let Some(initialization) = self.static_variable(name, field)? else { return Ok(None) };
            // It runs when control first comes here.
            let is_done =
                self.new_static(&Field::unnamed(Basic::BOOL.into(), Modifiers::empty()), None);
            let mut steps = Steps::default();
            steps.run(initialization);
            steps.run(store(&is_done, constant(Basic::BOOL, Number::truth(true))));
            let once = unary("!", &is_done)
                .and_then(|is_new| choice(&is_new, &steps.finish(nothing()), &nothing(), true));
            return Ok(Some(Statement::Run(self.located(at, once)?)));
        }
        let value = self.initializer(&mut field.ty)?;
        if let Some(symbol) = Self::constant_symbol(&field, value.as_ref()) {
            return self.declare(name, at, symbol).map(|()| None);
        }
        self.located(at, size(&field.ty))?;
        let variable =
            typing::variable(&Variable::new(name, field.ty, field.modifiers, Storage::Local));
        self.declare(name, at, Symbol::Value(variable.clone()))?;
        Ok(value.map(|value| Statement::Run(store(&variable, value))))
    }
}
