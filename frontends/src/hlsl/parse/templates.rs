//! Templates. An instance is the template's tokens, read in a scope where its parameters are the arguments.

use super::Parser;
use super::scopes::{Callee, ScopeId, Symbol};
use super::types::{Specifiers, modifier};
use crate::Result;
use crate::hlsl::tokens::is_name;
use crate::hlsl::tree::{Attribute, Basic, Expr, Shape, Type};
use crate::hlsl::typing::convert::cast;
use crate::hlsl::typing::{literal, needs_dxc};
use std::collections::HashMap;

/// Of instances that are needed to declare one another.
const MAX_INSTANCE_DEPTH: u32 = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Type),
    Number(i128),
}

#[derive(Clone)]
struct TemplateParameter<'a> {
    name: &'a str,
    /// The token of its type, if it is a number.
    ty: Option<usize>,
    /// The token of its default.
    default: Option<usize>,
}

pub struct Template<'a> {
    name: &'a str,
    parameters: Vec<TemplateParameter<'a>>,
    attributes: Vec<Attribute>,
    /// Where the declaration starts, and where it goes on after its name.
    start: usize,
    after_name: usize,
    scope: ScopeId,
    types: HashMap<Vec<Argument>, Specifiers>,
    functions: HashMap<Vec<Argument>, usize>,
}

impl<'a> Parser<'a> {
    pub(super) fn template_arguments(&mut self) -> Result<Vec<Argument>> {
        self.at += 1;
        self.nested(|this| this.list(">", Self::template_argument))
    }

    fn template_argument(&mut self) -> Result<Argument> {
        let start = self.at;
        match self.specifiers()? {
            Some(specifiers) if self.peek() != "(" => {
                Ok(Argument::Type(self.dimensions(specifiers.ty)?))
            }
            _ => {
                self.at = start;
                Ok(Argument::Number(self.constant_number()?.as_int()))
            }
        }
    }

    /// The comma or the closing bracket after a parameter.
    fn parameter_end(&self, mut at: usize) -> usize {
        let mut depth = 0;
        loop {
            match self.tokens.text(at) {
                "" | ")" | ";" | "{" => return at,
                "," | ">" if depth == 0 => return at,
                text => depth += i32::from(text == "<") - i32::from(text == ">"),
            }
            at = self.tokens.skip(at);
        }
    }

