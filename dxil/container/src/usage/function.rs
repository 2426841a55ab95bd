//! One pass over a function's instructions, gathering what its types and ops imply.

use dxilc_bitcode::{
    BinaryOp, Body, CastOp, ConstantKind, Function, FunctionId, Module, Op, TypeId, Value,
};
use dxilc_ops::{OpTable, Trait};
use smallvec::SmallVec;

use super::handles::Handles;
use crate::enums::ShaderKind;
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

/// The ops whose effect on the flags depends on their operands or on their order.
#[derive(Clone, Copy, PartialEq)]
enum Special {
    No,
    BufferLoad,
    TextureLoad,
    Atomic,
    SampleLevel,
    SampleWithClamp,
    Handle,
    HeapHandle,
    Barrier,
    BarrierByType,
    BarrierByHandle,
}

#[derive(Clone, Copy)]
struct OpFacts {
    flags: ShaderFlags,
    special: Special,
    stage_mask: u32,
    least_model: u8,
}

const FACT_SLOTS: usize = 64;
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

pub(super) struct Scanner<'a> {
    module: &'a Module,
    program: &'a Program,
    ops: &'a OpTable,
    handles: Handles<'a>,
    /// What a value of each type implies.
    type_flags: SmallVec<[ShaderFlags; 64]>,
    is_op: SmallVec<[bool; 64]>,
    /// The facts of recent opcodes, each in the slot that its low bits choose.
    recent: [Option<(u32, OpFacts)>; FACT_SLOTS],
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

    /// Arguments are counted from the opcode, which is argument 0.
    fn scan_call(
        &mut self,
        body: &Body,
        call: Value,
        arguments: &[Value],
        types: ShaderFlags,
        usage: &mut FunctionUsage,
    ) {
        let module = self.module;
        let int = |at: usize| module.operand_int(*arguments.get(at)?);
        let Some(facts) = int(0).and_then(|opcode| self.facts(opcode as u32)) else { return };
        usage.stage_mask &= facts.stage_mask;
        usage.least_model = usage.least_model.max(facts.least_model);
        if facts.special == Special::SampleWithClamp {
            // The validator assigns this flag where it should add it, so the last sample decides.
            usage.flags -= ShaderFlags::COMPARE_WITH_GRADIENT_OR_BIAS;
        }
        usage.flags |= facts.flags;

        let is_dynamic =
            |at: usize| arguments.get(at).is_some_and(|value| !matches!(value, Value::Constant(_)));
        let handle = arguments.get(1).copied().unwrap_or(call);
        let mut add = |flag: ShaderFlags, condition: bool| {
            usage.flags |= if condition { flag } else { ShaderFlags::empty() }
        };
        let mut needs_group = false;
        match facts.special {
            Special::No => {}
            Special::BufferLoad | Special::TextureLoad => {
                // It overlooks the second of the three offsets.
                let dynamic_offset =
                    facts.special == Special::TextureLoad && (is_dynamic(6) || is_dynamic(8));
                add(ShaderFlags::ADVANCED_TEXTURE_OPS, dynamic_offset);
                let uav = self.handles.uav(body, handle);
                add(
                    ShaderFlags::TYPED_UAV_LOAD_FORMATS,
                    uav.is_some_and(|uav| uav.kind.is_typed() && uav.components > 1),
                );
            }
            Special::SampleLevel | Special::SampleWithClamp => {
                add(ShaderFlags::ADVANCED_TEXTURE_OPS, (7..=9).any(is_dynamic));
                let is_unclamped = |clamp: &Value| match *clamp {
                    Value::Constant(id) => matches!(
                        module[id].kind,
                        ConstantKind::Undef | ConstantKind::Float(0 | 0x8000_0000)
                    ),
                    _ => false,
                };
                let clamps = facts.special == Special::SampleWithClamp
                    && !arguments.last().is_some_and(is_unclamped);
                add(
                    ShaderFlags::TILED_RESOURCES,
                    clamps && self.program.validator >= Version::validator(8),
                );
            }
            Special::Atomic if types.contains(ShaderFlags::INT64_OPS) => {
                add(
                    ShaderFlags::ATOMIC64_ON_TYPED,
                    self.handles.uav(body, handle).is_some_and(|uav| uav.kind.is_typed()),
                );
                let resource = self.handles.annotated_resource(body, handle);
                add(ShaderFlags::ATOMIC64_ON_HEAP, resource.is_none());
                self.atomic64_resources.extend(resource);
                usage.least_model = usage.least_model.max(6);
            }
            Special::Atomic => {}
            Special::Handle => {
                let uav = self.handles.uav(body, call);
                add(
                    ShaderFlags::UAVS_DO_NOT_ALIAS,
                    uav.is_some() && self.program.validator >= Version::validator(8),
                );
                let multisampled = uav.is_some_and(|uav| uav.kind.is_multisampled());
                add(
                    ShaderFlags::WRITABLE_MSAA_TEXTURES,
                    multisampled && self.program.validator >= Version::validator(8),
                );
            }
            Special::HeapHandle => {
                add(ShaderFlags::RESOURCE_HEAP_INDEXING, int(2) == Some(0));
                add(ShaderFlags::SAMPLER_HEAP_INDEXING, int(2) != Some(0));
            }
            // Mode 2 is a device-wide fence alone.
            Special::Barrier => needs_group = int(1).is_some_and(|mode| mode != 2),
            Special::BarrierByType | Special::BarrierByHandle => {
                // Memory type 15 means whatever the stage has; 2 is group-shared memory.
                let shared = facts.special == Special::BarrierByType
                    && int(1).is_some_and(|kinds| kinds != 15 && kinds & 2 != 0);
                needs_group = shared || int(2).is_some_and(|semantics| semantics & 3 != 0);
            }
        }
        if needs_group {
            usage.flags |= ShaderFlags::REQUIRES_GROUP;
            if self.program.validator >= Version::validator(5) {
                usage.stage_mask &= GROUP_STAGES;
            }
        }
    }

    #[inline]
    fn facts(&mut self, opcode: u32) -> Option<OpFacts> {
        let slot = opcode as usize % FACT_SLOTS;
        match self.recent[slot] {
            Some((known, facts)) if known == opcode => Some(facts),
            _ => {
                let facts = OpFacts::of(self.ops.op(opcode)?, self.program);
                self.recent[slot] = Some((opcode, facts));
                Some(facts)
            }
        }
    }
}

