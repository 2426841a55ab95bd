//! Fits the varyings of two neighbouring stages to each other, in shader IR.
//!
//! Constants go forward through a pipeline, and then what is unread goes from its end backward. Both leave
//! work for the optimizer, and each finds more after it has run.

use dxilc_llvm_glue::{FunctionExt, Module, Value};
use dxilc_shader_ir::{
    Component, Direction, Entry, Error, Intrinsic, Meaning, POINT_SIZE_SEMANTIC, Rate, Result,
    Sampling, Stage, Varying,
};

/// One of the two stages.
pub struct Side<'a, 'c> {
    pub module: &'a Module<'c>,
    pub entry: &'a mut Entry,
}

/// A call that reads or writes one component of a varying.
struct Access<'c> {
    call: Value<'c>,
    writes: bool,
    varying: usize,
    component: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Written {
    #[default]
    Never,
    Constant(u64),
    Variable,
}

const MOST_COMPONENTS: usize = 8;

impl<'c> Side<'_, 'c> {
    fn accesses(&self) -> Vec<Access<'c>> {
        use Intrinsic::*;
        let mut accesses = Vec::new();
        for function in self.module.functions() {
            let writes = match Intrinsic::of(function) {
                Some(Output) => true,
                Some(
                    Input | InputAtCentroid | InputAtSample | InputAtOffset | InputAtVertex
                    | OutputOfVertex,
                ) => false,
                _ => continue,
            };
            accesses.extend(function.as_value().users().filter_map(|call| {
                let number = |at, limit| {
                    call.operand(at).as_int().map(|it| it as usize).filter(|&it| it < limit)
                };
                let varying = number(0, self.entry.varyings.len())?;
                Some(Access { call, writes, varying, component: number(1, MOST_COMPONENTS)? })
            }));
        }
        accesses
    }

    /// For each varying, a bit for each component that is read.
    fn reads(&self) -> Vec<u8> {
        let mut reads = vec![0; self.entry.varyings.len()];
        for access in self.accesses().iter().filter(|access| !access.writes) {
            reads[access.varying] |= 1 << access.component;
        }
        reads
    }

    /// Drops the varyings that are not `kept`, which no call names.
    fn retain(&mut self, kept: &[bool]) {
        for Access { call, varying, .. } in self.accesses() {
            let number = kept[..varying].iter().filter(|&&kept| kept).count();
            call.set_operand(0, call.operand(0).ty().int(number as u64));
        }
        let mut kept = kept.iter();
        self.entry.varyings.retain(|_| kept.next().is_none_or(|&kept| kept));
    }
}

/// Where an input's value comes from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The hardware makes it, or it is no input at all.
    Elsewhere,
    Output(usize),
    Missing,
}

fn is_factor(varying: &Varying) -> bool {
    matches!(varying.meaning, Meaning::OuterTessellation | Meaning::InnerTessellation)
}

fn is_users(varying: &Varying) -> bool {
    matches!(varying.meaning, Meaning::Location(_))
}

/// For each varying of the consumer.
fn origins(producer: &Entry, consumer: &Entry) -> Vec<Origin> {
    use Meaning::*;
    let origin = |input: &Varying| {
        let travels = match input.meaning {
            Location(_) | ClipDistance | CullDistance | Layer | Viewport => true,
            Position => consumer.stage != Stage::Fragment,
            PrimitiveId => matches!(producer.stage, Stage::Geometry | Stage::Mesh),
            _ => false,
        };
        if input.direction == Direction::Output || !travels {
            return Origin::Elsewhere;
        }
        let feeds = |output: &Varying| {
            let is_same = match (&output.semantic, &input.semantic) {
                (Some(a), Some(b)) if is_users(output) && is_users(input) => {
                    a.0.eq_ignore_ascii_case(&b.0) && a.1 == b.1
                }
                _ => output.meaning == input.meaning,
            };
            is_same
                && (output.direction, output.stream) == (Direction::Output, 0)
                && (output.rate == Rate::Patch) == (input.rate == Rate::Patch)
        };
        producer.varyings.iter().position(feeds).map_or(Origin::Missing, Origin::Output)
    };
    consumer.varyings.iter().map(origin).collect()
}

/// Why an output cannot give an input this component.
fn misfit(output: &Varying, input: &Varying, component: usize) -> Option<String> {
    let kind = |varying: &Varying| {
        if varying.scalar == Component::F32 { "floats" } else { "integers or doubles" }
    };
    if kind(output) != kind(input) {
        Some(format!("holds {}, not {}", kind(output), kind(input)))
    } else if is_users(input) && component >= output.components.into() {
        Some(format!("has {} components, not {}", output.components, input.components))
    } else {
        None
    }
}

