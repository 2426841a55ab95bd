//! What each declaration stands for, and which rules of the op table could rewrite its calls.
//!
//! Nothing here depends on an intrinsic being built in: its rules say which operands are resources
//! and where its overload comes from.

use super::Body;
use crate::Job;
use crate::analysis::survey::Survey;
use dxilc_llvm_glue::{BlockExt, FunctionExt, FunctionValue, Type, TypeKind};
use dxilc_ops::{self as ops, Argument, Call, OpTable, Overload, Rule, Scalar};
use dxilc_shader_ir::{
    Error, Intrinsic, IntrinsicInfo, Result, ShaderModel, Stage, added_info, added_stem,
    verify_operands,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) type Types<'c> = SmallVec<[Type<'c>; 16]>;

/// How a call's arguments become those that its rules take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    /// The last argument, a count, becomes a mask and an alignment.
    Buffer,
    /// The first two, a varying and a component, become an element, a row and a column.
    Varying,
    /// Stays a call, for the downgrade.
    Patchable,
}

pub(super) struct Callee<'t, 'c> {
    pub function: FunctionValue<'c>,
    /// Without the overload.
    pub name: &'c str,
    pub intrinsic: Option<Intrinsic>,
    pub info: Option<&'t IntrinsicInfo>,
    pub form: Form,
    /// Its last argument steps on by rows, and is otherwise a call of `intrinsic`.
    pub is_indexed: bool,
    pub signature: Signature<'c>,
    pub candidates: Candidates<'t, 'c>,
    /// Where each triple of resource operands starts.
    pub resources: SmallVec<[usize; 4]>,
}

/// The types that rules are matched against.
pub(super) struct Signature<'c> {
    pub parameters: Types<'c>,
    pub result: Type<'c>,
    /// The struct that a name such as `shader.trace.ray.struct.Payload` ends in.
    pub structure: Option<&'c str>,
    /// The rest of the name. For an op on matrices or with several overloads, it states them all.
    pub suffix: &'c str,
}

/// A rule that has the overload and suits the stage.
pub(super) struct Candidate<'t, 'c> {
    pub rule: &'t Rule,
    pub overload: Overload<'c>,
    pub model: ShaderModel,
    /// For each operand of the rule, its first argument, and whether it is a resource's three.
    pub positions: SmallVec<[(u8, bool); 24]>,
}

pub(super) type Candidates<'t, 'c> = SmallVec<[Candidate<'t, 'c>; 2]>;

pub(super) struct Callees<'t, 'c> {
    pub list: Vec<Callee<'t, 'c>>,
    pub indices: FxHashMap<FunctionValue<'c>, usize>,
}

impl<'t, 'c> Callees<'t, 'c> {
    pub fn read(job: &Job<'t, 'c>, survey: &Survey<'c>, bodies: &[Body<'_, 'c>]) -> Result<Self> {
        let mut list = Vec::with_capacity(survey.declarations.len());
        for &(function, intrinsic) in &survey.declarations {
            let mut stages = SmallVec::<[Stage; 4]>::new();
            for body in bodies {
                let is_here = |call: dxilc_llvm_glue::Value<'c>| {
                    call.is_instruction() && call.block().function() == body.function
                };
                if bodies.len() == 1 || function.as_value().users().any(is_here) {
                    stages.extend(body.entry.map(|entry| entry.stage));
                }
            }
            if function.as_value().is_used() && !job.interface.is_import(function.name()) {
                list.push(Callee::read(job, function, intrinsic, &stages)?);
            }
        }
        let indices = list.iter().enumerate().map(|(at, callee)| (callee.function, at)).collect();
        Ok(Self { list, indices })
    }
}

