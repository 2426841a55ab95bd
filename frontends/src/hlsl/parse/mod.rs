//! Reads preprocessed HLSL into a typed [`Program`], in one pass, since what a name is decides the grammar.
//!
//! The bodies of functions, and templates, are first passed over. The parser comes back to their tokens
//! once all that they may name is declared.

mod attributes;
mod declarations;
mod expressions;
mod functions;
mod globals;
mod literals;
mod postfix;
mod records;
mod scopes;
mod statements;
mod templates;
mod types;

use super::tokens::{Tokens, is_name};
use super::tree::{Number, Program, Signature, Variable};
use super::typing::Typed;
use crate::{Error, Options, Result, Severity, SourceDiagnostic, Stage};
use scopes::{Scope, ScopeId};
use std::collections::HashMap;
use std::rc::Rc;

/// Of statements, declarations and templates within one another. An `else if` counts.
const MAX_DEPTH: u32 = 4096;

/// How many tokens may be read again, for templates and for casts that turn out to be none.
const MAX_REREAD: usize = 1 << 21;

/// Those of more than one character, the longer first. Each character is a token.
const OPERATORS: [&str; 20] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=",
];

pub struct Parsed<'a> {
    pub tokens: Tokens<'a>,
    pub program: Program,
    pub warnings: Vec<SourceDiagnostic>,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    at: usize,
    options: &'a Options,
    stage: Stage,
    program: Program,
    warnings: Vec<SourceDiagnostic>,
    scopes: Vec<Scope<'a>>,
    scope: ScopeId,
    templates: Vec<templates::Template<'a>>,
    /// The token and the scope of each function's body that has not been read.
    bodies: HashMap<usize, (usize, ScopeId)>,
    /// The functions whose bodies are read after the declaration at hand.
    wanted: Vec<usize>,
    /// Of the function whose body this is.
    signature: Option<Rc<Signature>>,
    jumps: statements::Jumps,
    /// The constant buffer that takes a global variable: a `cbuffer` that is open, or `$Globals`.
    block: globals::Block,
    /// The resources that are declared inside constant buffers.
    enclosed: Vec<Rc<Variable>>,
    /// A `>` ends the expression, which is a template's argument.
    is_in_angles: bool,
    /// Fills the program's `calls`.
    notes_calls: bool,
    instance_depth: u32,
    depth: u32,
    tokens_left: usize,
}

pub fn parse<'a>(tokens: Tokens<'a>, options: &'a Options, stage: Stage) -> Result<Parsed<'a>> {
    let mut parser = Parser::new(tokens, options, stage);
    while !parser.peek().is_empty() {
        parser.outer_declaration()?;
    }
    parser.finish_globals();
    let Parser { tokens, program, warnings, .. } = parser;
    Ok(Parsed { tokens, program, warnings })
}

/// The value of text that is one expression, and names nothing.
pub fn constant_expression(text: &str, options: &Options) -> Result<Number> {
    let mut parser = Parser::new(Tokens::new(text, false), options, Stage::Library);
    let number = parser.constant_number()?;
    if parser.peek().is_empty() { Ok(number) } else { parser.expected("an operator") }
}

impl<'a> Parser<'a> {
    fn new(tokens: Tokens<'a>, options: &'a Options, stage: Stage) -> Self {
        Self {
            tokens_left: 4 * tokens.all.len() + MAX_REREAD,
            tokens,
            at: 0,
            options,
            stage,
            program: Program::default(),
            warnings: vec![],
            scopes: vec![Scope::default()],
            scope: 0,
            templates: vec![],
            bodies: HashMap::new(),
            wanted: vec![],
            signature: None,
            jumps: statements::Jumps::default(),
            block: globals::Block::globals(),
            enclosed: vec![],
            is_in_angles: false,
            notes_calls: options.debug_info,
            instance_depth: 0,
            depth: 0,
        }
    }

    /// The next name, number, string or whole operator. Empty at the end.
    fn peek(&self) -> &'a str {
        let text = self.tokens.text(self.at);
        if text.len() != 1 || !"<>=!&|+-*/%^".contains(text) {
            return text;
        }
        OPERATORS.into_iter().find(|it| self.tokens.starts_with(self.at, it)).unwrap_or(text)
    }

    /// The token this far behind the next one.
    fn ahead(&self, distance: usize) -> &'a str {
        self.tokens.text(self.at + distance)
    }

    fn take(&mut self) -> &'a str {
        let text = self.peek();
        self.at += if text == self.ahead(0) { 1 } else { text.len() };
        self.tokens_left = self.tokens_left.saturating_sub(1);
        text
    }

    fn eat(&mut self, text: &str) -> bool {
        self.peek() == text && !self.take().is_empty()
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        match self.peek() {
            "" => self.refuse(self.tokens.all.len().saturating_sub(1), format!("expected {what}")),
            found => self.refuse(self.at, format!("expected {what} before `{found}`")),
        }
    }

    fn name(&mut self) -> Result<&'a str> {
        if is_name(self.peek()) { Ok(self.take()) } else { self.expected("a name") }
    }

    /// Passes a token, or all of a bracket.
    fn skip(&mut self) {
        let end = self.tokens.skip(self.at);
        self.tokens_left = self.tokens_left.saturating_sub(end.saturating_sub(self.at));
        self.at = end;
    }

    /// Passes `<...>`, if that is next.
    fn skip_angles(&mut self) {
        let mut depth = 0;
        while (depth > 0 || self.ahead(0) == "<") && !["", "}"].contains(&self.ahead(0)) {
            depth += i32::from(self.ahead(0) == "<") - i32::from(self.ahead(0) == ">");
            self.skip();
            if depth == 0 {
                break;
            }
        }
    }

    /// Items between commas, up to and including `end`.
    fn list<T>(&mut self, end: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let outer = std::mem::replace(&mut self.is_in_angles, end == ">");
        let mut items = vec![];
        while self.ahead(0) != end {
            items.push(item(self)?);
            if self.ahead(0) != end && !self.eat(",") {
                return self.expected(&format!("`,` or `{end}`"));
            }
        }
        (self.at, self.is_in_angles) = (self.at + 1, outer);
        Ok(items)
    }

    fn error(&self, at: usize, message: impl Into<String>) -> Error {
        self.tokens.diagnostic(at, Severity::Error, message).into()
    }

    fn refuse<T>(&self, at: usize, message: impl Into<String>) -> Result<T> {
        Err(self.error(at, message))
    }

    fn located<T>(&self, at: usize, typed: Typed<T>) -> Result<T> {
        typed.map_err(|message| self.error(at, message))
    }

    fn warn(&mut self, at: usize, message: String) {
        self.warnings.push(self.tokens.diagnostic(at, Severity::Warning, message));
    }

    fn is_2021(&self) -> bool {
        self.options.hlsl_year() >= 2021
    }

    /// For what can nest without brackets.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return self.refuse(self.at, format!("this nests more than {MAX_DEPTH} deep"));
        }
        if self.tokens_left == 0 {
            let problem = format!("the templates expand to more than {MAX_REREAD} tokens");
            return self.refuse(self.at, problem);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn within<T>(
        &mut self,
        scope: ScopeId,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = self.nested(work);
        self.scope = outer;
        result
    }

    /// Reads from another token, and comes back.
    fn elsewhere<T>(
        &mut self,
        at: usize,
        scope: ScopeId,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = (self.at, self.is_in_angles, self.signature.take());
        (self.at, self.is_in_angles) = (at, false);
        let result = self.within(scope, work);
        (self.at, self.is_in_angles, self.signature) = outer;
        result
    }
}
