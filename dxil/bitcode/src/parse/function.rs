//! Parses a function's header, and the blocks and names of its body. `instruction.rs` has the rest.

use rustc_hash::FxHashMap;

use super::{Kind, Name, Parser, Rest, Result, Token, define};
use crate::model::*;

/// The name of each parameter that has one.
pub(super) type Parameters = Vec<Option<Name>>;

pub(super) struct FunctionParser<'p, 't> {
    pub parser: &'p mut Parser<'t>,
    pub result: TypeId,
    body: Body,
    locals: FxHashMap<Name, (Value, TypeId)>,
    /// What has no label takes the number after the last, unless a label claims that.
    implied: FxHashMap<Name, (Value, TypeId)>,
    next_number: u32,
    /// Each mention of a local. Until the body ends, an operand's instruction id points in here.
    uses: Vec<(Token<'t>, TypeId)>,
    /// The metadata that wraps a local, with its first mention.
    wrapped: FxHashMap<(Name, TypeId), (MetadataId, InstructionId)>,
}

impl Parser<'_> {
    pub(super) fn function_header(&mut self) -> Result<Option<Rest>> {
        let has_body = self.at.take()?.is("define");
        let linkage = self.at.known(Linkage::from_name)?.unwrap_or(Linkage::External);
        let calling_convention = self.calling_convention()?;
        let mut groups = vec![self.attributes(AttributeGroup::RESULT)?];
        let (start, result) = (self.at.next, self.ty()?);
        let name = self.at.of_kind(Kind::Global, "the function's name")?;
        self.at.expect("(")?;
        let (parameters, variadic) = self.parameters(|parser| {
            let (ty, group) = (parser.parameter_type()?, parser.attributes(0)?);
            let name = (parser.at.next.kind == Kind::Local).then(|| parser.at.take());
            Ok((ty, group, name.transpose()?))
        })?;
        let (mut types, mut names, mut seen) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (slot, (ty, group, name)) in (1..).zip(parameters) {
            name.map(|name| define(&mut seen, name, ())).transpose()?;
            types.push(ty);
            groups.push(AttributeGroup { slot, ..group });
            names.push(name.as_ref().map(Token::name).transpose()?);
        }
        let ty = self.function_type(start, result, types, variadic)?;
        let unnamed_addr = self.at.eat("unnamed_addr")?;
        groups.push(self.attributes(AttributeGroup::FUNCTION)?);
        let function = Function {
            attributes: self.attribute_list(groups),
            linkage,
            align: self.bare_alignment()?,
            unnamed_addr,
            calling_convention,
            ..Function::new(name.name()?.stored(), ty)
        };
        let id = self.add_function(name, function)?;
        Ok(has_body.then_some(Rest::Body(id, names)))
    }

    pub(super) fn add_function(&mut self, name: Token, function: Function) -> Result<FunctionId> {
        let id = self.module.add_function(function);
        define(&mut self.symbols, name, self.module.function_address(id))?;
        Ok(id)
    }

    pub(super) fn calling_convention(&mut self) -> Result<u8> {
        let convention = self.at.known(|word| match word {
            "fastcc" => Some(8),
            _ => word.strip_prefix("cc")?.parse().ok(),
        });
        Ok(convention?.unwrap_or(0))
    }

    pub(super) fn function_body(&mut self, id: FunctionId, names: Parameters) -> Result<()> {
        let (result, types) = self.module.signature(self.module[id].ty).expect("a function type");
        let types = types.to_vec();
        let mut function = FunctionParser {
            parser: self,
            result,
            body: Body::default(),
            locals: FxHashMap::default(),
            implied: FxHashMap::default(),
            next_number: 0,
            uses: Vec::new(),
            wrapped: FxHashMap::default(),
        };
        for (index, (name, ty)) in (0..).zip(names.into_iter().zip(types)) {
            function.bind(name, Value::Argument(index), ty);
        }
        function.blocks()?;
        let body = function.finish()?;
        self.module[id].body = Some(body);
        Ok(())
    }

    fn attachment_kind(&mut self) -> Result<KindId> {
        let name = self.at.of_kind(Kind::Metadata, "metadata, such as `!dx.precise !0`")?;
        Ok(self.module.metadata_kind(&name.string()?))
    }
}

