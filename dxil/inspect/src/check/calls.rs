//! Calls to DXIL ops against the op table: declaration, stage, shader model and constant operands.

use std::collections::BTreeMap;

use dxilc_bitcode::{
    Attribute, AttributeGroup, Function, FunctionId, Module, Op, Type, TypeId, Value,
};
use dxilc_container::{Program, ShaderKind};
use dxilc_ops::{OpTable, Overload, Scalar, ShaderModel, ValueType};

use super::operands::{Call, OperandChecker};
use super::{Code, Faults, Rule};
use crate::shader::is_op_function;

pub(super) struct CallChecker<'a> {
    ops: &'a OpTable,
    operands: OperandChecker<'a>,
    /// Whether the declaration fits, for each pairing of function, opcode and stage seen so far.
    judged: BTreeMap<(FunctionId, u32, ShaderKind), bool>,
}

impl<'a> CallChecker<'a> {
    pub fn new(program: &'a Program, ops: &'a OpTable) -> Self {
        Self { ops, operands: OperandChecker::new(program, ops), judged: BTreeMap::new() }
    }

    pub fn check(&mut self, code: Code, faults: &mut Faults) {
        let module = code.module;
        for (id, instruction, arguments) in code.body.iter() {
            let Op::Call { callee, .. } = instruction.op else { continue };
            if !is_op_function(&module[callee].name) {
                continue;
            }
            let mut fault = |rule, message: String| faults.add_at(rule, code, id.index(), message);
            let Some(opcode) = arguments.first().and_then(|&opcode| module.operand_int(opcode))
            else {
                fault(
                    Rule::OperandConstant,
                    format!("the opcode of {} is not a constant", module[callee].name),
                );
                continue;
            };
            let Some(op) = opcode.try_into().ok().and_then(|opcode| self.ops.op(opcode)) else {
                fault(Rule::OpUnknown, format!("no op has the opcode {opcode}"));
                continue;
            };
            let fits = self.judged.entry((callee, op.opcode, code.stage));
            if !*fits.or_insert_with(|| {
                check_declaration(code, self.ops, op, &module[callee], &mut fault)
            }) {
                continue;
            }
            for (operand, argument) in op.operands.iter().zip(&arguments[1..]) {
                if operand.constant && !matches!(argument, Value::Constant(_)) {
                    fault(
                        Rule::OperandConstant,
                        format!("the {} of {} is not a constant", operand.name, op.name),
                    );
                }
            }
            self.operands.check(Call { code, op, arguments: &arguments[1..] }, &mut fault);
        }
        self.operands.finish_function(code, faults);
    }
}

/// Tells whether the function has the op's operands, so that they can be looked at.
fn check_declaration(
    code: Code,
    ops: &OpTable,
    op: &dxilc_ops::Op,
    function: &Function,
    fault: &mut impl FnMut(Rule, String),
) -> bool {
    let (module, name) = (code.module, &function.name);
    let Some(overload) = overload_in_name(name, &op.class) else {
        fault(
            Rule::OpSignature,
            format!("{} is called through {name}, not dx.op.{}", op.name, op.class),
        );
        return false;
    };
    let Some(declaration) = ops.declaration(op, overload, code.program.native_16_bit) else {
        fault(Rule::OpOverload, format!("{} has no overload {name}", op.name));
        return false;
    };
    let fits = module.signature(function.ty).is_some_and(|(result, parameters)| {
        is_type(module, result, &declaration.result)
            && are_types(module, parameters, &declaration.parameters)
    });
    if !fits {
        fault(Rule::OpSignature, format!("{name} does not have the type that {} needs", op.name));
    }
    if let Some(problem) = attribute_problem(module, op, function) {
        fault(Rule::OpAttributes, format!("{name} {problem}"));
    }

    let stage = code.stage;
    let for_stage = if code.stage == ShaderKind::Library {
        Some(op.first_model())
    } else {
        op.least_model(stage)
    };
    let model = ShaderModel::new(code.program.shader_model.major, code.program.shader_model.minor);
    match for_stage.map(|least| op.overload_model(overload).map_or(least, |other| other.max(least)))
    {
        None => fault(Rule::OpStage, format!("a {} shader cannot use {}", code.stage, op.name)),
        Some(least) if least > model => {
            fault(Rule::OpModel, format!("{} as {name} needs shader model {least} here", op.name))
        }
        Some(_) => {}
    }
    fits
}

