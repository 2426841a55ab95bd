//! Sends each instruction in a block to the file that lowers its family.

use super::{atomics, image, intel, ray, subgroup};
use crate::read::Instruction;
use crate::state::{Lanes, Lowerer, Result, Stages, Stop, Val, wrong_types};
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::{Decoration, FPFastMathMode, Op};

impl<'c> Lowerer<'_, 'c> {
    #[inline]
    pub(crate) fn lower(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (mut relaxed, mut non_uniform) = (!self.all_precise, false);
        // Word 2 is the result, if there is one. Other ids there have no such decoration, or had it applied.
        // A literal there, such as a line's number, must not be taken for an id.
        let id = inst.optional(2).unwrap_or(0);
        for note in self.binary.decorations.on(id) {
            match (note.decoration, note.operands) {
                (Some(Decoration::NoContraction), _) => relaxed = false,
                (Some(Decoration::FPFastMathMode), &[mode]) => relaxed = allows_relaxing(mode),
                (Some(Decoration::NonUniform), _) => non_uniform = true,
                _ => {}
            }
        }
        self.code.relaxed.set(relaxed);
        self.lower_deciding(inst)?;
        if non_uniform && self.reachable && inst.result() == Some(id) {
            self.mark_non_uniform(id)?;
        }
        if self.code.is_ill_typed() { Err(wrong_types()) } else { self.spend(1) }
    }

    fn mark_non_uniform(&mut self, id: u32) -> Result<()> {
        match self.def(id).val {
            Val::Data(_) => self.lanes(id).map(|lanes| self.non_uniform.extend(lanes)),
            Val::Pointer(_) => {
                self.pointer(id).map(|pointer| self.non_uniform.extend([pointer.index]))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn lower_deciding(&mut self, inst: Instruction<'_>) -> Result<()> {
        match self.lower_family(inst) {
            Err(Stop::Undecided) => self.lower_for_each(inst),
            done => done,
        }
    }

    #[cold]
    fn lower_for_each(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (root, variables) = self.choices.open.take().expect("`decide` left the choice");
        let code = self.code;
        let result_type = inst
            .optional(1)
            .and_then(|id| self.ty(id).ok())
            .filter(|&ty| self.types[ty].scalars > 0);
        let conditions: Vec<_> = variables[..variables.len() - 1]
            .iter()
            .map(|&variable| code.equals(root, variable.into()))
            .collect();
        let mut arms = code.arms();
        for (place, &variable) in variables.iter().enumerate() {
            code.start_arm(&mut arms, conditions.get(place).copied());
            self.choices.assumed.push((root, variable));
            self.lower_deciding(inst)?;
            self.choices.assumed.pop();
            let results =
                if result_type.is_some() { self.lanes(inst.word(2)?)? } else { Lanes::new() };
            code.end_arm(&mut arms, results);
            self.spend(1)?;
        }
        let results = code.end_arms(arms);
        if result_type.is_some() { self.define(inst, &results) } else { Ok(()) }
    }

    fn lower_family(&mut self, inst: Instruction<'_>) -> Result<()> {
        use Op::*;
        if let Some(bound) = self.binding(inst)? {
            return self.lower_bound(inst, bound);
        }
        let code = self.code;
        match inst.op {
            Load => self.load_instruction(inst),
            Store => self.store_instruction(inst),
            AccessChain
            | InBoundsAccessChain
            | PtrAccessChain
            | InBoundsPtrAccessChain
            | UntypedAccessChainKHR
            | UntypedInBoundsAccessChainKHR
            | UntypedPtrAccessChainKHR
            | UntypedInBoundsPtrAccessChainKHR => self.access_chain(inst),
            Variable => self.local_variable(inst),
            CopyMemory | CopyMemorySized => self.copy_memory(inst),
            ArrayLength | UntypedArrayLengthKHR => self.array_length(inst),
            PtrEqual | PtrNotEqual | PtrDiff => self.compare_pointers(inst),
            BufferPointerEXT => self.buffer_pointer(inst),
            FunctionCall => self.call(inst),
            ExtInst | ExtInstWithForwardRefsKHR => self.extended(inst),

            Undef => self.declare_constant(inst),
            CopyObject | CopyLogical | ExpectKHR | ArithmeticFenceEXT => {
                self.alias(inst.word(2)?, self.result_type(inst)?, inst.word(3)?)
            }
            CompositeConstruct | SampledImage => self.construct(inst),
            CompositeConstructReplicateEXT => self.replicate(inst),
            CompositeExtract => self.extract(inst),
            CompositeInsert => self.insert(inst),
            VectorShuffle => self.shuffle(inst),
            VectorExtractDynamic | VectorInsertDynamic => self.dynamic_component(inst),
            Select => self.select(inst),
            Transpose | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix
            | OuterProduct => self.matrix(inst),

            ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert
            | FConvert | QuantizeToF16 => self.convert(inst),
            Bitcast | ConvertPtrToU | ConvertUToPtr => self.bitcast(inst),
            BitFieldInsert | BitFieldSExtract | BitFieldUExtract => self.bit_field(inst),
            BitReverse | BitCount => self.bit_operation(inst),
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => self.extended_arithmetic(inst),
            SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => self.integer_dot(inst),

            DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse
            | FwidthCoarse => self.derivative(inst),
            DemoteToHelperInvocation => self.discard(),
            IsHelperInvocationEXT => self.define(inst, &[code.call(Intrinsic::IsHelperLane, &[])]),
            // The resources of a shader with an interlock are rasterizer-ordered throughout.
            BeginInvocationInterlockEXT | EndInvocationInterlockEXT => Ok(()),
            EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive
            | SetMeshOutputsEXT => self.stage_instruction(inst),
            ControlBarrier | MemoryBarrier => self.barrier(inst),

            Nop if inst.opcode() == 0 => Ok(()),
            Line | NoLine | LifetimeStart | LifetimeStop | AssumeTrueKHR | UntypedPrefetchKHR => {
                Ok(())
            }
            op if image::is_image(op) => self.image_instruction(inst),
            op if intel::is_integer_function(op) => self.integer_function(inst),
            op if atomics::is_atomic(op) => self.atomic(inst),
            op if subgroup::is_subgroup(op) => self.subgroup(inst),
            op if ray::is_ray(op) => self.ray_instruction(inst),
            _ => self.arithmetic(inst),
        }
    }
}

/// Whether an `FPFastMathMode` allows all that a driver does to an instruction that is not precise.
pub fn allows_relaxing(mode: u32) -> bool {
    use FPFastMathMode as Mode;
    let all = Mode::NOT_NAN
        | Mode::NOT_INF
        | Mode::NSZ
        | Mode::ALLOW_RECIP
        | Mode::ALLOW_CONTRACT
        | Mode::ALLOW_REASSOC;
    let mode = Mode::from_bits_retain(mode);
    mode.contains(Mode::FAST) || mode.contains(all)
}

#[cold]
pub fn unknown(inst: Instruction<'_>) -> Stop {
    match inst.op {
        Op::Nop => Stop::unsupported(format!("SPIR-V opcode {} is unknown", inst.opcode())),
        Op::Phi => Stop::invalid("OpPhi stands after another instruction of its block"),
        op => Stop::unsupported(format!(
            "Op{op:?} cannot be said in DXIL up to 6.9, or does not belong here"
        )),
    }
}
