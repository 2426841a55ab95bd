//! Structs, with their bases, members and bit fields, and enums.

use super::Parser;
use super::scopes::Symbol;
use super::types::{MAX_TYPE_DEPTH, Specifiers};
use crate::Result;
use crate::hlsl::tokens::is_name;
use crate::hlsl::tree::{Basic, Field, Kind, Modifiers, Node, Number, Record, Type};
use crate::hlsl::typing::access::Bits;
use std::rc::Rc;

/// A struct whose members are being read.
struct Members {
    record: Rc<Record>,
    fields: Vec<Field>,
    /// How many bits of the last field its bit fields take.
    used_bits: u32,
}

impl<'a> Parser<'a> {
    pub(super) fn new_record(&mut self, name: &'a str, at: usize) -> Result<Rc<Record>> {
        let scope = self.new_scope(self.scope);
        let record = Record::new(if name.is_empty() { "struct" } else { name }, scope, false);
        record.is_loose.set(name.is_empty() || !self.is_2021());
        self.scopes[scope].record = Some(record.clone());
        if !name.is_empty() {
            self.declare(name, at, Symbol::Type(Type::Record(record.clone()).into()))?;
        }
        Ok(record)
    }

    /// From `struct` on: a definition, or only a name.
    pub(super) fn record(&mut self) -> Result<Type> {
        self.take();
        self.attributes()?;
        let at = self.at;
        let name = if is_name(self.peek()) { self.take() } else { "" };
        if !["{", ":", ";"].contains(&self.peek()) {
            self.at = at;
            return Ok(self.required_specifiers()?.ty);
        }
        let record = match self.scopes[self.scope].names.get(name) {
            Some(Symbol::Type(Specifiers { ty: Type::Record(record), .. })) => record.clone(),
            _ => self.new_record(name, at)?,
        };
        if self.peek() != ";" {
            self.define_record(&record, at)?;
        }
        Ok(Type::Record(record))
    }

    /// From the bases or the opening brace on.
    pub(super) fn define_record(&mut self, record: &Rc<Record>, at: usize) -> Result<()> {
        let ty = Type::Record(record.clone());
        if ty.is_complete() {
            return self.refuse(at, format!("`{ty}` is defined twice"));
        }
        let mut members = Members { record: record.clone(), fields: vec![], used_bits: 0 };
        while self.eat(if members.fields.is_empty() { ":" } else { "," }) {
            self.eat("public");
            let at = self.at;
            match self.required_specifiers()?.ty {
                Type::Record(base) if Type::Record(base.clone()).is_complete() => {
                    self.scopes[record.scope].also.insert(0, base.scope);
                    members.fields.push(Field::unnamed(Type::Record(base), Modifiers::BASE));
                }
                other => return self.refuse(at, format!("`{other}` cannot be a base")),
            }
        }
        self.expect("{")?;
        let outer = self.signature.take();
        self.within(record.scope, |this| {
            while !this.eat("}") {
                this.member_declaration(&mut members)?;
            }
            Ok(())
        })?;
        self.signature = outer;
        record.complete(members.fields);
        if ty.depth() > MAX_TYPE_DEPTH {
            return self.refuse(at, format!("types nest more than {MAX_TYPE_DEPTH} deep"));
        }
        Ok(())
    }

    fn member_declaration(&mut self, members: &mut Members) -> Result<()> {
        if ["public", "private", "protected"].contains(&self.peek()) && self.ahead(1) == ":" {
            self.at += 2;
            return Ok(());
        }
        let Some((specifiers, attributes)) = self.declaration_start()? else { return Ok(()) };
        if self.peek() == ";" && matches!(&specifiers.ty, Type::Record(it) if it.name == "struct") {
            return self
                .refuse(self.at, super::super::typing::needs_dxc("a member without a name"));
        }
        self.declarators(&specifiers, &attributes, &mut |this, name, field| match field
            .has(Modifiers::STATIC)
        {
            true => this.global(name, field, &[]),
            false => this.field(members, name, field),
        })
    }

