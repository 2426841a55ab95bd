//! `lower-ops`: rewrites every call of an intrinsic by its rule in the op table.
//!
//! ```text
//! %r = call {..} @shader.uniform.row.f32(i32 2, i32 0, i1 false, i32 5)
//! ```
//! becomes
//! ```text
//! %h = call %dx.types.Handle @dx.op.createHandle(i32 OPCODE, i8 2, i32 0, i32 0, i1 false)
//! %r = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 OPCODE, %dx.types.Handle %h, i32 5)
//! ```

use super::Body;
use super::callees::{Callee, Callees, Candidates, Form, Signature};
use super::handles::{self, Handles};
use super::ops::{OpWriter, Plan, Values};
use super::registers::Slot;
use super::signatures::{Side, Signatures, Unwritten};
use super::{objects, operands, vectors};
use crate::Job;
use crate::analysis::mesh;
use crate::editor::branch_before;
use dxilc_container::Program;
use dxilc_llvm_glue::{FunctionExt, IntPredicate, MetadataValue, Opcode, Type, TypeKind, Value};
use dxilc_shader_ir::{Effects, Error, Intrinsic, Result, Role, ShaderModel, Stage};

/// The name under which the downgrade knows `shader.spec.constant`.
const PATCHABLE: &str = "dxilc.patchable";

struct Lowering<'a, 'c> {
    writer: OpWriter<'a, 'c>,
    handles: Handles<'a, 'c>,
    model: ShaderModel,
    is_library: bool,
    /// It was DXIL, where any call may be precise.
    keeps_precise: bool,
    /// These two are about the function at hand.
    layout: &'a Signatures,
    input_vertices: u32,
    word: Type<'c>,
    /// Small constants, which LLVM is slow to look up.
    columns: [Option<Value<'c>>; 4],
    /// For each callee, its plan for the usual case and that for patch constants, then both for a mesh.
    plans: Vec<[Option<Plan<'a, 'c>>; 4]>,
    /// Calls that read or write what is not there. They go once the walk is over.
    void: Vec<Value<'c>>,
    precise: Option<(u32, MetadataValue<'c>)>,
}

/// Returns whether an experimental op is called, or the model is a preview.
pub(super) fn run<'c>(
    job: &Job<'_, 'c>,
    bodies: &[Body<'_, 'c>],
    callees: &Callees<'_, 'c>,
    slots: &[Slot],
    signatures: &[Signatures],
    program: &mut Program,
) -> Result<bool> {
    let writer = OpWriter::new(job.module, job.table, program.native_16_bit);
    let symbols = handles::add_symbols(&writer, program, slots);
    let no_signatures = Signatures::default();
    let mut lowering = Lowering {
        writer,
        handles: Handles::new(program, &job.interface.resources, slots, symbols),
        is_library: program.is_library(),
        keeps_precise: job.interface.original.is_some(),
        layout: &no_signatures,
        model: ShaderModel(program.shader_model.minor),
        input_vertices: 1,
        word: job.module.context().int(32),
        plans: callees.list.iter().map(|_| Default::default()).collect(),
        columns: [None; 4],
        void: Vec::new(),
        precise: None,
    };
    let patchable = || callees.list.iter().filter(|callee| callee.form == Form::Patchable);
    for call in patchable().flat_map(|callee| callee.function.as_value().users()) {
        lowering.hide_from_validator(call);
    }
    for body in bodies {
        lowering.handles.start_function();
        let stage = body.entry.map(|entry| entry.stage);
        lowering.layout = stage.map_or(&no_signatures, |_| &signatures[body.index]);
        lowering.input_vertices = stage
            .map_or(1, |_| super::stage::input_vertices(&program.entry_points[body.index].stage));
        // An export reaches no varying, so any stage will do.
        let stage = stage.unwrap_or(Stage::Compute);
        if stage == Stage::Mesh {
            lowering.store_unwritten_of_mesh(body)?;
        }
        for call in body.function.instructions() {
            let Some(&index) = call.callee().and_then(|function| callees.indices.get(&function))
            else {
                continue;
            };
            let callee = &callees.list[index];
            lowering
                .lower(call, callee, index, stage)
                .map_err(|error| error.caused_by(callee.name))?;
        }
        lowering.store_unwritten(body, stage)?;
    }
    for &call in &lowering.void {
        if call.ty().kind() == TypeKind::Struct {
            for field in call.users() {
                lowering.give_zero(field);
                field.erase();
            }
        } else if call.is_used() {
            lowering.give_zero(call);
        }
        call.erase();
    }
    for callee in patchable() {
        callee.function.as_value().set_name(PATCHABLE);
    }
    objects::resolve(&mut lowering.writer)?;
    if lowering.model >= ShaderModel::V6_9 {
        let longest = job.interface.longest_vector;
        bodies
            .iter()
            .try_for_each(|it| vectors::form(&mut lowering.writer, it.function, longest))?;
    }
    Ok(lowering.writer.experimental || lowering.model > ShaderModel::V6_9)
}

impl<'a, 'c> Lowering<'a, 'c> {
    /// A patchable value is written as a constant, and the validator refuses a constant divisor of zero or
    /// index past the end, even in code that is not reached. So only a sum uses it, which drivers fold.
    fn hide_from_validator(&self, value: Value<'c>) {
        self.writer.builder.position_before(value.next().expect("a block ends in a terminator"));
        let sum = self.writer.builder.binary(Opcode::Add, value, value.ty().zero());
        value.replace_uses(sum);
        sum.set_operand(0, value);
    }