    fn template_parameter(&mut self) -> Result<TemplateParameter<'a>> {
        let (start, end) = (self.at, self.parameter_end(self.at));
        let equals = (start..end).find(|&at| self.tokens.text(at) == "=");
        let name_end = equals.unwrap_or(end);
        let is_type = ["typename", "class"].contains(&self.peek()) && name_end <= start + 2;
        if name_end == start || self.peek() == "template" || self.ahead(1) == "." {
            return self.refuse(start, needs_dxc("this parameter of a template"));
        }
        self.at = end;
        let name = if name_end > start + 1 { self.tokens.text(name_end - 1) } else { "" };
        Ok(TemplateParameter {
            name,
            ty: (!is_type).then_some(start),
            default: equals.map(|at| at + 1),
        })
    }

    /// From `template` on.
    pub(super) fn template(&mut self, attributes: &[Attribute]) -> Result<()> {
        self.take();
        if self.ahead(0) != "<" {
            return self.refuse(self.at, needs_dxc("an explicit instance of a template"));
        }
        self.at += 1;
        let mut parameters = self.list(">", Self::template_parameter)?;
        let attributes = [attributes.to_vec(), self.attributes()?].concat();
        let start = self.at;
        let is_type = ["struct", "class", "using"].contains(&self.peek());
        if is_type {
            self.take();
        } else {
            self.skip_to_function_name();
        }
        let (qualifier, at, name) = self.declared_name()?;
        let after_name = self.at;
        if parameters.is_empty() && qualifier.is_none() {
            return self.specialization(name, at, start, &attributes);
        }
        if qualifier.is_some() || self.tokens.text(at - 1) == "::" || !is_type && self.peek() != "("
        {
            return self.refuse(
                at,
                needs_dxc("a template of a variable, or of a member outside its struct,"),
            );
        }
        if self.ahead(0) == "<" {
            return self.refuse(at, needs_dxc("a partial specialization"));
        }
        self.skip_to(&["{", ";"]);
        let earlier = self.scopes[self.scope].names.get(name).cloned();
        if let Some(Symbol::Template(index)) = earlier {
            let declared = &mut self.templates[index];
            for (parameter, earlier) in parameters.iter_mut().zip(&declared.parameters) {
                parameter.default = parameter.default.or(earlier.default);
            }
            (declared.parameters, declared.start, declared.after_name) =
                (parameters, start, after_name);
            return Ok(());
        }
        let (index, scope) = (self.templates.len(), self.scope);
        let (types, functions) = (HashMap::new(), HashMap::new());
        self.templates.push(Template {
            name,
            parameters,
            attributes,
            start,
            after_name,
            scope,
            types,
            functions,
        });
        let function = || Symbol::Functions(vec![Callee::Template(index)]);
        self.declare(name, at, if is_type { Symbol::Template(index) } else { function() })
    }

    /// The result's type cannot be read yet, but the name is the last one before the parameters.
    fn skip_to_function_name(&mut self) {
        let mut name = self.at;
        while !["", "(", ";", "=", "{"].contains(&self.ahead(0)) {
            match self.ahead(0) {
                "operator" => return,
                "<" => self.skip_angles(),
                word => {
                    name = if is_name(word) { self.at } else { name };
                    self.skip();
                }
            }
        }
        self.at = name;
    }

    /// After the name in `template <> struct Box<int>` or `template <> int twice(int x)`.
    fn specialization(
        &mut self,
        name: &'a str,
        at: usize,
        start: usize,
        attributes: &[Attribute],
    ) -> Result<()> {
        let stated = if self.ahead(0) == "<" { self.template_arguments()? } else { vec![] };
        let callees = match self.find(name) {
            Some(Symbol::Template(template)) => {
                let (scope, arguments) =
                    self.bind(template, stated.into_iter().map(Some).collect(), at)?;
                return self
                    .within(scope, |this| this.define_instance(template, arguments, at))
                    .map(drop);
            }
            Some(Symbol::Functions(callees)) => callees,
            _ => vec![],
        };
        let result = self.elsewhere(start, self.scope, Self::required_specifiers)?;
        let (signature, scope) = self.signature(&result, attributes, self.scope, (name, at))?;
        let types: Vec<Type> = signature.parameters.iter().map(|it| it.field.ty.clone()).collect();
        for callee in callees.into_iter().rev() {
            if let Callee::Template(template) = callee
                && let Some(found) = self.deduce(template, &stated, &types)
                && let Ok((_, arguments)) = self.bind(template, found, at)
            {
                let function = self.add_function(signature, scope);
                self.program.functions[function].is_free = false;
                self.templates[template].functions.insert(arguments, function);
                return Ok(());
            }
        }
        self.refuse(at, format!("there is no template `{name}` that this fits"))
    }

    /// Makes the scope of an instance, and fills in the defaults.
    fn bind(
        &mut self,
        template: usize,
        given: Vec<Option<Argument>>,
        at: usize,
    ) -> Result<(ScopeId, Vec<Argument>)> {
        let Template { name, ref parameters, scope, .. } = self.templates[template];
        let (parameters, scope) = (parameters.clone(), self.new_scope(scope));
        self.scopes[scope].is_instance = true;
        let mistake =
            |this: &Self| this.error(at, format!("the arguments do not fit the template `{name}`"));
        if given.len() > parameters.len() {
            return Err(mistake(self));
        }
        let mut arguments = vec![];
        for (index, parameter) in parameters.into_iter().enumerate() {
            let argument = match (given.get(index).cloned().flatten(), parameter.default) {
                (Some(argument), _) => argument,
                (None, Some(default)) => self.elsewhere(default, scope, |this| {
                    this.is_in_angles = true;
                    this.template_argument()
                })?,
                (None, None) => return Err(mistake(self)),
            };
            let symbol = match (&argument, parameter.ty) {
                (Argument::Type(ty), None) => Symbol::Type(ty.clone().into()),
                (&Argument::Number(number), Some(ty)) => {
                    let ty = self.elsewhere(ty, scope, Self::required_specifiers)?.ty;
                    Symbol::Value(self.located(at, cast(&literal(number), &ty))?)
                }
                _ => return Err(mistake(self)),
            };
            self.scopes[scope].names.insert(parameter.name, symbol);
            arguments.push(argument);
        }
        Ok((scope, arguments))
    }

    fn instantiate<T>(
        &mut self,
        from: usize,
        scope: ScopeId,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.instance_depth == MAX_INSTANCE_DEPTH {
            return self
                .refuse(from, format!("templates nest more than {MAX_INSTANCE_DEPTH} deep"));
        }
        self.instance_depth += 1;
        let result = self.elsewhere(from, scope, work);
        self.instance_depth -= 1;
        result
    }

    /// From the bases or the opening brace on, in the instance's scope.
    fn define_instance(
        &mut self,
        template: usize,
        arguments: Vec<Argument>,
        at: usize,
    ) -> Result<Specifiers> {
        let record = self.new_record(self.templates[template].name, at)?;
        let specifiers = Specifiers::from(Type::Record(record.clone()));
        self.scopes[record.scope].origin = Some((template, arguments.clone()));
        self.templates[template].types.insert(arguments, specifiers.clone());
        if self.peek() != ";" {
            self.define_record(&record, at)?;
        }
        Ok(specifiers)
    }

    pub(super) fn type_instance(
        &mut self,
        template: usize,
        given: Vec<Argument>,
        at: usize,
    ) -> Result<Specifiers> {
        let (scope, arguments) = self.bind(template, given.into_iter().map(Some).collect(), at)?;
        if let Some(known) = self.templates[template].types.get(&arguments) {
            return Ok(known.clone());
        }
        self.instantiate(self.templates[template].after_name, scope, |this| match this.eat("=") {
            true => this.abstract_type(),
            false => this.define_instance(template, arguments, at),
        })
    }

    /// `None` if the arguments do not tell which instance is meant.
    pub(super) fn function_instance(
        &mut self,
        template: usize,
        stated: &[Argument],
        given: &[Expr],
        at: usize,
    ) -> Result<Option<usize>> {
        let types: Vec<Type> = given.iter().map(|argument| argument.ty.clone()).collect();
        let Some(found) = self.deduce(template, stated, &types) else { return Ok(None) };
        let (scope, arguments) = self.bind(template, found, at)?;
        let Template { name, start, after_name, ref attributes, ref functions, .. } =
            self.templates[template];
        if let Some(&known) = functions.get(&arguments) {
            return Ok(Some(known));
        }
        let attributes = attributes.clone();
        let function = self.instantiate(start, scope, |this| {
            let result = this.required_specifiers()?;
            this.at = after_name;
            let (signature, scope) =
                this.signature(&result, &attributes, scope, (name, after_name - 1))?;
            Ok(this.add_function(signature, scope))
        })?;
        self.templates[template].functions.insert(arguments, function);
        Ok(Some(function))
    }

    /// What a type has in its angle brackets.
    fn arguments_of(&self, ty: &Type) -> Vec<Argument> {
        let (scalar, size) =
            (|it: Basic| Argument::Type(it.into()), |it: u32| Argument::Number(it.into()));
        match *ty {
            Type::Numeric(basic, Shape::Vector(length)) => vec![scalar(basic), size(length)],
            Type::Numeric(basic, Shape::Matrix(rows, columns)) => {
                vec![scalar(basic), size(rows), size(columns)]
            }
            Type::Array(ref element, Some(length)) => {
                vec![Argument::Type((**element).clone()), size(length)]
            }
            Type::Object(ref object) => vec![Argument::Type(object.element.clone())],
            Type::Record(ref record) => {
                let origin = self.scopes.get(record.scope).and_then(|it| it.origin.clone());
                origin.map(|origin| origin.1).unwrap_or_default()
            }
            _ => vec![],
        }
    }

    /// Matches the types against the parameters as they are written: `T`, `Name<T, N>` or `T name[N]`.
    fn deduce(
        &self,
        template: usize,
        stated: &[Argument],
        types: &[Type],
    ) -> Option<Vec<Option<Argument>>> {
        let Template { parameters, after_name, .. } = &self.templates[template];
        let text = |at| self.tokens.text(at);
        // The token that may name a parameter, its argument, and whether that is a literal's type.
        let mut matches = vec![];
        let mut at = after_name + 1;
        for ty in types {
            let end = self.parameter_end(at);
            let is_literal = ty.basic().is_some_and(Basic::is_literal);
            let mut ty = match *ty {
                Type::Numeric(basic, shape) => Type::Numeric(basic.settled(), shape),
                _ => ty.clone(),
            };
            for bracket in (at..end).take_while(|&at| text(at) != "=").filter(|&at| text(at) == "[")
            {
                let Type::Array(element, Some(length)) = ty else { return None };
                matches.push((bracket + 1, Argument::Number(length.into()), false));
                ty = (*element).clone();
            }
            while modifier(text(at)).is_some() || is_name(text(at + 2)) && text(at + 1) == "::" {
                at += if text(at + 1) == "::" { 2 } else { 1 };
            }
            if text(at + 1) == "<" {
                let mut place = at + 2;
                for argument in self.arguments_of(&ty) {
                    let end = self.parameter_end(place);
                    matches.extend((end == place + 1).then_some((place, argument, is_literal)));
                    place = end + 1;
                }
            } else if text(at - 1) != "::" {
                matches.push((at, Argument::Type(ty), is_literal));
            }
            at = end + 1;
        }
        matches.sort_by_key(|found| found.2);
        let mut found: Vec<_> = stated.iter().cloned().map(Some).collect();
        found.resize(found.len().max(parameters.len()), None);
        for (at, argument, is_literal) in matches {
            let index = parameters.iter().position(|parameter| parameter.name == text(at));
            if let Some(index) = index.filter(|&index| index >= stated.len())
                && *found[index].get_or_insert(argument.clone()) != argument
                && !is_literal
            {
                return None;
            }
        }
        Some(found)
    }
}