/// Gives the consumer the constants that the producer writes, and zero for what it declares and never writes.
pub fn forward_constants(producer: &Side<'_, '_>, consumer: &mut Side<'_, '_>) {
    let mut written = vec![[Written::Never; MOST_COMPONENTS]; producer.entry.varyings.len()];
    for store in producer.accesses().iter().filter(|access| access.writes) {
        let value = store.call.operand(2);
        let value =
            value.as_int().or(value.as_float_bits()).map_or(Written::Variable, Written::Constant);
        let known = &mut written[store.varying][store.component];
        *known = if [Written::Never, value].contains(known) { value } else { Written::Variable };
    }
    let origins = origins(producer.entry, consumer.entry);
    for Access { call, varying, component, .. } in consumer.accesses() {
        let input = &consumer.entry.varyings[varying];
        let is_point_size = input.semantic.as_ref().is_some_and(|it| it.0 == POINT_SIZE_SEMANTIC);
        let value = match origins[varying] {
            Origin::Missing if is_point_size || !is_users(input) => Written::Never,
            Origin::Output(at)
                if misfit(&producer.entry.varyings[at], input, component).is_none() =>
            {
                written[at][component]
            }
            _ => continue,
        };
        match value {
            Written::Never if is_point_size => call.replace(call.ty().float(1.0)),
            Written::Never => call.replace(call.ty().zero()),
            Written::Constant(bits) => call.replace(call.ty().with_bits(bits)),
            Written::Variable => {}
        }
    }
}

/// Refuses an input that the consumer still reads and the producer cannot give.
pub fn check(producer: &Side<'_, '_>, consumer: &Side<'_, '_>) -> Result<()> {
    let (origins, reads) = (origins(producer.entry, consumer.entry), consumer.reads());
    let (before, after) = (producer.entry.stage.name(), consumer.entry.stage.name());
    let inputs = consumer.entry.varyings.iter().zip(origins).zip(reads);
    let problems = inputs.filter_map(|((input, origin), read)| {
        let last_component = read.checked_ilog2()? as usize;
        let problem = match origin {
            Origin::Elsewhere => return None,
            Origin::Missing => format!("no output of the {before} shader"),
            Origin::Output(at) => {
                let output = &producer.entry.varyings[at];
                let misfit = misfit(output, input, last_component)?;
                format!("the {before} shader's output {}, which {misfit}", describe(output))
            }
        };
        Some(format!("the {after} shader's input {} meets {problem}", describe(input)))
    });
    match problems.collect::<Vec<_>>() {
        problems if problems.is_empty() => Ok(()),
        problems => Err(Error::invalid(problems.join("; "))),
    }
}

fn describe(varying: &Varying) -> String {
    let place = match (&varying.semantic, varying.meaning) {
        (Some((name, index)), _) => format!("{name}{index}"),
        (None, Meaning::Location(location)) => format!("location {location}"),
        (None, meaning) => format!("{meaning:?}"),
    };
    let rate = if varying.rate == Rate::Patch { "per patch, " } else { "" };
    if varying.name.is_empty() {
        format!("({rate}{place})")
    } else {
        format!("`{}` ({rate}{place})", varying.name)
    }
}

/// Removes the outputs that are not read, unless the host may `capture` them, and declares the others alike
/// on both sides, in as few registers as they need. Returns whether the producer lost a store.
pub fn trim(producer: &mut Side<'_, '_>, consumer: &mut Side<'_, '_>, capture: bool) -> bool {
    let is_rasterized = consumer.entry.stage == Stage::Fragment;
    let position =
        Varying::new("Position", Direction::Output, Meaning::Position, Component::F32, 4);
    let is_position =
        |it: &Varying| (it.direction, it.meaning) == (position.direction, position.meaning);
    if is_rasterized && !producer.entry.varyings.iter().any(is_position) {
        producer.entry.varyings.push(position);
    }
    let origins = origins(producer.entry, consumer.entry);
    let (read_by_consumer, mut needed) = (consumer.reads(), producer.reads());
    for (origin, read) in origins.iter().zip(&read_by_consumer) {
        if let Origin::Output(at) = *origin {
            needed[at] |= read;
        }
    }
    let capture = capture || producer.entry.varyings.iter().any(|it| it.stream != 0);
    for (varying, needed) in producer.entry.varyings.iter_mut().zip(&mut needed) {
        let is_optional = varying.direction == Direction::Output && !capture && !is_factor(varying);
        if is_optional && is_users(varying) {
            varying.components =
                varying.components.min(needed.checked_ilog2().map_or(0, |last| last as u8 + 1));
        } else if !is_optional
            || *needed != 0
            || is_rasterized && varying.meaning != Meaning::PrimitiveId
        {
            *needed = u8::MAX;
        }
    }
    let mut stores = producer.accesses();
    stores.retain(|it| it.writes && needed[it.varying] >> it.component & 1 == 0);
    stores.iter().for_each(|store| store.call.erase());

    let kept: Vec<bool> = needed.iter().map(|&needed| needed != 0).collect();
    renumber(&mut producer.entry.varyings, &kept);
    declare_inputs(consumer, &origins, &read_by_consumer, producer.entry, &kept);
    producer.retain(&kept);
    !stores.is_empty()
}