    /// Replaces a read of what is not there. An integer may be a divisor.
    fn give_zero(&self, read: Value<'c>) {
        if read.is_used() && read.ty().is_int() && read.ty().bits() > 1 {
            self.hide_from_validator(read);
        }
        read.replace_uses(read.ty().zero());
    }

    fn lower(
        &mut self,
        call: Value<'c>,
        callee: &Callee<'_, 'c>,
        index: usize,
        stage: Stage,
    ) -> Result<()> {
        if callee.form == Form::Patchable {
            return Ok(());
        }
        // Only its uses tell the downgrade what a mesh shader's payload is.
        if matches!(call.ty().kind(), TypeKind::Pointer(_)) && !call.is_used() {
            self.void.push(call);
            return Ok(());
        }
        let mut arguments: Values<'_> = call.arguments().collect();
        self.writer.builder.position_before(call);
        let mut side = None;
        // Without roles, only the caller knows which operands an added op wants undefined.
        let info = callee
            .info
            .filter(|it| it.variant.is_some() || it.roles().any(|role| role != Role::Plain));
        if let (Some(info), Some(&first)) = (info, callee.resources.first()) {
            let resource = self.handles.resource(arguments[first]);
            // The validator refuses a constant row past the end, which folding can expose.
            let is_past = |row: u64| row >= resource.cbuffer_size.div_ceil(16).into();
            if info
                .position_of(Role::ConstantRow)
                .and_then(|at| arguments[at].as_int())
                .is_some_and(is_past)
            {
                // A library must use each resource that it declares.
                if self.is_library {
                    self.handles.get(&mut self.writer, call, &arguments[first..first + 3])?;
                }
                self.void.push(call);
                return Ok(());
            }
            operands::normalize(info, resource, &mut arguments);
        } else if callee.form == Form::Varying {
            let step = callee.is_indexed.then(|| arguments.pop()).flatten();
            let number =
                |at: usize| arguments[at].as_int().expect("varyings have been checked") as u32;
            let place = self.layout.places[number(0) as usize];
            let Some((place, at)) = place.and_then(|place| Some((place, place.of(number(1))?)))
            else {
                self.void.push(call);
                return Ok(());
            };
            side = Some(place.side);
            self.store_unwritten_beside(
                number(0) as usize,
                stage,
                *arguments.last().expect("it has two"),
            )?;
            arguments.insert(0, arguments[0]);
            arguments[..3].copy_from_slice(&self.position(at));
            match step.filter(|step| !step.is_undefined()).map(|step| (step, step.as_int())) {
                // The validator refuses a constant row past the last.
                Some((_, Some(step))) => {
                    arguments[1] =
                        self.word.int((step + u64::from(place.row)).min(u64::from(place.rows) - 1))
                }
                Some((step, None)) if place.row == 0 => arguments[1] = step,
                Some((step, None)) => {
                    arguments[1] = self.writer.builder.binary(Opcode::Add, step, arguments[1])
                }
                None => {}
            }
            let has_vertices = matches!(
                stage,
                Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry
            );
            if callee.intrinsic == Some(Intrinsic::Input)
                && has_vertices
                && arguments[3].is_undefined()
            {
                arguments[3] = self.word.zero();
            }
            // The validator refuses a constant vertex past the last, too.
            let is_past = |vertex: u64| vertex >= self.input_vertices.into();
            if callee.intrinsic == Some(Intrinsic::Input)
                && has_vertices
                && arguments[3].as_int().is_some_and(is_past)
            {
                self.void.push(call);
                return Ok(());
            }
        } else if let Some(info) = info {
            for (argument, role) in arguments.iter_mut().zip(info.roles()) {
                if argument.is_undefined() && !role.is_optional() {
                    *argument = argument.ty().zero();
                }
            }
        }
        if callee.form == Form::Buffer {
            let count =
                arguments.pop().and_then(Value::as_int).filter(|count| (1..=4).contains(count));
            let count = count
                .ok_or_else(|| Error::invalid(format!("`{call:?}` needs a count from 1 to 4")))?;
            let element =
                callee.signature.result.fields().next().unwrap_or_else(|| arguments[5].ty());
            arguments.extend(
                [(1 << count) - 1, element.bits() / 8]
                    .map(|it| self.writer.module.context().word(it)),
            );
        }
        for &position in &callee.resources {
            arguments[position] =
                self.handles.get(&mut self.writer, call, &arguments[position..position + 3])?;
        }

        let variant = usize::from(side == Some(Side::PatchOrPrimitive))
            + 2 * usize::from(stage == Stage::Mesh);
        if self.plans[index][variant].is_none() {
            self.plans[index][variant] =
                Some(match side.and_then(|side| other_rules(callee.intrinsic, side, stage)) {
                    Some(rules) => self.plan_by_name(rules, &callee.signature, stage)?,
                    None => self.plan(&callee.signature, &callee.candidates)?,
                });
        }
        let plan = self.plans[index][variant].as_ref().expect("it has just been made");
        let result = self.writer.follow(plan, &arguments)?;
        let rounds = callee.info.is_some_and(|it| it.effects <= Effects::Math && !it.exact);
        if (rounds || self.keeps_precise)
            && callee.signature.result.is_float()
            && !call.is_relaxed()
        {
            // The validator's rule `Instr.MinPrecisionNotPrecise`.
            if self.writer.native_16_bit || arguments.iter().all(|it| it.ty().bits() != 16) {
                self.mark_precise(result);
            }
        }
        self.take_over(call, result)
    }

