//! Names and literals, and the calls, members and subscripts that follow a value.

use super::functions::Call;
use super::scopes::{Callee, Path, Symbol};
use super::templates::Argument;
use super::{Parser, literals};
use crate::Result;
use crate::hlsl::tokens::{Tokens, is_name, is_number};
use crate::hlsl::tree::{
    Basic, Expr, Field, Form, Function, Kind, Modifiers, Node, Number, Operand, Parameter,
    Signature, Storage, Type, Variable,
};
use crate::hlsl::typing::convert::{base, cast, construct, convert, decay, member, settle};
use crate::hlsl::typing::intrinsics::{self, Formulas};
use crate::hlsl::typing::operators::step_afterwards;
use crate::hlsl::typing::{self, Typed, access, constant, instruction, methods, needs_dxc, word};
use spirv::Op;
use std::rc::Rc;

impl<'a> Parser<'a> {
    pub(super) fn postfixed(&mut self) -> Result<Expr> {
        let (mut start, mut value) = (self.at, self.primary()?);
        loop {
            let at = self.at;
            // What is shared, as a constant is, has no one place.
            if self.notes_calls && self.tokens.text(at - 1) == ")" && Rc::strong_count(&value) == 1
            {
                self.program.calls.insert(Rc::as_ptr(&value), (value.clone(), start));
            }
            start = at;
            value = match self.peek() {
                "." => self.member_access(&value)?,
                "[" => {
                    let index = self.subscript()?;
                    let own = || access::element(&value, &index);
                    self.apply("[]", at, &value, std::slice::from_ref(&index), own)?
                }
                "(" => {
                    let arguments = self.arguments()?;
                    self.apply("()", at, &value, &arguments, || Err("this is no function".into()))?
                }
                sign @ ("++" | "--") => {
                    self.take();
                    let own = || step_afterwards(&sign[1..], &value);
                    self.apply(sign, at, &value, &[typing::literal(0)], own)?
                }
                _ => return Ok(value),
            };
        }
    }

    fn enclosed(&mut self, [open, close]: [&str; 2]) -> Result<Expr> {
        self.expect(open)?;
        let outer = std::mem::take(&mut self.is_in_angles);
        let value = self.nested(Self::expression)?;
        self.is_in_angles = outer;
        self.expect(close).map(|()| value)
    }

    fn subscript(&mut self) -> Result<Expr> {
        self.enclosed(["[", "]"])
    }

    fn arguments(&mut self) -> Result<Vec<Expr>> {
        self.expect("(")?;
        self.nested(|this| this.list(")", Self::assignment))
    }

    pub(super) fn primary(&mut self) -> Result<Expr> {
        let (at, text) = (self.at, self.peek());
        match text {
            "(" => self.enclosed(["(", ")"]),
            "true" | "false" => Ok(constant(Basic::BOOL, Number::truth(self.take() == "true"))),
            "this" => {
                self.take();
                self.this().ok_or_else(|| self.error(at, "`this` is outside any method"))
            }
            _ if is_number(text) || text.starts_with('\'') => self.number(),
            _ if !is_name(text) && text != "::" => self.expected("an expression"),
            _ if let Some(specifiers) = self.specifiers()? => {
                let made = match &self.arguments()?[..] {
                    [only] => cast(only, &specifiers.ty),
                    parts => construct(&specifiers.ty, parts.to_vec()),
                };
                self.located(at, made)
            }
            _ => self.named_value(),
        }
    }

    fn number(&mut self) -> Result<Expr> {
        let (at, text) = (self.at, self.take());
        // `0.xxx` is one token.
        let swizzled = text.split_once('.').filter(|parts| parts.1.starts_with(['x', 'r']));
        let value = literals::number(
            swizzled.map_or(text, |parts| parts.0),
            self.options.enable_16bit_types,
        )
        .ok_or_else(|| self.error(at, format!("`{text}` is not a number")))?;
        self.located(
            at,
            swizzled.map_or(Ok(value.clone()), |parts| access::swizzle(&value, parts.1)),
        )
    }

    fn this(&self) -> Option<Expr> {
        Some(typing::variable(self.signature.as_ref()?.this.as_ref()?))
    }

