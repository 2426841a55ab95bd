//! Declares and calls `dx.op` functions, as the op table describes them.

use super::callees::{Candidate, Signature, Types, op_of};
use super::objects;
use dxilc_llvm_glue::{
    Attributes, Builder, FunctionExt, FunctionValue, Module, Type, TypeKind, Value,
};
use dxilc_ops::{Argument, Attribute, Call, Op, OpTable, Overload, Scalar, Trait, ValueType};
use dxilc_shader_ir::{Error, GROUP_SHARED, Result};
use smallvec::SmallVec;
use std::cell::RefCell;

pub(super) type Values<'c> = SmallVec<[Value<'c>; 24]>;

pub(super) struct OpWriter<'a, 'c> {
    pub builder: Builder<'c>,
    pub module: &'a Module<'c>,
    pub table: &'a OpTable,
    pub native_16_bit: bool,
    /// Whether an experimental op has been declared.
    pub experimental: bool,
    /// The calls that stand between an object and its token, until `objects::resolve`.
    pub conversions: RefCell<Vec<Value<'c>>>,
}

/// An op with one overload, ready to be called.
pub(super) struct Declared<'a, 'c> {
    op: &'a Op,
    function: FunctionValue<'c>,
    opcode: Value<'c>,
    /// Without the opcode.
    pub parameters: Types<'c>,
}

/// A rule's call, with all that does not depend on the intrinsic's arguments worked out.
pub(super) struct Plan<'a, 'c> {
    declared: Declared<'a, 'c>,
    sources: Vec<Source<'a, 'c>>,
}

enum Source<'a, 'c> {
    /// The argument at this position. For a resource, the caller has put the handle there.
    Argument(u8),
    Constant(Value<'c>),
    Call(Box<Plan<'a, 'c>>),
}

impl<'a, 'c> OpWriter<'a, 'c> {
    pub fn new(module: &'a Module<'c>, table: &'a OpTable, native_16_bit: bool) -> Self {
        let builder = Builder::new(module.context());
        Self {
            builder,
            module,
            table,
            native_16_bit,
            experimental: false,
            conversions: RefCell::default(),
        }
    }

    /// `structure` is the type of the operand or result that a struct overload stands for.
    pub fn declare(
        &mut self,
        op: &'a Op,
        overload: Overload<'_>,
        structure: Option<Type<'c>>,
    ) -> Result<Declared<'a, 'c>> {
        self.declare_with(op, overload, &[], structure)
    }