    fn position(&mut self, [element, row, column]: [u32; 3]) -> [Value<'c>; 3] {
        let context = self.writer.module.context();
        let byte = || context.int(8).int(column.into());
        [
            context.word(element),
            context.word(row),
            *self.columns[column as usize].get_or_insert_with(byte),
        ]
    }

    fn plan(
        &mut self,
        signature: &Signature<'c>,
        candidates: &Candidates<'_, 'c>,
    ) -> Result<Plan<'a, 'c>> {
        let candidate = candidates.iter().find(|candidate| candidate.model <= self.model);
        let candidate = candidate.ok_or_else(|| {
            Error::needs_model(&candidates[0].rule.intrinsic, candidates[0].model)
        })?;
        self.writer.plan(signature, candidate)
    }

    fn plan_by_name(
        &mut self,
        rules: &str,
        signature: &Signature<'c>,
        stage: Stage,
    ) -> Result<Plan<'a, 'c>> {
        self.plan(signature, &signature.candidates(self.writer.table, rules, &[stage], rules)?)
    }

    fn mark_precise(&mut self, call: Value<'c>) {
        let context = self.writer.module.context();
        let (kind, mark) = *self.precise.get_or_insert_with(|| {
            (context.get_kind_id("dx.precise"), context.metadata_node(&[context.word(1).into()]))
        });
        call.set_metadata(kind, Some(mark));
    }

    /// Gives the uses of an intrinsic's call to the op's, and erases it.
    fn take_over(&self, call: Value<'c>, result: Value<'c>) -> Result<()> {
        let (wanted, given) = (call.ty(), result.ty());
        let mismatch = || {
            Error::invalid(format!(
                "`{call:?}` needs a `{wanted:?}`, and its op gives a `{given:?}`"
            ))
        };
        if !call.is_used() {
        } else if wanted == given {
            call.replace_uses(result);
        } else if wanted.is_int() && given.is_int() {
            call.replace_uses(self.writer.builder.resize_int(result, wanted, false));
        } else if wanted.is_int() && objects::is_object(given) {
            call.replace_uses(objects::convert(&self.writer, result, wanted));
        } else if wanted.kind() == TypeKind::Struct
            && wanted.fields().zip(given.fields()).all(|(a, b)| a == b)
        {
            for user in call.users() {
                if user.opcode() != Some(Opcode::ExtractValue) {
                    return Err(mismatch());
                }
                // A row of a constant buffer has fewer wide values than the intrinsic gives.
                if user.aggregate_indices()[0] as usize >= given.fields().len() {
                    return Err(mismatch());
                }
                user.set_operand(0, result);
            }
        } else {
            return Err(mismatch());
        }
        call.erase();
        Ok(())
    }