    pub(super) fn undeclared<T>(&self, path: &Path<'_>) -> Result<T> {
        let name = path.name;
        match intrinsics::is_lacking(name) {
            true => self.refuse(path.at, needs_dxc(format_args!("`{name}`"))),
            false => self.refuse(path.at, format!("`{name}` is not declared")),
        }
    }

    fn named_value(&mut self) -> Result<Expr> {
        let path = self.path()?;
        let (name, at) = (path.name, path.at);
        let callees = match &path.symbol {
            Some(Symbol::Functions(callees)) => callees.clone(),
            // A variable does not hide an intrinsic from a call.
            Some(Symbol::Value(value))
                if self.peek() == "("
                    && value.ty.numeric().is_some()
                    && intrinsics::exists(name) =>
            {
                vec![]
            }
            Some(symbol) => return self.part(self.this().as_ref(), symbol.clone(), &path),
            None if name == "printf" => return self.printf(),
            None if self.peek() == "(" => vec![],
            None => return self.undeclared(&path),
        };
        let stated = self.stated_arguments(&callees)?;
        let arguments = self.arguments()?;
        let is_method = self.enclosing(self.scope).any(|scope| {
            self.scopes[scope].record.is_some() && self.find_in(scope, name).is_some()
        });
        // As in DXC, an intrinsic that takes the arguments goes before any function of the source.
        let is_own = is_method
            || stated.is_some()
            || (!callees.is_empty() && intrinsics::fits_loosely(name, &arguments));
        if path.qualifier.is_none_or(|scope| scope == 0) && !is_own {
            let intrinsic = intrinsics::call(name, &arguments, self);
            if let Some(result) = self.located(at, intrinsic)? {
                return Ok(result);
            }
        }
        let mut callees = callees;
        if path.qualifier.is_none() && !is_method {
            callees.extend(self.associated(name, &arguments));
        }
        if callees.is_empty() && !intrinsics::exists(name) {
            return self.undeclared(&path);
        }
        self.resolve(Call { name, at, callees, object: self.this(), stated, arguments: &arguments })
    }

    fn stated_arguments(&mut self, callees: &[Callee]) -> Result<Option<Vec<Argument>>> {
        let has_template = callees.iter().any(|callee| matches!(callee, Callee::Template(_)));
        (has_template && self.ahead(0) == "<").then(|| self.template_arguments()).transpose()
    }

    /// What a name that is no function stands for, as a part of `object` if it is a member.
    fn part(&self, object: Option<&Expr>, symbol: Symbol, path: &Path<'_>) -> Result<Expr> {
        let (owner, index, ty, bits) = match symbol {
            Symbol::Value(value) => return Ok(value),
            Symbol::Field { owner, index, ty, bits } => (owner, index, ty, bits),
            _ => return self.refuse(path.at, format!("`{}` is not a value", path.name)),
        };
        let Some(whole) = object.and_then(|object| base(object, &Type::Record(owner))) else {
            return self.refuse(path.at, format!("`{}` needs an object", path.name));
        };
        let part = member(whole, index, &ty);
        self.located(path.at, bits.map_or(Ok(part.clone()), |bits| access::bit_field(&part, &bits)))
    }

    /// From the dot on.
    fn member_access(&mut self, whole: &Expr) -> Result<Expr> {
        self.take();
        self.eat("template");
        let (at, whole) = (self.at, decay(whole.clone()));
        let record = match &whole.ty {
            Type::Record(record) => record,
            Type::Object(_) => return self.object_member(&whole),
            &Type::Array(_, Some(length)) if self.eat("Length") => return Ok(word(length)),
            _ => {
                let swizzled = access::swizzle(&whole, self.name()?);
                return self.located(at, swizzled);
            }
        };
        let path = if self.ahead(1) == "::" {
            self.path()?
        } else {
            let (_, at, name) = self.declared_name()?;
            Path { name, at, qualifier: None, symbol: self.find_in(record.scope, name) }
        };
        let Path { name, at, .. } = path;
        match path.symbol.clone() {
            Some(Symbol::Functions(callees)) => {
                let (stated, arguments) = (self.stated_arguments(&callees)?, self.arguments()?);
                self.resolve(Call {
                    name,
                    at,
                    callees,
                    object: Some(whole),
                    stated,
                    arguments: &arguments,
                })
            }
            Some(symbol) => self.part(Some(&whole), symbol, &path),
            None => self.refuse(at, format!("`{}` has no member `{name}`", whole.ty)),
        }
    }

