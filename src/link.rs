//! Compiles the stages of one graphics pipeline together.

use dxilc_container::Stage::{Amplification, Mesh};
use dxilc_llvm_glue::Context;
use dxilc_lowering::{Outline, TessellationState};
use dxilc_passes::link::{self, Side};
use dxilc_shader_ir::Stage;

use crate::compilation::Compilation;
use crate::compiler::Session;
use crate::options::Linked;
use crate::{
    Compiler, Diagnostic, Error, Flip, Form, Options, Output, Result, RootSignature, Timing,
};

/// One stage of the pipeline.
struct Member<'a> {
    /// Its place in the caller's list.
    index: usize,
    spirv: &'a [u32],
    options: Options,
    outline: Outline,
    warning: Option<&'static str>,
    timings: Vec<Timing>,
}

impl Compiler {
    /// Compiles the stages of a graphics pipeline together, each with its own options. They may come in
    /// any order, which is also that of the results, and may be a part of a pipeline without gaps.
    ///
    /// Outputs that the next stage does not read are removed, constant ones move into it, and the
    /// tessellation stages share their modes. Only the last stage before the rasterizer flips the position.
    /// The results fit one another, and need not fit stages that were compiled apart.
    pub fn link(&mut self, stages: &[(&[u32], &Options)]) -> Result<Vec<Output>> {
        self.session(&Options::default(), |session, _| {
            let mut members = Member::in_order(stages)?;
            share_modes(&mut members)?;
            let mut outputs = compile(session, &mut members)?;
            check_payload(&members, &outputs)?;
            check_dxc_packing(&members, &outputs)?;
            // A pipeline has one root signature.
            RootSignature::brought_by(&Vec::from_iter(outputs.iter().map(|it| &it.description)))?;
            if stages.iter().any(|(_, options)| options.embed_root_signature) {
                let signature = RootSignature::new(&outputs)?;
                for (output, member) in outputs.iter_mut().zip(&members) {
                    if stages[member.index].1.embed_root_signature {
                        output.embed_root_signature(&signature)?;
                    }
                }
            }
            Ok(in_callers_order(&members, outputs))
        })
    }

    /// As [`emit`](Self::emit), for each stage of [`link`](Self::link).
    pub fn emit_linked(
        &mut self,
        stages: &[(&[u32], &Options)],
        form: Form,
    ) -> Result<Vec<String>> {
        if form == Form::Dxil {
            return self.link(stages)?.iter().map(Output::listing).collect();
        }
        self.session(&Options::default(), |session, _| {
            let mut members = Member::in_order(stages)?;
            share_modes(&mut members)?;
            let contexts = contexts_for(&members);
            let shaders = match form {
                Form::ShaderIr => {
                    Result::from_iter(members.iter_mut().zip(&contexts).map(|(member, context)| {
                        let spirv = member.spirv;
                        member.work(session, |session| session.lower(context, spirv))
                    }))
                }
                _ => optimize(session, &mut members, &contexts),
            };
            let print = |(member, shader): (&mut Member<'_>, _)| {
                member.work(session, |session| session.print_optimized(shader, form))
            };
            let texts = members.iter_mut().zip(shaders?).map(print).collect::<Result<_>>()?;
            Ok(in_callers_order(&members, texts))
        })
    }
}

