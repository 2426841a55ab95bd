//! One pass over a function's instructions, gathering what its types and ops imply.

use dxilc_bitcode::{
    BinaryOp, Body, CastOp, ConstantKind, Function, FunctionId, Module, Op, Type, TypeId, Value,
};
use dxilc_ops::semantics::{Role, Use};
use dxilc_ops::{OpTable, Trait};
use smallvec::SmallVec;

use super::handles::Handles;
use crate::enums::{ResourceKind, ShaderKind};
use crate::flags::ShaderFlags;
use crate::program::{Program, Version};
use crate::type_sizes::is_group_shared_pointer;

pub(super) struct FunctionUsage {
    pub id: FunctionId,
    /// The index of the entry point that this function is.
    pub entry: Option<usize>,
    pub flags: ShaderFlags,
    /// The rest is gathered for libraries only.
    pub stage_mask: u32,
    pub least_model: u8,
    /// The functions other than ops that it calls, once for each call.
    pub callees: Vec<FunctionId>,
}

#[derive(Clone, Copy)]
struct OpFacts<'a> {
    flags: ShaderFlags,
    roles: &'a [Role],
    makes_handle: bool,
    stage_mask: u32,
    least_model: u8,
}

const FACT_SLOTS: usize = 64;
/// The textures and typed buffers, which have the numbers from 1 up.
const TYPED_KINDS: u32 = (2 << ResourceKind::TypedBuffer as u32) - 2;
const GROUP_STAGES: u32 = stage_bits(&[
    ShaderKind::Library,
    ShaderKind::Compute,
    ShaderKind::Mesh,
    ShaderKind::Amplification,
    ShaderKind::Node,
]);

const fn stage_bits(kinds: &[ShaderKind]) -> u32 {
    match kinds {
        [] => 0,
        [first, rest @ ..] => 1 << *first as u32 | stage_bits(rest),
    }
}

/// Whether a linker can turn a barrier of model 6.8 into the earlier op: it fences no records of a
/// work graph, and it waits or fences something.
fn is_old_barrier(memory: u64, semantics: u64) -> bool {
    let fences_uavs = memory & 1 != 0 && semantics & 6 != 0;
    (memory == 15 || memory < 4) && (fences_uavs || memory & 2 != 0 || semantics & 1 != 0)
}

