//! Parses TableGen statements and values, and makes each def as soon as it is complete.

use super::lexer::{Lexer, Token};
use super::records::{
    Body, Class, Dag, FieldType, Instance, Item, Kind, MAX_DEPTH, Name, Parameter, Records, Value,
};
use crate::error::{Position, Result, fault};
use std::rc::Rc;

const KEYWORDS: &[&str] = &[
    "bit", "class", "code", "dag", "def", "defvar", "false", "in", "include", "int", "let", "list",
    "string", "true",
];

/// Keywords of TableGen that the subset leaves out.
const UNSUPPORTED: &[&str] = &[
    "assert",
    "bits",
    "defm",
    "defset",
    "deftype",
    "dump",
    "else",
    "field",
    "foreach",
    "if",
    "multiclass",
    "then",
];

/// Keeps the search for a parameter's name short.
const MAX_PARAMETERS: usize = 64;

/// Adds the statements of `text` to `records`. `earlier` names the files already read.
pub(super) fn parse(
    records: &mut Records,
    file: usize,
    text: &str,
    earlier: &[&str],
) -> Result<()> {
    let mut lexer = Lexer::new(file, text);
    let (token, at) = lexer.next_token()?;
    let mut parser =
        Parser { records, earlier, lexer, token, at, parameters: vec![], lets: vec![], deepest: 0 };
    while parser.token != Token::End {
        parser.statement(0)?;
    }
    Ok(())
}