fn in_callers_order<T>(members: &[Member<'_>], results: Vec<T>) -> Vec<T> {
    let mut results: Vec<_> = members.iter().map(|it| it.index).zip(results).collect();
    results.sort_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}

impl<'a> Member<'a> {
    fn in_order(stages: &[(&'a [u32], &Options)]) -> Result<Vec<Self>> {
        use Stage::*;
        const ORDER: [Stage; 7] =
            [Vertex, TessellationControl, TessellationEvaluation, Geometry, Task, Mesh, Fragment];
        let mut members = Vec::new();
        for (index, &(spirv, options)) in stages.iter().enumerate() {
            let read = || {
                options.check()?;
                let outline = dxilc_lowering::outline(spirv, &options.for_lowering())?;
                if !ORDER.contains(&outline.stage) {
                    let shader = outline.stage.a_shader();
                    return Err(Error::invalid(format_args!(
                        "{shader} is no stage of a graphics pipeline"
                    )));
                }
                Ok(outline)
            };
            let outline = read().map_err(|error| error.in_stage(index))?;
            let linked = Linked { is_linked: true, ..Linked::default() };
            let options = Options { embed_root_signature: false, linked, ..options.clone() };
            members.push(Self {
                index,
                spirv,
                options,
                outline,
                warning: None,
                timings: Vec::new(),
            });
        }
        members.sort_by_key(|member| ORDER.iter().position(|&stage| stage == member.outline.stage));
        for pair in members.windows(2) {
            match (pair[0].outline.stage, pair[1].outline.stage) {
                (Vertex, TessellationControl)
                | (TessellationControl, TessellationEvaluation)
                | (Vertex | TessellationEvaluation, Geometry | Fragment)
                | (Geometry | Mesh, Fragment)
                | (Task, Mesh) => {}
                (first, second) => {
                    let (first, second) = (first.name(), second.name());
                    let message = format!("a {second} shader cannot follow a {first} shader");
                    return Err(Error::invalid(message).in_stage(pair[1].index));
                }
            }
        }
        Ok(members)
    }

    /// Does some of this stage's work, with its options and on its clock.
    fn work<T>(
        &mut self,
        session: &mut Session<'_>,
        work: impl FnOnce(&mut Session<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut session = session.with_options(&self.options);
        session.stopwatch.laps = std::mem::take(&mut self.timings);
        let result = work(&mut session).map_err(|error| error.in_stage(self.index));
        self.timings = session.stopwatch.laps;
        result
    }
}

fn share_modes(members: &mut [Member<'_>]) -> Result<()> {
    for next in 1..members.len() {
        let [producer, consumer] = members.get_disjoint_mut([next - 1, next]).expect("they differ");
        producer.options.linked.neighbours.after = Some(consumer.outline.stage);
        consumer.options.linked.neighbours.before = Some(producer.outline.stage);
        match consumer.outline.stage {
            Stage::Fragment => {
                let emulates =
                    consumer.outline.reads_point_coord && producer.outline.stage != Stage::Mesh;
                producer.options.linked.emulates_point_coord = emulates;
                consumer.options.linked.emulates_point_coord = emulates;
            }
            _ => {
                let options = &mut producer.options;
                (options.flip_y, options.flip_z, options.view_index_to_layer) =
                    (Flip::Never, Flip::Never, false);
            }
        }
        if consumer.outline.stage == Stage::TessellationEvaluation {
            let (a, b) = (producer.outline.tessellation, consumer.outline.tessellation);
            let (by_control, by_evaluation) = (a.or(b), b.or(a));
            let shape = |state: TessellationState| (state.domain, state.output_points);
            if shape(by_control) != shape(by_evaluation) {
                let message =
                    "the tessellation stages declare different domains or numbers of points";
                return Err(Error::invalid(message).in_stage(consumer.index));
            }
            // Slang gives every evaluation shader a spacing, whatever the control shader says.
            consumer.warning = (by_control != by_evaluation).then_some(
                "the control shader declares another spacing or winding, which is the one used",
            );
            let given = [&producer, &consumer].map(|it| it.options.for_lowering().tessellation);
            let shared = by_control.or(given[0]).or(given[1]);
            (producer.options.linked.tessellation, consumer.options.linked.tessellation) =
                (shared, shared);
        }
    }
    Ok(())
}

fn side<'a, 'c>(shader: &'a mut Compilation<'_, 'c>) -> Side<'a, 'c> {
    Side { module: &shader.module, entry: &mut shader.interface.entries[0] }
}

/// A context knows structs by their names, and two stages may use one name for different structs.
fn contexts_for(members: &[Member<'_>]) -> Vec<Context> {
    let contexts: Vec<_> = members.iter().map(|_| Context::default()).collect();
    contexts.iter().for_each(|context| context.discard_value_names(true));
    contexts
}

/// Lowers the stages, and optimizes each with what its neighbours read and write.
fn optimize<'s, 'c>(
    session: &mut Session<'_>,
    members: &mut [Member<'s>],
    contexts: &'c [Context],
) -> Result<Vec<Compilation<'s, 'c>>> {
    let mut shaders = Vec::<Compilation<'_, '_>>::new();
    for (member, context) in members.iter_mut().zip(contexts) {
        let spirv = member.spirv;
        let mut shader = member.work(session, |session| {
            let (mut shader, producer) =
                (session.lower(context, spirv)?, shaders.last_mut().map(side));
            producer
                .iter()
                .for_each(|producer| link::forward_constants(producer, &mut side(&mut shader)));
            session.optimize(&mut shader)?;
            producer.iter().try_for_each(|it| link::check(it, &side(&mut shader)))?;
            Ok(shader)
        })?;
        shader.warnings.extend(member.warning.map(Diagnostic::new));
        shaders.push(shader);
    }
    for next in (1..members.len()).rev() {
        let [producer, consumer] = shaders.get_disjoint_mut([next - 1, next]).expect("they differ");
        // DXC's registers follow from all that is declared.
        if members[next - 1..=next].iter().any(|it| it.options.packs_as_dxc()) {
            continue;
        }
        let member = &mut members[next - 1];
        if link::trim(
            &mut side(producer),
            &mut side(consumer),
            member.outline.has_transform_feedback || member.options.stream_output,
        ) {
            member.work(session, |session| session.optimize(producer))?;
        }
    }
    Ok(shaders)
}

fn compile(session: &mut Session<'_>, members: &mut [Member<'_>]) -> Result<Vec<Output>> {
    let contexts = contexts_for(members);
    let shaders = optimize(session, members, &contexts)?;
    let mut outputs = Vec::<Output>::new();
    for (member, mut shader) in members.iter_mut().zip(shaders) {
        let before = outputs.last().map(|it| &it.description.program.entry_points[0].stage);
        // Direct3D wants one size in both stages, also of a payload that the mesh shader ignores.
        if let (Some(&Amplification { payload_size, .. }), Some(mesh), None) =
            (before, &mut shader.interface.entries[0].modes.mesh, &member.outline.payload)
        {
            mesh.payload_bytes = payload_size;
        }
        outputs.push(member.work(session, |it| it.finish_optimized(shader))?);
    }
    Ok(outputs)
}

/// Stages that are packed as DXC's are not fitted to one another, so they must fit by themselves.
fn check_dxc_packing(members: &[Member<'_>], outputs: &[Output]) -> Result<()> {
    for (pair, outputs) in members.windows(2).zip(outputs.windows(2)) {
        if pair.iter().any(|it| it.options.packs_as_dxc()) {
            let mismatches = dxilc_inspect::link_mismatches(outputs[0].bytes(), outputs[1].bytes());
            if let Some(first) = mismatches.map_err(Error::internal)?.first() {
                let message = format!("packed as DXC's, the stages do not fit: {first}");
                return Err(Error::invalid(message).in_stage(pair[1].index));
            }
        }
    }
    Ok(())
}

fn check_payload(members: &[Member<'_>], outputs: &[Output]) -> Result<()> {
    let ([task, mesh, ..], [sender, receiver, ..]) = (members, outputs) else { return Ok(()) };
    let stages = [sender, receiver].map(|output| &output.description.program.entry_points[0].stage);
    let (
        [&Amplification { payload_size: sent, .. }, &Mesh { payload_size: taken, .. }],
        Some(name),
    ) = (stages, &mesh.outline.payload)
    else {
        return Ok(());
    };
    let sent = if task.outline.payload.is_some() { sent } else { 0 };
    if sent == taken {
        return Ok(());
    }
    let message = format!(
        "the mesh shader's payload `{name}` has {taken} bytes, and the task shader sends {sent}"
    );
    Err(Error::invalid(message).in_stage(mesh.index))
}