    fn object_member(&mut self, target: &Expr) -> Result<Expr> {
        let (at, name) = (self.at, self.name()?);
        let Some(object) = target.ty.object() else { return self.expected("a resource") };
        if ["mips", "sample"].contains(&name) {
            let (level, place) = (self.subscript()?, self.subscript()?);
            return self.located(at, methods::texel(target, Some(&level), &place));
        }
        let stated = match &(self.ahead(0) == "<")
            .then(|| self.template_arguments())
            .transpose()?
            .as_deref()
        {
            Some([Argument::Type(ty)]) => Some(ty.clone()),
            Some(_) => return self.refuse(at, format!("`{name}` takes one type")),
            None => None,
        };
        let arguments = self.arguments()?;
        self.program.uses_counters |=
            object.has_counter() && !["Load", "GetDimensions"].contains(&name);
        let result = match (object.form, name, &arguments[..]) {
            (Form::Stream(_), "Append", [vertex]) => {
                convert(vertex, &object.element).map(|vertex| {
                    let operands = typing::values([target, &vertex]);
                    Node::new(
                        Kind::Call(self.stream_function(&target.ty, true), operands),
                        Type::Void,
                    )
                })
            }
            (Form::Stream(_), "RestartStrip", []) => {
                let operands = typing::values([target]);
                Ok(Node::new(
                    Kind::Call(self.stream_function(&target.ty, false), operands),
                    Type::Void,
                ))
            }
            _ => methods::call(target, object, (name, stated.as_ref()), &arguments),
        };
        self.located(at, result)
    }

    /// `Append` or `RestartStrip` for a type of stream. Its parameters are the stream, and the vertex if it has one.
    fn stream_function(&mut self, stream: &Type, appends: bool) -> usize {
        let vertex = stream.object().filter(|_| appends).map(|object| &object.element);
        let types: Vec<&Type> = [stream].into_iter().chain(vertex).collect();
        let functions = &mut self.program.functions;
        let fits = |&it: &usize| {
            functions[it].signature.parameters.iter().map(|it| &it.field.ty).eq(types.clone())
        };
        if let Some(known) = self.program.stream_functions.iter().copied().find(fits) {
            return known;
        }
        let parameters = types.into_iter().map(|ty| Parameter {
            field: Field::unnamed(ty.clone(), Modifiers::IN),
            variable: Variable::new("", ty.clone(), Modifiers::IN, Storage::Local),
            default: None,
        });
        let result = Field::unnamed(Type::Void, Modifiers::empty());
        let signature =
            Signature { result, this: None, parameters: parameters.collect(), attributes: vec![] };
        functions.push(Function { signature: Rc::new(signature), body: None, is_free: false });
        self.program.stream_functions.push(functions.len() - 1);
        functions.len() - 1
    }

    fn printf(&mut self) -> Result<Expr> {
        self.expect("(")?;
        if !literals::is_string(self.peek()) {
            return self.expected("a format");
        }
        let set = Operand::Set("NonSemantic.DebugPrintf");
        let mut operands = vec![set, Operand::Word(1), Operand::Text(self.string())];
        while self.eat(",") {
            let (at, value) = (self.at, settle(self.nested(Self::assignment)?));
            self.located(at, typing::operators::numeric(&value))?;
            operands.push(Operand::Value(value));
        }
        self.expect(")").map(|()| instruction(Op::ExtInst, Type::Void, operands))
    }
}

impl Formulas for Parser<'_> {
    fn has_16_bits(&self) -> bool {
        self.options.enable_16bit_types
    }

    fn formula(&mut self, text: &'static str, arguments: &[Expr], result: &Type) -> Typed<Expr> {
        let scope = self.new_scope(0);
        let values = ["a", "b", "c"].into_iter().zip(arguments.iter().cloned().map(Symbol::Value));
        self.scopes[scope].parent = None;
        self.scopes[scope].names.extend(values.chain([("T", Symbol::Type(result.clone().into()))]));
        let source = std::mem::replace(&mut self.tokens, Tokens::new(text, false));
        let notes_calls = std::mem::take(&mut self.notes_calls);
        let value = self.elsewhere(0, scope, Self::expression);
        (self.tokens, self.notes_calls) = (source, notes_calls);
        self.scopes.truncate(scope);
        value.map_err(|mut error| error.diagnostics.remove(0).message)
    }
}