/// The register follows from the location, so the locations close up. The semantics stay as they were.
fn renumber(varyings: &mut [Varying], kept: &[bool]) {
    let mut outputs: Vec<_> = (varyings.iter_mut().zip(kept))
        .filter_map(|(varying, &kept)| match varying.meaning {
            Meaning::Location(location) if kept && varying.direction == Direction::Output => {
                Some((location, varying))
            }
            _ => None,
        })
        .collect();
    outputs.sort_by_key(|output| output.0);
    let mut counts = [[0; 2]; 4];
    for (location, output) in outputs {
        let is_system = |name: &str| name.get(..3).is_some_and(|it| it.eq_ignore_ascii_case("SV_"));
        output.semantic.take_if(|semantic| is_system(&semantic.0));
        output.semantic.get_or_insert_with(|| ("TEXCOORD".into(), location));
        let count =
            &mut counts[usize::from(output.stream % 4)][usize::from(output.rate == Rate::Patch)];
        output.meaning = Meaning::Location(std::mem::replace(count, *count + 1));
    }
}

fn declare_inputs(
    consumer: &mut Side<'_, '_>,
    origins: &[Origin],
    reads: &[u8],
    producer: &Entry,
    is_kept: &[bool],
) {
    let outputs = &producer.varyings;
    let (stage, inputs) = (consumer.entry.stage, &mut consumer.entry.varyings);
    let (mut kept, mut loses_sample_rate) = (Vec::new(), false);
    let mut is_declared = vec![false; outputs.len()];
    for ((input, &origin), &read) in inputs.iter_mut().zip(origins).zip(reads) {
        let stays = origin == Origin::Elsewhere || read != 0;
        if let (Origin::Output(at), true) = (origin, stays) {
            let Varying { meaning, semantic, scalar, components, .. } = outputs[at].clone();
            *input = Varying { meaning, semantic, scalar, components, ..input.clone() };
            is_declared[at] = true;
        }
        loses_sample_rate |= !stays && input.sampling == Sampling::Sample;
        kept.push(stays);
    }
    // An evaluation shader declares all that the control shader writes, view instancing pairs inputs with
    // outputs by their order, and where a cull distance lies depends on the clip distances.
    for (at, output) in outputs.iter().enumerate() {
        let exists = is_kept[at] && (output.direction, output.stream) == (Direction::Output, 0);
        let is_wanted = producer.stage != Stage::Mesh || output.meaning == Meaning::ClipDistance;
        if !is_wanted || !exists || is_declared[at] || is_factor(output) {
            continue;
        }
        let mut input = Varying { direction: Direction::Input, invariant: false, ..output.clone() };
        if stage == Stage::Fragment && input.meaning == Meaning::Position {
            // The validator wants this where the depth is promised to move one way.
            input.sampling = Sampling::Centroid;
        }
        let is_there = |(known, origin): (&Varying, &Origin)| {
            *origin == Origin::Elsewhere
                && (known.direction, known.meaning) == (input.direction, input.meaning)
        };
        if input.belongs_in(stage) && !inputs.iter().zip(origins).any(is_there) {
            inputs.push(input);
        }
    }
    if loses_sample_rate && inputs.iter().all(|it| it.meaning != Meaning::SampleIndex) {
        inputs.push(Varying::new(
            "SampleId",
            Direction::Input,
            Meaning::SampleIndex,
            Component::U32,
            1,
        ));
    }
    consumer.retain(&kept);
}