impl<'t, 'c> Callee<'t, 'c> {
    fn read(
        job: &Job<'t, 'c>,
        function: FunctionValue<'c>,
        intrinsic: Option<Intrinsic>,
        stages: &[Stage],
    ) -> Result<Self> {
        use Intrinsic::*;
        let full_name = function.name();
        let (name, structure) = match intrinsic {
            Some(intrinsic) => (intrinsic.name(), None),
            None => match full_name.find(".struct.") {
                Some(at) => (&full_name[..at], Some(&full_name[at + 1..])),
                None => (added_stem(full_name), None),
            },
        };
        let is_indexed = intrinsic.is_some_and(|it| it.unindexed() != it);
        let intrinsic = intrinsic.map(Intrinsic::unindexed);
        let (form, rules) = match intrinsic {
            Some(BufferLoad | BufferLoadConstant | BufferLoadVolatile) => {
                (Form::Buffer, "dxil.buffer.load")
            }
            Some(BufferStore) => (Form::Buffer, "dxil.buffer.store"),
            Some(Input) => (Form::Varying, "dxil.input"),
            Some(Output) => (Form::Varying, "dxil.output"),
            Some(OutputOfVertex) => (Form::Varying, "dxil.output.of.vertex"),
            Some(InputAtCentroid) => (Form::Varying, "dxil.input.at.centroid"),
            Some(InputAtSample) => (Form::Varying, "dxil.input.at.sample"),
            Some(InputAtOffset) => (Form::Varying, "dxil.input.at.offset"),
            Some(InputAtVertex) => (Form::Varying, "dxil.input.at.vertex"),
            Some(SpecConstant) => (Form::Patchable, name),
            _ => (Form::Plain, name),
        };

        let ty = function.signature();
        let mut signature = Signature {
            parameters: Types::from_slice(ty.parameters()),
            result: ty.result(),
            structure,
            suffix: full_name.get(name.len()..).unwrap_or_default(),
        };
        let word = job.module.context().int(32);
        match form {
            Form::Buffer => signature.parameters.push(word),
            Form::Varying => {
                signature.parameters.truncate(ty.parameters().len() - usize::from(is_indexed));
                signature.parameters.insert(0, word);
                // A boolean output is stored as a word.
                for ty in signature.parameters.iter_mut().filter(|ty| ty.bits() == 1) {
                    *ty = word;
                }
            }
            Form::Plain | Form::Patchable => {}
        }
        let candidates = match form {
            Form::Patchable => Candidates::new(),
            _ => signature
                .candidates(job.table, rules, stages, full_name)
                .map_err(|error| error.caused_by(name))?,
        };
        let positions = candidates.iter().take(1).flat_map(|candidate| &candidate.positions);
        let resources = positions.filter(|at| at.1).map(|at| at.0.into()).collect();
        let info = intrinsic.map(Intrinsic::info).or_else(|| added_info(job.table, function));
        // The lowering and the verifier answer for the calls of an `Intrinsic`.
        if let (None, Some(info)) = (intrinsic, info) {
            let stage = stages.first().copied().unwrap_or(Stage::Compute);
            let verify = |call| verify_operands(call, info, job.interface, stage);
            function
                .as_value()
                .users()
                .try_for_each(verify)
                .map_err(|error| error.caused_by(name))?;
        }
        Ok(Self {
            function,
            name,
            intrinsic,
            info,
            form,
            is_indexed,
            signature,
            candidates,
            resources,
        })
    }
}