impl OpFacts {
    fn of(op: &dxilc_ops::Op, program: &Program) -> Self {
        let special = match &*op.name {
            "BufferLoad" => Special::BufferLoad,
            "TextureLoad" => Special::TextureLoad,
            "AtomicBinOp" | "AtomicCompareExchange" => Special::Atomic,
            "SampleLevel" | "SampleCmpLevelZero" => Special::SampleLevel,
            "Sample" | "SampleBias" | "SampleGrad" | "SampleCmp" | "SampleCmpBias"
            | "SampleCmpGrad" => Special::SampleWithClamp,
            "CreateHandle" | "CreateHandleForLib" | "AnnotateHandle" => Special::Handle,
            "CreateHandleFromHeap" => Special::HeapHandle,
            "Barrier" => Special::Barrier,
            "BarrierByMemoryType" => Special::BarrierByType,
            "BarrierByMemoryHandle" | "BarrierByNodeRecordHandle" => Special::BarrierByHandle,
            _ => Special::No,
        };
        let uses_derivatives =
            (op.has(Trait::Derivative) || op.has(Trait::Gradient)) && !op.has(Trait::Feedback);
        let mut flags = ShaderFlags::from_bits_retain(op.flags);
        flags.set(ShaderFlags::USES_DERIVATIVES, uses_derivatives);
        if op.has(Trait::Wave) {
            flags |= ShaderFlags::WAVE_OPS;
        }
        let mut facts = Self { flags, special, stage_mask: u32::MAX, least_model: 0 };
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
