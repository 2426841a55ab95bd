//! Parses types.

use super::{Cursor, Kind, Parser, Result, Token, look_up};
use crate::model::*;
use crate::print::type_name;

/// A named struct is read when it is first needed, since its fields must have lower ids.
#[derive(Clone, Copy)]
pub(super) enum NamedType<'t> {
    Unread(Cursor<'t>),
    Open,
    /// With the place after its definition.
    Read(TypeId, Cursor<'t>),
}

impl<'t> Parser<'t> {
    pub(super) fn type_definition(&mut self) -> Result<()> {
        self.at = self.named_type(self.at.next)?.1;
        Ok(())
    }

    fn named_type(&mut self, token: Token<'t>) -> Result<(TypeId, Cursor<'t>)> {
        let definition = match *look_up(&self.named_types, token)? {
            NamedType::Read(ty, end) => return Ok((ty, end)),
            NamedType::Open => return token.error(format_args!("the type {token} holds itself")),
            NamedType::Unread(definition) => definition,
        };
        let key = token.name()?;
        self.named_types.insert(key.clone(), NamedType::Open);
        let back = std::mem::replace(&mut self.at, definition);
        self.at.take()?;
        self.at.expect("=")?;
        self.at.expect("type")?;
        let name = key.stored().into();
        let ty = if self.at.eat("opaque")? {
            Type::Opaque { name }
        } else {
            let (fields, packed) = self.braced(Self::value_type)?;
            Type::Struct { name: Some(name), fields: fields.into(), packed }
        };
        let ty = self.add_type(token, ty)?;
        let end = std::mem::replace(&mut self.at, back);
        self.named_types.insert(key, NamedType::Read(ty, end));
        Ok((ty, end))
    }

    /// `{ a, b }`, or `<{ a, b }>` and that it is packed.
    pub(super) fn braced<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<(Vec<T>, bool)> {
        let packed = self.at.eat("<")?;
        self.at.expect("{")?;
        let items = self.list("}", item)?;
        if packed {
            self.at.expect(">")?;
        }
        Ok((items, packed))
    }

    fn add_type(&mut self, start: Token, ty: Type) -> Result<TypeId> {
        // Instructions make types too, each a step beyond one that the text spells.
        self.type_depths.resize(self.module.types().len(), 1);
        let depth = 1 + ty.parts().map(|part| self.type_depths[part.index()]).max().unwrap_or(0);
        if depth > Self::MAX_DEPTH {
            return start.error("this type is nested more than 64 deep");
        }
        let id = self.module.intern_type(ty);
        self.type_depths.resize(self.module.types().len(), depth);
        self.type_depths[id.index()] = depth;
        Ok(id)
    }

    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let start = self.at.next;
        let mut ty = self.nested(Self::type_without_suffix)?;
        loop {
            let outer = if self.at.eat("(")? {
                let (parameters, variadic) = self.parameters(Self::parameter_type)?;
                self.function_type(start, ty, parameters, variadic)?
            } else if self.at.next.is("*") || self.at.next.is("addrspace") {
                if self.module.signature(ty).is_none() && !self.module.holds_values(ty) {
                    return self.at.next.error("a pointer must point to a value or a function");
                }
                let address_space = self.address_space()?;
                self.at.expect("*")?;
                self.add_type(start, Type::Pointer { pointee: ty, address_space })?
            } else {
                return Ok(ty);
            };
            ty = outer;
        }
    }

    fn type_without_suffix(&mut self) -> Result<TypeId> {
        let start = self.at.next;
        let ty = if start.kind == Kind::Local {
            self.at.take()?;
            return Ok(self.named_type(start)?.0);
        } else if start.is("{") || start.is("<") && self.at.second()?.is("{") {
            let (fields, packed) = self.braced(Self::value_type)?;
            Type::Struct { name: None, fields: fields.into(), packed }
        } else if self.at.eat("[")? {
            let (length, element) = self.repeated("]")?;
            Type::Array { element, length }
        } else if self.at.eat("<")? {
            let (length, element) = self.repeated(">")?;
            if length == 0 || self.module.number_width(element).is_none() {
                return start.error("a vector must hold one or more numbers");
            }
            Type::Vector { element, length }
        } else {
            self.at.word("a type", |word| match word {
                "void" => Some(Type::Void),
                "label" => Some(Type::Label),
                "metadata" => Some(Type::Metadata),
                "half" => Some(Type::Half),
                "float" => Some(Type::Float),
                "double" => Some(Type::Double),
                _ => word
                    .strip_prefix('i')?
                    .parse()
                    .ok()
                    .filter(|n| (1..=64).contains(n))
                    .map(Type::Int),
            })?
        };
        self.add_type(start, ty)
    }

    /// `N x T` and the mark that closes it.
    fn repeated<N: std::str::FromStr>(&mut self, close: &str) -> Result<(N, TypeId)> {
        let length = self.at.number()?;
        self.at.expect("x")?;
        let element = self.value_type()?;
        self.at.expect(close)?;
        Ok((length, element))
    }

    /// A list after its `(`, and whether it ends with `...`.
    pub(super) fn parameters<T>(
        &mut self,
        parameter: fn(&mut Self) -> Result<T>,
    ) -> Result<(Vec<T>, bool)> {
        let all = self.list(")", |parser| match parser.at.eat("...")? {
            true if parser.at.next.is(")") => Ok(None),
            true => parser.at.next.instead_of("`)`"),
            false => parser.nested(parameter).map(Some),
        })?;
        let variadic = all.last().is_some_and(Option::is_none);
        Ok((all.into_iter().flatten().collect(), variadic))
    }

    pub(super) fn function_type(
        &mut self,
        start: Token,
        result: TypeId,
        parameters: Vec<TypeId>,
        variadic: bool,
    ) -> Result<TypeId> {
        if result != TypeId::VOID && !self.module.holds_values(result) {
            return start.error("a function must return a value or `void`");
        }
        self.add_type(start, Type::Function { result, parameters: parameters.into(), variadic })
    }

    /// A type that a value can have.
    pub(super) fn value_type(&mut self) -> Result<TypeId> {
        let (start, ty) = (self.at.next, self.ty()?);
        if self.module.holds_values(ty) { Ok(ty) } else { start.instead_of("the type of a value") }
    }

    pub(super) fn parameter_type(&mut self) -> Result<TypeId> {
        if self.at.eat("metadata")? { Ok(TypeId::METADATA) } else { self.value_type() }
    }

    pub(super) fn address_space(&mut self) -> Result<u32> {
        if !self.at.eat("addrspace")? {
            return Ok(0);
        }
        self.at.expect("(")?;
        let space = self.at.number()?;
        self.at.expect(")")?;
        Ok(space)
    }

    /// Refuses what starts at `start` unless it has the type that is wanted there.
    pub(super) fn require_type(&self, start: Token, found: TypeId, wanted: TypeId) -> Result<()> {
        if found == wanted {
            return Ok(());
        }
        let [found, wanted] = [found, wanted].map(|ty| type_name(&self.module, ty));
        start.error(format_args!("this has the type `{found}`, where `{wanted}` is needed"))
    }
}