impl<'c> Signature<'c> {
    /// The rules named `name` that fit; never none. Errors speak of the function `shown`.
    pub fn candidates<'t>(
        &self,
        table: &'t OpTable,
        name: &str,
        stages: &[Stage],
        shown: &str,
    ) -> Result<Candidates<'t, 'c>> {
        let mut found = Candidates::new();
        let mut refusal = None;
        for rule in table.rules_for(name) {
            match self.fit(table, rule, stages, shown) {
                Ok(candidate) => found.push(candidate),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        if found.is_empty() {
            return Err(refusal.unwrap_or_else(|| {
                Error::unsupported(format!("no rule turns `{shown}` into a DXIL op"))
            }));
        }
        Ok(found)
    }

    fn fit<'t>(
        &self,
        table: &'t OpTable,
        rule: &'t Rule,
        stages: &[Stage],
        shown: &str,
    ) -> Result<Candidate<'t, 'c>> {
        let mut handles = 0;
        note_handles(table, &rule.call, &mut handles);
        let mut positions = SmallVec::<[(u8, bool); 24]>::new();
        let mut next = 0;
        for operand in 0..rule.operands.len() {
            let is_resource = operand < 64 && handles >> operand & 1 != 0;
            positions.push((next as u8, is_resource));
            next += if is_resource { 3 } else { 1 };
        }
        if next != self.parameters.len() || next > u8::MAX.into() {
            let given = self.parameters.len();
            let message = format!("`{shown}` has {given} operands, and its rule takes {next}");
            return Err(Error::invalid(message));
        }

        let op = op_of(table, &rule.call);
        let overload = self.overload(table, &rule.call, &positions, Some(self.result));
        let mut model =
            overload.and_then(|overload| table.rule_model(rule, overload)).ok_or_else(|| {
                Error::unsupported(format!("DXIL's {} has no overload for `{shown}`", op.name))
            })?;
        for &stage in stages {
            model = model.max(model_in_stage(table, &rule.call, stage)?);
        }
        let overload = overload.expect("a rule without one has no model");
        Ok(Candidate { rule, overload, model: ShaderModel(model.minor), positions })
    }

    /// The overload of one call in a rule: that of its operands, or else that of its result.
    pub fn overload(
        &self,
        table: &OpTable,
        call: &Call,
        positions: &[(u8, bool)],
        result: Option<Type<'c>>,
    ) -> Option<Overload<'c>> {
        let op = op_of(table, call);
        if !op.is_overloaded() {
            return Some(Overload::None);
        }
        if op.takes_struct() {
            return self.structure.map(Overload::Struct);
        } else if op.struct_overload.is_some() || !op.further_overloads.is_empty() {
            return op.overloads_named(self.suffix)?.first().copied();
        }
        for (operand, argument) in op.operands.iter().zip(call.arguments.iter()) {
            if let (ops::Type::Overload, &Argument::Operand(index)) = (&operand.ty, argument) {
                return overload_of(self.parameters[usize::from(positions[index].0)]);
            }
        }
        let ty = match (&op.overloads[..], result) {
            (&[only], _) => return Some(Overload::Scalar(only)),
            (_, Some(result)) => result.fields().next().unwrap_or(result),
            (_, None) => *self.parameters.first()?,
        };
        match op.result {
            ops::Type::Vector(..) => overload_of(ty.element()?),
            _ => overload_of(ty),
        }
    }
}

pub(super) fn op_of<'t>(table: &'t OpTable, call: &Call) -> &'t ops::Op {
    table.op(call.opcode).expect("a table has the ops that its rules name")
}

/// Sets a bit for each operand of a rule that goes where an op takes a handle.
fn note_handles(table: &OpTable, call: &Call, handles: &mut u64) {
    for (operand, argument) in op_of(table, call).operands.iter().zip(call.arguments.iter()) {
        match (argument, &operand.ty) {
            (&Argument::Operand(index @ ..64), ty) if ty.is_handle() => {
                *handles |= 1 << index;
            }
            (Argument::Call(nested), _) => note_handles(table, nested, handles),
            _ => {}
        }
    }
}

fn model_in_stage(table: &OpTable, call: &Call, stage: Stage) -> Result<ops::ShaderModel> {
    let op = op_of(table, call);
    let mut model = op.least_model(stage.kind()).ok_or_else(|| {
        Error::unsupported(format!("{} cannot use DXIL's {}", stage.a_shader(), op.name))
    })?;
    for argument in call.arguments.iter() {
        if let Argument::Call(nested) = argument {
            model = model.max(model_in_stage(table, nested, stage)?);
        }
    }
    Ok(model)
}

fn overload_of<'c>(ty: Type<'_>) -> Option<Overload<'c>> {
    match ty.kind() {
        TypeKind::Vector(length) => Some(Overload::Vector(scalar(ty.element()?)?, length)),
        _ => scalar(ty).map(Overload::Scalar),
    }
}

pub(super) fn scalar(ty: Type<'_>) -> Option<Scalar> {
    Some(match ty.kind() {
        TypeKind::Int(1) => Scalar::I1,
        TypeKind::Int(16) => Scalar::I16,
        TypeKind::Int(32) => Scalar::I32,
        TypeKind::Int(64) => Scalar::I64,
        TypeKind::Float(16) => Scalar::F16,
        TypeKind::Float(32) => Scalar::F32,
        TypeKind::Float(64) => Scalar::F64,
        _ => return None,
    })
}
