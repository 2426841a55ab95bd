//! The SPIR-V module under construction: its types, its constants, and what they need declared.

use crate::hlsl::tree::{Basic, Family, Number};
use crate::module::{Instruction, Module, string_words};
use spirv::{BuiltIn, Capability, Decoration, Op};
use std::collections::{HashMap, HashSet};

pub type Id = u32;

/// What a composite type is made of.
#[derive(Clone)]
pub enum Parts {
    /// With their number, which is 0 where it is not known.
    Repeated(Id, u32),
    Members(Vec<Id>),
}

pub struct Builder {
    pub module: Module,
    /// Types, constants, strings and instruction sets, by their opcode and their other words.
    known: HashMap<(Op, Vec<u32>), Id>,
    constants: HashSet<Id>,
    parts: HashMap<Id, Parts>,
    capabilities: HashSet<Capability>,
    /// The strings and the names, which stand behind the entry point.
    pub debug: [Vec<Instruction>; 2],
}

impl Builder {
    pub fn new() -> Self {
        let mut builder = Self {
            module: Module::empty(),
            known: HashMap::new(),
            constants: HashSet::new(),
            parts: HashMap::new(),
            capabilities: HashSet::new(),
            debug: Default::default(),
        };
        builder.require(Capability::Shader);
        builder.module.require(Op::Extension, &string_words("SPV_GOOGLE_user_type"));
        builder
    }

    pub fn require(&mut self, capability: Capability) {
        use Capability::*;
        if !self.capabilities.insert(capability) {
            return;
        }
        self.module.require(Op::Capability, &[capability as u32]);
        let extension = match capability {
            UntypedPointersKHR => "SPV_KHR_untyped_pointers",
            ComputeDerivativeGroupLinearKHR | ComputeDerivativeGroupQuadsKHR => {
                "SPV_KHR_compute_shader_derivatives"
            }
            FragmentBarycentricKHR => "SPV_KHR_fragment_shader_barycentric",
            FragmentShadingRateKHR => "SPV_KHR_fragment_shading_rate",
            QuadControlKHR => "SPV_KHR_quad_control",
            FragmentFullyCoveredEXT => "SPV_EXT_fragment_fully_covered",
            GroupNonUniformPartitionedEXT => "SPV_EXT_shader_subgroup_partitioned",
            Int64ImageEXT => "SPV_EXT_shader_image_int64",
            StencilExportEXT => "SPV_EXT_shader_stencil_export",
            _ => return,
        };
        self.module.require(Op::Extension, &string_words(extension));
    }

    pub fn require_for(&mut self, op: Op) {
        use Capability::*;
        let is_in = |first, last| (first..=last).contains(&op);
        let needed: &[_] = match op {
            Op::DemoteToHelperInvocation | Op::IsHelperInvocationEXT => &[DemoteToHelperInvocation],
            Op::EmitStreamVertex | Op::EndStreamPrimitive => &[GeometryStreams],
            Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => &[QuadControlKHR],
            Op::GroupNonUniformPartitionEXT => &[GroupNonUniformPartitionedEXT],
            Op::UntypedAccessChainKHR => &[UntypedPointersKHR],
            Op::CopyObject => &[ShaderNonUniform],
            _ if is_in(Op::DPdxFine, Op::FwidthCoarse) => &[DerivativeControl],
            _ if is_in(Op::ImageQuerySizeLod, Op::ImageQuerySamples) => &[ImageQuery],
            _ if is_in(Op::ImageSampleImplicitLod, Op::ImageDrefGather) => {
                &[ImageGatherExtended, MinLod]
            }
            _ if is_in(Op::ImageSparseSampleImplicitLod, Op::ImageSparseRead) => {
                &[ImageGatherExtended, MinLod, SparseResidency]
            }
            _ if is_in(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) => &[
                GroupNonUniformVote,
                GroupNonUniformArithmetic,
                GroupNonUniformBallot,
                GroupNonUniformShuffle,
                GroupNonUniformQuad,
            ],
            _ => &[],
        };
        needed.iter().for_each(|&capability| self.require(capability));
    }

    fn require_for_built_in(&mut self, built_in: BuiltIn) {
        use BuiltIn::*;
        self.require(match built_in {
            ClipDistance => Capability::ClipDistance,
            CullDistance => Capability::CullDistance,
            PrimitiveId => Capability::Geometry,
            Layer => Capability::ShaderLayer,
            ViewportIndex => Capability::ShaderViewportIndex,
            ViewIndex => Capability::MultiView,
            SampleId => Capability::SampleRateShading,
            ShadingRateKHR | PrimitiveShadingRateKHR => Capability::FragmentShadingRateKHR,
            FullyCoveredEXT => Capability::FragmentFullyCoveredEXT,
            BaryCoordKHR | BaryCoordNoPerspKHR => Capability::FragmentBarycentricKHR,
            FragStencilRefEXT => Capability::StencilExportEXT,
            SubgroupSize | SubgroupLocalInvocationId => Capability::GroupNonUniform,
            _ => return,
        });
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        match (decoration, operands.first().copied().and_then(BuiltIn::from_u32)) {
            (Decoration::BuiltIn, Some(built_in)) => self.require_for_built_in(built_in),
            (Decoration::Sample, _) => self.require(Capability::SampleRateShading),
            _ => {}
        }
        let words = [&[id, decoration as u32], operands].concat();
        self.module.annotations.push(Instruction::new(Module::decorating(decoration), words));
    }