    /// Stores zero to the parts of outputs that the shader leaves out, before anything else.
    fn store_unwritten(&mut self, body: &Body<'_, 'c>, stage: Stage) -> Result<()> {
        for unwritten in &self.layout.unwritten {
            let is_patch = unwritten.side == Side::PatchOrPrimitive;
            if stage != Stage::Mesh && is_patch == body.is_patch_function {
                let first =
                    body.function.instructions().find(|it| it.opcode() != Some(Opcode::Alloca));
                self.writer.builder.position_before(first.expect("a block ends in a terminator"));
                self.store_zero(unwritten, stage, self.word.undef())?;
            }
        }
        Ok(())
    }

    /// A mesh shader may store only to a vertex that it has, so there the zeros join the other stores.
    fn store_unwritten_beside(
        &mut self,
        varying: usize,
        stage: Stage,
        element: Value<'c>,
    ) -> Result<()> {
        for unwritten in &self.layout.unwritten {
            if stage == Stage::Mesh && unwritten.varying == Some(varying) {
                self.store_zero(unwritten, stage, element)?;
            }
        }
        Ok(())
    }

    /// Where there are no other stores, the zeros go to the first vertex or primitive, if there is one.
    fn store_unwritten_of_mesh(&mut self, body: &Body<'_, 'c>) -> Result<()> {
        let Some(counts) = body.entry.and_then(|it| mesh::counts_of(self.writer.module, it)) else {
            return Ok(());
        };
        for (position, side) in [Side::Outputs, Side::PatchOrPrimitive].into_iter().enumerate() {
            let alone = || {
                self.layout.unwritten.iter().filter(|it| it.varying.is_none() && it.side == side)
            };
            let (alone, Some(next)) = (Vec::from_iter(alone()), counts.next()) else { continue };
            if alone.is_empty() {
                continue;
            }
            if counts.operand(position).is_undefined() {
                counts.set_operand(position, self.word.zero());
            }
            let builder = &self.writer.builder;
            builder.position_before(next);
            let has_any =
                builder.compare_ints(IntPredicate::NE, counts.operand(position), self.word.zero());
            branch_before(builder, next, has_any);
            alone
                .into_iter()
                .try_for_each(|it| self.store_zero(it, Stage::Mesh, self.word.zero()))?;
        }
        Ok(())
    }

    fn store_zero(
        &mut self,
        unwritten: &Unwritten,
        stage: Stage,
        element: Value<'c>,
    ) -> Result<()> {
        let context = self.writer.module.context();
        let zero = if unwritten.is_float {
            context.float(unwritten.bits)
        } else {
            context.int(unwritten.bits)
        }
        .zero();
        let arguments: Values<'c> =
            self.position(unwritten.at).into_iter().chain([zero, element]).collect();
        let parameters = arguments.iter().map(|it| it.ty()).collect();
        let signature =
            Signature { parameters, result: context.void(), structure: None, suffix: "" };
        let rules =
            other_rules(Some(Intrinsic::Output), unwritten.side, stage).unwrap_or("dxil.output");
        let plan = self.plan_by_name(rules, &signature, stage)?;
        self.writer.follow(&plan, &arguments).map(drop)
    }
}

/// The rules for reading or writing a varying, where they are not the intrinsic's usual ones.
fn other_rules(intrinsic: Option<Intrinsic>, side: Side, stage: Stage) -> Option<&'static str> {
    Some(match (intrinsic?, side, stage) {
        (Intrinsic::Input, Side::PatchOrPrimitive, _) => "dxil.patch.input",
        (Intrinsic::Output, Side::PatchOrPrimitive, Stage::Mesh) => "dxil.mesh.primitive.output",
        (Intrinsic::Output, Side::PatchOrPrimitive, _) => "dxil.patch.output",
        (Intrinsic::Output, _, Stage::Mesh) => "dxil.mesh.vertex.output",
        _ => return None,
    })
}