impl<'t> FunctionParser<'_, 't> {
    fn blocks(&mut self) -> Result<()> {
        while self.parser.at.next.kind == Kind::Metadata {
            let attachment = (self.parser.attachment_kind()?, self.parser.node()?);
            self.body.function_attachments.push(attachment);
        }
        self.parser.at.expect("{")?;
        let mut offsets = Vec::new();
        while offsets.is_empty() || !self.parser.at.eat("}")? {
            let at = &mut self.parser.at;
            let label = (at.next.kind == Kind::Label).then(|| at.take()).transpose()?;
            self.label(label, Value::Block(BlockId(self.body.block_count())), TypeId::LABEL)?;
            loop {
                let start = self.parser.at.next;
                if start.kind == Kind::Label || start.is("}") {
                    return start
                        .error("the block before this lacks a `br`, `switch` or `ret` at its end");
                }
                offsets.push(start.offset);
                if self.statement()?.is_terminator() {
                    break;
                }
            }
        }
        self.parser.offsets.push(offsets);
        Ok(())
    }

    /// An instruction, with its name and its metadata.
    fn statement(&mut self) -> Result<Op> {
        let at = &mut self.parser.at;
        let name = (at.next.kind == Kind::Local).then(|| at.take()).transpose()?;
        if name.is_some() {
            at.expect("=")?;
        }
        let mut operands = Vec::new();
        let (op, ty) = self.instruction(&mut operands)?;
        let instruction = self.body.push(op, ty, &operands);
        if ty != TypeId::VOID {
            self.label(name, instruction.into(), ty)?;
        } else if let Some(name) = name {
            return name.error("this instruction has no result to name");
        }
        while self.parser.at.eat(",")? {
            if self.parser.at.next.kind == Kind::Metadata && self.parser.at.next.text == "dbg" {
                self.parser.at.take()?;
                self.body.locations.pop_if(|(located, _)| *located == instruction);
                self.body.locations.push((instruction, self.parser.location()?));
            } else {
                let (kind, node) = (self.parser.attachment_kind()?, self.parser.node()?);
                self.body.attachments.push(Attachment { instruction, kind, node });
            }
        }
        Ok(op)
    }

    fn label(&mut self, token: Option<Token>, value: Value, ty: TypeId) -> Result<()> {
        let was_free = self.bind(token.as_ref().map(Token::name).transpose()?, value, ty);
        match token {
            Some(token) if !was_free => token.error(format_args!("{token} is defined twice")),
            _ => Ok(()),
        }
    }

    /// Whether the name was free.
    fn bind(&mut self, name: Option<Name>, value: Value, ty: TypeId) -> bool {
        let (known, name) = match name {
            Some(name) => (&mut self.locals, name),
            None => (&mut self.implied, Name::Number(self.next_number)),
        };
        match &name {
            Name::Number(number) => self.next_number = number.saturating_add(1),
            Name::Text(text) => self.body.names.push((value, text.clone())),
        }
        known.insert(name, (value, ty)).is_none()
    }

    /// A value whose type is known.
    pub fn value(&mut self, ty: TypeId) -> Result<Value> {
        match ty {
            TypeId::METADATA => self.wrapped_value().map(Value::Metadata),
            _ if ty == TypeId::LABEL || self.parser.at.next.kind == Kind::Local => {
                self.mention(ty).map(Value::from)
            }
            _ => self.parser.constant(ty).map(Value::from),
        }
    }

    fn mention(&mut self, ty: TypeId) -> Result<InstructionId> {
        self.uses.push((self.parser.at.of_kind(Kind::Local, "a name after `%`")?, ty));
        Ok(InstructionId(self.uses.len() as u32 - 1))
    }

    fn wrapped_value(&mut self) -> Result<MetadataId> {
        if self.parser.is_at_metadata() {
            return self.parser.metadata();
        }
        let ty = self.parser.value_type()?;
        if self.parser.at.next.kind != Kind::Local {
            let constant = self.parser.constant(ty)?;
            return Ok(self.parser.module.md_constant(constant));
        }
        let (name, mention) = (self.parser.at.next.name()?, self.mention(ty)?);
        let wrap = || (self.parser.module.push_metadata(Metadata::Local(mention.into())), mention);
        Ok(self.wrapped.entry((name, ty)).or_insert_with(wrap).0)
    }

    fn finish(mut self) -> Result<Body> {
        let mut values = Vec::with_capacity(self.uses.len());
        for &(token, wanted) in &self.uses {
            let name = token.name()?;
            let Some(&(value, ty)) = self.locals.get(&name).or_else(|| self.implied.get(&name))
            else {
                return token.error(format_args!("{token} is not defined"));
            };
            self.parser.require_type(token, ty, wanted)?;
            values.push(value);
        }
        for operand in self.body.all_operands_mut() {
            if let Value::Instruction(mention) = *operand {
                *operand = values[mention.index()];
            }
        }
        for &(id, mention) in self.wrapped.values() {
            self.parser.module.fill_metadata(id, Metadata::Local(values[mention.index()]));
        }
        Ok(self.body)
    }
}
