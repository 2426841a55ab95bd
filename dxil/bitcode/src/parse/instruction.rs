//! Parses an instruction, from its keyword to its last operand.

use super::function::FunctionParser;
use super::{Kind, Result, Token, look_up};
use crate::model::*;

impl FunctionParser<'_, '_> {
    /// Appends the operands, and gives the operation and the type of its result.
    pub(super) fn instruction(&mut self, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let start = self.parser.at.next;
        if let Some(arithmetic) = self.parser.arithmetic()? {
            let ty = self.typed(operands)?;
            self.comma()?;
            operands.push(self.value(ty)?);
            return Ok((arithmetic.op, self.parser.arithmetic_type(start, arithmetic, ty)?));
        } else if let Some(op) = self.parser.at.known(CastOp::from_name)? {
            self.typed(operands)?;
            self.parser.at.expect("to")?;
            return Ok((Op::Cast(op), self.parser.value_type()?));
        }
        Ok(match self.parser.at.of_kind(Kind::Word, "an instruction")?.text {
            "call" => self.call(false, operands)?,
            "tail" => {
                self.parser.at.expect("call")?;
                self.call(true, operands)?
            }
            "select" => {
                let types = self.several(operands)?;
                (Op::Select, self.parser.selected_type(start, types)?)
            }
            "phi" => (Op::Phi, self.phi(operands)?),
            "getelementptr" => self.address(start, operands)?,
            "extractvalue" => {
                let aggregate = self.typed(operands)?;
                (Op::ExtractValue, self.indices(aggregate, operands)?)
            }
            "insertvalue" => {
                let [aggregate, member] = self.several(operands)?;
                let wanted = self.indices(aggregate, operands)?;
                self.parser.require_type(start, member, wanted)?;
                (Op::InsertValue, aggregate)
            }
            "extractelement" => {
                let [vector, _] = self.several(operands)?;
                (Op::ExtractElement, self.element(start, vector)?)
            }
            "insertelement" => {
                let [vector, element, _] = self.several(operands)?;
                self.parser.require_type(start, element, self.element(start, vector)?)?;
                (Op::InsertElement, vector)
            }
            "shufflevector" => {
                let [first, second, mask] = self.several(operands)?;
                self.parser.require_type(start, second, first)?;
                self.parser.require_type(start, self.element(start, mask)?, TypeId::I32)?;
                let element = self.element(start, first)?;
                (Op::ShuffleVector, self.parser.module.shaped_like(element, mask))
            }
            "alloca" => {
                let ty = self.parser.value_type()?;
                if self.parser.at.list_goes_on()? {
                    self.typed(operands)?;
                } else {
                    operands.push(self.parser.module.const_i32(1).into());
                }
                let align = self.parser.alignment()?;
                (Op::Alloca { align }, self.parser.module.pointer_type(ty, 0))
            }
            "load" | "store" => self.access(start, operands)?,
            "atomicrmw" => {
                let volatile = self.parser.at.eat("volatile")?;
                let op = self.parser.at.word("an atomic operation", AtomicOp::from_name)?;
                let ty = self.pointer(operands)?;
                self.further(ty, operands)?;
                (Op::AtomicRmw { op, volatile, ordering: self.ordering()? }, ty)
            }
            "cmpxchg" => {
                let (weak, volatile) =
                    (self.parser.at.eat("weak")?, self.parser.at.eat("volatile")?);
                let ty = self.pointer(operands)?;
                self.further(ty, operands)?;
                self.further(ty, operands)?;
                let op = Op::CmpXchg {
                    volatile,
                    weak,
                    success: self.ordering()?,
                    failure: self.ordering()?,
                };
                (op, self.parser.module.literal_struct_type(&[ty, TypeId::I1]))
            }
            "fence" => (Op::Fence(self.ordering()?), TypeId::VOID),
            _ => (self.terminator(start, operands)?, TypeId::VOID),
        })
    }