fn overload_in_name<'n>(name: &'n str, class: &str) -> Option<Overload<'n>> {
    let suffix = name.strip_prefix("dx.op.")?.strip_prefix(class)?;
    if suffix.is_empty() {
        return Some(Overload::None);
    }
    let suffix = suffix.strip_prefix('.')?;
    let vector = || {
        let rest = suffix.strip_prefix('v')?;
        let (length, element) = rest.split_at(rest.find(['f', 'i'])?);
        Some(Overload::Vector(Scalar::from_name(element)?, length.parse().ok()?))
    };
    Some(
        Scalar::from_name(suffix)
            .map(Overload::Scalar)
            .or_else(vector)
            .unwrap_or(Overload::Struct(suffix)),
    )
}

fn scalar_type(scalar: Scalar) -> TypeId {
    match scalar {
        Scalar::F16 => TypeId::HALF,
        Scalar::F32 => TypeId::FLOAT,
        Scalar::F64 => TypeId::DOUBLE,
        Scalar::I1 => TypeId::I1,
        Scalar::I8 => TypeId::I8,
        Scalar::I16 => TypeId::I16,
        Scalar::I32 => TypeId::I32,
        Scalar::I64 => TypeId::I64,
    }
}

fn are_types(module: &Module, found: &[TypeId], wanted: &[ValueType]) -> bool {
    found.len() == wanted.len()
        && found.iter().zip(wanted).all(|(&found, wanted)| is_type(module, found, wanted))
}

fn is_type(module: &Module, found: TypeId, wanted: &ValueType) -> bool {
    let is_named = |ty: TypeId, wanted: &str| matches!(&module[ty], Type::Struct { name: Some(name), .. } if **name == *wanted);
    match (wanted, &module[found]) {
        (ValueType::Void, _) => found == TypeId::VOID,
        (&ValueType::Scalar(scalar), _) => found == scalar_type(scalar),
        (&ValueType::Vector(scalar, count), &Type::Vector { element, length }) => {
            (element, length) == (scalar_type(scalar), count)
        }
        (&ValueType::Pointer(scalar), &Type::Pointer { pointee, .. }) => {
            pointee == scalar_type(scalar)
        }
        (ValueType::Struct { name, fields: wanted }, Type::Struct { fields, .. }) => {
            is_named(found, name) && are_types(module, fields, wanted)
        }
        (ValueType::UserStruct { name, pointer: false }, _) => is_named(found, name),
        (ValueType::UserStruct { name, pointer: true }, &Type::Pointer { pointee, .. }) => {
            is_named(pointee, name)
        }
        _ => false,
    }
}

/// A driver's optimizer trusts these attributes, though the validator never looks at them.
fn attribute_problem(module: &Module, op: &dxilc_ops::Op, function: &Function) -> Option<String> {
    let found = module.slot_attributes(function.attributes, AttributeGroup::FUNCTION);
    let wanted = op.attribute().map(dxilc_ops::Attribute::name);
    let telling = [
        (Attribute::NO_UNWIND, "nounwind"),
        (Attribute::READ_NONE, "readnone"),
        (Attribute::READ_ONLY, "readonly"),
        (Attribute::NO_DUPLICATE, "noduplicate"),
        (Attribute::NO_RETURN, "noreturn"),
    ];
    telling.into_iter().find_map(|(attribute, name)| {
        match (found.contains(&attribute), name == "nounwind" || wanted == Some(name)) {
            (true, false) => Some(format!("must not be {name} for {}", op.name)),
            (false, true) => Some(format!("must be {name} for {}", op.name)),
            _ => None,
        }
    })
}