pub(super) struct Scanner<'a> {
    module: &'a Module,
    program: &'a Program,
    ops: &'a OpTable,
    handles: Handles<'a>,
    /// What a value of each type implies.
    type_flags: SmallVec<[ShaderFlags; 64]>,
    is_op: SmallVec<[bool; 64]>,
    /// The facts of recent opcodes, each in the slot that its low bits choose.
    recent: [Option<(u32, OpFacts<'a>)>; FACT_SLOTS],
    pub atomic64_resources: Vec<usize>,
}

impl<'a> Scanner<'a> {
    pub fn new(module: &'a Module, program: &'a Program, ops: &'a OpTable) -> Self {
        let type_flags = (0..).map(TypeId).zip(module.types()).map(|(id, ty)| match id {
            TypeId::DOUBLE => ShaderFlags::DOUBLES,
            TypeId::I64 => ShaderFlags::INT64_OPS,
            TypeId::HALF | TypeId::I16 => ShaderFlags::LOW_PRECISION,
            _ if is_group_shared_pointer(ty) => ShaderFlags::REQUIRES_GROUP,
            _ => ShaderFlags::empty(),
        });
        Self {
            module,
            program,
            ops,
            handles: Handles::new(module, program, ops),
            type_flags: type_flags.collect(),
            is_op: module
                .functions
                .iter()
                .map(|function| function.name.starts_with("dx.op."))
                .collect(),
            recent: [None; FACT_SLOTS],
            atomic64_resources: Vec::new(),
        }
    }

    pub fn scan(&mut self, id: FunctionId, body: &Body) -> FunctionUsage {
        let function = &self.module[id];
        let mut usage = FunctionUsage {
            id,
            entry: None,
            flags: ShaderFlags::empty(),
            stage_mask: u32::MAX,
            least_model: 0,
            callees: Vec::new(),
        };
        for (index, instruction, operands) in body.iter() {
            match instruction.op {
                Op::Call { callee, .. } if !self.is_op[callee.index()] => {
                    usage.callees.push(callee);
                    continue;
                }
                Op::ExtractElement | Op::InsertElement => continue,
                _ => {}
            }
            let types = self.flags_of_types(function, instruction.ty, operands);
            usage.flags |= types;
            match instruction.op {
                Op::Binary(BinaryOp::SDiv, _)
                | Op::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi)
                    if types.contains(ShaderFlags::DOUBLES) =>
                {
                    usage.flags |= ShaderFlags::DOUBLE_EXTENSIONS;
                }
                Op::AtomicRmw { .. } | Op::CmpXchg { .. }
                    if types.contains(ShaderFlags::INT64_OPS) =>
                {
                    usage.flags |= ShaderFlags::ATOMIC64_ON_GROUP_SHARED;
                }
                Op::Call { .. } => self.scan_call(body, index.into(), operands, types, &mut usage),
                _ => {}
            }
        }
        usage
    }

    fn flags_of_types(
        &self,
        function: &Function,
        result: TypeId,
        operands: &[Value],
    ) -> ShaderFlags {
        operands.iter().fold(self.type_flags[result.index()], |flags, &operand| {
            flags | self.type_flags[self.module.value_type(function, operand).index()]
        })
    }

    fn scan_call(
        &mut self,
        body: &Body,
        call: Value,
        arguments: &[Value],
        types: ShaderFlags,
        usage: &mut FunctionUsage,
    ) {
        let module = self.module;
        let Some((&opcode, arguments)) = arguments.split_first() else { return };
        let Some(facts) = module.operand_int(opcode).and_then(|it| self.facts(it as u32)) else {
            return;
        };
        usage.stage_mask &= facts.stage_mask;
        usage.least_model = usage.least_model.max(facts.least_model);
        if facts.roles.contains(&Role::LevelClamp) {
            // The validator assigns this flag where it should add it, so the last sample decides.
            usage.flags -= ShaderFlags::COMPARE_WITH_GRADIENT_OR_BIAS;
        }
        // The validator does not see the doubles in a vector.
        let is_vector = matches!(call, Value::Instruction(id) if matches!(module[body[id].ty], Type::Vector { .. }));
        usage.flags |=
            if is_vector { facts.flags - ShaderFlags::DOUBLE_EXTENSIONS } else { facts.flags };

        let mut add = |flag: ShaderFlags, condition: bool| {
            usage.flags |= if condition { flag } else { ShaderFlags::empty() }
        };
        let is_recent = self.program.validator >= Version::validator(8);
        if facts.makes_handle
            && is_recent
            && let Some(uav) = self.handles.uav(body, call)
        {
            add(ShaderFlags::UAVS_DO_NOT_ALIAS, true);
            add(ShaderFlags::WRITABLE_MSAA_TEXTURES, uav.kind.is_multisampled());
        }
        let (mut needs_group, mut is_for_reordering) = (false, false);
        for (&role, &argument) in facts.roles.iter().zip(arguments) {
            let int = || module.operand_int(argument);
            match role {
                Role::Resource(Use::Load, kinds) if kinds & TYPED_KINDS != 0 => add(
                    ShaderFlags::TYPED_UAV_LOAD_FORMATS,
                    self.handles.uav(body, argument).is_some_and(|uav| {
                        // The first validator does not look at the format.
                        uav.kind.is_typed() && uav.components > 1
                            || self.program.validator == Version::validator(0)
                    }),
                ),
                Role::Resource(Use::Atomic, _) if types.contains(ShaderFlags::INT64_OPS) => {
                    let uav = self.handles.uav(body, argument);
                    add(ShaderFlags::ATOMIC64_ON_TYPED, uav.is_some_and(|uav| uav.kind.is_typed()));
                    let resource = self.handles.annotated_resource(body, argument);
                    add(ShaderFlags::ATOMIC64_ON_HEAP, resource.is_none());
                    self.atomic64_resources.extend(resource);
                    usage.least_model = usage.least_model.max(6);
                }
                Role::TexelOffset => {
                    add(ShaderFlags::ADVANCED_TEXTURE_OPS, !matches!(argument, Value::Constant(_)))
                }
                Role::LevelClamp => {
                    use ConstantKind::{Float, Undef};
                    let is_absent = matches!(argument, Value::Constant(id) if matches!(module[id].kind, Undef | Float(0 | 0x8000_0000)));
                    add(ShaderFlags::TILED_RESOURCES, is_recent && !is_absent);
                }
                Role::HeapChoice => {
                    add(ShaderFlags::RESOURCE_HEAP_INDEXING, int() == Some(0));
                    add(ShaderFlags::SAMPLER_HEAP_INDEXING, int() != Some(0));
                }
                // Mode 2 is a device-wide fence alone.
                Role::BarrierMode => needs_group |= int().is_some_and(|mode| mode != 2),
                // Memory type 15 means whatever the stage has; 2 is group-shared memory.
                Role::BarrierMemory => {
                    needs_group |= int().is_some_and(|it| it != 15 && it & 2 != 0)
                }
                Role::BarrierSemantics => {
                    needs_group |= int().is_some_and(|it| it & 3 != 0);
                    is_for_reordering = int().is_some_and(|it| it & 8 != 0);
                }
                _ => {}
            }
        }
        if is_for_reordering {
            usage.least_model = usage.least_model.max(9);
            usage.stage_mask &= stage_bits(&[ShaderKind::Library, ShaderKind::RayGeneration]);
        } else if let ([Role::BarrierMemory, Role::BarrierSemantics], &[memory, semantics]) =
            (facts.roles, arguments)
            && let Some((memory, semantics)) =
                module.operand_int(memory).zip(module.operand_int(semantics))
            && !is_old_barrier(memory, semantics)
        {
            usage.least_model = usage.least_model.max(8);
            if (4..15).contains(&memory) {
                usage.stage_mask &= stage_bits(&[ShaderKind::Library, ShaderKind::Node]);
            }
        }
        if needs_group {
            usage.flags |= ShaderFlags::REQUIRES_GROUP;
            if self.program.validator >= Version::validator(5) && !is_for_reordering {
                usage.stage_mask &= GROUP_STAGES;
            }
        }
    }

    #[inline]
    fn facts(&mut self, opcode: u32) -> Option<OpFacts<'a>> {
        let slot = opcode as usize % FACT_SLOTS;
        match self.recent[slot] {
            Some((known, facts)) if known == opcode => Some(facts),
            _ => {
                let facts = OpFacts::of(self.ops, self.ops.op(opcode)?, self.program);
                self.recent[slot] = Some((opcode, facts));
                Some(facts)
            }
        }
    }
}

