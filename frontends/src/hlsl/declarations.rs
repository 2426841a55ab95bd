//! Reads the declarations of preprocessed HLSL, and skips expressions and function bodies.
//!
//! What is not understood is skipped too. The front end reports the mistakes, and a resource that
//! was missed here is refused later for its lack of a key.

use super::resources::{Kind, Register, parse_pack_offset};
use super::tokens::{Tokens, is_name};
use super::{Field, Function, Struct, Type};
use crate::{Result, Severity};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

const MODIFIERS: &[&str] = &[
    "centroid",
    "column_major",
    "const",
    "export",
    "extern",
    "globallycoherent",
    "groupshared",
    "in",
    "indices",
    "inline",
    "inout",
    "line",
    "lineadj",
    "linear",
    "nointerpolation",
    "noperspective",
    "out",
    "payload",
    "point",
    "precise",
    "primitives",
    "reordercoherent",
    "row_major",
    "sample",
    "shared",
    "snorm",
    "static",
    "triangle",
    "triangleadj",
    "typedef",
    "uniform",
    "unorm",
    "unsigned",
    "vertices",
    "volatile",
];

/// A variable, a member or a constant buffer, and where its parts are among the tokens.
#[derive(Default)]
pub(super) struct Variable {
    pub field: Field,
    pub modifiers: Range<usize>,
    pub name_at: usize,
    /// After the name and its brackets.
    pub clauses_at: usize,
    /// The `register` and `packoffset` clauses, each from its colon.
    pub clauses: Vec<Range<usize>>,
    pub registers: Vec<Register>,
    pub pack_offset: Option<u32>,
    /// From the equals sign; empty if there is none.
    pub initializer: Range<usize>,
    /// Of a `cbuffer` block.
    pub members: Vec<Variable>,
}

#[derive(Default)]
pub(super) struct Declarations {
    pub globals: Vec<Variable>,
    pub functions: HashMap<String, Function>,
}

pub(super) fn read(tokens: &Tokens<'_>, profile_prefix: &str) -> Result<Declarations> {
    let mut reader = Reader {
        tokens,
        profile_prefix,
        at: 0,
        aliases: HashMap::new(),
        functions: HashMap::new(),
    };
    let mut globals = vec![];
    while reader.at < tokens.all.len() {
        globals.append(&mut reader.block(true)?);
    }
    Ok(Declarations { globals, functions: reader.functions })
}

impl Variable {
    pub fn has(&self, modifier: &str, tokens: &Tokens<'_>) -> bool {
        self.modifiers.clone().any(|at| tokens.text(at) == modifier)
    }
}

struct Reader<'t, 'a> {
    tokens: &'t Tokens<'a>,
    profile_prefix: &'t str,
    at: usize,
    /// Structs and typedefs, by their names without namespaces.
    aliases: HashMap<&'a str, Field>,
    functions: HashMap<String, Function>,
}

