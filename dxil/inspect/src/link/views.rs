//! What view instancing asks of a pipeline, judged as the runtime does, by the PSV0 parts.
//!
//! The elements of two stages are paired by their places in the lists. A scalar that may differ between
//! views, in this stage or through an input, counts once for each view toward the room that there is.

use std::cmp::Reverse;

use dxilc_container::{
    Interpolation, PartName, PipelineElement, PipelineState, ShaderKind, SystemValue,
};

use super::{Member, Mismatch};
use crate::shader::Error;

/// The elements between two stages that have registers.
#[derive(Clone, Default)]
struct Varyings<'a> {
    elements: Vec<PipelineElement<'a>>,
    /// Bit `4 * row + column` is set for a scalar that may differ between views.
    per_view: u128,
}

/// The masks and tables at the end of PSV0. Words that are missing read as zeros.
struct Tables<'a>(std::slice::Iter<'a, u32>);

impl Tables<'_> {
    fn mask(&mut self, registers: u8) -> u128 {
        let words = self.0.by_ref().take(registers.div_ceil(8).into());
        words.zip(0..).fold(0, |mask, (&word, at)| mask | u128::from(word).unbounded_shl(32 * at))
    }

    /// The outputs that depend on those of the inputs that differ between views.
    fn follow(&mut self, inputs: u8, per_view: u128, outputs: u8) -> u128 {
        let masks = (0..4 * u32::from(inputs)).map(|input| (input, self.mask(outputs)));
        masks.filter(|&(input, _)| has(per_view, input)).fold(0, |all, (_, mask)| all | mask)
    }
}

fn has(scalars: u128, scalar: u32) -> bool {
    scalars.unbounded_shr(scalar) & 1 != 0
}

pub(super) fn mismatches(members: &[Member], views: u32) -> Result<Vec<Mismatch>, (usize, Error)> {
    let (mut mismatches, mut before) = (Vec::new(), <[Varyings; 2]>::default());
    for (at, member) in members.iter().enumerate() {
        let part = member.shader.container.required_part(PartName::PIPELINE_STATE);
        let state = part.and_then(|part| PipelineState::read(part.data));
        let state = state.map_err(|error| (member.index, error.into()))?;
        let mut stage =
            StageProperties { state: &state, kind: member.kind(), views, problems: Vec::new() };
        before = stage.pass_on(before, at + 1 == members.len());
        mismatches.extend(stage.problems.into_iter().map(|(semantic, problem)| Mismatch {
            semantic,
            problem,
            container: member.index,
        }));
    }
    Ok(mismatches)
}

struct StageProperties<'s, 'a> {
    state: &'s PipelineState<'a>,
    kind: ShaderKind,
    views: u32,
    problems: Vec<(Option<String>, String)>,
}