    fn field(&mut self, members: &mut Members, name: &'a str, mut field: Field) -> Result<()> {
        let at = field.at;
        if !field.ty.is_complete() {
            return self.refuse(at, format!("`{name}` has no known size"));
        }
        let is_width =
            !is_name(self.ahead(1)) || matches!(self.find(self.ahead(1)), Some(Symbol::Value(_)));
        let bits = match field.ty.basic() {
            Some(basic)
                if !basic.is_float() && field.ty.lanes() == 1 && is_width && self.eat(":") =>
            {
                Some(self.bit_field(members, &field, basic)?)
            }
            _ => {
                field.semantic = self.clauses()?.semantic;
                members.fields.push(field);
                None
            }
        };
        let (owner, index) = (members.record.clone(), members.fields.len() - 1);
        let ty = members.fields[index].ty.clone();
        self.declare(name, at, Symbol::Field { owner, index, ty, bits })
    }

    /// It shares the integer of those before it if that has its size and room for it.
    fn bit_field(&mut self, members: &mut Members, field: &Field, basic: Basic) -> Result<Bits> {
        let count = self.constant_number()?.as_int();
        if !(1..=basic.bits().into()).contains(&count) {
            return self.refuse(field.at, format!("`{}` cannot have {count} bits", field.name));
        }
        let count = count as u32;
        let shares = members.fields.last().is_some_and(|last| {
            last.has(Modifiers::BIT_FIELDS)
                && last.ty.basic().map(Basic::bits) == Some(basic.bits())
        });
        if !shares || members.used_bits + count > basic.bits() {
            let ty = if basic == Basic::BOOL { Basic::UINT } else { basic }.into();
            members.fields.push(Field { ty, modifiers: Modifiers::BIT_FIELDS, ..field.clone() });
            members.used_bits = 0;
        }
        members.used_bits += count;
        Ok(Bits { ty: field.ty.clone(), first: members.used_bits - count, count })
    }

    /// From `enum` on: a definition, or only a name.
    pub(super) fn enumeration(&mut self) -> Result<Type> {
        self.take();
        let is_scoped = self.eat("class") || self.eat("struct");
        let at = self.at;
        let name = if is_name(self.peek()) { self.take() } else { "" };
        let basic = match self.peek() {
            ":" => {
                self.take();
                let basic = self.required_specifiers()?.ty.basic().filter(|it| !it.is_float());
                basic.ok_or_else(|| self.error(at, "an enum is made of integers"))?
            }
            "{" => Basic::INT,
            _ => {
                self.at = at;
                return Ok(self.required_specifiers()?.ty);
            }
        };
        let scope = self.new_scope(self.scope);
        let ty = Type::Enum(basic, scope);
        if !name.is_empty() {
            self.declare(name, at, Symbol::Type(ty.clone().into()))?;
        }
        if !is_scoped {
            self.scopes[self.scope].also.push(scope);
        }
        self.expect("{")?;
        self.within(scope, |this| this.enumerators(basic, &ty))?;
        Ok(ty)
    }

    fn enumerators(&mut self, basic: Basic, ty: &Type) -> Result<()> {
        let mut next = 0;
        while !self.eat("}") {
            let (at, name) = (self.at, self.name()?);
            if self.eat("=") {
                next = self.constant_number()?.as_int();
            }
            let number = Number::Int(next).to(basic);
            let value = match Number::Int(next).to(Basic::UINT) {
                // Without a stated type, the enum grows to hold it.
                large if basic == Basic::INT && next > i32::MAX.into() => {
                    Node::new(Kind::Constant(vec![large]), Basic::UINT.into())
                }
                _ => Node::new(Kind::Constant(vec![number]), ty.clone()),
            };
            self.declare(name, at, Symbol::Value(value))?;
            next += 1;
            if self.peek() != "}" {
                self.expect(",")?;
            }
        }
        Ok(())
    }
}