impl<'a> Reader<'_, 'a> {
    fn peek(&self) -> &'a str {
        self.tokens.text(self.at)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    /// Passes a token or a whole bracket, and returns what was passed.
    fn skip(&mut self) -> Range<usize> {
        let start = self.at;
        self.at = self.tokens.skip(start);
        start..self.at
    }

    fn skip_until(&mut self, ends: &[&str]) {
        while !self.peek().is_empty() && !ends.contains(&self.peek()) {
            self.skip();
        }
    }

    /// A name, of which only the part after the last `::` is kept.
    fn name(&mut self) -> Option<&'a str> {
        self.eat("::");
        loop {
            let name = Some(self.peek()).filter(|name| is_name(name))?;
            self.at += 1;
            if !self.eat("::") {
                return Some(name);
            }
        }
    }

    /// Passes `<...>`.
    fn angle_brackets(&mut self) {
        let mut depth = 0;
        while (depth > 0 || self.peek() == "<") && !["", "}"].contains(&self.peek()) {
            depth += i32::from(self.peek() == "<") - i32::from(self.peek() == ">");
            self.skip();
            if depth == 0 {
                break;
            }
        }
    }

    /// The variables up to and including a closing brace.
    fn block(&mut self, global: bool) -> Result<Vec<Variable>> {
        let mut variables = vec![];
        while !self.eat("}") && !self.peek().is_empty() {
            let start = self.at;
            self.declaration(global, &mut variables)?;
            if self.at == start {
                self.skip();
            }
        }
        Ok(variables)
    }

    /// Passes attributes, and returns the function that `patchconstantfunc` names.
    fn attributes(&mut self) -> Option<String> {
        let mut patch_function = None;
        while self.peek() == "[" {
            let start = self.skip().start;
            if self.tokens.text(start + 1).eq_ignore_ascii_case("patchconstantfunc") {
                patch_function = Some(self.tokens.text(start + 3).trim_matches('"').to_owned());
            }
        }
        patch_function
    }

    fn declaration(&mut self, global: bool, variables: &mut Vec<Variable>) -> Result<()> {
        let patch_function = self.attributes();
        if self.eat("template") {
            self.angle_brackets();
        } else if self.eat("namespace") {
            self.name();
            if self.eat("{") {
                variables.append(&mut self.block(global)?);
            }
        } else if self.eat("using") {
            if let (Some(name), true) = (self.name(), self.eat("=")) {
                let alias = self.specifiers()?.map(|(field, _)| field);
                self.aliases.insert(name, alias.unwrap_or_default());
            }
            self.skip_until(&[";", "}"]);
        } else if let Some((base, modifiers)) = self.specifiers()? {
            let is_block = ["cbuffer", "tbuffer"].contains(&self.tokens.text(modifiers.end));
            while let Some(mut variable) = self.declarator(&base, &modifiers, is_block)? {
                if self.peek() == "(" {
                    return self.function(variable.field, patch_function, global);
                }
                if is_block && self.eat("{") {
                    variable.members = self.block(false)?;
                    variables.push(variable);
                    return Ok(());
                }
                if variable.has("typedef", self.tokens) {
                    self.aliases.insert(self.tokens.text(variable.name_at), variable.field);
                } else {
                    variables.push(variable);
                }
                if !self.eat(",") {
                    break;
                }
            }
            self.skip_until(&[";", "{", "}"]);
        }
        Ok(())
    }

    /// The modifiers and the type that a declaration starts with.
    fn specifiers(&mut self) -> Result<Option<(Field, Range<usize>)>> {
        let start = self.at;
        while MODIFIERS.contains(&self.peek()) || self.peek() == "[" {
            self.skip();
        }
        let modifiers = start..self.at;
        let row_major = self.tokens.all.get(self.at).is_some_and(|token| token.row_major);
        let Some(name) = self.name() else { return Ok(None) };
        let first_argument = self.tokens.text(self.at + 1);
        self.angle_brackets();
        let is_matrix =
            name == "matrix" || matches!(name.as_bytes(), [.., b'1'..=b'4', b'x', b'1'..=b'4']);
        let mut field = Field { row_major, is_matrix, ..Field::default() };
        let range = (start..self.at).find_map(|at| match self.tokens.text(at) {
            "unorm" => Some(super::Range::Unorm),
            "snorm" => Some(super::Range::Snorm),
            word => self.aliases.get(word)?.range,
        });
        if let Some(kind) = Kind::from_name(name) {
            let range = range.filter(|_| !kind.user_type.ends_with("structuredbuffer"));
            field.ty =
                Type::Resource(Kind { range, ..kind }, self.tokens.joined(modifiers.end..self.at));
        } else if ["struct", "class"].contains(&name) {
            field.ty = self.struct_type()?;
        } else if let Some(alias) = self.aliases.get(name) {
            field = alias.clone();
        } else if name.ends_with("Patch") || name.ends_with("Stream") {
            field.ty =
                self.aliases.get(first_argument).map(|alias| alias.ty.clone()).unwrap_or_default();
        } else if name == "enum" {
            self.skip_until(&["{", ";", "}"]);
            if self.peek() == "{" {
                self.skip();
            }
        }
        (field.spelling, field.range) = (self.tokens.joined(modifiers.end..self.at), range);
        if field.resolved.is_empty() {
            field.resolved.clone_from(&field.spelling);
        }
        field.modifiers += &format!(" {}", self.tokens.joined(modifiers.clone()));
        for modifier in modifiers.clone().map(|at| self.tokens.text(at)) {
            match modifier {
                "row_major" | "column_major" => field.row_major = modifier == "row_major",
                "out" => field.is_output = true,
                _ => {}
            }
        }
        self.eat("const");
        Ok(Some((field, modifiers)))
    }

    /// What follows `struct`: a definition, or just a name.
    fn struct_type(&mut self) -> Result<Type> {
        self.attributes();
        let name = self.name().unwrap_or_default();
        self.angle_brackets();
        let mut fields = vec![];
        if self.eat(":") {
            if let Some(Type::Struct(base)) =
                self.name().and_then(|base| Some(&self.aliases.get(base)?.ty))
            {
                fields.clone_from(&base.fields);
            }
            self.skip_until(&["{", ";", "}"]);
        }
        if !self.eat("{") {
            return Ok(self.aliases.get(name).map(|alias| alias.ty.clone()).unwrap_or_default());
        }
        let mut members = self.block(false)?;
        members.retain(|member| !member.has("static", self.tokens));
        fields.extend(members.iter().map(|member| member.field.clone()));
        let mut definition = Struct::default();
        for field in &fields {
            let (resources, numbers) = match &field.ty {
                Type::Plain => (false, true),
                Type::Resource(..) => (true, false),
                Type::Struct(inner) => (inner.holds_resources, inner.holds_numbers),
            };
            definition.holds_resources |= resources;
            definition.holds_numbers |= numbers;
        }
        let ty = Type::Struct(Rc::new(Struct { fields, ..definition }));
        self.aliases.insert(name, Field { ty: ty.clone(), ..Field::default() });
        Ok(ty)
    }

    /// A name and what follows it, up to a comma, a semicolon or a function's parameters.
    fn declarator(
        &mut self,
        base: &Field,
        modifiers: &Range<usize>,
        is_block: bool,
    ) -> Result<Option<Variable>> {
        let Some(name) = self.name().or(is_block.then_some("")) else { return Ok(None) };
        let name_at = self.at - 1;
        while self.peek() == "[" {
            self.skip();
        }
        let dimensions = self.tokens.joined(name_at + 1..self.at) + &base.dimensions;
        let field = Field { name: name.to_owned(), dimensions, ..base.clone() };
        let mut variable = Variable {
            field,
            modifiers: modifiers.clone(),
            name_at,
            clauses_at: self.at,
            ..Variable::default()
        };
        self.clauses(&mut variable)?;
        let start = self.at;
        if self.peek() == "=" {
            self.at = self.tokens.expression_end(start);
        }
        variable.initializer = start..self.at;
        Ok(Some(variable))
    }

    fn clauses(&mut self, variable: &mut Variable) -> Result<()> {
        while self.eat(":") {
            let (start, word) = (self.at - 1, self.peek());
            self.skip();
            if self.peek() != "(" {
                variable.field.semantic = Some(word.to_owned()).filter(|word| is_name(word));
                continue;
            }
            let brackets = self.skip();
            let inside: Vec<&str> =
                (brackets.start + 1..brackets.end - 1).map(|at| self.tokens.text(at)).collect();
            let mistake = |message| self.tokens.diagnostic(start + 1, Severity::Error, message);
            match word {
                "register" => variable
                    .registers
                    .extend(Register::parse(&inside, self.profile_prefix).map_err(mistake)?),
                "packoffset" => {
                    let offset = parse_pack_offset(&inside)
                        .ok_or_else(|| mistake("expected an offset such as `c2.y`"))?;
                    variable.pack_offset = Some(offset);
                }
                _ => continue,
            }
            variable.clauses.push(start..brackets.end);
        }
        // Annotations of the effects framework.
        self.angle_brackets();
        Ok(())
    }

    fn function(
        &mut self,
        result: Field,
        patch_function: Option<String>,
        global: bool,
    ) -> Result<()> {
        let end = self.tokens.skip(self.at);
        let mut parameters = vec![];
        while self.at + 1 < end {
            // The opening parenthesis, or a comma.
            self.at += 1;
            if let Some((base, modifiers)) = self.specifiers()? {
                let named = self.declarator(&base, &modifiers, false)?;
                let is_void = self.tokens.text(modifiers.end) == "void";
                parameters
                    .extend(named.map(|parameter| parameter.field).or((!is_void).then_some(base)));
            }
            self.skip_until(&[",", ")"]);
        }
        self.at = self.at.max(end);
        let mut result = Variable { field: result, ..Variable::default() };
        self.clauses(&mut result)?;
        self.skip_until(&[";", "{", "}"]);
        if self.peek() == "{" {
            self.skip();
            if global {
                let name = result.field.name.clone();
                self.functions
                    .insert(name, Function { result: result.field, parameters, patch_function });
            }
        }
        Ok(())
    }
}