    fn terminator(&mut self, keyword: Token, operands: &mut Vec<Value>) -> Result<Op> {
        Ok(match keyword.text {
            "br" if self.parser.at.next.is("label") => {
                self.of_type(TypeId::LABEL, operands)?;
                Op::Branch
            }
            "br" => {
                self.of_type(TypeId::I1, operands)?;
                self.further(TypeId::LABEL, operands)?;
                self.further(TypeId::LABEL, operands)?;
                operands.rotate_left(1);
                Op::Branch
            }
            "switch" => {
                let ty = self.typed(operands)?;
                self.further(TypeId::LABEL, operands)?;
                self.parser.at.expect("[")?;
                while !self.parser.at.eat("]")? {
                    let (start, case) = (self.parser.at.next, self.parser.typed_constant()?);
                    self.parser.require_type(start, self.parser.module[case].ty, ty)?;
                    operands.push(case.into());
                    self.further(TypeId::LABEL, operands)?;
                }
                Op::Switch
            }
            "ret" if self.result == TypeId::VOID => {
                self.parser.at.expect("void").map(|()| Op::Return)?
            }
            "ret" => self.of_type(self.result, operands).map(|()| Op::Return)?,
            "unreachable" => Op::Unreachable,
            _ => return keyword.instead_of("an instruction that DXIL has"),
        })
    }

    fn comma(&mut self) -> Result<()> {
        self.parser.at.expect(",")
    }

    /// A type and a value of it.
    fn typed(&mut self, operands: &mut Vec<Value>) -> Result<TypeId> {
        let ty = self.parser.value_type()?;
        operands.push(self.value(ty)?);
        Ok(ty)
    }

    fn several<const N: usize>(&mut self, operands: &mut Vec<Value>) -> Result<[TypeId; N]> {
        let mut types = [self.typed(operands)?; N];
        for ty in &mut types[1..] {
            self.comma()?;
            *ty = self.typed(operands)?;
        }
        Ok(types)
    }

    /// As `typed`, where the type is settled.
    fn of_type(&mut self, wanted: TypeId, operands: &mut Vec<Value>) -> Result<()> {
        let (start, ty) = (self.parser.at.next, self.parser.ty()?);
        self.parser.require_type(start, ty, wanted)?;
        operands.push(self.value(ty)?);
        Ok(())
    }

    fn further(&mut self, wanted: TypeId, operands: &mut Vec<Value>) -> Result<()> {
        self.comma()?;
        self.of_type(wanted, operands)
    }

    /// Gives what it points to.
    fn pointer(&mut self, operands: &mut Vec<Value>) -> Result<TypeId> {
        let (start, ty) = (self.parser.at.next, self.typed(operands)?);
        match self.parser.module.pointee(ty) {
            Some((pointee, _)) if self.parser.module.holds_values(pointee) => Ok(pointee),
            _ => start.error("this must be a pointer to a value"),
        }
    }

    fn element(&self, keyword: Token, vector: TypeId) -> Result<TypeId> {
        match self.parser.module[vector] {
            Type::Vector { element, .. } => Ok(element),
            _ => keyword.error(format_args!("{keyword} works on vectors")),
        }
    }

    /// Gives the member that they lead to.
    fn indices(&mut self, mut ty: TypeId, operands: &mut Vec<Value>) -> Result<TypeId> {
        self.comma()?;
        loop {
            let (start, index) = (self.parser.at.next, self.parser.at.number::<u32>()?);
            let module = &self.parser.module;
            let is_inside = module.member_count(ty).is_some_and(|count| u64::from(index) < count);
            match module.member_type(ty, index.into()) {
                Some(member) if is_inside => ty = member,
                _ => return start.error("this index names no member"),
            }
            operands.push(Value::Index(index));
            if !self.parser.at.list_goes_on()? {
                return Ok(ty);
            }
        }
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.parser.at.word("an ordering, such as `seq_cst`", Ordering::from_name)
    }

    fn phi(&mut self, operands: &mut Vec<Value>) -> Result<TypeId> {
        let ty = self.parser.value_type()?;
        while operands.is_empty() || self.parser.at.list_goes_on()? {
            self.parser.at.expect("[")?;
            operands.push(self.value(ty)?);
            self.comma()?;
            operands.push(self.value(TypeId::LABEL)?);
            self.parser.at.expect("]")?;
        }
        Ok(ty)
    }

