//! What the roles of an op's operands demand of them.

use std::collections::BTreeMap;

use dxilc_bitcode::{ConstantKind, Op, TypeId, Value};
use dxilc_container::{Program, ResourceClass, ShaderKind, Version};
use dxilc_ops::semantics::{Role, Use};

use super::call_graph::has_group;
use super::calls::{Call, Report};
use super::facts::struct_name;
use super::handles::Handles;
use super::{Rule, resource_ops};

pub(super) struct OperandChecker<'a> {
    handles: Handles<'a>,
    /// The step of each resource's counter, by the resource's index.
    steps: BTreeMap<usize, u64>,
}

impl<'a> OperandChecker<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { handles: Handles::new(program), steps: BTreeMap::new() }
    }

    pub fn check(&mut self, call: Call, fault: Report) {
        let (name, program) = (&*call.op.name, call.code.program);
        if let Some(problem) = self.handles.problem(call) {
            fault(Rule::Handle, format!("{name} {problem}"));
        }
        if name == "CheckAccessFullyMapped" && !is_status(call) {
            fault(Rule::ResourceUse, format!("{name} takes only the status of a read"));
        }
        if name == "RawBufferVectorStore" && !call.is_defined(3) {
            fault(Rule::StoreMask, format!("{name} has no value"));
        }
        let has_free_offsets = program.shader_model >= Version::model(7);
        for ((at, &role), operand) in call.roles.iter().enumerate().zip(&*call.op.operands) {
            let must_be_constant = operand.constant
                || matches!(role, Role::ChannelMask | Role::CounterStep)
                || (matches!(role, Role::Range(_)) && name == "AtomicBinOp")
                || (role.is_small_offset() && !has_free_offsets && call.is_defined(at));
            if must_be_constant
                && !(call.is_defined(at) && matches!(call.arguments[at], Value::Constant(_)))
            {
                fault(
                    Rule::OperandConstant,
                    format!("the {} of {name} is not a constant", operand.name),
                );
                continue;
            }
            let mut outside = |rule, range: &str| {
                fault(rule, format!("the {} of {name} must be {range}", operand.name))
            };
            match role {
                Role::Range(last) if call.int(at) > Some(last.into()) => {
                    let message = format!("the {} of {name} is above {last}", operand.name);
                    fault(Rule::OperandRange, message)
                }
                _ if role.is_small_offset()
                    && call.int(at).is_some_and(|it| !(-8..=7).contains(&(it as i32))) =>
                {
                    outside(
                        if has_free_offsets { Rule::Runtime } else { Rule::OperandRange },
                        "from -8 to 7",
                    )
                }
                Role::LevelBias
                    if float(call, at)
                        .is_some_and(|it| !it.is_nan() && !(-16.0..=15.99).contains(&it)) =>
                {
                    outside(Rule::OperandRange, "from -16 to 15.99")
                }
                Role::Finite | Role::FiniteLogarithm
                    if float(call, at).is_some_and(f32::is_infinite) =>
                {
                    outside(Rule::OperandRange, "finite")
                }
                Role::CounterStep if !self.is_step(call, at) => {
                    outside(Rule::OperandRange, "1 or -1, and the same for one buffer")
                }
                Role::BarrierMode | Role::BarrierMemory | Role::BarrierSemantics => {
                    check_barrier(call, at, fault)
                }
                Role::ChannelMask => check_mask(call, at, fault),
                Role::Resource(usage, kinds) => self.check_resource(call, at, usage, kinds, fault),
                _ if role.is_sampler() => self.check_sampler(call, at, fault),
                _ => {}
            }
        }
    }

    /// Whether a field that is taken from the result of a call has a value.
    pub fn has_field(&self, call: Call, field: u32) -> bool {
        let at = call.roles.iter().position(|role| matches!(role, Role::Resource(Use::Size, _)));
        let resource = at.and_then(|at| self.handles.described(call, at));
        resource.is_none_or(|it| resource_ops::has_size_field(it.kind, field))
    }

    /// The validator follows only plain handles to their counters.
    fn is_step(&mut self, call: Call, at: usize) -> bool {
        let Some(step @ (1 | 255)) = call.int(at) else { return false };
        let is_plain = call.maker(0).is_some_and(|maker| maker.op.name == "CreateHandle");
        let resource = self.handles.declared(call, 0).filter(|_| is_plain);
        resource.is_none_or(|it| *self.steps.entry(it).or_insert(step) == step)
    }

    /// A call must suit the declaration too, which is all that a container for an earlier model has.
    fn check_resource(&self, call: Call, at: usize, usage: Use, kinds: u32, fault: Report) {
        let Some(described) = self.handles.described(call, at) else { return };
        let mut is_sound = true;
        resource_ops::check(call, &described, usage, kinds, &mut |rule, message| {
            is_sound = false;
            fault(rule, message);
        });
        if let Some(declared) = self.handles.declared(call, at).filter(|_| is_sound) {
            let declared = &call.code.program.resources[declared];
            if declared.properties() != described.properties() {
                resource_ops::check(call, declared, usage, kinds, fault);
            }
        }
    }

    fn check_sampler(&self, call: Call, at: usize, fault: Report) {
        let Some(resource) = self.handles.described(call, at) else { return };
        let suits = match call.roles[at] {
            Role::LevelSampler if call.code.program.shader_model >= Version::model(8) => true,
            role => resource.comparison_sampler == (role == Role::ComparingSampler),
        };
        if resource.class != ResourceClass::Sampler || !suits {
            fault(
                Rule::ResourceUse,
                format!("{} is given the wrong kind of sampler", call.op.name),
            );
        }
    }
}