    pub fn decorate_member(&mut self, member: [u32; 2], decoration: Decoration, operands: &[u32]) {
        let words = [&member[..], &[decoration as u32], operands].concat();
        let is_text = decoration == Decoration::UserTypeGOOGLE;
        let op = if is_text { Op::MemberDecorateString } else { Op::MemberDecorate };
        self.module.annotations.push(Instruction::new(op, words));
    }

    /// `target` is an id, or a struct and a member.
    pub fn name(&mut self, target: &[u32], name: &str) {
        let op = if target.len() == 1 { Op::Name } else { Op::MemberName };
        // An instruction has at most 65,535 words.
        let name = &name[..name.floor_char_boundary(1024)];
        self.debug[1].push(Instruction::new(op, [target, &string_words(name)].concat()));
    }

    /// Gives the same id for the same words. `variant` tells types apart that differ in a decoration alone.
    fn once(&mut self, op: Op, operands: &[u32], variant: u32) -> (Id, bool) {
        let mut is_new = false;
        let id = *self.known.entry((op, [operands, &[variant]].concat())).or_insert_with(|| {
            is_new = true;
            self.module.new_id()
        });
        (id, is_new)
    }

    pub fn string(&mut self, op: Op, text: &str) -> Id {
        let words = string_words(&text[..text.floor_char_boundary(1 << 17)]);
        let (id, is_new) = self.once(op, &words, 0);
        let list = if op == Op::String { &mut self.debug[0] } else { &mut self.module.preamble };
        list.extend(is_new.then(|| Instruction::new(op, [&[id], &words[..]].concat())));
        id
    }

    pub fn ty(&mut self, op: Op, operands: &[u32]) -> Id {
        self.strided_type(op, operands, 0)
    }

    fn strided_type(&mut self, op: Op, operands: &[u32], stride: u32) -> Id {
        let (id, is_new) = self.once(op, operands, stride);
        if is_new {
            self.module.globals.push(Instruction::new(op, [&[id], operands].concat()));
            if stride != 0 {
                self.decorate(id, Decoration::ArrayStride, &[stride]);
            }
        }
        id
    }

    pub fn scalar_type(&mut self, basic: Basic) -> Id {
        match (basic.bits(), basic.is_float()) {
            (32, _) => {}
            (64, true) => self.require(Capability::Float64),
            (64, false) => self.require(Capability::Int64),
            (_, true) => self.require(Capability::Float16),
            (_, false) => self.require(Capability::Int16),
        }
        if basic.bits() == 16 {
            self.require(Capability::UniformAndStorageBuffer16BitAccess);
            self.require(Capability::StorageInputOutput16);
        }
        match basic.family {
            Family::Bool => self.ty(Op::TypeBool, &[]),
            Family::Float => self.ty(Op::TypeFloat, &[basic.bits()]),
            family => self.ty(Op::TypeInt, &[basic.bits(), u32::from(family == Family::Int)]),
        }
    }

    /// A vector or a matrix, or for a count of 1 the element itself.
    pub fn repeated_type(&mut self, op: Op, element: Id, count: u32) -> Id {
        if count == 1 {
            return element;
        }
        let id = self.ty(op, &[element, count]);
        self.parts.insert(id, Parts::Repeated(element, count));
        id
    }

    /// A stride of 0 is none.
    pub fn array_type(&mut self, element: Id, length: Option<u32>, stride: u32) -> Id {
        let id = match length.map(|length| self.word(length)) {
            Some(length) => self.strided_type(Op::TypeArray, &[element, length], stride),
            None => self.strided_type(Op::TypeRuntimeArray, &[element], stride),
        };
        self.parts.insert(id, Parts::Repeated(element, length.unwrap_or(0)));
        id
    }

    /// Unlike other types, each is a new one.
    pub fn struct_type(&mut self, members: Vec<Id>) -> Id {
        let id = self.module.new_id();
        self.module.globals.push(Instruction::new(Op::TypeStruct, [&[id], &members[..]].concat()));
        self.parts.insert(id, Parts::Members(members));
        id
    }

    pub fn parts(&self, ty: Id) -> Option<&Parts> {
        self.parts.get(&ty)
    }

    /// The types of a composite's parts. `None` for any other type.
    pub fn part_types(&self, ty: Id) -> Option<Vec<Id>> {
        Some(match self.parts(ty)? {
            &Parts::Repeated(element, count) => vec![element; count as usize],
            Parts::Members(members) => members.clone(),
        })
    }

    pub fn constant_of(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let (id, is_new) = self.once(op, &[&[ty], operands].concat(), 0);
        if is_new {
            self.module.globals.push(Instruction::new(op, [&[ty, id], operands].concat()));
            self.constants.insert(id);
        }
        id
    }

    pub fn is_constant(&self, id: Id) -> bool {
        self.constants.contains(&id)
    }

    pub fn constant(&mut self, basic: Basic, number: Number) -> Id {
        let (ty, bits) = (self.scalar_type(basic), number.to(basic).bits(basic));
        match (basic.family, basic.bits()) {
            (Family::Bool, _) if bits == 0 => self.constant_of(Op::ConstantFalse, ty, &[]),
            (Family::Bool, _) => self.constant_of(Op::ConstantTrue, ty, &[]),
            (_, 64) => self.constant_of(Op::Constant, ty, &[bits as u32, (bits >> 32) as u32]),
            _ => self.constant_of(Op::Constant, ty, &[bits as u32]),
        }
    }

    pub fn word(&mut self, value: u32) -> Id {
        self.constant(Basic::UINT, Number::Int(value.into()))
    }

    /// Adds an instruction that has a result to the code.
    pub fn emit(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        self.require_for(op);
        self.module.emit(op, ty, operands)
    }

    /// Adds one that has none.
    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.require_for(op);
        self.module.code.push(Instruction::new(op, operands));
    }
}