impl<'a> OpFacts<'a> {
    fn of(table: &'a OpTable, op: &dxilc_ops::Op, program: &Program) -> Self {
        let roles = &*table.semantics_of(op).roles;
        let uses_derivatives =
            (op.has(Trait::Derivative) || op.has(Trait::Gradient)) && !op.has(Trait::Feedback);
        let mut flags = ShaderFlags::from_bits_retain(op.flags);
        flags.set(ShaderFlags::USES_DERIVATIVES, uses_derivatives);
        if op.has(Trait::Wave) {
            flags |= ShaderFlags::WAVE_OPS;
        }
        let makes_handle = op.result.is_handle();
        let mut facts = Self { flags, roles, makes_handle, stage_mask: u32::MAX, least_model: 0 };
        if !program.is_library() {
            return facts;
        }

        facts.stage_mask = op.stages().fold(0, |mask, stage| mask | 1 << stage as u32);
        if uses_derivatives && program.validator < Version::validator(8) {
            facts.stage_mask &=
                !stage_bits(&[ShaderKind::Compute, ShaderKind::Mesh, ShaderKind::Amplification]);
        }
        if op.has(Trait::Wave) && program.validator < Version::validator(5) {
            facts.stage_mask = u32::MAX;
        }
        let counts_anyway = program.validator == Version::validator(6)
            && matches!(&*op.name, "AnnotateHandle" | "CreateHandleFromBinding");
        if counts_anyway || !op.has(Trait::Translatable) {
            facts.least_model = op.first_model().minor;
        }
        facts
    }
}