/// A constant `float`, or an infinite `half`.
fn float(call: Call, at: usize) -> Option<f32> {
    let Value::Constant(id) = call.arguments[at] else { return None };
    match (call.code.module[id].ty, &call.code.module[id].kind) {
        (TypeId::FLOAT, &ConstantKind::Float(bits)) => Some(f32::from_bits(bits as u32)),
        (TypeId::HALF, ConstantKind::Float(0x7c00 | 0xfc00)) => Some(f32::INFINITY),
        _ => None,
    }
}

/// Whether the operand is the last field of what a read gives.
fn is_status(call: Call) -> bool {
    let (module, body) = (call.code.module, call.code.body);
    let Value::Instruction(id) = call.arguments[0] else { return false };
    let (Op::ExtractValue, &[read, Value::Index(field)]) = (body[id].op, body.operands(&body[id]))
    else {
        return false;
    };
    let ty = call.code.type_of(read);
    struct_name(module, ty).is_some_and(|name| name.starts_with("dx.types.ResRet."))
        && module.member_type(ty, u64::from(field) + 1).is_none()
}

fn check_mask(call: Call, at: usize, fault: Report) {
    let defined = call.roles.iter().enumerate().fold(0, |bits, (at, role)| match role {
        Role::Channel(bit) if call.is_defined(at) => bits | 1 << bit,
        _ => bits,
    });
    let problem = match call.int(at) {
        Some(mask @ (1 | 3 | 7 | 15)) if mask == defined => return,
        Some(1 | 3 | 7 | 15) => "must have values just where its mask is set",
        _ => "must have a mask that runs from x without a gap",
    };
    fault(Rule::StoreMask, format!("{} {problem}", call.op.name));
}

const ALL_MEMORY: u64 = 15;

/// Whether an operand makes a barrier wait for a group, or fence what only a group shares.
pub(super) fn needs_group(call: Call, at: usize) -> bool {
    call.int(at).is_some_and(|flags| match call.roles[at] {
        Role::BarrierMode => flags != 2,
        Role::BarrierMemory => flags != ALL_MEMORY && flags & 2 != 0,
        Role::BarrierSemantics => flags & 3 != 0,
        _ => false,
    })
}

/// Whether an operand makes a barrier fence the records of a work graph.
pub(super) fn needs_node(call: Call, at: usize) -> bool {
    call.roles[at] == Role::BarrierMemory
        && call.int(at).is_some_and(|it| (4..ALL_MEMORY).contains(&it))
}

/// Whether an operand makes a barrier order accesses across a reordering of threads.
pub(super) fn reorders(call: Call, at: usize) -> bool {
    call.roles[at] == Role::BarrierSemantics && call.int(at).is_some_and(|flags| flags & 8 != 0)
}

fn check_barrier(call: Call, at: usize, fault: Report) {
    const SYNC: u64 = 1;
    const BOTH_SCOPES: u64 = 6;

    let Some(flags) = call.int(at) else { return };
    let (stage, model) = (call.code.stage, call.code.program.shader_model);
    let problem = match call.roles[at] {
        _ if flags > 15 => "has unknown flags",
        Role::BarrierSemantics if flags > 7 && model < Version::model(9) => "has unknown flags",
        Role::BarrierMode if flags & !SYNC == 0 || flags & BOTH_SCOPES == BOTH_SCOPES => {
            "must fence some memory, and UAVs at one scope only"
        }
        _ if needs_node(call, at) && !matches!(stage, ShaderKind::Library | ShaderKind::Node) => {
            "fences the records of a work graph"
        }
        _ if reorders(call, at)
            && !matches!(stage, ShaderKind::Library | ShaderKind::RayGeneration) =>
        {
            "is for reordering, which only a ray generation shader does"
        }
        _ if needs_group(call, at) && !has_group(stage) => "needs a stage with groups",
        _ => return,
    };
    fault(Rule::Barrier, format!("{} with {flags} {problem}", call.op.name));
}