struct Parser<'a> {
    records: &'a mut Records,
    earlier: &'a [&'a str],
    lexer: Lexer<'a>,
    token: Token<'a>,
    at: Position,
    /// Of the class being parsed.
    parameters: Vec<Parameter>,
    /// From the enclosing `let ... in` statements.
    lets: Vec<Item>,
    /// The greatest depth among the classes that the class being parsed uses.
    deepest: usize,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<()> {
        (self.token, self.at) = self.lexer.next_token()?;
        Ok(())
    }

    fn eat(&mut self, token: Token<'_>) -> Result<bool> {
        let found = self.token == token;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn eat_punct(&mut self, c: char) -> Result<bool> {
        self.eat(Token::Punct(c))
    }

    fn expect(&mut self, c: char) -> Result<()> {
        if self.eat_punct(c)? { Ok(()) } else { self.unexpected(&format!("`{c}`")) }
    }

    fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        match self.token {
            Token::Word(word) if UNSUPPORTED.contains(&word) => {
                fault(self.at, format!("op files do not support TableGen's `{word}`"))
            }
            _ => fault(self.at, format!("expected {wanted}, found {}", self.token)),
        }
    }

    fn name(&mut self, wanted: &str) -> Result<(&'a str, Position)> {
        match self.token {
            Token::Word(word) if !KEYWORDS.contains(&word) && !UNSUPPORTED.contains(&word) => {
                let at = self.at;
                self.advance()?;
                Ok((word, at))
            }
            _ => self.unexpected(wanted),
        }
    }

    /// Items separated by commas, up to and including `close`.
    fn separated<T>(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![];
        if self.eat_punct(close)? {
            return Ok(items);
        }
        loop {
            items.push(item(self)?);
            if self.eat_punct(close)? {
                return Ok(items);
            }
            if !self.eat_punct(',')? {
                return self.unexpected(&format!("`,` or `{close}`"));
            }
            // TableGen allows a trailing comma in lists only.
            if close == ']' && self.eat_punct(close)? {
                return Ok(items);
            }
        }
    }

    fn statement(&mut self, depth: usize) -> Result<()> {
        let at = self.at;
        self.records.charge(1, depth, at)?;
        if self.eat(Token::Word("def"))? {
            self.def(at)
        } else if self.eat(Token::Word("class"))? {
            self.class()
        } else if self.eat(Token::Word("let"))? {
            self.let_in(depth)
        } else if self.eat(Token::Word("defvar"))? {
            self.defvar(depth)
        } else if self.eat(Token::Word("include"))? {
            self.include()
        } else {
            self.unexpected("`def`, `class`, `let`, `defvar` or `include`")
        }
    }

    /// Reads no file: it lets an op file be valid for `llvm-tblgen` too.
    fn include(&mut self) -> Result<()> {
        let Token::String(path) = &self.token else { return self.unexpected("a file name") };
        let base = |path: &str| path.rsplit(['/', '\\']).next().map(str::to_owned);
        if !self.earlier.iter().any(|name| base(name) == base(path)) {
            let message = "only `dxil-ops.td` and op files given before this one can be included";
            return fault(self.at, message);
        }
        self.advance()
    }

    fn new_global(&mut self) -> Result<(Name, Position)> {
        let (name, at) = self.name("a name")?;
        if self.records.globals.contains_key(name) {
            return fault(at, format!("`{name}` is already defined"));
        }
        Ok((name.into(), at))
    }

    fn defvar(&mut self, depth: usize) -> Result<()> {
        if depth > 0 {
            return fault(self.at, "op files do not support `defvar` inside `let`");
        }
        let (name, _) = self.new_global()?;
        self.expect('=')?;
        let value = self.value(0)?;
        let value = self.records.evaluate(&value, &[], 0)?;
        self.records.globals.insert(name, value);
        self.expect(';')
    }

    fn let_in(&mut self, depth: usize) -> Result<()> {
        let outer = self.lets.len();
        loop {
            let item = self.assignment()?;
            self.lets.push(item);
            if !self.eat_punct(',')? {
                break;
            }
        }
        if !self.eat(Token::Word("in"))? {
            return self.unexpected("`in`");
        }
        if self.eat_punct('{')? {
            while !self.eat_punct('}')? {
                self.statement(depth + 1)?;
            }
        } else {
            self.statement(depth + 1)?;
        }
        self.lets.truncate(outer);
        Ok(())
    }

    fn assignment(&mut self) -> Result<Item> {
        let (name, at) = self.name("a field name")?;
        self.expect('=')?;
        let value = self.value(0)?;
        Ok(Item { name: name.into(), ty: None, value, at })
    }

    fn def(&mut self, keyword_at: Position) -> Result<()> {
        let (name, at) = match self.token {
            Token::Word(_) => self.new_global().map(|(name, at)| (Some(name), at))?,
            _ => (None, keyword_at),
        };
        let body = self.body()?;
        let index = self.records.define(name.clone(), &body, at)?;
        if let Some(name) = name {
            self.records.globals.insert(name, Value { kind: Kind::Record(index), at });
        }
        Ok(())
    }

    fn class(&mut self) -> Result<()> {
        let (name, at) = self.name("a class name")?;
        if self.records.classes.contains_key(name) {
            return fault(at, format!("class `{name}` is already defined"));
        }
        self.deepest = 0;
        if self.eat_punct('<')? {
            self.separated('>', Self::parameter)?;
        }
        let body = self.body()?;
        let parameters = std::mem::take(&mut self.parameters);
        let class = Class { name: name.into(), parameters, body, depth: self.deepest + 1 };
        self.records.charge(1, class.depth, at)?;
        self.records.classes.insert(name.into(), Rc::new(class));
        Ok(())
    }

    fn parameter(&mut self) -> Result<()> {
        let ty = self.field_type(0)?;
        let (name, at) = self.name("a parameter name")?;
        if self.parameters.iter().any(|parameter| *parameter.name == *name) {
            return fault(at, format!("there is already a parameter `{name}`"));
        }
        if self.parameters.len() == MAX_PARAMETERS {
            return fault(at, format!("a class takes at most {MAX_PARAMETERS} parameters"));
        }
        let default = if self.eat_punct('=')? { Some(self.value(0)?) } else { None };
        self.parameters.push(Parameter { name: name.into(), ty, default });
        Ok(())
    }

    fn body(&mut self) -> Result<Body> {
        let mut parents = vec![];
        let mut separator = ':';
        while self.eat_punct(separator)? {
            let (name, at) = self.name("a class name")?;
            parents.push(self.instance(name, at, 0)?);
            separator = ',';
        }
        let mut items = vec![];
        for outer in &self.lets {
            let value = self.records.evaluate(&outer.value, &[], 0)?;
            items.push(Item { value, name: outer.name.clone(), ty: None, at: outer.at });
        }
        if !self.eat_punct(';')? {
            if !self.eat_punct('{')? {
                return self.unexpected("`;` or `{`");
            }
            while !self.eat_punct('}')? {
                items.push(self.item()?);
                self.expect(';')?;
            }
        }
        Ok(Body { parents, items })
    }

    fn item(&mut self) -> Result<Item> {
        if self.eat(Token::Word("let"))? {
            return self.assignment();
        }
        if !matches!(self.token, Token::Word(_)) {
            return self.unexpected("`let`, a field's type or `}`");
        }
        let ty = Some(self.field_type(0)?);
        let (name, at) = self.name("a field name")?;
        let unset = Value { kind: Kind::Unset, at };
        let value = if self.eat_punct('=')? { self.value(0)? } else { unset };
        Ok(Item { name: name.into(), ty, value, at })
    }

    fn field_type(&mut self, depth: usize) -> Result<FieldType> {
        let ty = match self.token {
            Token::Word("bit") => FieldType::Bit,
            Token::Word("int") => FieldType::Int,
            Token::Word("string" | "code") => FieldType::String,
            Token::Word("dag") => FieldType::Dag,
            Token::Word("list") if depth < MAX_DEPTH => {
                self.advance()?;
                self.expect('<')?;
                let element = self.field_type(depth + 1)?;
                self.expect('>')?;
                return Ok(FieldType::List(Rc::new(element)));
            }
            _ => {
                let (name, at) = self.name("a type")?;
                return match self.records.classes.get(name) {
                    Some(class) => Ok(FieldType::Class(class.name.clone())),
                    None => fault(at, format!("unknown type `{name}`; a field is set with `let`")),
                };
            }
        };
        self.advance()?;
        Ok(ty)
    }

    fn instance(&mut self, name: &str, at: Position, depth: usize) -> Result<Instance> {
        let Some(class) = self.records.classes.get(name).cloned() else {
            return fault(at, format!("unknown class `{name}`"));
        };
        self.deepest = self.deepest.max(class.depth);
        let mut arguments = vec![];
        if self.eat_punct('<')? {
            arguments = self.separated('>', |parser| parser.value(depth + 1))?;
        }
        if let Some(extra) = arguments.get(class.parameters.len()) {
            let count = class.parameters.len();
            return fault(extra.at, format!("too many arguments: `{name}` takes {count}"));
        }
        Ok(Instance { class, arguments, at })
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        let at = self.at;
        self.records.charge(1, depth, at)?;
        let kind = match self.token {
            Token::Int(number) => self.advance().map(|()| Kind::Int(number))?,
            Token::Word("true") => self.advance().map(|()| Kind::Int(1))?,
            Token::Word("false") => self.advance().map(|()| Kind::Int(0))?,
            Token::Punct('?') => self.advance().map(|()| Kind::Unset)?,
            Token::String(_) => {
                let mut text = String::new();
                while let Token::String(piece) = &self.token {
                    text += piece;
                    self.advance()?;
                }
                Kind::String(text.into())
            }
            Token::Punct('[') => {
                self.advance()?;
                Kind::List(self.separated(']', |parser| parser.value(depth + 1))?)
            }
            Token::Punct('(') => {
                self.advance()?;
                let operator = self.value(depth + 1)?;
                let arguments = self.separated(')', |parser| parser.dag_argument(depth + 1))?;
                Kind::Dag(Box::new(Dag { operator, arguments }))
            }
            _ => self.named_value(depth)?,
        };
        Ok(Value { kind, at })
    }

    fn named_value(&mut self, depth: usize) -> Result<Kind> {
        let (name, at) = self.name("a value")?;
        if self.token == Token::Punct('<') {
            return Ok(Kind::Instance(self.instance(name, at, depth)?));
        }
        if let Some(index) = self.parameters.iter().position(|found| *found.name == *name) {
            return Ok(Kind::Parameter(index));
        }
        match self.records.globals.get(name).cloned() {
            Some(value) => Ok(self.records.evaluate(&value, &[], depth)?.kind),
            None => fault(at, format!("unknown name `{name}`")),
        }
    }

    fn dag_argument(&mut self, depth: usize) -> Result<(Value, Option<Name>)> {
        let mut value = Value { kind: Kind::Unset, at: self.at };
        if !matches!(self.token, Token::Label(_)) {
            value = self.value(depth)?;
            if !self.eat_punct(':')? {
                return Ok((value, None));
            }
        }
        let Token::Label(label) = self.token else { return self.unexpected("a `$name`") };
        self.advance()?;
        Ok((value, Some(label.into())))
    }
}