    fn declare_with(
        &mut self,
        op: &'a Op,
        overload: Overload<'_>,
        further: &[Overload<'_>],
        structure: Option<Type<'c>>,
    ) -> Result<Declared<'a, 'c>> {
        let declaration = self.table.declaration_with(op, overload, further, self.native_16_bit);
        let declaration = declaration.ok_or_else(|| {
            let further = String::from_iter(further.iter().map(|it| it.suffix()));
            Error::unsupported(format!("DXIL has no `{}{further}`", op.function_name(overload)))
        })?;
        self.experimental |= op.has(Trait::Experimental);
        let types = declaration.parameters.iter().map(|ty| self.llvm_type(ty, structure));
        let mut parameters = types.collect::<Result<Types<'c>>>()?;
        let ty = self.llvm_type(&declaration.result, structure)?.function(&parameters);

        let function = match self.module.function(&declaration.name) {
            Some(function) if function.signature() == ty => function,
            Some(_) => {
                return Err(Error::invalid(format!(
                    "`{}` has two different types",
                    declaration.name
                )));
            }
            None => {
                let function = self.module.add_function_with(
                    &declaration.name,
                    ty,
                    attributes(op.attribute()),
                );
                for (index, ty) in declaration.parameters.iter().enumerate() {
                    if let ValueType::UserStruct { name, pointer: true } = ty {
                        function.set_pointee_of_parameter(
                            index,
                            self.module.context().named_structure(name, &[]),
                        );
                    } else if let ValueType::Shared(pointee) = ty {
                        function.set_pointee_of_parameter(index, self.llvm_type(pointee, None)?);
                    }
                }
                function
            }
        };
        parameters.remove(0);
        let opcode = self.module.context().word(op.opcode);
        Ok(Declared { op, function, opcode, parameters })
    }

    fn llvm_type(&self, ty: &ValueType, structure: Option<Type<'c>>) -> Result<Type<'c>> {
        let context = self.module.context();
        Ok(match ty {
            ValueType::Void => context.void(),
            &ValueType::Scalar(scalar) => self.scalar_type(scalar),
            ValueType::Pointer(_) => context.pointer(0),
            ValueType::Struct { name, fields } => {
                let fields = fields.iter().map(|field| self.llvm_type(field, structure));
                context.named_structure(name, &fields.collect::<Result<Types<'c>>>()?)
            }
            ValueType::UserStruct { name, .. } => {
                structure.ok_or_else(|| Error::invalid(format!("no operand is a `{name}`")))?
            }
            &ValueType::Vector(scalar, length) => self.scalar_type(scalar).vector(length),
            ValueType::Shared(_) => context.pointer(GROUP_SHARED),
        })
    }

    fn scalar_type(&self, scalar: Scalar) -> Type<'c> {
        let context = self.module.context();
        if scalar.is_float() { context.float(scalar.bits()) } else { context.int(scalar.bits()) }
    }

    pub fn plan(
        &mut self,
        signature: &Signature<'c>,
        candidate: &Candidate<'_, 'c>,
    ) -> Result<Plan<'a, 'c>> {
        self.plan_call(signature, candidate, &candidate.rule.call, candidate.overload)
    }

    fn plan_call(
        &mut self,
        signature: &Signature<'c>,
        candidate: &Candidate<'_, 'c>,
        call: &Call,
        overload: Overload<'c>,
    ) -> Result<Plan<'a, 'c>> {
        let pointer = signature.structure.and_then(|_| {
            let mut types = signature.parameters.iter().copied().chain([signature.result]);
            types.find(|ty| matches!(ty.kind(), TypeKind::Pointer(_)))
        });
        let op = op_of(self.table, call);
        let named =
            (!op.further_overloads.is_empty()).then(|| op.overloads_named(signature.suffix));
        let further = named.flatten().map_or(Vec::new(), |mut all| all.split_off(1));
        let declared = self.declare_with(op, overload, &further, pointer)?;
        let mut sources = Vec::with_capacity(call.arguments.len());
        for (argument, &ty) in call.arguments.iter().zip(&declared.parameters) {
            sources.push(match argument {
                &Argument::Operand(index) => Source::Argument(candidate.positions[index].0),
                &Argument::Const(number) if ty.is_float() => {
                    Source::Constant(ty.float(number as f64))
                }
                &Argument::Const(number) if ty.is_int() => Source::Constant(ty.int(number as u64)),
                Argument::Const(_) => {
                    return Err(Error::invalid(format!(
                        "a rule gives {} a number for a `{ty:?}`",
                        op.name
                    )));
                }
                Argument::Undef => Source::Constant(ty.undef()),
                Argument::Call(nested) => {
                    let overload =
                        signature.overload(self.table, nested, &candidate.positions, Some(ty));
                    let overload = overload.unwrap_or(Overload::None);
                    Source::Call(Box::new(self.plan_call(signature, candidate, nested, overload)?))
                }
            });
        }
        Ok(Plan { declared, sources })
    }

    pub fn follow(&self, plan: &Plan<'a, 'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
        let mut operands = Values::new();
        for source in &plan.sources {
            operands.push(match source {
                &Source::Argument(position) => arguments[usize::from(position)],
                &Source::Constant(value) => value,
                Source::Call(nested) => self.follow(nested, arguments)?,
            });
        }
        self.call(&plan.declared, &operands)
    }

    /// Integers are resized to fit.
    pub fn call(&self, declared: &Declared<'a, 'c>, operands: &[Value<'c>]) -> Result<Value<'c>> {
        let mut arguments = Values::new();
        arguments.push(declared.opcode);
        for ((&value, &ty), operand) in
            operands.iter().zip(&declared.parameters).zip(declared.op.operands.iter())
        {
            let wrong = |wanted: &str| {
                Error::invalid(format!(
                    "operand `{}` of {} must be {wanted}, not `{value:?}`",
                    operand.name, declared.op.name
                ))
            };
            if operand.constant && !value.is_constant() {
                return Err(wrong("a constant"));
            }
            arguments.push(match value.ty() {
                given if given == ty => value,
                given if given.is_int() && ty.is_int() => self.builder.resize_int(value, ty, false),
                given if given.is_int() && objects::is_object(ty) => {
                    objects::convert(self, value, ty)
                }
                _ => return Err(wrong(&format!("a `{ty:?}`"))),
            });
        }
        Ok(self.builder.call(declared.function, &arguments))
    }
}

fn attributes(attribute: Option<Attribute>) -> Attributes {
    Attributes::NO_UNWIND
        | match attribute {
            Some(Attribute::ReadNone) => Attributes::NO_MEMORY,
            Some(Attribute::ReadOnly) => Attributes::READS_MEMORY,
            Some(Attribute::NoDuplicate) => Attributes::NO_DUPLICATE,
            Some(Attribute::NoReturn) => Attributes::NO_RETURN,
            Some(Attribute::ArgMemOnly) | None => Attributes::empty(),
        }
}
