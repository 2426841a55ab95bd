//! SPIR-V instructions that an op file binds to intrinsics of its own.
//!
//! The instruction's operands, flattened into scalars, are the call's arguments. Whether they fit
//! the rule is judged by the pass that applies it.

use crate::read::{self, Instruction, Kind, TypeId};
use crate::state::{Home, Lanes, Lowerer, Result, Stop, wrong_types};
use dxilc_ops::SpirvBinding;
use dxilc_shader_ir::IntrinsicInfo;
use rspirv::spirv::Op;

/// No rule takes more.
const MOST_ARGUMENTS: usize = u8::MAX as usize;

impl<'a, 'c> Lowerer<'a, 'c> {
    #[inline]
    pub(crate) fn binding(
        &mut self,
        inst: Instruction<'_>,
    ) -> Result<Option<(&'a SpirvBinding, &'a IntrinsicInfo)>> {
        if self.options.table().spirv_bindings.is_empty() {
            Ok(None)
        } else {
            self.find_binding(inst)
        }
    }

    #[cold]
    fn find_binding(
        &mut self,
        inst: Instruction<'_>,
    ) -> Result<Option<(&'a SpirvBinding, &'a IntrinsicInfo)>> {
        let (table, declarations) = (self.options.table(), &self.binary.declarations);
        let number = if inst.op == Op::ExtInst { inst.word(4)? } else { inst.opcode() };
        let mut candidates =
            table.spirv_bindings.iter().filter(|bound| bound.number == number).peekable();
        let mut set = None;
        if inst.op == Op::ExtInst && candidates.peek().is_some() {
            let is_import = |it: &Instruction<'_>| {
                it.op == Op::ExtInstImport && it.optional(1) == inst.optional(3)
            };
            let at = declarations.iter().position(is_import).ok_or_else(wrong_types)?;
            self.spend(at + declarations[at].words.len())?;
            set = Some(read::string(declarations[at].rest(2)));
        }
        let found = candidates.find(|bound| bound.set.as_deref() == set.as_deref());
        let mut intrinsics = table.semantics.intrinsics.iter();
        Ok(found.and_then(|bound| Some((bound, intrinsics.find(|it| it.name == bound.intrinsic)?))))
    }

    #[cold]
    pub(crate) fn lower_bound(
        &mut self,
        inst: Instruction<'_>,
        (bound, info): (&SpirvBinding, &IntrinsicInfo),
    ) -> Result<()> {
        // An opcode that is newer than the grammar shows by its first operand whether it has a result.
        let result = inst.optional(1).and_then(|id| self.ty(id).ok());
        let first = if bound.set.is_some() { 5 } else { result.map_or(1, |_| 3) };
        let (mut operands, mut scalars) = (Vec::new(), 0);
        for &id in inst.rest(first) {
            let operand = self.bound_operand(id)?;
            scalars += operand.0.len();
            operands.push(operand);
            if scalars > MOST_ARGUMENTS {
                return Err(wrong_types());
            }
        }
        let leaves: Vec<_> = match result {
            Some(ty) if self.types[ty].kind != Kind::Void => {
                self.require_numbers(ty)?;
                self.zeros(ty)?.iter().map(|zero| zero.ty()).collect()
            }
            _ => Vec::new(),
        };

        let (code, context) = (self.code, self.code.raw.context);
        let mut call = |result, lane: Option<usize>| {
            let mut arguments = Vec::new();
            for (lanes, is_resource) in &operands {
                match lane {
                    Some(_) if *is_resource || lanes.len() == 1 => arguments.extend(lanes),
                    Some(lane) if lanes.len() == leaves.len() => arguments.push(lanes[lane]),
                    Some(_) => return Err(wrong_types()),
                    None => arguments.extend(lanes),
                }
            }
            self.call_added(&bound.intrinsic, info.effects, result, &arguments, inst.at)
        };
        let results: Lanes<'c> = match leaves[..] {
            [] => return call(context.void(), None).map(drop),
            _ if matches!(info.result, dxilc_ops::Type::Struct(_)) => {
                let fields = call(context.structure(&leaves), None)?;
                (0..leaves.len() as u32).map(|field| code.extract(fields, field)).collect()
            }
            [leaf, ..] if matches!(info.result, dxilc_ops::Type::Vector(..)) => {
                code.lanes_of(call(leaf.vector(leaves.len() as u32), None)?)
            }
            [leaf] => [call(leaf, None)?].into_iter().collect(),
            _ => leaves
                .iter()
                .zip(0..)
                .map(|(&leaf, lane)| call(leaf, Some(lane)))
                .collect::<Result<_>>()?,
        };
        self.define(inst, &results)
    }

    /// The arguments for one operand, and whether they name a resource.
    fn bound_operand(&mut self, id: u32) -> Result<(Lanes<'c>, bool)> {
        let ty = self.operand(id)?.ty;
        if !matches!(self.types[ty].kind, Kind::Pointer { .. }) {
            return self.require_numbers(ty).and_then(|()| Ok((self.lanes(id)?, false)));
        }
        let pointer = self.pointer(id)?;
        if self.types[pointer.ty].kind == Kind::HitObject {
            return Ok((self.load(&pointer)?, false));
        }
        match self.target_of(&pointer)?.home {
            Home::Buffer(buffer) => {
                Ok((Lanes::from_slice(&self.handle(buffer.resource, pointer.index)), true))
            }
            _ => Err(cannot_pass()),
        }
    }

    /// Descriptors and pointers are integers to the lowering, which would mean nothing to an op.
    fn require_numbers(&self, ty: TypeId) -> Result<()> {
        let is_numeric = |ty| self.types.holds_numbers(self.types.without_arrays(ty));
        let fits = match self.types[ty].kind {
            Kind::Struct { .. } => self.types.members(ty).iter().all(|it| is_numeric(it.ty)),
            _ => is_numeric(ty),
        };
        if fits { Ok(()) } else { Err(cannot_pass()) }
    }
}

fn cannot_pass() -> Stop {
    Stop::unsupported(
        "an instruction from an op file takes numbers, booleans and pointers to buffers and hit objects, and gives numbers and booleans",
    )
}