    fn address(&mut self, keyword: Token, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let inbounds = self.parser.at.eat("inbounds")?;
        let source = self.parser.value_type()?;
        let mut typed = Vec::new();
        while self.parser.at.list_goes_on()? {
            let ty = self.typed(operands)?;
            typed.push((operands[typed.len()], ty));
        }
        Ok((Op::Gep { inbounds }, self.parser.address_type(keyword, source, &typed)?))
    }

    /// A load or a store.
    fn access(&mut self, keyword: Token, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let (is_atomic, volatile) =
            (self.parser.at.eat("atomic")?, self.parser.at.eat("volatile")?);
        let (start, is_load) = (self.parser.at.next, keyword.is("load"));
        let ty = if is_load { self.parser.value_type()? } else { self.typed(operands)? };
        self.comma()?;
        let pointee = self.pointer(operands)?;
        self.parser.require_type(start, ty, pointee)?;
        operands.reverse();
        let atomic = is_atomic.then(|| self.ordering()).transpose()?;
        let align = self.parser.alignment()?;
        Ok(match is_load {
            true => (Op::Load { align, volatile, atomic }, ty),
            false => (Op::Store { align, volatile, atomic }, TypeId::VOID),
        })
    }

    fn call(&mut self, tail: bool, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let convention = self.parser.calling_convention()?;
        let mut groups = vec![self.parser.attributes(AttributeGroup::RESULT)?];
        let (start, stated) = (self.parser.at.next, self.parser.ty()?);
        let name = self.parser.at.of_kind(Kind::Global, "a function's name")?;
        self.parser.at.expect("(")?;
        let mut arguments = Vec::new();
        while !self.parser.at.eat(")")? {
            if !arguments.is_empty() && !self.parser.at.eat(",")? {
                return self.parser.at.next.instead_of("`,` or `)`");
            }
            let (start, ty) = (self.parser.at.next, self.parser.parameter_type()?);
            arguments.push((start, ty));
            groups.push(self.parser.attributes(arguments.len() as u32)?);
            operands.push(self.value(ty)?);
        }
        groups.push(self.parser.attributes(AttributeGroup::FUNCTION)?);

        let parser = &mut *self.parser;
        let key = name.name()?;
        if key.stored().starts_with("dx.op.") && !parser.symbols.contains_key(&key) {
            let types = arguments.iter().map(|&(_, ty)| ty).collect();
            let ty = parser.function_type(start, stated, types, false)?;
            parser.add_function(name, Function::new(key.stored(), ty))?;
        }
        let ConstantKind::Function(callee) = parser.module[*look_up(&parser.symbols, name)?].kind
        else {
            return name.error(format_args!("{name} is no function"));
        };
        let Function { ty, calling_convention, .. } = parser.module[callee];
        let Type::Function { result, ref parameters, variadic } = parser.module[ty] else {
            unreachable!("a function has such a type")
        };
        parser.require_type(start, stated, if stated == ty { ty } else { result })?;
        let (count, wanted) = (arguments.len(), parameters.len());
        let is_plain =
            |rest: &[(Token, TypeId)]| rest.iter().all(|&(_, ty)| ty != TypeId::METADATA);
        if count != wanted && !(variadic && arguments.get(wanted..).is_some_and(is_plain)) {
            return name
                .error(format_args!("{name} takes {wanted} arguments, and is given {count}"));
        } else if parameters.contains(&TypeId::METADATA)
            && !parser.module.is_debug_call(Op::call(callee))
        {
            return name.error("only the `llvm.dbg` intrinsics take metadata");
        } else if convention != calling_convention {
            return name.error(format_args!("{name} has another calling convention"));
        }
        for (&(start, ty), &parameter) in arguments.iter().zip(parameters) {
            parser.require_type(start, ty, parameter)?;
        }
        Ok((Op::Call { callee, attributes: parser.attribute_list(groups), tail }, result))
    }
}
