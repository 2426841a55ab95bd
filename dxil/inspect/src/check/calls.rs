//! Calls to DXIL ops against the op table: declaration, stage, shader model and constant operands.

use std::collections::BTreeMap;

use dxilc_bitcode::{
    Attribute, AttributeGroup, ConstantKind, Function, FunctionId, Module, Op, Type, TypeId, Value,
};
use dxilc_container::{Program, ShaderKind};
use dxilc_ops::semantics::Role;
use dxilc_ops::{Scalar, ShaderModel, Trait, ValueType};

use super::call_graph::Needs;
use super::elements::Accesses;
use super::facts::struct_name;
use super::instructions::is_undefined;
use super::operands::{OperandChecker, needs_group, needs_node, reorders};
use super::{Code, Faults, Rule, nodes, rays};
use crate::shader::{called_op, is_op_function};

pub(super) type Report<'r> = &'r mut dyn FnMut(Rule, String);

/// A call to an op, with as many arguments as the op has operands. They are counted without the opcode.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub code: Code<'a>,
    pub op: &'a dxilc_ops::Op,
    pub roles: &'a [Role],
    pub arguments: &'a [Value],
}

impl<'a> Call<'a> {
    fn behind(code: Code<'a>, value: Value) -> Option<Self> {
        let Value::Instruction(id) = value else { return None };
        let operands = code.body.operands(&code.body[id]);
        let op = called_op(code.module, code.ops, code.body[id].op, operands)?;
        let call =
            Self { code, op, roles: &code.ops.semantics_of(op).roles, arguments: &operands[1..] };
        (call.arguments.len() == call.roles.len()).then_some(call)
    }

    /// The call whose result an operand is.
    pub fn maker(&self, index: usize) -> Option<Self> {
        Self::behind(self.code, *self.arguments.get(index)?)
    }

    /// The first operand that has this role.
    pub fn operand(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|&it| it == role)
    }

    pub fn is_defined(&self, index: usize) -> bool {
        !is_undefined(self.code.module, self.arguments[index])
    }

    pub fn int(&self, index: usize) -> Option<u64> {
        self.code.module.operand_int(*self.arguments.get(index)?)
    }

    /// The fields of an operand that is a constant struct of integers.
    pub fn fields<const N: usize>(&self, index: usize) -> Option<[u32; N]> {
        let module = self.code.module;
        let Value::Constant(id) = *self.arguments.get(index)? else { return None };
        match &module[id].kind {
            ConstantKind::Null => Some([0; N]),
            ConstantKind::Aggregate(members) if members.len() == N => {
                let words: Option<Vec<u32>> =
                    members.iter().map(|&member| Some(module.int_value(member)? as u32)).collect();
                words?.try_into().ok()
            }
            _ => None,
        }
    }
}

pub(super) struct CallChecker<'a> {
    operands: OperandChecker<'a>,
    /// For each pairing of function, opcode and stage seen so far: what the op needs, if its
    /// declaration fits.
    judged: BTreeMap<(FunctionId, u32, ShaderKind), Option<Needs>>,
}