impl<'a> StageProperties<'_, 'a> {
    /// From the vertices and patch constants that the stage is given, to those that it gives.
    fn pass_on(
        &mut self,
        [vertices, patch]: [Varyings<'a>; 2],
        is_last: bool,
    ) -> [Varyings<'a>; 2] {
        use ShaderKind::{Domain, Geometry, Hull, Mesh, Pixel, Vertex};
        let (state, kind) = (self.state, self.kind);
        let inputs = if kind == Vertex { 0 } else { self.receive(vertices, 0, "inputs") };
        let constants = if kind == Domain { self.receive(patch, 2, "patch constants") } else { 0 };

        // The groups of outputs: the streams, then patch constants or primitives.
        let third = if matches!(kind, Hull | Mesh) { state.stage_bytes[0] } else { 0 };
        let [a, b, c, d] = state.output_registers;
        let (registers, mut tables) = ([a, b, c, d, third], Tables(state.dependencies.iter()));
        let mut masks =
            registers.map(|count| if state.uses_view_id { tables.mask(count) } else { 0 });
        for (mask, count) in masks.iter_mut().zip(registers) {
            *mask |= tables.follow(state.input_registers, inputs, count);
        }
        if kind == Domain {
            masks[0] |= tables.follow(state.stage_bytes[0], constants, a);
        }
        let outputs = |stream: u8| self.varyings(1, stream, masks[usize::from(stream)]);
        let (streams, third) = ([0, 1, 2, 3].map(outputs), self.varyings(2, 0, masks[4]));

        match kind {
            Geometry => {
                let vertices = u64::from(u16::from_le_bytes(state.stage_bytes));
                for stream in &streams {
                    self.fit(stream, "outputs");
                    self.at_most("scalars of output", self.scalars(stream) * vertices, 1024);
                }
            }
            Mesh => {
                let counts = [state.stage_words[3] & 0xffff, state.stage_words[3] >> 16];
                let [vertices, primitives] = counts.map(|it| u64::from(it).next_multiple_of(32));
                let scalars =
                    self.scalars(&streams[0]) * vertices + self.scalars(&third) * primitives;
                self.at_most("bytes of output", 4 * scalars, 32 * 1024);
                // What follows links by name.
                return Default::default();
            }
            _ if is_last && kind != Pixel => self.fit(&streams[0], "outputs"),
            _ => {}
        }
        let [vertices, ..] = streams;
        [vertices, third]
    }

    fn varyings(&self, signature: usize, stream: u8, per_view: u128) -> Varyings<'a> {
        let elements = self.state.signatures[signature].iter();
        let elements = elements.filter(|it| it.start.is_some() && it.stream == stream);
        Varyings { elements: elements.cloned().collect(), per_view }
    }

    /// Pairs a signature with what the stage before gives, and returns the scalars that differ by view.
    fn receive(&mut self, given: Varyings<'a>, signature: usize, what: &str) -> u128 {
        let mut merged = self.varyings(signature, 0, given.per_view);
        let shape =
            |it: &PipelineElement| (it.start, it.indices.len(), it.columns, it.system_value);
        for (input, output) in merged.elements.iter_mut().zip(&given.elements) {
            if shape(input) != shape(output) {
                let problem = match name(input).eq_ignore_ascii_case(&name(output)) {
                    true => "differs in size from its output, which view instancing does not allow"
                        .into(),
                    false => format!(
                        "meets {} under view instancing, which pairs inputs and outputs by their order",
                        name(output)
                    ),
                };
                self.problems.push((Some(name(input)), problem));
                return given.per_view;
            }
            input.dynamic_mask |= output.dynamic_mask;
        }
        merged.elements.extend(given.elements.into_iter().skip(merged.elements.len()));
        self.fit(&merged, what);
        merged.per_view
    }

    /// The scalars as pieces of one column, each with its mode and its height once views are counted.
    /// A column that is indexed stays one piece.
    fn pieces(&self, varyings: &Varyings) -> Vec<(Interpolation, u64)> {
        let mut pieces = Vec::new();
        for element in &varyings.elements {
            let (top, left) = element.start.unwrap_or_default();
            let rows = Vec::from_iter((u32::from(top)..).take(element.indices.len()));
            let is_factor = matches!(
                element.system_value,
                SystemValue::TessFactor | SystemValue::InsideTessFactor
            );
            for column in 0..element.columns.min(4) {
                let is_indexed = is_factor || element.dynamic_mask >> column & 1 != 0;
                for piece in rows.chunks(if is_indexed { rows.len().max(1) } else { 1 }) {
                    let differs =
                        |row: &u32| has(varyings.per_view, 4 * row + u32::from(left + column));
                    let copies = if piece.iter().any(differs) { self.views } else { 1 };
                    pieces.push((element.interpolation, piece.len() as u64 * u64::from(copies)));
                }
            }
        }
        pieces
    }

    fn scalars(&self, varyings: &Varyings) -> u64 {
        self.pieces(varyings).iter().map(|piece| piece.1).sum()
    }

    /// Packs the pieces of each mode, the tallest first, each in the first place that is free.
    fn fit(&mut self, varyings: &Varyings, what: &str) {
        let mut pieces = self.pieces(varyings);
        pieces.sort_by_key(|&(mode, height)| (mode as u8, Reverse(height)));
        // The mode of each register, and its columns that are taken.
        let mut registers = [(None, 0u8); 32];
        let fits = pieces.iter().all(|&(mode, height)| {
            let height = height.min(33) as usize;
            let place = registers.windows(height).enumerate().find_map(|(top, rows)| {
                let column = rows.iter().fold(0, |taken, row| taken | row.1).trailing_ones();
                let has_mode = rows.iter().all(|row| row.0.is_none_or(|own| own == mode));
                (column < 4 && has_mode).then_some((top, column))
            });
            let Some((top, column)) = place else { return false };
            registers[top..top + height]
                .iter_mut()
                .for_each(|row| *row = (Some(mode), row.1 | 1 << column));
            true
        });
        if !fits {
            let (views, scalars) = (self.views, self.scalars(varyings));
            let problem = format!(
                "with {views} views the {what} are {scalars} scalars, which do not fit 32 registers"
            );
            self.problems.push((None, problem));
        }
    }

    fn at_most(&mut self, what: &str, count: u64, limit: u64) {
        if count > limit {
            let views = self.views;
            self.problems.push((
                None,
                format!("with {views} views there are {count} {what}, and {limit} are allowed"),
            ));
        }
    }
}

fn name(element: &PipelineElement) -> String {
    let semantic = element.system_value.semantic().unwrap_or(element.semantic);
    format!("{}{}", crate::text::escaped(semantic), element.indices.first().unwrap_or(&0))
}
