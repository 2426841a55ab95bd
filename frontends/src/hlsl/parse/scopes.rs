//! What names mean.

use super::Parser;
use super::templates::Argument;
use super::types::Specifiers;
use crate::Result;
use crate::hlsl::tokens::is_name;
use crate::hlsl::tree::{Expr, Record, Type};
use crate::hlsl::typing::access::Bits;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub type ScopeId = usize;

#[derive(Default)]
pub struct Scope<'a> {
    pub parent: Option<ScopeId>,
    pub names: HashMap<&'a str, Symbol>,
    /// The bases of a struct, or the namespaces that are used here.
    pub also: Vec<ScopeId>,
    /// Whose members these are.
    pub record: Option<Rc<Record>>,
    /// The template that the struct came from, with its arguments.
    pub origin: Option<(usize, Vec<Argument>)>,
    /// It is a template's, or lies within one.
    pub is_instance: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    Function(usize),
    Template(usize),
}

#[derive(Clone)]
pub enum Symbol {
    Value(Expr),
    Type(Specifiers),
    /// Of a struct or an alias.
    Template(usize),
    Namespace(ScopeId),
    Functions(Vec<Callee>),
    Field {
        owner: Rc<Record>,
        index: usize,
        ty: Type,
        bits: Option<Bits>,
    },
}

/// A name as it is used, perhaps after `::`.
pub struct Path<'a> {
    pub name: &'a str,
    pub at: usize,
    /// The scope before the last `::`.
    pub qualifier: Option<ScopeId>,
    /// `None` if the source does not declare it.
    pub symbol: Option<Symbol>,
}

impl Symbol {
    fn inner_scope(&self) -> Option<ScopeId> {
        match self {
            Self::Namespace(scope) => Some(*scope),
            Self::Type(Specifiers { ty: Type::Record(record), .. }) => Some(record.scope),
            Self::Type(Specifiers { ty: Type::Enum(_, scope), .. }) => Some(*scope),
            _ => None,
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        let is_instance = self.scopes[parent].is_instance;
        self.scopes.push(Scope { parent: Some(parent), is_instance, ..Scope::default() });
        self.scopes.len() - 1
    }

    pub(super) fn declare(&mut self, name: &'a str, at: usize, symbol: Symbol) -> Result<()> {
        // Before 2021 the variable of a `for` outlives its loop, and the next loop may declare it again.
        let may_repeat = self.signature.is_some() && !self.is_2021();
        let names = &mut self.scopes[self.scope].names;
        let symbol = match (names.remove(name), symbol) {
            (Some(Symbol::Functions(earlier)), Symbol::Functions(more)) => {
                Symbol::Functions([earlier, more].concat())
            }
            (Some(Symbol::Type(earlier)), Symbol::Type(again)) if earlier.ty == again.ty => {
                Symbol::Type(again)
            }
            (None, symbol)
            | (Some(Symbol::Type(_)), symbol @ (Symbol::Value(_) | Symbol::Functions(_))) => symbol,
            (_, symbol) if may_repeat => symbol,
            _ => return self.refuse(at, format!("`{name}` is declared twice")),
        };
        names.insert(name, symbol);
        Ok(())
    }

    /// Looks in a namespace or a struct, and not around it.
    pub(super) fn find_in(&self, scope: ScopeId, name: &str) -> Option<Symbol> {
        let Scope { names, also, record, .. } = self.scopes.get(scope)?;
        let mut found = names.get(name).cloned();
        // A member hides those of the bases, but the functions of namespaces overload one another.
        let (mut open, mut seen) = (also.clone(), HashSet::new());
        while let Some(next) = open.pop() {
            let other = &self.scopes[next];
            match (&mut found, other.names.get(name)) {
                _ if !seen.insert(next) => continue,
                (None, symbol) => found = symbol.cloned(),
                (Some(Symbol::Functions(all)), Some(Symbol::Functions(more)))
                    if record.is_none() =>
                {
                    all.extend(more);
                }
                _ => {}
            }
            open.extend(&other.also);
        }
        found
    }

    pub(super) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self.scopes.get(inner)?.parent)
    }

    pub(super) fn find(&self, name: &str) -> Option<Symbol> {
        self.enclosing(self.scope).find_map(|scope| self.find_in(scope, name))
    }

    /// Reads a name with what qualifies it, and with the arguments of a struct's template.
    pub(super) fn path(&mut self) -> Result<Path<'a>> {
        let mut qualifier = self.eat("::").then_some(0);
        loop {
            self.eat("template");
            let at = self.at;
            let name = if self.peek() == "operator" { self.operator_name()? } else { self.name()? };
            let mut symbol = match qualifier {
                Some(scope) => self.find_in(scope, name),
                None if self.peek() == "::" => (self.enclosing(self.scope))
                    .filter_map(|scope| self.find_in(scope, name))
                    .find(|it| matches!(it, Symbol::Template(_)) || it.inner_scope().is_some()),
                None => self.find(name),
            };
            if let (Some(template), "<") = (self.template_of(symbol.as_ref()), self.ahead(0)) {
                let arguments = self.template_arguments()?;
                symbol = Some(Symbol::Type(self.type_instance(template, arguments, at)?));
            }
            let goes_on = self.peek() == "::" && is_name(self.ahead(1));
            match symbol.as_ref().and_then(Symbol::inner_scope).filter(|_| goes_on) {
                Some(scope) => (qualifier, self.at) = (Some(scope), self.at + 1),
                None => return Ok(Path { name, at, qualifier, symbol }),
            }
        }
    }

    /// Within an instance, the template's name alone is the instance.
    fn template_of(&self, symbol: Option<&Symbol>) -> Option<usize> {
        match symbol? {
            Symbol::Template(template) => Some(*template),
            Symbol::Type(Specifiers { ty: Type::Record(record), .. }) => {
                Some(self.scopes.get(record.scope)?.origin.as_ref()?.0)
            }
            _ => None,
        }
    }
}