impl<'a> CallChecker<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { operands: OperandChecker::new(program), judged: BTreeMap::new() }
    }

    pub fn check(&mut self, code: Code, faults: &mut Faults) -> Needs {
        let (module, mut accesses, mut needs) =
            (code.module, Accesses::default(), Needs::default());
        for (id, instruction, arguments) in code.body.iter() {
            let mut fault = |rule, message: String| faults.add_at(rule, code, id.index(), message);
            if let (Op::ExtractValue, &[result, Value::Index(field)]) = (instruction.op, arguments)
                && let Some(call) = Call::behind(code, result)
                && !self.operands.has_field(call, field)
            {
                fault(
                    Rule::ResourceUse,
                    format!("{} gives no field {field} for its resource", call.op.name),
                );
            }
            let Op::Call { callee, .. } = instruction.op else { continue };
            let function = &module[callee];
            if !is_op_function(&function.name) {
                continue;
            }
            let Some(opcode) = arguments.first().and_then(|&opcode| module.operand_int(opcode))
            else {
                fault(Rule::OperandConstant, "an opcode is not a constant".into());
                continue;
            };
            let Some(op) = opcode.try_into().ok().and_then(|opcode| code.ops.op(opcode)) else {
                fault(Rule::OpUnknown, format!("no op has the opcode {opcode}"));
                continue;
            };
            let judged = *self.judged.entry((callee, op.opcode, code.stage)).or_insert_with(|| {
                check_declaration(code, op, function, &mut fault)
                    .then(|| needs_of(code.program, op))
            });
            let Some((of_op, call)) = judged.zip(Call::behind(code, id.into())) else { continue };
            needs = needs | of_op;
            needs.group |= (0..call.roles.len()).any(|at| needs_group(call, at));
            if (0..call.roles.len()).any(|at| needs_node(call, at)) {
                needs.unfit_stages |= !(1 << ShaderKind::Node as u32);
            }
            if (0..call.roles.len()).any(|at| reorders(call, at)) {
                needs.unfit_stages |= !(1 << ShaderKind::RayGeneration as u32);
            }
            nodes::check_call(call, &mut fault);
            rays::check_call(call, &mut fault);
            self.operands.check(call, &mut fault);
            accesses.check(call, &mut fault);
        }
        accesses.finish(code, faults);
        needs
    }
}

fn needs_of(program: &Program, op: &dxilc_ops::Op) -> Needs {
    let model = ShaderModel::new(program.shader_model.major, program.shader_model.minor);
    let unfit =
        ShaderKind::ALL.iter().filter(|&&kind| op.least_model(kind).is_none_or(|it| it > model));
    Needs {
        unfit_stages: unfit.fold(0, |bits, &kind| bits | 1 << kind as u32),
        derivatives: (op.has(Trait::Derivative) || op.has(Trait::Gradient))
            && !op.has(Trait::Feedback),
        group: false,
    }
}

/// Tells whether the function has the op's operands, so that they can be looked at.
fn check_declaration(
    code: Code,
    op: &dxilc_ops::Op,
    function: &Function,
    fault: &mut impl FnMut(Rule, String),
) -> bool {
    let (module, name) = (code.module, &function.name);
    let suffix = name.strip_prefix("dx.op.").and_then(|it| it.strip_prefix(&*op.class));
    let Some(suffix) = suffix.filter(|it| it.is_empty() || it.starts_with('.')) else {
        fault(
            Rule::OpSignature,
            format!("{} is called through {name}, not dx.op.{}", op.name, op.class),
        );
        return false;
    };
    let declared = op.overloads_named(suffix).and_then(|overloads| {
        let (&first, further) = overloads.split_first()?;
        Some((first, code.ops.declaration_with(op, first, further, code.program.native_16_bit)?))
    });
    let Some((overload, declaration)) = declared else {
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
        op.least_model(stage).map(|_| op.first_model())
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
    let is_named = |ty: TypeId, wanted: &str| struct_name(module, ty) == Some(wanted);
    match (wanted, &module[found]) {
        (ValueType::Void, _) => found == TypeId::VOID,
        (&ValueType::Scalar(scalar), _) => found == scalar_type(scalar),
        (&ValueType::Vector(scalar, count), &Type::Vector { element, length }) => {
            (element, length) == (scalar_type(scalar), count)
        }
        (&ValueType::Pointer(scalar), &Type::Pointer { pointee, address_space }) => {
            pointee == scalar_type(scalar) && (address_space == 0 || pointee != TypeId::I8)
        }
        (
            ValueType::Struct { name, fields: wanted },
            Type::Struct { fields, packed: false, .. },
        ) => is_named(found, name) && are_types(module, fields, wanted),
        (ValueType::Shared(wanted), &Type::Pointer { pointee, address_space: 3 }) => {
            is_type(module, pointee, wanted)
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
